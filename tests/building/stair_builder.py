"""Stairs, ramps and railings made in memory, the ways that exporters make them."""

import math

import numpy as np

from tests.building.plan_builder import Plan, rectangle


def treads(count, rise, going, width, thickness=None, nosing=0.0, x=0.0, y=0.0, z=0.0):
    """Prisms that climb towards greater x; without a thickness, each stands on the floor."""
    return [
        (
            rectangle(x + n * going, y, x + (n + 1) * going + nosing, y + width),
            z + (n + 1) * rise - thickness if thickness else z,
            z + (n + 1) * rise,
        )
        for n in range(count)
    ]


def polar(radius, degrees):
    return radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees))


def loft(first, second):
    """The faces of a solid between two rings of as many corners."""
    count = len(first)
    sides = [
        [first[n], first[(n + 1) % count], second[(n + 1) % count], second[n]] for n in range(count)
    ]
    return [first[::-1], second, *sides]


def wedge(top, thickness=0.15):
    return loft([(x, y, z - thickness) for x, y, z in top], top)


def bar(start, end, radius, facets=12):
    along = np.subtract(end, start) / math.dist(start, end)
    across = np.cross(along, (0, 0, 1)) if abs(along[2]) < 0.99 else np.array([1.0, 0, 0])
    across /= np.linalg.norm(across)
    up = np.cross(across, along)
    ring = [
        across * x + up * y for x, y in (polar(radius, 360 * n / facets) for n in range(facets))
    ]
    return loft([start + offset for offset in ring], [end + offset for offset in ring])


class Works(Plan):
    def brep(self, faces):
        new = self.file.create_entity
        loops = [new("IfcPolyLoop", [self.point(*map(float, p)) for p in face]) for face in faces]
        bounded = [new("IfcFace", [new("IfcFaceOuterBound", loop, True)]) for loop in loops]
        return new("IfcFacetedBrep", new("IfcClosedShell", bounded))

    def shaped(self, ifc_class, name, items, **attributes):
        product = self.add(ifc_class, name, [], **attributes)
        body = self.file.createIfcShapeRepresentation(self.context, "Body", "Brep", items)
        product.Representation = self.file.createIfcProductDefinitionShape(None, None, [body])
        return product

    def faceted(self, ifc_class, name, solids, **attributes):
        return self.shaped(ifc_class, name, [self.brep(faces) for faces in solids], **attributes)

    def assemble(self, ifc_class, name, parts):
        whole = self.add(ifc_class, name, [])
        self.rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=parts)
        return whole

    def floor(self, box, top=0.0, name="floor"):
        return self.block("IfcSlab", name, box, top - 0.2, top)

    def balustrade(self, name, start, end, height, spacing=0.12, **attributes):
        """A 40 mm rail whose top is at the height, on 20 mm balusters."""
        start, end = np.array(start, float), np.array(end, float)
        run = math.dist(start[:2], end[:2])
        lift = np.array([0, 0, height - 0.02 * math.dist(start, end) / run])
        feet = [start + (end - start) * at / run for at in np.arange(0, run + 1e-6, spacing)]
        solids = [bar(start + lift, end + lift, 0.02)]
        solids += [bar(foot - (0, 0, 0.2), foot + lift, 0.01) for foot in feet]
        return self.faceted("IfcRailing", name, solids, **attributes)


def spans(measured, name, measure):
    """Each reading's ends, to a tenth of a millimetre."""
    return sorted(
        tuple(None if end is None else round(end, 4) for end in (reading.low, reading.high))
        for reading in measured[name].readings[measure]
    )


def values(measured, name, measure):
    """The readings, which must be exact."""
    found = spans(measured, name, measure)
    assert all(low == high for low, high in found), found
    return [low for low, _ in found]
