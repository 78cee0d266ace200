"""Stairs in section: pitch lines, the headroom above and below them, and sizing. In metres.

Nosings do not project, so each lies directly above its riser.
"""

from dataclasses import dataclass
from math import ceil, dist, hypot, radians, tan

from shapely import Polygon

from builtbench.model.plan import Plan, Stair
from builtbench.model.plan_index import index_of
from builtbench.model.records import SNAP_M, XY


@dataclass(frozen=True)
class PitchLine:
    """The line through a flight's nosings, extended across its width."""

    start: XY
    end: XY
    width_m: float
    first_nosing_m: float
    """Its level at `start`."""
    riser_m: float
    going_m: float

    @property
    def length_m(self) -> float:
        """In plan."""
        return dist(self.start, self.end)

    @property
    def slope(self) -> float:
        return self.riser_m / self.going_m

    def level(self, along_m: float) -> float:
        return self.first_nosing_m + along_m * self.slope

    def locate(self, at: XY) -> tuple[float, float]:
        """How far a point is, in plan, up the flight from `start` and left of its middle."""
        (ux, uy), px, py = self._uphill(), at[0] - self.start[0], at[1] - self.start[1]
        return px * ux + py * uy, py * ux - px * uy

    def point(self, along_m: float, left_m: float = 0) -> XY:
        (ux, uy), (x, y) = self._uphill(), self.start
        return x + along_m * ux - left_m * uy, y + along_m * uy + left_m * ux

    def covers(self, at: XY) -> bool:
        along_m, left_m = self.locate(at)
        return 0 <= along_m <= self.length_m and abs(left_m) <= self.width_m / 2

    def polygon(self) -> Polygon:
        length, half = self.length_m, self.width_m / 2
        corners = (0, -half), (length, -half), (length, half), (0, half)
        return Polygon([self.point(*corner) for corner in corners])

    def _uphill(self) -> XY:
        length = self.length_m
        return (self.end[0] - self.start[0]) / length, (self.end[1] - self.start[1]) / length


def pitch_lines(plan: Plan, stair: Stair) -> list[PitchLine]:
    """From the bottom up. A flight with no going has none."""
    foot_m, head_m = map(index_of(plan).floor_level, stair.between)
    riser_m = (head_m - foot_m) / sum(flight.risers for flight in stair.flights)
    lines, climbed = [], 0
    for flight in stair.flights:
        if flight.risers > 1 and (length_m := dist(flight.start, flight.end)) > SNAP_M:
            first_m, going_m = foot_m + (climbed + 1) * riser_m, length_m / (flight.risers - 1)
            lines.append(
                PitchLine(flight.start, flight.end, stair.width, first_m, riser_m, going_m)
            )
        climbed += flight.risers
    return lines


def line_at(lines: list[PitchLine], at: XY) -> PitchLine:
    """The lowest flight that a point in plan is on."""
    for line in lines:
        if line.covers(at):
            return line
    raise ValueError(f"{at} is on no flight")


def soffit_drop(line: PitchLine, waist_m: float, *, from_nosings: bool = False) -> float:
    """How far a flight's soffit lies vertically below its pitch line.

    The waist is measured at right angles to the soffit, from the inner corners of the steps or,
    with `from_nosings`, from the pitch line.
    """
    return waist_m * hypot(1, line.slope) + (0 if from_nosings else line.riser_m)


def area_above(line: PitchLine, level_m: float) -> float:
    """The plan area in m² of the part of a flight whose pitch line is at `level_m` or higher."""
    too_low_m = (level_m - line.first_nosing_m) / line.slope
    return line.width_m * (line.length_m - min(max(too_low_m, 0), line.length_m))


def span_along(line: PitchLine, start: XY, end: XY, width_m: float) -> tuple[float, float]:
    """How far up the flight a beam across it begins and ends, given its centre line and width."""
    (along0, left0), (along1, left1) = line.locate(start), line.locate(end)
    skew = (along1 - along0) / (left1 - left0)
    middle = along0 - skew * left0
    reach = (abs(skew) * line.width_m + width_m * hypot(1, skew)) / 2
    return middle - reach, middle + reach


def fewest_risers(rise_m: float, max_riser_m: float) -> int:
    return ceil(rise_m / max_riser_m)


def least_going(
    riser_m: float, min_going_m: float = 0, min_stride_m: float = 0, max_pitch_deg: float = 90
) -> float:
    """The stride is two risers plus a going."""
    return max(min_going_m, min_stride_m - 2 * riser_m, riser_m / tan(radians(max_pitch_deg)))


def straight_run(risers: int, going_m: float, flights: int = 1, landing_m: float = 0) -> float:
    """In plan, from the lowest riser to the highest. A landing runs from one riser to the next."""
    return (risers - flights) * going_m + (flights - 1) * landing_m
