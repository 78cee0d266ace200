"""Second methods for site_shadow and site_grading: rasters, marched rays and bisection.

They read only an item's prompt, and share nothing with the engines, not even shapely.
"""

import math
import re
from functools import cached_property
from itertools import pairwise

import numpy as np

N = r"(-?\d+(?:\.\d+)?)"
POINTS = r"((?:\([-\d.]+,[-\d.]+\) ?)+)"
RAY_M = np.geomspace(0.02, 250, 5000)


def inside(ring, points):
    """By counting crossings."""
    near = ((points >= ring.min(axis=0)) & (points <= ring.max(axis=0))).all(axis=-1)
    (x, y), odd = points[near].T, np.zeros(near.sum(), dtype=bool)
    for (x0, y0), (x1, y1) in pairwise([*ring, ring[0]]):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    near[near] = odd
    return near


def turned(points, angle_deg):
    """Anticlockwise."""
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return np.asarray(points) @ [[cos, sin], [-sin, cos]]


def lattice(ring, cell_m):
    """The cell centres within a ring, on a grid that lines up with nothing."""
    askew = turned(ring, 31.7)
    (x0, y0), (x1, y1) = askew.min(axis=0), askew.max(axis=0)
    points = np.mgrid[x0:x1:cell_m, y0:y1:cell_m].reshape(2, -1).T
    return turned(points[inside(askew, points)], -31.7)


def bisect(is_below, low, high):
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return low


class Prompt:
    """Every length that comes out of it is in metres."""

    def __init__(self, text, cell_m):
        self.text, self.cell_m = text, cell_m
        unit = re.search(r"levels are in (\w+)", text)[1]
        self.metres = {"metres": 1, "millimetres": 0.001, "feet": 0.3048}[unit]

    def number(self, pattern, default=None):
        found = re.search(pattern, self.text)
        return float(found[1]) if found else default

    def length(self, pattern):
        return self.number(pattern, 0) * self.metres

    def points(self, written):
        return np.array(re.findall(rf"\({N},{N}\)", written), dtype=float) * self.metres

    def shape(self, before):
        found = re.search(before + POINTS, self.text)
        return self.points(found[1]) if found else None

    def towards(self, azimuth_deg):
        return turned(turned((0, 1), -self.number(f"north is {N}°")), -azimuth_deg)

    def solids(self, text):
        """By id: footprint, base and top."""
        rows = re.findall(rf"- (\S+): footprint {POINTS}(?:, base level {N})?, height {N}", text)
        return {
            name: (self.points(ring), *np.cumsum([float(base or 0), float(height)]) * self.metres)
            for name, ring, base, height in rows
        }

    @cached_property
    def neighbours(self):
        return self.solids(self.text.split("## The scheme")[0])

    @cached_property
    def blocks(self):
        return self.solids(self.text.split("## The scheme")[1])

    @cached_property
    def gardens(self):
        rows = re.findall(rf"- (\S+), of \S+: {POINTS}, level {N}", self.text)
        return {name: (self.points(ring), float(z) * self.metres) for name, ring, z in rows}

    @cached_property
    def edges(self):
        rows = re.findall(rf"- (\S+): {POINTS}to {POINTS}", self.text)
        return {name: self.points(start + end) for name, start, end in rows}

    @cached_property
    def parcel(self):
        return np.array([start for start, _ in self.edges.values()])

    @cached_property
    def triangles(self):
        spots = {
            name: [*self.points(at)[0], float(level) * self.metres]
            for name, at, level in re.findall(rf"- (\S+): {POINTS}, level {N}", self.text)
        }
        listed = re.search(r"its three spots: (.*)", self.text)[1]
        return np.array([[spots[s] for s in t.split()] for t in re.findall(r"\[(.*?)\]", listed)])

    def level(self, points):
        """By barycentric weights."""
        flat = np.reshape(points, (-1, 2))
        levels = np.full(len(flat), np.nan)
        for a, b, c in self.triangles:
            u, v = np.linalg.inv(np.array([b - a, c - a])[:, :2].T) @ (flat - a[:2]).T
            here = (u > -1e-9) & (v > -1e-9) & (u + v < 1 + 1e-9)
            levels[here] = (a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2]))[here]
        return levels.reshape(np.shape(points)[:-1])


class SunRaster:
    """Cells in rows that run away from the sun, over a window of the site."""

    def __init__(self, prompt, solids, rings, reach_m=0):
        self.cell_m = prompt.cell_m
        self.slope = math.tan(math.radians(prompt.number(f"altitude is {N}")))
        self.away = -prompt.towards(prompt.number(f"azimuth is {N}"))
        self.axes = np.array([self.away, turned(self.away, 90)]).T
        seen = np.vstack(rings) @ self.axes
        first = min(seen[:, 0].min(), *((ring @ self.axes)[:, 0].min() for ring, *_ in solids))
        self.along = np.arange(
            first - 0.037, seen[:, 0].max() + reach_m / self.slope + 1, self.cell_m
        )
        self.across = np.arange(seen[:, 1].min() + self.cell_m / 2, seen[:, 1].max(), self.cell_m)

    def cells(self, ring):
        ring, within = ring @ self.axes, np.zeros((len(self.along), len(self.across)), dtype=bool)
        rows = slice(*np.searchsorted(self.along, [ring[:, 0].min(), ring[:, 0].max()]))
        grid = np.stack(np.meshgrid(self.along[rows], self.across, indexing="ij"), axis=-1)
        within[rows] = inside(ring, grid)
        return within

    def shade_top(self, solids):
        """The level below which each cell is dark: the shadow sinks as it runs from each roof."""
        roofs = np.full((len(self.along), len(self.across)), -np.inf)
        for ring, _, top in solids:
            roofs[self.cells(ring)] = top
        sunk = self.along[:, None] * self.slope
        return np.maximum.accumulate(roofs + sunk) - sunk + self.cell_m / 2 * self.slope


def shadow_fall(prompt):
    blocks = list(prompt.blocks.values())
    rings = [ring for ring, *_ in blocks]
    raster = SunRaster(prompt, blocks, rings, max(top for *_, top in blocks))
    dark = (raster.shade_top(blocks) > 0) & ~np.any([raster.cells(r) for r in rings], axis=0)
    top = prompt.blocks[re.search(r"shadow of (\S+)'s", prompt.text)[1]][2]
    run_m = bisect(lambda run_m: top - run_m * raster.slope > 0, 0, 500)
    key = {
        "tip": list(prompt.shape("corner above ")[0] + run_m * raster.away),
        "area_m2": dark.sum() * prompt.cell_m**2,
    }
    if "outside the parcel?" in prompt.text:
        key["beyond_m2"] = (dark & ~raster.cells(prompt.parcel)).sum() * prompt.cell_m**2
    return key


def garden_shade(prompt):
    blocks, lost_m2 = list(prompt.blocks.values()), {}
    others = [] if "as if they were not there" in prompt.text else [*prompt.neighbours.values()]
    for name, (ring, level) in prompt.gardens.items():
        raster = SunRaster(prompt, blocks + others, [ring])
        lost = (raster.shade_top(blocks) > level) & (raster.shade_top(others) < level)
        lost_m2[name] = (lost & raster.cells(ring)).sum() * prompt.cell_m**2
    noticed_m2 = prompt.number(f"more than {N} m²")
    return {
        "area_m2": sum(lost_m2.values()),
        "gardens": [name for name in lost_m2 if lost_m2[name] > noticed_m2],
    }


def _rays(prompt):
    """For each row of the table: whether it is sunny now, and how low it passes over each block."""
    rows = np.array(re.findall(rf"\| \d\d:\d\d \| {N} \| {N} \|", prompt.text), dtype=float)
    runs = np.array([prompt.towards(azimuth) for azimuth in rows[:, 1]])[:, None] * RAY_M[:, None]
    sunny, owner, clear_of_wall = np.ones(len(rows), dtype=bool), None, True
    if (seat := prompt.shape("is tested: ")) is not None:
        [at], [(_, level)] = seat, prompt.gardens.values()
    else:
        [at], owner = prompt.shape("centre "), re.search(r", in (\S+): centre", prompt.text)[1]
        ring, base, _ = prompt.neighbours[owner]
        level = base + (prompt.length(f"sill {N}") + prompt.length(f"head {N}")) / 2
        a, b = min(
            pairwise([*ring, ring[0]]),
            key=lambda wall: sum(math.dist(at, end) for end in wall) - math.dist(*wall),
        )
        out = turned((b - a) / math.dist(a, b), 90)
        out = -out if inside(ring, np.array([at + 0.1 * out]))[0] else out
        sunny, clear_of_wall = runs[:, 0] @ out > 0, runs @ out > 0.02
    levels = level + np.tan(np.radians(rows[:, :1])) * RAY_M
    for name, (ring, _, top) in prompt.neighbours.items():
        hit = inside(ring, at + runs) & (levels < top)
        sunny &= ~(hit & clear_of_wall if name == owner else hit).any(axis=1)
    lowest = {
        name: np.where(inside(ring, at + runs), levels, np.inf).min(axis=1)
        for name, (ring, *_) in prompt.blocks.items()
    }

    def hours(tops):
        lit = np.all([sunny, *(lowest[name] >= top for name, top in tops.items())], axis=0)
        return lit.sum() * prompt.number(f"counts as {N} minutes") / 60

    return hours, {name: top for name, (*_, top) in prompt.blocks.items()}


def sun_lost(prompt):
    hours, tops = _rays(prompt)
    regained = {name: hours(tops | {name: -np.inf}) - hours(tops) for name in tops}
    [block] = [name for name in tops if regained[name] == max(regained.values())]
    return {
        "hours_now": hours({}),
        "hours_lost": hours({}) - hours(tops),
        "block": block,
        "hours_regained": regained[block],
    }


def tallest_block(prompt):
    hours, tops = _rays(prompt)
    name = re.search(r"Only the height of (\S+)", prompt.text)[1]
    keep_h, base = prompt.number(f"at least {N} hour"), prompt.blocks[name][1]
    assert hours(tops) < keep_h
    return {"height_m": bisect(lambda h: hours(tops | {name: base + h}) >= keep_h, 0, 200)}


def spot_level(prompt):
    if not (edge := re.search(r"from edge (\S+):", prompt.text)):
        return {"level_m": prompt.level(prompt.shape("the ground at "))[0]}
    start, end = prompt.edges[edge[1]]
    along = (end - start) / math.dist(start, end)
    at, left = start + along * prompt.length(rf"{N} \w+ along"), turned(along, 90)
    inwards = left if inside(prompt.parcel, np.array([at + 0.05 * left]))[0] else -left
    return {"level_m": float(prompt.level(at + inwards * prompt.length(rf"then {N} \w+ into")))}


def ground_slope(prompt):
    if (points := prompt.shape("At ")) is None:
        outline = prompt.shape("the outline ")
        points = lattice(prompt.parcel if outline is None else outline, 0.2)
    step = 1e-6
    rises = [prompt.level(points + by) - prompt.level(points) for by in ((step, 0), (0, step))]
    at, bearings = points[np.hypot(*rises).argmax()], np.arange(0, 360, 0.25)
    around = at + step * np.array([prompt.towards(bearing) for bearing in bearings])
    falls = (prompt.level(at) - prompt.level(around)) / step
    return {"gradient_pct": 100 * falls.max(), "downhill_deg": bearings[falls.argmax()]}


def _earthworks(prompt):
    """Cut and fill as a function of the (lower) pad's level."""
    rings = [prompt.points(ring) for ring in re.findall(f"outline {POINTS}", prompt.text)]
    step = prompt.length(rf"upper (?:pad,|one) {N} ")
    ground = np.hstack(
        [prompt.level(lattice(r, prompt.cell_m)) - n * step for n, r in enumerate(rings)]
    )
    return lambda z: [
        np.maximum(sign * (ground - z), 0).sum() * prompt.cell_m**2 for sign in (1, -1)
    ]


def cut_and_fill(prompt):
    cut_m3, fill_m3 = _earthworks(prompt)(prompt.length(f"at level {N}"))
    return {"cut_m3": cut_m3, "fill_m3": fill_m3}


def balance_level(prompt):
    volumes = _earthworks(prompt)
    spoil_m3, used = prompt.number(f"the cut, {N} m³", 0), prompt.number(f"uses up {N} m³", 1)
    levels = prompt.triangles[..., 2]
    level = bisect(
        lambda z: np.dot(volumes(z), (1, -used)) + spoil_m3 > 0, levels.min() - 9, levels.max() + 9
    )
    return {"level_m": level, "cut_m3": volumes(level)[0]}


def step_free(prompt):
    limit, longest_m = 1 / prompt.number(f"than 1 in {N}"), prompt.length(f"no more than {N}")
    passing = []
    for name, path in re.findall(f"- (\\S+): {POINTS}", prompt.text.split("## The approaches")[1]):
        steps = np.vstack([np.linspace(*leg, 2000)[:-1] for leg in pairwise(prompt.points(path))])
        runs_m = np.hypot(*np.diff(steps, axis=0).T)
        steepest = np.abs(np.diff(prompt.level(steps)) / runs_m).max()
        if steepest <= limit and runs_m.sum() <= (longest_m or math.inf):
            passing.append({"approach": name, "steepest_pct": 100 * steepest})
    [only] = passing
    return only
