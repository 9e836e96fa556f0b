"""The floors at which a flight starts and arrives."""

from collections.abc import Collection

import numpy as np

from clausecheck.extractors.building.geometry.floors import storey_level
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS, Scene
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.recognition.walkways.nosings import heading
from clausecheck.extractors.building.recognition.walkways.treads import HIGHEST_STEP

_LANES = np.array([0.25, 0.5, 0.75])
_STRIDES = (0.12, 0.3)
"""How far beyond the flight the floor is looked for; finishes often stop short of it."""
_STUB_REACH = np.arange(-0.03, 0.06, 0.004)
_ON_LEVEL = 0.012


def floor_beyond(
    scene: Scene, edge: Floats, way: int, z: float, own: Collection[Product]
) -> float | None:
    """The finished floor within a step of z, ahead of an edge for `way` 1 or behind it for -1."""
    lanes = edge[0] + np.outer(_LANES, edge[1] - edge[0])
    plan = np.concatenate([lanes + heading(edge) * way * stride for stride in _STRIDES])
    start = z + HIGHEST_STEP
    found = scene.cast(at_height(plan, start), -2 * HIGHEST_STEP, FLOORS, own).z
    if np.isnan(found).all():  # The next stair's landing may be the floor.
        found = scene.cast(at_height(plan[:3], start), -2 * HIGHEST_STEP, STAIRS, own).z
    found[found == start] = np.nan
    levels = [np.sort(row[~np.isnan(row)]) for row in found.reshape(-1, len(_LANES))]
    return max((float(row[len(row) // 2]) for row in levels if len(row)), default=None)


def unmodelled_foot(scene: Scene, mesh: Mesh, first: float, riser: float) -> float:
    """With no floor in the model: the storey's level or the flight's base, if a step down."""
    expected = first - riser
    if (level := storey_level(scene, expected, _ON_LEVEL)) is not None:
        return level
    return float(mesh.low[2]) if abs(mesh.low[2] - expected) < riser / 4 else expected


def unmodelled_head(
    scene: Scene, mesh: Mesh, edge: Floats, last: float, riser: float
) -> float | None:
    """With no floor in the model: the level that a last riser leads to, if it has one."""
    expected = last + riser
    if (level := storey_level(scene, expected, _ON_LEVEL)) is not None:
        return level
    tops = mesh.spans(edge.mean(axis=0) + np.outer(_STUB_REACH, heading(edge))).top
    stub = tops[(tops > last + riser / 3) & (tops < last + 1.5 * riser)]
    # A riser board stops under the missing tread.
    return max(expected, float(stub.max())) if len(stub) else None
