"""Where the sun is, and which facades and rooms it reaches."""

from builtbench.families.climate.capstones.terrace_canopies import TERRACE_CANOPIES
from builtbench.families.climate.sunshine.angles import SUN_ANGLES
from builtbench.families.climate.sunshine.hours import SUN_HOURS
from builtbench.families.climate.sunshine.sunlit import SUNLIT_ROOMS
from builtbench.families.climate.sunshine.terms import SUN_TERMS
from builtbench.families.climate.weather import WEATHER
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="sun_position",
    track="climate",
    version=1,
    generator=PLANS,
    option=WEATHER,
    questions=[SUN_TERMS, SUN_ANGLES, SUNLIT_ROOMS, SUN_HOURS, TERRACE_CANOPIES],
)
