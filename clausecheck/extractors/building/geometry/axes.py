"""The directions in which a wall, door or slab is measured."""

import numpy as np

from clausecheck.extractors.building.geometry.meshes import Floats, Mesh

PARALLEL = 0.9999
"""The cosine above which two directions are one: under a degree apart."""
UPRIGHT = 0.05
_LARGEST_FACES = 24


def main_normal(mesh: Mesh, upright: bool = False) -> tuple[Floats, float]:
    """The direction that most of the surface faces, either way, and its share of the surface.

    With `upright`, only vertical faces count.
    """
    normals, areas = mesh.normals, mesh.areas
    if upright:
        areas = areas * (np.abs(normals[:, 2]) < UPRIGHT)
    candidates = normals[np.argsort(-areas, kind="stable")[:_LARGEST_FACES]]
    support = (np.abs(candidates @ normals.T) > PARALLEL) @ areas
    best = int(np.argmax(np.round(support, 6)))
    return candidates[best], float(support[best] / max(areas.sum(), 1e-12))


def facing(normal: Floats, origin: Floats) -> Floats:
    """The matrix into axes whose y is the normal and whose x is level. Upright, z is kept."""
    across = np.array([normal[1], -normal[0], 0.0])
    across /= np.linalg.norm(across)
    matrix = np.eye(4)
    matrix[:3, :3] = across, normal, np.cross(across, normal)
    matrix[:3, 3] = -matrix[:3, :3] @ (origin[0], origin[1], 0)
    return matrix


def levelled(direction: Floats) -> Floats | None:
    """The direction in plan, as a unit vector; None for one that is nearer the vertical."""
    length = np.hypot(direction[0], direction[1])
    return np.array([direction[0], direction[1], 0]) / length if length > np.sqrt(0.5) else None


def extent(mesh: Mesh, direction: Floats) -> float:
    return float(np.ptp(mesh.points @ direction))
