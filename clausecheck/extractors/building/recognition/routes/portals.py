"""Finds the portals from geometry: space boundaries are too often absent or wrong."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height, leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.passages import ring_edges
from clausecheck.extractors.building.geometry.scene import STAIRS
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import Aperture, find_doors
from clausecheck.extractors.building.recognition.barriers import CUT_HEIGHT, Barrier, Level, Levels
from clausecheck.extractors.building.recognition.exposure import is_doorway
from clausecheck.extractors.building.recognition.routes.final_exits import (
    Way,
    door_ways,
    is_blind,
    leads_nowhere,
)
from clausecheck.extractors.building.recognition.routes.places import Cell, Cells, Portal, Side

_JAMB = 0.03
SPACING = 0.3
_PROBES = (0.06, 0.6)  # Rooms that touch, and rooms on either side of a thick wall.
_INSIDE = 0.03
_POINTS_APART = 3  # In samples.


def door_portals(model: Model, cells: Cells) -> Iterator[Portal]:
    ways = model.shared(door_ways)
    for product, door in model.shared(find_doors).items():
        if not is_doorway(door) or door.rooms[0] is door.rooms[1]:
            continue
        sides = tuple(filter(None, (_door_side(cells, door, side) for side in (0, 1))))
        way = ways[product]
        if (
            len(sides) == 2
            and way is Way.POSSIBLE_EXIT
            and any(r and r.outdoor for r in door.rooms)
        ):
            way = Way.NO_EXIT  # Onto a balcony, whose own edges say whether it leads anywhere.
        elif len(sides) == 1 and way is Way.NO_EXIT and not _into_shaft(model, door):
            way = Way.POSSIBLE_EXIT  # Into a part of the building that has no rooms.
        if sides:
            yield Portal(sides, way, door)


def _into_shaft(model: Model, door: Aperture) -> bool:
    named = any(room and room.element.uses in (("lift",), ("shaft",)) for room in door.rooms)
    return named or leads_nowhere(model, door)


def _door_side(cells: Cells, door: Aperture, side: int) -> Side | None:
    if not (cell := cells.enter(door.rooms[side], door.box[0, 2])):
        return None
    left, right = door.box[:, 0]
    across = [[x, door.faces[side], 0] for x in (left + _JAMB, (left + right) / 2, right - _JAMB)]
    return Side(cell, cell.nearest(door.to_world(np.array(across))))


def open_portals(model: Model, cells: Cells) -> Iterator[Portal]:
    """Stretches of a room's edge that nothing closes: to the next room, or out of the model."""
    seen: set[tuple[Cell, Cell | None]] = set()
    for cell in cells.floors.values():
        level = model.shared(Levels).at(cell.z)
        points, outwards = edge_samples(cell.area)
        free = np.flatnonzero(_clear(level, points, outwards, _PROBES[0], Barrier.ENCLOSURE))
        if len(free) < 2:
            continue
        beyond = _beyond(model, cells, cell, points[free], outwards[free])
        numbered = [(index, beyond[rank]) for rank, index in enumerate(free) if rank in beyond]
        # Neighbouring samples keep the same difference between their index and their rank.
        for (_, other), stretch in groupby(
            enumerate(numbered), lambda s: (s[1][0] - s[0], s[1][1])
        ):
            indexes = [index for _, (index, _) in stretch]
            if len(indexes) < 2 or other is cell or (other, cell) in seen:
                continue
            seen.add((cell, other))
            across = points[[*indexes[:-1:_POINTS_APART], indexes[-1]]]
            inner = at_height(across.mean(axis=0) + _PROBES[-1] * outwards[indexes[0]], cell.z)
            if not other and is_blind(model, inner, shapely.LineString(across).buffer(SPACING)):
                continue  # A lift shaft with no door.
            sides = tuple(Side(each, each.nearest(across)) for each in (cell, other) if each)
            yield Portal(sides, Way.NO_EXIT if other else Way.POSSIBLE_EXIT)


def edge_samples(area: shapely.Polygon) -> tuple[Floats, Floats]:
    """Points along the rings of an oriented polygon, and the way out of it at each."""
    edges = ring_edges(area)
    spans = edges[:, 1] - edges[:, 0]
    counts = np.round(np.linalg.norm(spans, axis=1) / SPACING).astype(int)
    edge = np.repeat(np.arange(len(edges)), counts)
    along = (np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge] + 0.5) / counts[edge]
    return edges[edge, 0] + along[:, None] * spans[edge], -leftwards(unit(spans))[edge]


def _clear(
    level: Level, points: Floats, outwards: Floats, reach: float, sort: Barrier
) -> np.ndarray:
    probes = shapely.linestrings(
        np.stack([points - _INSIDE * outwards, points + reach * outwards], 1)
    )
    clear = np.ones(len(points), dtype=bool)
    clear[level.tree(sort).query(probes, predicate="intersects")[0]] = False
    return clear


def _beyond(
    model: Model, cells: Cells, cell: Cell, points: Floats, outwards: Floats
) -> dict[int, Cell | None]:
    """For each sample that one can walk out at: the cell there, or None where there is no room."""
    level = model.shared(Levels).at(cell.z)
    found: dict[int, Cell | None] = {}
    for reach in _PROBES:
        ends = at_height(points + reach * outwards, cell.z + CUT_HEIGHT)
        clear = _clear(level, points, outwards, reach, Barrier.ENCLOSURE)
        if clear.any():
            clear &= _clear(level, points, outwards, reach, Barrier.RAILING)
        for index, room in enumerate(cells.rooms.at(ends)):
            if index in found or not clear[index]:
                continue
            if room and (other := cells.enter(room, cell.z)):
                found[index] = other
            elif not room and reach == _PROBES[-1] and not _over_stair(model, ends[index]):
                found[index] = None
    return found


def _over_stair(model: Model, point: Floats) -> bool:
    margin = np.array([SPACING, SPACING, 2 * CUT_HEIGHT])
    near, spot = model.scene.near(point - margin, point + margin, STAIRS), shapely.Point(point[:2])
    return any(spot.dwithin(model.scene.rough_plan(each), SPACING) for each in near)
