"""Boxes in a ceiling void, along a straight corridor. Whole millimetres, so that a fit is exact."""

from typing import NamedTuple


class Run(NamedTuple):
    """A box that may slope evenly along the corridor."""

    start_mm: int
    end_mm: int
    left_mm: int
    right_mm: int
    underside_mm: int
    """At its start."""
    depth_mm: int
    rise: float = 0
    """For each millimetre along."""

    def underside_at_mm(self, along_mm: int) -> float:
        return round(self.underside_mm + self.rise * (along_mm - self.start_mm), 6)


def shared_ends(first: Run, second: Run) -> tuple[int, ...]:
    """Of the stretch of corridor that both are in. There are none if they only meet end to end."""
    start_mm, end_mm = max(first.start_mm, second.start_mm), min(first.end_mm, second.end_mm)
    return (start_mm, end_mm) if start_mm < end_mm else ()


def gap_across_mm(first: Run, second: Run) -> int:
    return max(first.left_mm - second.right_mm, second.left_mm - first.right_mm)


def is_above(upper: Run, lower: Run, by_mm: int = 0) -> bool:
    """Wherever both are."""
    return all(
        upper.underside_at_mm(at) >= lower.underside_at_mm(at) + lower.depth_mm + by_mm
        for at in shared_ends(upper, lower)
    )


def is_clear(first: Run, second: Run, by_mm: int = 0) -> bool:
    return (
        gap_across_mm(first, second) >= by_mm
        or is_above(first, second, by_mm)
        or is_above(second, first, by_mm)
    )


def is_over(upper: Run, lower: Run) -> bool:
    """Whether any of one is directly over the other."""
    return (
        gap_across_mm(upper, lower) < 0
        and bool(shared_ends(upper, lower))
        and is_above(upper, lower)
    )
