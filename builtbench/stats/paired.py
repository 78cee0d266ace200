"""Differences between scores, and tests of them that allow for making many."""

from collections.abc import Iterable, Sequence
from math import hypot, inf, sqrt
from typing import NamedTuple

from scipy.special import stdtr

from builtbench.stats.balanced import Estimate, Result, resample, t_quantile

ALPHA = 0.05


class Difference(NamedTuple):
    mean: float
    low: float
    high: float
    p: float
    """Two-sided, and under `ALPHA` just when the interval leaves out 0."""


def paired_difference(differences: Iterable[Result]) -> Difference:
    """Each result's score is one item's difference, from -1 to 1."""
    found = resample(differences, are_differences=True)
    mean, t = found.mean, t_quantile(found.buildings)
    # However alike the buildings seen, this share of all buildings could differ by anything.
    unseen = t**2 / (found.buildings + t**2)
    half = t * sqrt(found.variance)
    return Difference(
        mean,
        max(mean - max(half, (1 + mean) * unseen), -1),
        min(mean + max(half, (1 - mean) * unseen), 1),
        p_value(mean, found.variance, found.buildings),
    )


def p_value(mean: float, variance: float, buildings: float) -> float:
    """The level at which the interval of `paired_difference` would just reach 0."""
    studentised = abs(mean) / sqrt(variance) if variance > 0 else inf
    statistic = min(studentised, sqrt(abs(mean) * buildings))
    return 2 * float(stdtr(max(buildings - 1, 1), -statistic))


def unpaired_difference(first: Estimate, second: Estimate) -> Estimate:
    """For scores on different buildings. Newcombe's way of joining two Wilson intervals."""
    mean = first.mean - second.mean
    return Estimate(
        mean,
        mean - hypot(first.mean - first.low, second.high - second.mean),
        mean + hypot(first.high - first.mean, second.mean - second.low),
    )


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which differences stand, with a chance of at most `ALPHA` that any of those is false."""
    stands = [False] * len(p_values)
    for step, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[place] >= ALPHA / (len(p_values) - step):
            break
        stands[place] = True
    return stands
