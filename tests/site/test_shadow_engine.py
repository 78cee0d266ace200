import math

import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from builtbench.engines.shadows import Prism, shaded_by, shadow, shadow_offset

SQUARE = Prism([(0, 0), (10, 0), (10, 10), (0, 10)], 6)
COURT = Prism([(0, 0), (30, 0), (30, 20), (20, 20), (20, 8), (10, 8), (10, 20), (0, 20)], 5)

bearings = st.floats(0, 360)
altitudes = st.floats(5, 85)


@st.composite
def prisms(draw):
    """Star-shaped, so simple, and most often concave."""
    radii = draw(st.lists(st.floats(3, 20), min_size=3, max_size=10))
    turn = draw(st.sampled_from([1, -1])) * math.tau / len(radii)
    corners = [(r * math.cos(n * turn), r * math.sin(n * turn)) for n, r in enumerate(radii)]
    return Prism(corners, draw(st.floats(3, 40)))


def test_a_southern_sun_throws_the_shadow_towards_true_north():
    assert shadow_offset(6, 45, 180, 0) == pytest.approx((0, 6))
    assert shadow_offset(6, 45, 180, 90) == pytest.approx((6, 0))
    assert shadow(SQUARE, 45, 180, 0).bounds == pytest.approx((0, 0, 10, 16))
    assert shadow(SQUARE, 45, 90, 0, level_m=2).bounds == pytest.approx((-4, 0, 10, 10))


def test_a_court_is_only_partly_shaded():
    footprint_m2 = 30 * 20 - 10 * 12
    assert shadow(COURT, 45, 90, 0).area == pytest.approx(footprint_m2 + 5 * 20 + 5 * 12)


def test_nothing_is_shaded_above_the_roof_or_at_night():
    assert shadow(SQUARE, 45, 180, 0, level_m=6).is_empty
    assert not shaded_by([SQUARE], (5, 12, 7), [10, -10], [180, 180], 0).any()
    assert shaded_by([SQUARE], (5, 12, 0), [10, -10], [180, 180], 0).tolist() == [[True, False]]
    with pytest.raises(ValueError, match="horizon"):
        shadow(SQUARE, 0, 180, 0)


@given(prisms(), altitudes, bearings, bearings, st.floats(-40, 40), st.floats(-40, 40))
def test_a_point_is_shaded_just_where_the_shadow_lies(prism, altitude, azimuth, north, x, y):
    cast, point = shadow(prism, altitude, azimuth, north, level_m=1), shapely.Point(x, y)
    assume(shapely.Polygon(prism.footprint).distance(point) > 1e-6)
    assume(cast.boundary.distance(point) > 1e-6)
    assert cast.is_valid
    assert shaded_by([prism], (x, y, 1), altitude, azimuth, north).item() == cast.contains(point)


@given(prisms(), altitudes, bearings, bearings)
def test_turning_the_drawing_with_its_north_keeps_the_area(prism, altitude, azimuth, north):
    cos, sin = math.cos(math.radians(north)), math.sin(math.radians(north))
    turned = Prism(
        [(x * cos + y * sin, y * cos - x * sin) for x, y in prism.footprint], prism.top_m
    )
    assert shadow(turned, altitude, azimuth, north).area == pytest.approx(
        shadow(prism, altitude, azimuth, 0).area
    )
