"""Set out a step-free path that climbs the existing ground between trees, in few legs."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import PositiveInt

from builtbench.drawing import pens
from builtbench.drawing.sheet import Sheet
from builtbench.drawing.sites import SitePlan
from builtbench.engines.packing import Obstacles, room_m
from builtbench.engines.terrain import Array, level_at, shares_crossed, triangle_at
from builtbench.families.outlines import read_point
from builtbench.families.question import Answers, Question, WrongMethod
from builtbench.families.site.briefs import brief_page, design_canvas, is_manageable, kept_by_all
from builtbench.families.site.ground import path_search as search
from builtbench.families.site.ground.survey import VARIANTS, Survey, inland
from builtbench.families.site.setting_out import free_names, parcel_of
from builtbench.families.site.site_sheets import site_drawing
from builtbench.families.site.site_text import trimmed, trimmed_to_metres
from builtbench.fields.design import Constraint, Design
from builtbench.model.records import XY, Id, Record, Size, Unordered
from builtbench.model.restating import in_metres
from builtbench.model.site import Site
from builtbench.model.terms import Difficulty, Key

_CLEAR_M = 0.75
_MARGIN_M = 0.1
_LEEWAY_M = 0.05
_SHORTEST_TESTED_M = 0.1
_MARGIN = 0.01
"""By which the witness clears the limits on gradient and length."""
_ONE_IN = (20, 25, 30, 35, 40, 50)
_SHARE_OF_SLOPE = 0.6
"""The most that the path's gradient may be, of the ground's usual one."""
_LEGS = range(7, 10)
_FEWEST_TREES = 20
_POINTS_TRIED = 200
_MOST_TRIANGLES = 40
_MOST_POINTS = 60


class Tree(Record, frozen=True):
    id: Id
    at: XY
    radius: Size


class Climb(Survey, frozen=True):
    trees: Unordered[Tree]
    start: XY
    end: XY
    one_in: PositiveInt
    clear: Size
    most_legs: PositiveInt
    longest: Size
    witness: tuple[XY, ...]


def _ask(subject: Site, difficulty: Difficulty, rng: Random) -> Climb | None:
    site = trimmed_to_metres(subject, "terrain")
    if not (
        site.terrain and len(site.terrain.triangles) <= _MOST_TRIANGLES and is_manageable(site)
    ):
        return None
    ground = Survey(site=site).ground
    points = search.spread_over(site, _POINTS_TRIED, rng)
    if len(points) < _POINTS_TRIED / 5:
        return None
    usual = np.hypot(*ground.gradients[triangle_at(ground, points)].T).mean()
    if not (one_in := next((n for n in _ONE_IN if n * usual * _SHARE_OF_SLOPE > 1), None)):
        return None
    lowest = points[level_at(ground, points).round(6).argsort(kind="stable")[: len(points) // 4]]
    walk = search.zigzag(site, ground, lowest, (1 - _MARGIN) / one_in, _LEGS, rng)
    if walk is None:
        return None
    trees = search.wood_round(site, walk, _CLEAR_M + _MARGIN_M, rng)
    path = [(x, y) for x, y in walk.tolist()]
    if len(trees) < _FEWEST_TREES:
        return None
    if not (line := shapely.LineString(path)).is_simple:
        return None
    climb = Climb(
        site=site,
        trees=tuple(
            Tree(id=name, at=at, radius=radius_m)
            for name, (at, radius_m) in zip(free_names(site, "T"), trees, strict=False)
        ),
        start=path[0],
        end=path[-1],
        one_in=one_in,
        clear=_CLEAR_M,
        most_legs=len(path) - 1,
        longest=math.ceil(2 * line.length * (1 + _MARGIN)) / 2,
        witness=tuple(path),
    )
    by_hand = (_run_until_blocked(climb, side)["path"] for side in (1, -1))
    is_easy = any(all(rule.met for rule in _judge(climb, each)) for each in by_hand)
    return None if is_easy else climb


def _read_path(design: Any) -> list[tuple[float, float]]:
    if not isinstance(design, list) or not 2 <= len(design) <= _MOST_POINTS:
        raise ValueError(f"not a list of 2 to {_MOST_POINTS} points")
    points = list(map(read_point, design))
    path = [points[0], *(at for before, at in pairwise(points) if at != before)]
    if len(path) < 2:
        raise ValueError("the path has no length")
    return path


def _judge(given: Climb, design: Any) -> list[Constraint]:
    climb, path = in_metres(given), _read_path(design)
    points, line, parcel = np.array(path), shapely.LineString(path), parcel_of(climb.site)
    runs = np.diff(points, axis=0)
    lengths_m = np.hypot(*runs.T)[:, None]
    within_m = shares_crossed(climb.ground, points[:-1], points[1:]) * lengths_m
    is_steep = np.abs(runs @ climb.ground.gradients.T) * climb.one_in > lengths_m * (1 + 1e-9)
    steep = np.flatnonzero((is_steep & (within_m >= _SHORTEST_TESTED_M)).any(axis=1))
    astray_m = min(
        max(math.dist(first, climb.start), math.dist(last, climb.end))
        for first, last in ((path[0], path[-1]), (path[-1], path[0]))
    )
    clear_m = climb.clear - _LEEWAY_M
    is_inland = parcel.covers(line) and parcel.boundary.distance(line) >= clear_m
    return [
        Constraint("from the drop-off point to the entrance", astray_m <= _LEEWAY_M, hard=True),
        kept_by_all(f"no steeper than 1 in {climb.one_in}", (f"leg {n + 1}" for n in steep)),
        Constraint("inside the parcel, and clear of its boundary", is_inland, hard=True),
        kept_by_all(
            "clear of the trees",
            (t.id for t in climb.trees if line.distance(shapely.Point(t.at)) < t.radius + clear_m),
        ),
        Constraint(
            f"at most {climb.most_legs} legs (it has {len(runs)})",
            len(runs) <= climb.most_legs,
            True,
        ),
        Constraint(
            f"at most {climb.longest:.1f} m long (it is {line.length:.1f})",
            line.length <= climb.longest,
            hard=True,
        ),
    ]


def _key(path: Sequence[XY]) -> Key:
    return {"path": [[round(x, 3), round(y, 3)] for x, y in path]}


def _run_until_blocked(given: Climb, side: int = 1) -> Key:
    climb = in_metres(given)
    trunks = np.array([complex(*tree.at) for tree in climb.trees])
    clear_m = np.array([tree.radius + climb.clear for tree in climb.trees])[:, None]

    def are_clear(starts: Array, stops: Array) -> NDArray[np.bool_]:
        legs = Obstacles(starts @ np.array([1, 1j]), stops @ np.array([1, 1j]), clear_m)
        is_inland = shapely.contains_xy(inland(climb.site), stops)
        return np.asarray(is_inland & (room_m(legs, trunks) >= 0).all(axis=0))

    ends, steepest = np.array([climb.start, climb.end]), 1 / climb.one_in
    path = search.run_until_blocked(climb.ground, ends, steepest, climb.most_legs, side, are_clear)
    return _key(np.array(path).tolist())


def _even_zigzag(given: Climb) -> Key:
    """About the straight line, with as many legs as are allowed, and just long enough to climb."""
    climb = in_metres(given)
    start, run = complex(*climb.start), complex(*climb.end) - complex(*climb.start)
    needed_m = np.ptp(level_at(climb.ground, [climb.start, climb.end])) * climb.one_in
    bends = climb.most_legs - 1
    swing = math.sqrt(max((needed_m / abs(run)) ** 2 - 1, 0)) / bends / 2
    points = (start + run * complex((n + 0.5) / bends, swing * (-1) ** n) for n in range(bends))
    return _key([climb.start, *((at.real, at.imag) for at in points), climb.end])


def _faults(given: Climb) -> Iterator[str]:
    climb = in_metres(given)
    for tree in climb.trees:
        if not shapely.contains_xy(parcel_of(climb.site), *tree.at):
            yield f"{tree.id} is outside the parcel"


def _plan(given: Climb) -> SitePlan:
    return SitePlan(site=given.site, circles=[(tree.at, tree.radius) for tree in given.trees])


def _plans(given: Climb) -> list[SitePlan]:
    """The trees have a sheet of their own, where the survey's reach does not shrink them."""
    ends = [("Start", given.start), ("End", given.end)]
    trees = replace(
        _plan(given),
        site=trimmed(given.site),
        title="The trees",
        points=[*ends, *((tree.id, tree.at) for tree in given.trees)],
        notes=["Tinted circles: root protection areas."],
        axes=True,
    )
    return [SitePlan(site=given.site, title="The ground", points=ends, axes=True), trees]


def _marked(climb: Climb, answers: Answers) -> Sheet | None:
    with suppress(ValueError):
        line = shapely.LineString(_read_path(answers.model.get("path"))[: 2 * _LEGS[-1]])
        plan = replace(_plan(climb), site=trimmed(climb.site))
        key = "Green: a path that passes. Red, dashed: as answered."
        canvas = design_canvas(plan, key, answers.missed)
        canvas.line(climb.witness, pens.RIGHT)
        canvas.geometry(shapely.clip_by_rect(line, *plan.bounds()), pens.MODEL)
        return canvas.finish()
    return None


_prompt = brief_page(
    "ground/no_dig_path", "terrain", leeway_m=_LEEWAY_M, shortest_m=_SHORTEST_TESTED_M
)
_PATH = Design(
    name="path",
    meaning="the centre line",
    form="a list of [x, y] points: the drop-off point, each bend in order, and the entrance",
)

NO_DIG_PATH: Question[Site, Climb] = Question(
    name="no_dig_path",
    summary="A step-free path up the existing ground, between trees, short and in few legs",
    level=5,
    chance=0.01,
    capstone=True,
    difficulties=("expert",),
    given_type=Climb,
    ask=_ask,
    solve=lambda given: _key(in_metres(given).witness),
    prompt=_prompt,
    drawing=site_drawing(_prompt, _plans, marked=_marked),
    fields=lambda given: (_PATH,),
    faults=_faults,
    judge=_judge,
    degenerate=lambda given: [_key(in_metres(given).witness[:end])["path"] for end in (1, 2, -1)],
    wrong_methods=[
        WrongMethod(
            name="run_until_blocked",
            description="each leg climbs until something stops it, which leads into a blind alley",
            solve=_run_until_blocked,
            affects=("path",),
        ),
        WrongMethod(
            name="even_zigzag",
            description="an even zigzag is set out on the average slope, without regard to trees",
            solve=_even_zigzag,
            affects=("path",),
        ),
    ],
    variants=VARIANTS,
    left_out={},
)
