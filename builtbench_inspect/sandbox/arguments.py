"""Checks on what a model passes to a tool. Each failure is a `ToolError` that names the cause."""

from inspect_ai.tool import ToolError

NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?"


def check_range(name: str, value: float, least: float, most: float, unit: str = "") -> None:
    """NaN is in no range."""
    if not least <= value <= most:
        raise ToolError(f"{name} must be from {least:g} to {most:g}{unit and ' '}{unit}.")


def plain_text(name: str, text: str, most_chars: int) -> str:
    """With hyphens for minus signs."""
    if len(text) > most_chars:
        raise ToolError(f"{name} is longer than {most_chars:,} characters.")
    return text.replace("−", "-").strip()
