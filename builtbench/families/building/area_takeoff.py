"""Areas taken off a plan: rooms, net and gross, the envelope, glazing and rival extensions."""

from builtbench.families.building.area_envelope import ENVELOPE, WINDOW_TO_WALL
from builtbench.families.building.area_floors import NET_GROSS, ROOM_AREA
from builtbench.families.building.area_schemes import COMPARE_SCHEMES
from builtbench.families.building.demises import DEMISES
from builtbench.families.question import Family
from builtbench.generate.plans import PLANS

FAMILY = Family(
    name="area_takeoff",
    track="building",
    version=1,
    generator=PLANS,
    questions=[ROOM_AREA, NET_GROSS, ENVELOPE, WINDOW_TO_WALL, COMPARE_SCHEMES, DEMISES],
)
