"""The front edge of each tread, as its left and right end for someone going up."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import edges_of
from clausecheck.extractors.building.recognition.walkways.treads import Tread, reach_of

_IN_LINE = 0.003
_SHORTEST_STRAIGHT = 0.4
_ROUNDING = np.arange(0.00025, 0.07, 0.0005)
"""How far a rounded nose or a nosing strip may reach beyond the level face, in steps."""
_NOSE_LEVELS = (-0.006, 0.04)
"""How far under the tread the nose's top may lie."""
_FAR = 100.0


def heading(nosing: Floats) -> Floats:
    return leftwards(unit(nosing[1] - nosing[0]))


def nosing_between(lower: Tread, upper: Tread) -> Floats:
    """The edge of the upper tread that lies over the lower one; for a curved edge, its tangent."""
    edges = edges_of(shapely.orient_polygons(upper.area))
    shared = shapely.intersection(shapely.linestrings(edges), reach_of(lower, upper))
    lengths = shapely.length(shared)
    # The outline runs anticlockwise, so the tread is on the left of each edge.
    start, end = edges[lengths.argmax()]
    corners = shapely.get_coordinates(shared)
    if lengths.max() < min(_SHORTEST_STRAIGHT, lengths.sum() / 2):
        along = unit((unit(edges[:, 1] - edges[:, 0]) * lengths[:, None]).sum(axis=0))
        start = corners[(corners @ leftwards(along)).argmin()]
    else:
        along = unit(end - start)
        corners = corners[np.abs((corners - start) @ leftwards(along)) <= _IN_LINE]
    under = (shapely.get_coordinates(lower.area) - start) @ along
    extent = np.clip((corners - start) @ along, under.min(), under.max())
    return start + np.outer([extent.min(), extent.max()], along)


def far_edge(tread: Tread, nosing: Floats, way: int) -> Floats:
    """The edge across the tread from a nosing: ahead of it for `way` 1, behind it for -1."""
    ahead = heading(nosing) * way
    edges = edges_of(shapely.orient_polygons(tread.area))
    sides = edges[:, 1] - edges[:, 0]
    facing = -leftwards(unit(sides)) @ ahead
    lengths = np.linalg.norm(sides, axis=1)
    best = (lengths * np.maximum(facing, 0) ** 2).argmax()
    if facing[best] < 0.9999 and lengths[best] > np.linalg.norm(nosing[1] - nosing[0]) / 2:
        return edges[best][::-way]
    if facing[best] >= 0.9999:
        return nosing + ahead * ((edges[best, 0] - nosing[0]) @ ahead)
    return nosing + ahead * depth_from(tread, nosing.mean(axis=0), ahead)


def depth_from(tread: Tread, start: Floats, direction: Floats) -> float:
    """How far the tread reaches from a point in a direction; negative if it ends before it."""
    line = shapely.LineString([start - direction * _FAR, start + direction * _FAR])
    reached = (shapely.get_coordinates(line.intersection(tread.area)) - start) @ direction
    return float(reached.max()) if len(reached) else 0.0


def nose_overhangs(mesh: Mesh, nosings: Floats, levels: Floats) -> Floats:
    """How far each nose stands out in front of its level face."""
    backwards = -np.array([heading(nosing) for nosing in nosings])
    points = nosings.mean(axis=1)[:, None] + _ROUNDING[:, None] * backwards[:, None]
    spans = mesh.spans(points.reshape(-1, 2))
    under = levels[spans.ray // len(_ROUNDING)] - spans.top
    met = np.zeros(points.shape[:2], dtype=bool)
    met.flat[spans.ray[(under > _NOSE_LEVELS[0]) & (under < _NOSE_LEVELS[1])]] = True
    # Where it never ends, that is a floor or a finish and no nose.
    return met.argmin(axis=1) * (_ROUNDING[1] - _ROUNDING[0])
