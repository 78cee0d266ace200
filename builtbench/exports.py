"""Items as JSON Lines."""

import json
from pathlib import Path

from pydantic import ValidationError

from builtbench.errors import BadInputError
from builtbench.files import json_lines
from builtbench.model.item import Item

_REVEALING = {"given", "key", "fields", "ties", "wrong"}


def export_line(item: Item, *, keys: bool) -> str:
    return item.model_dump_json(exclude=None if keys else _REVEALING)


def read_export(path: Path) -> dict[str, Item]:
    """The items of an export with keys, by id."""
    items: dict[str, Item] = {}
    for number, record in json_lines(path):
        where = f"{path}, line {number}"
        if record.get("format_version", 1) != 1:
            raise BadInputError(
                f"{where}: format_version {json.dumps(record['format_version'])} is not one that "
                "this release reads; upgrade builtbench"
            )
        if "key" not in record:
            raise BadInputError(f"{where}: no key; the items must come from `export --keys`")
        try:
            item = Item.from_stored(record)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise BadInputError(f"{where}: {field}: {first['msg']}") from None
        except ValueError as error:
            raise BadInputError(f"{where}: {error}") from None
        if items.setdefault(item.id, item) is not item:
            raise BadInputError(f"{where}: the id {item.id!r} appears twice")
    if not items:
        raise BadInputError(f"{path}: holds no items")
    return items
