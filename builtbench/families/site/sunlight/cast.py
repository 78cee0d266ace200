"""Level 3: where shadows fall at one moment, and what they cover."""

import math
from functools import lru_cache
from itertools import compress, islice
from random import Random

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from builtbench.drawing.sheet import Sheet
from builtbench.drawing.sites import Fixed, SitePlan
from builtbench.engines.land import merged, without
from builtbench.engines.shadows import Prism, shade_on, shaded_by, shadow, shadow_offset
from builtbench.families.question import Answers, Question, Threshold, WrongMethod
from builtbench.families.site.setting_out import Form, in_units_of, metric, parcel_of
from builtbench.families.site.site_sheets import site_drawing
from builtbench.families.site.site_text import trimmed
from builtbench.families.site.sunlight import scene, sheets
from builtbench.families.site.sunlight.scene import Block, Scene, Sun, prisms
from builtbench.fields import AnyField
from builtbench.fields.measures import Number, Point
from builtbench.fields.names import ElementSet
from builtbench.model.records import XY, Id, remembered
from builtbench.model.restating import in_metres
from builtbench.model.site import Location, Site
from builtbench.model.terms import Difficulty, Key

_LOWEST_DEG, _HIGHEST_DEG = 15, 65
_TOLERANCE = 0.02
_LEAST_M2 = 25
_NOTICED_M2 = 5
"""A garden is listed if it loses more than this."""
_NOTICE_TOLERANCE_M2 = 1
_TIMES_TRIED = 3
_MOMENTS_SCREENED = 60
_CORNERS_SCREENED = 4

_FALL_FORMS: dict[Difficulty, tuple[Form, ...]] = {
    "easy": ("rectangle",),
    "medium": ("L",),
    "hard": ("L", "rectangle"),
    "expert": ("U", "L", "rectangle"),
}
_GARDEN_FORMS: dict[Difficulty, tuple[Form, ...]] = {
    **_FALL_FORMS,
    "medium": ("rectangle", "rectangle"),
    "hard": ("L", "L", "rectangle"),
}


class Fall(Scene, frozen=True):
    sun: Sun
    block: Id
    corner: XY
    beyond_parcel: bool
    """Whether the area outside the parcel is asked for too."""


class GardenShade(Scene, frozen=True):
    sun: Sun
    existing: bool
    """Whether what the neighbours already shade is left out."""


@lru_cache(maxsize=64)
def _moments(location: Location) -> list[tuple[str, Sun]]:
    return [
        (day, sun)
        for day, suns in scene.winter_days(location)
        for sun in suns
        if _LOWEST_DEG <= sun.altitude_deg <= _HIGHEST_DEG
    ]


def _exceeds(mistaken: Key, area_m2: float) -> bool:
    return bool(mistaken["area_m2"] > area_m2 * (1 + 3 * _TOLERANCE))


def _ask_fall(subject: Site, difficulty: Difficulty, rng: Random) -> Fall | None:
    site = in_metres(subject)
    if not (site.location and (moments := _moments(site.location))):
        return None
    blocks = scene.proposed(site, _FALL_FORMS[difficulty], rng, skew=difficulty == "expert")
    if not blocks:
        return None
    for day, sun in rng.choices(moments, k=_TIMES_TRIED):
        x, y = shadow_offset(1, sun.altitude_deg, sun.azimuth_deg, site.north_deg)
        # The farthest of all is on the shadow's outline, so it lands on open ground.
        _, block, corner = max(
            ((at[0] + x * each.height) * x + (at[1] + y * each.height) * y, each.id, at)
            for each in blocks
            for at in each.footprint
        )
        given = Fall(
            site=trimmed(site, "location"),
            blocks=tuple(each.model_copy(update={"base": 0}) for each in blocks),
            day=day,
            sun=sun,
            block=block,
            corner=corner,
            beyond_parcel=difficulty == "expert",
        )
        key, added = _fall(given), _shadows_added(given)
        overlapping = not added or _exceeds(added, key["area_m2"])
        if overlapping and min(key["area_m2"], key.get("beyond_m2", math.inf)) > _LEAST_M2:
            return in_units_of(subject, given)
    return None


def _cast(given: Scene, altitude_deg: float, azimuth_deg: float) -> list[BaseGeometry]:
    return [
        shadow(Prism(each.footprint, each.height), altitude_deg, azimuth_deg, given.site.north_deg)
        for each in given.blocks
    ]


@remembered
def _shadows(given: Fall) -> list[BaseGeometry]:
    return _cast(given, given.sun.altitude_deg, given.sun.azimuth_deg)


@remembered
def _footprints_m2(given: Fall) -> float:
    return sum(shapely.Polygon(block.footprint).area for block in given.blocks)


def _tip(given: Fall, altitude_deg: float, azimuth_deg: float) -> Key:
    height = {block.id: block.height for block in given.blocks}[given.block]
    x, y = shadow_offset(height, altitude_deg, azimuth_deg, given.site.north_deg)
    return {"tip": [given.corner[0] + x, given.corner[1] + y]}


def _areas(given: Fall, shadows: list[BaseGeometry]) -> Key:
    shade = merged(shadows)
    key = {"area_m2": shade.area - _footprints_m2(given)}
    if given.beyond_parcel:
        key["beyond_m2"] = without(shade, parcel_of(given.site)).area
    return key


@remembered
def _fall(given: Fall) -> Key:
    tip = _tip(given, given.sun.altitude_deg, given.sun.azimuth_deg)
    return tip | _areas(given, _shadows(given))


def _fall_under(given: Fall, altitude_deg: float, azimuth_deg: float) -> Key:
    shadows = _cast(given, altitude_deg, azimuth_deg)
    return _tip(given, altitude_deg, azimuth_deg) | _areas(given, shadows)


def _shadows_added(given: Fall) -> Key | None:
    if len(given.blocks) == 1:
        return None
    return {"area_m2": sum(each.area for each in _shadows(given)) - _footprints_m2(given)}


def _hulls(given: Fall) -> Key | None:
    if all(len(block.footprint) == 4 for block in given.blocks):
        return None
    return _areas(given, [shapely.GeometryCollection(_shadows(given)).convex_hull])


def _fall_fields(given: Fall) -> tuple[AnyField, ...]:
    fields = (
        Point(name="tip", meaning="where that corner's shadow falls", unit="m", absolute=0.3),
        Number(name="area_m2", meaning="the ground in shadow", unit="m²", relative=_TOLERANCE),
        Number(
            name="beyond_m2",
            meaning="the part of it outside the parcel",
            unit="m²",
            relative=_TOLERANCE,
            absolute=1,
        ),
    )
    return fields if given.beyond_parcel else fields[:2]


def _sheet_azimuth_deg(given: Fall | GardenShade) -> float:
    """The azimuth that puts the sun where it would be if north were up the sheet."""
    return given.sun.azimuth_deg - given.site.north_deg


def _fall_marked(given: Fall, answers: Answers) -> Sheet:
    built = merged([shapely.Polygon(block.footprint) for block in given.blocks])
    return sheets.fall_picture(
        given, given.corner, without(merged(_shadows(given)), built), answers
    )


_FALL_PROMPT = scene.page("shadow_fall")

SHADOW_FALL: Question[Site, Fall] = Question(
    name="shadow_fall",
    summary="Where a roof corner's shadow falls, and how much ground the blocks shade",
    level=3,
    chance=0.05,
    given_type=Fall,
    ask=_ask_fall,
    solve=metric(_fall),
    prompt=_FALL_PROMPT,
    drawing=site_drawing(
        _FALL_PROMPT,
        lambda given: [sheets.level_plan(given, given.corner, parcel=given.beyond_parcel)],
        marked=_fall_marked,
    ),
    fields=_fall_fields,
    faults=scene.faults,
    wrong_methods=[
        WrongMethod(
            name="towards_the_sun",
            description="the shadow is drawn along the sun's azimuth, not away from it",
            solve=metric(lambda g: _tip(g, g.sun.altitude_deg, g.sun.azimuth_deg + 180)),
            affects=("tip",),
        ),
        WrongMethod(
            name="north_up_the_sheet",
            description="north is taken to be along +y",
            solve=metric(lambda g: _fall_under(g, g.sun.altitude_deg, _sheet_azimuth_deg(g))),
            affects=("tip",),
        ),
        WrongMethod(
            name="times_the_tangent",
            description="the height is multiplied by the altitude's tangent, not divided by it",
            solve=metric(lambda g: _fall_under(g, 90 - g.sun.altitude_deg, g.sun.azimuth_deg)),
            affects=("tip", "area_m2"),
        ),
        WrongMethod(
            name="footprints_counted",
            description="the ground under the blocks is counted as shadow",
            solve=metric(lambda g: {"area_m2": _fall(g)["area_m2"] + _footprints_m2(g)}),
            affects=("area_m2",),
        ),
        WrongMethod(
            name="convex_outline",
            description="one outline is drawn round the outermost corners, filling every recess",
            solve=metric(_hulls),
            affects=("area_m2",),
        ),
        WrongMethod(
            name="shadows_added",
            description="the blocks' shadows are added up where they overlap",
            solve=metric(_shadows_added),
            affects=("area_m2",),
        ),
    ],
    variants=scene.VARIANTS,
    left_out=scene.LEFT_OUT,
)


def _ask_garden_shade(subject: Site, difficulty: Difficulty, rng: Random) -> GardenShade | None:
    whole, existing = in_metres(subject), difficulty == "expert"
    site = scene.surroundings(whole)
    if not (site and site.gardens and site.location and (moments := _moments(site.location))):
        return None
    blocks = scene.proposed(
        whole, _GARDEN_FORMS[difficulty], rng, skew=difficulty in ("hard", "expert")
    )
    if not blocks:
        return None
    moments = rng.sample(moments, min(len(moments), _MOMENTS_SCREENED))
    promising = _promising(site, blocks, [sun for _, sun in moments], existing=existing)
    for day, sun in islice(compress(moments, promising), _TIMES_TRIED):
        given = GardenShade(
            site=site.model_copy(update={"windows": ()}),
            blocks=blocks,
            day=day,
            sun=sun,
            existing=existing,
        )
        area_m2 = _garden_shade(given)["area_m2"]
        if (
            area_m2 > _LEAST_M2
            and all(abs(t.measured - t.limit) > 3 * t.tolerance for t in _noticed(given))
            and ((gross := _existing_overlooked(given)) is None or _exceeds(gross, area_m2))
        ):
            return in_units_of(subject, given)
    return None


def _promising(
    site: Site, blocks: tuple[Block, ...], suns: list[Sun], *, existing: bool
) -> list[bool]:
    """Whether, going by its corners, some garden loses part of its sun at each time.

    With `existing`, a block's shadow must also run into a neighbour's.
    """
    solids = prisms((*blocks, *site.neighbours) if existing else blocks)
    angles, promising = np.array(scene.angles_of(suns)), np.zeros(len(suns), dtype=bool)
    for garden in site.gardens:
        corners = [(x, y, garden.level) for x, y in garden.outline[:_CORNERS_SCREENED]]
        hidden = np.array(
            [shaded_by(solids, at, angles[0], angles[1], site.north_deg) for at in corners]
        )
        new, old = hidden[:, : len(blocks)].any(axis=1), hidden[:, len(blocks) :].any(axis=1)
        promising |= (new & ~old).any(axis=0) & ((new & old) if existing else ~new).any(axis=0)
    return [bool(each) for each in promising]


def _losses(given: GardenShade, azimuth_deg: float, *, existing: bool) -> dict[str, BaseGeometry]:
    sun, losses = (given.sun.altitude_deg, azimuth_deg, given.site.north_deg), {}
    for garden in given.site.gardens:
        plane = garden.outline, garden.level
        lost = shade_on(*plane, prisms(given.blocks), *sun)
        if existing and lost.area:
            lost = without(lost, shade_on(*plane, prisms(given.site.neighbours), *sun))
        losses[garden.id] = lost
    return losses


def _losses_m2(given: GardenShade, azimuth_deg: float, *, existing: bool) -> dict[str, float]:
    return {
        name: lost.area for name, lost in _losses(given, azimuth_deg, existing=existing).items()
    }


@remembered
def _true_losses_m2(given: GardenShade) -> dict[str, float]:
    return _losses_m2(given, given.sun.azimuth_deg, existing=given.existing)


def _summed(losses_m2: dict[str, float]) -> Key:
    gardens = sorted(name for name, loss_m2 in losses_m2.items() if loss_m2 > _NOTICED_M2)
    return {"area_m2": sum(losses_m2.values()), "gardens": gardens}


def _garden_shade(given: GardenShade) -> Key:
    return _summed(_true_losses_m2(given))


@remembered
def _existing_overlooked(given: GardenShade) -> Key | None:
    if not given.existing:
        return None
    return _summed(_losses_m2(given, given.sun.azimuth_deg, existing=False))


def _whole_gardens(given: GardenShade) -> Key:
    touched = [each for each in given.site.gardens if each.id in _garden_shade(given)["gardens"]]
    return {"area_m2": sum(shapely.Polygon(garden.outline).area for garden in touched)}


def _noticed(given: GardenShade) -> list[Threshold]:
    return [
        Threshold(f"the loss to {name}", loss_m2, _NOTICED_M2, _NOTICE_TOLERANCE_M2)
        for name, loss_m2 in _true_losses_m2(given).items()
    ]


def _garden_plans(given: GardenShade) -> list[SitePlan]:
    fixed: list[Fixed] = ["gardens", "neighbours"] if given.existing else ["gardens"]
    return [sheets.scene_plan(given, *fixed)]


def _gardens_marked(given: GardenShade, answers: Answers) -> Sheet:
    lost = _losses(given, given.sun.azimuth_deg, existing=given.existing)
    shadows = _cast(given, given.sun.altitude_deg, given.sun.azimuth_deg)
    return sheets.gardens_picture(given, merged(shadows), list(lost.values()), answers)


_GARDEN_PROMPT = scene.page("garden_shade", "neighbours", "gardens")
_GARDEN_FIELDS = (
    Number(
        name="area_m2",
        meaning="the area that loses the sun, in all the gardens together",
        unit="m²",
        relative=_TOLERANCE,
        absolute=1,
    ),
    ElementSet(
        name="gardens",
        meaning=f"the gardens in each of which more than {_NOTICED_M2} m² loses the sun",
        needs=("area_m2",),
    ),
)

GARDEN_SHADE: Question[Site, GardenShade] = Question(
    name="garden_shade",
    summary="Which gardens a scheme's shadow covers at one moment, and how much of them",
    level=3,
    chance=0.06,
    given_type=GardenShade,
    ask=_ask_garden_shade,
    solve=metric(_garden_shade),
    prompt=_GARDEN_PROMPT,
    drawing=site_drawing(_GARDEN_PROMPT, _garden_plans, marked=_gardens_marked),
    fields=lambda given: _GARDEN_FIELDS,
    faults=scene.faults,
    thresholds=metric(_noticed),
    wrong_methods=[
        WrongMethod(
            name="north_up_the_sheet",
            description="north is taken to be along +y",
            solve=metric(
                lambda g: _summed(_losses_m2(g, _sheet_azimuth_deg(g), existing=g.existing))
            ),
            affects=("area_m2",),
        ),
        WrongMethod(
            name="whole_gardens",
            description="the whole of each garden that the shadow reaches is counted",
            solve=metric(_whole_gardens),
            affects=("area_m2",),
        ),
        WrongMethod(
            name="existing_shade_counted",
            description="ground that a neighbour already shades is counted as lost",
            solve=metric(_existing_overlooked),
            affects=("area_m2",),
        ),
    ],
    variants=scene.VARIANTS,
    left_out=scene.LEFT_OUT,
)
