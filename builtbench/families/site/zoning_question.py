"""What the questions of `zoning_envelope` share: their inputs, prompt and variants."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from builtbench.drawing.sheet import Sheet
from builtbench.drawing.sites_sections import rule_sections
from builtbench.families.prompts import template
from builtbench.families.question import Answers, Question
from builtbench.families.site import zoning_relaxation as relaxation
from builtbench.families.site import zoning_sheets as sheets
from builtbench.families.site.site_sheets import site_drawing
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


def _sections(given: SetBack | Zoned | relaxation.Relaxable) -> list[Sheet]:
    return [] if isinstance(given, SetBack) else rule_sections(given.zoning, given.site.units)


def _marked(given: SetBack | Zoned | relaxation.Relaxable, answers: Answers) -> Sheet:
    if isinstance(given, SetBack):
        return sheets.footprint_marked(given.site, given.setbacks, answers)
    if isinstance(given, Zoned):
        return sheets.envelope_marked(given.site, given.zoning, answers)
    return sheets.relaxation_marked(given, answers)


def zoning_question(
    name: str, ask: Callable[[Site, Difficulty, Random], Record | None], **declared: Any
) -> Question[Site, Any]:
    """`ask` gets the site in metres, with only what zoning needs."""

    def ask_of_the_lot(subject: Site, difficulty: Difficulty, rng: Random) -> Record | None:
        site = trimmed_to_metres(subject, "easements")
        return ask(site, difficulty, rng) if fits_a_prompt(site) else None

    def prompt(given: SetBack | Zoned | relaxation.Relaxable, drawn: bool = False) -> str:
        rules = given.setbacks if isinstance(given, SetBack) else given.zoning
        return template(Path(__file__).with_name("zoning_envelope.md.jinja")).render(
            question=name,
            given=given,
            site=site_text(given.site, "kinds", "easements", drawn=drawn),
            rules=zoning_text(given.site, rules),
        )

    drawing = site_drawing(
        prompt, lambda given: [sheets.lot_plan(given.site)], diagrams=_sections, marked=_marked
    )
    variants = drawing_variants(with_notes)
    return Question(
        name=name,
        ask=ask_of_the_lot,
        prompt=prompt,
        drawing=drawing,
        variants=variants,
        left_out={},
        **declared,
    )
