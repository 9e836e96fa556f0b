"""Walls that serve as guards: they end low over a floor, with a fall behind and nothing on top."""

from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.floors import with_missing_screed
from clausecheck.extractors.building.geometry.frames import at_height, leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.passages import ring_edges
from clausecheck.extractors.building.geometry.plans import projection
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS, Scene
from clausecheck.extractors.building.geometry.solids import FIXED, Solid
from clausecheck.extractors.building.ifc.products import Product

HEIGHTS = (0.1, 1.6)
_WALKED = (*FLOORS, *STAIRS)
_GROUND = (*_WALKED, "IfcSite", "IfcGeographicElement")
_SHORTEST_FACE, _THICKEST = 0.6, 1.0
_PLACES = np.array([0.2, 0.5, 0.8])
_BESIDE = 0.3
_INSIDE = 0.01
_COPING = 0.2
_OPEN_ABOVE = 0.5
_LEAST_DROP = 0.3
_DEEPEST = 100.0
_ROOF_PITCH = 0.1
_HIGHEST_STRING = 0.3
_RISER = 0.22


@dataclass(frozen=True, slots=True)
class Station:
    """One place along a parapet: a point of the floor beside it, and the level of its top.

    `heights` are the least and the most over that floor. `drop` is NaN where no ground is modelled.
    """

    floor: Floats
    top: float
    heights: tuple[float, float]
    drop: float
    on_stair: bool


def parapet_stations(scene: Scene, wall: Product) -> list[Station]:
    """The places at which the wall is a parapet; none for most walls."""
    mesh = scene.mesh(wall)
    if mesh is None or not _has_floor_near_top(scene, mesh):
        return []
    edges = ring_edges(shapely.orient_polygons(projection(mesh.triangles).simplify(_INSIDE)))
    edges = edges[np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1) >= _SHORTEST_FACE]
    stations = (
        _station(scene, mesh, start + share * (end - start), leftwards(unit(end - start)))
        for start, end in edges
        for share in _PLACES
    )
    return list(filter(None, stations))


def _has_floor_near_top(scene: Scene, mesh: Mesh) -> bool:
    tops = mesh.triangles[np.abs(mesh.normals[:, 2]) > 0.5, :, 2].max(axis=1, initial=-np.inf)
    lowest = tops[tops > mesh.low[2] + HEIGHTS[0]].min(initial=mesh.high[2]) - HEIGHTS[1]
    highest = mesh.high[2] - HEIGHTS[0]
    low, high = (*mesh.low[:2] - _BESIDE, lowest), (*mesh.high[:2] + _BESIDE, highest)
    boxes = (
        (each, scene.box(each)) for each in scene.near(low, high, ("IfcSlab", "IfcRoof", *STAIRS))
    )
    return any(
        box is not None and (box[1, 2] <= highest or each.is_a(*STAIRS)) for each, box in boxes
    )


def _station(scene: Scene, mesh: Mesh, face: Floats, inwards: Floats) -> Station | None:
    depths = np.arange(_INSIDE, _THICKEST, 2 * _INSIDE)
    spans = mesh.spans(face + np.outer(depths, inwards))
    if not len(spans.ray) or spans.ray.max() == len(depths) - 1:
        return None
    top, thickness = float(spans.top.max()), depths[spans.ray.max()] + _INSIDE
    offsets = np.array([-2 * _BESIDE, -_BESIDE, thickness / 2, thickness + _BESIDE])
    starts = at_height(face + np.outer(offsets, inwards), top + _COPING)
    if not np.isnan(scene.cast(starts[1:], _OPEN_ABOVE, (*FIXED, Solid.JOINERY)).z).all():
        return None
    under = scene.cast(
        at_height(starts[:2, :2], top - HEIGHTS[0]), HEIGHTS[0] - HEIGHTS[1], _WALKED
    )
    floor, z = under.products[1], under.z[1]
    if floor is None or not z < top - HEIGHTS[0] or not _is_floor(scene, floor, starts[1], z):
        return None
    on_stair = floor.is_a(*STAIRS)
    if not on_stair and not abs(under.z[0] - z) <= _ROOF_PITCH * _BESIDE:
        return None
    ground = scene.cast(starts[3:], -_DEEPEST, _GROUND)
    drop = np.nan if ground.doubtful[0] else z - ground.z[0]
    if drop <= _LEAST_DROP or _is_topped(scene, starts[2], thickness):
        return None
    top = float(np.fmax(top, scene.cast(starts[2:3], -_COPING, (*FIXED, Solid.EQUIPMENT)).z[0]))
    slab, finished = with_missing_screed(scene, under)[1]
    heights = top - finished - _RISER * on_stair, top - slab
    if on_stair and heights[0] < _HIGHEST_STRING:
        return None
    return Station(np.append(starts[1, :2], z), top, heights, float(drop), on_stair)


def _is_floor(scene: Scene, product: Product, point: Floats, z: float) -> bool:
    """A finish with no slab under it is the ceiling of the room below."""
    if not product.is_a("IfcCovering"):
        return True
    start = at_height(point[None, :2], z)
    return not np.isnan(scene.cast(start, -_OPEN_ABOVE, ("IfcSlab", "IfcRoof", *STAIRS)).z[0])


def _is_topped(scene: Scene, above: Floats, thickness: float) -> bool:
    """By a window, or by a railing, which is then the guard."""
    reach = thickness / 2 + _BESIDE
    low, high = above - (reach, reach, _COPING), above + np.array([reach, reach, HEIGHTS[1]])
    meshes = filter(None, map(scene.mesh, scene.near(low, high, (Solid.RAILING, Solid.JOINERY))))
    spot, nearby = shapely.Point(above[:2]), filter(None, (m.around(low, high) for m in meshes))
    return any(
        shapely.dwithin(shapely.linestrings(m.triangles[:, :, :2]), spot, reach).any()
        for m in nearby
    )
