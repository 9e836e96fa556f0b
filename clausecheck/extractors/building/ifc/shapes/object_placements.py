"""Where a product stands, relative to something else that is placed."""

import numpy as np
from ifcopenshell import entity_instance

from clausecheck.extractors.building.geometry.frames import leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.ifc.opening import Source
from clausecheck.extractors.building.ifc.shapes.curves import curve_points
from clausecheck.extractors.building.ifc.shapes.placements import placement_matrix, xyz


def relative_placement(
    placement: entity_instance, source: Source
) -> tuple[entity_instance | None, Floats]:
    """The placement that it refers to, and the matrix from there, in the file's unit."""
    if placement.is_a() == "IfcLocalPlacement":
        return placement.PlacementRelTo, placement_matrix(placement.RelativePlacement)
    if placement.is_a() == "IfcGridPlacement":
        return _on_grid(placement, source)
    if placement.CartesianPosition is None:
        raise ValueError("a placement along an alignment, with no position worked out")
    return placement.PlacementRelTo, placement_matrix(placement.CartesianPosition)


def _on_grid(placement: entity_instance, source: Source) -> tuple[entity_instance, Floats]:
    axis = placement.PlacementLocation.IntersectingAxes[0]
    grid = (axis.PartOfU or axis.PartOfV or axis.PartOfW)[0]
    matrix, towards = np.eye(4), placement.PlacementRefDirection
    matrix[:3, 3] = _crossing(placement.PlacementLocation, source)
    if towards:
        given = towards.is_a("IfcDirection")
        along = np.array(xyz(towards)) if given else _crossing(towards, source) - matrix[:3, 3]
        matrix[:2, 0], matrix[:2, 1] = unit(along[:2]), leftwards(unit(along[:2]))
    return grid.ObjectPlacement, matrix


def _crossing(intersection: entity_instance, source: Source) -> Floats:
    """Of two straight axes, each moved to its left by an offset."""
    offsets = (*intersection.OffsetDistances, 0.0)
    normals, distances = [], []
    for axis, offset in zip(intersection.IntersectingAxes, offsets, strict=False):
        points = curve_points(axis.AxisCurve, source)[:: 1 if axis.SameSense else -1, :2]
        if len(points) != 2:
            raise ValueError("a curved grid axis")
        normals.append(leftwards(unit(points[1] - points[0])))
        distances.append(normals[-1] @ points[0] + offset)
    return np.append(np.linalg.solve(normals, distances), offsets[2])
