"""What a package needs to add a family. See docs/adding-a-family.md."""

from builtbench.families.calculation.family import calculation
from builtbench.families.prompts import template
from builtbench.families.question import Family, Question, Threshold, WrongMethod
from builtbench.fields.base import Effect
from builtbench.fields.design import Constraint, Design
from builtbench.fields.measures import Azimuth, Number, Point
from builtbench.fields.names import Element, ElementSet, Ranking, Route, Verdict
from builtbench.generate.seeds import Generator

__all__ = [
    "Azimuth",
    "Constraint",
    "Design",
    "Effect",
    "Element",
    "ElementSet",
    "Family",
    "Generator",
    "Number",
    "Point",
    "Question",
    "Ranking",
    "Route",
    "Threshold",
    "Verdict",
    "WrongMethod",
    "calculation",
    "template",
]
