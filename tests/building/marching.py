"""Walking distances by fast marching on a raster of each storey. It uses no engine code."""

import heapq
import math
from itertools import pairwise

import numpy as np
import shapely
import skfmm
from shapely import LineString, Polygon

CELL_M = 0.05
SLOT_CELLS = 2.6
"""A door is a slot at its centre. In a narrower one, a front on the slant has to zigzag."""
METRES = {"m": 1, "mm": 0.001, "ft": 0.3048}


class Storey:
    """Each cell holds the place of its space in `ids`, -1 in a doorway, or -2 where it is solid."""

    def __init__(self, plan, storey, doors):
        self.scale = METRES[plan["units"]]
        spaces = [space for space in plan["spaces"] if space["storey"] == storey]
        self.ids = [space["id"] for space in spaces]
        corners = np.array([corner for space in spaces for corner in space["outline"]]) * self.scale
        self.low = corners.min(axis=0) - 0.613
        self.cells = np.full(
            np.ceil((corners.max(axis=0) + 0.6 - self.low) / CELL_M).astype(int), -2
        )
        walls = {wall["id"]: wall for wall in plan["walls"]}
        for door in doors:
            if (wall := walls[door["wall"]])["storey"] == storey:
                along = np.subtract(wall["end"], wall["start"])
                along = along / np.hypot(*along) * SLOT_CELLS / 2 * CELL_M / self.scale
                self._cut(door["at"] - along, door["at"] + along, wall["thickness"])
        for gap in plan["openings"]:
            if set(gap["between"]) <= set(self.ids):
                self._cut(
                    gap["start"], gap["end"], walls[gap["wall"]]["thickness"] if gap["wall"] else 0
                )
        for place, space in enumerate(spaces):
            self._paint(Polygon(space["outline"], space["holes"]), place)
        # Two floors at different levels touch with no wall between, but only a slope joins them.
        for space in spaces:
            if space["floor_offset"]:
                edge = Polygon(space["outline"]).exterior.buffer(0.8 * CELL_M / self.scale)
                for other in spaces:
                    if other["floor_offset"] != space["floor_offset"]:
                        self._paint(
                            edge & Polygon(other["outline"]).buffer(CELL_M / self.scale), -2
                        )

    def _cut(self, start, end, thickness):
        reach = thickness / 2 + CELL_M / self.scale
        self._paint(LineString([start, end]).buffer(reach, cap_style="flat"), -1)

    def _paint(self, shape, value):
        if shape.is_empty:
            return
        (i0, j0), (i1, j1) = (self.cell(corner) for corner in np.reshape(shape.bounds, (2, 2)))
        i, j = np.mgrid[i0 : i1 + 1, j0 : j1 + 1]
        inside = shapely.intersects_xy(shape, *(np.array(self.point(i, j)) / self.scale))
        self.cells[i[inside], j[inside]] = value

    def cell(self, at):
        return tuple(np.round((np.array(at) * self.scale - self.low) / CELL_M).astype(int))

    def point(self, i, j):
        return self.low[0] + i * CELL_M, self.low[1] + j * CELL_M

    def nearest(self, at, space=None):
        """The nearest cell of a space, or of any floor, and how far it is."""
        i, j = (np.array(self.cell(at))[:, None, None] + np.mgrid[-5:6, -5:6]).reshape(2, -1)
        usable = self.cells[i, j] == self.ids.index(space) if space else self.cells[i, j] > -2
        gaps = np.hypot(*(np.array(self.point(i, j)).T - np.array(at) * self.scale).T)
        best = np.where(usable, gaps, np.inf).argmin()
        return (i[best], j[best]), gaps[best]

    def march(self, seeds):
        level = np.ones(self.cells.shape)
        for seed in seeds:
            level[seed] = 0
        return skfmm.distance(np.ma.MaskedArray(level, self.cells == -2), dx=CELL_M).filled(np.inf)


class Marcher:
    """Marches out from the exits, and again from each stair, ramp or lift as it is reached."""

    def __init__(self, given):
        self.plan = plan = given["plan"]
        self.spaces = {space["id"]: space for space in plan["spaces"]}
        self.chair = given["wheelchair"]
        self.doors = [
            door
            for door in plan["doors"]
            if door["id"] not in given["closed"]
            and (not self.chair or door["clear_width"] >= self.chair["narrowest_door"])
        ]
        shown = {s["storey"] for s in plan["spaces"] if given["storey"] in (None, s["storey"])}
        self.storeys = {storey: Storey(plan, storey, self.doors) for storey in shown}
        self.fields = {storey: [] for storey in shown}
        """Each with the cell that a walk goes on from once it has reached the field's seed."""
        hops = [
            hop
            for name, a, b, *rest in self._hops()
            if name not in given["closed"] and {a[0], b[0]} <= shown
            for hop in ((a, b, *rest), (b, a, *rest))
        ]
        queue = []
        for storey, raster in self.storeys.items():
            exits = [d for d in self.doors if d["exit"] and set(d["between"]) & set(raster.ids)]
            if exits:
                queue.append((0, storey, [raster.nearest(door["at"])[0] for door in exits], None))
        while queue:
            walked, storey, seeds, onward = heapq.heappop(queue)
            if onward and self.distance(storey, seeds[0]) <= walked + CELL_M:
                continue
            raster = self.storeys[storey]
            field = raster.march(seeds) + walked
            field[field == walked] = np.inf
            for seed in seeds:
                field[seed] = walked
            self.fields[storey].append((field, onward))
            for (here, at, space), (there, to, beyond), length, shafts in hops:
                if here == storey:
                    (cell, gap), (seed, more) = (
                        raster.nearest(at, space),
                        self.storeys[there].nearest(to, beyond),
                    )
                    if np.isfinite(field[cell]):
                        listed = [
                            s
                            for side in (there, here)
                            for s in shafts
                            if self.spaces[s]["storey"] == side
                        ]
                        total = field[cell] + gap + length + more
                        heapq.heappush(queue, (total, there, [seed], (here, cell, listed)))

    def _hops(self):
        scale = METRES[self.plan["units"]]
        levels = {storey["id"]: storey["level"] for storey in self.plan["storeys"]}

        def ends(way, foot, head):
            a, b = (self.spaces[side] for side in way["between"])
            rise = levels[b["storey"]] + b["floor_offset"] - levels[a["storey"]] - a["floor_offset"]
            return (a["storey"], foot, a["id"]), (b["storey"], head, b["id"]), rise

        for stair in [] if self.chair else self.plan["stairs"]:
            flights = stair["flights"]
            a, b, rise = ends(stair, flights[0]["start"], flights[-1]["end"])
            heights = np.cumsum([0, *(flight["risers"] for flight in flights)])
            heights = heights * rise / heights[-1]
            line = [
                point
                for flight, (z0, z1) in zip(flights, pairwise(heights), strict=True)
                for point in ((*flight["start"], z0), (*flight["end"], z1))
            ]
            yield stair["id"], a, b, sum(map(math.dist, line, line[1:])) * scale, []
        for ramp in self.plan["ramps"]:
            a, b, rise = ends(ramp, ramp["path"][0], ramp["path"][-1])
            run = LineString(ramp["path"]).length
            if not self.chair or run / rise >= self.chair["ramp_one_in"]:
                yield ramp["id"], a, b, math.hypot(run, rise) * scale, []
        for lift in self.plan["lifts"] if self.chair else []:
            landings = [
                (self.spaces[stop]["storey"], door["at"], None)
                for door in self.doors
                for stop in lift["stops"]
                if stop in door["between"]
            ]
            for place, a in enumerate(landings):
                for b in landings[:place]:
                    yield lift["id"], a, b, 0, lift["stops"]

    def distance(self, storey, cell):
        return min((field[cell] for field, _ in self.fields[storey]), default=np.inf)

    def walk(self, space, start):
        """Its length, and the spaces met in going downhill from the start."""
        storey = self.spaces[space]["storey"]
        cell = self.storeys[storey].nearest(start, space)[0]
        length, passed = self.distance(storey, cell), []
        while True:
            raster = self.storeys[storey]
            field, onward = min(self.fields[storey], key=lambda pair: pair[0][cell])
            while True:
                if (place := raster.cells[cell]) >= 0 and passed[-1:] != [raster.ids[place]]:
                    passed.append(raster.ids[place])
                i, j = cell
                drops = (field[cell] - field[i - 1 : i + 2, j - 1 : j + 2]) / _STRIDES
                if drops.max() <= 0:
                    break
                cell = tuple(np.add(cell, np.unravel_index(drops.argmax(), (3, 3))) - 1)
            if not onward:
                return length, passed
            storey, cell, shafts = onward
            passed += shafts

    def farthest(self, space):
        """The greatest distance in a space."""
        storey = self.spaces[space]["storey"]
        raster = self.storeys[storey]
        inside = raster.cells == raster.ids.index(space)
        return np.min([field[inside] for field, _ in self.fields[storey]], axis=0).max()

    def distance_at(self, space, point_m):
        storey = self.spaces[space]["storey"]
        raster = self.storeys[storey]
        return self.distance(storey, raster.nearest(np.array(point_m) / raster.scale, space)[0])


_STRIDES = np.array([[2**0.5, 1, 2**0.5], [1, 1, 1], [2**0.5, 1, 2**0.5]])
