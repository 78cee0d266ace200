"""A design that puts one option, or none, in each of many slots; and ways to seek one by hand."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, inf
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from builtbench.families.climate.upkeep import WithUpkeep
from builtbench.fields.design import Constraint
from builtbench.model.records import Id, Record

Values = NDArray[np.float64]
Choice = NDArray[np.intp]
"""For each slot, its option counted from 1, or 0 for none."""
Changes = Callable[[Choice], Values]
"""What each limit would measure after each single change: by slot, option and limit."""

_ROUNDING = 1e-9
_MOST_STEPS = 50


class Pick(Record, frozen=True):
    slot: Id
    option: Id


class Planted(WithUpkeep, frozen=True):
    witness: tuple[Pick, ...] = ()


class Limit(NamedTuple):
    name: str
    least: float = -inf
    most: float = inf

    def on(self, value: float) -> Constraint:
        ends = (("at least", self.least), ("at most", self.most))
        wanted = " and ".join(f"{words} {end:.10g}" for words, end in ends if abs(end) < inf)
        is_met = self.least - _ROUNDING <= value <= self.most + _ROUNDING
        return Constraint(f"{self.name}: {wanted} (it is {value:.6g})", is_met, hard=True)


@dataclass(frozen=True)
class Problem:
    slots: Sequence[str]
    options: Sequence[str]
    allowed: NDArray[np.bool_]
    """By slot and option, with none first."""
    changes: Changes
    limits: Sequence[Limit]

    @property
    def nothing(self) -> Choice:
        return np.zeros(len(self.slots), dtype=np.intp)

    def measured(self, choice: Choice) -> Values:
        values: Values = self.changes(choice)[0, choice[0]]
        return values

    def constraints(self, choice: Choice) -> list[Constraint]:
        fits = bool(self.allowed[np.arange(len(choice)), choice].all())
        return [
            Constraint("each choice is allowed where it is made", fits, hard=True),
            *map(Limit.on, self.limits, self.measured(choice).tolist()),
        ]

    def meets(self, choice: Choice) -> bool:
        return all(constraint.met for constraint in self.constraints(choice))

    def read(self, design: Any) -> Choice:
        if not isinstance(design, dict) or not 1 <= len(design) <= len(self.slots):
            raise ValueError(f"not an object with 1 to {len(self.slots)} entries")
        choice, slots = self.nothing, places_of(design, self.slots)
        if len(set(slots)) < len(slots):
            raise ValueError("an id is given twice")
        for slot, option in zip(slots, design.values(), strict=True):
            choice[slot] = 0 if option is None else places_of([option], self.options)[0] + 1
        return choice

    def picks(self, choice: Choice) -> tuple[Pick, ...]:
        chosen = zip(self.slots, choice.tolist(), strict=True)
        return tuple(Pick(slot=slot, option=self.options[k - 1]) for slot, k in chosen if k)

    def shortfall(self, values: Values) -> Values:
        """The sum of the squares of the misses, each as a share of its limit."""
        least, most, scale = self._ends
        beyond = (values - np.clip(values, least, most)) / scale
        total: Values = np.einsum("...k,...k", beyond, beyond)
        return total

    def descend(
        self, start: Choice, cost: Callable[[Values], Values], *, revising: bool = True
    ) -> Choice:
        """Makes the best single change until none helps. Unless `revising`, it only adds."""
        choice = start.copy()
        for _ in range(_MOST_STEPS):
            costs = cost(self.changes(choice)).round(9)
            is_open = self.allowed if revising else self.allowed & (choice == 0)[:, None]
            slot, option = divmod(int(np.where(is_open, costs, inf).argmin()), costs.shape[1])
            if not is_open[slot, option] or costs[slot, option] >= costs[0, choice[0]]:
                break
            choice[slot] = option
        return choice

    @cached_property
    def by_hand(self) -> dict[str, Choice]:
        """By the name of the wrong method."""
        greedy = self.descend(self.nothing, self.shortfall, revising=False)
        alike = [self.allowed[:, k] * k for k in range(1, len(self.options) + 1)]
        return {
            "same_everywhere": min(alike, key=lambda c: float(self.shortfall(self.measured(c)))),
            "greedy": greedy,
            "greedy_then_mended": self.descend(greedy, self.shortfall),
        }

    @cached_property
    def _ends(self) -> tuple[Values, Values, Values]:
        least, most = np.array([limit[1:] for limit in self.limits], dtype=float).T
        return least, most, np.maximum(np.where(most < inf, most, least), 1)


def places_of(names: Iterable[Any], ids: Sequence[str]) -> list[int]:
    """Of ids from a reply, in any case."""
    places = {name.casefold(): place for place, name in enumerate(ids)}
    try:
        return [places[name.strip().casefold()] for name in names]
    except (AttributeError, KeyError):
        raise ValueError("an id is not one of those listed") from None


def with_none(table: NDArray[Any]) -> NDArray[Any]:
    """A table by slot and option, with an option of no effect put first."""
    return np.concatenate([np.zeros_like(table[:, :1]), table], axis=1)


def summed(table: Values) -> Changes:
    """Where effects add up. The table is by slot, option (with none first) and effect."""

    def changes(choice: Choice) -> Values:
        own = table[np.arange(len(choice)), choice]
        after: Values = (own.sum(axis=0) - own)[:, None] + table
        return after

    return changes


def uncovered(is_covered: NDArray[np.bool_]) -> Changes:
    """Where effects overlap: how many of each target's points, at most 64, nothing covers.

    The table is by slot, option (with none first), target and point.
    """
    points = is_covered.shape[-1]
    bits = np.zeros((*is_covered.shape[:-1], 64), dtype=bool)
    bits[..., :points] = is_covered
    masks = np.packbits(bits, axis=-1).view(np.uint64)[..., 0]

    def changes(choice: Choice) -> Values:
        own = masks[np.arange(len(choice)), choice]
        others = np.zeros_like(own)
        others[1:] = np.bitwise_or.accumulate(own)[:-1]
        others[:-1] |= np.bitwise_or.accumulate(own[::-1])[-2::-1]
        return np.subtract(float(points), _bits_set(others[:, None] | masks))

    return changes


def _bits_set(words: NDArray[Any]) -> Values:
    """Sums neighbouring fields of 1, 2 and 4 bits, then all the bytes. NumPy 1 has no such call."""
    words = words - (words >> 1 & 0x5555555555555555)
    words = (words & 0x3333333333333333) + (words >> 2 & 0x3333333333333333)
    words = words + (words >> 4) & 0x0F0F0F0F0F0F0F0F
    return np.asarray(words * 0x0101010101010101 >> 56, dtype=float)


def scattered(allowed: NDArray[np.bool_], count: int, rng: Random) -> Choice:
    """Any allowed option in any `count` slots."""
    choice = np.zeros(len(allowed), dtype=np.intp)
    for slot in rng.sample(range(len(allowed)), count):
        choice[slot] = rng.choice(
            [k for k, fits in enumerate(allowed[slot].tolist()) if k and fits]
        )
    return choice


def rounded_up(value: float, step: float) -> float:
    return round(ceil(value / step - _ROUNDING) * step, 6)


def bands(values: Values, step: float, rng: Random) -> Iterator[dict[str, float]]:
    """Each reaches 2% to 4% either way, and on to a round figure, so its middle is no guide."""
    for value in values.tolist():
        least = round(floor(value * rng.uniform(0.96, 0.98) / step) * step, 6)
        yield {"least": least, "most": rounded_up(value * rng.uniform(1.02, 1.04), step)}
