from datetime import date

import numpy as np
import pandas as pd
import pytest
from pvlib.solarposition import ephemeris

from builtbench.engines.solar import mean_noon_h, sun_positions

PLACES = {
    "Sydney": (-33.87, 151.21, 10),
    "Kathmandu": (27.72, 85.32, 5.75),
    "St John's": (47.56, -52.71, -3.5),
    "Apia": (-13.83, -171.76, 13),
    "Tromsø": (69.65, 18.96, 1),
}


def test_the_example_in_the_nrel_report():
    sun = sun_positions(
        39.742476,
        -105.1786,
        -7,
        date(2003, 10, 17),
        12 + 30.5 / 60,
        elevation_m=1830.14,
        pressure_hpa=820,
        temperature_c=11,
    )
    assert 90 - sun.altitude_deg == pytest.approx([50.11162], abs=1e-5)
    assert sun.azimuth_deg == pytest.approx([194.34024], abs=1e-5)


@pytest.mark.filterwarnings("ignore:DatetimeIndex.dayofyear")
@pytest.mark.parametrize("place", PLACES)
def test_another_ephemeris_agrees_through_a_year_of_clock_times(place):
    latitude, longitude, offset_h = PLACES[place]
    clock_h = np.arange(0, 365 * 24, 37.25)
    times = pd.Timestamp("2025-01-01", tz="UTC") + pd.to_timedelta(clock_h - offset_h, unit="h")
    other = ephemeris(times, latitude, longitude)
    sun = sun_positions(latitude, longitude, offset_h, date(2025, 1, 1), clock_h, pressure_hpa=0)
    turn_deg = (sun.azimuth_deg - other.azimuth + 180) % 360 - 180
    assert np.abs(sun.altitude_deg - other.elevation).max() < 0.02
    assert np.abs(turn_deg * np.cos(np.radians(sun.altitude_deg))).max() < 0.02


@pytest.mark.parametrize("place", PLACES)
def test_the_sun_is_highest_near_mean_noon(place):
    latitude, longitude, offset_h = PLACES[place]
    clock_h = np.arange(0, 24, 1 / 60)
    sun = sun_positions(latitude, longitude, offset_h, date(2025, 11, 3), clock_h)
    highest_h = clock_h[sun.altitude_deg.argmax()]
    assert highest_h == pytest.approx(mean_noon_h(longitude, offset_h), abs=18 / 60)
