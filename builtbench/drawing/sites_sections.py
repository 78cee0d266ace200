"""Diagrams in section of the zoning rules that change with height. They show no building."""

from shapely import Polygon

from builtbench.drawing import pens
from builtbench.drawing.canvas import Canvas
from builtbench.drawing.dimensions import dimension, figure
from builtbench.drawing.sheet import Sheet
from builtbench.model.zoning import SkyPlane, StepBack, Zoning

_PANEL, _HIGH, _DEEP = 30, 20, 20
"""In the diagram's own units."""
_TURN = 9
"""The height at which each rule begins."""


def rule_sections(zoning: Zoning, units: str) -> list[Sheet]:
    """One sheet, or none if there is no step-back or sky-exposure plane."""
    rules: list[StepBack | SkyPlane] = [*zoning.step_backs, *zoning.sky_planes]
    if not rules:
        return []
    spare = max(3 - len(rules), 0) * _PANEL / 2
    canvas = Canvas(
        "Zoning rules in section",
        (-6 - spare, -5, len(rules) * _PANEL - 8 + spare, _HIGH + 2),
        None,
        margin_px=30,
        notes=[
            "Not to scale. Each diagram shows one rule, at right angles to an edge. "
            "Nothing may be built where it is hatched. The other rules apply as well."
        ],
    )
    for place, rule in enumerate(rules):
        x = place * _PANEL
        limit = (
            _step(canvas, x, rule, units)
            if isinstance(rule, StepBack)
            else _plane(canvas, x, rule, units)
        )
        canvas.hatch(Polygon([*limit, (x, _HIGH), (x, limit[0][1])]))
        canvas.line(limit, pens.ASKED)
        canvas.line([(x - 3, 0), (x + _DEEP, 0)], pens.HEAVY)
        canvas.line([(x, -1), (x, _HIGH + 0.5)], pens.BOUNDARY)
        canvas.label("edge", (x, _HIGH + 0.5), toward=[(0, 1)])
        canvas.along("ground floor", (x + 11, 0), (x + _DEEP, 0), pens.TEXT, sides=(1,))
        name = "Step-back" if isinstance(rule, StepBack) else "Sky-exposure plane"
        lines = [(name, pens.NAME), (f"{' or '.join(rule.kinds)} edges", pens.TEXT)]
        canvas.label(lines, (x + _DEEP / 2, -2), toward=[(0, -1)])
    return [canvas.finish()]


def _step(canvas: Canvas, x: float, rule: StepBack, units: str) -> list[tuple[float, float]]:
    near, far = x + 5, x + 11
    dimension(canvas, (x, 0), (x, _TURN), 24, f"{figure(rule.above, units)} {units}")
    canvas.line([(x, _TURN), (near, _TURN)], pens.WITNESS)
    dimension(canvas, (x, 3), (near, 3), text="setback")
    dimension(canvas, (near, _TURN), (far, _TURN), -22, f"{figure(rule.extra, units)} {units}")
    return [(near, 0), (near, _TURN), (far, _TURN), (far, _HIGH)]


def _plane(canvas: Canvas, x: float, rule: SkyPlane, units: str) -> list[tuple[float, float]]:
    dimension(canvas, (x, 0), (x, _TURN), 24, f"{figure(rule.start, units)} {units}")
    low, corner, high = (x + 4, _TURN + 4), (x + 8, _TURN + 4), (x + 8, _TURN + 8)
    canvas.line([low, corner, high], pens.DIMENSION)
    canvas.label("run 1", (x + 6, _TURN + 4), pens.FIGURE, toward=[(0, -1)])
    canvas.label(f"rise {rule.rise_per_run:.14g}", (x + 8, _TURN + 6), pens.FIGURE, toward=[(1, 0)])
    return [(x, _TURN), (x + _HIGH - _TURN, _HIGH)]
