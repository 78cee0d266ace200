"""The generator makes sound and varied buildings."""

from collections import Counter
from functools import cache
from random import Random

import pytest
import shapely
from shapely import LineString, Polygon

from builtbench.engines.topology import ways_out
from builtbench.generate.plans import SPACES, make_plan
from builtbench.generate.plans.programmes import AREA_M2, NEED_DAYLIGHT
from builtbench.model.plan_checks import plan_faults
from builtbench.model.plan_index import index_of
from builtbench.model.terms import DIFFICULTIES

SIZES = [25, pytest.param(250, marks=pytest.mark.long)]


@cache
def plans(difficulty, n):
    return [make_plan(difficulty, Random(f"{difficulty} {seed}")) for seed in range(n)]


def every(n):
    return [plan for difficulty in DIFFICULTIES for plan in plans(difficulty, n)]


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_every_building_could_be_built_and_used(difficulty, n):
    for plan in plans(difficulty, n):
        assert not list(plan_faults(plan))
        assert SPACES[difficulty][0] <= len(plan.spaces) <= SPACES[difficulty][1]
        assert set(ways_out(plan)) == {space.id for space in plan.spaces if space.use != "void"}
        lit = {light.space for light in (*plan.windows, *plan.skylights)}
        index = index_of(plan)
        for space in plan.spaces:
            low, high = AREA_M2.get(space.use, (1.5, 1000))
            assert low - 0.1 <= index.polygon(space.id).area <= high + 0.1
            assert space.id in lit or space.use not in NEED_DAYLIGHT
        for light in plan.skylights:
            assert index.polygon(light.space).covers(Polygon(light.outline))


@pytest.mark.parametrize("n", SIZES)
def test_walls_fill_what_the_spaces_leave(n):
    for plan in every(n)[::3]:
        index = index_of(plan)
        for storey in plan.storeys:
            floors = shapely.union_all([index.polygon(s.id) for s in index.on_storey[storey.id]])
            lines = [
                (LineString([w.start, w.end]), w.thickness / 2)
                for w in plan.walls
                if w.storey == storey.id
            ]
            walls = shapely.union_all(
                [line.buffer(half, cap_style="square") for line, half in lines]
            )
            whole = Polygon(storey.outline, storey.courtyards)
            assert (whole - floors - walls).area < 0.002 * whole.area
            assert (floors & walls).area < 0.003 * whole.area


@pytest.mark.parametrize("n", SIZES)
def test_cores_stack_and_hold_their_stairs(n):
    for plan in every(n):
        index = index_of(plan)
        dog_legs = [stair for stair in plan.stairs if len(stair.flights) == 2]
        assert len(dog_legs) >= len(plan.storeys) - 1
        for stair in dog_legs:
            flights = [LineString([f.start, f.end]) for f in stair.flights]
            treads = shapely.union_all(
                [f.buffer(stair.width / 2, cap_style="flat") for f in flights]
            )
            assert all(index.polygon(side).buffer(0.01).covers(treads) for side in stair.between)
        for lift in plan.lifts:
            shafts = [index.polygon(stop) for stop in lift.stops]
            assert shapely.intersection_all(shafts).area > 0.9 * shafts[0].area


def test_there_is_every_kind_of_building():
    made = every(60)
    assert {p.kind for p in made} == {"flat", "house", "apartments", "office", "school", "clinic"}
    assert {len(plan.storeys) for plan in made} >= {1, 2, 3, 4, 5}
    assert {len(plan.storeys[0].outline) for plan in made} >= {4, 6, 8}
    features = {
        "courtyard": lambda plan: plan.storeys[0].courtyards,
        "splay": lambda plan: any(
            w.start[0] != w.end[0] and w.start[1] != w.end[1] for w in plan.walls
        ),
        "hole": lambda plan: any(space.holes for space in plan.spaces),
        "void": lambda plan: any(space.use == "void" for space in plan.spaces),
        "split level": lambda plan: any(space.floor_offset for space in plan.spaces),
        "ramp": lambda plan: plan.ramps,
        "lift": lambda plan: plan.lifts,
        "skylight": lambda plan: plan.skylights,
        "pitched roof": lambda plan: any(roof.ridge for roof in plan.roofs),
        "flat roof": lambda plan: any(not roof.ridge for roof in plan.roofs),
        "open stair": lambda plan: any(not stair.enclosed for stair in plan.stairs),
        "enclosed stair": lambda plan: any(stair.enclosed for stair in plan.stairs),
    }
    assert [name for name, has in features.items() if not any(map(has, made))] == []


def door_graph(plan):
    """A Weisfeiler-Lehman hash, which is the same for graphs of one shape whatever their uses."""
    beside = {}
    for link in (*plan.doors, *plan.openings, *plan.stairs, *plan.ramps):
        for a, b in (link.between, link.between[::-1]):
            beside.setdefault(a, []).append(b)
    colours = dict.fromkeys(beside, 0)
    for _ in range(8):
        colours = {a: hash((colours[a], *sorted(colours[b] for b in beside[a]))) for a in beside}
    return tuple(sorted(colours.values()))


@pytest.mark.parametrize("n", [60, pytest.param(334, marks=pytest.mark.long)])
def test_few_buildings_share_a_door_graph(n):
    graphs = Counter(door_graph(plan) for each in DIFFICULTIES[1:] for plan in plans(each, n))
    shared = sum(count for count in graphs.values() if count > 1)
    print(f"{shared} of {graphs.total()} share a door graph")
    assert shared < 0.02 * graphs.total()
