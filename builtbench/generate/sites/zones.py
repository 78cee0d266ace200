"""Seeded zoning rules, in metres. No storey's top comes near a height at which a rule changes."""

from random import Random

from builtbench.engines.zoning import storey_tops_m
from builtbench.generate.sites.frames import to_step
from builtbench.model.site import EdgeKind, Site
from builtbench.model.terms import Difficulty
from builtbench.model.zoning import Setbacks, SkyPlane, StepBack, Zoning

_STOREYS = {"easy": (2, 6), "medium": (3, 7), "hard": (3, 8), "expert": (4, 9)}


def draw_setbacks(difficulty: Difficulty, rng: Random) -> Setbacks:
    step = 1 if difficulty == "easy" else 0.5
    front_m = to_step(rng.uniform(4, 7), step)
    return Setbacks(
        front=front_m,
        flank=to_step(rng.uniform(2.6, front_m - 0.6), step),
        side=to_step(rng.uniform(1.4, 3.2), step),
        rear=to_step(rng.uniform(4, 8), step),
    )


def draw_zoning(difficulty: Difficulty, rng: Random, storeys: int | None = None) -> Zoning:
    """Setbacks and heights alone."""
    upper_m = rng.choice((3, 3.5) if difficulty == "easy" else (3, 3.1, 3.2, 3.3, 3.4, 3.6))
    ground_m = upper_m if difficulty == "easy" else rng.choice((4, 4.2, 4.5, 4.8, 5))
    top_m = ground_m + upper_m * ((storeys or rng.randint(*_STOREYS[difficulty])) - 1)
    return Zoning(
        setbacks=draw_setbacks(difficulty, rng),
        height=to_step(top_m + rng.uniform(0.5, upper_m - 0.5), 0.5),
        ground_storey=ground_m,
        upper_storey=upper_m,
    )


def street_kinds(site: Site) -> tuple[EdgeKind, ...]:
    return kinds_among(site, "front", "flank")


def kinds_among(site: Site, *kinds: EdgeKind) -> tuple[EdgeKind, ...]:
    present = {edge.kind for edge in site.parcel}
    return tuple(kind for kind in kinds if kind in present)


def with_step_back(zoning: Zoning, kinds: tuple[EdgeKind, ...], rng: Random) -> Zoning:
    """It holds at least the top storey, and never the lowest two. It needs three storeys."""
    if not kinds:
        return zoning
    below_m = rng.choice(storey_tops_m(zoning)[1:-1])
    step = StepBack(
        kinds=kinds,
        above=to_step(below_m + rng.uniform(0.5, zoning.upper_storey - 0.5), 0.5),
        extra=rng.choice((3, 3.5, 4, 4.5) if "side" in kinds else (3, 4, 5, 6)),
    )
    return zoning.model_copy(update={"step_backs": (*zoning.step_backs, step)})


def with_sky_plane(zoning: Zoning, kinds: tuple[EdgeKind, ...], rng: Random) -> Zoning:
    """It cuts into the top two or three storeys, unless it would have to start below 3 m."""
    if not kinds:
        return zoning
    setback_m, top_m = getattr(zoning.setbacks, kinds[0]), storey_tops_m(zoning)[-1]
    meets_the_wall_m = top_m - zoning.upper_storey * rng.uniform(1.5, 3)
    slopes = [slope for slope in (1, 1.25, 1.5, 2) if meets_the_wall_m - slope * setback_m >= 3]
    slope = rng.choice(slopes or [1])
    start_m = max(round(meets_the_wall_m - slope * setback_m), 3)
    plane = SkyPlane(kinds=kinds, start=start_m, rise_per_run=slope)
    return zoning.model_copy(update={"sky_planes": (*zoning.sky_planes, plane)})
