"""The closed piece of floor that a point lies in: a shaft, a cupboard, a stall, a fenced garden."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polygons_of
from clausecheck.extractors.building.recognition.barriers import Barrier, Level


def pocket_around(
    level: Level, point: Floats, reach: float, seam: float, others: Sequence[BaseGeometry] = ()
) -> shapely.Polygon | None:
    """None unless walls, doors and the `others` close it within reach, but for gaps of 2 × seam."""
    spot = shapely.Point(point[:2])
    disc = spot.buffer(reach)
    barriers = [*level.meeting(disc, Barrier.ENCLOSURE), *others]
    lined = shapely.union_all(shapely.buffer(barriers, seam, join_style="mitre"))
    holes = [shapely.Polygon(ring) for part in polygons_of(lined) for ring in part.interiors]
    around = [hole for hole in holes if hole.intersects(spot)]
    if not around:
        return None
    return min(around, key=lambda hole: hole.area).buffer(seam, join_style="mitre")
