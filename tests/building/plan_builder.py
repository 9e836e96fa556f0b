"""Small buildings made in memory, from boxes whose sizes the tests know."""

import math
import uuid

import ifcopenshell
import ifcopenshell.guid

from clausecheck.extractors.building.survey import measure_building

WALL = 0.2
HEIGHT = 3.0


def rectangle(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


class Plan:
    """Sizes are given in metres and written in `unit`; the whole may be turned and moved."""

    def __init__(self, schema="IFC4", millimetres=False, turn=0.0, shift=(0.0, 0.0)):
        self.file = ifcopenshell.file(schema=schema)
        self.scale = 1000.0 if millimetres else 1.0
        self.turn, self.shift = math.radians(turn), shift
        self.count = 0
        self.contents = {}
        new = self.file.create_entity
        self.context = new("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, self.axes())
        length = new("IfcSIUnit", None, "LENGTHUNIT", "MILLI" if millimetres else None, "METRE")
        project = self.rooted(
            "IfcProject",
            RepresentationContexts=[self.context],
            UnitsInContext=new("IfcUnitAssignment", [length]),
        )
        self.building = self.rooted("IfcBuilding", Name="building")
        self.rooted("IfcRelAggregates", RelatingObject=project, RelatedObjects=[self.building])
        self.storey("ground", 0)

    def rooted(self, ifc_class, **attributes):
        self.count += 1
        guid = ifcopenshell.guid.compress(uuid.UUID(int=self.count).hex)
        return self.file.create_entity(ifc_class, GlobalId=guid, **attributes)

    def point(self, *coordinates):
        return self.file.createIfcCartesianPoint([c * self.scale for c in coordinates])

    def direction(self, *ratios):
        return self.file.createIfcDirection([float(ratio) for ratio in ratios])

    def axes(self, at=(0, 0, 0), angle=0.0):
        across = self.direction(math.cos(angle), math.sin(angle), 0)
        return self.file.createIfcAxis2Placement3D(self.point(*at), self.direction(0, 0, 1), across)

    def placement(self, x=0, y=0, angle=0.0):
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        at = (x * cos - y * sin + self.shift[0], x * sin + y * cos + self.shift[1], self.z)
        return self.file.createIfcLocalPlacement(None, self.axes(at, angle + self.turn))

    def storey(self, name, z):
        self.z = z
        self.level = self.rooted(
            "IfcBuildingStorey",
            Name=name,
            ObjectPlacement=self.placement(),
            Elevation=z * self.scale,
        )
        self.rooted("IfcRelAggregates", RelatingObject=self.building, RelatedObjects=[self.level])

    def prism(self, outline, bottom, top):
        points = [self.point(*corner) for corner in outline]
        ring = self.file.createIfcPolyline([*points, points[0]])
        profile = self.file.createIfcArbitraryClosedProfileDef("AREA", None, ring)
        return self.file.createIfcExtrudedAreaSolid(
            profile, self.axes((0, 0, bottom)), self.direction(0, 0, 1), (top - bottom) * self.scale
        )

    def add(self, ifc_class, name, prisms, at=(0, 0, 0.0), **attributes):
        """`prisms` are (outline, bottom, top) above the storey; `at` is x, y and an angle."""
        items = [self.prism(*prism) for prism in prisms]
        body = self.file.createIfcShapeRepresentation(self.context, "Body", "SweptSolid", items)
        shape = self.file.createIfcProductDefinitionShape(None, None, [body]) if items else None
        product = self.rooted(
            ifc_class,
            Name=name,
            ObjectPlacement=self.placement(*at),
            Representation=shape,
            **attributes,
        )
        if ifc_class != "IfcOpeningElement":
            self.contents.setdefault((self.level, ifc_class == "IfcSpace"), []).append(product)
        return product

    def block(self, ifc_class, name, box, bottom=0, top=HEIGHT, **attributes):
        return self.add(ifc_class, name, [(rectangle(*box), bottom, top)], **attributes)

    def space(self, name, *box, top=HEIGHT):
        return self.block("IfcSpace", name, box, top=top)

    def slabs(self, *box):
        self.block("IfcSlab", "floor", box, -WALL, 0)
        self.block("IfcSlab", "roof", box, HEIGHT, HEIGHT + WALL, PredefinedType="ROOF")

    def wall(self, *box, name="wall"):
        return self.block("IfcWall", name, box)

    def shell(self, x0, y0, x1, y1):
        """Four external walls around this inside: south, north, west, east."""
        walls = [
            self.wall(x0 - WALL, y0 - WALL, x1 + WALL, y0),
            self.wall(x0 - WALL, y1, x1 + WALL, y1 + WALL),
            self.wall(x0 - WALL, y0, x0, y1),
            self.wall(x1, y0, x1 + WALL, y1),
        ]
        self.state(walls, IsExternal=True)
        return walls

    def opening(self, wall, at, width, bottom, top):
        hole = (rectangle(-width / 2, -WALL, width / 2, WALL), bottom, top)
        opening = self.add("IfcOpeningElement", "opening", [hole], at)
        self.rooted(
            "IfcRelVoidsElement", RelatingBuildingElement=wall, RelatedOpeningElement=opening
        )
        return opening

    def fill(self, wall, filling, at, width, bottom, top):
        opening = self.opening(wall, at, width, bottom, top)
        self.rooted(
            "IfcRelFillsElement", RelatingOpeningElement=opening, RelatedBuildingElement=filling
        )
        return filling

    def door(self, name, wall, x, y, turn=0, width=1.0, parts=None, **attributes):
        """At its middle. By default 50 mm linings and a 40 mm leaf, flush with the pull side."""
        half, at = width / 2, (x, y, math.radians(turn))
        lined = [
            (rectangle(-half, -0.1, 0.05 - half, 0.1), 0, 2.1),
            (rectangle(half - 0.05, -0.1, half, 0.1), 0, 2.1),
            (rectangle(0.05 - half, -0.1, half - 0.05, 0.1), 2.05, 2.1),
            (rectangle(0.05 - half, 0.06, half - 0.05, 0.1), 0, 2.05),
        ]
        sizes = {"OverallWidth": width * self.scale, "OverallHeight": 2.1 * self.scale}
        door = self.add(
            "IfcDoor", name, lined if parts is None else parts, at, **sizes | attributes
        )
        return self.fill(wall, door, at, width, 0, 2.1)

    def window(self, name, wall, x, y, turn=0, width=1.2, sill=0.9, height=1.0):
        at, pane = (x, y, math.radians(turn)), rectangle(-width / 2, -0.02, width / 2, 0.02)
        window = self.add("IfcWindow", name, [(pane, sill, sill + height)], at)
        return self.fill(wall, window, at, width, sill, sill + height)

    def stair(self, x, y, risers, rise, going, width):
        """Climbs towards greater x from (x, y), its right-hand side."""
        steps = [
            (rectangle(x + n * going, y, x + (n + 1) * going, y + width), 0, (n + 1) * rise)
            for n in range(risers)
        ]
        return self.add("IfcStair", "stair", steps)

    def state(self, products, **values):
        types = {bool: "IfcBoolean", str: "IfcLabel", float: "IfcReal"}
        properties = [
            self.file.createIfcPropertySingleValue(
                name, None, self.file.create_entity(types[type(v)], v)
            )
            for name, v in values.items()
        ]
        group = self.rooted("IfcPropertySet", Name="Pset", HasProperties=properties)
        if products[0].is_a("IfcTypeObject"):
            products[0].HasPropertySets = [group]
        else:
            self.rooted(
                "IfcRelDefinesByProperties",
                RelatedObjects=products,
                RelatingPropertyDefinition=group,
            )

    def write(self, path):
        for (level, spaces), products in self.contents.items():
            if spaces:
                self.rooted("IfcRelAggregates", RelatingObject=level, RelatedObjects=products)
            else:
                self.rooted(
                    "IfcRelContainedInSpatialStructure",
                    RelatingStructure=level,
                    RelatedElements=products,
                )
        self.contents = {}
        self.file.write(str(path))
        return path

    def measure(self, folder, wanted=None, exits=()):
        named = frozenset(product.GlobalId for product in exits)
        return Measured(measure_building([self.write(folder / "plan.ifc")], wanted, exits=named))


class Measured:
    """A building whose elements are looked up by name."""

    def __init__(self, building):
        self.faults = building.faults
        assert not [fault for fault in self.faults if "clausecheck failed" in fault.cause]
        self.elements = building.elements
        self.named = {element.name: element for element in building.elements.values()}

    def __getitem__(self, name):
        return self.named[name]

    def of_kind(self, kind):
        return [element for element in self.elements.values() if kind in element.kinds]

    def related(self, name, relation):
        return sorted(self.elements[guid].name for guid in self[name].related[relation])

    def ends(self, name, measure):
        (reading,) = self[name].readings[measure]
        return reading.low, reading.high

    def holds(self, name, measure, value, within):
        """Whether the reading holds the value and neither end is further from it than this."""
        low, high = self.ends(name, measure)
        return value - within <= low <= value + 1e-4 and value - 1e-4 <= high <= value + within
