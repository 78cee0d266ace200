"""Puts a task, solver, scorer or metric under the `builtbench/` prefix."""

from collections.abc import Callable
from typing import Any, TypeVar

import builtbench

F = TypeVar("F", bound=Callable[..., Any])


def in_builtbench(function: F) -> F:
    """Goes under Inspect's decorator, which takes the prefix from the function's `__module__`.

    `@task(name="builtbench/x")` works in an editable install, and doubles the prefix in a wheel.
    """
    function.__module__ = builtbench.__name__
    return function
