"""An office block of any size: a corridor with rooms on both sides and a stair at each end."""

from builtbench.model.plan import Plan

WALL_M, ROOM_M, DEEP_M, CORRIDOR_M, STOREY_M = 0.2, 4, 6, 2.2, 3.2
USES = ("office", "meeting", "office", "store", "office", "wc", "staff")


def box(x0, y0, x1, y1, by=-WALL_M / 2):
    return [(x0 - by, y0 - by), (x1 + by, y0 - by), (x1 + by, y1 + by), (x0 - by, y1 + by)]


def block(storeys, bays):
    """It has `2 * bays + 1` spaces on each storey."""
    long, wide = bays * ROOM_M, 2 * DEEP_M + CORRIDOR_M
    lines = {"south": 0, "near": DEEP_M, "far": DEEP_M + CORRIDOR_M, "north": wide}
    outline = box(0, 0, long, wide, WALL_M / 2)
    parts = {name: [] for name in ("storeys", "spaces", "walls", "doors", "windows", "stairs")}

    def add(group, name, **fields):
        parts[group].append({"id": name, **fields})

    def wall(name, start, end):
        outer = (start[0] == end[0] and start[0] in (0, long)) or start[1] == end[1] in (0, wide)
        add("walls", name, storey=on, start=start, end=end, thickness=WALL_M, exterior=outer)

    for n in range(storeys):
        on = f"L{n}"
        add("storeys", on, level=n * STOREY_M, slab=0.25, outline=outline)
        corridor = box(0, lines["near"], long, lines["far"])
        add("spaces", f"C{n}", storey=on, use="corridor", outline=corridor, ceiling=2.5)
        for name, y in lines.items():
            wall(f"{name}{n}", (0, y), (long, y))
        for name, x in (("west", 0), ("east", long)):
            wall(f"{name}{n}", (x, 0), (x, wide))
            if n == 0:
                way = {"between": ("C0", "outside"), "at": (x, wide / 2), "exit": True}
                add("doors", f"X{name}", wall=f"{name}0", clear_width=1.2, **way)
        for bay in range(bays):
            for side, (outer, inner) in {"S": ("south", "near"), "N": ("north", "far")}.items():
                name, x = f"{side}{n}.{bay}", bay * ROOM_M
                y0, y1 = sorted((lines[outer], lines[inner]))
                is_stair = side == "S" and bay in (0, bays - 1)
                use = "stair" if is_stair else USES[(bay + n) % len(USES)]
                shape, ceiling = box(x, y0, x + ROOM_M, y1), None if is_stair else 2.7
                add("spaces", name, storey=on, use=use, outline=shape, ceiling=ceiling)
                if bay:
                    wall(f"P{name}", (x, y0), (x, y1))
                way = {"between": (name, f"C{n}"), "at": (x + 1 + bay % 3 * 0.7, lines[inner])}
                add("doors", f"D{name}", wall=f"{inner}{n}", clear_width=0.8 + bay % 3 / 10, **way)
                glass = {"at": (x + 2, lines[outer]), "width": 1.8, "sill": 0.9, "head": 2.3}
                add("windows", f"W{name}", wall=f"{outer}{n}", space=name, **glass)
                if is_stair and n:
                    flights = [
                        {"start": (x + 1.2, 4), "end": (x + 1.2, 1.76), "risers": 9},
                        {"start": (x + 2.6, 1.76), "end": (x + 2.6, 4), "risers": 9},
                    ]
                    way = {"between": (f"S{n - 1}.{bay}", name), "enclosed": True}
                    add("stairs", f"T{name}", flights=flights, width=1.2, **way)
    roof = {"id": "RF", "outline": outline, "level": storeys * STOREY_M, "thickness": 0.3}
    return Plan(kind="office", units="m", roofs=[roof], **parts)
