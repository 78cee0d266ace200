"""Rule 1: change `given` one value at a time. Whatever moves the key must be in the prompt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from builtbench.families.prompts import full_prompt
from builtbench.families.question import Question
from builtbench.generate.seeds import digest, rng_from
from builtbench.model.item import Item

_VALUES_TRIED = 16
"""For each item. Over many items, every value of a large `given` has its turn."""
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_CANNOT_BE_SOLVED = (ArithmeticError, LookupError, TypeError, ValueError)

Place = tuple[str | int, ...]


def unshown(question: Question[Any, Any], item: Item, other: Item) -> Iterator[str]:
    """`other` is another item of the question, whose values are likely to be valid here too."""
    given = question.load(item.given)
    if question.solve(given) != item.key:
        yield "solving the stored `given` does not give the key"
        return

    ungrouped = _THOUSANDS.sub("", item.prompt)
    printed = {float(number) for number in _NUMBER.findall(f"{item.prompt} {ungrouped}")}
    values, donors = dict(_leaves(item.given)), dict(_leaves(other.given))
    rng = rng_from(digest("audit", item.id))
    for place in rng.sample(list(values), min(len(values), _VALUES_TRIED)):
        value, name = values[place], ".".join(map(str, place))
        # A changed `given` need not be a possible building; one that is not tells us nothing.
        with suppress(*_CANNOT_BE_SOLVED):
            changed = question.load(_with(item.given, place, _another(value, donors.get(place))))
            if question.solve(changed) == item.key:
                continue
            if full_prompt(question.prompt(changed), question.fields(changed)) == item.prompt:
                yield f"{name} moves the key, and the prompt does not change with it"
            elif _needs_digits(value) and abs(value) not in printed:
                yield f"{name} moves the key, and the prompt does not print it in full ({value})"


def _needs_digits(value: Any) -> bool:
    """A small whole number may be a count in words, or a place in a list."""
    return isinstance(value, float) or (isinstance(value, int) and abs(value) > 20)


def _another(value: Any, donor: Any) -> Any:
    if donor is not None and donor != value:
        return donor
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int | float) else f"{value}x"


def _leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(part, (*place, step))
    else:
        yield place, value


def _with(value: Any, place: Place, leaf: Any) -> Any:
    if not place:
        return leaf
    copy = value.copy()
    copy[place[0]] = _with(value[place[0]], place[1:], leaf)
    return copy
