"""What stands in the way on one floor, in plan."""

from collections.abc import Callable
from enum import Flag, auto
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.groups import groups_of
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import (
    cut_outlines,
    hull_of,
    polygons_of,
    projection,
)
from clausecheck.extractors.building.geometry.scene import FAR_AWAY
from clausecheck.extractors.building.geometry.solids import Solid
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import find_doors, find_windows
from clausecheck.extractors.building.recognition.inventory import FIXTURE_CLASSES
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, Room
from clausecheck.extractors.building.recognition.storeys import find_storeys

CUT_HEIGHT = 0.5
"""Under the sills of most windows and the tops of low walls, and over kerbs and skirtings."""
HEAD_HEIGHT = 2.0
_LEVEL_STEP = 0.25
_UNDERFOOT = 0.201  # Just over the top of a kerb, so that no rounding decides whether one counts.
_SHIN, _EYE = 0.3, 1.7
_TRIM = 0.1
"""Codes let trim, pipes and rails stand this far out from a wall."""
_LARGE_FITTING = 3.0  # m²
_STANDING = ("IfcWall", "IfcColumn", "IfcChimney")
_TOUCHING = 0.005
_RAIL_HEIGHT = 1.2
_SLENDER = 0.06  # Half the width of the widest straight bar.
_SEAM = 0.15
_FILM = 0.001


class Barrier(Flag):
    WALL = auto()
    """Walls, columns, glazing."""
    DOOR = auto()
    UNBUILT = auto()
    """The box of a wall or column whose shape failed: it may be anywhere in there."""
    RAILING = auto()
    SANITARY = auto()
    FITTING = auto()
    """Furniture and equipment."""
    STAIR = auto()
    """Where it is too low to walk under."""
    PROJECTION = auto()
    """Any structure that stands out from the walls, at any height from the shin to the eye."""
    OVERHANG = auto()
    """What may be passed: trim, low roofs, high beams, and solids whose shape or place is lost."""
    ENCLOSURE = WALL | DOOR | UNBUILT
    DOUBTFUL = UNBUILT | RAILING | STAIR | FITTING | OVERHANG


class Level:
    """The barriers on the floor at height z. Each sort is worked out when first asked for."""

    def __init__(self, model: Model, z: float) -> None:
        self._model = model
        self._z = z
        self._trees: dict[Barrier, shapely.STRtree] = {}

    def tree(self, sort: Barrier) -> shapely.STRtree:
        if sort not in self._trees:
            areas = (
                self._areas(sort)
                if len(sort) == 1
                else [area for each in sort for area in self.tree(each).geometries]
            )
            self._trees[sort] = shapely.STRtree(areas)
        return self._trees[sort]

    def meeting(self, area: BaseGeometry, sort: Barrier) -> np.ndarray:
        tree = self.tree(sort)
        return tree.geometries[np.sort(tree.query(area, predicate="intersects"))]

    def encloses(self, points: Floats) -> NDArray[np.bool_]:
        """Whether walls, doors and windows run all round each point."""
        return shapely.intersects_xy(self._enclosed, points[:, :2])

    @cached_property
    def _enclosed(self) -> BaseGeometry:
        lined = shapely.buffer(self.tree(Barrier.ENCLOSURE).geometries, _SEAM, join_style="mitre")
        rings = [part.exterior for part in polygons_of(shapely.union_all(lined))]
        return shapely.union_all([shapely.Polygon(ring) for ring in rings])

    def free(self, area: BaseGeometry, sort: Barrier) -> BaseGeometry:
        """The area less the barriers that reach into it; the area itself if none does."""
        intruders = self.meeting(area.buffer(-_TOUCHING, join_style="mitre"), sort)
        if not len(intruders):
            return area
        # A snapped overlay leaves no hairline between a wall and the room's edge along it.
        return shapely.difference(area, shapely.union_all(intruders), grid_size=1e-4)

    def _areas(self, sort: Barrier) -> list[BaseGeometry]:
        model, scene, cut = self._model, self._model.scene, self._z + CUT_HEIGHT
        match sort:
            case Barrier.WALL:
                cuts = [_standing(mesh, cut) for mesh in self._cut(*_STANDING)]
                cuts += [hull_of(mesh.points) for mesh in self._cut("IfcPlate")]
                cuts += [mesh.section(cut) for mesh in self._curtain_walls()]
                cuts += [w.plan() for w in model.shared(find_windows).values() if w.crosses(cut)]
                return [part for area in cuts for part in polygons_of(area)]
            case Barrier.DOOR:
                return [
                    door.plan() for door in model.shared(find_doors).values() if door.crosses(cut)
                ]
            case Barrier.UNBUILT:
                standing = self._between(cut, cut, *_STANDING, "IfcCurtainWall")
                return [scene.rough_plan(each) for each in standing if scene.failed(each)]
            case Barrier.RAILING:
                return self._outlines(self._rails, Solid.RAILING)
            case Barrier.SANITARY:
                fixtures = self._between(self._z + _UNDERFOOT, self._z + 1, *FIXTURE_CLASSES)
                meshes = (scene.mesh(each) for each in fixtures if self._is_sanitary(each))
                return [hull_of(mesh.points) for mesh in meshes if mesh]
            case Barrier.STAIR:
                return self._outlines(self._low_parts, Solid.WALKWAY)
            case Barrier.PROJECTION:
                shin, eye = self._z + _SHIN, self._z + _EYE
                shadows = [mesh.shadow(shin, eye) for mesh in self._overhangs]
                return self._proud_of_walls(shadows, _TRIM)
            case Barrier.OVERHANG:
                return [*self._overhangs.values(), *self._low_decks(), *self._unseen()]
        return self._outlines(self._fitting, Solid.FURNITURE, Solid.EQUIPMENT)

    @cached_property
    def _overhangs(self) -> dict[Mesh, BaseGeometry]:
        """The structure that is more, up to head height, than its cut shows."""
        bottom, top = self._z + _UNDERFOOT, self._z + HEAD_HEIGHT - _FILM
        found = {}
        for product in self._between(bottom, top, Solid.STRUCTURE):
            mesh = self._model.scene.mesh(product)
            if mesh and not (product.is_a(*_STANDING) and self._is_plain(mesh, bottom, top)):
                area = mesh.shadow(bottom, top)
                if area.is_empty and not mesh.voids:
                    area = _standing(mesh, np.clip(mesh.points[:, 2].mean(), bottom, top))
                if self._proud_of_walls([area], _TOUCHING):
                    found[mesh] = area
        return found

    def _is_plain(self, wall: Mesh, bottom: float, top: float) -> bool:
        """Whether it only has upright faces between two heights, and doorways at the cut."""
        least, most = (corners[2] for corners in wall.triangle_boxes)
        cut = self._z + CUT_HEIGHT
        changes = (np.abs(wall.normals[:, 2]) > _FILM) & (most > bottom) & (least < top)
        hatches = (void.low[2] < cut < void.high[2] < self._z + _EYE for void in wall.voids)
        return not changes.any() and not any(hatches)

    def _proud_of_walls(self, areas: list[BaseGeometry], by: float) -> list[BaseGeometry]:
        def is_proud(part: BaseGeometry) -> bool:
            walls = self.meeting(part.buffer(by), Barrier.WALL | Barrier.DOOR)
            return not shapely.union_all(shapely.buffer(walls, by, join_style="mitre")).covers(part)

        return [part for area in areas for part in polygons_of(area) if is_proud(part)]

    def _low_decks(self) -> list[BaseGeometry]:
        """Above a step or two, a slab or finish is in the way and no longer the floor."""
        bottom, top = self._z + SAME_LEVEL, self._z + _EYE
        meshes = map(self._model.scene.mesh, self._between(bottom, top, Solid.DECK))
        return [part for mesh in meshes if mesh for part in polygons_of(mesh.shadow(bottom, top))]

    def _unseen(self) -> list[BaseGeometry]:
        scene = self._model.scene
        if scene.may_lack_elements:
            return [shapely.box(-FAR_AWAY, -FAR_AWAY, FAR_AWAY, FAR_AWAY)]
        near = self._between(self._z + _UNDERFOOT, self._z + HEAD_HEIGHT, Solid.STRUCTURE)
        near += self._between(self._z + SAME_LEVEL, self._z + _EYE, Solid.DECK)
        return [scene.rough_plan(each) for each in near if scene.failed(each)]

    def _fitting(self, mesh: Mesh) -> BaseGeometry:
        """The floor within a large one, such as a counter round three sides, is free."""
        hull = self._low_parts(mesh)
        if hull.area < _LARGE_FITTING:
            return hull
        return mesh.shadow(self._z + _UNDERFOOT, self._z + HEAD_HEIGHT)

    def _between(self, bottom: float, top: float, *classes: str | Solid) -> list[Product]:
        return self._model.scene.between(bottom, top, classes)

    def _cut(self, *classes: str) -> list[Mesh]:
        standing = self._between(self._z + CUT_HEIGHT, self._z + CUT_HEIGHT, *classes)
        return [mesh for each in standing if (mesh := self._model.scene.mesh(each))]

    def _curtain_walls(self) -> list[Mesh]:
        """Their own bodies, or their parts other than doors."""
        scene = self._model.scene
        walls = self._between(self._z + CUT_HEIGHT, self._z + CUT_HEIGHT, "IfcCurtainWall")
        parts = (part for wall in walls for part in scene.carriers(wall))
        meshes = (scene.mesh(part) for part in parts if not part.is_a("IfcDoor", "IfcPlate"))
        return [mesh for mesh in meshes if mesh]

    def _is_sanitary(self, product: Product) -> bool:
        element = self._model.elements.get(product.guid)
        return element is not None and "toilet" in element.kinds

    def _outlines(
        self, outline: Callable[[Mesh], BaseGeometry], *classes: Solid
    ) -> list[BaseGeometry]:
        scene = self._model.scene
        standing = self._between(self._z + _UNDERFOOT, self._z + HEAD_HEIGHT, *classes)
        parts = dict.fromkeys(part for each in standing for part in scene.carriers(each))
        areas = (
            outline(mesh) if (mesh := scene.mesh(part)) else scene.rough_plan(part)
            for part in parts
        )
        # A sheet has no area in plan, but is in the way.
        return [a if a.area > _FILM**2 else a.buffer(_FILM) for a in areas if not a.is_empty]

    def _low_parts(self, mesh: Mesh) -> BaseGeometry:
        bottoms, tops = mesh.triangles[:, :, 2].min(axis=1), mesh.triangles[:, :, 2].max(axis=1)
        low = (bottoms < self._z + HEAD_HEIGHT - _FILM) & (tops > self._z + _UNDERFOOT)
        return hull_of(mesh.triangles[low].reshape(-1, 3)) if low.any() else shapely.Polygon()

    def _rails(self, mesh: Mesh) -> BaseGeometry:
        """Each bar's own hull, since the hull of a bent railing would cover the floor it guards."""
        heights = mesh.triangles[:, :, 2]
        low = (heights.min(axis=1) < self._z + _RAIL_HEIGHT) & (
            heights.max(axis=1) > self._z + _UNDERFOOT
        )
        if not low.any():
            return shapely.Polygon()
        triangles = mesh.triangles[low]
        bars = [triangles[group] for group in groups_of(mesh.solids[low])]
        hulls = [hull_of(bar.reshape(-1, 3)) for bar in bars]
        return shapely.union_all(
            [
                hull if hull.area < _SLENDER * hull.length else projection(bar)
                for bar, hull in zip(bars, hulls, strict=True)
            ]
        )


def _standing(wall: Mesh, z: float) -> BaseGeometry:
    """A wall that is drawn as a mere surface encloses no material, but is still in the way."""
    area = wall.section(z)
    if not area.is_empty or wall.voids:
        return area
    lines = shapely.line_merge(cut_outlines(wall.triangles, wall.solids, z))
    return shapely.union_all(shapely.buffer(lines, _FILM, cap_style="square", join_style="mitre"))


class Levels:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._levels: dict[float, Level] = {}
        self._storeys = [storey.z for storey in model.shared(find_storeys)]
        self._floors: dict[Room, BaseGeometry] = {}

    def at(self, z: float) -> Level:
        """Heights are rounded from the nearest storey, so that the datum makes no difference."""
        base = min(self._storeys, key=lambda level: abs(level - z), default=0.0)
        level = round(base + round((z - base) / _LEVEL_STEP) * _LEVEL_STEP, 4)
        if level not in self._levels:
            self._levels[level] = Level(self._model, level)
        return self._levels[level]

    def net_floor(self, room: Room) -> BaseGeometry:
        """The room's plan less the walls and columns in it."""
        if room not in self._floors:
            self._floors[room] = self.at(room.floor).free(room.plan, Barrier.WALL)
        return self._floors[room]
