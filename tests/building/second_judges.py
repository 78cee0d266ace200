"""The capstones judged again from the stored `given`, with no engine code.

Each judge gives a verdict on each requirement, in the order of the question's own judge.
"""

from collections import Counter
from itertools import combinations, pairwise, permutations, product

import numpy as np
import shapely
from marching import METRES, Marcher
from scipy import ndimage
from scipy.sparse.csgraph import connected_components, floyd_warshall

COMMON = {"corridor", "hall", "lobby", "wc", "plant"}


def fit_by_painting(given, design):
    x, y = np.mgrid[-1:66, -1:66] + 0.5

    def painted(box):
        return (box[0] < x) & (x < box[2]) & (box[1] < y) & (y < box[3])

    def touch(a, b):
        return (ndimage.binary_dilation(a) & b).any()

    floor, outline = np.zeros(x.shape, bool), given["outline"]
    for (x0, y0), (x1, y1) in pairwise([*outline, outline[0]]):
        floor ^= (x0 == x1) & (x > x0) & (min(y0, y1) < y) & (y < max(y0, y1))
    floor &= ~np.any([painted(core) for core in given["cores"]], axis=0)
    rooms, brief = {name: painted(box) for name, box in design.items()}, given["rooms"]
    depth = sum(rooms.values())
    pieces, count = ndimage.label(floor & (depth == 0))
    entrance, escape = (pieces[painted(given[name])].item() for name in ("entrance", "escape"))
    corridor = (pieces == entrance) & (pieces > 0)
    windows = shapely.MultiLineString([[wall[:2], wall[2:]] for wall in given["window_walls"]])
    edges = {name: shapely.box(*box).exterior for name, box in design.items()}
    return [
        len(rooms) == len(brief),
        not depth[~floor].any(),
        depth.max() == 1,
        count == entrance == escape == 1,
        all(touch(rooms[r["id"]], rooms.get(r["off"], corridor)) for r in brief),
        all(r["least_squares"] <= rooms[r["id"]].sum() <= r["most_squares"] for r in brief),
        all(rooms[r["id"]].any(axis=n).sum() >= r["width"] for r in brief for n in (0, 1)),
        all((edges[r["id"]] & windows).length >= r["window"] for r in brief),
        all(touch(rooms[a], rooms[b]) for a, b in given["beside"]),
        not any(touch(rooms[a], rooms[b]) for a, b in given["apart"]),
    ]


class Probed:
    """The storeys shown, in metres. Shared walls are found by probing through them."""

    def __init__(self, given):
        self.plan = plan = given["plan"]
        self.scale = METRES[plan["units"]]
        self.spaces = {s["id"]: s for s in plan["spaces"] if s["storey"] in given["storeys"]}
        self.shapes = {
            name: shapely.transform(
                shapely.Polygon(s["outline"], s["holes"]), lambda xy: xy * self.scale
            )
            for name, s in self.spaces.items()
        }
        self.gaps = [way["between"] for way in plan["doors"] + plan["openings"]]

    def share_a_wall(self, a, b):
        if (
            self.spaces[a]["storey"] != self.spaces[b]["storey"]
            or self.shapes[a].distance(self.shapes[b]) > 0.6
        ):
            return False
        shared_m = 0
        rings = ([complex(*at) for at in ring.coords] for ring in shapely.get_rings(self.shapes[a]))
        for start, end in (edge for ring in rings for edge in pairwise(ring)):
            along = start + (end - start) * (np.arange(200) + 0.5) / 200
            probes = along + 0.45j * (end - start) / abs(end - start) * np.array([[1], [-1]])
            hits = shapely.contains_xy(self.shapes[b], probes.real, probes.imag)
            shared_m += hits.sum() * abs(end - start) / 200
        return shared_m >= 1

    def groups(self, names, linked):
        return connected_components(np.array([[linked(a, b) for a in names] for b in names]))

    def opens(self, a, b):
        return [a, b] in self.gaps or [b, a] in self.gaps


def stacking_by_probing(given, design):
    probed, plan = Probed(given), given["plan"]
    names, levels = list(probed.spaces), sorted(plan["storeys"], key=lambda s: s["level"])
    steps = np.zeros((len(names), len(names)))
    for kind, doors in (("doors", 1), ("openings", 1e-6), ("stairs", 1e-6), ("ramps", 1e-6)):
        for way in plan[kind]:
            if set(way["between"]) <= set(names):
                steps[tuple(map(names.index, way["between"]))] = doors
    doors = floyd_warshall(steps, directed=False).round()

    def above(a, b):
        storeys = probed.spaces[b]["storey"], probed.spaces[a]["storey"]
        overlap_m2 = (probed.shapes[a] & probed.shapes[b]).area
        return storeys in pairwise(s["id"] for s in levels) and overlap_m2 >= 2

    def apart_m(a, b):
        up = [[s["id"] for s in levels].index(probed.spaces[room]["storey"]) for room in (a, b)]
        return probed.shapes[a].centroid.distance(probed.shapes[b].centroid) + 8 * np.ptp(up)

    rules = {
        "beside": probed.share_a_wall,
        "over": above,
        "near": lambda a, b: apart_m(a, b) <= given["near_m"],
        "far": lambda a, b: doors[names.index(a), names.index(b)] >= 4,
    }
    lit = {window["space"] for window in plan["windows"]}
    return [
        len(set(design.values())) == len(given["teams"]),
        all(
            probed.shapes[design[team["id"]]].area + 0.05 >= team["least_m2"]
            and (design[team["id"]] in lit) >= team["daylight"]
            for team in given["teams"]
        ),
        *(
            all(holds(design[a], design[b]) for tie, a, b in given["ties"] if tie == kind)
            for kind, holds in rules.items()
        ),
    ]


def demises_by_probing(given, design):
    probed, own_m2, shared_m2 = Probed(given), Counter(), Counter()
    spaces = {n: s for n, s in probed.spaces.items() if s["use"] not in ("stair", "lift", "void")}
    for name, space in spaces.items():
        (shared_m2 if space["use"] in COMMON else own_m2)[space["storey"]] += probed.shapes[
            name
        ].area
    ways_in = [name for name, s in spaces.items() if s["use"] in ("corridor", "hall", "lobby")]

    def verdicts(tenant):
        rooms = design[tenant["id"]]
        suites, _ = probed.groups(
            rooms, lambda a, b: a < b and (probed.opens(a, b) or probed.share_a_wall(a, b))
        )
        _, groups = probed.groups(rooms + ways_in, probed.opens)
        area_m2 = sum(
            probed.shapes[room].area * (1 + shared_m2[storey] / own_m2[storey])
            for room in rooms
            for storey in [spaces[room]["storey"]]
        )
        window_m = probed.scale * sum(
            w["width"] for w in probed.plan["windows"] if w["space"] in rooms
        )
        return (
            suites <= given["suites"],
            set(groups) == set(groups[len(rooms) :]),
            tenant["least_m2"] <= area_m2 <= tenant["most_m2"],
            window_m + 0.02 >= tenant["window_m"],
        )

    let = sorted(room for rooms in design.values() for room in rooms)
    return [
        let == sorted(name for name, space in spaces.items() if space["use"] not in COMMON),
        *np.all([verdicts(tenant) for tenant in given["tenants"]], axis=0),
    ]


def marched_m(given, point):
    """From each door that people start at, to the one that has this point."""
    plan = given["plan"]
    doors = {door["id"]: door | {"exit": door["id"] == point} for door in plan["doors"]}
    marcher = Marcher(given | {"plan": plan | {"doors": list(doors.values())}})
    storeys = {wall["id"]: wall["storey"] for wall in plan["walls"]}
    return {
        name: marcher.distance(storey, marcher.storeys[storey].nearest(doors[name]["at"])[0])
        for name, _ in given["people"]
        for storey in [storeys[doors[name]["wall"]]]
    }


def siting_by_counting(given, design, walks_m):
    """`walks_m` holds each point's walks, by door."""

    def served(points):
        users, longest_m = Counter(dict.fromkeys(points, 0)), 0
        for door, people in given["people"]:
            nearest_m = min(walks_m[point][door] for point in points)
            longest_m = max(longest_m, nearest_m)
            users.update({p: people for p in points if walks_m[p][door] <= nearest_m + 0.05})
        return longest_m, max(users.values()), min(users.values())

    def verdicts(amenity):
        points = design[amenity["kind"]]
        longest_m, most, fewest = served(points)
        spare_m, spare, _ = np.max([*map(served, combinations(points, len(points) - 1))], axis=0)
        return (
            longest_m <= amenity["walk_m"],
            spare_m <= amenity["spare_walk_m"],
            most <= amenity["users"],
            spare <= amenity["spare_users"],
            fewest >= amenity["fewest_users"],
        )

    amenities = given["amenities"]
    costs = [dict(each["costs"])[door] for each in amenities for door in design[each["kind"]]]
    return [
        all(len(design[each["kind"]]) == each["points"] for each in amenities),
        len(set().union(*design.values())) == len(costs),
        sum(costs) <= given["budget"],
        *np.all([*map(verdicts, amenities)], axis=0),
    ]


def void_by_slicing(given, design):
    """Cross-sections at both ends of every bay, in squares of 25 mm."""
    fit = apart = dry = branches = access = True
    for bay, end in product(range(len(given["ceilings_mm"])), (0, 1)):
        line, cut = bay + end, []
        for each in given["services"]:
            if each["first"] <= bay < each["last"]:
                x, z = design[each["id"]]
                z -= 50 * each["fall"] * (line - each["first"])
                across, up = range(x, x + each["width_mm"], 25), range(z, z + each["depth_mm"], 25)
                crosses = each["first"] < line < each["last"]
                top = given["beams_mm"][line - 1] if crosses else given["soffit_mm"]
                fit &= (
                    across[-1] < given["width_mm"]
                    and given["ceilings_mm"][bay] <= z <= up[-1] < top
                )
                cut.append((each, set(across), set(up)))
        margins = {
            each["id"]: [{n + step for n in ns for step in (-50, 0, 50)} for ns in spans]
            for each, *spans in cut
        }
        for (each, xs, zs), (other, us, ws) in permutations(cut, 2):
            near = margins[each["id"]]
            apart &= not (near[0] & us and near[1] & ws)
            if each["kind"] in ("drain", "pipe rack") and other["kind"] == "cable tray":
                dry &= not (xs & us and max(ws) < min(zs))
            if each["branch"] and each["branch"][0] == bay:
                between = min(us) < min(xs) if each["branch"][1] == "left" else max(us) > max(xs)
                branches &= not (between and zs & ws)
            if each["access"] == bay:
                access &= not (xs & us and min(ws) < min(zs))
    stepped = all(mm % 50 == 0 for place in design.values() for mm in place)
    return [len(design) == len(given["services"]), stepped, fit, apart, dry, branches, access]
