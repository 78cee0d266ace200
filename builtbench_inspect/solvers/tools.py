"""The tools tier: a tool loop with a budget of calls, which Inspect's own loop lacks."""

from inspect_ai.model import ChatMessageSystem, ChatMessageTool, ChatMessageUser, execute_tools
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolCallError

from builtbench_inspect.naming import in_builtbench
from builtbench_inspect.sandbox.budget import CALLS_USED, MAX_TOOL_CALLS, NO_ANSWER
from builtbench_inspect.sandbox.calculator import calculator
from builtbench_inspect.solvers.baselines import brief_baseline

_TURNS_TO_ANSWER = 2
_BUDGET = (
    "You may make up to {calls} tool calls on this question, and calls made together each count. "
    "Then give your answer in a message of its own."
)
_SPENT = "You have used all your tool calls. Give your final answer now, without tools."


@solver
@in_builtbench
def with_tools(max_tool_calls: int = MAX_TOOL_CALLS) -> Solver:
    tools = [calculator()]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        brief_baseline(state)
        state.tools = tools
        state.messages.insert(0, ChatMessageSystem(content=_BUDGET.format(calls=max_tool_calls)))
        used, turns_left = 0, _TURNS_TO_ANSWER
        while turns_left:
            state = await generate(state, tool_calls="none")
            message = state.output.message
            if not message.tool_calls or state.completed:
                return state
            left = max_tool_calls - used
            allowed, refused = message.tool_calls[:left], message.tool_calls[left:]
            used += len(allowed)
            state.store.set(CALLS_USED, used)
            results = await execute_tools(
                [message.model_copy(update={"tool_calls": allowed})], tools
            )
            state.messages.extend([*results.messages, *map(_refusal, refused)])
            if used == max_tool_calls:
                state.messages.append(ChatMessageUser(content=_SPENT))
                state.tool_choice = "none"
            if not allowed:
                turns_left -= 1
        state.store.set(NO_ANSWER, True)
        return state

    return solve


def _refusal(call: ToolCall) -> ChatMessageTool:
    error = ToolCallError("limit", "Not run: no tool calls are left.")
    return ChatMessageTool(content="", tool_call_id=call.id, function=call.function, error=error)
