"""The floors at which a flight starts and arrives."""

from collections.abc import Collection

import numpy as np

from clausecheck.extractors.building.geometry.floors import storey_level, with_missing_screed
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
    scene: Scene, edge: Floats, way: int, z: float, own: Collection[Product], riser: float
) -> tuple[float | None, float]:
    """The finished floor within a step of z, ahead of an edge for `way` 1 or behind it for -1.

    With it comes how far off it may be: where screed may be missing, the level that the flight was
    drawn for is taken, and the other is possible.
    """
    lanes = edge[0] + np.outer(_LANES, edge[1] - edge[0])
    plan = np.concatenate([lanes + heading(edge) * way * stride for stride in _STRIDES])
    start = z + HIGHEST_STEP
    hits = scene.cast(at_height(plan, start), -2 * HIGHEST_STEP, FLOORS, own)
    if np.isnan(hits.z).all():  # The next stair's landing may be the floor.
        hits = scene.cast(at_height(plan[:3], start), -2 * HIGHEST_STEP, STAIRS, own)
    hits.z[hits.z == start] = np.nan
    rows = with_missing_screed(scene, hits).reshape(-1, len(_LANES), 2)
    levels = [sorted(row[~np.isnan(row[:, 0])].tolist()) for row in rows]
    if not (found := [row[len(row) // 2] for row in levels if row]):
        return None, 0.0
    slab, finished = max(found)
    if min(abs(finished - z), abs(finished - z - way * riser)) <= _ON_LEVEL:
        return finished, slab - finished
    return slab, finished - slab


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
