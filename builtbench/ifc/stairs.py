"""Stairs from their treads, ramps from their slopes, and lifts from their shafts."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from math import ceil
from statistics import median
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from builtbench.engines.land import shared
from builtbench.ifc.doors import doubt_links
from builtbench.ifc.floors import Floor, Room
from builtbench.ifc.solids import (
    Solid,
    centre,
    covered_by,
    extent,
    grown,
    line,
    long_axis,
    point,
    united,
    without_slivers,
    xy,
)
from builtbench.ifc.step import Model, flag, is_part_of, parts_of, properties
from builtbench.model.plan import Door, Flight, Lift, Opening, Ramp, Stair

_LEVEL = 0.9999
_SLOPING = 0.5
"""The upward part of a face's normal."""
_SHALLOWEST_M = 0.08
_SMALLEST_TREAD_M2 = 0.05
_RISER_M = (0.07, 0.3)
_USUAL_RISER_M = 0.175
_AT_A_FLOOR_M = 0.13
_IN_M = 0.05
_REACH_M = 0.5
_EVEN_M = 0.02
_MOST_FLIGHTS = 20

Tread = tuple[float, BaseGeometry]
Climb = tuple[list[list[complex]], float, float, float, str]
"""The middles of each flight's risers; the levels of its foot and head; its width; any doubt."""


def bodies(model: Model, whole: str) -> Iterator[tuple[Any, list[Solid]]]:
    """Each stair or ramp with its flights and landings, and without its rails and strings."""
    for element in model.all(whole, f"{whole}Flight"):
        if not is_part_of(element, whole):
            parts = [p for p in parts_of(element) if p.is_a(f"{whole}Flight") or p.is_a("IfcSlab")]
            solids = [solid for solid in map(model.solid, parts) if solid]
            yield element, solids or [solid for solid in [model.solid(element)] if solid]


def find_stair_rooms(model: Model, floors: list[Floor]) -> BaseGeometry:
    """A space with no telling name that a stair fills is taken for a stair. Returns all stairs."""
    stairs = [solid for _, parts in bodies(model, "IfcStair") if (solid := Solid.of(parts))]
    for room in (room for floor in floors for room in floor.indoors):
        here = [s.shadow for s in stairs if s.bottom_m - 0.5 < room.floor_m < s.top_m + 0.5]
        is_unknown = room.use == "other" and room.doubt
        if is_unknown and shared(united(here), room.shape).area > 0.4 * room.shape.area:
            room.use, room.doubt = "stair", "a stair fills it"
    return united([stair.shadow for stair in stairs])


def read_stairs(
    model: Model, floors: list[Floor], doors: list[Door], openings: list[Opening]
) -> Iterator[Stair]:
    open_plan = {side for opening in openings for side in opening.between}
    entered = open_plan.union(*(door.between for door in doors))
    for element, parts in bodies(model, "IfcStair"):
        with model.reading(element):
            yield from _stairs(model, floors, element, parts, open_plan, entered)


def _stairs(
    model: Model,
    floors: list[Floor],
    element: Any,
    parts: list[Solid],
    open_plan: set[str],
    entered: set[str],
) -> Iterator[Stair]:
    if not (solid := Solid.of(parts)):
        model.notes.skip(element, "it has no geometry that can be read")
        return
    climbs = list(_by_treads(parts, floors)) or _without_treads(element, solid, floors)
    if not climbs:
        _skip(model, element, solid, floors, "neither its treads nor its direction were found")
    for flights, foot_m, head_m, width_m, doubt in climbs:
        first, last = flights[0], flights[-1]
        foot = _landing(floors, first[0], first[0] - first[-1], foot_m, entered)
        head = _landing(floors, last[-1], last[-1] - last[0], head_m, entered)
        if not foot or not head or len(flights) > _MOST_FLIGHTS:
            end = "head" if foot else "foot"
            why = "it winds too far" if foot and head else f"no space is at its {end}"
            _skip(model, element, solid, floors, why)
            continue
        if (foot[1], head[1]) != (first[0], last[-1]):
            doubt, first[0], last[-1] = "it is stretched to reach its spaces", foot[1], head[1]
        name, sides = model.notes.new_id("ST", element), (foot[0], head[0])
        if doubt:
            model.notes.assume("flights", name, doubt)
        enclosed = model.override(element).enclosed
        if enclosed is None:
            enclosed = all(room.use == "stair" and room.id not in open_plan for room in sides)
            if enclosed and not flag(element, "fireexit"):
                model.notes.assume("enclosed", name, "it is, as only doors lead to it")
        yield Stair(
            id=name,
            between=(foot[0].id, head[0].id),
            flights=tuple(Flight(start=xy(f[0]), end=xy(f[-1]), risers=len(f)) for f in flights),
            width=width_m,
            enclosed=enclosed,
        )


def _skip(model: Model, element: Any, solid: Solid, floors: list[Floor], why: str) -> None:
    model.notes.skip(element, why)
    near = [
        room
        for floor in floors
        for room in floor.indoors
        if solid.bottom_m - _REACH_M < room.floor_m < solid.top_m + _REACH_M
        and room.shape.dwithin(solid.hull, _IN_M)
    ]
    doubt_links(model, near, "a stair or ramp at it was skipped")


def _treads(parts: list[Solid]) -> list[Tread]:
    faces = np.concatenate([part.triangles[part.normals[:, 2] > _LEVEL] for part in parts])
    faces = faces[np.argsort(faces[:, 0, 2], kind="stable")]
    treads: list[Tread] = []
    for group in np.split(faces, np.flatnonzero(np.diff(faces[:, 0, 2]) > 0.004) + 1):
        shape = without_slivers(covered_by(group), _SHALLOWEST_M)
        if shape.area > _SMALLEST_TREAD_M2:
            level_m = float(group[0, 0, 2])
            if treads and level_m - treads[-1][0] < _RISER_M[0]:
                treads.pop()  # The step under a finish.
            treads.append((level_m, shape))
    return treads


def _by_treads(parts: list[Solid], floors: list[Floor]) -> Iterator[Climb]:
    """One stair for each storey that it climbs."""
    treads = _treads(parts)
    if len(treads) < 2:
        return
    riser_m = median(b[0] - a[0] for a, b in pairwise(treads))
    if not _RISER_M[0] < riser_m < _RISER_M[1]:
        return
    levels_m = [floor.level_m for floor in floors if floor.indoors]
    floors_m = [room.floor_m for floor in floors for room in floor.indoors]

    def is_at(level_m: float, among_m: list[float]) -> bool:
        return any(abs(level_m - other_m) < riser_m / 2 for other_m in among_m)

    runs: list[list[Tread]] = [[]]
    for tread in treads[is_at(treads[0][0], floors_m) :]:
        runs[-1].append(tread)
        if is_at(tread[0], levels_m) and len(runs[-1]) > 1:
            runs.append([])
    for run in (run for run in runs if run[1:]):
        nosings = [
            b[1].boundary & grown(a[1], a[1].distance(b[1]) + 0.002) for a, b in pairwise(run)
        ]
        risers = [centre(nosing) for nosing in nosings]
        risers.insert(0, _beyond(risers[:2], run[0][1]))
        head_m = run[-1][0]
        if not is_at(head_m, floors_m):
            risers.append(_beyond(risers[:-3:-1], run[-1][1]))
            head_m += riser_m
        spans_m = (extent(nosing, 0, long_axis(nosing)) for nosing in nosings)
        flights = _flights(risers)
        is_even = all(abs(b[0] - a[0] - riser_m) < _EVEN_M for a, b in pairwise(run))
        is_plain = is_even and (all(flight[2:] for flight in flights) or not flights[1:])
        doubt = "" if is_plain else "it winds or is uneven, and is taken as even, straight flights"
        yield flights, run[0][0] - riser_m, head_m, median(b - a for a, b in spans_m), doubt


def _beyond(risers: list[complex], tread: BaseGeometry) -> complex:
    """The riser across an end tread from the first of these. A nosing makes a tread deeper."""
    across = 2 * (centre(tread) - risers[0])
    going = risers[0] - risers[-1]
    return risers[0] + (going if abs(going - across) < _SHALLOWEST_M else across)


def _flights(risers: list[complex]) -> list[list[complex]]:
    going_m = median(abs(b - a) for a, b in pairwise(risers))
    flights = [[risers[0]]]
    for riser in risers[1:]:
        last = flights[-1]
        step = riser - last[-1]
        off_m = abs(step - (last[-1] - last[-2])) if last[1:] else abs(abs(step) - going_m)
        if off_m < 2 * _EVEN_M:
            last.append(riser)
        else:
            flights.append([riser])
    return flights


def _without_treads(element: Any, solid: Solid, floors: list[Floor]) -> list[Climb]:
    """A stair drawn as a slope, or as a block that joins the same spaces either way round."""
    if slope := _slope(solid):
        ways = [slope[:3]]
    else:
        middle, axis = centre(solid.hull), long_axis(solid.hull)
        ways = [
            (middle + along * first_m, middle + along * last_m, left_m - right_m)
            for along in (axis, -axis, axis * 1j, -axis * 1j)
            for first_m, last_m in [extent(solid.hull, middle, along)]
            for right_m, left_m in [extent(solid.hull, middle, along * 1j)]
        ]
    joined: dict[tuple[Room, Room], list[tuple[float, complex, complex, float]]] = {}
    for start, end, width_m in ways:
        foot = _landing(floors, start, start - end, solid.bottom_m + _IN_M)
        # The top of a stair is at the floor above, or a riser below it.
        head = _landing(floors, end, end - start, solid.top_m + _AT_A_FLOOR_M - _EVEN_M / 2)
        if foot and head and head[0].floor_m > foot[0].floor_m and width_m > _SHALLOWEST_M:
            moved_m = abs(foot[1] - start) + abs(head[1] - end)
            joined.setdefault((foot[0], head[0]), []).append((moved_m, start, end, width_m))
    if len(joined) != 1:
        return []
    [((lower, upper), fits)] = joined.items()
    _, start, end, width_m = min(fits, key=lambda fit: round(fit[0], 2))
    stated = properties(element).get("numberofriser")
    count = ceil((upper.floor_m - lower.floor_m) / _USUAL_RISER_M)
    count = stated if isinstance(stated, int) and count / 2 < stated < count * 2 else count
    risers = np.linspace(start, end, min(max(count, 2), 100)).tolist()
    doubt = "it has no treads, and is taken as one straight flight"
    return [([risers], lower.floor_m, upper.floor_m, width_m, doubt)]


def _slope(solid: Solid) -> tuple[complex, complex, float, float, float] | None:
    """The middles of its top face's lowest and highest edges, its width, and their levels."""
    upward = solid.normals[:, 2]
    points = solid.triangles[(upward > _SLOPING) & (upward < _LEVEL)].reshape(-1, 3)
    if not len(points):
        return None
    low_m, high_m = float(points[:, 2].min()), float(points[:, 2].max())
    foot, head = (
        shapely.multipoints(points[abs(points[:, 2] - level_m) < 0.002, :2]).convex_hull
        for level_m in (low_m, high_m)
    )
    return centre(foot), centre(head), max(foot.length, head.length), low_m, high_m


def _landing(
    floors: list[Floor],
    at: complex,
    away: complex,
    level_m: float,
    entered: Collection[str] = (),
) -> tuple[Room, complex] | None:
    """The space at one end of a stair, and that end, moved to the space if need be.

    It is the stair's own space, if that can be `entered`; or else the one that is stepped off into.
    """
    end = point(at)
    step = point(at + (away / abs(away) if away else 0) * _REACH_M / 2)
    near = [
        (room, floor)
        for floor in floors
        for room in floor.indoors
        if abs(room.floor_m - level_m) < _AT_A_FLOOR_M
        and room.use not in ("void", "lift")
        and room.shape.dwithin(end, _REACH_M)
    ]
    if not near:
        return None

    def rank(found: tuple[Room, Floor]) -> tuple[bool, bool, float]:
        room = found[0]
        is_its_own = room.use == "stair" and room.id in entered
        return room.shape.distance(end) > _IN_M, not is_its_own, room.shape.distance(step)

    room, floor = min(near, key=rank)
    if room.shape.distance(end) <= _IN_M:
        return room, at
    edge = centre(nearest_points(room.shape, end)[0])
    way = line(at, edge + (at - edge) / abs(at - edge) * _EVEN_M)
    return None if shapely.intersects(floor.masonry, way).any() else (room, edge)


def read_ramps(model: Model, floors: list[Floor]) -> Iterator[Ramp]:
    for element, parts in bodies(model, "IfcRamp"):
        with model.reading(element):
            slopes = sorted(filter(None, map(_slope, parts)), key=lambda slope: slope[3])
            if not slopes or not (solid := Solid.of(parts)) or not slopes[0][2]:
                model.notes.skip(element, "no slope was found in it")
                continue
            path = [end for slope in slopes for end in slope[:2]]
            foot = _landing(floors, path[0], path[0] - path[1], slopes[0][3])
            head = _landing(floors, path[-1], path[-1] - path[-2], slopes[-1][4])
            if not foot or not head:
                _skip(
                    model,
                    element,
                    solid,
                    floors,
                    f"no space is at its {'head' if foot else 'foot'}",
                )
                continue
            yield Ramp(
                id=model.notes.new_id("RA", element),
                between=(foot[0].id, head[0].id),
                path=tuple(map(xy, dict.fromkeys([foot[1], *path, head[1]]))),
                width=min(slope[2] for slope in slopes),
            )


def read_lifts(model: Model, floors: list[Floor]) -> Iterator[Lift]:
    shafts: list[list[Room]] = []
    for floor in floors:
        below = list(shafts)
        for room in (room for room in floor.indoors if room.use == "lift"):
            shaft = next((s for s in below if s[-1].shape.covers(room.shape.centroid)), None)
            if shaft:
                shaft.append(room)
                below.remove(shaft)
            else:
                shafts.append([room])
    for shaft in shafts:
        yield Lift(id=model.notes.new_id("LF"), stops=tuple(room.id for room in shaft))
