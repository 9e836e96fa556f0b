"""Just enough of an IFC authoring tool to draw the sample office. Lengths are in metres."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import ifcopenshell
import ifcopenshell.api.context
import ifcopenshell.api.pset
import ifcopenshell.api.unit
import ifcopenshell.guid
import numpy as np
from ifcopenshell import entity_instance as Entity

Vector = Sequence[float]


class Modeller:
    def __init__(self, name: str) -> None:
        self.file = ifcopenshell.file(schema="IFC4")
        project = self._root("IfcProject", Name=name)
        units = ("LENGTHUNIT", "AREAUNIT")
        si_units = [ifcopenshell.api.unit.add_si_unit(self.file, unit) for unit in units]
        project.UnitsInContext = self.file.createIfcUnitAssignment(si_units)
        self._context = ifcopenshell.api.context.add_context(self.file, "Model")
        self._parts: dict[tuple[str, Entity], list[Entity]] = {}
        self._types: dict[str, Entity] = {}
        site = self.add("IfcSite", "Site", project)
        self.building = self.add("IfcBuilding", name, site)

    def add(
        self,
        ifc_class: str,
        name: str,
        parent: Entity | None,
        *solids: Entity,
        **attributes: object,
    ) -> Entity:
        placement = self.file.createIfcLocalPlacement(None, self._axes((0, 0, 0)))
        product = self._root(ifc_class, Name=name, ObjectPlacement=placement, **attributes)
        if solids:
            body = self.file.createIfcShapeRepresentation(
                self._context, "Body", "SweptSolid", solids
            )
            product.Representation = self.file.createIfcProductDefinitionShape(None, None, [body])
        if parent:
            contained = parent.is_a("IfcSpatialElement") and product.is_a("IfcElement")
            self._parts.setdefault(("in" if contained else "of", parent), []).append(product)
        return product

    def box(self, corner: Vector, opposite: Vector) -> Entity:
        (x0, y0, z0), (x1, y1, z1) = np.minimum(corner, opposite), np.maximum(corner, opposite)
        return self.prism([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], (0, 0, z0), (0, 0, z1 - z0))

    def prism(
        self, outline: Sequence[Vector], origin: Vector, sweep: Vector, x: Vector = (1, 0, 0)
    ) -> Entity:
        """The outline lies square to the sweep, with its first coordinate along `x`."""
        points = [self._point(point) for point in outline]
        curve = self.file.createIfcPolyline([*points, points[0]])
        return self._extruded(
            self.file.createIfcArbitraryClosedProfileDef("AREA", None, curve), origin, sweep, x
        )

    def tube(self, start: Vector, end: Vector, diameter: float, x: Vector = (1, 0, 0)) -> Entity:
        circle = self.file.createIfcCircleProfileDef("AREA", None, None, diameter / 2)
        return self._extruded(circle, start, np.subtract(end, start), x)

    def cut(self, wall: Entity, solid: Entity, filling: Entity) -> None:
        opening = self.add("IfcOpeningElement", f"Opening for {filling.Tag}", None, solid)
        self._root(
            "IfcRelVoidsElement", RelatingBuildingElement=wall, RelatedOpeningElement=opening
        )
        self._root(
            "IfcRelFillsElement", RelatingOpeningElement=opening, RelatedBuildingElement=filling
        )

    def give_type(self, product: Entity, name: str, **attributes: str) -> None:
        if name not in self._types:
            self._types[name] = self._root(f"{product.is_a()}Type", Name=name, **attributes)
        self._parts.setdefault(("type", self._types[name]), []).append(product)

    def describe(self, product: Entity, **properties: object) -> None:
        common = f"Pset_{product.is_a().removeprefix('Ifc')}Common"
        pset = ifcopenshell.api.pset.add_pset(self.file, product, common)
        ifcopenshell.api.pset.edit_pset(self.file, pset, properties=properties)

    def write(self, path: Path) -> None:
        for (relation, whole), parts in self._parts.items():
            if relation == "in":
                self._root(
                    "IfcRelContainedInSpatialStructure",
                    RelatedElements=parts,
                    RelatingStructure=whole,
                )
            elif relation == "of":
                self._root("IfcRelAggregates", RelatedObjects=parts, RelatingObject=whole)
            else:
                self._root("IfcRelDefinesByType", RelatedObjects=parts, RelatingType=whole)
        # The same script gives the same file.
        for root in self.file.by_type("IfcRoot"):
            digest = hashlib.sha256(f"{root.is_a()} {root.id()}".encode()).hexdigest()
            root.GlobalId = ifcopenshell.guid.compress(digest[:32])
        self.file.header.file_name.time_stamp = "2025-01-01T00:00:00"
        self.file.header.file_name.name = path.name
        path.write_bytes(self.file.to_string().encode())

    def _root(self, ifc_class: str, **attributes: object) -> Entity:
        return self.file.create_entity(ifc_class, GlobalId=ifcopenshell.guid.new(), **attributes)

    def _extruded(self, profile: Entity, origin: Vector, sweep: Vector, x: Vector) -> Entity:
        depth = float(np.linalg.norm(sweep))
        axes = self._axes(origin, np.divide(sweep, depth), x)
        return self.file.createIfcExtrudedAreaSolid(
            profile, axes, self._direction((0, 0, 1)), round(depth, 6)
        )

    def _axes(self, origin: Vector, *directions: Vector) -> Entity:
        return self.file.createIfcAxis2Placement3D(
            self._point(origin), *map(self._direction, directions)
        )

    def _point(self, point: Vector) -> Entity:
        return self.file.createIfcCartesianPoint([round(float(value), 6) for value in point])

    def _direction(self, vector: Vector) -> Entity:
        return self.file.createIfcDirection([round(float(value), 9) for value in vector])
