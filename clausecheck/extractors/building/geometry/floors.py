"""The finished floor, one datum for stairs, sills, guards, doors and ceilings.

It is found by ray, since storey levels and the bases of rooms are often under the screed. Where
the ray meets a bare slab a little under the storey's level or its doors, screed may be missing.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.scene import FLOORS, Hits, Scene
from clausecheck.extractors.building.geometry.storey_levels import storey_levels
from clausecheck.extractors.building.ifc.products import Product

BUILD_UP = 0.35
"""The most that screed and finishes are taken to lie above or below a nominal level."""
_SCREED = (0.028, 0.205)
"""The thicknesses that a missing screed may have. Less is the gap under a door."""
_THINNEST_SLAB = 0.1
_SAME = 0.003
_DOORS = 12
_AROUND_DOOR = 0.5 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


@dataclass(frozen=True, slots=True)
class _NominalFloor:
    """A storey's finished level. `screeds` are the gaps between its doors and the slab."""

    z: float
    screeds: tuple[float, ...]


def finished_floor(
    scene: Scene,
    points: Floats,
    above: float = BUILD_UP,
    below: float = BUILD_UP,
    ignore: Collection[Product] = (),
) -> Hits:
    """The highest floor from `above` over each (x, y, z) to `below` under it; NaN where none is."""
    starts = points + np.array([0, 0, above])
    hits = scene.cast(starts, -(above + below), FLOORS, ignore)
    hits.z[hits.z == starts[:, 2]] = np.nan  # It began inside something, which is then no floor.
    return hits


def with_missing_screed(scene: Scene, hits: Hits) -> Floats:
    """(n, 2): the lowest and the highest that the finished floor may be where the rays met one.

    They are the same where the model settles it: the floor has its finish, or the doors show that
    slabs lie this far under the finished level. Otherwise the slab may as well be a sunken floor.
    """
    levels = np.column_stack([hits.z, hits.z])
    bare = {each: _is_bare_slab(scene, each) for each in set(hits.products)}
    rows = np.array([bare[each] for each in hits.products], dtype=bool) & ~np.isnan(hits.z)
    if not rows.any() or not (floors := scene.shared(_nominal_floors)):
        return levels
    for z in np.unique(hits.z[rows].round(4)):
        floor = min(floors, key=lambda each: abs(each.z - z))
        if _SCREED[0] < floor.z - z < _SCREED[1]:
            shown = any(abs(floor.z - z - gap) <= _SAME for each in floors for gap in each.screeds)
            levels[rows & (hits.z.round(4) == z)] = floor.z if shown else z, floor.z
    return levels


def storey_level(scene: Scene, z: float, within: float) -> float | None:
    """The nearest storey's level, if it is that close: what stands in where there is no slab."""
    near = [level for level in scene.shared(storey_levels).values() if abs(level - z) <= within]
    return min(near, key=lambda level: abs(level - z), default=None)


def _is_bare_slab(scene: Scene, floor: Product | None) -> bool:
    if floor is None or not floor.is_a("IfcSlab", "IfcFooting"):
        return False
    box = scene.box(floor)
    return box is not None and box[1, 2] - box[0, 2] >= _THINNEST_SLAB


def _nominal_floors(scene: Scene) -> list[_NominalFloor]:
    doors = defaultdict(list)
    for door in scene.catalogue.products("IfcDoor"):
        if (box := scene.box(door)) is not None:
            doors[scene.catalogue.storey(door)].append(box)
    floors = (
        _nominal_floor(scene, level, np.array(doors[storey]).reshape(-1, 2, 3))
        for storey, level in scene.shared(storey_levels).items()
    )
    return sorted(floors, key=lambda floor: floor.z)


def _nominal_floor(scene: Scene, level: float, boxes: Floats) -> _NominalFloor:
    """`boxes` are its doors'. Where even the lower ones stand higher, `level` is the slab's."""
    boxes = boxes[np.abs(boxes[:, 0, 2] - level) <= BUILD_UP]
    if not len(boxes):
        return _NominalFloor(level, ())
    foot = float(np.sort(boxes[:, 0, 2])[len(boxes) // 4])
    if foot - level > _SCREED[0]:
        return _NominalFloor(foot, ())
    standing = boxes[np.abs(boxes[:, 0, 2] - level) <= _SCREED[0]][:_DOORS]
    plan = standing.mean(axis=1)[:, None, :2] + _AROUND_DOOR
    found = finished_floor(scene, at_height(plan.reshape(-1, 2), level)).z
    gaps = level - np.fmax.reduce(found.reshape(-1, len(_AROUND_DOOR)), axis=1)
    gaps = gaps[~np.isnan(gaps)]
    # One such door is only a step down into a garage, where the others stand on the floor.
    return _NominalFloor(level, tuple(gaps.tolist()) if (gaps > _SCREED[0]).all() else ())
