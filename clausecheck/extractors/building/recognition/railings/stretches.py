"""The level stretches of a railing, each with the floor beside it as a run that does not climb."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.floors import storey_level, with_missing_screed
from clausecheck.extractors.building.geometry.frames import at_height, leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS, Scene
from clausecheck.extractors.building.recognition.walkways.runs import Run

_LEVEL = 0.01
_SAME_LINE = 0.15
_TALLEST = 1.7
_LOWEST = 0.3
_NEARLY_PARALLEL = 0.12
_PROBES = np.array([0.3, 0.15, 0.55])
"""Sideways from the rail, in turn: clear of any kerb, for a narrow floor, and through a wall."""
_PLACES = np.array([0.2, 0.5, 0.8])
_WALK = 0.8
_USUAL_HEIGHT, _UNUSUAL_BY = 1.0, 0.45
_SAME_FLOOR = 0.01


@dataclass(frozen=True, eq=False)
class Stretch(Run):
    """The rail is over its left edge. It is `floored` unless a storey's level stands in.

    The finished floor may lie higher by a `screed` that is not modelled.
    """

    floored: bool
    screed: float


def top_lines(mesh: Mesh, shortest: float) -> list[Floats]:
    """The (2, 3) ends of the highest level edges, one for each line in plan."""
    start, end = mesh.points, mesh.triangles[:, (1, 2, 0)].reshape(-1, 3)
    lengths = np.linalg.norm((end - start)[:, :2], axis=1)
    level = (lengths >= shortest) & (np.abs(end - start)[:, 2] <= _LEVEL * lengths)
    edges, lengths = np.stack([start, end], axis=1)[level], lengths[level]
    edges = edges[np.lexsort((-lengths, -np.round(edges[:, 0, 2], 3)))]
    lines: list[Floats] = []
    places = shapely.points(edges.mean(axis=1))
    while len(edges):
        near = shapely.dwithin(shapely.LineString(edges[0]), places, _SAME_LINE)
        under = near & (edges[0, 0, 2] - edges[:, 0, 2] < _TALLEST)
        lines.append(_straightened(edges[0], edges[under]))
        edges, places = edges[~under], places[~under]
    return lines


def _straightened(edge: Floats, neighbours: Floats) -> Floats:
    """The longest edge is a face's diagonal. The true direction is that of most of the others."""
    along = edge[1] - edge[0]
    direction = unit(along[:2])
    others = unit((neighbours[:, 1] - neighbours[:, 0])[:, :2])
    skews = others @ leftwards(direction) * np.sign(others @ direction)
    values, counts = np.unique(skews[np.abs(skews) < _NEARLY_PARALLEL].round(5), return_counts=True)
    skew = values[counts.argmax()]
    true = (direction * np.sqrt(1 - skew**2) + leftwards(direction) * skew) * np.linalg.norm(along)
    return edge.mean(axis=0) + np.outer([-0.5, 0.5], (*true * np.sqrt(1 - skew**2), 0.0))


def level_stretches(
    scene: Scene, lines: list[Floats], landings: Sequence[float], on_floors: bool
) -> list[Stretch | None]:
    """None for a line with no floor beside it. A stair is a floor only at the `landings` levels."""
    if not lines:
        return []
    ends = np.array(lines)
    along = ends[:, 1] - ends[:, 0]
    left = at_height(leftwards(unit(along[:, :2])), 0.0)
    places = ends[:, :1] + _PLACES[:, None] * along[:, None] - (0, 0, _LOWEST)
    offsets = np.outer((1, -1), _PROBES)[None, :, :, None, None] * left[:, None, None, None]
    probes = places[:, None, None] + offsets  # line, side, distance, place
    flat = probes.reshape(-1, 3)
    hits = scene.cast(flat, _LOWEST - _TALLEST, (*FLOORS, *STAIRS))
    at_landing = (np.abs(hits.z[:, None] - np.array(landings)) <= _SAME_FLOOR).any(axis=1)
    on_floor = np.array([on_floors and bool(p and p.is_a(*FLOORS)) for p in hits.products])
    walked = (at_landing | on_floor) & (hits.z < flat[:, 2])
    z = np.where(walked[:, None], with_missing_screed(scene, hits), -np.inf)
    sides = np.median(z.reshape(*probes.shape[:-1], 2), axis=3)
    floors = sides[np.arange(len(lines)), :, np.isfinite(sides[..., 0]).any(axis=1).argmax(axis=1)]
    return [
        _stretch(scene, line, pair, on_floors) for line, pair in zip(lines, floors, strict=True)
    ]


def _stretch(scene: Scene, line: Floats, levels: Floats, on_storey: bool) -> Stretch | None:
    """`levels` are the lowest and the highest of the floor on the line's left, and on its right."""
    floors, finished = levels.T
    floored = bool(np.isfinite(floors).any())
    z = float(floors.max()) if floored else None
    if z is None and on_storey:
        z = storey_level(scene, line[0, 2] - _USUAL_HEIGHT, _UNUSUAL_BY)
    if z is None:
        return None
    rail = line[:: -1 if floors[0] > floors[1] else 1, :2]
    inner = rail - leftwards(unit(rail[1] - rail[0])) * _WALK
    area = shapely.Polygon([*rail, *inner[::-1]])
    screed = float(finished.max()) - z if floored else 0.0
    return Stretch(at_height(np.stack([rail, inner], axis=1), z), area, z, floored, screed)
