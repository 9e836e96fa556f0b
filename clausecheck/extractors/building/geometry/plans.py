"""Areas in plan from triangles: their shadow, and their cut at a height."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from clausecheck.reasoning.elements import Polyline

GRID = 1e-6
"""Plan coordinates are snapped to this, so that edges which should meet do."""
_NO_AREA = 1e-10
_DRAWING_PRECISION = 0.002


def projection(triangles: NDArray[np.float64]) -> BaseGeometry:
    """The union of the triangles, seen from above."""
    plan = triangles[:, :, :2]
    u, v = plan[:, 1] - plan[:, 0], plan[:, 2] - plan[:, 0]
    seen = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]) > _NO_AREA
    if not seen.any():
        return shapely.Polygon()
    return _areal(shapely.union_all(shapely.polygons(plan[seen]), grid_size=GRID))


def slice_at(triangles: NDArray[np.float64], solids: NDArray[np.intp], z: float) -> BaseGeometry:
    """What the solids enclose at a height; just above it, where a face lies at that height."""
    segments, faces = cut_segments(triangles, z)
    if not len(faces):
        return shapely.Polygon()
    lines = shapely.linestrings(np.round(segments / GRID) * GRID)
    order = np.argsort(solids[faces], kind="stable")
    _, group = np.unique(solids[faces][order], return_inverse=True)
    outlines = shapely.node(shapely.multilinestrings(lines[order], indices=group))
    return _areal(shapely.union_all(shapely.build_area(outlines)))


def cut_segments(
    triangles: NDArray[np.float64], z: float
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The (n, 2, 2) segments in which the plane at a height cuts triangles, and which triangles."""
    above = triangles[:, :, 2] > z + GRID
    crosses = above != above[:, (1, 2, 0)]
    face, corner = np.nonzero(crosses)
    start, end = triangles[face, corner], triangles[face, (corner + 1) % 3]
    # Run each edge upwards, so that the two triangles that share it find the very same point.
    falls = above[face, corner][:, None]
    start, end = np.where(falls, end, start), np.where(falls, start, end)
    share = np.clip((z - start[:, 2:]) / (end[:, 2:] - start[:, 2:]), 0, 1)
    points = start[:, :2] + share * (end[:, :2] - start[:, :2])
    return points.reshape(-1, 2, 2), face[::2]


def polygons_of(area: BaseGeometry) -> list[shapely.Polygon]:
    """The polygons in any geometry, without its stray lines and points."""
    parts = shapely.get_parts(shapely.get_parts(area))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def _areal(geometry: BaseGeometry) -> BaseGeometry:
    if isinstance(geometry, shapely.Polygon | shapely.MultiPolygon):
        return geometry
    return shapely.MultiPolygon(polygons_of(geometry))


def polyline(points: NDArray[np.float64]) -> Polyline:
    """Points for a drawing, to the millimetre."""
    return tuple((x, y) for x, y in np.round(np.asarray(points)[:, :2], 3).tolist())


def rings_of(area: BaseGeometry) -> tuple[Polyline, ...]:
    """An area's outer and inner rings, for a drawing."""
    rings = shapely.get_rings(polygons_of(area.simplify(_DRAWING_PRECISION)))
    return tuple(polyline(shapely.get_coordinates(ring)[:-1]) for ring in rings)
