"""What the questions that measure a plan share: their own points and lengths, and their text."""

from pathlib import Path
from random import Random
from typing import Any

from builtbench.families.building.plan_text import PlanGiven
from builtbench.families.prompts import template
from builtbench.model.plan import Plan
from builtbench.model.plan_index import index_of
from builtbench.model.records import XY
from builtbench.model.units import restated


def drawn(plan: Plan, length_m: float) -> float:
    """A length as this plan would state it."""
    return restated(length_m, plan.units) + 0.0


def drawn_point(plan: Plan, at_m: XY) -> XY:
    return drawn(plan, at_m[0]), drawn(plan, at_m[1])


def labels(word: str, count: int, rng: Random) -> list[str]:
    """Ids whose order says nothing."""
    return [f"{word}{number}" for number in rng.sample(range(10, 100), count)]


def task_text(name: str, given: PlanGiven, building: str, **values: Any) -> str:
    """The building's text, then the task in `measuring_prompts/NAME.md.jinja`."""
    path = Path(__file__).with_name("measuring_prompts") / f"{name}.md.jinja"
    task = template(path).render(given=given, unit=given.plan.units, **values)
    return f"{building.strip()}\n\n{task}".lstrip()


def storey_run(plan: Plan, count: int, rng: Random) -> list[str]:
    """Consecutive storeys from the lowest up: `count` of them, or all that there are."""
    storeys = list(index_of(plan).storeys)
    lowest = rng.randint(0, max(len(storeys) - count, 0))
    return storeys[lowest : lowest + count]
