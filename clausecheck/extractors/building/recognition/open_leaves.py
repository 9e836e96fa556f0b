"""Shuts the leaves of a door that is drawn open, so that it is measured as any other."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import leftwards, unit
from clausecheck.extractors.building.geometry.groups import groups_of
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import hull_of
from clausecheck.extractors.building.recognition.door_leaves import NARROWEST_LEAF, THICKEST_LEAF

_AJAR = 0.03
"""The sine of the least angle at which a leaf counts as open."""
_OUT_OF_THE_WALL = 0.2
_SQUARE = 0.99
_HARDWARE = 0.1


def with_leaves_shut(body: Mesh, faces: tuple[float, float], middle: float) -> Mesh:
    """In the door's own axes, where the wall lies between two `faces` in y."""
    solids = [body.triangles[group].reshape(-1, 3) for group in groups_of(body.solids)]
    height = body.high[2] - body.low[2]
    plans = np.array([hull_of(points) for points in solids])
    tall = [number for number, points in enumerate(solids) if np.ptp(points[:, 2]) > height / 2]
    shut, moved = body.triangles.copy(), np.zeros(len(solids), dtype=bool)
    for number in sorted(tall, key=lambda number: -plans[number].length):
        if moved[number] or not (swing := _swing(plans[number], faces, middle)):
            continue
        hinge, turn = swing
        # Its stiles, glass and handles swing with it; the jamb beside its hinge does not.
        along = plans[number].buffer(_HARDWARE)
        outside = np.array([not faces[0] <= each[:, 1].mean() <= faces[1] for each in solids])
        attached = shapely.covers(along, plans) & outside & ~moved
        attached &= ~shapely.dwithin(shapely.centroid(plans), shapely.Point(hinge), _HARDWARE)
        attached[number] = True
        rows = np.isin(body.solids, np.unique(body.solids)[attached])
        shut[rows, :, :2] = (shut[rows, :, :2] - hinge) @ turn + hinge
        moved |= attached
    return Mesh(shut, body.solids) if moved.any() else body


def _swing(
    plan: shapely.Geometry, faces: tuple[float, float], middle: float
) -> tuple[Floats, Floats] | None:
    """The hinge of a solid that is an open leaf, and the rotation that shuts it."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(plan))[:4]
    if len(corners) < 4:
        return None
    short, long = sorted(np.diff(corners[:3], axis=0), key=np.linalg.norm)
    along = unit(long)
    beyond = max(faces[0] - corners[:, 1].min(), corners[:, 1].max() - faces[1])
    thin = np.linalg.norm(short) <= THICKEST_LEAF and np.linalg.norm(long) >= NARROWEST_LEAF
    # A deep lining also stands square to the wall, but keeps within it.
    if not thin or abs(along[1]) < _AJAR or (abs(along[1]) > _SQUARE and beyond < _OUT_OF_THE_WALL):
        return None
    ends = corners[np.argsort(corners @ along)].reshape(2, 2, 2)
    offsets = np.abs(ends[:, :, 1].mean(axis=1) - np.mean(faces))
    heel, along = (ends[0], along) if offsets[0] <= offsets[1] else (ends[1], -along)
    jamb = np.sign(heel[:, 0].mean() - middle) or 1.0
    across = np.array([-jamb, 0.0])
    turn = np.outer(along, across) + np.outer(leftwards(along), leftwards(across))
    return heel[(heel[:, 0] * jamb).argmax()], turn
