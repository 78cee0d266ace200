"""Overhangs and fins: how deep they must be, and how much of a window they shade."""

from builtbench.families.climate.capstones.facade_shading import FACADE_SHADING
from builtbench.families.climate.shades.fraction import SHADED_FRACTION
from builtbench.families.climate.shades.noon import NOON_DEPTH
from builtbench.families.climate.shades.profile import PROFILE_DEPTH
from builtbench.families.climate.weather import WEATHER
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="overhang",
    track="climate",
    version=1,
    generator=PLANS,
    option=WEATHER,
    questions=[NOON_DEPTH, PROFILE_DEPTH, SHADED_FRACTION, FACADE_SHADING],
)
