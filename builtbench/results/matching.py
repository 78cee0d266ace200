"""Which items several runs are compared on."""

from collections.abc import Mapping, Set

_LEAST_KEPT = 0.2


def shared_items(asked: Mapping[str, Set[str]]) -> frozenset[str]:
    """The fingerprints that the runs have in common, passing over a run that would spoil them.

    The run that overlaps most with the others comes first, and any run that shares an item with it
    may be second. A later run is passed over if it would leave under a fifth of what those two
    share, so that a trial of five items does not reduce a leaderboard to five.
    """

    def overlap(name: str) -> tuple[int, int]:
        others = (items for other, items in asked.items() if other != name)
        return sum(len(asked[name] & items) for items in others), len(asked[name])

    first, *rest = sorted(sorted(asked), key=overlap, reverse=True)
    shared, least = frozenset(asked[first]), 0.0
    for name in rest:
        if (kept := shared & asked[name]) and len(kept) >= least:
            shared, least = kept, least or _LEAST_KEPT * len(kept)
    return shared
