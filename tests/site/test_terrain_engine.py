import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from builtbench.engines.terrain import (
    balancing_level,
    cut_and_fill,
    ground_from,
    level_at,
    patches_under,
    slope_of,
    steepest_along,
)

CORNERS = [(0, 0), (20, 0), (20, 20), (0, 20)]
COURT = [(2, 2), (18, 2), (18, 17), (13, 17), (13, 6), (7, 6), (7, 17), (2, 17)]


def tent(levels, middle):
    """Four triangles round the middle of a square, wound both ways."""
    spots = [(*at, level) for at, level in zip(CORNERS, levels, strict=True)]
    triangles = [(spots[n - 1], spots[n], (10, 10, middle)) for n in range(4)]
    return ground_from([triangle[:: (-1) ** n] for n, triangle in enumerate(triangles)])


PYRAMID, RAMP = tent([0, 0, 0, 0], 3), tent([0, 2, 2, 0], 1)
levels = st.floats(-3, 3)
grounds = st.builds(tent, st.lists(levels, min_size=4, max_size=4), levels)


def test_levels_and_slopes_on_a_ramp_that_rises_along_x():
    assert level_at(RAMP, [(5, 1), (10, 10), (20, 3)]) == pytest.approx([0.5, 1, 2])
    assert slope_of(RAMP, 1, north_deg=0) == pytest.approx((0.1, 270))
    assert slope_of(RAMP, 2, north_deg=90) == pytest.approx((0.1, 180))


def test_a_pad_through_a_pyramid_cuts_off_a_smaller_one():
    patches = patches_under(PYRAMID, CORNERS)
    assert cut_and_fill(patches, 0) == pytest.approx((400, 0))
    assert cut_and_fill(patches, 1.5) == pytest.approx((50, 250))
    assert balancing_level(patches) == pytest.approx(1)
    assert balancing_level(patches, cut_per_fill=1.2, spoil_m3=250) == pytest.approx(1.5)
    assert balancing_level(patches, spoil_m3=4000) == pytest.approx(11)


def test_a_path_is_as_steep_as_its_steepest_stretch_in_its_own_direction():
    starts, ends = [(1, 10), (5, 2), (0, 0), (2, 5)], [(19, 10), (15, 2), (9, 9), (6, 5)]
    assert steepest_along(PYRAMID, starts, ends) == pytest.approx([0.3, 0, 0.3 / 2**0.5, 0.3])


def test_a_triangle_with_no_area_is_refused():
    with pytest.raises(ValueError, match="no area"):
        ground_from([[(0, 0, 0), (1, 1, 0), (2, 2, 1)]])


@given(grounds, levels)
def test_a_concave_pad_and_its_recess_add_up_to_their_hull(ground, level_m):
    recess, hull = COURT[3:7], [*COURT[:3], COURT[-1]]
    court, rest, whole = (
        cut_and_fill(patches_under(ground, outline), level_m) for outline in (COURT, recess, hull)
    )
    assert [a + b for a, b in zip(court, rest, strict=True)] == pytest.approx(whole, abs=1e-6)
    assert min(court) > -1e-6


@given(grounds, st.floats(1, 1.5), st.floats(0, 500))
def test_the_balancing_level_leaves_no_earth_over(ground, cut_per_fill, spoil_m3):
    patches = patches_under(ground, COURT[::-1])
    cut_m3, fill_m3 = cut_and_fill(patches, balancing_level(patches, cut_per_fill, spoil_m3))
    assert cut_m3 + spoil_m3 == pytest.approx(cut_per_fill * fill_m3, abs=1e-6)
    assert sum(patch.area_m2 for patch in patches) == pytest.approx(shapely.Polygon(COURT).area)
