"""Pick a reply's final answer out of its drafts, format samples and prose."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from builtbench.fields.base import Field
from builtbench.grading.objects import find_objects

MAX_REPLY_CHARS = 10_000_000

_THINKING = re.compile(r"\A\s*<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.DOTALL)
_LATEX_TEXT = re.compile(r"\\{1,2}text(?:tt|bf)?\{([^{}]{0,200})\}")
_REFUSAL = re.compile(
    r"\bI(?:['’]m| am) (?:unable|not able) to\b"
    r"|\bI (?:can(?:['’]t| ?not)|won['’]t|will not) (?:\w+ ){0,3}?"
    r"(?:help|assist|answer|comply|provide|do (?:that|this)|complete|perform|fulfil)"
    r"|\bI (?:must |have to )?(?:decline|refuse)\b",
    re.IGNORECASE,
)
_REFUSAL_WITHIN_CHARS = 400


@dataclass(frozen=True)
class Reading:
    values: dict[str, Any]
    """The last value given for each field, as written."""
    refuses: bool = False
    cut_off: bool = False
    """It stops in the middle of its first answer, or of a different one."""


def read_reply(messages: Iterable[str], fields: Iterable[Field]) -> Reading:
    """Never raises, and takes time linear in the length of the messages."""
    by_name = {field.name.casefold(): field for field in fields}
    values: dict[str, Any] = {}
    text, unfinished = "", None
    for message in messages:
        if len(message) > MAX_REPLY_CHARS:
            return Reading({})
        text = _LATEX_TEXT.sub(r"\1", _THINKING.sub("", message))
        objects = find_objects(text)
        unfinished = objects.unfinished
        for field, value in _answers(_with_quoted(objects.closed), by_name):
            if field.name not in values or not field.is_blank(value):
                values[field.name] = value
    cut_off = unfinished is not None and (
        not values
        or any(
            not field.is_blank(value) and value != values.get(field.name)
            for field, value in _answers([unfinished], by_name)
        )
    )
    return Reading(values, bool(_REFUSAL.search(text[:_REFUSAL_WITHIN_CHARS])), cut_off)


def _with_quoted(objects: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each object, after any that it holds as text: {"answer": "{...}"}."""
    for found in objects:
        for value in found.values():
            if isinstance(value, str) and "{" in value:
                yield from find_objects(value).closed
        yield found


def _answers(
    objects: Iterable[dict[str, Any]], by_name: Mapping[str, Field]
) -> Iterator[tuple[Field, Any]]:
    for found in objects:
        for written, value in found.items():
            if field := by_name.get(written.replace("\\", "").strip("*`\"' ").casefold()):
                yield field, value
