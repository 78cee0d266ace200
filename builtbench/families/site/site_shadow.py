"""Shadows of a proposed scheme, and the sun that its neighbours lose."""

from builtbench.families.question import Family
from builtbench.families.site.storey_plan import STOREY_PLAN
from builtbench.families.site.sunlight.cast import SHADOW_FALL
from builtbench.families.site.sunlight.gardens import GARDEN_SHADE
from builtbench.families.site.sunlight.height import TALLEST_BLOCK
from builtbench.families.site.sunlight.hours import SUN_LOST
from builtbench.generate.sites import SITES

FAMILY = Family(
    name="site_shadow",
    track="site",
    version=1,
    generator=SITES,
    questions=[SHADOW_FALL, GARDEN_SHADE, SUN_LOST, TALLEST_BLOCK, STOREY_PLAN],
)
