"""One route across a floor of 100 corners, by the engine and by testing every pair of corners."""

from statistics import median
from time import perf_counter

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra

from builtbench.engines.routing import Walker, escape
from builtbench.model.plan import Plan

# A hall 60 m by 20 m with six bays off each long side, and twelve columns: 4 + 48 + 48 corners.
SIDE = [(x + dx, y) for x in range(3, 57, 9) for dx, y in ((0, 0), (0, -4), (5, -4), (5, 0))]
OUTLINE = [(0, 0), *SIDE, (60, 0), (60, 20), *((60 - x, 20 - y) for x, y in SIDE), (0, 20)]
COLUMNS = [
    [(x, y), (x + 1.5, y), (x + 1.5, y + 1.5), (x, y + 1.5)]
    for x in range(6, 60, 9)
    for y in (5, 13)
]
START, EXIT = (4, -3), (56.5, 24)


def engine() -> float:
    """A new plan each time, so that nothing is cached."""
    plan = Plan(
        units="m",
        storeys=[{"id": "L", "level": 0, "slab": 0.2}],
        spaces=[{"id": "A", "storey": "L", "use": "hall", "outline": OUTLINE, "holes": COLUMNS}],
        doors=[
            {"id": "D", "wall": "X", "between": ["A", "outside"], "at": EXIT}
            | {"clear_width": 1, "exit": True}
        ],
    )
    return escape(plan, Walker()).route("A", START).length_m


def all_pairs() -> float:
    floor = shapely.Polygon(OUTLINE, COLUMNS)
    shapely.prepare(floor)
    points = np.array([START, EXIT, *OUTLINE, *(corner for ring in COLUMNS for corner in ring)])
    a, b = np.triu_indices(len(points), 1)
    lines = shapely.linestrings(np.stack([points[a], points[b]], axis=1))
    lengths = np.zeros((len(points), len(points)))
    lengths[a, b] = shapely.length(lines) * shapely.covers(floor, lines)
    return dijkstra(lengths, directed=False, indices=0)[1]


def seconds(contender: str) -> float:
    if abs(engine() - all_pairs()) > 1e-6:
        raise SystemExit("the two methods find different routes")
    run, times = {"engine": engine, "all_pairs": all_pairs}[contender], []
    for _ in range(40):
        start = perf_counter()
        run()
        times.append(perf_counter() - start)
    return median(times)
