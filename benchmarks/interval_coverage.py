"""How often the 95% interval holds a known truth, beside a plain percentile bootstrap.

Simulated: each building has its own chance of success, and eight questions.
"""

import numpy as np

from builtbench.stats.balanced import Result, balanced_mean

RUNS = 4000
QUESTIONS = 8


def coverage(buildings: int, truth: float) -> tuple[float, float]:
    rng, ours, plain = np.random.default_rng(0), 0, 0
    for _ in range(RUNS):
        chances = rng.beta(2 * truth, 2 * (1 - truth), size=(buildings, 1))
        scores = rng.random((buildings, QUESTIONS)) < chances
        _, low, high = balanced_mean(
            Result(str(place), "track", "family", str(place[0]), float(score))
            for place, score in np.ndenumerate(scores)
        )
        ours += low <= truth <= high
        means = rng.choice(scores.mean(axis=1), size=(1000, buildings)).mean(axis=1)
        low, high = np.quantile(means, [0.025, 0.975])
        plain += low <= truth <= high
    return ours / RUNS, plain / RUNS


if __name__ == "__main__":
    print("| Buildings | True score | This interval | Percentile bootstrap |\n|---|---|---|---|")
    for buildings, truth in ((50, 0.6), (50, 0.98), (10, 0.6), (10, 0.9)):
        ours, plain = coverage(buildings, truth)
        print(f"| {buildings} | {truth} | {ours:.1%} | {plain:.1%} |")
