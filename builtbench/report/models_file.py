"""The models file: prices and abilities, which no log holds."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from builtbench.model.reading import parsed_json, parsed_toml, validated
from builtbench.model.records import Record

MAX_BYTES = 1_000_000

Amount = Annotated[float, Field(ge=0, le=1e9, strict=True)]


class ModelFacts(Record, frozen=True):
    """None is "not stated", which meets no constraint."""

    input_usd_per_mtok: Amount | None = None
    output_usd_per_mtok: Amount | None = None
    vision: StrictBool | None = None
    tools: StrictBool | None = None
    on_premises: StrictBool | None = None

    @model_validator(mode="after")
    def _has_both_prices_or_none(self) -> Self:
        if (self.input_usd_per_mtok is None) != (self.output_usd_per_mtok is None):
            raise ValueError("give both input_usd_per_mtok and output_usd_per_mtok, or neither")
        return self

    def cost_usd(self, input_tokens: float, output_tokens: float) -> float | None:
        if self.input_usd_per_mtok is None or self.output_usd_per_mtok is None:
            return None
        return (
            input_tokens * self.input_usd_per_mtok + output_tokens * self.output_usd_per_mtok
        ) / 1e6


class _ModelsFile(Record, frozen=True):
    format_version: Literal[1] = 1
    models: dict[str, ModelFacts]


def read_models(path: Path) -> dict[str, ModelFacts]:
    """By the name given to `--model`. A file named .json is JSON, and any other is TOML."""
    parsed = parsed_json if path.suffix.lower() == ".json" else parsed_toml
    return validated(path, _ModelsFile, parsed(path, MAX_BYTES)).models
