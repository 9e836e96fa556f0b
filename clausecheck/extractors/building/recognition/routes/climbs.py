"""Joins stairs and ramps to the rooms at their ends, and to each other across landings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.barriers import Barrier, Levels
from clausecheck.extractors.building.recognition.routes.final_exits import AT_GRADE, Way
from clausecheck.extractors.building.recognition.routes.places import Cell, Cells, Portal, Side
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL
from clausecheck.extractors.building.recognition.storeys import ground_storey
from clausecheck.extractors.building.recognition.walkways.runs import Run, Walkway
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways

_STEP_OFF = 0.3
_UNZONED_LANDING = 2.0  # How far a room may stop short of its stair.
_LONGEST_LANDING = 4.0
_ONE_RISER = 0.25


@dataclass(frozen=True, eq=False, slots=True)
class _End:
    """`off` is a step beyond the end, on the floor."""

    run: Run
    point: Floats
    off: Floats

    @property
    def side(self) -> Side:
        return Side(self.run, self.point[None])


def climb_portals(model: Model, cells: Cells) -> Iterator[Portal]:
    feet: list[_End] = []
    heads: list[_End] = []
    for walkway in model.shared(find_walkways):
        if not walkway.runs:
            yield from _unknown_climb(model, cells, walkway)
        for run in walkway.runs:
            for loose, index, way in ((feet, 0, -1), (heads, -1, 1)):
                point = run.line[index]
                end = _End(run, point, point + way * _STEP_OFF * np.append(run.headings[index], 0))
                if cell := _cell_at(model, cells, end):
                    yield Portal((end.side, Side(cell, cell.nearest(end.off[None]))), Way.NO_EXIT)
                else:
                    loose.append(end)
    yield from _landings(model, feet, heads)


def _cell_at(model: Model, cells: Cells, end: _End) -> Cell | None:
    spot, z = shapely.Point(end.off[:2]), end.off[2]
    near = np.sort(cells.rooms.tree.query(spot, predicate="dwithin", distance=_UNZONED_LANDING))
    found = filter(None, (cells.find(cells.rooms.all[index], z) for index in near))
    walls = model.shared(Levels).at(z)
    for cell in sorted(
        found, key=lambda cell: (round(cell.area.distance(spot), 1), abs(cell.z - z))
    ):
        if abs(cell.z - z) > SAME_LEVEL / 2:
            continue
        step = shapely.LineString([end.point[:2], cell.nearest(end.point[None])[0, :2]])
        if step.length < _STEP_OFF or not _crosses(walls.meeting(step, Barrier.ENCLOSURE), step):
            return cell
    return None


def _crosses(barriers: np.ndarray, line: shapely.LineString) -> bool:
    return bool((shapely.length(shapely.intersection(barriers, line)) > 0.02).any())


def _landings(model: Model, feet: list[_End], heads: list[_End]) -> Iterator[Portal]:
    joined: set[_End] = set()
    starts = np.array([foot.point for foot in feet]).reshape(-1, 3)
    for head in heads:
        offsets = starts - head.point
        distances = np.hypot(offsets[:, 0], offsets[:, 1])
        near = np.flatnonzero((np.abs(offsets[:, 2]) < _ONE_RISER) & (distances < _LONGEST_LANDING))
        walls = model.shared(Levels).at(head.point[2])
        for index in near[np.argsort(distances[near], kind="stable")]:
            # Clear of the ends, since a wall may stand between the flights of one stair.
            across = shapely.LineString([head.off[:2], feet[index].off[:2]])
            if not _crosses(walls.meeting(across, Barrier.ENCLOSURE), across):
                joined.update((head, feet[index]))
                yield Portal((head.side, feet[index].side), Way.NO_EXIT)
                break
    ground = model.shared(ground_storey)
    for end in (*feet, *heads):
        # A stair up to a roof or loft without rooms is no way out; any other loose end may be.
        upwards = end in heads and ground and end.point[2] > ground.z + AT_GRADE
        if end not in joined and not upwards:
            yield Portal((end.side,), Way.POSSIBLE_EXIT)


def _unknown_climb(model: Model, cells: Cells, walkway: Walkway) -> Iterator[Portal]:
    """A stair whose steps were not found may lead anywhere from the rooms around it."""
    if (box := model.scene.box(walkway.product)) is None:
        return
    plan = shapely.box(*box[0, :2], *box[1, :2])
    for index in np.sort(cells.rooms.tree.query(plan, predicate="dwithin", distance=_STEP_OFF)):
        cell = cells.floors.get(cells.rooms.all[index])
        if cell and box[0, 2] - SAME_LEVEL <= cell.z <= box[1, 2] + SAME_LEVEL:
            corners = shapely.get_coordinates(plan)[:-1]
            yield Portal((Side(cell, cell.nearest(corners)),), Way.POSSIBLE_EXIT)
