"""Fill a corridor's ceiling void with services, and write the brief that they meet.

Sizes here are in steps. Each service takes one more step across and up than its size, for its gap,
and so the void is one step larger each way too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import sqrt
from operator import and_
from random import Random
from typing import Any, Literal

from builtbench.engines import squares
from builtbench.engines.services import is_clear, is_over
from builtbench.engines.squares import Box, block, is_within, sides
from builtbench.families.building.measuring import labels
from builtbench.families.building.void_brief import (
    STEP_MM,
    WET,
    Service,
    VoidGiven,
    keep_outs,
)
from builtbench.model.plan import Plan
from builtbench.model.plan_index import index_of
from builtbench.model.restating import in_metres

_BAYS = 6
_LOWEST_CEILING_MM = 2200
_DEPTHS, _WIDTHS = (15, 20), (30, 48)
_SERVICES = 20, 30
_LEAST_FILL = 0.7
_WIDEST, _DEEPEST = 19, 12
_PACKINGS_TRIED = 8
_DRAINS = 2
_BRANCHES, _ACCESSES = 9, 6


@dataclass(frozen=True)
class _Slot:
    box: Box
    """At its first gridline."""
    first: int
    last: int
    fall: Literal[-1, 0, 1] = 0

    def cuts(self) -> list[tuple[int, Box]]:
        """Its box at each of the void's cuts: a bay's start, its end, and the beam beyond."""
        x0, y0, x1, y1 = self.box
        drops = (
            (cut, self.fall * ((cut + 2) // 3 - self.first)) for cut in _cuts(self.first, self.last)
        )
        return [(cut, (x0, y0 - drop, x1, y1 - drop)) for cut, drop in drops]


def _cuts(first: int, last: int) -> range:
    return range(3 * first, 3 * last - 1)


class _Void:
    def __init__(self, width: int, depth: int, ceilings: list[int], beams: list[int]) -> None:
        """Ceilings are measured up from the lowest, and beams down from the soffit."""
        self.free = [
            block((0, ceilings[bay], width + 1, depth + 1 - (beams[bay] if part == 2 else 0)))
            for bay in range(_BAYS)
            for part in range(3)
        ]

    def throughout(self, first: int, last: int) -> int:
        return reduce(and_, (self.free[cut] for cut in _cuts(first, last)))

    def takes(self, slot: _Slot) -> bool:
        return all(is_within(box, self.free[cut]) for cut, box in slot.cuts())

    def toggle(self, slot: _Slot) -> None:
        for cut, box in slot.cuts():
            self.free[cut] ^= block(box)


def _divided(slot: _Slot, size: int, rng: Random) -> Iterator[_Slot]:
    """Cut across, up or along, until each piece is at most one or two times `size` squares."""
    (x0, y0, x1, y1), (across, up) = slot.box, sides(slot.box)
    bays = slot.last - slot.first
    if bays >= 4 and across * up < 300 and rng.random() < 0.3:
        line = rng.randint(slot.first + 2, slot.last - 2)
        parts = replace(slot, last=line), replace(slot, first=line)
    elif across * up <= rng.randint(size, 2 * size) and across <= _WIDEST and up <= _DEEPEST:
        yield slot
        return
    elif across >= 10 and (up < 8 or across > up * rng.uniform(1, 2.6)):
        x = rng.randint(x0 + 5, x1 - 5)
        parts = replace(slot, box=(x0, y0, x, y1)), replace(slot, box=(x, y0, x1, y1))
    else:
        y = rng.randint(y0 + 3, y1 - 3)
        parts = replace(slot, box=(x0, y0, x1, y)), replace(slot, box=(x0, y, x1, y1))
    for part in parts:
        yield from _divided(part, size, rng)


def _packed(void: _Void, whole: Box, rng: Random) -> list[_Slot]:
    """Some pieces become drains. The rest are trimmed to clear the beams and the ceiling, and then
    swell into what is left, which blurs the cuts.
    """
    size = max(block(whole).bit_count() // 12, 46)
    pieces, slots = list(_divided(_Slot(whole, 0, _BAYS), size, rng)), list[_Slot]()
    pieces.sort(key=lambda piece: block(piece.box).bit_count() * rng.uniform(1, 2))
    for piece in pieces:
        (x0, y0, x1, y1), bays = piece.box, piece.last - piece.first
        options = []
        if sum(abs(slot.fall) for slot in slots) < _DRAINS and 3 <= bays <= y1 - y0 - 4:
            fall: Literal[-1, 1] = rng.choice((1, -1))
            y = y0 + bays * (fall > 0)
            options.append(replace(piece, box=(x0, y, x0 + 4, y + 4), fall=fall))
        free = void.throughout(piece.first, piece.last)
        rows = [y for y in range(y0, y1) if is_within((x0, y, x1, y + 1), free)]
        if len(rows) >= 3:
            options.append(replace(piece, box=(x0, rows[0], x1, rows[-1] + 1)))
        if slot := next(filter(void.takes, options), None):
            void.toggle(slot)
            slots.append(slot)
    for place, slot in enumerate(slots):
        if not slot.fall:
            void.toggle(slot)
            box, free = slot.box, void.throughout(slot.first, slot.last)
            while larger := [
                more
                for more in squares.stretched(box)
                if is_within(more, free)
                and sides(more)[0] <= _WIDEST
                and sides(more)[1] <= _DEEPEST
            ]:
                box = rng.choice(larger)
            slots[place] = replace(slot, box=box)
            void.toggle(slots[place])
    return slots


def _corridor(plan: Plan, rng: Random) -> tuple[int, int] | None:
    """The width of one with a storey over it, and the level of its soffit, in steps."""
    index, found = index_of(plan), []
    for storey, above in pairwise(index.storeys.values()):
        for space in index.on_storey[storey.id]:
            if space.use == "corridor":
                shape = index.polygon(space.id)
                quarter_m = shape.length / 4
                width_m = quarter_m - sqrt(max(quarter_m**2 - shape.area, 0))
                soffit_m = above.level - above.slab - index.floor_level(space.id)
                width, soffit = (round(1000 * m / STEP_MM) for m in (width_m, soffit_m))
                if (
                    _WIDTHS[0] <= width <= _WIDTHS[1]
                    and soffit - _DEPTHS[0] >= _LOWEST_CEILING_MM / STEP_MM
                ):
                    found.append((width, soffit))
    return rng.choice(found) if found else None


def draw_void(plan: Plan, rng: Random) -> VoidGiven | None:
    if not (corridor := _corridor(in_metres(plan), rng)):
        return None
    width, soffit = corridor
    depth = min(soffit - _LOWEST_CEILING_MM // STEP_MM, _DEPTHS[1])
    raised = rng.randrange(_BAYS - 1)
    ceilings = [2 * (bay in (raised, raised + 1)) for bay in range(_BAYS)]
    beams = [*rng.sample(range(2, 7), _BAYS - 1), 0]
    for _ in range(_PACKINGS_TRIED):
        void = _Void(width, depth, ceilings, beams)
        room = [free.bit_count() for free in void.free]
        slots = _packed(void, (0, 0, width + 1, depth + 1), rng)
        fills = [1 - void.free[cut].bit_count() / room[cut] for cut in range(0, 3 * _BAYS, 3)]
        if (
            _SERVICES[0] <= len(slots) <= _SERVICES[1]
            and sum(fills) / len(fills) >= _LEAST_FILL
            and any(slot.fall for slot in slots)
        ):
            break
    else:
        return None
    rng.shuffle(slots)
    names, base = labels("run", len(slots), rng), soffit - depth
    given = VoidGiven(
        plan=plan,
        width_mm=width * STEP_MM,
        soffit_mm=soffit * STEP_MM,
        ceilings_mm=tuple((base + ceiling) * STEP_MM for ceiling in ceilings),
        beams_mm=tuple((soffit - beam) * STEP_MM for beam in beams[:-1]),
        services=tuple(map(_service, names, slots)),
        witness=tuple(
            (name, (slot.box[0] * STEP_MM, (base + slot.box[1]) * STEP_MM))
            for name, slot in zip(names, slots, strict=True)
        ),
    )
    return given.model_copy(update={"services": _with_needs(given, rng)})


def _service(name: str, slot: _Slot) -> Service:
    across, up = sides(slot.box)
    return Service(
        id=name,
        kind="drain" if slot.fall else "pipe rack" if up <= 5 else "duct",
        width_mm=(across - 1) * STEP_MM,
        depth_mm=(up - 1) * STEP_MM,
        first=slot.first,
        last=slot.last,
        fall=slot.fall,
    )


def _with_needs(given: VoidGiven, rng: Random) -> tuple[Service, ...]:
    """Trays, branches and access wherever the witness happens to allow them."""
    places, services = dict(given.witness), {each.id: each for each in given.services}
    runs = {name: each.at(places[name]) for name, each in services.items()}

    def change(name: str, **needs: Any) -> None:
        services[name] = services[name].model_copy(update=needs)

    def is_free(name: str, **need: Any) -> bool:
        spaces = keep_outs(given, services[name].model_copy(update=need), runs[name])
        return all(
            is_clear(space, runs[other]) for _, space in spaces for other in runs if other != name
        )

    racks = [name for name, each in services.items() if each.kind == "pipe rack"]
    for name in sorted(racks, key=lambda name: services[name].depth_mm)[: len(racks) * 2 // 3]:
        if not any(
            each.kind in WET and is_over(runs[each.id], runs[name]) for each in services.values()
        ):
            change(name, kind="cable tray")
    level = [each for each in services.values() if not each.fall]
    bays = [(each.id, bay) for each in level for bay in range(each.first, each.last)]
    needs: list[tuple[str, int, list[tuple[str, Any]]]] = [
        (
            "branch",
            _BRANCHES,
            [(name, (bay, side)) for name, bay in bays for side in ("left", "right")],
        ),
        ("access", _ACCESSES, list(bays)),
    ]
    for need, most, options in needs:
        chosen = set[str]()
        for name, value in rng.sample(options, len(options)):
            if len(chosen) < most and name not in chosen and is_free(name, **{need: value}):
                change(name, **{need: value})
                chosen.add(name)
    return tuple(services.values())
