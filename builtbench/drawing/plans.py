"""Floor plans: a sheet for each storey, or several where one would be too small to read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, dist

import shapely
from shapely import Polygon

from builtbench.drawing import dimensions, pens, plan_symbols
from builtbench.drawing.canvas import Canvas
from builtbench.drawing.dimensions import AXES_PX, RUNNING_PX, figure, main_axis, signed, units_note
from builtbench.drawing.placing import Line
from builtbench.drawing.plan_symbols import xy
from builtbench.drawing.sheet import Sheet
from builtbench.model.plan import Plan, Space
from builtbench.model.plan_index import index_of
from builtbench.model.records import OUTSIDE, XY, remembered
from builtbench.model.units import METRES_IN

Marks = Callable[[Canvas, str | None], None]
"""Draws what a question adds to a storey, whose id it is given, or to the roof plan."""
Dimensioned = Callable[[str | None], Sequence[XY]]
"""Likewise, the further points that the running dimensions must fix."""

_WIDEST_M = 48
"""On one sheet. That is about 24 pixels to the metre, at which a door's name fits its opening."""
_OVERLAP_M = 2.5
_CLEAR_PX = 40
"""Between the building and its dimensions, for the names of windows and exits."""
_CRAMPED_PX2 = 90 * 90
"""The tag of a smaller space is placed before the names of its doors."""


@dataclass(frozen=True, kw_only=True)
class Lettering:
    """What is written on a plan, beside each space's id and use."""

    outer: bool = True
    """Running dimensions to the outer faces. Without them, only the overall size."""
    inner: bool = True
    """And to the faces of every space."""
    links: bool = True
    """The ids of doors, openings, stairs, ramps and lifts."""
    windows: bool = True
    """The ids of windows and skylights."""
    levels: bool = True
    axes: bool = False
    """For a question that is answered in coordinates."""


def no_marks(canvas: Canvas, storey_id: str | None) -> None:
    return None


def no_points(storey_id: str | None) -> Sequence[XY]:
    return ()


def plan_sheets(
    plan: Plan,
    lettering: Lettering = Lettering(),
    *,
    storeys: Collection[str] | None = None,
    marks: Marks = no_marks,
    beyond: Sequence[XY] = (),
    notes: Sequence[str] = (),
    dimensioned: Dimensioned = no_points,
) -> list[Sheet]:
    """From the lowest storey up, all to one scale and in one position.

    `beyond` are points outside the building that must be in view.
    """
    index, axis = index_of(plan), axis_of(plan)
    shown = [s for s, spaces in index.on_storey.items() if spaces and (not storeys or s in storeys)]
    whole = square_box([*(at for storey in shown for at in _corners(plan, storey)), *beyond], axis)
    parts = list(_parts(whole, axis, METRES_IN[plan.units]))
    sheets = []
    for storey in shown:
        own = [
            p
            for p in parts
            if any(p.intersects(index.polygon(s.id)) for s in index.on_storey[storey])
        ]
        title = f"Storey {storey}"
        if lettering.levels:
            title += f", floor level {signed(index.storeys[storey].level, plan.units)}"
        if len(parts) > 1:
            sheets.append(_key_plan(plan, storey, whole, own))
        for number, part in enumerate(own, start=1):
            canvas = Canvas(
                title if len(parts) == 1 else f"{title}: part {number} of {len(own)}",
                part.bounds,
                plan.units,
                margin_px=_CLEAR_PX
                + (RUNNING_PX + 18 if lettering.outer else 36)
                + AXES_PX * lettering.axes,
                north_deg=plan.north_deg,
                notes=[*_notes(plan, lettering), *notes],
                window=part if len(parts) > 1 else None,
            )
            draw_storey(canvas, plan, storey)
            marks(canvas, storey)
            _name(canvas, plan, storey, lettering)
            _measure(canvas, plan, storey, lettering, part, dimensioned(storey))
            sheets.append(canvas.finish())
    return sheets


def small_plan(
    plan: Plan, storey_id: str, title: str, notes: Sequence[str], beyond: Sequence[XY] = ()
) -> Canvas:
    """For an explanation. Spaces are named where there is room."""
    box = square_box([*_corners(plan, storey_id), *beyond], 1)
    canvas = Canvas(title, box.bounds, plan.units, notes=notes, small=True)
    draw_storey(canvas, plan, storey_id)
    for space in index_of(plan).on_storey[storey_id]:
        canvas.tag(index_of(plan).polygon(space.id), [(space.id, pens.TEXT)], optional=True)
    return canvas


def draw_storey(canvas: Canvas, plan: Plan, storey_id: str) -> None:
    """The ink alone."""
    index = index_of(plan)
    here = {space.id for space in index.on_storey[storey_id]}
    plan_symbols.fabric(canvas, plan, storey_id)
    for window in plan.windows:
        if index.walls[window.wall].storey == storey_id:
            plan_symbols.window(canvas, plan, window)
    for opening in plan.openings:
        if here.intersection(opening.between):
            plan_symbols.opening(canvas, plan, opening)
    for door in plan.doors:
        if here.intersection(door.between):
            plan_symbols.door(canvas, plan, door)
    for stair in sorted(plan.stairs, key=lambda stair: stair.between[0] in here):
        if here.intersection(stair.between):
            plan_symbols.stair(canvas, stair, from_above=stair.between[0] not in here)
    for ramp in plan.ramps:
        if ramp.between[0] in here:
            plan_symbols.ramp(canvas, ramp)
    for light in plan.skylights:
        if light.space in here:
            canvas.polygon(light.outline, pens.CENTRE_LINE)


@remembered
def axis_of(plan: Plan) -> complex:
    return main_axis(edge for space in plan.spaces for edge in _edges(space.outline))


def datum_of(plan: Plan) -> XY:
    """Of the running dimensions: the origin, unless the building stands askew to the axes."""
    if axis_of(plan) == 1:
        return 0, 0
    corners = [at for storey in plan.storeys for at in _corners(plan, storey.id)]
    x, y = square_box(corners, axis_of(plan)).exterior.coords[0]
    return x, y


def _notes(plan: Plan, lettering: Lettering) -> Iterator[str]:
    yield units_note(plan.units)
    if lettering.outer:
        datum = "x = 0 and y = 0" if axis_of(plan) == 1 else "one corner, along the walls"
        yield f"Running dimensions are to the faces of walls, from {datum}."
    if lettering.inner:
        yield "The sizes of rooms are clear, between the faces of their walls."


def _name(canvas: Canvas, plan: Plan, storey_id: str, lettering: Lettering) -> None:
    index = index_of(plan)
    here = {space.id for space in index.on_storey[storey_id]}
    by_size = sorted(index.on_storey[storey_id], key=lambda space: index.polygon(space.id).area)
    cramped = [
        s for s in by_size if index.polygon(s.id).area * canvas.px_per_unit**2 < _CRAMPED_PX2
    ]
    for space in cramped:
        canvas.tag(index.polygon(space.id), *_tags(plan, space, lettering))
    for door in plan.doors:
        if here.intersection(door.between) and (lettering.links or door.exit):
            swing = plan_symbols.normal_into(plan, door, door.opens_into or door.between[0])
            first = (
                plan_symbols.normal_into(plan, door, OUTSIDE) if OUTSIDE in door.between else swing
            )
            text = door.id if not door.exit else f"{door.id}\nEXIT" if lettering.links else "EXIT"
            canvas.label(
                text,
                door.at,
                pens.EXIT_NAME if door.exit else pens.TEXT,
                toward=[xy(first), xy(-first)],
                clear_px=index.walls[door.wall].thickness / 2 * canvas.px_per_unit
                + 2
                + 5 * door.exit,
            )
    for space in by_size[len(cramped) :]:
        canvas.tag(index.polygon(space.id), *_tags(plan, space, lettering))
    for courtyard in index.storeys[storey_id].courtyards:
        canvas.tag(Polygon(courtyard), [("open courtyard", pens.NOTE)])
    if lettering.links:
        for gap in plan.openings:
            if here.intersection(gap.between):
                canvas.along(gap.id, gap.start, gap.end, pens.TEXT)
        feet = [(stair.id, stair.between[0], stair.flights[0].start) for stair in plan.stairs]
        feet += [(ramp.id, ramp.between[0], ramp.path[0]) for ramp in plan.ramps]
        for name, space_id, foot in feet:
            if space_id in here:
                canvas.label(f"{name} UP", foot)
        for stair in plan.stairs:
            if stair.between[1] in here and stair.between[0] not in here:
                canvas.label(f"{stair.id} DN", stair.flights[-1].end)
    if lettering.windows:
        for window in plan.windows:
            if (wall := index.walls[window.wall]).storey == storey_id and window.space:
                half = plan_symbols.direction(wall) * max(window.width / 2, 22 / canvas.px_per_unit)
                at, room = complex(*window.at), window.space and index.polygon(window.space)
                is_left = room and room.distance(
                    shapely.Point(xy(at + half * 0.4j))
                ) < room.distance(shapely.Point(xy(at - half * 0.4j)))
                canvas.along(
                    window.id,
                    xy(at - half),
                    xy(at + half),
                    pens.TEXT,
                    sides=(-1, 1) if is_left else (1, -1),
                    clear_px=wall.thickness / 2 * canvas.px_per_unit + 3,
                )
    for light in plan.skylights:
        if light.space in here:
            lines = [(light.id, pens.TEXT)] * lettering.windows
            canvas.tag(Polygon(light.outline), [*lines, ("skylight", pens.TEXT)])


def _tags(plan: Plan, space: Space, lettering: Lettering) -> Iterator[list[Line]]:
    use = space.use.replace("_", " ")
    use += "".join(f" {lift.id}" for lift in plan.lifts if space.id in lift.stops)
    needed = [(space.id, pens.NAME), (use, pens.TEXT)]
    if lettering.levels and space.floor_offset:
        needed.append(
            (f"FFL {signed(index_of(plan).floor_level(space.id), plan.units)}", pens.TEXT)
        )
    if not lettering.inner or not (sides := _rectangle(space, axis_of(plan))):
        yield needed
        return
    size = " × ".join(figure(side, plan.units) for side in sides), pens.FIGURE
    yield [*needed, size]
    yield [(f"{space.id} {use}", pens.SMALL_NAME), *needed[2:], size]


def _measure(
    canvas: Canvas,
    plan: Plan,
    storey_id: str,
    lettering: Lettering,
    part: Polygon,
    more: Sequence[XY],
) -> None:
    index, axis = index_of(plan), axis_of(plan)
    storey, view = index.storeys[storey_id], part.exterior.coords[:4]
    if lettering.axes:
        dimensions.axes(canvas)
    if canvas.window is not None:
        canvas.overlay(map(canvas.px, view), pens.CENTRE_LINE, closed=True)
    elif not lettering.outer:
        low, right, _, left = square_box(_corners(plan, storey_id), axis).exterior.coords[:4]
        dimensions.dimension(canvas, low, right, -_CLEAR_PX - 8)
        dimensions.dimension(canvas, low, left, _CLEAR_PX + 8)
    if not lettering.outer:
        return
    outer = [ring for ring in (storey.outline, *storey.courtyards) if ring]
    fixed = [*more, *(at for ring in outer for at in ring)]
    for ring in outer:
        for start, end in _edges(ring):
            if not _is_square(start, end, axis):
                canvas.along(figure(dist(start, end), plan.units), start, end)
    for space in index.on_storey[storey_id] if lettering.inner else ():
        is_rectangle = _rectangle(space, axis) is not None
        for ring in (space.outline, *space.holes):
            inward = 1 if shapely.LinearRing(ring).is_ccw == (ring is space.outline) else -1
            for start, end in _edges(ring):
                if not is_rectangle or _is_square(start, end, axis):
                    fixed.append(start)
                if not is_rectangle:
                    text = figure(dist(start, end), plan.units)
                    canvas.along(text, start, end, sides=(inward,), optional=True)
    dimensions.running(
        canvas,
        [at for at in fixed if canvas.window is None or part.distance(shapely.Point(at)) < 1e-6],
        axis=axis,
        around=view,
        datum=datum_of(plan),
        offset_px=_CLEAR_PX,
    )


def _key_plan(plan: Plan, storey_id: str, whole: Polygon, parts: list[Polygon]) -> Sheet:
    canvas = Canvas(
        f"Storey {storey_id}: key plan",
        whole.bounds,
        plan.units,
        north_deg=plan.north_deg,
        notes=["The parts overlap, and each has a sheet of its own."],
        to_scale=False,
    )
    draw_storey(canvas, plan, storey_id)
    for number, part in enumerate(parts, start=1):
        canvas.geometry(part.exterior, pens.ASKED)
        canvas.tag(part, [(f"Part {number}", pens.ASKED_NAME)])
    for space in index_of(plan).on_storey[storey_id]:
        canvas.tag(index_of(plan).polygon(space.id), [(space.id, pens.TEXT)], optional=True)
    return canvas.finish()


def _parts(whole: Polygon, axis: complex, metres: float) -> Iterator[Polygon]:
    """Square to the walls. A turned building takes more of the sheet."""
    x0, y0, x1, y1 = whole.bounds
    if max(x1 - x0, y1 - y0) * metres <= _WIDEST_M:
        yield whole
        return
    low, right, _, left = (complex(*at) for at in whole.exterior.coords[:4])
    overlap, widest = _OVERLAP_M / metres, _WIDEST_M / metres / (abs(axis.real) + abs(axis.imag))
    spans = []
    for length in (abs(right - low), abs(left - low)):
        count = max(ceil((length - overlap) / (widest - overlap)), 1)
        step = (length - overlap) / count
        spans.append([(k * step, (k + 1) * step + overlap) for k in range(count)])
    for (v0, v1), (u0, u1) in product(spans[1][::-1], spans[0]):
        yield square_box([xy(low + axis * complex(u0, v0)), xy(low + axis * complex(u1, v1))], axis)


def square_box(points: Sequence[XY], axis: complex) -> Polygon:
    """The least that holds the points and is square to `axis`, from its lower left corner."""
    local = [complex(*at) / axis for at in points]
    u0, u1 = min(at.real for at in local), max(at.real for at in local)
    v0, v1 = min(at.imag for at in local), max(at.imag for at in local)
    return Polygon([xy(complex(*at) * axis) for at in ((u0, v0), (u1, v0), (u1, v1), (u0, v1))])


def _corners(plan: Plan, storey_id: str) -> list[XY]:
    index = index_of(plan)
    inner = [at for space in index.on_storey[storey_id] for at in space.outline]
    return [*inner, *(index.storeys[storey_id].outline or ())]


def _edges(ring: Sequence[XY]) -> Iterator[tuple[XY, XY]]:
    return ((a, b) for a, b in zip(ring, (*ring[1:], ring[0]), strict=True) if a != b)


def _is_square(start: XY, end: XY, axis: complex) -> bool:
    run = (complex(*end) - complex(*start)) / axis
    return min(abs(run.real), abs(run.imag)) < 0.004 * abs(run)


def _rectangle(space: Space, axis: complex) -> tuple[float, float] | None:
    """Its two sides, the one nearer to the axis first."""
    if len(space.outline) != 4 or space.holes:
        return None
    a, b, c, d = (complex(*at) for at in space.outline)
    if abs(a + c - b - d) > 0.002 * abs(c - a) or abs(abs(c - a) / abs(d - b) - 1) > 0.002:
        return None
    first, second = sorted((b - a, d - a), key=lambda side: abs((side / axis).imag / abs(side)))
    return abs(first), abs(second)
