"""The tools that each task offers. They are the same for all its items, so they give no hint."""

from inspect_ai.tool import Tool

from builtbench_inspect.sandbox.calculator import calculator


def tools_for(task: str) -> list[Tool]:
    return [calculator()]
