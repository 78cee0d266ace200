"""Reading a climate, and the adaptive model of thermal comfort."""

from builtbench.families.climate.capstones.summer_timetable import SUMMER_TIMETABLE
from builtbench.families.climate.comfort.band import COMFORT_BAND
from builtbench.families.climate.comfort.hours import HOURS_OUTSIDE
from builtbench.families.climate.comfort.reading import READ_CLIMATE
from builtbench.families.climate.weather import WEATHER
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="adaptive_comfort",
    track="climate",
    version=1,
    generator=PLANS,
    option=WEATHER,
    questions=[READ_CLIMATE, COMFORT_BAND, HOURS_OUTSIDE, SUMMER_TIMETABLE],
    standards=("ASHRAE 55",),
)
