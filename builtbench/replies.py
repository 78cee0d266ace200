"""Replies collected outside Inspect, as JSON Lines or a spreadsheet's CSV."""

import csv
import io
import json
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from builtbench.errors import BadInputError
from builtbench.files import MAX_FILE_BYTES, json_lines, read_text

_HEADER_WITHIN_ROWS = 20

Row = tuple[int, Any, Any]
"""Line number, id, reply."""


def read_replies(path: Path, known_ids: Container[str]) -> dict[str, str]:
    """Replies by item id. A file named .csv or .tsv is a table; any other is JSON Lines."""
    rows = _table_rows(path) if path.suffix.lower() in (".csv", ".tsv") else _json_rows(path)
    replies: dict[str, str] = {}
    lines: dict[str, int] = {}
    for number, written_id, reply in rows:
        item_id = str(written_id).strip()
        if item_id not in known_ids:
            raise BadInputError(f"{path}, line {number}: no item has the id {item_id[:120]!r}")
        if item_id in lines:
            raise BadInputError(
                f"{path}, line {number}: {item_id!r} was already answered on line {lines[item_id]}"
            )
        lines[item_id] = number
        if reply is not None:
            replies[item_id] = reply if isinstance(reply, str) else json.dumps(reply)
    if not lines:
        raise BadInputError(f"{path}: holds no replies")
    return replies


def _json_rows(path: Path) -> Iterator[Row]:
    for number, record in json_lines(path):
        named = {name.strip().lower(): value for name, value in record.items()}
        if missing := [name for name in ("id", "reply") if name not in named]:
            raise BadInputError(
                f'{path}, line {number}: no "{missing[0]}"; each line needs id and reply'
            )
        yield number, named["id"], named["reply"]


def _table_rows(path: Path) -> Iterator[Row]:
    lines = io.StringIO(read_text(path)).readlines()
    csv.field_size_limit(MAX_FILE_BYTES)
    start, delimiter, header = _header(path, lines)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                if any(cell.strip() for cell in row[len(header) :]):
                    raise BadInputError(
                        f"{path}, line {number}: more cells than the header has; "
                        f"a reply that holds {delimiter!r} must be in double quotes"
                    )
                cells = dict(zip(header, row, strict=False))
                yield number, cells.get("id", ""), cells.get("reply", "")
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise BadInputError(
            f"{path}, line {number}: broken quoting ({error}); "
            "inside a quoted reply, each double quote must be doubled"
        ) from None


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header is the first row that names both columns. It also tells the delimiter."""
    for number, line in enumerate(lines[:_HEADER_WITHIN_ROWS], start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if "id" in names and "reply" in names:
                if names.count("id") + names.count("reply") > 2:
                    raise BadInputError(f"{path}, line {number}: id or reply heads two columns")
                while not names[-1]:
                    names.pop()
                return number, delimiter, names
    raise BadInputError(
        f"{path}: no header with id and reply in the first {_HEADER_WITHIN_ROWS} rows"
    )
