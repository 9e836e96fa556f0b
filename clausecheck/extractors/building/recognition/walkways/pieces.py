"""A stair that is modelled in pieces: several stairs for one flight, and finishes of its own."""

from functools import cache

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.groups import groups_of, linked
from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.geometry.passages import rectangle_sides
from clausecheck.extractors.building.geometry.plans import hull_of
from clausecheck.extractors.building.geometry.scene import FLOORS, Scene
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.recognition.walkways.treads import (
    FINISH,
    HIGHEST_STEP,
    Tread,
    find_treads,
    steps_below,
)

_DEEPEST_TREAD = 0.6
_MARGIN = 0.12
_SAME_LEVEL = 0.03
_RISER_BOARD = 0.15  # m² in plan


def joined_stairs(scene: Scene, meshes: dict[Product, Mesh]) -> list[list[Product]]:
    """Those of which one goes on from the top tread of another, with no landing between."""
    stairs = sorted(meshes, key=lambda stair: meshes[stair].low[2])
    if len(stairs) < 2:
        return [stairs] if stairs else []
    treads = cache(lambda number: find_treads(meshes[stairs[number]]))
    hulls = [hull_of(meshes[stair].points) for stair in stairs]
    pairs = [(number, number) for number in range(len(stairs))]
    for lower, upper in shapely.STRtree(hulls).query(hulls, "dwithin", _MARGIN).T.tolist():
        below, above = meshes[stairs[lower]], meshes[stairs[upper]]
        near = above.low[2] - HIGHEST_STEP <= below.high[2] < above.high[2]
        if near and _goes_on(scene, treads(lower), treads(upper)):
            pairs.append((lower, upper))
    labels = linked(np.array(pairs))[: len(stairs)]
    return [[stairs[number] for number in group] for group in groups_of(labels)]


def _goes_on(scene: Scene, lower: list[Tread], upper: list[Tread]) -> bool:
    if not lower or not upper:
        return False
    top = lower[-1]
    # Both pieces may have the tread at which they meet.
    following = (tread for tread in upper[:2] if steps_below(tread, [top]))
    if not any(rectangle_sides(tread.area)[0] < _DEEPEST_TREAD for tread in following):
        return False
    around = shapely.get_coordinates(top.area.buffer(_MARGIN).exterior.segmentize(_MARGIN))
    floors = scene.cast(at_height(around, top.z + _SAME_LEVEL), -2 * _SAME_LEVEL, ["IfcSlab"]).z
    at_floor = (floors < top.z + _SAME_LEVEL).any()
    return rectangle_sides(top.area)[0] < _DEEPEST_TREAD and not at_floor


def finishes_of(scene: Scene, mesh: Mesh) -> list[Product]:
    """The separate boards and tiles on a stair's treads and risers."""
    within = hull_of(mesh.points).buffer(_MARGIN)
    found = []
    for product in scene.near(mesh.low, mesh.high + FINISH, FLOORS):
        finish = scene.mesh(product)
        if finish and product.is_a("IfcCovering") and within.covers(plan := hull_of(finish.points)):
            upright = plan.area < _RISER_BOARD and np.ptp(finish.points[:, 2]) < HIGHEST_STEP
            if upright or _lies_on(finish, mesh):
                found.append(product)
    return found


def _lies_on(finish: Mesh, stair: Mesh) -> bool:
    tops = finish.triangles[np.abs(finish.normals[:, 2]) > 0.99].mean(axis=1)
    spans = stair.spans(tops)
    over = tops[spans.ray, 2] - spans.top
    return len(np.unique(spans.ray[(over > -_SAME_LEVEL) & (over <= FINISH)])) > len(tops) / 3
