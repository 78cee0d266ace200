"""Each capstone's brief, checked from the text of its prompt with no engine code.

Each function takes a prompt and a design, and returns whether the design meets each limit, and
what it measures there.
"""

import math
import re
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
from shapely import LineString, MultiLineString, Point, Polygon, intersects, linestrings

NUMBER = r"-?\d+(?:\.\d+)?"


class Prompt:
    def __init__(self, text):
        self.text = text
        unit = re.search(r"coordinates are in (\w+)", text)
        self.metres = {"millimetres": 0.001, "feet": 0.3048}.get(unit and unit[1], 1)

    def number(self, pattern):
        return float(re.search(pattern.replace("#", f"({NUMBER})"), self.text)[1])

    def length(self, pattern):
        return self.number(pattern) * self.metres

    def points(self, text):
        return np.array(re.findall(rf"\(({NUMBER}),({NUMBER})\)", text), dtype=float) * self.metres

    def lines(self, words):
        return [line for line in self.text.splitlines() if words in line]

    def spots(self, words):
        found = re.findall(r"(\S+) (\(\S+?\))", self.lines(words)[0])
        return {name: self.points(at)[0] for name, at in found}

    def tables(self, head):
        tables = re.findall(rf"^{re.escape(head)}.*\n.*\n((?:\|.*\n)+)", self.text, re.MULTILINE)
        return [[row[2:-2].split(" | ") for row in table.splitlines()] for table in tables]

    def rows(self, head):
        return {name: rest for name, *rest in self.tables(head)[0]}

    def suns(self):
        """By season: east, north and up."""
        for table in self.tables("| time |"):
            up, turn = np.radians(np.array([row[1:] for row in table], dtype=float)).T
            yield np.c_[np.cos(up) * np.sin(turn), np.cos(up) * np.cos(turn), np.sin(up)]

    def walls(self):
        rings = [self.points(x) for x in self.lines("- Its corners") + self.lines("- A solid")]
        sides = [side for ring in rings for side in pairwise([*ring, ring[0]])]
        return [LineString(x) for x in (*sides, *map(self.points, self.lines("- A screen")))]

    def heights(self):
        return self.length("ceiling is #"), self.length("working plane #")


def segments(starts, ends):
    return linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=-2))


def within(value, least=-math.inf, most=math.inf):
    return float(least) - 1e-9 <= value <= float(most) + 1e-9, value


def gallery_lighting(page, design):
    outlets, types, walls = page.spots("outlets, which"), page.rows("| Type |"), page.walls()
    drop, walls = np.subtract(*page.heights()), MultiLineString(walls)
    for at, least, most in page.rows("| Exhibit |").values():
        [at], lux = page.points(at), 0
        hidden = walls.intersects(segments(at, [outlets[outlet] for outlet in design]))
        for (outlet, kind), is_hidden in zip(design.items(), hidden, strict=True):
            if not is_hidden:
                away, (peak, n, *_) = math.hypot(*(at - outlets[outlet]), drop), types[kind]
                lux += float(peak) * (drop / away) ** (int(n) + 1) / away**2
        yield within(lux * page.number("an exhibit #"), least, most)
    yield within(sum(int(types[k][2]) for k in design.values()), most=page.number("at most # W"))
    for kind, (*_, stock) in types.items():
        yield within(list(design.values()).count(kind), most=stock)


def studio_glazing(page, design):
    bays, units = page.spots("Wall bays") | page.spots("Roof bays"), page.rows("| Unit |")
    (ceiling, plane), walls = page.heights(), page.walls()
    tops = [ceiling] * len(walls)
    for line in page.lines("- A neighbour's wall"):
        walls.append(LineString(page.points(line)))
        tops.append(float(re.search(rf"top is ({NUMBER})", line)[1]) * page.metres)
    rows, rises = page.rows("| Point |").values(), np.array(tops)[:, None] - plane
    points, totals = np.array([page.points(at)[0] for at, *_ in rows]), 0
    for bay, unit in design.items():
        kind, area, centre = units[unit]
        own, normal, level = None, np.array([0, 0, 1]), ceiling
        if kind == "a wall bay":
            own, level = min(walls, key=Point(bays[bay]).distance), float(centre.split()[0])
            (x0, y0), (x1, y1) = own.coords
            normal = np.array([y1 - y0, x0 - x1, 0]) / own.length
        rays = np.c_[bays[bay] - points, np.full(len(points), level - plane)]
        ends = points[:, None] + rays[:, None, :2] * rises / (level - plane)
        is_met = intersects(segments(points[:, None], ends), walls)
        is_open = ~is_met[:, [wall is not own for wall in walls]].any(axis=1)
        away = np.linalg.norm(rays, axis=1)
        sine, solid_angle = rays[:, 2] / away, float(area) * abs(rays @ normal) / away**3
        # The overcast sky's luminance, over the light that the whole of it gives.
        luminance = (1 + 2 * sine) / 3 / (7 * math.pi / 9)
        totals += 100 * luminance * solid_angle * sine * is_open
    for total, (_, least, most) in zip(totals, rows, strict=True):
        yield within(total * page.number("where # is the transm"), least, most)
    glass = sum(float(units[unit][1]) for unit in design.values())
    yield within(glass, most=page.number("at most # m²"))


def terrace_canopies(page, design):
    sockets, types = page.spots("deck's sockets"), page.rows("| Type |")
    discs = [(sockets[at], *map(float, types[kind])) for at, kind in design.items()]
    head, north = page.number("one point, # m"), math.radians(page.number("north is #"))
    axes = np.array([[math.cos(north), -math.sin(north)], [math.sin(north), math.cos(north)]])
    blocks = [
        (Polygon(page.points(line)), float(re.search(f"({NUMBER}) high", line)[1]) * page.metres)
        for line in page.lines("flat-topped")
    ]

    seats, (summer, winter) = page.rows("| Seat |").values(), page.suns()
    heads = np.array([page.points(at) for at, *_ in seats])
    runs = np.array([sun[:2] @ axes / sun[2] for sun in (*summer, *winter)])
    is_shaded = np.zeros((len(heads), len(runs)), dtype=bool)
    for centre, diameter, height, _ in discs:
        is_shaded |= np.linalg.norm(heads + runs * (height - head) - centre, axis=2) < diameter / 2
    for block, top in blocks:
        is_shaded |= block.intersects(segments(heads, heads + runs * (top - head)))
    for season, is_met in enumerate((is_shaded[:, : len(summer)], ~is_shaded[:, len(summer) :])):
        for count, (_, *least) in zip(is_met.sum(axis=1), seats, strict=True):
            yield within(count, least[season])
    for count, row in zip(is_shaded.sum(axis=0), page.tables("| Season |")[0], strict=True):
        yield within(count, *row[2].split(" to "))
    overlaps = (a[1] / 2 + b[1] / 2 - math.dist(a[0], b[0]) for a, b in combinations(discs, 2))
    yield within(sum(overlap > 0.01 + 1e-9 for overlap in overlaps), most=0)
    yield within(sum(disc[3] for disc in discs), most=page.number("cost is at most #"))


def facade_shading(page, design):
    """By the shadow that each blade throws on the wall."""
    facing, rails = math.radians(page.number("azimuth of #")), page.rows("| Rail |")
    out = np.array([math.sin(facing), math.cos(facing), 0])
    right, plates = np.cross([0, 0, 1], out), []
    for rail, blade in design.items():
        lies, at, length = rails[rail]
        along = np.array([lies == "level", lies != "level"]) * float(length) * page.metres
        plates.append((page.points(at)[0], along, page.number(f"{blade} is # m")))

    windows, shares = page.rows("| Window |").values(), list(product((1, 3, 5, 7), repeat=2))
    sizes = np.array([row[2:4] for row in windows], dtype=float) * page.metres
    points = np.array([page.points(row[0]) for row in windows]) + sizes[:, None] * shares / 8
    storeys = page.lines("| Season |")[0][2:-2].split(" | ")[2:]
    is_on = np.array([[row[1] == storey for row in windows] for storey in storeys])
    limits = [limit for row in windows for limit in row[4:]]
    limits += list(np.array(page.tables("| Season |")[0])[:, 2:].T.flat)

    def is_lit(sun, grown):
        fall = -np.array([sun @ right, sun[2]]) / (sun @ out)
        corners = np.array([[at, at + u, at + u + d * fall, at + d * fall] for at, u, d in plates])
        corners = corners @ [1, 1j]
        sides = np.roll(corners, -1, axis=1) - corners
        left = (((points @ [1, 1j])[..., None, None] - corners) * abs(sides) / sides).imag
        inwards = left * np.sign((sides[:, 1:2] / sides[:, :1]).imag)
        return ~(inwards > -grown).all(axis=-1).any(axis=-1)

    for end, sign in ("least", -1), ("most", 1):
        grown = sign * page.number("is moved # mm") / 1000
        lit = np.array([[is_lit(sun, grown) for sun in suns] for suns in page.suns()])
        counts = [
            *lit.sum(axis=(1, 3)).T.flat,
            *(lit.sum(axis=3) @ is_on.T).transpose(2, 0, 1).flat,
        ]
        for count, limit in zip(counts, limits, strict=True):
            yield within(count, **{end: limit.split(" to ")[end == "most"]})
    area = sum(np.linalg.norm(along) * depth for _, along, depth in plates)
    yield within(area, most=page.number("at most # m²"))


def retrofit_package(page, design):
    measures, rooms = page.rows("| Measure |"), page.rows("| Room | Storey")
    reveals, joints = page.rows("| The wall is |"), page.rows("| | untreated")
    loss = {room: float(other) for room, (_, other, _) in rooms.items()}
    carbon, cost, scaffolded, walls, labour, used = 0, 0, set(), {}, Counter(), Counter()

    def side(name):
        return f"treated {measures[design[name]][2]}" if name in design else "untreated"

    for room, facade, *cells in page.tables("| Room | Facade")[0]:
        wall, windows = cells[:7], cells[7:10] + cells[11:]
        for kind, (name, area, u, *quotes) in ("a wall", wall), ("windows", windows):
            if name in design:
                *_, u, kg, hours, _ = measures[design[name]]
                carbon += float(area) * float(kg)
                labour[rooms[room][0]] += float(area) * float(hours)
                used[design[name]] += float(area)
                cost += int(
                    quotes[[m for m in measures if measures[m][0] == kind].index(design[name])]
                )
            loss[room] += float(area) * float(u)
            scaffolded |= {facade} if side(name) == "treated outside" else set()
        is_new = windows[0] in design and measures[design[windows[0]]][1].startswith("new")
        loss[room] += float(cells[10]) * float(reveals[side(wall[0])][is_new])
        walls[wall[0]] = room
    for a, b, length in re.findall(rf"(\S+) and (\S+), ({NUMBER})", page.lines("only joints")[0]):
        for wall in a, b:
            psi = joints[side(a)][list(joints).index(side(b))]
            loss[walls[wall]] += float(length) * float(psi) / 2
    cost += sum(page.number(f"- {facade}: the scaffold costs #") for facade in scaffolded)
    for room, (*_, most) in rooms.items():
        yield within(loss[room], most=most)
    for *hours, storey in re.findall(r"(\d+) to (\d+) hours on (.+?)(?:, |\.\n)", page.text):
        yield within(labour[storey], *hours)
    for measure, (*_, order) in measures.items():
        yield within(used[measure], *order.split(" to "))
    yield within(sum(loss.values()), most=page.number("at most # W/K"))
    yield within(carbon, most=page.number("at most # kg"))
    yield within(cost, most=page.number("cost at most #"))


def summer_timetable(page, design):
    rooms = page.rows("| Room |")
    means = map(float, re.findall(rf"({NUMBER}) °C on day", page.text))
    uppers = [0.31 * mean + 21.3 for mean in means]
    booked = [each for own in design.values() for each in enumerate(own)]
    yield within(len(booked) - len(set(booked)), most=0)
    for group, (size, hours, *degree_hours, fixed) in page.rows("| Group |").items():
        own, excesses = design[group], []
        for period, room in enumerate(own):
            _, fans, *days = rooms[room]
            for upper, day in zip(uppers, days, strict=True):
                reading = float(day.split(", ")[period])
                excesses.append(max(reading - upper - 1.2 * (fans == "yes" and reading > 25), 0))
        yield within(sum(excess > 0 for excess in excesses), most=hours)
        yield within(sum(int(rooms[room][0]) < int(size) for room in own), most=0)
        kept = ["none", *(f"period {period} in {room}" for period, room in enumerate(own, 1))]
        yield within(int(fixed not in kept), most=0)
        for day, most in enumerate(degree_hours):
            yield within(sum(excesses[day :: len(uppers)]), most=most)
        yield within(sum(a != b for a, b in pairwise(own)), most=page.number("more than # times"))
