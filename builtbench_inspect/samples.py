"""An item as an Inspect sample, and back."""

import json
from typing import Any

from inspect_ai.dataset import Sample
from inspect_ai.solver import TaskState

from builtbench.model.item import Item

_GRADING = {"fields", "ties", "wrong"}


def to_sample(item: Item) -> Sample:
    metadata = item.model_dump(mode="json", exclude={"id", "prompt", "key", *_GRADING})
    # Inspect walks nested metadata at every step, and word-wraps top-level text for its summaries.
    # Text one level down is spared both.
    metadata["grading"] = {"json": item.model_dump_json(include=_GRADING)}
    return Sample(id=item.id, input=item.prompt, target=json.dumps(item.key), metadata=metadata)


def to_item(state: TaskState) -> Item:
    return logged_item(state.sample_id, state.input_text, state.target.text, state.metadata)


def logged_item(sample_id: int | str, prompt: str, target: str, metadata: dict[str, Any]) -> Item:
    if "grading" not in metadata:
        raise ValueError(f"sample {sample_id} is not a BuiltBench item")
    return Item.from_stored(
        metadata
        | json.loads(metadata["grading"]["json"])
        | {"id": sample_id, "prompt": prompt, "key": json.loads(target)}
    )
