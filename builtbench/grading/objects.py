"""Find the JSON objects in a reply, in one pass.

The JSON5 reader does the parsing. This module finds where objects start and end, and puts quotes
round whatever is not a plain number (`1250 lux`, `−16.7`, `1250 to 2500`), so that it reaches the
field whole. A JSON repairer would guess instead, and turn the last two into 16.7 and 1250.
"""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import pyjson5

MAX_DEPTH = 16

_OPENING = re.compile(r"""\{(?=\s*+[\w"'“‘*`\\/#>])""")
# Space, comments, the marks of a Markdown quotation, and dots that stand for keys left out.
_GAP = r"""
    (?: \s++ | (?://|\#)[^\n]*+ | /\*(?:(?!/\*|\*/).)*+\*/
      | (?<=\n)>++ | (?<=,[ ])\.{3}(?=\s*+\}) )*+
"""
_STRING = r"""
    (?: "(?:[^"\\]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | “[^“”]*+” | ‘[^‘’\n]*+’ )
    (?= [ \t]*+ (?: [,:}\]\r\n\#] | /[/*] | "\w++": | \Z ) )
"""
_BARE = r"""
    <[^<>\n]{0,200}> | \([^()\n]{0,200}\) | /(?![/*]) | (?![ ]"\w{1,100}":) [^,{}\[\]\n/\#]
"""


def _token(bare: str) -> re.Pattern[str]:
    return re.compile(
        rf"{_GAP} (?: (?P<mark>[{{}}\[\],:]) | (?P<string>{_STRING}) | (?P<bare>{bare}) )?",
        re.VERBOSE | re.DOTALL,
    )


_KEY = _token(r"[^,:{}\[\]\n]{1,200}+ (?=:)")
_ENTRY = _token(rf"(?:{_BARE})++")
# Within an object, a comma before a digit is part of the value: 1,250 or 0,62.
_VALUE = _token(rf"(?:{_BARE} | ,(?=[ ]?-?\d++(?![ ]?:)))++")

_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d{1,30})?(?:[eE][-+]?\d{1,3})?", re.ASCII)
_WORDS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_WORDS |= {"nan": "NaN", "infinity": "Infinity", "-infinity": "-Infinity"}
_STRING_PART = re.compile(
    r"""\\(?:u[0-9a-fA-F]{4}|["'\\/bfnrt])|(?P<raw>[\\"\x00-\x1f\u2028\u2029])"""
)


@dataclass
class Objects:
    closed: list[dict[str, Any]] = field(default_factory=list)
    """In the order in which they close, so an outer object follows those inside it."""
    ends_open: bool = False
    """The text stops in the middle of an object."""


def find_objects(text: str) -> Objects:
    found, position = Objects(), 0
    while opening := _OPENING.search(text, position):
        position = _scan(text, opening.end(), found)
    return found


def _scan(text: str, position: int, found: Objects) -> int:
    """Read on from an opening brace until it closes or the text stops being JSON."""
    tokens = ["{"]
    unclosed = deque([0], maxlen=MAX_DEPTH)
    while unclosed:
        in_object = tokens[unclosed[-1]] == "{"
        pattern = _ENTRY if not in_object else _VALUE if tokens[-1] == ":" else _KEY
        token = pattern.match(text, position)
        assert token, "every part of a token is optional"
        mark, position = token["mark"], token.end()
        if token.lastgroup is None:
            found.ends_open = ":" in tokens and text.find("\n", position) < 0
            break
        if mark in ("{", "[") and pattern is _KEY:
            return position - 1
        if mark in ("{", "[", None) and tokens[-1] not in ("{", "[", ",", ":"):
            tokens.append(",")
        elif mark in (",", "}") and tokens[-1] == ":":
            tokens.append("null")
        tokens.append(mark or _as_json5(token, is_key=pattern is _KEY))
        if mark in ("{", "["):
            unclosed.append(len(tokens) - 1)
        elif mark in ("}", "]"):
            start = unclosed.pop()
            if mark == "}" and in_object:
                _parse("".join(tokens[start:]), found)
    return position


def _as_json5(token: re.Match[str], *, is_key: bool) -> str:
    if token["string"]:
        inside = _STRING_PART.sub(
            lambda part: json.dumps(part[0])[1:-1] if part["raw"] else part[0],
            token["string"][1:-1],
        )
        return f'"{inside}"'
    bare = token["bare"].strip()
    if not is_key and _PLAIN.fullmatch(bare):
        return bare if "e" not in bare.lower() else json.dumps(float(bare))
    return json.dumps(bare) if is_key else _WORDS.get(bare.lower()) or json.dumps(bare)


def _parse(source: str, found: Objects) -> None:
    try:
        parsed = pyjson5.decode(source, maxdepth=MAX_DEPTH)
    except pyjson5.Json5Exception:
        return
    found.closed.append(parsed)
