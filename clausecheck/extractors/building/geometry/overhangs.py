"""Where to aim rays so that nothing overhead, however narrow, falls between them."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.scene import Groups, Scene

_FACES = 12
"""Of each solid, so many of the lowest faces over the area are aimed at."""
_UPRIGHT = 0.02
_INSIDE = 0.001


def points_under_solids(
    scene: Scene,
    area: BaseGeometry,
    heights: tuple[float, float],
    groups: Groups,
    gradient: Floats | tuple[float, float] = (0.0, 0.0),
) -> Floats:
    """(n, 2) points of the area under the corners of faces that lie between two heights.

    Where the floor rises by a `gradient` in x and y, the lowest faces are those nearest to it.
    """
    if area.is_empty:
        return np.empty((0, 2))
    west, south, east, north = area.bounds
    low, high = np.array([west, south, heights[0]]), np.array([east, north, heights[1]])
    shapely.prepare(area)
    faces = [np.empty(0, dtype=object)]
    for product in scene.near(low, high, groups):
        if (mesh := scene.mesh(product)) is None:
            faces.append(np.array([scene.rough_plan(product)]))
        elif near := mesh.around(low, high):
            triangles = near.triangles[np.abs(near.normals[:, 2]) > _UPRIGHT]
            clear = (triangles[:, :, 2] - triangles[:, :, :2] @ gradient).min(axis=1)
            plans = shapely.polygons(triangles[np.argsort(clear.round(4), kind="stable"), :, :2])
            faces.append(plans[shapely.intersects(area, plans)][:_FACES])
    parts = shapely.get_parts(shapely.intersection(np.concatenate(faces), area))
    parts = parts[shapely.area(parts) > 0]
    corners, part = shapely.get_coordinates(parts, return_index=True)
    inwards = shapely.get_coordinates(shapely.point_on_surface(parts))[part] - corners
    lengths = np.linalg.norm(inwards, axis=1, keepdims=True)
    return np.unique(corners + inwards * _INSIDE / np.maximum(lengths, _INSIDE), axis=0)
