"""An item as an Inspect sample, and back."""

import json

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
    if "grading" not in state.metadata:
        raise ValueError(f"sample {state.sample_id} is not a BuiltBench item")
    return Item.from_stored(
        state.metadata
        | json.loads(state.metadata["grading"]["json"])
        | {"id": state.sample_id, "prompt": state.input_text, "key": json.loads(state.target.text)}
    )
