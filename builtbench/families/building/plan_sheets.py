"""The sheets that go with `plan_text(..., drawn=True)`, and the pictures of answers about plans."""

from collections.abc import Collection, Sequence
from typing import Any

from builtbench.drawing import pens
from builtbench.drawing.canvas import Canvas
from builtbench.drawing.plans import Lettering, plan_sheets, small_plan
from builtbench.drawing.roof_plans import roof_plan
from builtbench.drawing.sheet import Sheet
from builtbench.families.building.plan_text import Part, PlanGiven
from builtbench.families.question import Answers
from builtbench.model.plan import Plan
from builtbench.model.plan_index import index_of
from builtbench.model.records import XY


def sheets_showing(
    given: PlanGiven,
    *parts: Part,
    storeys: Collection[str] | None = None,
    axes: bool = False,
    **more: Any,
) -> list[Sheet]:
    """`more` is passed to `plan_sheets`."""
    shown = set(parts)
    lettering = Lettering(
        dimensions=bool(shown & {"outlines", "footprints"}),
        links=bool(shown & {"links", "link_positions", "stairs"}),
        windows=bool(shown & {"windows", "window_sizes"}),
        levels="levels" in shown,
        axes=axes,
    )
    sheets = plan_sheets(given.plan, lettering, storeys=storeys, **more)
    return [*sheets, roof_plan(given.plan)] if "roofs" in shown and given.plan.roofs else sheets


def point_mark(canvas: Canvas, name: str, at: XY) -> None:
    canvas.cross(at)
    canvas.label(name, at, pens.ASKED_NAME, clear_px=8)


def spaces_marked(plan: Plan, right: Collection[str], model: Collection[str]) -> Sheet | None:
    """On the storey where the two answers differ most."""
    index = index_of(plan)
    differing = [index.spaces[one].storey for one in {*right} ^ {*model} if one in index.spaces]
    if not differing:
        return None
    storey = max(index.storeys, key=differing.count)
    canvas = small_plan(
        plan, storey, f"Storey {storey}", ["Green: right. Red, dashed: as answered."]
    )
    for ids, pen in ((right, pens.RIGHT_AREA), (model, pens.MODEL_AREA)):
        for space in index.on_storey[storey]:
            if space.id in ids:
                canvas.polygon(space.outline, pen, space.holes)
    return canvas.finish()


def named_spaces_marked(given: PlanGiven, answers: Answers) -> Sheet | None:
    """For any question that is answered with spaces' ids."""

    def named(values: Sequence[Any]) -> list[str]:
        listed = [
            one for value in values for one in (value if isinstance(value, list) else [value])
        ]
        return [one for one in listed if isinstance(one, str)]

    wrong = [name for name, value in answers.model.items() if value != answers.right[name]]
    right, model = ([of[name] for name in wrong] for of in (answers.right, answers.model))
    return spaces_marked(given.plan, named(right), named(model))
