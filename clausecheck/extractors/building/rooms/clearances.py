"""The free floor in front of a door, for a wheelchair to work it."""

from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.fieldbook import Fieldbook, Surveyor
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.rooms.apertures import Aperture, find_doors
from clausecheck.extractors.building.rooms.barriers import Barrier, Level, Levels
from clausecheck.extractors.building.rooms.door_leaves import Joinery
from clausecheck.extractors.building.rooms.doors import door_joinery
from clausecheck.extractors.building.rooms.inventory import listed, operation
from clausecheck.extractors.building.rooms.readings import between, guarded
from clausecheck.reasoning.elements import Reading

FAR = 3.0
"""No code asks for more; beyond it, a clearance is only known to be at least this."""
APPROACH_DEPTHS = (0.3, 1.5)
SURE = Barrier.WALL | Barrier.DOOR
POSSIBLE = SURE | Barrier.DOUBTFUL
_GRAZING = 0.02

_DEPTH = (
    "From the wall's face to the nearest wall, column or closed door in front of the doorway, up "
    f"to {FAR:g} m; railings and stairs widen the interval, and furniture is ignored. The side is the one that "
    "the door's placement declares; where its leaf hangs on the other, the interval covers both."
)
_LATCH = (
    f"From the latch edge along the wall to the nearest barrier, over the first {APPROACH_DEPTHS[0]}"
    f" m and over {APPROACH_DEPTHS[1]} m from the wall. Covers both edges where the hand is unknown."
)
METHODS = {
    "door.pull_clearance_depth": _DEPTH,
    "door.push_clearance_depth": _DEPTH,
    "door.pull_latch_clearance": _LATCH,
    "door.push_latch_clearance": _LATCH,
}


@dataclass(frozen=True, slots=True)
class Surroundings:
    """Barriers in the axes of a door or fixture."""

    barriers: np.ndarray

    @classmethod
    def around(cls, level: Level, to_local: Floats, sort: Barrier, radius: float) -> "Surroundings":
        x, y, _ = -to_local[:3, 3] @ to_local[:3, :3]
        tree = level.tree(sort)
        near = tree.geometries[
            tree.query(shapely.box(x - radius, y - radius, x + radius, y + radius))
        ]
        return cls(shapely.transform(near, lambda xy: xy @ to_local[:2, :2].T + to_local[:2, 3]))

    def reach(self, axis: int, start: float, sign: int, strip: tuple[float, float]) -> float:
        """How far a strip runs free from `start` along an axis; at most FAR."""
        first, last = sorted(strip)
        if last - first <= 2 * _GRAZING:
            return FAR
        window = np.empty((2, 2))
        window[:, axis] = sorted((start + sign * _GRAZING, start + sign * FAR))
        window[:, 1 - axis] = first + _GRAZING, last - _GRAZING
        met = shapely.get_coordinates(shapely.clip_by_rect(self.barriers, *window.ravel()))
        return float((sign * (met[:, axis] - start)).min(initial=FAR))


def clearance(lows: list[float], highs: list[float], note: str) -> Reading:
    return between(min(lows + highs), None if max(highs) >= FAR - 1e-6 else max(highs), note)


def _run(book: Fieldbook) -> None:
    if not book.wants(*METHODS):
        return
    doors, joineries = book.shared(find_doors), book.shared(door_joinery)
    for product, element in listed(book, "door"):
        door = doors.get(product)
        if not door or not door.upright or element.traits.get("hatch"):
            for measure in METHODS:
                book.gap(element, measure, "it has no shape, or is no door to walk through")
        else:
            with guarded(book, element, METHODS):
                _measure(book, door, joineries.get(product))


def _measure(book: Fieldbook, door: Aperture, joinery: Joinery | None) -> None:
    level = book.shared(Levels).at(door.box[0, 2])
    radius = np.hypot(FAR + np.ptp(door.box[:, 0]) / 2, FAR + np.ptp(door.faces))
    sure, possible = (
        Surroundings.around(level, door.to_local, s, radius) for s in (SURE, POSSIBLE)
    )
    edges = joinery.jambs if joinery else tuple(door.box[:, 0])
    pull_sides, latch_sides = _handing(door, joinery)
    for name, sides in (("pull", pull_sides), ("push", [-side for side in pull_sides])):
        depths: tuple[list[float], list[float]] = [], []
        latches: tuple[list[float], list[float]] = [], []
        for side in sides:
            face = door.faces[side > 0]
            for end, around in enumerate((possible, sure)):
                depth = around.reach(1, face, side, edges)
                depths[end].append(depth)
                strip = (face, face + side * min(depth, APPROACH_DEPTHS[1 - end]))
                latches[end].extend(
                    around.reach(0, edges[way > 0], way, strip) for way in latch_sides
                )
        doubt = "" if len(sides) == 1 else "; either side may be the one"
        reading = clearance(*depths, f"from the wall's face{doubt}")
        book.record(door.element, f"door.{name}_clearance_depth", reading)
        if door.element.traits.get("double_leaf"):
            book.gap(
                door.element, f"door.{name}_latch_clearance", "a pair of leaves has no latch side"
            )
        else:
            doubt += "" if len(latch_sides) == 1 else "; either edge may have the latch"
            reading = clearance(*latches, f"from the edge of the doorway{doubt}")
            book.record(door.element, f"door.{name}_latch_clearance", reading)


def _handing(door: Aperture, joinery: Joinery | None) -> tuple[list[int], list[int]]:
    """The signs that the pull side's y and the latch side's x may have.

    IFC has a door open towards its placement's y, and a left-hand one hinged at its least x.
    """
    declared = operation(door.product)
    if "SINGLE_SWING" not in declared or not door.element.traits.get("swinging"):
        return [-1, 1], [-1, 1]
    if joinery and joinery.leaves:
        back, front = joinery.plane[0] - door.faces[0], door.faces[1] - joinery.plane[1]
        if back < _GRAZING < front - back:  # A leaf hangs flush with the side that it opens to.
            return [-1, 1], [-1, 1]
    return [1], {"SINGLE_SWING_LEFT": [1], "SINGLE_SWING_RIGHT": [-1]}.get(declared, [-1, 1])


SURVEYOR = Surveyor("Clearances at doors", METHODS, _run)
