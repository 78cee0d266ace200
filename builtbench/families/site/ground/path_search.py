"""A path that climbs at almost its gradient limit all the way, and a wood grown round it.

No path is shorter than its rise over the limit, so a length just above this one's is a tight brief.
"""

from collections.abc import Callable
from random import Random

import numpy as np
import shapely
from numpy.typing import NDArray

from builtbench.engines.terrain import Array, Ground, level_at, steepest_along, triangle_at
from builtbench.families.site.ground.survey import inland
from builtbench.model.site import Site

_LEG_M = (6, 19)
_WALKS = 140
_FOLD_CLEAR_M = 0.1
_AIM = 0.993
"""Of the gradient allowed, so that most legs are within it once their ends are rounded."""
_LEAST_USE = 0.955
"""Of the rise that the gradient allows over a walk's length."""
_RADII_M = (3, 2.7, 2.4, 2.1, 1.8, 1.5)
_DECOYS = 4
_STEPS_M = np.arange(1.5, 32, 1.5)
_TRUNKS_TRIED = 900
_MOST_TREES = 40


def spread_over(site: Site, count: int, rng: Random) -> Array:
    """Up to so many points inside the parcel, to 0.1 m."""
    land, noise = inland(site), np.random.default_rng(rng.getrandbits(64))
    if land.is_empty:
        return np.empty((0, 2))
    points = noise.uniform(land.bounds[:2], land.bounds[2:], (count, 2)).round(1)
    inside: Array = points[shapely.contains_xy(land, points)]
    return inside


def _bearings(ground: Ground, steepest: float) -> tuple[Array, Array]:
    """In each triangle, in radians: the way uphill, and how far from it a path must turn."""
    slopes = ground.gradients @ np.array([1, 1j])
    return np.angle(slopes), np.arccos(_AIM * steepest / np.abs(slopes).clip(steepest))


def run_until_blocked(
    ground: Ground,
    ends: Array,
    steepest: float,
    legs: int,
    side: int,
    are_clear: Callable[[Array, Array], NDArray[np.bool_]],
) -> list[Array]:
    """Each leg climbs at the limit for as far as it can, until the end comes into reach."""
    (uphill, aside), path = _bearings(ground, steepest), [ends[0]]

    def are_open(starts: Array, stops: Array) -> NDArray[np.bool_]:
        starts, stops = np.broadcast_arrays(starts, stops)
        return are_clear(starts, stops) & (steepest_along(ground, starts, stops) <= steepest)

    for leg in range(legs - 1):
        under = triangle_at(ground, path[-1])
        bearing = uphill[under] + side * (-1) ** leg * aside[under]
        stops = path[-1] + _STEPS_M[:, None] * (np.cos(bearing), np.sin(bearing))
        if not len(stops := stops[are_open(path[-1], stops)]):
            break
        if (closes := are_open(stops, ends[1])).any():
            return [*path, stops[closes.argmax()], ends[1]]
        path.append(stops[-1])
    return [*path, ends[1]]


def zigzag(
    site: Site, ground: Ground, starts: Array, steepest: float, legs: range, rng: Random
) -> Array | None:
    """Of many random walks uphill, one with the most legs, that meets the most triangles."""
    noise = np.random.default_rng(rng.getrandbits(64))
    uphill, aside = _bearings(ground, steepest)
    walks, sides = starts[:, None], noise.choice((-1, 1), len(starts))
    for _ in range(legs[-1]):
        parent = noise.integers(len(walks), size=_WALKS)
        here, side = walks[parent, -1], -sides[parent]
        lengths_m, there = noise.uniform(*_LEG_M, _WALKS), here
        # A leg takes its direction from the triangle where it starts, or one further on.
        for reach in (0, noise.random((_WALKS, 1))):
            under = triangle_at(ground, here + (there - here) * reach)
            bearing = uphill[under] + side * aside[under]
            there = (here + (lengths_m * np.array([np.cos(bearing), np.sin(bearing)])).T).round(1)
        longer = np.concatenate([walks[parent], there[:, None]], axis=1)
        rises_m = level_at(ground, there) - level_at(ground, longer[:, 0])
        walked_m = np.linalg.norm(np.diff(longer, axis=1), axis=2).sum(axis=1)
        is_good = rises_m >= _LEAST_USE * steepest * walked_m
        is_good &= steepest_along(ground, here, there, _FOLD_CLEAR_M) <= steepest
        is_good[is_good] = shapely.covers(inland(site), shapely.linestrings(longer[is_good, -2:]))
        if not is_good.any():
            break
        walks, sides = longer[is_good], side[is_good]
    if walks.shape[1] <= legs[0]:
        return None
    best: Array = walks[np.argmax([len(set(met)) for met in triangle_at(ground, walks).tolist()])]
    return best


def wood_round(
    site: Site, path: Array, clear_m: float, rng: Random
) -> list[tuple[tuple[float, float], float]]:
    """Trunks and radii, nearest to the path first.

    They also spare some blind alleys, each of which runs on past a bend and then turns uphill.
    """
    line, trunks = shapely.LineString(path), spread_over(site, _TRUNKS_TRIED, rng)
    runs = np.diff(path, axis=0)
    ways, clearings = runs / np.linalg.norm(runs, axis=1, keepdims=True), [line]
    for bend in rng.sample(range(1, len(runs)), _DECOYS):
        steps = [way * rng.uniform(7, 13) for way in ways[[bend - 1, bend]]]
        clearings.append(shapely.LineString(np.cumsum([path[bend], *steps], axis=0)))
    detours_m = np.linalg.norm(trunks[:, None] - path[[0, -1]], axis=2).sum(axis=1)
    trunks = trunks[detours_m < line.length]
    away_m = shapely.distance(shapely.points(trunks)[:, None], clearings)
    order = (away_m[:, 0] // 4).argsort(kind="stable")
    trunks, room_m = trunks[order], away_m[order].min(axis=1) - clear_m
    trees: list[tuple[tuple[float, float], float]] = []
    while len(trees) < _MOST_TREES and (room_m >= _RADII_M[-1]).any():
        place = int((room_m >= _RADII_M[-1]).argmax())
        radius_m = rng.choice([each for each in _RADII_M if each <= room_m[place]][:2])
        x, y = trunks[place].tolist()
        trees.append(((x, y), radius_m))
        room_m = np.minimum(room_m, np.linalg.norm(trunks - (x, y), axis=1) - radius_m - clear_m)
    return sorted(trees)
