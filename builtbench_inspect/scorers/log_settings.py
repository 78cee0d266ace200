"""What, in a log's header, makes a leaderboard row."""

import json
from typing import Any

from inspect_ai.log import EvalLog

from builtbench.generate.seeds import digest
from builtbench_inspect.sandbox import budget

_OWN_SOLVER = "builtbench"
_SUPPLIED = "supplied replies"
_DEFAULTS: dict[str, Any] = {
    "solver": _OWN_SOLVER,
    "max_tool_calls": budget.MAX_TOOL_CALLS,
    "token_limit": budget.TOKEN_LIMIT,
    "working_limit": budget.WORKING_LIMIT_S,
    "time_limit": budget.TIME_LIMIT_S,
}
_OTHER_LIMITS = {"message_limit", "turn_limit", "cost_limit"}
_MOVE_NO_SCORE = {
    *("max_retries", "timeout", "attempt_timeout", "stream_idle_timeout", "max_connections"),
    *("adaptive_connections", "cache", "cache_prompt", "batch", "extra_headers", "seed"),
    *("logprobs", "top_logprobs", "prompt_logprobs"),
}
_HASHED = {"system_message", "extra_body"}
"""These may hold a firm's own words or keys, and a report may be published."""


def settings_of(log: EvalLog) -> dict[str, str]:
    if any(step.solver.endswith("supplied_reply") for step in log.plan.steps):
        return {"solver": _SUPPLIED}
    generation = log.eval.model_generate_config.merge(log.plan.config)
    found = generation.model_dump(mode="json", exclude_none=True, exclude=_MOVE_NO_SCORE)
    found |= {
        "solver": _solver(log),
        "max_tool_calls": log.eval.task_args.get("max_tool_calls", budget.MAX_TOOL_CALLS),
    }
    if log.eval.model_args:
        found["model_args"] = log.eval.model_args
    found |= log.eval.config.model_dump(include=set(_DEFAULTS))
    found |= log.eval.config.model_dump(include=_OTHER_LIMITS, exclude_none=True)
    return {name: _shown(name, value) for name, value in found.items()}


def unusual(settings: dict[str, str]) -> tuple[str, ...]:
    return tuple(name for name, value in settings.items() if value != str(_DEFAULTS.get(name)))


def _solver(log: EvalLog) -> str:
    """The solvers that the tasks choose for their tiers are one, so that a row spans the tiers."""
    if chosen := log.eval.solver:
        return f"{chosen} {_hash(log.eval.solver_args)}" if log.eval.solver_args else chosen
    steps = (step.solver for step in log.plan.steps)
    return " + ".join(s for s in steps if not s.startswith(f"{_OWN_SOLVER}/")) or _OWN_SOLVER


def _shown(name: str, value: Any) -> str:
    if name in _HASHED or isinstance(value, dict | list):
        return _hash(value)
    return "none" if value is None else str(value)


def _hash(value: Any) -> str:
    return f"#{digest(json.dumps(value, sort_keys=True, default=str))[:6]}"
