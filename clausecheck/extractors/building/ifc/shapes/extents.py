"""Roughly where a shape that could not be built would have been, so that it is no free space."""

import contextlib

import numpy as np
from ifcopenshell import entity_instance

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.ifc.opening import Source
from clausecheck.extractors.building.ifc.shapes.extrusions import profile_rings
from clausecheck.extractors.building.ifc.shapes.placements import (
    mapping_matrix,
    moved,
    placement_matrix,
    xyz,
)

_MARGIN = 0.3
_USUAL_DEPTH = 3.0


def rough_box(items: list[entity_instance], source: Source) -> Floats:
    """The low and high corner in the product's axes and the file's unit."""
    clouds = []
    for item in items:
        with contextlib.suppress(Exception):  # The item is already known to be malformed.
            clouds.append(_points(item, source))
    points = np.concatenate([*clouds, np.empty((0, 3))])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        points = np.array([(-1, -1, 0), (1, 1, _USUAL_DEPTH)]) / source.scale
    margin = _MARGIN / source.scale
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _points(item: entity_instance, source: Source) -> Floats:
    if item.is_a("IfcBooleanResult"):
        return _points(item.FirstOperand, source)
    if item.is_a("IfcMappedItem"):
        inner = [_points(each, source) for each in item.MappingSource.MappedRepresentation.Items]
        return moved(np.concatenate(inner), mapping_matrix(item))
    if item.is_a("IfcExtrudedAreaSolid"):
        outline = profile_rings(item.SweptArea, source)[0]
        offset = np.array(xyz(item.ExtrudedDirection)) * (item.Depth or _USUAL_DEPTH / source.scale)
        return moved(np.concatenate([outline, outline + offset]), placement_matrix(item.Position))
    if item.is_a("IfcTessellatedFaceSet"):
        return np.array(item.Coordinates.CoordList).reshape(-1, 3)
    points = [xyz(each) for each in source.ifc.traverse(item) if each.is_a("IfcCartesianPoint")]
    return np.array(points).reshape(-1, 3)
