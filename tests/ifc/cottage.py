"""A model to vary: three rooms in a row, 4 m between the middles of their 0.2 m walls."""

import shapely
from ifc_writer import Writer, strip

from builtbench.ifc import import_ifc


class Cottage(Writer):
    def __init__(self, names=("Kitchen", "Hallway", "Bedroom"), *, inset=0.1, inner=(4, 8), **more):
        super().__init__(**more)
        self.ground = self.storey(0, "Ground")
        self.rooms = [
            self.room(name, f"G0{n + 1}", 4 * n + inset, inset, 4 * n + 4 - inset, 5 - inset)
            for n, name in enumerate(names)
            if name
        ]
        self.walls = {x: self.wall(x + 0j, x + 5j) for x in (0, *inner, 12)}
        self.walls["south"] = self.wall(-0.1 + 0j, 12.1 + 0j)
        self.walls["north"] = self.wall(-0.1 + 5j, 12.1 + 5j)

    def room(self, name, number, *bounds, top=2.7, storey=None):
        prism = shapely.box(*bounds), 0, top
        return self.add("IfcSpace", storey or self.ground, [prism], Name=number, LongName=name)

    def wall(self, start, end, thick=0.2, top=2.7):
        return self.add("IfcWall", self.ground, [(strip(start, end, thick), 0, top)])

    def door(self, wall, at, storey=None, **values):
        along = 1 if isinstance(wall, str) else 1j
        host = self.walls.get(wall)
        return self.filler("IfcDoor", storey or self.ground, host, at, along, 0.9, 0, 2.1, **values)

    def joined_up(self):
        self.front = self.door("south", 6 + 0j)
        self.inner = [self.door(x, x + 2j) for x in (4, 8)]
        return self

    def imported(self, folder, **options):
        return import_ifc(self.save(folder / "cottage.ifc"), **options)


def links(parts):
    return sorted("|".join(sorted(part.between)) for part in parts)


def assumed(plan):
    return {guess.fact: set(guess.of) for guess in plan.assumed}


def notes(imported, heading):
    return " ".join(note.text for note in imported.notes if note.heading == heading)
