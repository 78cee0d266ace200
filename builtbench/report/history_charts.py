"""Each model's score, sweep by sweep, placed on a chart."""

from dataclasses import dataclass
from math import ceil, floor

from builtbench.results.history import History, Point

WIDTH, HEIGHT, LEFT, TOP, FOOT = 420, 170, 34, 10, 24
_MOST_POINTS = 60
_LEAST_SPAN = 20
"""In points, so that noise is not drawn as a trend."""


@dataclass(frozen=True)
class Mark:
    point: Point
    x: float
    y: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Chart:
    model: str
    measure: str
    marks: list[Mark]
    ticks: list[tuple[int, float]]
    """A score in points, and its y."""


def charts(history: History) -> list[Chart]:
    series: dict[tuple[str, str], list[Point]] = {}
    for point in history.points:
        series.setdefault((point.model, point.measure), []).append(point)
    return [_chart(*key, points[-_MOST_POINTS:]) for key, points in sorted(series.items())]


def _chart(model: str, measure: str, points: list[Point]) -> Chart:
    low = min(10 * floor(10 * min(one.score.low for one in points)), 100 - _LEAST_SPAN)
    high = max(10 * ceil(10 * max(one.score.high for one in points)), low + _LEAST_SPAN)

    def y(score: float) -> float:
        return round(TOP + (high - 100 * score) / (high - low) * (HEIGHT - TOP - FOOT), 1)

    step = (WIDTH - LEFT) / len(points)
    marks = [
        Mark(
            one,
            round(LEFT + (n + 0.5) * step, 1),
            y(one.score.mean),
            y(one.score.high),
            y(one.score.low),
        )
        for n, one in enumerate(points)
    ]
    ticks = range(low, high + 1, 10 if high - low <= 50 else 20)
    return Chart(model, measure, marks, [(tick, y(tick / 100)) for tick in ticks])
