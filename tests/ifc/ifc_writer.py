"""A plan written as IFC, in the ways that different authoring tools write it.

It shares no code with the importer, and writes no space boundaries.
"""

from cmath import rect
from math import radians, tan
from uuid import UUID

import ifcopenshell
import ifcopenshell.guid
import shapely
from shapely import LineString, Polygon

from builtbench.model.plan_index import index_of

PROJECT = "Harbour Mill"
UNIT_M = {"m": 1, "mm": 0.001, "ft": 0.3048}


def xy(at):
    return at.real, at.imag


def strip(start, end, width):
    return LineString([xy(start), xy(end)]).buffer(width / 2, cap_style="flat")


class Writer:
    def __init__(
        self,
        *,
        schema="IFC4",
        unit="mm",
        turn_deg=0,
        origin=(0, 0, 0),
        body="extrusion",
        mapped=False,
        contained=False,
        openings=True,
        north_deg=None,
    ):
        self.file, self.unit_m = ifcopenshell.file(schema=schema), UNIT_M[unit]
        self.body, self.mapped, self.contained, self.openings = body, mapped, contained, openings
        self.by_id, self.levels, self.made = {}, {}, 0
        new = self.file.create_entity
        length = new("IfcSIUnit", None, "LENGTHUNIT", "MILLI" if unit == "mm" else None, "METRE")
        if unit == "ft":
            factor = new("IfcMeasureWithUnit", new("IfcLengthMeasure", 0.3048), length)
            exponents = new("IfcDimensionalExponents", 1, 0, 0, 0, 0, 0, 0)
            length = new("IfcConversionBasedUnit", exponents, "LENGTHUNIT", "FOOT", factor)
        self.context = new("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, self.axes())
        if north_deg is not None:
            north = rect(1, radians(90 - north_deg + turn_deg))
            self.context.TrueNorth = new("IfcDirection", xy(north))
        project = self.rooted("IfcProject", Name=PROJECT, RepresentationContexts=[self.context])
        project.UnitsInContext = new("IfcUnitAssignment", [length])
        placed = new("IfcLocalPlacement", None, self.axes(origin, rect(1, radians(turn_deg))))
        self.site = self.rooted("IfcSite", Name="Quay Lane", ObjectPlacement=placed)
        self.site.RefLatitude, self.site.RefLongitude = (53, 24, 17, 5), (-2, -59, -31, -7)
        self.building = self.rooted("IfcBuilding", ObjectPlacement=self.placed(self.site))
        self.gather(project, [self.site])
        self.gather(self.site, [self.building])

    def rooted(self, kind, **values):
        self.made += 1
        guid = ifcopenshell.guid.compress(UUID(int=self.made * 0x9E3779B97F4A7C15F39C).hex)
        return self.file.create_entity(kind, GlobalId=guid, **values)

    def gather(self, whole, parts):
        self.rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=parts)

    def point(self, *at_m):
        return self.file.create_entity("IfcCartesianPoint", [m / self.unit_m for m in at_m])

    def axes(self, at=(0, 0, 0), along=1):
        up, x = (self.file.create_entity("IfcDirection", d) for d in self._directions(along))
        return self.file.create_entity("IfcAxis2Placement3D", self.point(*at), up, x)

    def _directions(self, along):
        return (0.0, 0.0, 1.0), (float(along.real), float(along.imag), 0.0)

    def placed(self, parent, at=(0, 0, 0), along=1):
        axes = self.axes(at, along)
        return self.file.create_entity("IfcLocalPlacement", parent.ObjectPlacement, axes)

    def storey(self, level, name="Storey"):
        storey = self.rooted("IfcBuildingStorey", Name=name, Elevation=level / self.unit_m)
        storey.ObjectPlacement = self.placed(self.building, (0, 0, level))
        self.gather(self.building, [storey])
        return storey

    def prism(self, shape, bottom, top):
        """Its bottom and top are levels, or functions of x and y."""
        new, shape = self.file.create_entity, shapely.orient_polygons(shape)
        rings = [ring.coords[:-1] for ring in (shape.exterior, *shape.interiors)]
        if self.body == "extrusion" and not callable(top):
            loops = [[self.point(*at) for at in ring] for ring in rings]
            outer, *inner = (new("IfcPolyline", [*loop, loop[0]]) for loop in loops)
            kind = "IfcArbitraryProfileDefWithVoids" if inner else "IfcArbitraryClosedProfileDef"
            profile = new(kind, "AREA", None, outer, *([inner] if inner else []))
            up, depth = new("IfcDirection", (0.0, 0.0, 1.0)), (top - bottom) / self.unit_m
            return new("IfcExtrudedAreaSolid", profile, self.axes((0, 0, bottom)), up, depth)

        def lifted(at, level):
            return *at, level(*at) if callable(level) else level

        faces = []
        for triangle in shapely.constrained_delaunay_triangles(shape).geoms:
            ring = shapely.orient_polygons(triangle).exterior.coords[:-1]
            faces += [[lifted(at, top) for at in ring], [lifted(at, bottom) for at in ring[::-1]]]
        for ring in rings:
            for a, b in zip(ring, [*ring[1:], ring[0]], strict=True):
                faces.append([lifted(a, bottom), lifted(b, bottom), lifted(b, top)])
                faces.append([lifted(a, bottom), lifted(b, top), lifted(a, top)])
        corners = {at: n for n, at in enumerate(dict.fromkeys(at for f in faces for at in f))}
        if self.body == "tessellation":
            scaled = [[m / self.unit_m for m in at] for at in corners]
            return new(
                "IfcTriangulatedFaceSet",
                Coordinates=new("IfcCartesianPointList3D", scaled),
                CoordIndex=[[corners[at] + 1 for at in face] for face in faces],
            )
        points = {at: self.point(*at) for at in corners}
        loops = (new("IfcPolyLoop", [points[at] for at in face]) for face in faces)
        shell = [new("IfcFace", [new("IfcFaceOuterBound", loop, True)]) for loop in loops]
        return new("IfcFacetedBrep", new("IfcClosedShell", shell))

    def add(self, kind, storey, prisms, *, at=(0, 0, 0), along=1, whole=None, **values):
        """`prisms` are (shape, bottom, top), in the element's own axes on its storey."""
        new, element = self.file.create_entity, self.rooted(kind, **values)
        element.ObjectPlacement = self.placed(storey, at, along)
        if items := [self.prism(*prism) for prism in prisms]:
            form = {"IfcExtrudedAreaSolid": "SweptSolid", "IfcFacetedBrep": "Brep"}
            form = form.get(items[0].is_a(), "Tessellation")
            shape = new("IfcShapeRepresentation", self.context, "Body", form, items)
            if self.mapped:
                move = new(
                    "IfcCartesianTransformationOperator3D", LocalOrigin=self.point(-1, -2, 0)
                )
                inner = new("IfcMappedItem", new("IfcRepresentationMap", self.axes(), shape), move)
                shape = new("IfcShapeRepresentation", self.context, "Body", "Mapped", [inner])
                back = new("IfcCartesianTransformationOperator3D", LocalOrigin=self.point(1, 2, 0))
                outer = new("IfcMappedItem", new("IfcRepresentationMap", self.axes(), shape), back)
                form = "MappedRepresentation"
                shape = new("IfcShapeRepresentation", self.context, "Body", form, [outer])
            element.Representation = new("IfcProductDefinitionShape", Representations=[shape])
        if whole or (kind == "IfcSpace" and not self.contained):
            self.gather(whole or storey, [element])
        elif kind != "IfcOpeningElement":
            self.rooted(
                "IfcRelContainedInSpatialStructure",
                RelatedElements=[element],
                RelatingStructure=storey,
            )
        return element

    def state(self, element, title, **values):
        kinds = {bool: "IfcBoolean", float: "IfcLengthMeasure", str: "IfcLabel"}
        new = self.file.create_entity
        stated = [
            new("IfcPropertySingleValue", name, None, new(kinds[type(value)], value))
            for name, value in values.items()
        ]
        self.rooted(
            "IfcRelDefinesByProperties",
            RelatedObjects=[element],
            RelatingPropertyDefinition=self.rooted(
                "IfcPropertySet", Name=title, HasProperties=stated
            ),
        )

    def cut(self, storey, wall, at, along, width, bottom, top, depth=1.2):
        prism = shapely.box(-width / 2, -depth / 2, width / 2, depth / 2), bottom, top
        opening = self.add("IfcOpeningElement", storey, [prism], at=(*xy(at), 0), along=along)
        self.rooted(
            "IfcRelVoidsElement", RelatingBuildingElement=wall, RelatedOpeningElement=opening
        )
        return opening

    def filler(self, kind, storey, wall, at, along, width, bottom, top, **values):
        element = self.add(
            kind,
            storey,
            [(shapely.box(0, -0.025, width, 0.025), bottom, top)],
            at=(*xy(at - along * width / 2), 0),
            along=along,
            OverallWidth=width / self.unit_m,
            OverallHeight=(top - bottom) / self.unit_m,
            **values,
        )
        if self.openings and wall:
            opening = self.cut(storey, wall, at, along, width, bottom, top)
            self.rooted(
                "IfcRelFillsElement", RelatingOpeningElement=opening, RelatedBuildingElement=element
            )
        return element

    def save(self, path):
        self.file.write(str(path))
        return path


def write_plan(plan, path, *, stated=True, **options):
    """`plan` is in metres. With `stated`, the file gives north, exits and clear widths."""
    writer = Writer(north_deg=plan.north_deg if stated else None, **options)
    index = index_of(plan)
    storeys = {name: writer.storey(each.level, name) for name, each in index.storeys.items()}
    for storey in index.storeys.values():
        _storey(writer, plan, storey, storeys[storey.id])
    for kind, fillers in (("IfcDoor", plan.doors), ("IfcWindow", plan.windows)):
        for each in fillers:
            _filler(writer, plan, kind, each, storeys[index.walls[each.wall].storey], stated)
    for gap in (gap for gap in plan.openings if gap.wall):
        start, end, space = complex(*gap.start), complex(*gap.end), index.spaces[gap.between[0]]
        along, floor = (end - start) / abs(end - start), space.floor_offset
        where = storeys[space.storey], writer.by_id[gap.wall], (start + end) / 2
        writer.cut(*where, along, abs(end - start), floor, floor + 2.1)
    ground = next(iter(storeys.values()))
    datum = next(iter(index.storeys.values())).level
    for stair in plan.stairs:
        _stair(writer, stair, ground, *(index.floor_level(s) - datum for s in stair.between))
    for ramp in plan.ramps:
        _ramp(writer, ramp, ground, *(index.floor_level(s) - datum for s in ramp.between))
    for roof in plan.roofs:
        _roof(writer, roof, ground, datum)
    top = max(roof.level for roof in plan.roofs) - datum if plan.roofs else 0
    for light in plan.skylights:
        writer.add("IfcWindow", ground, [(Polygon(light.outline), top, top + 0.1)])
    writer.save(path)
    return writer


def _storey(writer, plan, storey, made):
    index = index_of(plan)
    above = index.storey_above(storey.id)
    height = above.level - storey.level if above else 2.6
    for number, space in enumerate(index.on_storey[storey.id]):
        shape, floor = index.polygon(space.id), space.floor_offset
        top = floor + space.ceiling if space.ceiling else height - (above.slab if above else 0)
        names = {"Name": f"{storey.id[:1]}{writer.made}.{number}", "LongName": space.use}
        writer.by_id[space.id] = writer.add("IfcSpace", made, [(shape, floor, top)], **names)
        if space.ceiling:
            writer.add("IfcCovering", made, [(shape, top, top + 0.03)], PredefinedType="CEILING")
        if space.use not in ("void", "lift", "stair"):
            slab = shape, floor - storey.slab, floor
            writer.add("IfcSlab", made, [slab], PredefinedType="FLOOR")
    lowest = min([0, *(space.floor_offset for space in index.on_storey[storey.id])])
    for wall in (wall for wall in plan.walls if wall.storey == storey.id):
        start, end = complex(*wall.start), complex(*wall.end)
        # A drawn wall runs on to the far face of one that it meets at a corner.
        ends = [
            max(
                (
                    other.thickness / 2 * _mitre(wall, other)
                    for other in plan.walls
                    if other.storey == wall.storey and other is not wall
                    if min(abs(at - complex(*e)) for e in (other.start, other.end)) < 0.01
                ),
                default=0,
            )
            for at in (start, end)
        ]
        prism = strip(-ends[0] + 0j, abs(end - start) + ends[1] + 0j, wall.thickness)
        placing = {"at": (*wall.start, 0), "along": (end - start) / abs(end - start)}
        writer.by_id[wall.id] = writer.add("IfcWall", made, [(prism, lowest, height)], **placing)


def _mitre(wall, other):
    a, b = (complex(*each.end) - complex(*each.start) for each in (wall, other))
    turn = a / b / abs(a / b)
    return abs(turn.imag) / (1 + abs(turn.real))


def _filler(writer, plan, kind, each, storey, stated):
    index = index_of(plan)
    wall = index.walls[each.wall]
    along = complex(*wall.end) - complex(*wall.start)
    where = storey, writer.by_id[wall.id], complex(*each.at), along / abs(along)
    if kind == "IfcWindow":
        floor = index.spaces[each.space].floor_offset
        writer.filler(kind, *where, each.width, floor + each.sill, floor + each.head)
        return
    floor = index.spaces[min(each.between, key="outside".__eq__)].floor_offset
    door = writer.filler(kind, *where, each.clear_width, floor, floor + 2.1)
    writer.by_id[each.id] = door
    if stated:
        writer.state(door, "Pset_DoorCommon", FireExit=each.exit)
        writer.state(door, "Sizes", ClearWidth=each.clear_width / writer.unit_m)


def _stair(writer, stair, ground, foot, head):
    whole, level = writer.add("IfcStair", ground, []), foot
    riser = (head - foot) / sum(flight.risers for flight in stair.flights)
    for flight, following in zip(stair.flights, [*stair.flights[1:], None], strict=True):
        start, end = complex(*flight.start), complex(*flight.end)
        going = (end - start) / (flight.risers - 1)
        steps = [
            (strip(start + n * going, start + (n + 1) * going, stair.width), top - riser, top)
            for n in range(flight.risers - 1)
            for top in [level + (n + 1) * riser]
        ]
        writer.add("IfcStairFlight", ground, steps, whole=whole)
        level += flight.risers * riser
        if following:
            onward, out = complex(*following.start), going / abs(going) * stair.width
            pads = [strip(at, at + out, stair.width) for at in (end, onward)]
            landing = shapely.union_all(pads).convex_hull, level - 0.15, level
            writer.add("IfcSlab", ground, [landing], whole=whole, PredefinedType="LANDING")
    writer.by_id[stair.id] = whole


def _ramp(writer, ramp, ground, foot, head):
    start, end = complex(*ramp.path[0]), complex(*ramp.path[-1])

    def top(x, y):
        return foot + (head - foot) * ((complex(x, y) - start) / (end - start)).real

    writer.add("IfcRamp", ground, [(strip(start, end, ramp.width), foot - 0.1, top)])


def _roof(writer, roof, ground, datum):
    shape, level = Polygon(roof.outline), roof.level - datum
    if not roof.ridge:
        slab = shape, level, level + roof.thickness
        writer.add("IfcSlab", ground, [slab], PredefinedType="ROOF")
        return
    start, end = (complex(*at) for at in roof.ridge)
    along, whole = (end - start) / abs(end - start), writer.add("IfcRoof", ground, [])

    def under(x, y):
        return level - abs(((complex(x, y) - start) / along).imag) * tan(radians(roof.pitch_deg))

    for side in (500j * along, -500j * along):
        half = shape & strip(start - 500 * along + side, start + 500 * along + side, 1000)
        if half.area > 1:
            slope = half, under, lambda x, y: under(x, y) + roof.thickness
            writer.add("IfcSlab", ground, [slope], whole=whole, PredefinedType="ROOF")
