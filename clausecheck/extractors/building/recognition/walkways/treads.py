"""The level surfaces of a stair that can be stood on, and the order in which they are climbed."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.geometry.plans import GRID, polygons_of, projection

HIGHEST_STEP = 0.42
LOWEST_STEP = 0.03
FINISH = 0.09
"""A face with another this close above it is under a finish, and is not trodden."""
_LEVEL = 0.9995
"""The least z of a tread's normal: it may fall by 3% to drain."""
_SAME_LEVEL = 0.001
_JUST_ABOVE = 0.0002
_RUNNER = 0.015
"""A carpet or an inlay stands no higher than this over the rest of its tread."""
_JOINT = 0.035
"""Gaps between boards or the bars of a grating, or before a landing, are no wider than this."""
_SLIVER = 0.0004
_FOOTHOLD = 0.11
"""A surface narrower than this is the top of a stringer, a riser or a rail."""
_LEAST_AREA = 0.03
_SHORTEST_TREAD = 0.45
_WIDEST_GAP = 0.08
_LEAST_OVERLAP = 0.2


@dataclass(frozen=True, eq=False)
class Tread:
    area: shapely.Polygon
    z: float


def find_treads(mesh: Mesh) -> list[Tread]:
    """From the lowest up. A tread runs on under the next one's nosing, as far as the riser."""
    faces = _level_faces(mesh)
    treads = []
    for number, (z, top, area) in enumerate(faces):
        covers = [cover for above, _, cover in faces[number + 1 :] if above - z <= FINISH]
        if covers:
            area = area.difference(shapely.union_all(covers))
        if _footholds(area):
            exposed = _regrown(area.difference(mesh.section(top + _JUST_ABOVE)), -_SLIVER)
            treads += [Tread(part, z) for part in _footholds(exposed)]
    return treads


def _level_faces(mesh: Mesh) -> list[tuple[float, float, BaseGeometry]]:
    """The mean height, the greatest height and the plan of each level."""
    level = np.flatnonzero(np.abs(mesh.normals[:, 2]) >= _LEVEL)
    level = level[np.argsort(mesh.triangles[level, :, 2].min(axis=1), kind="stable")]
    z = mesh.triangles[level, :, 2]
    apart = z.min(axis=1)[1:] - np.maximum.accumulate(z.max(axis=1))[:-1] > _SAME_LEVEL
    faces: list[tuple[float, float, BaseGeometry]] = []
    for group in np.split(level, np.flatnonzero(apart) + 1):
        triangles, sizes = mesh.triangles[group], mesh.areas[group]
        if sizes.sum() >= _LEAST_AREA:
            heights = triangles[:, :, 2]
            mean = float(np.average(heights.mean(axis=1), weights=sizes))
            area = _regrown(projection(triangles), _JOINT)
            if faces and mean - faces[-1][0] <= _RUNNER:
                area = _with_margins(area, faces[-1][2])
            faces.append((mean, float(heights.max()), area))
    return faces


def _with_margins(runner: BaseGeometry, tread: BaseGeometry) -> BaseGeometry:
    """One walks on the bare ends of a tread as well as on the carpet that lies along its middle."""
    lies_on_it = runner.intersection(tread).area > max(0.9 * runner.area, tread.area / 3)
    return runner.union(tread) if lies_on_it and tread.area - runner.area > _LEAST_AREA else runner


def _regrown(area: BaseGeometry, width: float) -> BaseGeometry:
    """Without gaps of up to this width; for a negative one, without slivers."""
    if area.convex_hull.area - area.area < GRID:
        return area
    return area.buffer(width / 2, join_style="mitre").buffer(-width / 2, join_style="mitre")


def _footholds(area: BaseGeometry) -> list[shapely.Polygon]:
    return [
        part
        for part in polygons_of(area)
        if part.area >= _LEAST_AREA
        and 2 * shapely.minimum_bounding_radius(part) >= _SHORTEST_TREAD
        and not part.buffer(-_FOOTHOLD / 2, quad_segs=1).is_empty
    ]


def climbs(treads: list[Tread]) -> list[list[Tread]]:
    """Chains of two or more treads, each a step above the last; the longest first.

    A branch starts on the tread that it leaves, and ends on the one that it joins.
    """
    below = {tread: steps_below(tread, treads) for tread in treads}
    chains: list[list[Tread]] = []
    used: set[Tread] = set()
    while len(chain := _longest([each for each in treads if each not in used], below)) >= 2:
        start = [each for each in below[chain[0]] if each in used][:1]
        end = [each for each in treads if each in used and chain[-1] in below[each]][:1]
        used.update(chain)
        chains.append(start + chain + end)
    return chains


def steps_below(tread: Tread, treads: list[Tread]) -> list[Tread]:
    return [
        lower
        for lower in treads
        if LOWEST_STEP <= tread.z - lower.z <= HIGHEST_STEP
        and shapely.dwithin(lower.area, tread.area, _WIDEST_GAP)
        and tread.area.exterior.intersection(reach_of(lower, tread)).length >= _LEAST_OVERLAP
    ]


def reach_of(lower: Tread, upper: Tread) -> BaseGeometry:
    """The lower tread, grown just enough to take in the upper one's nosing."""
    return lower.area.buffer(lower.area.distance(upper.area) + 0.004, join_style="mitre")


def _longest(treads: list[Tread], below: dict[Tread, list[Tread]]) -> list[Tread]:
    def worth(chain: list[Tread]) -> tuple[int, float]:
        return len(chain), sum(tread.area.area for tread in chain)

    ending_at: dict[Tread, list[Tread]] = {}
    for tread in treads:
        before = [ending_at[lower] for lower in below[tread] if lower in ending_at]
        ending_at[tread] = [*max(before, key=worth, default=[]), tread]
    return max(ending_at.values(), key=worth, default=[])
