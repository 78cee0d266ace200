"""Pick a reply's final answer out of its drafts, format samples and prose."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from builtbench.fields.base import Field
from builtbench.grading.objects import find_objects

MAX_REPLY_CHARS = 10_000_000

_THINKING = re.compile(r"<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.DOTALL)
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
    ends_open: bool = False


def read_reply(reply: str, fields: Iterable[Field]) -> Reading:
    """Never raises, and takes time linear in the length of the reply."""
    if len(reply) > MAX_REPLY_CHARS:
        return Reading({})
    text = _THINKING.sub("", reply)
    objects = find_objects(text)
    values, by_name = {}, {field.name: field for field in fields}
    for found in objects.closed:
        for written, value in found.items():
            name = written.replace("\\", "").strip("*`\"' ")
            if name in by_name and not by_name[name].is_blank(value):
                values[name] = value
    return Reading(values, bool(_REFUSAL.search(text[:_REFUSAL_WITHIN_CHARS])), objects.ends_open)
