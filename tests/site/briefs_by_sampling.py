"""The capstones' briefs, checked with numpy alone at closely spaced points.

Each function takes a stored `given` in metres and a design. For each line of the brief, under a
word of the judge's name for it, it returns the room to spare: negative where the line is missed.
"""

from itertools import combinations, pairwise

import numpy as np

STEP_M = 0.02
LEEWAY_M = 0.05
NEAR_M = 15
"""Buildings that are too close have a corner within this of each other's walls."""


def complexes(points):
    return np.array(points, dtype=float) @ [1, 1j]


def along(corners, step_m=STEP_M):
    return np.concatenate([np.linspace(a, b, 2 + int(abs(b - a) / step_m)) for a, b in corners])


def sides(ring):
    return list(pairwise([*ring, ring[0]]))


def inside(points, ring):
    """By the angle that the ring turns through, seen from each point."""
    turns = sum(np.angle((b - points) * np.conj(a - points)) for a, b in sides(ring))
    return np.abs(turns) > np.pi


def distances(points, a, b):
    return np.abs(points - a - (b - a) * np.clip(((points - a) / (b - a)).real, 0, 1))


def depths(points, ring):
    """Positive inside the ring."""
    nearest = np.min([distances(points, a, b) for a, b in sides(ring)], axis=0)
    return np.where(inside(points, ring), nearest, -nearest)


def parcel(given):
    return complexes([edge["start"] for edge in given["site"]["parcel"]])


def sun(given, solids):
    """Each line to the sun is walked, where it is near a solid, until it is over the roof."""
    study, room = given["study"], {}
    rings, heights_m = map(np.array, zip(*solids, strict=True))
    for point in study["receptors"]:
        at, kept = complex(*point["at"]), 0
        for each in (each for each in study["suns"] if each["time"] in point["sunny"]):
            bearing = np.radians(each["azimuth_deg"] + given["site"]["north_deg"])
            local = (rings - at) / complex(np.sin(bearing), np.cos(bearing))
            rises_m = study["base"] + heights_m - point["level"]
            far_m = np.minimum(
                rises_m / np.tan(np.radians(each["altitude_deg"])), local.real.max(1)
            )
            near_m = local.real.min(1).clip(0)
            beside = (local.imag.min(1) < 0) & (local.imag.max(1) > 0) & (near_m < far_m)
            kept += not any(
                inside(np.arange(near_m[n], far_m[n], step_m) + 1e-6, local[n]).any()
                for step_m in (0.5, 0.004)
                for n in np.flatnonzero(beside)
            )
        room[f"sun at {point['id']} "] = kept - point["keeps"] + 0.5
    return room


def buildings(given, design):
    plates, zoning = {plate["id"]: plate for plate in given["plates"]}, given["zoning"]
    for entry in design:
        plate = plates[entry["id"]]
        storeys = plate["storeys"] or entry["storeys"]
        box = complexes([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        box = (box.real * plate["length"] + 1j * box.imag * plate["width"]) / 2
        ring = complex(*entry["centre"]) + box * np.exp(1j * np.radians(entry["angle_deg"]))
        top_m = zoning["ground_storey"] + (storeys - 1) * zoning["upper_storey"]
        yield ring, top_m, plate["length"] * plate["width"] * storeys


def schedule_fit(given, design):
    zoning, site, placed = given["zoning"], given["site"], list(buildings(given, design))
    walls = [along(sides(ring), 0.1) for ring, _, _ in placed]
    setbacks, easements = [], [9]
    for points, (_, top_m, _) in zip(walls, placed, strict=True):
        setbacks.append(depths(points, parcel(given)).min())
        for edge, (a, b) in zip(site["parcel"], sides(parcel(given)), strict=True):
            away_m, kind = distances(points, a, b).min(), edge["kind"]
            steps = [s for s in zoning["step_backs"] if kind in s["kinds"] and top_m > s["above"]]
            setbacks.append(away_m - zoning["setbacks"][kind] - sum(s["extra"] for s in steps))
            setbacks += [
                away_m - (top_m - plane["start"]) / plane["rise_per_run"]
                for plane in zoning["sky_planes"]
                if kind in plane["kinds"]
            ]
        easements += [-depths(points, complexes(e["outline"])).max() for e in site["easements"]]
    gaps = [
        -depths(points, b[0]).max()
        - max(given["least_gap"], max(a[1], b[1]) / given["height_per_gap"])
        for (points, a), (_, b) in combinations(zip(walls, placed, strict=True), 2)
        if np.abs(points[::10, None] - b[0]).min() < NEAR_M
    ]
    trunks, radii_m = zip(*((tree["at"], tree["radius"]) for tree in given["trees"]), strict=True)
    trees = [(-depths(complexes(trunks), ring) - radii_m).min() for ring, _, _ in placed]
    least = {"set back": setbacks, "easements": easements, "apart": gaps, "trees": trees}
    return {name: min(values) + LEEWAY_M for name, values in least.items()}


def sunlit_layout(given, design):
    placed = list(buildings(given, design))
    return {
        **schedule_fit(given, design),
        **sun(given, [each[:2] for each in placed]),
        "height limit": min(
            given["zoning"]["height"] - max(top_m for _, top_m, _ in placed),
            min(entry["storeys"] for entry in design) - 1.5,
        ),
        "floor area": sum(area_m2 for _, _, area_m2 in placed) - given["floor_area_m2"],
    }


def storey_plan(given, design):
    bays = given["bays"]
    solids = [(complexes(bay["footprint"]), design[bay["id"]] * given["storey"]) for bay in bays]
    area_m2 = sum(bay["plate_m2"] * design[bay["id"]] for bay in bays)
    return {
        **sun(given, solids),
        "1 to 8": 8.5 - max(design.values()),
        "floor area": area_m2 - given["floor_area_m2"] + 0.5,
    }


def levels(given, points):
    """For each triangle near the points, the levels of those that are in it."""
    terrain = given["site"]["terrain"]
    spots = {spot["id"]: spot for spot in terrain["spots"]}
    for triangle in terrain["triangles"]:
        corners = np.array([[*spots[name]["at"], 1] for name in triangle]).T
        if not all(
            row.min() <= axis.max() and axis.min() <= row.max()
            for row, axis in zip(corners, (points.real, points.imag), strict=False)
        ):
            continue
        weights = np.linalg.inv(corners) @ [points.real, points.imag, np.ones(len(points))]
        within = (weights > -1e-9).all(axis=0)
        yield [spots[name]["level"] for name in triangle] @ weights[:, within]


def no_dig_path(given, design):
    """A gradient counts if it lasts 0.1 m in one triangle. Its room is in % of the limit."""
    legs = list(pairwise(complexes(design)))
    points, steepest = along(legs), 0
    for leg in legs:
        steps = along([leg], 0.005)
        step_m = abs(steps[1] - steps[0])
        for found in (each for each in levels(given, steps) if len(each) * step_m >= 0.1):
            steepest = max(steepest, np.abs(np.diff(found)).max() / step_m)
    trees_m = min(np.abs(points - complex(*t["at"])).min() - t["radius"] for t in given["trees"])
    ends = complexes([given["start"], given["end"]]) - points[[0, -1]]
    return {
        "entrance": LEEWAY_M - np.abs(ends).max(),
        "steeper": 100 * (1 - steepest * given["one_in"]),
        "boundary": depths(points, parcel(given)).min() - given["clear"] + LEEWAY_M,
        "trees": trees_m - given["clear"] + LEEWAY_M,
        "legs": given["most_legs"] - len(legs) + 0.5,
        " long": given["longest"] - np.abs(np.diff(points)).sum(),
    }


def subdivision(given, design):
    """Two plots join if a step off the middle of a side of one lands in the other."""
    plots = {plot["id"]: plot for plot in given["plots"]}
    room = {name: [] for name in ("one piece", "large", "frontage", "coverage", "FAR", "planting")}
    for lot in ([plots[name] for name in names] for names in design):
        rings = [complexes(plot["outline"]) for plot in lot]
        steps = [
            [
                (a + b) / 2 + off * (b - a) / abs(b - a)
                for a, b in sides(r)
                for off in (1e-3j, -1e-3j)
            ]
            for r in rings
        ]
        owners, points = np.repeat(range(len(lot)), list(map(len, steps))), np.concatenate(steps)
        joins = np.array([np.bincount(owners, inside(points, ring)) > 0 for ring in rings])
        area_m2 = sum(plot["area_m2"] for plot in lot)
        covered_m2 = sum(plot["footprint_m2"] for plot in lot)
        floor_m2 = sum(plot["footprint_m2"] * plot["storeys"] for plot in lot)
        room["one piece"].append(np.linalg.matrix_power(joins, len(lot)).all() - 0.5)
        room["large"].append(100 * (area_m2 / given["least_area_m2"] - 1))
        room["frontage"].append(sum(plot["frontage"] for plot in lot) - given["least_frontage"])
        room["coverage"].append(100 - 1e4 * covered_m2 / area_m2 / given["coverage_percent"])
        room["FAR"].append(100 - 100 * floor_m2 / area_m2 / given["far"])
        planted_m2 = sum(plot["planted_m2"] for plot in lot)
        room["planting"].append(1e4 * planted_m2 / area_m2 / given["planted_percent"] - 100)
    return {name: min(values) for name, values in room.items()}
