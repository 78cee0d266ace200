"""A toy family from another package, which uses every kind of field that lux_level does not.

Rooms stand in a ring, and each has a door to the next.
"""

import math
from itertools import combinations, pairwise

from pydantic import BaseModel

from builtbench import extension as bb

MAX_WALK_M = 27


class Cloister(BaseModel, frozen=True):
    rooms: dict[str, tuple[float, float]]
    ring: list[str]
    start: str
    exit: str


def make(difficulty, rng):
    names = [f"R{number}" for number in rng.sample(range(10, 100), 6)]
    points = []
    for place in range(6):
        angle, radius = (place + rng.random() * 0.7) * math.tau / 6, rng.uniform(6, 14)
        points.append((round(radius * math.cos(angle), 2), round(radius * math.sin(angle), 2)))
    rooms = dict(rng.sample(list(zip(names, points, strict=True)), 6))
    return Cloister(rooms=rooms, ring=names, start=names[0], exit=names[3])


def length(plan, route):
    return sum(math.dist(plan.rooms[a], plan.rooms[b]) for a, b in pairwise(route))


def ways(plan):
    both = plan.ring[:4], [plan.start, *plan.ring[:2:-1]]
    return sorted(both, key=lambda route: length(plan, route))


def walk(plan, route, length_m=None):
    length_m = length_m or length(plan, route)
    return {"route": route, "length_m": length_m, "complies": length_m <= MAX_WALK_M}


def gaps(plan):
    return {room: length(plan, [plan.start, room]) for room in plan.rooms if room != plan.start}


def survey(plan):
    order = sorted(gaps(plan), key=gaps(plan).get)
    (x0, y0), (x1, y1) = plan.rooms[plan.start], plan.rooms[plan.exit]
    return {
        "order": order,
        "nearest": order[0],
        "neighbours": sorted([plan.ring[1], plan.ring[-1]]),
        "midpoint": [(x0 + x1) / 2, (y0 + y1) / 2],
        "bearing": math.degrees(math.atan2(x1 - x0, y1 - y0)) % 360,
    }


def judge(plan, design):
    if not (isinstance(design, list) and all(isinstance(room, str) for room in design)):
        raise ValueError("not a list of rooms")
    covered = [a in design or b in design for a, b in pairwise([*plan.ring, plan.start])]
    return [
        bb.Constraint("every door is watched", all(covered), hard=True),
        bb.Constraint("only real rooms", set(design) <= set(plan.rooms), hard=True),
        bb.Constraint("no more than four cameras", len(design) <= 4, hard=True),
        bb.Constraint("three cameras", len(design) == 3),
        bb.Constraint("a camera at the exit", plan.exit in design),
    ]


def moved(plan, effect):
    rooms = {
        effect.name(room): tuple(round(v, 2) for v in effect.point(*at))
        for room, at in plan.rooms.items()
    }
    ring = [effect.name(room) for room in plan.ring]
    return Cloister(rooms=rooms, ring=ring, start=ring[0], exit=ring[3]), effect


def renamed(plan, rng):
    names = dict(zip(plan.rooms, rng.sample("ABCDEFGH", 6), strict=True))
    return moved(plan, bb.Effect(names=names))


def question(name, task, **declared):
    return bb.Question(
        name=name,
        summary=task,
        difficulties=("easy",),
        given_type=Cloister,
        prompt=lambda plan: f"{task}\n{plan.model_dump_json()}",
        faults=lambda plan: ["a room is in the ring twice"] if len(set(plan.ring)) < 6 else [],
        variants={
            "mirror": lambda plan, rng: moved(plan, bb.Effect(mirrored=True)),
            "translate": lambda plan, rng: moved(plan, bb.Effect(shift=(rng.randint(1, 9), 4))),
            "rename": renamed,
        },
        left_out=dict.fromkeys(("rotate", "reorder", "units", "distractors"), "it is a toy"),
        **declared,
    )


def ask_walk(plan, difficulty, rng):
    short, long = (length(plan, route) for route in ways(plan))
    return plan if long - short > 1.5 and abs(short - MAX_WALK_M) > 1.2 else None


def ask_survey(plan, difficulty, rng):
    return plan if all(abs(a - b) > 0.1 for a, b in combinations(gaps(plan).values(), 2)) else None


WALK = question(
    "walk",
    f"Walk from start to exit by the shortest way. Is it within {MAX_WALK_M} m?",
    level=3,
    chance=0.1,
    ask=ask_walk,
    solve=lambda plan: walk(plan, ways(plan)[0]),
    fields=lambda plan: (
        bb.Route(name="route", meaning="the rooms passed"),
        bb.Number(name="length_m", meaning="its length", unit="m", relative=0.02, weight=0),
        bb.Verdict(name="complies", meaning="within the limit", needs=("length_m",)),
    ),
    thresholds=lambda plan: [bb.Threshold("walk", length(plan, ways(plan)[0]), MAX_WALK_M, 0.54)],
    wrong_methods=[
        bb.WrongMethod(
            name="straight_line",
            description="the walk is measured across the court",
            solve=lambda plan: walk(plan, ways(plan)[0], length(plan, [plan.start, plan.exit])),
            affects=("length_m", "complies"),
        )
    ],
)

SURVEY = question(
    "survey",
    "Order the other rooms by distance from the start, and locate the exit from it.",
    level=2,
    chance=0.1,
    ask=ask_survey,
    solve=survey,
    fields=lambda plan: (
        bb.Ranking(name="order", meaning="nearest first", options=tuple(gaps(plan))),
        bb.Element(name="nearest", meaning="the nearest room", options=tuple(gaps(plan))),
        bb.ElementSet(name="neighbours", meaning="rooms with a door to the start"),
        bb.Point(name="midpoint", meaning="halfway to the exit", unit="m", absolute=0.1),
        bb.Azimuth(name="bearing", meaning="of the exit, with north along +y", absolute=1),
    ),
    wrong_methods=[
        bb.WrongMethod(
            name="back_bearing",
            description="the bearing is taken from the exit",
            solve=lambda plan: {"bearing": (survey(plan)["bearing"] + 180) % 360},
            affects=("bearing",),
        )
    ],
)

WATCH = question(
    "watch",
    "Put three cameras in rooms, one at the exit, so that every door has one beside it.",
    level=5,
    chance=0.01,
    ask=lambda plan, difficulty, rng: plan,
    solve=lambda plan: {"cameras": plan.ring[1::2]},
    fields=lambda plan: (bb.Design(name="cameras", meaning="the rooms", form="a list of ids"),),
    judge=judge,
    degenerate=lambda plan: [[plan.exit] * 3],
    wrong_methods=[
        bb.WrongMethod(
            name="in_a_row",
            description="the cameras are in neighbouring rooms",
            solve=lambda plan: {"cameras": plan.ring[2:5]},
            affects=("cameras",),
        )
    ],
)

FAMILY = bb.Family(
    name="cloister",
    track="building",
    version=1,
    generator=bb.Generator("cloister", 1, make),
    questions=[WALK, SURVEY, WATCH],
)
