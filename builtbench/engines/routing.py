"""Shortest walks to an exit. The plan is in metres; `network` gives the conventions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from math import inf

from builtbench.engines.network import Link, Network, Node, Step, Zone, network_of, run_m
from builtbench.model.plan import Door, Lift, Plan, Ramp, Stair
from builtbench.model.plan_index import index_of
from builtbench.model.records import XY

_MAX_PARTIAL_ROUTES = 20_000


@dataclass(frozen=True, kw_only=True)
class Walker:
    """What someone can use. The default is a person escaping on foot."""

    closed: frozenset[str] = frozenset()
    """Ids of doors, stairs, ramps and lifts."""
    stairs: bool = True
    lifts: bool = False
    narrowest_door_m: float = 0
    steepest_ramp: float = inf
    """Rise over run."""
    storey: str | None = None
    """The one storey that the walk stays on."""


@dataclass(frozen=True)
class Route:
    length_m: float
    points: tuple[XY, ...]
    links: tuple[Link, ...]
    """In order, ending with the exit."""
    spaces: tuple[str, ...] | None
    """None if it crosses open-plan spaces that make a loop."""


_Trail = tuple[tuple[Node, Link | None], ...]


class Escape:
    """The distance to the nearest exit from everywhere, for one walker."""

    def __init__(self, network: Network, walker: Walker) -> None:
        self.network = network
        self._barred = {link.id for link in network.links if not _can_use(network, walker, link)}
        self.distance_m: dict[Node, float] = {}
        self.onward: dict[Node, tuple[Node, Link | None]] = {}
        starts = [
            network.doors[door.id]
            for door in network.plan.doors
            if door.exit and door.id not in self._barred
        ]
        self._exits, self._entered = set(starts), set[Zone]()
        self.distance_m |= dict.fromkeys(starts, 0.0)
        self._spread(starts)

    def enter(self, space: str) -> Zone:
        """The space's zone, with a distance for every node that reaches an exit."""
        zone = self.network.zones[space]
        if len(zone.ports) < 2 and zone not in self._entered:
            self._entered.add(zone)
            zone.wire()
            self._spread([port for port in zone.ports if port in self.distance_m])
        return zone

    def route(self, space: str, start: XY) -> Route | None:
        here, zone = complex(*start), self.enter(space)
        reached = [node for node in zone.seen_from(here) if node in self.distance_m]
        if not reached:
            return None
        node = min(reached, key=lambda node: abs(node.at - here) + self.distance_m[node])
        length_m = abs(node.at - here) + self.distance_m[node]
        trail: list[tuple[Node, Link | None]] = [(node, None)]
        while trail[-1][0] in self.onward:
            trail.append(self.onward[trail[-1][0]])
        return self._described(space, start, tuple(trail), length_m)

    def routes_within(self, space: str, start: XY, longest_m: float) -> Iterator[Route]:
        """The shortest walk through each sequence of links, shortest first.

        It stops early on a plan with so many near ties that they cannot all be tried.
        """
        here, order = complex(*start), count()
        queue: list[tuple[float, int, float, _Trail]] = []
        settled = set[tuple[Node, tuple[str, ...]]]()

        def offer(walked_m: float, trail: _Trail) -> None:
            if (total_m := walked_m + self.distance_m.get(trail[-1][0], inf)) <= longest_m:
                heappush(queue, (total_m, next(order), walked_m, trail))

        for node in self.enter(space).seen_from(here):
            offer(abs(node.at - here), ((node, None),))
        while queue and len(settled) < _MAX_PARTIAL_ROUTES:
            *_, walked_m, trail = heappop(queue)
            node, used = trail[-1][0], tuple(link.id for _, link in trail if link)
            if (node, used) in settled:
                continue
            settled.add((node, used))
            if node in self._exits:
                yield self._described(space, start, trail, walked_m)
                continue
            for to, length_m, link in self._steps(node):
                if to is trail[len(trail) - 2][0]:
                    continue
                # No link is used twice, but a lift's door is two steps: to its centre, and on.
                if link is None or link.id not in used[: len(used) - (node.zone is None)]:
                    offer(walked_m + length_m, (*trail, (to, link)))

    def _steps(self, node: Node) -> Iterator[Step]:
        return (step for step in node.steps if not step[2] or step[2].id not in self._barred)

    def _spread(self, starts: list[Node]) -> None:
        """Dijkstra's method."""
        order, distance_m = count(), self.distance_m
        queue = sorted((distance_m[node], next(order), node) for node in starts)
        while queue:
            walked_m, _, node = heappop(queue)
            if walked_m > distance_m[node]:
                continue
            for to, length_m, link in self._steps(node):
                if walked_m + length_m < distance_m.get(to, inf):
                    distance_m[to], self.onward[to] = walked_m + length_m, (node, link)
                    heappush(queue, (walked_m + length_m, next(order), to))

    def _described(self, space: str, start: XY, trail: _Trail, length_m: float) -> Route:
        spaces: list[str] | None = [space]
        last, links = space, list[Link]()
        for node, link in trail:
            if link and link not in links[-1:]:
                links.append(link)
            if node.space and node.zone and spaces is not None:
                crossed = (last, node.space) if link else node.zone.spaces_between(last, node.space)
                spaces = spaces + list(crossed[1:]) if crossed else None
                last = node.space
            if isinstance(link, Lift) and spaces is not None:
                spaces += self._ride(link, links[-2], node)
        points = (start, *((node.at.real, node.at.imag) for node, _ in trail))
        return Route(length_m, points, tuple(links), tuple(spaces) if spaces else None)

    def _ride(self, lift: Lift, boarded_by: Link, leaves_at: Node) -> list[str]:
        """The shaft where the lift is boarded, and where it is left."""
        doors = boarded_by, next(link for _, _, link in leaves_at.steps if isinstance(link, Door))
        return [
            s for door in doors if isinstance(door, Door) for s in door.between if s in lift.stops
        ]


def escape(plan: Plan, walker: Walker) -> Escape:
    return _escape(network_of(plan), walker)


_escape = lru_cache(maxsize=8)(Escape)


def _can_use(network: Network, walker: Walker, link: Link) -> bool:
    if link.id in walker.closed:
        return False
    if isinstance(link, Lift):
        return walker.lifts and not walker.storey
    if walker.storey:
        spaces = index_of(network.plan).spaces
        if any(side in spaces and spaces[side].storey != walker.storey for side in link.between):
            return False
    if isinstance(link, Stair):
        return walker.stairs
    if isinstance(link, Ramp):
        return network.rise_m(link) <= walker.steepest_ramp * run_m(link)
    return link.clear_width >= walker.narrowest_door_m
