"""IFC placements and transformations as 4 × 4 matrices, in the file's unit."""

import math
from typing import TypeAlias

import numpy as np
from ifcopenshell import entity_instance

from clausecheck.extractors.building.geometry.meshes import Floats

Vector: TypeAlias = tuple[float, float, float]

IDENTITY = np.eye(4)
_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def xyz(point: entity_instance) -> Vector:
    """A point or a direction, with z = 0 if it is flat."""
    values = point.get_argument(0)
    return values if len(values) == 3 else (*values, 0.0)  # type: ignore[return-value]


def placement_matrix(placement: entity_instance | None) -> Floats:
    """An IfcAxis2Placement2D or 3D."""
    if placement is None:
        return IDENTITY
    axis = placement.Axis if placement.is_a() == "IfcAxis2Placement3D" else None
    if placement.Location.is_a() != "IfcCartesianPoint":
        raise ValueError(f"a placement at an {placement.Location.is_a()}")
    return turned_to(xyz(placement.Location), axis, placement.RefDirection)


def turned_to(origin: Vector, up: entity_instance | None, along: entity_instance | None) -> Floats:
    x, y, z = _axes(up, along)
    return _matrix(x, y, z, origin)


def operator_matrix(operator: entity_instance) -> Floats:
    """An IfcCartesianTransformationOperator, which may scale and mirror."""
    solid = operator.is_a("IfcCartesianTransformationOperator3D")
    x, y, z = _axes(operator.Axis3 if solid else None, operator.Axis1)
    scales = [operator.Scale or 1.0] * 3
    if operator.is_a().endswith("nonUniform"):
        scales[1] = operator.Scale2 or scales[0]
        scales[2] = (operator.Scale3 if solid else None) or scales[0]
    # In space the second axis defaults to y, so that a first axis along -x alone is a mirror.
    second = xyz(operator.Axis2) if operator.Axis2 else _Y if solid else y
    if not solid and not operator.Axis1:
        y = _unit(second)
        x = _cross(y, z)
    if _dot(second, y) < -1e-9:
        scales[1] = -scales[1]
    return _matrix(x, y, z, xyz(operator.LocalOrigin)) * (*scales, 1.0)


def mapping_matrix(item: entity_instance) -> Floats:
    """From the axes of an IfcMappedItem's source to those of the item."""
    return operator_matrix(item.MappingTarget) @ placement_matrix(item.MappingSource.MappingOrigin)


def moved(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _axes(up: entity_instance | None, along: entity_instance | None) -> tuple[Vector, ...]:
    z = _unit(xyz(up)) if up else _Z
    hint = xyz(along) if along else _X
    if math.hypot(*_cross(z, hint)) < 1e-9:
        hint = _Y if abs(z[0]) > 0.5 else _X
    y = _unit(_cross(z, hint))
    return _cross(y, z), y, z


def _matrix(x: Vector, y: Vector, z: Vector, origin: Vector) -> Floats:
    return np.array([*zip(x, y, z, origin, strict=True), (0.0, 0.0, 0.0, 1.0)])


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return vector[0] / length, vector[1] / length, vector[2] / length
