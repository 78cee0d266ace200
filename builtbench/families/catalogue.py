"""Every family: the built-in ones, and those that other packages add by entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from builtbench.errors import BadInputError, one_of
from builtbench.families.question import Family, Question

GROUP = "builtbench.families"

_BUILT_IN = {
    "lux_level": "builtbench.families.climate.lux_level:FAMILY",
}


def family_names() -> list[str]:
    return list(_entries())


@cache
def find_family(name: str) -> Family[Any]:
    """Imports the family on first use, so that one family never pays for another's engines."""
    entry = _entries()[one_of("family", name, _entries())]
    family = entry.load()
    if not isinstance(family, Family) or family.name != name:
        raise BadInputError(f"family: {entry.value} is not a Family named {name}")
    return family


def find_question(family: str, name: str) -> Question[Any, Any]:
    questions = {question.name: question for question in find_family(family).questions}
    return questions[one_of("question", name, questions)]


@cache
def _entries() -> dict[str, EntryPoint]:
    entries = {name: EntryPoint(name, value, GROUP) for name, value in _BUILT_IN.items()}
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        if entry.name in entries:
            raise BadInputError(
                f"family: {entry.value} takes the name {entry.name}, which is in use"
            )
        entries[entry.name] = entry
    return entries
