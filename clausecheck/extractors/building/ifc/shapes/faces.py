"""Triangles from polygons."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.meshes import Floats, cross

Ring: TypeAlias = Sequence[Sequence[float]] | Floats
Face: TypeAlias = Sequence[Ring]
"""Rings of (x, y, z): the outline and its holes, in any order."""

NO_TRIANGLES = np.empty((0, 3, 3))
_STRAIGHT = 1e-9


def triangulate(faces: Iterable[Face]) -> Floats:
    """Flat faces as (n, 3, 3) triangles. Convex ones, which most are, are done in batches."""
    by_corners: dict[int, list[Ring]] = defaultdict(list)
    triangles = [NO_TRIANGLES]
    for face in faces:
        if len(face) == 1:
            by_corners[len(face[0])].append(face[0])
        else:
            triangles.append(_flat_face([np.asarray(ring, dtype=float) for ring in face]))
    for corners, rings in by_corners.items():
        if corners >= 3:
            batch = np.array(rings, dtype=float)
            convex = _convex(batch)
            fan = [(0, corner, corner + 1) for corner in range(1, corners - 1)]
            triangles.append(batch[convex][:, fan].reshape(-1, 3, 3))
            triangles.extend(_flat_face([ring]) for ring in batch[~convex])
    return np.concatenate(triangles)


def triangulate_chart(rings: Sequence[Floats], charts: Sequence[Floats]) -> Floats:
    """A face of any shape, given where its corners lie on a flat map of it."""
    points = np.concatenate(rings)
    # Each corner's number rides through the triangulation as its z.
    numbered = np.column_stack([np.concatenate(charts), np.arange(len(points))])
    which = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    outlines = shapely.linearrings(numbered, indices=which)
    outlines = outlines[np.argsort(-shapely.area(shapely.polygons(outlines)), kind="stable")]
    polygon = shapely.polygons(outlines[0], outlines[1:] if len(rings) > 1 else None)
    corners = shapely.get_coordinates(
        shapely.constrained_delaunay_triangles(polygon), include_z=True
    )
    return points[corners[:, 2].astype(int).reshape(-1, 4)[:, :3]]


def _convex(rings: Floats) -> np.ndarray:
    """Whether a fan from the first corner covers each ring without folding back."""
    if rings.shape[1] == 3:
        return np.ones(len(rings), dtype=bool)
    spokes = rings[:, 1:] - rings[:, :1]
    blades = cross(spokes[:, :-1], spokes[:, 1:])
    normal = blades.sum(axis=1, keepdims=True)
    facing = (blades * normal).sum(axis=2)
    return facing.min(axis=1) >= -_STRAIGHT * facing.max(axis=1)


def _flat_face(rings: Sequence[Floats]) -> Floats:
    rings = [ring for ring in rings if len(ring) >= 3]
    spokes = rings[0] - rings[0][0]
    normal = cross(spokes[:-1], spokes[1:]).sum(axis=0)
    kept = [axis for axis in range(3) if axis != np.abs(normal).argmax()]
    return triangulate_chart(rings, [ring[:, kept] for ring in rings])
