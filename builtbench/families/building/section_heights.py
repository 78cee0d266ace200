"""Floor levels and clear heights at points."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

import shapely
from shapely import LineString, Point

from builtbench.engines.roofs import roof_over
from builtbench.engines.sections import SHAFTS, Overhead, overhead, space_at, surfaces_over
from builtbench.families.building.measuring import drawn_point, task_text
from builtbench.families.building.plan_text import PlanGiven, plan_text, unbuildable, with_finishes
from builtbench.families.question import Question, WrongMethod
from builtbench.families.variants import drawing_variants
from builtbench.fields import AnyField
from builtbench.fields.measures import Number
from builtbench.model.plan import Plan, Space
from builtbench.model.plan_index import index_of
from builtbench.model.records import XY, Id, Record, remembered
from builtbench.model.restating import in_metres
from builtbench.model.terms import Difficulty, Key

HEIGHT_TOLERANCE_M = 0.02
_NAMES = "pqrs"
_SPOTS: dict[Difficulty, int] = {"easy": 2, "medium": 2, "hard": 3, "expert": 4}
_CLEAR_M = 0.15
_LOWEST_M = 0.5
_SPACES_TRIED = 10


class Spot(Record, frozen=True):
    storey: Id
    at: XY
    space: Id | None = None
    """Told, where finding it is not part of the question."""


class LevelsGiven(PlanGiven, frozen=True):
    spots: tuple[Spot, ...]


def steady_point(plan: Plan, space: Space, rng: Random) -> XY | None:
    """A point on the space's level floor, with the same things overhead all round it."""
    polygon = index_of(plan).polygon(space.id)
    west, south, east, north = polygon.bounds
    x, y = round(rng.uniform(west, east), 1), round(rng.uniform(south, north), 1)
    point = Point(x, y)
    if not polygon.contains(point) or polygon.boundary.distance(point) < 2 * _CLEAR_M:
        return None
    for way in (*plan.stairs, *plan.ramps):
        if space.id in way.between:
            path = getattr(way, "path", None) or [
                end for flight in getattr(way, "flights", ()) for end in (flight.start, flight.end)
            ]
            if shapely.dwithin(LineString(path), point, 1.5 * way.width):
                return None
    seen = {
        tuple((surface.kind, surface.of) for surface in surfaces_over(plan, space, at))
        for at in [
            (x, y),
            *((x + i * _CLEAR_M, y + j * _CLEAR_M) for i in (-1, 1) for j in (-1, 1)),
        ]
    }
    return (x, y) if len(seen) == 1 else None


def _interest(plan: Plan, space: Space) -> int:
    """Favours the spaces whose height takes more than one figure to find."""
    index = index_of(plan)
    storey, corner = index.storey_above(space.storey), space.outline[0]
    x, y = (sum(axis) / len(axis) for axis in zip(*space.outline, strict=True))
    above = space_at(plan, storey.id, (x, y)) if storey else None
    roof = None if above else roof_over(plan, corner)
    unusual_above = above and (above.use == "void" or above.floor_offset)
    seen = unusual_above or (roof and roof.ridge)
    return 1 + (0 if space.ceiling else 12 if seen else 3) + (8 if space.floor_offset else 0)


def _spots(plan: Plan, rng: Random) -> Iterator[tuple[Space, XY]]:
    index = index_of(plan)
    rooms = [space for space in plan.spaces if space.use not in (*SHAFTS, "void")]
    bare = [space for space in rooms if not space.ceiling or space.floor_offset]
    tried = {
        space.id: space
        for group in (bare, rooms)
        for space in rng.sample(group, min(len(group), _SPACES_TRIED))
    }
    for space in sorted(tried.values(), key=lambda s: rng.expovariate(_interest(plan, s))):
        at = steady_point(plan, space, rng) or steady_point(plan, space, rng)
        top = overhead(plan, space, at) if at else None
        if at and top and top.level_m - index.floor_level(space.id) >= _LOWEST_M:
            yield space, at


def _ask(plan: Plan, difficulty: Difficulty, rng: Random) -> LevelsGiven | None:
    if not plan.roofs and len(plan.storeys) == 1:
        return None
    spots = [
        Spot(
            storey=space.storey,
            at=drawn_point(plan, at),
            space=space.id if difficulty == "easy" else None,
        )
        for space, at in islice(_spots(in_metres(plan), rng), _SPOTS[difficulty])
    ]
    rng.shuffle(spots)
    return LevelsGiven(plan=plan, spots=tuple(spots)) if len(spots) == _SPOTS[difficulty] else None


@remembered
def _readings(given: LevelsGiven) -> list[tuple[Space, float, Overhead]]:
    """The space, the floor level and what is overhead, at each spot."""
    given = in_metres(given)
    readings = []
    for spot in given.spots:
        space = space_at(given.plan, spot.storey, spot.at)
        if not space or not (top := overhead(given.plan, space, spot.at)):
            raise ValueError(f"{spot.at} has no floor, or nothing overhead")
        readings.append((space, index_of(given.plan).floor_level(space.id), top))
    return readings


def _solve(given: LevelsGiven) -> Key:
    key = {}
    for name, (_, floor_m, top) in zip(_NAMES, _readings(given), strict=False):
        key |= {f"{name}_level_m": floor_m, f"{name}_height_m": top.level_m - floor_m}
    return key


def _fields(given: LevelsGiven) -> tuple[AnyField, ...]:
    names = _NAMES[: len(given.spots)]
    heights = tuple(f"{name}_height_m" for name in names)
    return tuple(
        Number(
            name=f"{name}_{what}_m",
            meaning=f"the {meaning} at {name.upper()}",
            unit="m",
            absolute=HEIGHT_TOLERANCE_M,
            weight=float(what == "height"),
            needs=(f"{name}_level_m", heights[place - 1]) if what == "height" else (),
        )
        for place, name in enumerate(names)
        for what, meaning in (("level", "floor level"), ("height", "clear height"))
    )


def _misread(
    name: str, description: str, top_m: Callable[[Plan, Space, Overhead], float]
) -> WrongMethod[LevelsGiven]:
    """A mistake about what is overhead. It is asked only of items where it can be made at P."""

    def solve(given: LevelsGiven) -> Key | None:
        plan, readings = in_metres(given).plan, _readings(given)
        tops = [top_m(plan, space, top) for space, _, top in readings]
        if tops[0] == readings[0][2].level_m:
            return None
        return {
            f"{spot}_height_m": level_m - floor_m
            for spot, level_m, (_, floor_m, _) in zip(_NAMES, tops, readings, strict=False)
        }

    return WrongMethod(name=name, description=description, solve=solve, affects=("p_height_m",))


def _next_floor(plan: Plan, space: Space, top: Overhead) -> float:
    above = index_of(plan).storey_above(space.storey)
    return above.level if above and top.kind != "roof" else top.level_m + top.depth_m


def _ridge(plan: Plan, space: Space, top: Overhead) -> float:
    return next((roof.level for roof in plan.roofs if roof.id == top.of), top.level_m)


def _own_soffit(plan: Plan, space: Space, top: Overhead) -> float:
    above = index_of(plan).storey_above(space.storey)
    structural = above and (top.kind != "roof" or top.level_m > above.level)
    return above.level - above.slab if above and structural else top.level_m


LEVELS = Question(
    name="levels",
    summary="The floor level and clear height at points, under ceilings, slabs, voids and roofs",
    level=2,
    chance=0.05,
    given_type=LevelsGiven,
    ask=_ask,
    solve=_solve,
    prompt=lambda given: task_text(
        "levels",
        given,
        plan_text(given, "levels", "footprints", "outlines", "ceilings", "roofs"),
        names=_NAMES.upper(),
    ),
    fields=_fields,
    faults=unbuildable,
    wrong_methods=[
        _misread("floor_to_floor", "the height is taken to the top of the structure", _next_floor),
        _misread("ridge_height", "a sloping roof is taken at its ridge", _ridge),
        _misread(
            "plain_soffit",
            "the height is taken to the next storey's slab, whatever ceiling, void or split "
            "level is there",
            _own_soffit,
        ),
    ],
    variants=drawing_variants(with_finishes),
    left_out={},
)
