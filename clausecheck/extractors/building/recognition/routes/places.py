"""The places that one walks through, and the portals between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeAlias

import networkx as nx
import numpy as np
import shapely

from clausecheck.extractors.building.geometry.floors import finished_floor
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polygons_of
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import Aperture
from clausecheck.extractors.building.recognition.barriers import Barrier, Levels
from clausecheck.extractors.building.recognition.routes.final_exits import CIRCULATION, Way
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, Room, Rooms
from clausecheck.extractors.building.recognition.walkways.runs import Run

ONE_DOORWAY = 0.3
_WIDEST_PIER = 2.5
_DETAIL = 0.02
_SCRAP = 1.0  # m²: a part cut off that is smaller than this is a boxed-in corner.
_COVERED = 0.5


@dataclass(frozen=True, eq=False, slots=True)
class Cell:
    """A room's floor. A stairwell that is one tall room has a cell at each level that it serves.

    It is not `whole` if walls cut part of the room off, or an obstacle's shape is unknown.
    """

    room: Room
    z: float
    area: shapely.Polygon
    whole: bool

    @property
    def circulation(self) -> bool:
        return not CIRCULATION.isdisjoint(self.room.element.uses)

    def nearest(self, points: Floats) -> Floats:
        """The points of its floor that are nearest to these."""
        lines = shapely.shortest_line(self.area, shapely.points(points[:, :2]))
        return at_height(shapely.get_coordinates(lines)[::2], self.z)


Place: TypeAlias = Cell | Run


@dataclass(frozen=True, eq=False, slots=True)
class Side:
    """Where a portal meets a place: (n, 3) points across its width."""

    place: Place
    points: Floats


@dataclass(frozen=True, eq=False, slots=True)
class Portal:
    """A doorway, an open boundary or the end of a stair. With one side, it leaves the model.

    `way` says whether it leads out of the building.
    """

    sides: tuple[Side, ...]
    way: Way
    door: Aperture | None = None

    @property
    def places(self) -> list[Place]:
        return [side.place for side in self.sides]

    def beyond(self, place: Place) -> Place | None:
        return next((side.place for side in self.sides if side.place is not place), None)

    @property
    def middle(self) -> Floats:
        return self.sides[0].points[[0, -1]].mean(axis=0)

    @property
    def width(self) -> float:
        return float(np.linalg.norm(np.ptp(self.sides[0].points, axis=0)))

    def apart(self, other: "Portal", widths: int) -> float:
        """Between their far edges for `widths` 1, and their near edges for -1."""
        centres = float(np.linalg.norm(self.middle - other.middle))
        return centres + widths * (self.width + other.width) / 2

    def adjoins(self, other: "Portal") -> bool:
        """Whether they are one way: two leaves of a pair, or an opening on both sides of a pier."""
        one_opening = not (self.door or other.door) and set(self.places) == set(other.places)
        return self.apart(other, -1) <= (_WIDEST_PIER if one_opening else ONE_DOORWAY)


def doorways(portals: Sequence[Portal]) -> list[tuple[Portal, ...]]:
    """The portals, with those that adjoin taken together."""
    if not portals:
        return []
    middles = np.array([portal.middle for portal in portals])
    widths = np.array([portal.width for portal in portals])
    gaps = np.linalg.norm(middles[:, None] - middles, axis=2) - (widths[:, None] + widths) / 2
    near = np.argwhere(gaps <= _WIDEST_PIER).tolist()
    joined = nx.Graph((a, b) for a, b in near if a <= b and portals[a].adjoins(portals[b]))
    return [tuple(portals[i] for i in sorted(group)) for group in nx.connected_components(joined)]


class Cells:
    def __init__(self, model: Model) -> None:
        self.rooms = model.shared(Rooms)
        self.zones = _zones(self.rooms)
        cells = (_floor_cell(model, room) for room in self.rooms.all if room not in self.zones)
        self.floors = {cell.room: cell for cell in cells if cell}
        self._landings: dict[Room, list[Cell]] = {}

    @property
    def all(self) -> list[Cell]:
        return [
            *self.floors.values(),
            *(cell for cells in self._landings.values() for cell in cells),
        ]

    def find(self, room: Room | None, z: float) -> Cell | None:
        cells = [self.floors[room], *self._landings.get(room, ())] if room in self.floors else []
        return next((cell for cell in cells if abs(cell.z - z) <= SAME_LEVEL), None)

    def enter(self, room: Room | None, z: float) -> Cell | None:
        """The cell that something at this height opens onto; made, if the room is a stairwell."""
        if (cell := self.find(room, z)) or room not in self.floors:
            return cell
        if "stair" in room.element.uses:
            cell = Cell(room, z, self.floors[room].area, self.floors[room].whole)
            self._landings.setdefault(room, []).append(cell)
        return cell


def _floor_cell(model: Model, room: Room) -> Cell | None:
    if room.element.uses in (("lift",), ("shaft",)):
        return None
    levels = model.shared(Levels)
    level = levels.at(room.floor)
    parts = polygons_of(level.free(levels.net_floor(room), Barrier.RAILING))
    parts.sort(key=lambda part: -part.area)
    parts[1:] = [part for part in parts[1:] if part.area >= _SCRAP]
    if len(parts) > 1 and room.on_slab:  # A room is often drawn across the void inside its guards.
        spots = at_height(shapely.get_coordinates(shapely.point_on_surface(parts)), room.floor)
        floored = ~np.isnan(finished_floor(model.scene, spots).z)
        parts = list(compress(parts, floored)) or parts
    if not parts:
        return None
    area = parts[0].simplify(_DETAIL)
    unbuilt = level.meeting(area.buffer(-2 * _DETAIL), Barrier.UNBUILT)
    return Cell(
        room, room.floor, shapely.orient_polygons(area), len(parts) == 1 and not len(unbuilt)
    )


def _zones(rooms: Rooms) -> set[Room]:
    """Spaces that are laid over several others, such as a whole flat."""
    plans = rooms.tree.geometries
    outer, inner = rooms.tree.query(plans) if len(plans) else np.empty((2, 0), dtype=int)
    level = np.abs(rooms.floors[outer] - rooms.floors[inner]) < SAME_LEVEL
    level &= shapely.area(plans[outer]) > shapely.area(plans[inner])
    outer, inner = outer[level], inner[level]
    inside = shapely.contains(plans[outer], shapely.point_on_surface(plans[inner]))
    covered = np.bincount(outer[inside], shapely.area(plans[inner[inside]]), len(plans))
    return {rooms.all[i] for i in np.flatnonzero(covered > _COVERED * shapely.area(plans))}
