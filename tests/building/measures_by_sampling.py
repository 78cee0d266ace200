"""The section and area questions answered by dense sampling, with numpy and no engine.

Each function takes a `given` as it is stored, in the drawing's units, and returns a key.
"""

import math
from functools import cache
from itertools import count, groupby, pairwise

import numpy as np

_METRES = {"m": 1, "mm": 0.001, "ft": 0.3048}
_SCALED = {
    "level", "slab", "outline", "courtyards", "holes", "floor_offset", "ceiling", "start", "end",
    "thickness", "at", "width", "sill", "head", "ridge", "path", "top", "bottom", "depth", "lining",
    "screed", "start_level", "end_level", "loft_level", "raised_by", "height", "footprint",
    "window_walls", "entrance",
}  # fmt: skip


def metric(given):
    scale = _METRES[given["plan"]["units"]]

    def walk(value, scaled=False):
        if isinstance(value, dict):
            return {name: walk(part, name in _SCALED) for name, part in value.items()}
        if isinstance(value, list):
            return [walk(part, scaled) for part in value]
        return value * scale if scaled and isinstance(value, int | float) else value

    return walk(given)


def sides(ring):
    return pairwise(np.array([*ring, ring[0]], float))


def inside(ring, points, holes=()):
    """By counting the edges that a ray crosses."""
    x, y = np.atleast_2d(points).T
    odd = np.zeros(len(x), bool)
    for loop in (ring, *holes):
        for (x0, y0), (x1, y1) in sides(loop):
            if y0 != y1:
                odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return odd


@cache
def _unit_lattice(n):
    """One random point in each of n by n cells. A regular grid would line up with some edge."""
    cells = np.indices((n, n)).reshape(2, -1)
    return ((cells + np.random.default_rng(0).random(cells.shape)) / n).T


def lattice(ring, holes=(), n=240):
    """Points spread evenly inside a polygon, and the area that each stands for."""
    low, high = np.min(ring, axis=0), np.max(ring, axis=0)
    points = low + _unit_lattice(n) * (high - low)
    return points[inside(ring, points, holes)], np.prod(high - low) / n**2


def area(ring, holes=(), n=240):
    points, each = lattice(ring, holes, n)
    return len(points) * each


def along(start, end, n=4000):
    """Points spread evenly on a line, the length that each stands for, and its left normal."""
    start, end = np.array(start), np.array(end)
    length = math.dist(start, end)
    normal = np.array([start[1] - end[1], end[0] - start[0]]) / length
    return start + (np.arange(n)[:, None] + 0.5) / n * (end - start), length / n, normal


def _named(plan, group, name):
    return next(element for element in plan[group] if element["id"] == name)


def _storeys(plan):
    return sorted(plan["storeys"], key=lambda storey: storey["level"])


def _floor(plan, space):
    space = _named(plan, "spaces", space) if isinstance(space, str) else space
    return _named(plan, "storeys", space["storey"])["level"] + space["floor_offset"]


def _in_space(space, points):
    return inside(space["outline"], points, space["holes"])


def _in_storey(storey, points):
    return inside(storey["outline"], points, storey["courtyards"])


def _roof(plan, points, probes=None):
    """The underside, pitch in radians and thickness of the highest roof over each point."""
    points = np.atleast_2d(points)
    best = np.full((3, len(points)), -np.inf)
    for roof in plan["roofs"]:
        pitch, level = math.radians(roof["pitch_deg"]), np.full(len(points), roof["level"], float)
        if roof["ridge"]:
            normal = along(*roof["ridge"], n=1)[2]
            level -= abs((points - roof["ridge"][0]) @ normal) * math.tan(pitch)
        wins = inside(roof["outline"], points if probes is None else probes) & (level > best[0])
        best[0, wins], best[1, wins], best[2, wins] = level[wins], pitch, roof["thickness"]
    return best


def _column(plan, at, above, ceilings=True):
    """The (underside, top) of everything solid on a vertical line, from a level up."""
    level, _, thickness = _roof(plan, at)[:, 0]
    solids = [(level, level + thickness)] if plan["roofs"] else []
    for space in plan["spaces"]:
        if _in_space(space, at)[0]:
            floor = _floor(plan, space)
            if space["use"] != "void":
                solids.append((floor - _named(plan, "storeys", space["storey"])["slab"], floor))
            if space["ceiling"] and ceilings:
                solids.append((floor + space["ceiling"],) * 2)
    return sorted(solid for solid in solids if solid[0] > above)


def levels(given):
    plan, key = given["plan"], {}
    for name, spot in zip("pqrs", given["spots"], strict=False):
        [space] = [
            space
            for space in plan["spaces"]
            if space["storey"] == spot["storey"] and _in_space(space, spot["at"])[0]
        ]
        assert spot["space"] in (None, space["id"])
        floor = _floor(plan, space)
        lowest = _column(plan, spot["at"], floor, ceilings=not spot["stripped"])[0][0]
        key |= {f"{name}_level_m": floor, f"{name}_height_m": lowest - floor}
    return key


def room_terms(given):
    floor = _floor(given["plan"], given["space"])
    (ceiling, _), (soffit, _), *_ = _column(given["plan"], given["at"], floor)

    def spanning(*ends):
        [name] = [
            each["id"]
            for each in given["dimensions"]
            if np.allclose((each["bottom"], each["top"]), ends, rtol=0, atol=0.015)
        ]
        return name

    return {
        "plenum": spanning(ceiling, soffit),
        "clear_height": spanning(floor, ceiling),
        "floor_to_soffit": spanning(floor, soffit),
    }


def cut_line(given):
    legs = [along(a, b, round(math.dist(a, b) / 0.002)) for a, b in pairwise(given["path"])]
    points = np.vstack([leg[0] for leg in legs])
    walked = np.cumsum([0, *np.concatenate([np.full(len(leg[0]), leg[1]) for leg in legs])])
    spaces = [space for space in given["plan"]["spaces"] if space["storey"] == given["storey"]]
    owner = np.full(len(points), -1)
    for place, space in enumerate(spaces):
        owner[_in_space(space, points)] = place
    runs, first = [], 0
    for place, run in groupby(owner.tolist()):
        last = first + len(list(run))
        if place >= 0:
            runs.append((spaces[place]["id"], walked[last] - walked[first]))
        first = last
    return {"spaces": [name for name, _ in runs], "longest_m": max(length for _, length in runs)}


def stair_sizing(given):
    rise = 1000 * (_floor(given["plan"], given["head"]) - _floor(given["plan"], given["foot"]))
    risers = next(n for n in count(1) if rise / n <= given["max_riser_mm"])
    riser, goings = rise / risers, np.arange(10000, 60000) / 100
    allowed = (
        (goings >= (given["min_going_mm"] or 0))
        & (2 * riser + goings >= (given["min_stride_mm"] or 0))
        & (np.degrees(np.arctan2(riser, goings)) <= (given["max_pitch_deg"] or 90))
    )
    per_flight = given["max_risers_per_flight"] or risers
    run = sum(
        goings[allowed][0] if climbed % per_flight else given["landing_mm"]
        for climbed in range(1, risers)
    )
    return {"risers": risers, "run_m": run / 1000}


class _Flight:
    """Built a step at a time. `nosings` are (distance up the flight in plan, level)."""

    def __init__(self, flight, width, level, riser):
        self.start, self.width, self.riser = np.array(flight["start"]), width, riser
        self.length = math.dist(flight["start"], flight["end"])
        self.forward = (flight["end"] - self.start) / self.length
        self.left = np.array([-self.forward[1], self.forward[0]])
        places = np.linspace(0, self.length, flight["risers"])
        self.nosings = np.column_stack([places, level + riser * np.arange(1, len(places) + 1)])

    def holds(self, at):
        offset = at - self.start
        return 0 < offset @ self.forward < self.length and abs(offset @ self.left) < self.width / 2

    def level(self, points, profile=None):
        """Of the straight line through a profile, which is the nosings unless given."""
        line = np.polyfit(*(self.nosings if profile is None else profile).T, 1)
        return np.polyval(line, (points - self.start) @ self.forward)

    def grid(self):
        places, offsets = np.meshgrid((np.arange(4000) + 0.5) / 4000, np.linspace(-0.5, 0.5, 5))
        places, offsets = places.reshape(-1, 1), offsets.reshape(-1, 1)
        return self.start + places * self.length * self.forward + offsets * self.width * self.left


def _flights(plan, stair_id):
    stair = _named(plan, "stairs", stair_id)
    level, head = (_floor(plan, space) for space in stair["between"])
    riser = (head - level) / sum(flight["risers"] for flight in stair["flights"])
    for flight in stair["flights"]:
        yield (built := _Flight(flight, stair["width"], level, riser))
        level = built.nosings[-1, 1]


def under_stair(given):
    plan, key = given["plan"], {"area_m2": 0}
    floor = _floor(plan, _named(plan, "stairs", given["stair"])["between"][0])
    floor += given["screed"] or 0
    for flight in _flights(plan, given["stair"]):
        uphill = flight.nosings[1] - flight.nosings[0]
        down = np.array([uphill[1], -uphill[0]]) / np.hypot(*uphill)
        if given["measured"] == "vertically":
            down = np.array([0, -1])
        profile = flight.nosings + down * (given["thickness"] + (given["lining"] or 0))
        if given["measured"] == "from the inner corners":
            profile -= (0, flight.riser)
        high_enough = flight.level(flight.grid(), profile) - floor >= given["needed_m"]
        key["area_m2"] += high_enough.mean() * flight.length * flight.width
        if flight.holds(np.array(given["at"])):
            key["headroom_m"] = flight.level(np.array(given["at"]), profile) - floor
    return key


def _under_beam(plan, beam):
    """The flight that a beam spans, and the least headroom on it."""
    middle = np.mean([beam["start"], beam["end"]], axis=0)
    [flight] = [flight for flight in _flights(plan, beam["stair"]) if flight.holds(middle)]
    points, normal = flight.grid(), along(beam["start"], beam["end"], n=1)[2]
    under = points[abs((points - middle) @ normal) <= beam["width"] / 2]
    return flight, (beam["top"] - beam["depth"] - flight.level(under)).min()


def stair_beams(given):
    least, name = min((_under_beam(given["plan"], beam)[1], beam["id"]) for beam in given["beams"])
    return {"beam": name, "headroom_m": least}


def stair_terms(given):
    beam, found = given["beam"], {"riser": [], "going": [], "headroom": []}
    flight, headroom = _under_beam(given["plan"], beam)
    underside = beam["top"] - beam["depth"]
    for each in given["dimensions"]:
        drawn = [
            ((np.array(each[end]) - flight.start) @ flight.forward, each[f"{end}_level"])
            for end in ("start", "end")
        ]
        candidates = [("headroom", [(drawn[0][0], underside - headroom), (drawn[0][0], underside)])]
        for nosing, following in pairwise(flight.nosings):
            candidates.append(("riser", [(nosing[0], nosing[1] - flight.riser), nosing]))
            candidates.append(("going", [nosing, (following[0], nosing[1])]))
        for term, ends in candidates:
            if np.allclose(drawn, ends, rtol=0, atol=0.012):
                found[term].append(each["id"])
    return {term: name for term, [name] in found.items()}


def attic_area(given):
    plan, key = given["plan"], {"usable_m2": 0, "raised_m2": 0}
    for space in (_named(plan, "spaces", name) for name in given["spaces"]):
        points, each = lattice(space["outline"], space["holes"])
        level, pitch, _ = _roof(plan, points)
        floor = _floor(plan, space) if given["loft_level"] is None else given["loft_level"]
        height = level - (given["lining"] or 0) / np.cos(pitch) - floor
        for name, lift in (("usable_m2", 0), ("raised_m2", given["raised_by"])):
            full, half = (height + lift >= (given[h] or np.inf) for h in ("full_m", "half_m"))
            key[name] += each * (full.sum() + (half & ~full).sum() / 2)
    return key


def room_area(given):
    spaces = [_named(given["plan"], "spaces", name) for name in given["spaces"]]
    return {f"area_{n}_m2": area(s["outline"], s["holes"]) for n, s in enumerate(spaces, start=1)}


def net_gross(given):
    plan, key = given["plan"], {"net_m2": 0, "gross_m2": 0}
    for storey in (_named(plan, "storeys", name) for name in given["storeys"]):
        key["gross_m2"] += area(storey["outline"], storey["courtyards"], 360)
    for space in plan["spaces"]:
        if space["storey"] in given["storeys"] and space["use"] not in given["left_out"]:
            name, sign = ("gross_m2", -1) if space["use"] == "void" else ("net_m2", 1)
            key[name] += sign * area(space["outline"], space["holes"], 140)
    return key


def _bearing(plan, direction):
    return (90 - math.degrees(math.atan2(direction[1], direction[0])) - plan["north_deg"]) % 360


def _walls(plan, storey):
    """The bearing and area of each outer face."""
    above = next((other for other in _storeys(plan) if other["level"] > storey["level"]), None)
    for ring in (storey["outline"], *storey["courtyards"]):
        for start, end in sides(ring):
            points, each, normal = along(start, end, 1000)
            inward = normal if _in_storey(storey, points[500] + 0.05 * normal)[0] else -normal
            # Drawn in from the ends, where a step inward could cross a sharp corner's other face.
            probes = points + (points[500] - points) * 0.1 / (1000 * each) + 0.01 * inward
            top = _roof(plan, points, probes)[0]
            if above:
                top[_in_storey(above, probes)] = above["level"]
            yield _bearing(plan, -inward), (top - storey["level"]).sum() * each


def envelope(given):
    plan, storeys = given["plan"], _storeys(given["plan"])
    wall = sum(face for storey in storeys for _, face in _walls(plan, storey))
    roof = 0
    for storey, above in zip(storeys, [*storeys[1:], None], strict=True):
        points, each = lattice(storey["outline"], storey["courtyards"], 360)
        points = points[~_in_storey(above, points)] if above else points
        level, pitch, _ = _roof(plan, points)
        roof += each * (1 / np.cos(pitch[np.isfinite(level)])).sum()
    ground = area(storeys[0]["outline"], storeys[0]["courtyards"], 360)
    return {"wall_m2": wall, "roof_m2": roof, "envelope_m2": wall + roof + ground}


def window_to_wall(given):
    """A window faces the way that its own wall does, which the prompt does not show."""
    plan, wall, glass = given["plan"], 0, 0

    def on_the_side(bearing):
        return ("north", "east", "south", "west")[round(bearing / 90) % 4] == given["side"]

    for storey in (_named(plan, "storeys", name) for name in given["storeys"]):
        wall += sum(face for bearing, face in _walls(plan, storey) if on_the_side(bearing))
        for window in plan["windows"]:
            host = _named(plan, "walls", window["wall"])
            if host["storey"] == storey["id"]:
                step = along(host["start"], host["end"], n=1)[2] * host["thickness"]
                [out] = [s for s in (step, -step) if not _in_storey(storey, window["at"] + s)[0]]
                if on_the_side(_bearing(plan, out)):
                    glass += window["width"] * (window["head"] - window["sill"])
    return {"window_m2": glass, "wall_m2": wall, "ratio_pct": 100 * glass / wall}


def compare_schemes(given):
    storey, keys = _named(given["plan"], "storeys", given["storey"]), []
    for scheme in given["schemes"]:
        points, each = lattice(scheme["outline"])
        built, wall = each * (~_in_storey(storey, points)).sum(), 0
        for points, each, _ in (along(*side) for side in sides(scheme["outline"])):
            wall += each * (~_in_storey(storey, points)).sum()
        for ring in (storey["outline"], *storey["courtyards"]):
            for points, each, _ in (along(*side, n=20000) for side in sides(ring)):
                wall -= each * inside(scheme["outline"], points).sum()
        keys.append(
            {
                "scheme": scheme["id"],
                "floor_m2": built * given["floors"],
                "envelope_m2": 2 * built + wall * given["height"],
            }
        )
    return min(keys, key=lambda key: key["envelope_m2"] / key["floor_m2"])
