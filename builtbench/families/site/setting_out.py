"""Footprints set out at random inside a parcel, for the blocks and pads that questions propose."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random
from typing import Literal, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from builtbench.engines.terrain import Ground, ground_from
from builtbench.generate.sites.frames import Frame, Point
from builtbench.model.records import SNAP_M, Record, remembered
from builtbench.model.restating import in_metres, restate
from builtbench.model.site import Site, Terrain

G = TypeVar("G", bound=Record)
T = TypeVar("T")

Form = Literal["rectangle", "L", "U"]
Outline = tuple[Point, ...]

_SETBACK_M = 2
_APART_M = 2
_LEAST_M: dict[Form, tuple[int, int]] = {"rectangle": (7, 7), "L": (11, 11), "U": (17, 11)}
_LONGEST_M = 45
_WING_M = 5
_TRIES = 40


def set_out(
    site: Site, forms: Sequence[Form], coverage: float, rng: Random, *, skew: bool = False
) -> list[Outline] | None:
    """A footprint of each form, clear of the others, the boundary and the easements.

    They cover about `coverage` of the parcel, and lie square to its front or, if `skew`, each to
    any of its edges. The site is in metres. None if they do not fit.
    """
    land, frames = _buildable(site), _frames(site)
    side_m = math.sqrt(coverage * parcel_of(site).area / len(forms))
    placed: dict[Outline, shapely.Polygon] = {}
    for form in forms:
        for attempt in range(_TRIES):
            frame, bounds = rng.choice(frames) if skew else frames[0]
            corners = _shape(form, side_m * (1 - 0.6 * attempt / _TRIES), rng)
            along, off = (
                math.floor(rng.uniform(low, high - max(corner[axis] for corner in corners)))
                for axis, (low, high) in enumerate(bounds)
            )
            outline = tuple(frame.at(along + x, off + y) for x, y in corners)
            shape = shapely.Polygon(outline)
            if land.contains(shape) and all(shape.distance(s) >= _APART_M for s in placed.values()):
                placed[outline] = shape
                break
        else:
            return None
    return list(placed)


def _shape(form: Form, side_m: float, rng: Random) -> list[tuple[int, int]]:
    stretch = rng.uniform(0.8, 1.45)
    sides_m = (side_m * stretch, side_m / stretch)
    w, d = (
        min(max(round(s), low), _LONGEST_M) for s, low in zip(sides_m, _LEAST_M[form], strict=True)
    )
    corners = [(0, 0), (w, 0), (w, d), (0, d)]
    if form != "rectangle":
        back = rng.randint(_WING_M, d // 2)
        wing = rng.randint(_WING_M, w // (2 if form == "L" else 3))
        right = [(w, back)] if form == "L" else [(w, d), (w - wing, d), (w - wing, back)]
        corners[2:3] = [*right, (wing, back), (wing, d)]
    if rng.random() < 0.5:
        corners = [(w - x, y) for x, y in corners]
    if rng.random() < 0.5:
        corners = [(x, d - y) for x, y in corners]
    return [(y, x) for x, y in corners] if rng.random() < 0.5 else corners


@remembered
def parcel_of(site: Site) -> shapely.Polygon:
    parcel = shapely.Polygon(site.outline)
    shapely.prepare(parcel)
    return parcel


@remembered
def _buildable(site: Site) -> BaseGeometry:
    land: BaseGeometry = parcel_of(site).buffer(SNAP_M - _SETBACK_M, join_style="mitre")
    for easement in site.easements:
        land = land.difference(shapely.Polygon(easement.outline))
    shapely.prepare(land)
    return land


@remembered
def _frames(site: Site) -> list[tuple[Frame, list[tuple[float, float]]]]:
    """A frame on each edge, the front first, with the span to build in along and off it."""
    frames = []
    for edge, end in sorted(site.lot_lines, key=lambda line: line[0].kind != "front"):
        frame, (x0, y0) = Frame.left_of(edge.start, end), edge.start
        spans = [
            [(x - x0) * dx + (y - y0) * dy for x, y in site.outline]
            for dx, dy in (frame.along, frame.off)
        ]
        frames.append((frame, [(min(s) + _SETBACK_M, max(s) - _SETBACK_M + 1) for s in spans]))
    return frames


@remembered
def ground_of(terrain: Terrain) -> Ground:
    spots = {spot.id: (*spot.at, spot.level) for spot in terrain.spots}
    return ground_from([[spots[name] for name in triangle] for triangle in terrain.triangles])


def free_names(site: Site, letter: str) -> Iterator[str]:
    """Ids that no element of the site has."""
    return (name for n in count(1) if (name := f"{letter}{n}") not in _ids(site))


@remembered
def _ids(site: Site) -> set[str]:
    spots = site.terrain.spots if site.terrain else ()
    lists = (site.parcel, site.streets, site.neighbours, site.gardens, site.windows, spots)
    return {element.id.upper() for elements in lists for element in elements}


def in_units_of(site: Site, given: G) -> G:
    """A `given` that was worked out in metres, in the units of the site that it is about."""
    return given if site.units == "m" else restate(given, units=site.units)


def metric(derive: Callable[[G], T]) -> Callable[[G], T]:
    """A function of a `given` in metres, made to take one in any units."""
    return lambda given: derive(in_metres(given))


def misplaced(site: Site, outlines: Sequence[Outline]) -> list[str]:
    """Why these footprints could not all be built on the parcel."""
    shapes = [shapely.Polygon(outline) for outline in outlines]
    if not all(shape.is_valid for shape in shapes):
        return ["a footprint crosses itself"]
    faults = [] if all(map(parcel_of(site).covers, shapes)) else ["a footprint leaves the parcel"]
    if any(a.intersects(b) for n, a in enumerate(shapes) for b in shapes[:n]):
        faults.append("two footprints meet")
    return faults
