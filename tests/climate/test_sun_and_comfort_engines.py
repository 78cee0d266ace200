"""The sun's path, shadows on a window, and the adaptive band, against outside values."""

import json
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import shapely
from comfort_by_library import adaptive
from hypothesis import given, settings
from hypothesis import strategies as st

from builtbench.engines import comfort
from builtbench.engines.facades import on_wall, walls_round
from builtbench.engines.shading import Blade, Opening, sunlit_share
from builtbench.engines.solar import SunPositions, sun_positions
from builtbench.engines.sunpath import refracted, sun_path
from builtbench.model.site import Location

TABLE = Path(__file__).parents[3] / "shared/reference/comfort/ts_adaptive_ashrae.json"

locations = st.builds(
    Location,
    latitude_deg=st.floats(-90, 90),
    longitude_deg=st.floats(-180, 180),
    utc_offset_h=st.integers(-48, 56).map(lambda quarters: quarters / 4),
)
# On a coarse grid, so that edges often coincide.
places = st.integers(-4, 12).map(lambda quarters: quarters / 4)
blades = st.builds(
    lambda way, at, a, b, depth: Blade((a, at)[::way], (b, at)[::way], abs(depth)),
    st.sampled_from([1, -1]),
    *[places] * 4,
)
suns = st.tuples(st.integers(-8, 8), st.integers(1, 4), st.integers(1, 8))


def vectors(sun):
    return np.array(on_wall(sun, 0))


def test_the_path_passes_through_the_example_in_the_nrel_report():
    """Its 50.11162° includes 0.01633° of refraction, at 820 hPa and 11 °C."""
    golden = Location(latitude_deg=39.742476, longitude_deg=-105.1786, utc_offset_h=-7)
    path = sun_path(golden, date(2003, 10, 17))
    sun = path.at(12 + 30.5 / 60)
    assert 90 - sun.altitude_deg == pytest.approx([50.11162 + 0.01633], abs=0.002)
    assert sun.azimuth_deg == pytest.approx([194.34024], abs=0.002)


@settings(max_examples=30)
@given(locations, st.dates(date(2024, 1, 1), date(2026, 12, 31)))
def test_the_path_stays_with_spa_all_day_anywhere(location, day):
    place, hours = tuple(location.model_dump().values()), np.arange(-1, 25.1, 0.25)
    sun = sun_path(location, day).at(hours)
    for ours, pressure_hpa, within_deg in ((sun, 0, 0.01), (refracted(sun), 1013.25, 0.012)):
        theirs = sun_positions(*place, day, hours, pressure_hpa=pressure_hpa)
        apart_deg = np.degrees(np.linalg.norm(vectors(ours) - vectors(theirs), axis=0))
        assert apart_deg[np.abs(sun.altitude_deg + 0.83) > 0.05].max(initial=0) < within_deg


def test_right_and_left_are_as_seen_from_outside():
    south = min(
        walls_round(((0, 0), (0, 5), (8, 5), (8, 0)), (), 3), key=lambda w: w.point_at(1, 1)[1]
    )
    assert (south.start, south.end, south.azimuth_deg(0)) == ((0, 0), (8, 0), 180)
    morning = on_wall(SunPositions(np.array([30.0]), np.array([135.0])), 180)
    assert morning.sideways_deg == pytest.approx([45])
    assert morning.profile_deg == pytest.approx([39.2315], abs=1e-4)


@given(st.lists(blades, max_size=5), suns, st.sampled_from([0, 0.25]))
def test_the_sunlit_share_is_that_of_a_general_overlay(plates, sun, reveal_m):
    shift = np.array([sun[0], sun[2]]) / sun[1]
    glass = np.array([(0, 0), (2, 0), (2, 1.5), (0, 1.5)])
    light = shapely.Polygon(glass) & shapely.Polygon(glass - shift * reveal_m)
    for start, end, depth_m in plates:
        roots = np.array([start, end]) - shift * reveal_m
        shadow = shapely.MultiPoint([*roots, *(roots - shift * depth_m)]).convex_hull
        if shadow.area > 1e-9 and light.area > 1e-9:
            light = (light - shadow).buffer(0)
    assert sunlit_share(Opening(2, 1.5, reveal_m), plates, sun) == pytest.approx(
        light.area / 3, abs=1e-8
    )


@pytest.mark.parametrize("sun", [(1, 0, 1), (0, -1, 1), (0, 1, 0), (0, 1, -1)])
def test_no_sun_comes_from_behind_the_wall_or_below_the_horizon(sun):
    assert sunlit_share(Opening(1, 1), [], sun) == 0


def ours(air_c, radiant_c, prevailing_c, speed_m_s):
    operative_c = comfort.operative_c(air_c, radiant_c, speed_m_s)
    rise_k, holds = (
        comfort.breeze_allowance_k(speed_m_s, operative_c),
        comfort.applies(prevailing_c),
    )
    found = {"tmp_cmf": comfort.neutral_c(prevailing_c) if holds else None}
    for share in (80, 90):
        band = comfort.band(prevailing_c, share, rise_k)
        found[f"tmp_cmf_{share}_low"], found[f"tmp_cmf_{share}_up"] = (
            band if holds else (None, None)
        )
        found[f"acceptability_{share}"] = holds and not band.excess_k(operative_c)
    return found


@pytest.mark.skipif(not TABLE.exists(), reason="the table of adaptive-comfort cases is not here")
def test_the_published_table_of_adaptive_cases():
    table = json.loads(TABLE.read_text())
    assert len(table["data"]) == 11
    for case in table["data"]:
        is_imperial = case["inputs"].get("units") == "ip"
        inputs = np.broadcast_arrays(
            *(case["inputs"][n] for n in ("tdb", "tr", "t_running_mean", "v"))
        )
        for place, (*temperatures, speed) in enumerate(np.reshape(inputs, (4, -1)).T.tolist()):
            if is_imperial:
                temperatures, speed = [(f - 32) / 1.8 for f in temperatures], speed * 0.3048
            found = ours(*temperatures, speed)
            for name, values in case["outputs"].items():
                expected = values[place] if isinstance(values, list) else values
                if isinstance(expected, float):
                    value = found[name] * 1.8 + 32 if is_imperial else found[name]
                    assert value == pytest.approx(expected, abs=table["tolerance"]["tmp_cmf"])
                else:
                    assert found[name] == expected


@pytest.mark.system
def test_pythermalcomfort_agrees_on_a_thousand_rooms():
    rng = np.random.default_rng(0)
    air, radiant, prevailing = rng.uniform((15, 15, 6), (36, 36, 37), (1000, 3)).T
    speed = rng.choice([0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 1.2, 1.5], 1000)
    theirs = adaptive(air, radiant, prevailing, speed)
    for place, case in enumerate(zip(air, radiant, prevailing, speed, strict=True)):
        found = ours(*case)
        if found["tmp_cmf"] is None:
            assert np.isnan(theirs.tmp_cmf[place])
        else:
            assert {name: float(value) for name, value in found.items()} == pytest.approx(
                {name: float(theirs[name][place]) for name in found}
            )
