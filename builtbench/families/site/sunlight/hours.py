"""Level 4: the hours of sun that a neighbour loses, to which block, and the height that keeps them.

Hours are counted in rows of a printed table, so they are exact. No row is allowed to hang on a
graze: it must come out the same with the sun moved a little in any direction.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from builtbench.engines.shadows import Prism, skylines, wall_distances
from builtbench.families.question import Question, WrongMethod
from builtbench.families.site.setting_out import Form, in_units_of, metric
from builtbench.families.site.sunlight import scene
from builtbench.families.site.sunlight.scene import Scene, Sun, prisms
from builtbench.fields import AnyField
from builtbench.fields.measures import Number
from builtbench.fields.names import Element
from builtbench.model.records import SNAP_M, XY, Id, remembered
from builtbench.model.restating import in_metres
from builtbench.model.site import Garden, Location, Site, Window
from builtbench.model.terms import Difficulty, Key

Rows = NDArray[np.bool_]

GRAZE_DEG = 0.25
_OFF_THE_WALL_M = 1e-4
_CLEAR_OF_WALLS_M = 1
_LEAST_ROWS = 10
_TARGETS_TRIED = 4
_DAYS_TRIED = 2
_HEIGHT_TOLERANCE = 0.02
_LEAST_HEIGHT_M = 6


class _Setting(NamedTuple):
    forms: tuple[Form, ...]
    step_min: int
    rows: int


_SETTINGS: dict[Difficulty, _Setting] = {
    "easy": _Setting(("rectangle", "rectangle"), 30, 13),
    "medium": _Setting(("L", "rectangle"), 30, 17),
    "hard": _Setting(("L", "rectangle", "rectangle"), 15, 25),
    "expert": _Setting(("U", "L", "rectangle", "rectangle"), 15, 33),
}


class Day(Scene, frozen=True):
    """The site holds one window or one garden: the one asked about."""

    suns: tuple[Sun, ...]
    step_min: int
    seat: XY | None
    """The point tested, in a garden."""


class Limit(Day, frozen=True):
    block: Id
    keep_h: float


@remembered
def _tested_point(given: Day) -> tuple[float, float, float]:
    """A window's centre is put just outside its wall, which then shades it like any other."""
    if given.seat:
        return *given.seat, given.site.gardens[0].level
    window = given.site.windows[0]
    owner = {each.id: each for each in given.site.neighbours}[window.neighbour]
    (x, y), walls = window.at, list(pairwise((*owner.footprint, owner.footprint[0])))
    outwards = math.copysign(1, sum(ax * by - bx * ay for (ax, ay), (bx, by) in walls))
    feet = []
    for (ax, ay), (bx, by) in walls:
        length = math.hypot(bx - ax, by - ay)
        dx, dy = (bx - ax) / length, (by - ay) / length
        along, off = min(max((x - ax) * dx + (y - ay) * dy, 0), length), outwards * _OFF_THE_WALL_M
        feet.append((ax + along * dx + off * dy, ay + along * dy - off * dx))
    foot = min(feet, key=lambda point: math.dist(point, window.at))
    return *foot, owner.base + (window.sill + window.head) / 2


def _hidden(given: Day, north_deg: float) -> tuple[Rows, Rows]:
    """The rows in which the neighbours hide the sun, and those in which each block does."""
    altitudes, azimuths = scene.angles_of(given.suns)
    solids = prisms((*given.blocks, *given.site.neighbours))
    hidden = skylines(solids, _tested_point(given), azimuths, north_deg) > altitudes
    return hidden[len(given.blocks) :].any(axis=0), hidden[: len(given.blocks)]


@remembered
def _truly_hidden(given: Day) -> tuple[Rows, Rows]:
    return _hidden(given, given.site.north_deg)


def _grazes(given: Day) -> bool:
    altitudes, azimuths = np.array(scene.angles_of(given.suns))
    nudges = np.array([[-GRAZE_DEG], [0], [GRAZE_DEG]])
    solids, count = prisms((*given.blocks, *given.site.neighbours)), len(given.blocks)
    sky = skylines(solids, _tested_point(given), (azimuths + nudges).ravel(), given.site.north_deg)
    sky = sky.reshape(len(solids), len(nudges), -1) - altitudes
    surely, perhaps = sky.min(axis=1) > GRAZE_DEG, sky.max(axis=1) > -GRAZE_DEG
    return bool(((surely != perhaps).any(axis=0) & ~surely[count:].any(axis=0)).any())


def _days(subject: Site, difficulty: Difficulty, rng: Random) -> Iterator[Day]:
    """One scheme, as seen on a few days from the windows and gardens that it may shade."""
    whole, setting = in_metres(subject), _SETTINGS[difficulty]
    site = scene.surroundings(whole)
    if not (site and site.location and (days := _tables(site.location, setting))):
        return
    blocks = scene.proposed(whole, setting.forms, rng, skew=difficulty == "expert")
    if not blocks:
        return
    noon = max(days[0][1], key=lambda sun: sun.altitude_deg)
    for target in _downsun(site, noon, rng) * _DAYS_TRIED:
        is_window = isinstance(target, Window)
        kept = [n for n in site.neighbours if difficulty != "easy" or n.id == target.neighbour]
        shown = {
            "neighbours": tuple(kept),
            "windows": (target,) if is_window else (),
            "gardens": () if is_window else (target,),
        }
        seat = _seat(target, rng) if isinstance(target, Garden) else None
        if is_window or seat:
            day, suns = rng.choice(days)
            yield Day(
                site=site.model_copy(update=shown),
                blocks=blocks,
                day=day,
                suns=suns,
                step_min=setting.step_min,
                seat=seat,
            )


@lru_cache(maxsize=256)
def _tables(location: Location, setting: _Setting) -> list[tuple[str, tuple[Sun, ...]]]:
    tables = []
    for day, every in scene.winter_days(location):
        suns = tuple(sun for sun in every if int(sun.time[-2:]) % setting.step_min == 0)
        if len(suns) >= _LEAST_ROWS:
            tables.append((day, suns[max((len(suns) - setting.rows) // 2, 0) :][: setting.rows]))
    return tables


def _downsun(site: Site, noon: Sun, rng: Random) -> list[Window | Garden]:
    """In a random order that favours those on the side to which noon shadows fall."""
    bearing = math.radians(noon.azimuth_deg + site.north_deg)
    middle_x, middle_y = np.mean(site.outline, axis=0)

    def sunward(target: Window | Garden) -> float:
        x, y = target.at if isinstance(target, Window) else target.outline[0]
        return math.cos(math.atan2(x - middle_x, y - middle_y) - bearing) + rng.random() / 2

    targets: list[Window | Garden] = [*site.windows, *site.gardens]
    return sorted(targets, key=sunward)[:_TARGETS_TRIED]


def _seat(garden: Garden, rng: Random) -> XY | None:
    xs, ys = zip(*garden.outline, strict=True)
    x, y = (round(2 * (min(v) + rng.uniform(0.2, 0.8) * (max(v) - min(v)))) / 2 for v in (xs, ys))
    outline, seat = shapely.Polygon(garden.outline), shapely.Point(x, y)
    return (x, y) if outline.contains(seat) and outline.exterior.distance(seat) > 1 else None


def _crowding(given: Day) -> Iterator[str]:
    x, y, _ = _tested_point(given)
    window = None if given.seat else given.site.windows[0]
    if window and math.dist((x, y), window.at) > 2 * SNAP_M:
        yield f"{window.id} is not in its wall"
    for each in given.site.neighbours:
        is_owner = window and window.neighbour == each.id
        gap_m = shapely.Polygon(each.footprint).distance(shapely.Point(x, y))
        if not is_owner and gap_m < _CLEAR_OF_WALLS_M:
            yield f"the point tested is against {each.id}"


def _is_sound(given: Day) -> bool:
    return not _grazes(given) and not any(_crowding(given))


def _faults(given: Day) -> Iterator[str]:
    yield from scene.faults(given)
    yield from _crowding(in_metres(given))


def _hours(given: Day, rows: Rows) -> float:
    return int(rows.sum()) * given.step_min / 60


def _regained_h(given: Day, existing: Rows, blocks: Rows) -> dict[str, float]:
    alone = blocks & ~existing & (blocks.sum(axis=0) == 1)
    return {block.id: _hours(given, rows) for block, rows in zip(given.blocks, alone, strict=True)}


def _loss(given: Day, existing: Rows, blocks: Rows) -> Key:
    regained_h = _regained_h(given, existing, blocks)
    block = max(sorted(regained_h), key=regained_h.__getitem__)
    return {
        "hours_now": _hours(given, ~existing),
        "hours_lost": _hours(given, ~existing & blocks.any(axis=0)),
        "block": block,
        "hours_regained": regained_h[block],
    }


def _ask_sun_lost(subject: Site, difficulty: Difficulty, rng: Random) -> Day | None:
    for given in _days(subject, difficulty, rng):
        existing, blocks = _truly_hidden(given)
        *_, second_h, most_h = sorted(_regained_h(given, existing, blocks).values())
        taking = blocks & ~existing
        if (
            most_h > second_h
            and taking.any(axis=1).sum() > 1
            and (existing.any() or (difficulty == "easy" and given.site.north_deg % 360))
            and (difficulty != "expert" or taking.sum(axis=0).max() > 1)
            and _is_sound(given)
        ):
            return in_units_of(subject, given)
    return None


def _existing_overlooked(given: Day) -> Key | None:
    existing, blocks = _truly_hidden(given)
    return _loss(given, np.zeros_like(existing), blocks) if existing.any() else None


def _losses_added(given: Day) -> Key | None:
    existing, blocks = _truly_hidden(given)
    taking = blocks & ~existing
    if taking.sum(axis=0).max() < 2:
        return None
    most = int(taking.sum(axis=1).argmax())
    return {
        "hours_lost": _hours(given, taking),
        "block": given.blocks[most].id,
        "hours_regained": _hours(given, taking[most]),
    }


def _loss_fields(given: Day) -> tuple[AnyField, ...]:
    """Each is a small count, so it earns its weight only with the counts that it rests on."""
    rests_on = ("hours_now", "hours_lost")

    def hours(name: str, meaning: str, needs: tuple[str, ...], weight: float = 1) -> Number:
        return Number(
            name=name, meaning=meaning, unit="h", absolute=0.1, needs=needs, weight=weight
        )

    return (
        hours("hours_now", "its hours of sun before the scheme is built", (), weight=0),
        hours("hours_lost", "how many of those the whole scheme takes away", ("hours_now",)),
        Element(
            name="block",
            meaning="the block whose removal gives back the most",
            options=tuple(block.id for block in given.blocks),
            weight=0,
        ),
        hours("hours_regained", "the hours that its removal gives back", (*rests_on, "block")),
    )


SUN_LOST: Question[Site, Day] = Question(
    name="sun_lost",
    summary="The hours of sun that a neighbour's window or garden loses, and to which block",
    level=4,
    chance=0.06,
    given_type=Day,
    ask=_ask_sun_lost,
    solve=metric(lambda given: _loss(given, *_truly_hidden(given))),
    prompt=lambda given: scene.page("sun_lost", given, "neighbours", "gardens", "windows"),
    fields=_loss_fields,
    faults=_faults,
    wrong_methods=[
        WrongMethod(
            name="north_up_the_sheet",
            description="north is taken to be along +y",
            solve=metric(lambda given: _loss(given, *_hidden(given, 0))),
            affects=("hours_lost",),
        ),
        WrongMethod(
            name="existing_shade_overlooked",
            description="the neighbours, and a window's own wall, are taken to cast no shade",
            solve=metric(_existing_overlooked),
            affects=("hours_now",),
        ),
        WrongMethod(
            name="losses_added",
            description="each block is charged with all it shades, though another shades it too",
            solve=metric(_losses_added),
            affects=("hours_lost",),
        ),
    ],
    variants=scene.VARIANTS,
    left_out=scene.LEFT_OUT,
)


def _ceilings_m(given: Day, name: str, *, levels: bool = True, turn_deg: float = 0) -> list[float]:
    """For each row that nothing else shades, the height at which the block would. Highest first."""
    existing, blocks = _truly_hidden(given)
    place = [block.id for block in given.blocks].index(name)
    block, point = given.blocks[place], _tested_point(given)
    altitudes, azimuths = scene.angles_of(given.suns)
    north_deg = given.site.north_deg + turn_deg
    [distances_m] = wall_distances([Prism(block.footprint, 0)], point, azimuths, north_deg)
    ceilings_m = distances_m * np.tan(np.radians(altitudes)) + (point[2] - block.base) * levels
    sunny = ~(existing | np.delete(blocks, place, axis=0).any(axis=0))
    return sorted(ceilings_m[sunny].tolist(), reverse=True)


def _ask_tallest(subject: Site, difficulty: Difficulty, rng: Random) -> Limit | None:
    for day in _days(subject, difficulty, rng):
        existing, blocks = _truly_hidden(day)
        alone = (blocks & ~existing & (blocks.sum(axis=0) == 1)).sum(axis=1)
        if alone.max() < 2:
            continue
        block = day.blocks[rng.choice((alone > 1).nonzero()[0].tolist())]
        if difficulty == "easy":
            day = day.model_copy(update={"blocks": (block,)})
        ceilings_m = _ceilings_m(day, block.id)
        if difficulty != "easy" and len(ceilings_m) == len(day.suns):
            continue
        turned = [_ceilings_m(day, block.id, turn_deg=turn) for turn in (-GRAZE_DEG, GRAZE_DEG)]
        counts = [
            count
            for count, (height_m, *nudged_m) in enumerate(zip(ceilings_m, *turned, strict=True), 1)
            if max(_LEAST_HEIGHT_M, ceilings_m[-1] * 1.05) < height_m < block.height * 0.94
            and all(abs(other_m / height_m - 1) < _HEIGHT_TOLERANCE / 2 for other_m in nudged_m)
            and count * day.step_min >= 60
        ]
        if counts and _is_sound(day):
            keep_h = rng.choice(counts) * day.step_min / 60
            return in_units_of(subject, Limit(**day.__dict__, block=block.id, keep_h=keep_h))
    return None


def _tallest(given: Limit, *, levels: bool = True) -> Key:
    rows = math.ceil(given.keep_h * 60 / given.step_min)
    return {"height_m": _ceilings_m(given, given.block, levels=levels)[rows - 1]}


_HEIGHT = Number(
    name="height_m",
    meaning="that greatest height, above the block's base",
    unit="m",
    relative=_HEIGHT_TOLERANCE,
)

TALLEST_BLOCK: Question[Site, Limit] = Question(
    name="tallest_block",
    summary="How tall a block may be if a neighbour is to keep so many hours of sun",
    level=4,
    chance=0.07,
    given_type=Limit,
    ask=_ask_tallest,
    solve=metric(_tallest),
    prompt=lambda given: scene.page("tallest_block", given, "neighbours", "gardens", "windows"),
    fields=lambda given: (_HEIGHT,),
    faults=_faults,
    wrong_methods=[
        WrongMethod(
            name="no_loss_allowed",
            description="the block is kept low enough to take no sun at all",
            solve=metric(lambda given: {"height_m": _ceilings_m(given, given.block)[-1]}),
            affects=("height_m",),
        ),
        WrongMethod(
            name="levels_overlooked",
            description="the point tested is taken to be level with the block's base",
            solve=metric(lambda given: _tallest(given, levels=False)),
            affects=("height_m",),
        ),
    ],
    variants=scene.VARIANTS,
    left_out=scene.LEFT_OUT,
)
