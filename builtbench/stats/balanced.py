"""The family-balanced mean, with an interval that resamples whole buildings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from builtbench.generate.seeds import digest

REPLICATES = 2000
_CLUSTERS_AT_ONCE = 1024
_UPPER_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_UPPER_QUANTILE)

Floats = NDArray[np.float64]


class Result(NamedTuple):
    """One run of one item."""

    item: str
    track: str
    family: str
    cluster: str
    score: float


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def balanced_mean(results: Iterable[Result]) -> Estimate:
    """Runs average within an item, items within a family, families within a track, then tracks."""
    clusters, sums, counts, shares = _tabulate(results)
    totals = counts.sum(axis=0)
    mean = min(float(sums.sum(axis=0) / totals @ shares), 1.0)
    # Kish's count: one building that carries most of the weight counts for little more than one.
    n_clusters = 1 / float(np.square(counts / totals @ shares).sum())
    variance = float((_deviations(clusters, sums, counts, mean) @ shares).var())

    if len(clusters) == 1 or mean in (0, 1) or variance < 1e-12:
        return Estimate(mean, *_wilson(mean, n_clusters))
    # Korn and Graubard's effective n, which allows for the variance being an estimate.
    t = float(stdtrit(max(n_clusters - 1, 1), _UPPER_QUANTILE))
    low, high = _wilson(mean, mean * (1 - mean) / variance * (_Z / t) ** 2)
    # However alike the buildings seen, this share of all buildings could score anything.
    unseen = 1 - _wilson(1, n_clusters)[0]
    return Estimate(mean, min(low, mean * (1 - unseen)), max(high, mean + (1 - mean) * unseen))


@lru_cache(maxsize=4096)
def cluster_weights(cluster: str) -> NDArray[np.float32]:
    """A building's weight in each replicate: always positive, and the same for every model."""
    rng = np.random.default_rng(int(digest("bootstrap", cluster), 16))
    return np.maximum(rng.standard_exponential(REPLICATES, dtype=np.float32), np.float32(1e-12))


def _tabulate(results: Iterable[Result]) -> tuple[list[str], Floats, Floats, Floats]:
    """Score sums and item counts, clusters by families, and each family's share of the mean."""
    runs = defaultdict(list)
    for result in results:
        runs[result.cluster, (result.track, result.family), result.item].append(result.score)
    if not runs:
        raise ValueError("there are no results to average")
    rows = {cluster: i for i, cluster in enumerate(sorted({cluster for cluster, _, _ in runs}))}
    columns = {family: i for i, family in enumerate(sorted({family for _, family, _ in runs}))}
    sums, counts = np.zeros((2, len(rows), len(columns)))
    for (cluster, family, _), scores in runs.items():
        sums[rows[cluster], columns[family]] += fmean(scores)
        counts[rows[cluster], columns[family]] += 1
    families_in = Counter(track for track, _ in columns)
    shares = np.array([1 / (len(families_in) * families_in[track]) for track, _ in columns])
    return list(rows), sums, counts, shares


def _deviations(clusters: Sequence[str], sums: Floats, counts: Floats, mean: float) -> Floats:
    """How far each family's score strays in each replicate, corrected for having few buildings."""
    weighted_sums, weighted_counts = np.zeros((2, REPLICATES, sums.shape[1]))
    for start in range(0, len(clusters), _CLUSTERS_AT_ONCE):
        part = slice(start, start + _CLUSTERS_AT_ONCE)
        weights = np.array([cluster_weights(cluster) for cluster in clusters[part]], dtype=float).T
        weighted_sums += weights @ sums[part]
        weighted_counts += weights @ counts[part]
    totals = counts.sum(axis=0)
    deviations: Floats = weighted_sums / weighted_counts - sums.sum(axis=0) / totals
    # Dirichlet weights on n buildings give (n - 1) / (n + 1) of the unbiased variance.
    freedom = np.maximum(np.square(totals) / np.square(counts).sum(axis=0) - 1, 1)
    deviations *= np.sqrt((freedom + 2) / freedom)
    # A family with one building shows no variance, so it gets the most that the mean allows.
    alone = np.count_nonzero(counts, axis=0) == 1
    deviations[:, alone] = (weighted_counts / totals - 1)[:, alone] * sqrt(mean * (1 - mean))
    return deviations


def _wilson(mean: float, n: float) -> tuple[float, float]:
    spread = _Z**2 / n
    centre = (mean + spread / 2) / (1 + spread)
    half = sqrt(spread * mean * (1 - mean) + spread**2 / 4) / (1 + spread)
    return max(min(centre - half, mean), 0.0), min(max(centre + half, mean), 1.0)
