"""The finished floor, found by ray: storey levels and the bases of rooms are often under screed."""

from collections.abc import Collection

import numpy as np

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.scene import FLOORS, Hits, Scene
from clausecheck.extractors.building.ifc.products import Product

BUILD_UP = 0.35
"""The most that screed and finishes are taken to lie above or below a nominal level."""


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


def storey_level(scene: Scene, z: float, within: float) -> float | None:
    """The nearest storey's level, if it is that close: what stands in where there is no slab."""
    levels = [float(scene.frame(s)[2, 3]) for s in scene.catalogue.products("IfcBuildingStorey")]
    near = [level for level in levels if abs(level - z) <= within]
    return min(near, key=lambda level: abs(level - z), default=None)
