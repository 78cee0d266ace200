"""Shortest routes to an exit, and the point from which that route is longest."""

from builtbench.families.building import remote_point, routes
from builtbench.families.building.siting import SITING
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="circulation",
    track="building",
    version=1,
    generator=PLANS,
    questions=[*routes.QUESTIONS, *remote_point.QUESTIONS, SITING],
    tags=("circulation", "egress"),
)
