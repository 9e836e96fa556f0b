"""Solids that an exporter has written as loose sheets: one item for each face, or each colour."""

import numpy as np

from clausecheck.extractors.building.geometry.groups import corner_numbers, linked
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh

_CLOSED = 1e-4
"""The directed areas of a closed surface cancel out, to within this share of its area."""


def with_sheets_joined(mesh: Mesh) -> Mesh:
    """Open sheets that hang together, and together enclose something, become one solid."""
    directed = mesh.normals * mesh.areas[:, None]
    loose = np.flatnonzero(_is_open(directed, mesh.solids))
    if not len(loose):
        return mesh
    corners = corner_numbers(mesh.triangles[loose])
    shells = linked(np.column_stack([corners, mesh.solids[loose] + corners.size]))
    closed = ~_is_open(directed[loose], shells)
    solids = mesh.solids.copy()
    solids[loose[closed]] = solids.max() + 1 + shells[closed]
    return Mesh(mesh.triangles, np.unique(solids, return_inverse=True)[1])


def _is_open(directed: Floats, labels: np.ndarray) -> np.ndarray:
    """For each triangle, whether the surface with its label is open."""
    sums = np.column_stack([np.bincount(labels, component) for component in directed.T])
    areas = np.bincount(labels, np.linalg.norm(directed, axis=1))
    return (np.linalg.norm(sums, axis=1) > _CLOSED * areas)[labels]
