"""Seeded buildings. docs/plan-json.md says what they are like."""

from dataclasses import replace
from random import Random

from builtbench.generate.plans.drafting import draft
from builtbench.generate.plans.flats import lay_out_flat
from builtbench.generate.plans.programmes import (
    APARTMENTS,
    CLINIC,
    FLAT_WIDTH_M,
    HOUSE,
    OFFICE,
    SCHOOL,
    Programme,
)
from builtbench.generate.plans.scheme import DOMESTIC_STAIRS, Scheme, draw_scheme
from builtbench.generate.plans.skeleton import Skeleton
from builtbench.generate.plans.sketch import Bay, Floor, Link, UnfitError, tenths
from builtbench.generate.plans.storeys import lay_out_storey
from builtbench.generate.seeds import Generator
from builtbench.model.plan import Kind, Plan
from builtbench.model.plan_checks import read_plan
from builtbench.model.terms import Difficulty

SPACES: dict[Difficulty, tuple[int, int]] = {
    "easy": (4, 15),
    "medium": (17, 32),
    "hard": (30, 54),
    "expert": (52, 80),
}
_KINDS: dict[Difficulty, tuple[Kind, ...]] = {
    "easy": ("flat", "flat", "house", "house", "house", "office", "clinic"),
    "medium": ("house", "apartments", "office", "office", "school", "clinic"),
    "hard": ("apartments", "office", "school", "clinic"),
    "expert": ("apartments", "office", "school", "clinic"),
}
_PROGRAMMES = {
    programme.kind: programme for programme in (HOUSE, APARTMENTS, OFFICE, SCHOOL, CLINIC)
}


def make_plan(difficulty: Difficulty, rng: Random) -> Plan:
    kind = rng.choice(_KINDS[difficulty])
    while True:
        try:
            if kind == "flat":
                return _one_flat(rng)
            return _building(_PROGRAMMES[kind], *SPACES[difficulty], rng)
        except UnfitError:
            continue


def _building(programme: Programme, fewest: int, most: int, rng: Random) -> Plan:
    scheme = draw_scheme(programme, rng.randint(fewest, most), rng)
    floors = [_storey(scheme, storey, rng) for storey in range(len(scheme.heights_m))]
    uses = [room.use for floor in floors for room in floor.rooms]
    if not (fewest <= len(uses) <= most and programme.needs.issubset(uses)):
        raise UnfitError
    return draft(scheme, floors, programme.kind, rng)


def _storey(scheme: Scheme, storey: int, rng: Random) -> Floor:
    """The upper floors of an apartment building are all alike, so that their services stack."""
    if scheme.programme.kind == "apartments" and storey:
        rng = Random(scheme.typical_seed)
    return lay_out_storey(scheme, storey, rng)


def _one_flat(rng: Random) -> Plan:
    """On the top floor, with its front door on to an open gallery."""
    bedrooms = rng.choices(range(4), (1, 3, 5, 5))[0]
    along = rng.choice((1, 1j))
    width_m, depth_m = tenths(rng, FLAT_WIDTH_M[bedrooms]), tenths(rng, APARTMENTS.band_m)
    wedge_m = tenths(rng, (1.0, 2.2)) if rng.random() < 0.35 else 0
    bay = Bay(0, along, 1j / along, width_m, depth_m, rng.choice(((wedge_m, 0), (0, wedge_m))))
    if rng.random() < 0.5:
        bay = replace(bay.flipped(), before=bay.before, after=(0, 0))
    floor = Floor()
    hall = lay_out_flat(floor, bay, bedrooms, rng)
    front = next(corner for loop in hall.loops for corner in loop if abs(bay.offset(corner)) < 0.01)
    floor.links.append(Link(hall, "outside", width_m=0.9, near=front, exit=True))
    scheme = Scheme(
        programme=replace(HOUSE, occupancy_group=APARTMENTS.occupancy_group),
        skeleton=Skeleton([], [bay], [bay]),
        heights_m=(rng.choice(APARTMENTS.storey_m),),
        stair=DOMESTIC_STAIRS[0],
        roof="flat",
    )
    return draft(scheme, [floor], "flat", rng)


PLANS = Generator("plan", 1, make_plan, read_plan)
