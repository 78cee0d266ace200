"""Points and polygons out of a reply, which may hold anything.

A value that is not in the form asked for raises `ValueError`. A well-formed outline that is no
usable shape is read, and carries its `flaw` for the judge to report as a missed hard constraint.
"""

from dataclasses import dataclass
from typing import Any

from shapely import Polygon

MAX_CORNERS = 60
MAX_COORDINATE_M = 1e7
SLIVER_M = 0.1
_DECIMALS = 6
"""Finer detail means nothing in a building, and can make the geometry's arithmetic underflow."""


@dataclass(frozen=True)
class Outline:
    polygon: Polygon
    """Valid, and empty if there is a flaw."""
    flaw: str | None = None
    """Completes "the outline ...". It never quotes the reply."""


def read_number(value: Any, limit: float = MAX_COORDINATE_M) -> float:
    """A JSON number of at most `limit` either side of zero: not text, a boolean or NaN."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= limit:
        raise ValueError(f"not a number between -{limit:g} and {limit:g}")
    return round(float(value), _DECIMALS)


def read_point(value: Any) -> tuple[float, float]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("not an [x, y] point")
    return read_number(value[0]), read_number(value[1])


def read_outline(value: Any, max_corners: int = MAX_CORNERS, sliver_m: float = SLIVER_M) -> Outline:
    """A list of [x, y] corners in either direction, which may end by repeating the first.

    A shape that is nowhere wider than `sliver_m` is a sliver.
    """
    unfit = ValueError(f"not a list of 3 to {max_corners} corners")
    if not isinstance(value, list | tuple) or not 3 <= len(value) <= max_corners + 1:
        raise unfit
    corners = [read_point(corner) for corner in value]
    if len(corners) > max_corners and corners[0] != corners[-1]:
        raise unfit
    if len(set(corners)) < 3 or (polygon := Polygon(corners)).convex_hull.area == 0:
        return Outline(Polygon(), "encloses no area")
    if not polygon.is_valid:
        return Outline(Polygon(), "crosses or touches itself")
    if polygon.buffer(-sliver_m / 2).is_empty:
        return Outline(Polygon(), "is a sliver")
    return Outline(polygon)
