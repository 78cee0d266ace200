"""What the questions of `zoning_envelope` share: their inputs, prompt and variants."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from builtbench.families.prompts import template
from builtbench.families.question import Question
from builtbench.families.site import zoning_relaxation as relaxation
from builtbench.families.site.site_text import (
    fits_a_prompt,
    site_text,
    trimmed_to_metres,
    with_notes,
)
from builtbench.families.site.zoning_text import zoning_text
from builtbench.families.variants import drawing_variants
from builtbench.fields.measures import Number
from builtbench.model.records import Record
from builtbench.model.site import Site
from builtbench.model.terms import Difficulty
from builtbench.model.zoning import Setbacks, Zoning

TOLERANCE = 0.01
SMALLEST_STOREY_M2 = 60
CLEAR = 0.04
"""How far apart, as a share, two limits are kept, so that it is plain which one binds."""


class SetBack(Record, frozen=True):
    site: Site
    setbacks: Setbacks


class Zoned(Record, frozen=True):
    site: Site
    zoning: Zoning


def area_field(name: str, meaning: str, tolerance: float = TOLERANCE, weight: float = 1) -> Number:
    return Number(name=name, meaning=meaning, unit="m²", relative=tolerance, weight=weight)


def zoning_question(
    name: str, ask: Callable[[Site, Difficulty, Random], Record | None], **declared: Any
) -> Question[Site, Any]:
    """`ask` gets the site in metres, with only what zoning needs."""

    def ask_of_the_lot(subject: Site, difficulty: Difficulty, rng: Random) -> Record | None:
        site = trimmed_to_metres(subject, "easements")
        return ask(site, difficulty, rng) if fits_a_prompt(site) else None

    def prompt(given: SetBack | Zoned | relaxation.Relaxable) -> str:
        rules = given.setbacks if isinstance(given, SetBack) else given.zoning
        return template(Path(__file__).with_name("zoning_envelope.md.jinja")).render(
            question=name,
            given=given,
            site=site_text(given.site, "kinds", "easements"),
            rules=zoning_text(given.site, rules),
        )

    variants = drawing_variants(with_notes)
    return Question(
        name=name, ask=ask_of_the_lot, prompt=prompt, variants=variants, left_out={}, **declared
    )
