"""Shortest walks from door to door, on foot. The plan is in metres; `network` gives the rules."""

from collections.abc import Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from builtbench.engines.network import Node, network_of
from builtbench.model.plan import Door, Lift, Plan

_TOUCHING_M = 1e-9
"""A sparse graph takes a step of no length for no step."""


def door_walks_m(plan: Plan, door_ids: Sequence[str]) -> NDArray[np.float64]:
    """Between the centres of each two of these doors. It is infinite where there is no way."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    network, centres = network_of(plan), {name: place for place, name in enumerate(door_ids)}
    zones = dict.fromkeys(network.zones.values())
    nodes = [*network.doors.values(), *(n for zone in zones for n in zone.nodes or zone.ports)]
    places: dict[Node, int] = {node: place for place, node in enumerate(nodes, len(door_ids))}
    steps_m: dict[tuple[int, int], float] = {}
    for node, place in places.items():
        for to, length_m, link in node.steps:
            if not isinstance(link, Lift):
                pair = place, places[to]
                steps_m[pair] = min(length_m, steps_m.get(pair, inf))
            if isinstance(link, Door) and link.id in centres:
                steps_m[place, centres[link.id]] = abs(node.at - complex(*link.at))
    size = len(door_ids) + len(nodes)
    lengths_m = np.fromiter(steps_m.values(), float) + _TOUCHING_M
    graph = csr_matrix((lengths_m, np.array(list(steps_m)).T), shape=(size, size))
    walks_m: NDArray[np.float64] = dijkstra(graph, directed=False, indices=range(len(door_ids)))
    return walks_m[:, : len(door_ids)].round(6)
