"""One window and the plates that shade it: in elevation, in section and in plan.

A place on the wall is to the right of the left jamb as seen from outside, and above the sill.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from shapely import box

from builtbench.drawing import pens
from builtbench.drawing.canvas import Canvas
from builtbench.drawing.dimensions import dimension, figure, units_note
from builtbench.drawing.set_out import set_out
from builtbench.drawing.sheet import Sheet
from builtbench.drawing.sites_setting_out import Station
from builtbench.model.records import XY
from builtbench.model.units import METRES_IN

UNSIZED_DEPTH_M = 0.8
"""An overhang whose depth is asked for is always drawn so deep, whatever the answer."""
NOMINAL_WALL_M = 0.35
_FARTHEST_M = 1.2
"""Past a jamb. A plate that runs on further is broken off."""
_WALL_ROUND_M = 0.3


class Shade(NamedTuple):
    """A plate, by the line along which it meets the wall: from the left, or from below."""

    name: str
    start: XY
    end: XY
    depth: float | None
    """None if it is asked for."""

    @property
    def is_level(self) -> bool:
        return self.start[1] == self.end[1]


@dataclass(frozen=True, kw_only=True)
class Detail:
    name: str
    units: str
    width: float
    height: float
    reveal: float = 0
    wall: float | None = None
    """Its thickness, where that is known."""
    shades: Sequence[Shade] = ()

    def of(self, length_m: float) -> float:
        return length_m / METRES_IN[self.units]

    @property
    def thickness(self) -> float:
        return self.wall or self.of(NOMINAL_WALL_M)

    @property
    def corners(self) -> list[XY]:
        return [(0, 0), (self.width, 0), (self.width, self.height), (0, self.height)]


def elevation(detail: Detail, zone: Sequence[XY] = ()) -> Sheet:
    """`zone` is where plates may go. With one, the sheet has numbered axes."""
    far = detail.of(_FARTHEST_M)

    def in_view(at: XY) -> XY:
        return min(max(at[0], -far), detail.width + far), at[1]

    ends = [at for shade in detail.shades for at in (shade.start, shade.end)]
    points = [*detail.corners, *zone, *(at for at in ends if in_view(at) == at)]
    xs, zs = zip(*points, *map(in_view, ends), strict=True)
    more = detail.of(_WALL_ROUND_M)
    wall = box(min(xs) - more, min(zs) - more, max(xs) + more, max(zs) + more)

    def draw(canvas: Canvas) -> None:
        canvas.geometry(wall, pens.TINT)
        if zone:
            canvas.polygon(zone, pens.EASEMENT)
            canvas.along("limit of the plates", zone[3], zone[2], pens.TEXT)
        canvas.polygon(detail.corners, pens.GLASS)
        canvas.polygon(detail.corners, pens.MEDIUM)
        for shade in detail.shades:
            start, end = in_view(shade.start), in_view(shade.end)
            canvas.line([start, end], pens.PLATE)
            outward = 1 if shade.is_level or start[0] < detail.width / 2 else -1
            canvas.along(shade.name, start, end, pens.NAME, sides=(outward, -outward), clear_px=6)
            for true, shown in ((shade.start, start), (shade.end, end)):
                if true != shown:
                    _break(canvas, shown)
                    text = f"runs on to\nx = {figure(true[0], detail.units)}"
                    canvas.label(text, shown, pens.FIGURE, toward=[(0, -1)], clear_px=16)
        canvas.tag(box(0, 0, detail.width, detail.height * 0.35), detail.name)

    sheet = set_out(
        f"Window {detail.name}: elevation from outside",
        detail.units,
        [Station(at) for at in points],
        draw,
        beyond=[(x, z) for x, z in wall.exterior.coords],
        notes=["x runs to the right from the left jamb, and z up from the sill."],
        axes=bool(zone),
    )
    # Tables and axes are lettered for a plan.
    labels = (replace(one, text="z") if one.text == "y" else one for one in sheet.labels)
    return replace(sheet, labels=tuple(labels))


def cuts(detail: Detail, *, reach: str | None = None, notes: Sequence[str] = ()) -> Sheet:
    """A section and a plan, side by side. `reach` is written on the top plate's run past a jamb."""
    more, unsized = detail.of(_WALL_ROUND_M), detail.of(UNSIZED_DEPTH_M)
    deepest = max([unsized / 2, *(shade.depth or unsized for shade in detail.shades)])
    top = max([detail.height, *(shade.end[1] for shade in detail.shades)]) + more
    past = detail.of(_FARTHEST_M)
    plan_x, plan_y = detail.thickness + 2 * more + past, max(top / 2, deepest)
    right = plan_x + detail.width + past
    told = ["The wall's thickness is nominal."] if detail.wall is None else []
    if any(shade.depth is None for shade in detail.shades):
        told.append("The dashed overhang is not to scale: its size is to be found.")
    canvas = Canvas(
        f"Window {detail.name}: section and plan",
        (-deepest, -more, right, max(top, plan_y + detail.thickness + more)),
        detail.units,
        margin_px=105,
        notes=[" ".join([units_note(detail.units), *told]), *notes],
    )
    _section(canvas, detail, top)
    _plan(canvas, detail, (plan_x, plan_y), reach)
    for name, x in (("SECTION", 0), ("PLAN", plan_x + detail.width / 2)):
        canvas.write(name, complex(canvas.px((x, 0)).real, canvas.height_px - 28), pens.NAME)
    return canvas.finish()


def wall_section(canvas: Canvas, detail: Detail, bottom: float, top: float) -> None:
    """The outer face is at x = 0 and the sill at y = 0. Outside is to the left."""
    canvas.geometry(box(0, bottom, detail.thickness, 0), pens.CUT)
    canvas.geometry(box(0, detail.height, detail.thickness, top), pens.CUT)
    canvas.geometry(box(0, 0, detail.thickness, detail.height), pens.FAINT)
    glass = box(detail.reveal, 0, detail.reveal + 5 / canvas.px_per_unit, detail.height)
    canvas.geometry(glass, pens.GLASS)


def _section(canvas: Canvas, detail: Detail, top: float) -> None:
    more, inner = detail.of(_WALL_ROUND_M), detail.thickness
    wall_section(canvas, detail, -more, top)
    dimension(canvas, (inner, 0), (inner, detail.height), -30)
    if detail.reveal:
        dimension(canvas, (0, -more), (detail.reveal, -more), -18)
        canvas.line([(detail.reveal, 0), (detail.reveal, -more)], pens.WITNESS)
    if detail.wall:
        dimension(canvas, (0, top), (inner, top), 18)
    for shade in (shade for shade in detail.shades if shade.is_level):
        z = shade.start[1]
        tip = -(shade.depth or detail.of(UNSIZED_DEPTH_M)), z
        canvas.line([tip, (0, z)], pens.PLATE if shade.depth else pens.PLATE_ASKED)
        dimension(canvas, tip, (0, z), 18, None if shade.depth else "depth ?")
        canvas.along(shade.name, tip, (0, z), pens.NAME, sides=(-1,), clear_px=5)
        if z > detail.height:
            dimension(canvas, (inner, detail.height), (inner, z), -30)
    canvas.label("outside", (0, -more / 2), pens.NOTE, toward=[(-1, 0)], clear_px=22)


def _plan(canvas: Canvas, detail: Detail, origin: XY, reach: str | None) -> None:
    """Outside is down the sheet, so that left and right are as seen from there."""
    (x, y), past, inner = origin, detail.of(_FARTHEST_M), origin[1] + detail.thickness
    left, right = x - past, x + detail.width + past
    canvas.geometry(box(x, y, x + detail.width, inner), pens.FAINT)
    canvas.geometry(box(left, y, x, inner), pens.CUT)
    canvas.geometry(box(x + detail.width, y, right, inner), pens.CUT)
    glass = y + detail.reveal
    canvas.geometry(box(x, glass, x + detail.width, glass + 5 / canvas.px_per_unit), pens.GLASS)
    dimension(canvas, (x, inner), (x + detail.width, inner), 24)
    deepest = 0.0
    for shade in detail.shades:
        tip = y - (shade.depth or detail.of(UNSIZED_DEPTH_M))
        a, b = x + shade.start[0], x + shade.end[0]
        deepest = max(deepest, y - tip)
        if not shade.is_level:
            inward = 1 if shade.start[0] < detail.width / 2 else -1
            canvas.line([(a, y), (a, tip)], pens.PLATE)
            dimension(canvas, (a, y), (a, tip), -20 * inward)
            canvas.label(shade.name, (a, tip), pens.NAME, toward=[(0, -1)])
            continue
        canvas.line([(max(a, left), tip), (min(b, right), tip)], pens.DASHED)
        for end, jamb, side in ((a, x, -1), (b, x + detail.width, 1)):
            if not left <= end <= right:
                _break(canvas, (left if side < 0 else right, tip))
                continue
            canvas.line([(end, y), (end, tip)], pens.DASHED)
            if reach:
                canvas.line([(jamb, y), (jamb, tip)], pens.WITNESS)
                dimension(canvas, (jamb, tip), (end, tip), -20 * side, reach)
    below = x + detail.width / 2, y - deepest
    canvas.label("outside", below, pens.NOTE, toward=[(0, -1)], clear_px=14)


def _break(canvas: Canvas, at: XY) -> None:
    zigzag = (-14j, -4j, 5 - 2j, -5 + 2j, 4j, 14j)
    canvas.overlay([canvas.px(at) + step for step in zigzag], pens.THIN)
