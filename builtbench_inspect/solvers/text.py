"""The text tier: one prompt, one reply."""

from inspect_ai.solver import Generate, Solver, TaskState, solver

from builtbench_inspect.naming import in_builtbench
from builtbench_inspect.solvers.baselines import brief_baseline


@solver
@in_builtbench
def as_text() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        brief_baseline(state)
        return await generate(state)

    return solve
