"""One flight of a stair, in elevation and, below it, in plan.

x runs up the flight from its lowest riser. In the elevation, y is the level.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from builtbench.drawing import dimensions, pens
from builtbench.drawing.canvas import Canvas
from builtbench.engines.flights import PitchLine
from builtbench.model.records import XY
from builtbench.model.units import METRES_IN

_BEYOND_M = 0.7
_PLAN_GAP_M = 0.85


@dataclass(frozen=True)
class FlightSheet:
    """`line` is in the drawing's units."""

    canvas: Canvas
    line: PitchLine
    middle: float
    """The y of the plan's centre line."""

    def in_plan(self, at: XY) -> XY:
        along, left = self.line.locate(at)
        return along, self.middle + left


def flight_sheet(
    title: str,
    line: PitchLine,
    units: str,
    *,
    drop: float | None = None,
    floor: float | None = None,
    top: float = -1e10,
    with_plan: bool = True,
    notes: Sequence[str] = (),
) -> FlightSheet:
    """`drop` is how far the underside is below the pitch line, `floor` a level to draw under the
    flight, and `top` one that must be in view."""
    metres, risers = METRES_IN[units], round(line.length_m / line.going_m) + 1
    foot, head = line.first_nosing_m - line.riser_m, line.level(line.length_m)
    drop, beyond = drop or line.riser_m + 0.17 / metres, _BEYOND_M / metres
    base = foot - 0.15 / metres if floor is None else max(foot - 0.15 / metres, floor)
    lowest = min(base, base if floor is None else floor)
    middle = lowest - _PLAN_GAP_M / metres - line.width_m / 2
    bottom = middle - line.width_m / 2 if with_plan else lowest
    canvas = Canvas(
        title,
        (-beyond, bottom, line.length_m + beyond, max(top, head)),
        units,
        margin_px=100,
        notes=[dimensions.units_note(units), *notes],
    )
    steps = [
        (k * line.going_m, foot + (k + up) * line.riser_m) for k in range(risers) for up in (0, 1)
    ]
    under = [
        (line.length_m, head - drop),
        (max((base - line.level(0) + drop) / line.slope, 0), base),
    ]
    landing = [(line.length_m + beyond, head), (line.length_m + beyond, head - drop)]
    canvas.polygon([(0, base), *steps, *landing, *under], pens.MASS)
    for along, level in ((-beyond, foot), (line.length_m + beyond, head)):
        canvas.line([(min(max(along, 0), line.length_m), level), (along, level)], pens.HEAVY)
        dimensions.level(canvas, (along, level), dimensions.signed(level, units))
    if floor is not None:
        canvas.line([(-beyond, floor), (line.length_m + beyond, floor)], pens.HEAVY)
        dimensions.level(canvas, (line.length_m + beyond, floor), dimensions.signed(floor, units))
    if with_plan:
        sides = middle - line.width_m / 2, middle + line.width_m / 2
        for k in range(risers):
            canvas.line([(k * line.going_m, side) for side in sides], pens.THIN)
        for side in sides:
            canvas.line([(0, side), (line.length_m, side)], pens.MEDIUM)
        canvas.circle((0, middle), 3)
        canvas.arrow([(0, middle), (line.length_m, middle)])
        canvas.label("UP", (0, middle), toward=[(-1, 0)])
        dimensions.dimension(canvas, (line.length_m, sides[0]), (line.length_m, sides[1]), -40)
        dimensions.dimension(canvas, (0, sides[0]), (line.length_m, sides[0]), -62)
    return FlightSheet(canvas, line, middle)
