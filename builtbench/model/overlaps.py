"""Overlaps that are more than the rounding of a drawing. Lengths are in metres."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from builtbench.model.records import SNAP_M


def cores_of(shapes: Sequence[shapely.Polygon]) -> NDArray[np.object_]:
    return shapely.buffer(shapes, -SNAP_M / 2, join_style="mitre")


def overlapping(shapes: Sequence[shapely.Polygon]) -> list[tuple[int, int]]:
    """The places of each pair that overlaps."""
    if not shapes:
        return []
    cores = cores_of(shapes)
    pairs = shapely.STRtree(cores).query(cores, "intersects").T.tolist()
    return sorted((a, b) for a, b in pairs if a < b)
