"""Designs that are checked for how they perform: a window's shading, and a room's lighting."""

from builtbench.families.climate import luminaire_layout
from builtbench.families.climate.capstones.gallery_lighting import GALLERY_LIGHTING
from builtbench.families.climate.shades.design import SHADING
from builtbench.families.climate.weather import WEATHER
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="performance_design",
    track="climate",
    version=1,
    generator=PLANS,
    option=WEATHER,
    questions=[SHADING, luminaire_layout.QUESTION, GALLERY_LIGHTING],
)
