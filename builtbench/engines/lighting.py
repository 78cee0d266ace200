"""Electric lighting by the lumen method.

Illuminances are maintained values on the horizontal working plane of a rectangular room with a
regular array of identical luminaires.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any


def lumen_method(
    *,
    room_length_m: float,
    room_width_m: float,
    luminaire_count: float,
    luminaire_luminous_flux_lm: float,
    utilisation_factor: float,
    maintenance_factor: float,
    total_lighting_power_w: float,
    minimum_illuminance_lux: float,
    target_illuminance_lux: float,
) -> dict[str, float]:
    """Average illuminance, uniformity, power density per 100 lux, and margin over the target.

    The margin is in percent of the target, and negative where the average falls short.
    """
    area_m2 = room_length_m * room_width_m
    flux_lm = luminaire_count * luminaire_luminous_flux_lm
    average_lux = flux_lm * utilisation_factor * maintenance_factor / area_m2
    power_w_m2 = total_lighting_power_w / area_m2
    return {
        "average_illuminance_lux": average_lux,
        "uniformity_ratio_uo": minimum_illuminance_lux / average_lux,
        "specific_luminaire_power_density_w_m2_100lux": power_w_m2 / (average_lux / 100),
        "target_illuminance_margin_pct": (average_lux / target_illuminance_lux - 1) * 100,
    }


def room_index(length_m: float, width_m: float, mounting_height_m: float) -> float:
    """The mounting height is from the working plane up to the luminaires."""
    return length_m * width_m / (mounting_height_m * (length_m + width_m))


def interpolate(table: Any, axes: Sequence[Sequence[float]], point: Sequence[float]) -> float:
    """Read a photometric table of nested lists, linearly along each rising axis.

    Beyond the end of an axis the last entry holds. scipy's grid interpolator agrees, but takes
    longer for one look-up than a whole item may.
    """
    axis, value = axes[0], point[0]
    upper = bisect_right(axis, value, 1, len(axis) - 1)
    below, above = table[upper - 1], table[upper]
    if len(axes) > 1:
        below = interpolate(below, axes[1:], point[1:])
        above = interpolate(above, axes[1:], point[1:])
    share = (value - axis[upper - 1]) / (axis[upper] - axis[upper - 1])
    return float(below if share <= 0 else above if share >= 1 else below + (above - below) * share)
