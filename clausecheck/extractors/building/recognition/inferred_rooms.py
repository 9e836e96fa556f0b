"""The rooms of a model that has no IfcSpace: what walls close in on a floor, under a roof."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import hull_of, polygons_of
from clausecheck.extractors.building.geometry.scene import FLOORS, WALLS
from clausecheck.extractors.building.geometry.storey_levels import storey_levels
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model

_LOWEST_ROOM = 1.8
_CUTS = (0.5, 1.5)
_SEAM = 0.06
_SMALLEST = 1.0  # m²
_NARROWEST = 0.6
_BUILD_UP = 0.35
_HIGHEST_ROOF = 20.0
_AT_ITS_EDGE = 0.35
_USUAL_HEIGHT = 2.5


@dataclass(frozen=True, slots=True)
class Extent:
    plan: shapely.Polygon
    base: float
    top: float


def infer_rooms(model: Model) -> dict[Product, Extent]:
    """Lists them, each with a bare record of its own, so that they are measured as any room."""
    storeys = model.catalogue.products("IfcBuildingStorey")
    if model.catalogue.products("IfcSpace") or not storeys:
        return {}
    found: dict[Product, Extent] = {}
    for z in _floor_levels(model):
        storey = _storey_at(model, storeys, z)
        for extent in _rooms_at(model, z):
            number = len(found) + 1
            entity = storey.source.ifc.create_entity("IfcSpace", Name=f"Inferred room {number}")
            product = Product(storey.source, entity, f"{storey.guid}#room{number}", "IfcSpace")
            element = model.add(product, ["space"])
            element.storey, element.traits["inferred"] = storey.guid, True
            found[product] = extent
    return found


def _storey_at(model: Model, storeys: list[Product], z: float) -> Product:
    """That of most of the doors there, or else the nearest."""
    doors = model.scene.between(z + _CUTS[0], z + _CUTS[0], ["IfcDoor"])
    levels = model.scene.shared(storey_levels)
    filed = Counter(map(model.catalogue.storey, doors))
    return min(storeys, key=lambda each: (-filed[each], abs(levels[each] - z)))


def _boxes(model: Model, *classes: str) -> Floats:
    boxes = map(model.scene.box, model.catalogue.products(*classes))
    return np.array([box for box in boxes if box is not None]).reshape(-1, 2, 3)


def _floor_levels(model: Model) -> list[float]:
    """Where most doors stand; failing that, where the largest slabs lie."""
    feet, slabs = _boxes(model, "IfcDoor")[:, 0, 2], _boxes(model, "IfcSlab")
    shared = (np.abs(feet[:, None] - feet) < _BUILD_UP / 2).sum(axis=1)
    sizes = np.ptp(slabs[:, :, :2], axis=1).prod(axis=1)
    levels: list[float] = []
    for z in (*feet[np.lexsort((feet, -shared))], *slabs[np.argsort(-sizes, stable=True), 1, 2]):
        if all(abs(z - level) >= _LOWEST_ROOM for level in levels):
            levels.append(float(z))
    return sorted(levels)


def _standing(model: Model, z: float, *classes: str) -> list[Mesh]:
    return list(filter(None, map(model.scene.mesh, model.scene.between(z, z, classes))))


def _rooms_at(model: Model, z: float) -> list[Extent]:
    """Walls are cut without their openings, so a doorway with no door parts two rooms too."""
    walls = [
        Mesh(mesh.triangles, mesh.solids).section(z + cut)
        for cut in _CUTS
        for mesh in _standing(model, z + cut, *WALLS)
    ]
    fillings = _standing(model, z + _CUTS[-1], "IfcDoor", "IfcWindow", "IfcPlate")
    # A wall's own shape may have its holes in it, and then only what fills them closes it.
    shut = shapely.union_all(walls)
    hulls = [hull_of(mesh.points) for mesh in fillings]
    loose = [hull for hull in hulls if not shut.intersects(hull.centroid.buffer(_SEAM))]
    lined = shapely.union_all([shut, *loose]).buffer(_SEAM, join_style="mitre")
    parts = polygons_of(lined)
    openings = _standing(model, z + _CUTS[0], "IfcDoor", "IfcOpeningElement", "IfcStair")
    ways_in = shapely.STRtree([hull_of(mesh.points) for mesh in openings])
    rooms = []
    for ring in (ring for part in parts for ring in part.interiors):
        hole = max(polygons_of(shapely.Polygon(ring) - lined), key=lambda part: part.area)
        plan = hole.buffer(_SEAM, join_style="mitre")
        if plan.area < _SMALLEST or plan.buffer(-_NARROWEST / 2).is_empty:
            continue
        entered = len(ways_in.query(plan, "dwithin", _AT_ITS_EDGE)) > 0
        if extent := _under_cover(model, plan, z, entered):
            rooms.append(extent)
    return sorted(rooms, key=lambda room: (-round(room.plan.area, 2), room.plan.bounds))


def _under_cover(model: Model, plan: shapely.Polygon, z: float, entered: bool) -> Extent | None:
    """A shaft has no floor, a void no way in and little height, and a courtyard no roof."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(plan))
    weights = shapely.area(triangles) / plan.area
    points = at_height(shapely.get_coordinates(shapely.centroid(triangles)), z + _CUTS[0])
    floored = weights @ np.isfinite(model.scene.cast(points, -2 * _CUTS[0], FLOORS).z) > 1 / 2
    tops = model.scene.cast(points, _HIGHEST_ROOF, FLOORS).z
    covered = weights @ np.isfinite(tops) > 1 / 2
    slabless = not model.catalogue.products("IfcSlab")
    if not (floored or (slabless and entered)):
        return None
    if not covered:
        roofless = not any(s.predefined_type == "ROOF" for s in model.catalogue.products("IfcSlab"))
        roofless = roofless and not model.catalogue.products("IfcRoof")
        return Extent(plan, z, z + _USUAL_HEIGHT) if entered and roofless else None
    top = float(np.nanmax(tops))
    large = plan.area > 4 * _SMALLEST
    return Extent(plan, z, top) if top - z >= _LOWEST_ROOM and (entered or large) else None
