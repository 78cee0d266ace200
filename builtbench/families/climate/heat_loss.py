"""Steady heat loss: U-values, a building's coefficient, its demand, and what to upgrade."""

from builtbench.families.climate.capstones.retrofit_package import RETROFIT_PACKAGE
from builtbench.families.climate.heat.build_up import U_VALUE
from builtbench.families.climate.heat.losses import COEFFICIENT, DEMAND
from builtbench.families.climate.heat.upgrades import BEST_UPGRADE
from builtbench.families.climate.weather import WEATHER
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="heat_loss",
    track="climate",
    version=1,
    generator=PLANS,
    questions=[U_VALUE, COEFFICIENT, DEMAND, BEST_UPGRADE, RETROFIT_PACKAGE],
    option=WEATHER,
)
