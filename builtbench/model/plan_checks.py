"""What makes a well-formed plan impossible, each fault naming its element."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from math import dist, hypot
from pathlib import Path

import shapely
from shapely import Point, Polygon

from builtbench.errors import BadInputError
from builtbench.model.loops import loops_of, nearest_on
from builtbench.model.plan import Door, Opening, Plan, Ramp, Space, Stair, Wall, Window
from builtbench.model.plan_index import PlanIndex, index_of
from builtbench.model.reading import read_record
from builtbench.model.records import OUTSIDE, SNAP_M, XY, Ring
from builtbench.model.restating import in_metres

MAX_SPACES_ASKED_ABOUT = 150
MAX_CORNERS_ASKED_ABOUT = 2000
LINING_M = 0.05
"""How far a space's outline may stand off the face of its wall, as it does for plaster."""
_END_INSET_M = 0.1
_RISER_M = (0.05, 0.3)
_SPACE_M = (0.2, 500)
_DOOR_M = (0.3, 12)


def read_plan(path: Path) -> Plan:
    plan = read_record(path, Plan, _too_large_or_faulty)
    if not any(space.use != "void" for space in plan.spaces):
        raise BadInputError(f"{path}: every space is a void")
    return plan


def _too_large_or_faulty(plan: Plan) -> Iterator[str]:
    corners = sum(len(ring) for space in plan.spaces for ring in (space.outline, *space.holes))
    if len(plan.spaces) > MAX_SPACES_ASKED_ABOUT or corners > MAX_CORNERS_ASKED_ABOUT:
        yield (
            f"{len(plan.spaces):,} spaces with {corners:,} corners; a prompt holds at most "
            f"{MAX_SPACES_ASKED_ABOUT} and {MAX_CORNERS_ASKED_ABOUT:,}, so give a part"
        )
    else:
        yield from plan_faults(plan)


def plan_faults(plan: Plan) -> Iterator[str]:
    """Each stage relies on the one before, so it stops at the first that finds anything."""
    plan = in_metres(plan)
    for stage in (_references, _outlines, _placement):
        if found := list(stage(plan)):
            yield from found
            return


def _references(plan: Plan) -> Iterator[str]:
    groups = {name: value for name, value in plan if isinstance(value, tuple)}
    ids = [element.id for element in chain(*groups.values())]
    counts = Counter(name.casefold() for name in (*ids, OUTSIDE))
    for name in dict.fromkeys(name for name in ids if counts[name.casefold()] > 1):
        yield f'the id {name} is used twice (case is ignored, and "{OUTSIDE}" is taken)'

    known = {group: {element.id for element in elements} for group, elements in groups.items()}
    targets = {"storey": "storeys", "wall": "walls", "space": "spaces", "dwelling": "dwellings"}
    targets |= {"between": "spaces", "stops": "spaces"}
    for group, elements in groups.items():
        for element in elements:
            for field, target in targets.items():
                value = element.__dict__.get(field) or ()
                for name in value if isinstance(value, tuple) else (value,):
                    is_outer = name == OUTSIDE and (group, field) == ("doors", "between")
                    if name not in known[target] and not is_outer:
                        yield f"{group[:-1]} {element.id}: {name} is not among the {target}"
            if (pair := element.__dict__.get("between")) and pair[0] == pair[1]:
                yield f"{group[:-1]} {element.id}: joins {pair[0]} to itself"
    for door in plan.doors:
        if door.opens_into not in (None, *door.between):
            yield f"door {door.id}: opens into {door.opens_into}, which is on neither side of it"
    for level, count in Counter(storey.level for storey in plan.storeys).items():
        if count > 1:
            names = " and ".join(storey.id for storey in plan.storeys if storey.level == level)
            yield f"storeys {names} are at the same level"


def _outlines(plan: Plan) -> Iterator[str]:
    for space in plan.spaces:
        if faults := list(_shape(f"space {space.id}", space.outline, space.holes)):
            yield from faults
        elif (
            not _SPACE_M[0] <= (size := index_of(plan).polygon(space.id).length / 4) <= _SPACE_M[1]
        ):
            yield f"space {space.id}: about {size:.3g} m across; are the plan's units right?"
    for storey in plan.storeys:
        if storey.outline:
            yield from _shape(f"storey {storey.id}", storey.outline, storey.courtyards)
    for light in plan.skylights:
        yield from _shape(f"skylight {light.id}", light.outline)
    for roof in plan.roofs:
        yield from _shape(f"roof {roof.id}", roof.outline)
        if bool(roof.ridge and dist(*roof.ridge) > SNAP_M) != bool(roof.pitch_deg):
            yield f"roof {roof.id}: give both a pitch and two points on its ridge, or neither"
    lines: Iterable[Wall | Opening] = chain(plan.walls, plan.openings)
    for line in lines:
        if dist(line.start, line.end) <= SNAP_M:
            yield f"{_named(line)}: starts where it ends"


def _shape(name: str, outline: Ring, holes: tuple[Ring, ...] = ()) -> Iterator[str]:
    if len(set(outline)) < 3 or any(len(set(hole)) < 3 for hole in holes):
        yield f"{name}: an outline needs three different corners"
    elif not Polygon(outline).is_valid:
        yield f"{name}: its outline crosses or touches itself"
    elif not (polygon := Polygon(outline, holes)).is_valid:
        yield f"{name}: a hole crosses itself, another hole or the outline, or lies outside it"
    elif polygon.area < SNAP_M * polygon.length:
        yield f"{name}: its outline encloses almost nothing; are the plan's units right?"


def _placement(plan: Plan) -> Iterator[str]:
    index = index_of(plan)
    yield from _overlaps(index)
    for door in plan.doors:
        if not _DOOR_M[0] <= door.clear_width <= _DOOR_M[1]:
            yield f"door {door.id}: {door.clear_width:.3g} m wide; are the plan's units right?"
        else:
            yield from _in_wall(index, door, door.clear_width, door.between)
    for window in plan.windows:
        yield from _in_wall(index, window, window.width, [window.space] if window.space else [])
        if window.head <= window.sill:
            yield f"window {window.id}: its head is not above its sill"
    for opening in plan.openings:
        yield from _opening(index, opening)
    for stair in plan.stairs:
        yield from _slope(index, stair, stair.flights[0].start, stair.flights[-1].end)
    for ramp in plan.ramps:
        yield from _slope(index, ramp, ramp.path[0], ramp.path[-1])
    for lift in plan.lifts:
        if len({index.spaces[stop].storey for stop in lift.stops}) < len(lift.stops):
            yield f"lift {lift.id}: stops twice on one storey"


def _overlaps(index: PlanIndex) -> Iterator[str]:
    for storey_id, spaces in index.on_storey.items():
        if not spaces:
            continue
        polygons = [index.polygon(space.id) for space in spaces]
        cores = shapely.buffer(polygons, -SNAP_M / 2, join_style="mitre")
        for a, b in shapely.STRtree(cores).query(cores, predicate="intersects").T:
            if a < b:
                area = polygons[a].intersection(polygons[b]).area
                yield f"spaces {spaces[a].id} and {spaces[b].id} overlap by {area:.2g} m²"
        if outline := (storey := index.storeys[storey_id]).outline:
            within = Polygon(outline, storey.courtyards).covers(cores) | shapely.is_empty(cores)
            for space, inside in zip(spaces, within, strict=True):
                if not inside:
                    yield f"space {space.id}: reaches beyond the outline of storey {storey_id}"


def _in_wall(
    index: PlanIndex, element: Door | Window, width: float, sides: Iterable[str]
) -> Iterator[str]:
    wall, name = index.walls[element.wall], _named(element)
    along, across, length = _on(wall, element.at)
    if abs(across) > SNAP_M or not -SNAP_M <= along <= length + SNAP_M:
        yield f"{name}: its centre is not on the centre line of its wall, {wall.id}"
    elif min(along, length - along) < width / 2 - SNAP_M:
        yield f"{name}: runs past the end of its wall, {wall.id}"
    else:
        yield from _beside(index, name, wall, element.at, sides)


def _opening(index: PlanIndex, opening: Opening) -> Iterator[str]:
    name, wall = _named(opening), index.walls.get(opening.wall or "")
    if wall and any(abs(_on(wall, end)[1]) > SNAP_M for end in (opening.start, opening.end)):
        yield f"{name}: its ends are not on the centre line of its wall, {wall.id}"
        return
    # Tried just inside each end, as an end may lie in the thickness of a wall that crosses it.
    start, end = complex(*opening.start), complex(*opening.end)
    inset = (end - start) * min(_END_INSET_M / abs(end - start), 0.5)
    for at in (start + inset, (start + end) / 2, end - inset):
        if faults := list(_beside(index, name, wall, (at.real, at.imag), opening.between)):
            yield from faults
            return


def _beside(
    index: PlanIndex, name: str, wall: Wall | None, at: XY, sides: Iterable[str]
) -> Iterator[str]:
    spaces = [index.spaces[side] for side in sides if side != OUTSIDE]
    reach = (wall.thickness / 2 if wall else 0) + LINING_M + SNAP_M
    if len({space.storey for space in spaces} | ({wall.storey} if wall else set())) > 1:
        yield f"{name}: its wall and its spaces are not all on one storey"
        return
    for space in spaces:
        if _from_edge_m(space, at) > reach:
            yield f"{name}: is not on the edge of {space.id}"
    if len(spaces) == 2 and abs(spaces[0].floor_offset - spaces[1].floor_offset) > SNAP_M:
        yield f"{name}: {spaces[0].id} and {spaces[1].id} are not level; use a stair or a ramp"


def _slope(index: PlanIndex, way: Stair | Ramp, foot: XY, head: XY) -> Iterator[str]:
    name, (lower, upper) = _named(way), way.between
    rise = index.floor_level(upper) - index.floor_level(lower)
    if rise <= SNAP_M:
        yield f"{name}: {upper} is not above {lower}; the space at its foot comes first"
    elif isinstance(way, Stair):
        riser = rise / sum(flight.risers for flight in way.flights)
        if not _RISER_M[0] <= riser <= _RISER_M[1]:
            yield f"{name}: its risers would be {riser * 1000:.0f} mm high"
    elif dist(foot, head) <= SNAP_M:
        yield f"{name}: starts where it ends"
    for end, at, space in (("foot", foot, lower), ("head", head, upper)):
        if index.polygon(space).distance(Point(at)) > LINING_M + SNAP_M:
            yield f"{name}: its {end} is not in {space}"


def _from_edge_m(space: Space, at: XY) -> float:
    return abs(nearest_on(loops_of(space.outline, space.holes), complex(*at)) - complex(*at))


def _on(wall: Wall, at: XY) -> tuple[float, float, float]:
    """How far a point is along the wall and across it, and the wall's length."""
    dx, dy = wall.end[0] - wall.start[0], wall.end[1] - wall.start[1]
    px, py, length = at[0] - wall.start[0], at[1] - wall.start[1], hypot(dx, dy)
    return (px * dx + py * dy) / length, (py * dx - px * dy) / length, length


def _named(element: Wall | Door | Window | Opening | Stair | Ramp) -> str:
    return f"{type(element).__name__.lower()} {element.id}"
