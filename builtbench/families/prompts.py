"""Prompt templates, and the answer format that ends every prompt."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from builtbench.fields.base import Field

_UNITS = {"m": "metres", "mm": "millimetres", "ft": "feet (1 ft = 0.3048 m)"}


@cache
def template(path: Path) -> Template:
    """A template that can include the others in its folder. Values are never evaluated."""
    environment = Environment(
        loader=FileSystemLoader(path.parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals = {"range": range, "zip": zip}
    environment.filters["cells"] = lambda numbers: _cells(*numbers)
    environment.filters |= {"n": number, "xy": point, "points": points, "in_words": _UNITS.get}
    loaded = environment.get_template(path.name)
    loaded.globals = dict(environment.globals)  # a plain dict: it is copied on every render
    return loaded


def number(value: float) -> str:
    """In full, with no trailing zeros."""
    return f"{value + 0.0:.14g}"


def point(xy: Sequence[float]) -> str:
    return f"({xy[0] + 0.0:.14g},{xy[1] + 0.0:.14g})"


def points(corners: Iterable[Sequence[float]]) -> str:
    return " ".join(map(point, corners))


@lru_cache(maxsize=4096)
def _cells(*numbers: float) -> str:
    """Part of a Markdown table's row, to two decimals."""
    return " | ".join(f"{number:.2f}" for number in numbers)


def full_prompt(task: str, fields: tuple[Field, ...]) -> str:
    return f"{task.strip()}\n\n{_answer_format(fields)}"


@lru_cache(maxsize=256)
def _answer_format(fields: tuple[Field, ...]) -> str:
    return template(Path(__file__).with_name("answer_format.md.jinja")).render(fields=fields)
