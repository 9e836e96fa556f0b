"""Each room's plan and finished floor, and which room a point is in."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.floors import BUILD_UP, finished_floor
from clausecheck.extractors.building.geometry.frames import at_height, leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.passages import ring_edges
from clausecheck.extractors.building.geometry.plans import polygons_of, rings_of
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.ifc.shapes.footprints import drawn_footprint
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.inferred_rooms import infer_rooms
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.reasoning.elements import Element

SAME_LEVEL = 0.6
"""Floors within this of each other belong to one level: a step or two apart."""
_LEAST_HEIGHT = 2.5  # A room's solid is often a default, lower than the room.
_LEAST_AREA = 0.01
_STRAIGHTENED = 0.001
_FLOOR_SAMPLES = 9
_INSET = 0.12


@dataclass(frozen=True, eq=False, slots=True)
class Room:
    """`floor` is the finished floor, or the solid's base where it is not `on_slab`."""

    element: Element
    plan: BaseGeometry
    floor: float
    top: float
    on_slab: bool

    @property
    def outdoor(self) -> bool:
        return self.element.traits.get("external", False)


class Rooms:
    """The spaces that have a shape."""

    def __init__(self, model: Model) -> None:
        self.all = _find_rooms(model)
        self.by_guid = {room.element.guid: room for room in self.all}
        self.tree = shapely.STRtree([room.plan for room in self.all])
        shapely.prepare(self.tree.geometries)
        self.floors = np.array([room.floor for room in self.all])
        self._tops = np.array([room.top for room in self.all])
        self._areas = shapely.area(self.tree.geometries)

    def beside(self, area: BaseGeometry, bottom: float, top: float) -> list[Room]:
        """The rooms that meet an area, and share some of its height."""
        rows = np.sort(self.tree.query(area))
        shared = np.minimum(self._tops[rows], top) - np.maximum(self.floors[rows], bottom)
        rows = rows[shared > SAME_LEVEL]
        return [self.all[row] for row in rows[shapely.intersects(self.tree.geometries[rows], area)]]

    def at(self, points: Floats) -> list[Room | None]:
        """The room around each (x, y, z): of several, the highest, and then the smallest."""
        point, room = self.tree.query(shapely.points(points[:, :2]))
        z = points[point, 2]
        tops = np.maximum(self._tops[room], self.floors[room] + _LEAST_HEIGHT)
        level = (self.floors[room] <= z) & (z <= tops)
        point, room = point[level], room[level]
        within = shapely.intersects_xy(self.tree.geometries[room], points[point, :2])
        point, room = point[within], room[within]
        order = np.lexsort((-self._areas[room], np.round(self.floors[room] / SAME_LEVEL)))
        found: list[Room | None] = [None] * len(points)
        for index in order:
            found[point[index]] = self.all[room[index]]
        return found


def sample_points(plan: BaseGeometry, count: int) -> Floats:
    """About so many points, spread evenly over a plan and clear of its edges."""
    inner = plan.buffer(-_INSET, join_style="mitre")
    inner = plan if inner.is_empty else inner
    # Along the plan's longest side, so that the points turn with the model.
    sides = np.diff(ring_edges(plan.simplify(_STRAIGHTENED)), axis=1)[:, 0]
    along = unit(sides[np.linalg.norm(sides, axis=1).round(3).argmax()])
    axes = np.array([along, leftwards(along)])
    corners = shapely.get_coordinates(inner) @ axes.T
    spacing = np.sqrt(inner.area / count)
    ticks = (_centres(each.min(), each.max(), spacing, count) for each in corners.T)
    points = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2) @ axes
    inside = shapely.contains_xy(inner, points)
    return points[inside] if inside.any() else shapely.get_coordinates(inner.representative_point())


def _centres(start: float, end: float, spacing: float, most: int) -> Floats:
    count = int(np.clip(round((end - start) / spacing), 2, 2 * most))
    return start + (np.arange(count) + 0.5) * (end - start) / count


def split_like(values: Floats, groups: list[Floats]) -> list[Floats]:
    """Undoes the concatenation of `groups`."""
    return np.split(values, np.cumsum([len(group) for group in groups])[:-1])


def _extent(model: Model, product: Product, element: Element) -> tuple[BaseGeometry, float, float]:
    """The plan, base and top of a space's solid or, failing that, of its drawn outline."""
    if element.traits.get("inferred"):
        extent = model.shared(infer_rooms)[product]
        if model.drawings:
            element.outline = rings_of(extent.plan)
        return extent.plan, extent.base, extent.top
    if mesh := model.scene.mesh(product):
        return mesh.footprint, mesh.low[2], mesh.high[2]
    area, z = drawn_footprint(product, model.scene.frame(product)) or (shapely.Polygon(), 0.0)
    if model.drawings:
        element.outline = rings_of(area)
    return area, z, z


def _find_rooms(model: Model) -> list[Room]:
    shaped = []
    for product, element in listed(model, "space"):
        with model.attempt(product, ()):
            area, base, top = _extent(model, product, element)
            parts = polygons_of(area.simplify(_STRAIGHTENED))
            if parts := [part for part in parts if part.area > _LEAST_AREA]:
                plan = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
                shaped.append((element, plan, base, top))
    if not shaped:
        return []
    samples = [at_height(sample_points(plan, _FLOOR_SAMPLES), base) for _, plan, base, _ in shaped]
    hits = finished_floor(model.scene, np.concatenate(samples), above=SAME_LEVEL, below=BUILD_UP)
    rooms = []
    for (element, plan, base, top), heights in zip(
        shaped, split_like(hits.z, samples), strict=True
    ):
        found = np.sort(heights[~np.isnan(heights)])
        floor = found[len(found) // 2] if len(found) else base
        rooms.append(Room(element, plan, float(floor), float(top), bool(len(found))))
    return rooms
