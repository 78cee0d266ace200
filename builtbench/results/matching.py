"""Which items several runs are compared on."""

from collections.abc import Mapping

_LEAST_KEPT = 0.2
_FEWEST = 20


def shared_items(asked: Mapping[str, Mapping[str, str]]) -> frozenset[str]:
    """The fingerprints that the runs have in common, passing over a run that would spoil them.

    `asked` holds each run's fingerprints, with their tracks. The run that overlaps most with the
    others comes first. Another is passed over if it would take away a whole track, or leave under
    twenty items (half, of a short run), or under a fifth of what the first two share. So a trial
    of five items does not reduce a leaderboard to five.
    """

    def overlap(name: str) -> tuple[int, int]:
        others = (items for other, items in asked.items() if other != name)
        return sum(len(asked[name].keys() & items) for items in others), len(asked[name])

    first, *rest = sorted(sorted(asked), key=overlap, reverse=True)
    tracks = asked[first]
    shared, fewest, least = frozenset(tracks), min(_FEWEST, len(tracks) / 2), 0.0
    for name in rest:
        kept = shared.intersection(asked[name])
        if len(kept) >= max(fewest, least) and {tracks[one] for one in kept} == {*tracks.values()}:
            shared, least = kept, least or _LEAST_KEPT * len(kept)
    return shared
