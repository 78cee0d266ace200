"""A storey as it is being read, in the model's own coordinates. Lengths are in metres."""

from dataclasses import dataclass, field
from typing import Any

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from builtbench.ifc.solids import line, point
from builtbench.model.plan import Use

SAME_FLOOR_M = 0.08
"""Floors this close differ only by their finishes."""
_ON_A_LINE_M = 0.004


@dataclass(eq=False)
class Room:
    element: Any
    shape: Polygon
    floor_m: float
    top_m: float | None
    use: Use = "other"
    doubt: str = ""
    """Why its use is only a guess."""
    outdoor: bool = False
    below: "Room | None" = None
    """The lowest part of a space that rises through several storeys."""
    id: str = ""
    ceiling_m: float | None = None
    dwelling: str | None = None


@dataclass(eq=False)
class Strip:
    """A straight length of wall."""

    element: Any
    start: complex
    end: complex
    thickness_m: float
    id: str = ""

    @property
    def along(self) -> complex:
        return (self.end - self.start) / abs(self.end - self.start)

    @property
    def shape(self) -> Polygon:
        return line(self.start, self.end).buffer(self.thickness_m / 2, cap_style="flat")


@dataclass(eq=False)
class Floor:
    id: str
    element: Any
    level_m: float
    rooms: list[Room] = field(default_factory=list)
    walls: list[Strip] = field(default_factory=list)
    masonry: list[BaseGeometry] = field(default_factory=list)
    """Each wall's own shape in plan."""
    envelope: BaseGeometry = field(default_factory=Polygon)
    """All that is indoors, walls included."""
    outline: Polygon | None = None
    """The envelope, if it is in one piece and has walls all round."""
    slab_m: float = 0.2

    @property
    def indoors(self) -> list[Room]:
        return [room for room in self.rooms if not room.outdoor]

    def first_room(self, start: complex, way: complex, reach_m: float) -> tuple[Room, float] | None:
        """The room that a ray enters first, and how far off it is."""
        rooms, ray = self.indoors, line(start, start + way * reach_m)
        crossed = shapely.intersects([room.shape for room in rooms], ray) if rooms else ()
        hits = [
            (room, inside.distance(point(start)))
            for room, crosses in zip(rooms, crossed, strict=True)
            if crosses and (inside := room.shape & ray).length > _ON_A_LINE_M
        ]
        return min(hits, key=lambda hit: hit[1], default=None)


def floor_under(floors: list[Floor], level_m: float) -> Floor | None:
    """`floors` are in order from the lowest up."""
    lowest = [min([f.level_m, *(room.floor_m for room in f.rooms)]) for f in floors]
    under = [f for f in floors if f.level_m <= level_m]
    return under[-1] if under else floors[0] if lowest[0] <= level_m else None
