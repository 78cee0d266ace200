"""Site drinking-water points so that walks are short and none is crowded, even with one closed."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import ceil
from random import Random
from typing import Any

import numpy as np

from builtbench.drawing.sheet import Sheet
from builtbench.engines.door_walks import door_walks_m
from builtbench.families.building.element_pictures import elements_picture
from builtbench.families.building.measuring import Task
from builtbench.families.building.plan_text import with_finishes
from builtbench.families.building.siting_search import Demand, Numbers, Sets
from builtbench.families.building.tight_briefs import (
    COMMON_PARTS,
    MOST_SPACES,
    capstone,
    read_ids,
    required,
)
from builtbench.families.building.walks import Walk, walk_view, walking_rules
from builtbench.families.question import Answers
from builtbench.families.variants import drawing_variants
from builtbench.fields.design import Constraint, Design
from builtbench.model.plan import Plan
from builtbench.model.plan_index import index_of
from builtbench.model.records import Id, Unordered, remembered
from builtbench.model.restating import in_metres

_DOORS = 22, 60
_DOORS_A_POINT = 4.5
_POINTS = 8, 10
_M2_A_PERSON = {"classroom": 3, "meeting": 3, "waiting": 3, "assembly": 3, "open_office": 8}
_OTHER_M2_A_PERSON = 4
_TIE_M, _NEAR_TIE_M = 0.05, 0.4
"""The witness keeps to the limits on users however walks within the second are ranked."""
_WALK_MARGIN = 0.02
_STARTS, _MOVES, _RESCORED = 3, 12, 8
_WEIGHTS = np.array([1, 1.5, 3, 3, -3])
"""Of the logarithms of the figures of `Demand.worst`."""
_MOVES_BY_HAND = 3


class SitingGiven(Walk, frozen=True):
    people: Unordered[tuple[Id, int]]
    """By door. A point may go at any of these doors."""
    points: int
    walk_m: float
    spare_walk_m: float
    users: int
    spare_users: int
    fewest_users: int
    costs: Unordered[tuple[Id, int]]
    budget: int
    witness: Unordered[Id]


@remembered
def _walks_m(plan: Plan) -> Callable[[tuple[str, ...]], Numbers]:
    return cache(partial(door_walks_m, in_metres(plan)))


def _demand(plan: Plan, people: dict[str, int]) -> Demand:
    """Its doors are in the order of their ids."""
    doors = tuple(sorted(people))
    return Demand(_walks_m(plan)(doors), np.array([people[door] for door in doors], dtype=float))


def _people(plan: Plan) -> dict[str, int]:
    """Each occupied room's people, at one door between it and a corridor."""
    index, doors = index_of(in_metres(plan)), dict[str, str]()
    for door in plan.doors:
        uses = [index.spaces[side].use for side in door.between if side in index.spaces]
        for room, use, beyond in zip(door.between, uses, uses[::-1], strict=False):
            occupied = use not in COMMON_PARTS and use != "store"
            if occupied and beyond in ("corridor", "hall", "lobby") and not door.exit:
                doors.setdefault(room, door.id)
    return {
        door: ceil(
            index.polygon(room).area / _M2_A_PERSON.get(index.spaces[room].use, _OTHER_M2_A_PERSON)
        )
        for room, door in doors.items()
    }


def _draft(plan: Plan, rng: Random) -> SitingGiven | None:
    if plan.dwellings or plan.partial or len(plan.spaces) > MOST_SPACES:
        return None
    if not _DOORS[0] <= len(people := _people(plan)) <= _DOORS[1]:
        return None
    demand, doors = _demand(plan, people), sorted(people)
    if not np.isfinite(demand.walks_m).all():
        return None
    count = min(
        max(round(len(doors) / _DOORS_A_POINT + rng.random() - 0.5), _POINTS[0]), _POINTS[1]
    )

    def badness(figures: Numbers) -> Numbers:
        sums: Numbers = (np.log(figures + 1) * _WEIGHTS).sum(axis=1)
        return sums

    starts = (demand.greedy(rng.sample(range(len(doors)), 3), count) for _ in range(_STARTS))
    sets = [
        each
        for start in starts
        for each in demand.improved(start, lambda sets: badness(demand.worst(sets)), _MOVES)[
            :_RESCORED
        ]
    ]
    figures = np.array([demand.surely(each, _NEAR_TIE_M) for each in sets])
    best = int(badness(figures).round(9).argmin())
    walk_m, spare_walk_m, users, spare_users, fewest = figures[best].tolist()
    costs = _costs(len(doors), sets, sets[best].tolist(), rng)
    return SitingGiven(
        plan=plan,
        people=tuple(sorted(people.items())),
        points=count,
        walk_m=_limit_m(walk_m),
        spare_walk_m=_limit_m(spare_walk_m),
        users=int(users),
        spare_users=int(spare_users),
        fewest_users=int(fewest),
        costs=tuple(zip(doors, costs, strict=True)),
        budget=sum(costs[place] for place in sets[best]),
        witness=tuple(sorted(doors[place] for place in sets[best])),
    )


def _costs(doors: int, good: list[Sets], witness: list[int], rng: Random) -> list[int]:
    """The doors that other good sets favour tend to be dear, and some poor ones are cheapest."""
    rivals = set(np.concatenate(good).tolist()).difference(witness)
    ranges = (
        (6, 14) if n in witness else (9, 18) if n in rivals else (5, 16) for n in range(doors)
    )
    return [100 * rng.randint(*hundreds) for hundreds in ranges]


def _limit_m(walk_m: float) -> float:
    return ceil(10 * max(walk_m * (1 + _WALK_MARGIN), walk_m + 0.3)) / 10


def _limits(given: SitingGiven) -> tuple[float, float, int, int]:
    return given.walk_m, given.spare_walk_m, given.users, given.spare_users


def _judge(given: SitingGiven, design: Any) -> list[Constraint]:
    doors = sorted(dict(given.people))
    chosen = read_ids(design, doors)
    counted = Constraint(f"there are {given.points} points", len(chosen) == given.points, hard=True)
    if not counted.met:
        return [counted]
    stations = np.array([doors.index(door) for door in chosen])
    demand = _demand(given.plan, dict(given.people))
    figures, costs = demand.in_detail(stations, _TIE_M), dict(given.costs)
    spent = sum(costs[door] for door in chosen)
    checks = (
        ("every walk is within the limit", "from", doors),
        ("every walk is within the limit with a point closed", "from", doors),
        ("no point has too many users", "at", chosen),
        ("no point has too many users with another closed", "at", chosen),
    )
    return [
        counted,
        Constraint("the cost is within the budget", spent <= given.budget, hard=True),
        required(
            "no point has too few users",
            (f"not at {chosen[n]}" for n in np.flatnonzero(figures[2] < given.fewest_users)),
        ),
        *(
            required(name, (f"not {word} {ids[n]}" for n in np.flatnonzero(each > limit)))
            for (name, word, ids), each, limit in zip(checks, figures, _limits(given), strict=True)
        ),
    ]


def _named(given: SitingGiven, stations: Sets) -> list[str]:
    doors = sorted(dict(given.people))
    return [doors[place] for place in stations]


def _least_walking(given: SitingGiven, moves: int = 0) -> list[str]:
    demand = _demand(given.plan, dict(given.people))
    stations = demand.greedy([], given.points)

    costs = np.array([cost for _, cost in sorted(given.costs)])

    def excess(sets: Sets) -> Numbers:
        figures = demand.worst(sets)
        over = np.maximum(figures[:, :-1] / _limits(given) - 1, 0).sum(axis=1)
        over += np.maximum(costs[sets].sum(axis=1) / given.budget - 1, 0)
        shares: Numbers = over + np.maximum(1 - figures[:, -1] / max(given.fewest_users, 1), 0)
        return shares

    return _named(given, demand.improved(stations, excess, moves)[0] if moves else stations)


def _farthest_first(given: SitingGiven) -> list[str]:
    """The remotest door that is not yet served gets the point that serves most others too."""
    walks_m, chosen = _demand(given.plan, dict(given.people)).walks_m, list[int]()
    near, remoteness_m = walks_m <= given.walk_m, walks_m.sum(axis=1)
    for _ in range(given.points):
        wanting = ~near[chosen].any(axis=0)
        if wanting.any():
            gains = near[np.where(wanting, remoteness_m, 0).argmax()] * (near & wanting).sum(axis=1)
            chosen.append(int(gains.argmax()))
        else:
            chosen.append(int(walks_m[chosen].min(axis=0).argmax()))
    return _named(given, np.array(chosen))


def _trivial(given: SitingGiven) -> Iterator[list[str]]:
    """A point at every door, and all at one."""
    yield [door for door, _ in given.people]
    yield [given.witness[0]] * given.points


def _picture(given: SitingGiven, answers: Answers) -> Sheet | None:
    chosen = read_ids(answers.model["doors"], dict(given.people))
    return elements_picture(
        given.plan, given.witness, chosen, "Green: one right answer. Red, dashed: as answered."
    )


_TASK = Task[SitingGiven](
    "siting",
    walk_view,
    lambda given: {
        "tie_m": _TIE_M,
        "costs": dict(given.costs),
        "rules": partial(walking_rules, given, door_to_door=True),
    },
)

SITING = capstone(
    task=_TASK,
    summary="Site 8 to 10 water points for short walks and even use, also with any one closed",
    given_type=SitingGiven,
    field=Design(name="doors", meaning="the doors that get a point", form="a list of door ids"),
    draft=_draft,
    witness=lambda given: list(given.witness),
    judge=_judge,
    degenerate=_trivial,
    shortcuts={
        "farthest_first": (
            "points are sited from the far ends inwards, by walk alone",
            _farthest_first,
        ),
        "least_walking": ("each point in turn goes where it saves most walking", _least_walking),
        "few_moves": (
            "points go where they save most walking, and a few are then moved",
            partial(_least_walking, moves=_MOVES_BY_HAND),
        ),
    },
    drawing=_TASK.drawing(lambda given: walk_view(given).sheets(), marked=_picture),
    variants=drawing_variants(with_finishes),
    left_out={},
)
