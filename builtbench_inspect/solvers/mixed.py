"""A suite of several tiers: each sample goes to its own tier's solver."""

from inspect_ai.solver import Generate, Solver, TaskState, solver

from builtbench_inspect.naming import in_builtbench
from builtbench_inspect.sandbox.budget import MAX_TOOL_CALLS
from builtbench_inspect.sandbox.toolsets import BY_TRACK
from builtbench_inspect.solvers.text import as_text
from builtbench_inspect.solvers.tools import with_tools


@solver
@in_builtbench
def by_tier(max_tool_calls: int = MAX_TOOL_CALLS, weather: str | None = None) -> Solver:
    plain, tools = as_text(), with_tools(max_tool_calls, BY_TRACK, weather)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        return await (tools if state.metadata["tier"] == "tools" else plain)(state, generate)

    return solve
