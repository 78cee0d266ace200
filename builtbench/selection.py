"""The options that tasks and commands share, and the stream of items that they select."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, TypeVar

from builtbench.errors import BadInputError, one_of, whole_number
from builtbench.families.catalogue import family_names, find_family
from builtbench.families.question import Family
from builtbench.grading.grade import GRADING_VERSION
from builtbench.model.item import Item
from builtbench.model.terms import DIFFICULTIES, LEVELS, TIERS, VARIANTS, Tier, Variant
from builtbench.pipeline import Series

T = TypeVar("T")

MAX_ITEMS = 10_000_000
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Selection:
    n: int
    """How many originals. Each is followed by its variants."""
    tier: Tier
    variants: tuple[Variant, ...]
    series: dict[Family[Any], list[Series]]

    @property
    def version(self) -> int:
        """Rises whenever a family, a generator or the grading changes; 1 when none has."""
        versions = [v for f in self.series for v in (f.version, f.generator.version)]
        return GRADING_VERSION + sum(version - 1 for version in versions)

    def items(self) -> Iterator[Item]:
        """Families take turns, as do the series within each, so any prefix is a fair sample."""
        draws = _in_turn([_in_turn(series) for series in self.series.values()])
        for draw in islice(draws, self.n):
            yield draw.item(self.tier)
            for variant in self.variants:
                if variant in draw.series.question.variants:
                    yield draw.item(self.tier, variant)


def select(
    *,
    n: object,
    family: object = None,
    seed: object = 0,
    level: object = None,
    difficulty: object = None,
    tier: object = "text",
    variants: object = None,
) -> Selection:
    """Check options as a user gave them. Several values come as a list or with commas."""
    chosen_seed = whole_number("seed", seed, 0, MAX_SEED)
    chosen_tier = one_of("tier", tier, TIERS)
    levels = _some_of("level", level, LEVELS)
    difficulties = _some_of("difficulty", difficulty, DIFFICULTIES)
    families = [find_family(name) for name in _some_of("family", family, family_names())]

    series = {
        family: kept
        for family in families
        if (
            kept := [
                one
                for one in all_series(family, chosen_seed)
                if one.question.level in levels
                and one.difficulty in difficulties
                and chosen_tier in one.question.tiers
            ]
        )
    }
    if not series:
        offered = "; ".join(
            f"{q.name} is level {q.level}, at {', '.join(q.difficulties)}, as {', '.join(q.tiers)}"
            for family in families
            for q in family.questions
        )
        raise BadInputError(f"no question has that level, difficulty and tier: {offered}")

    questions = [one.question for kept in series.values() for one in kept]
    supported = [v for v in VARIANTS if any(v in question.variants for question in questions)]
    chosen_variants = (
        () if variants in (None, "none") else _some_of("variants", variants, supported)
    )
    return Selection(whole_number("n", n, 1, MAX_ITEMS), chosen_tier, chosen_variants, series)


def all_series(family: Family[Any], seed: int) -> list[Series]:
    """Ordered so that both the question and the difficulty change from one to the next."""
    return [
        Series(family, question, difficulty, seed)
        for turn in range(len(DIFFICULTIES))
        for place, question in enumerate(family.questions)
        if (difficulty := DIFFICULTIES[(turn + place) % len(DIFFICULTIES)]) in question.difficulties
    ]


def _some_of(option: str, value: object, valid: Sequence[T]) -> tuple[T, ...]:
    if value in (None, "all"):
        return tuple(valid)
    parts = value if isinstance(value, list | tuple) and value else str(value).split(",")
    chosen = {one_of(option, str(part).strip(), valid) for part in parts}
    return tuple(choice for choice in valid if choice in chosen)


def _in_turn(endless: Sequence[Iterable[T]]) -> Iterator[T]:
    return map(next, cycle([iter(stream) for stream in endless]))
