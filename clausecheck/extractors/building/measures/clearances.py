"""The free floor in front of a door, for a wheelchair to work it."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polyline
from clausecheck.extractors.building.measures.doors import door_joinery
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import Aperture, find_doors
from clausecheck.extractors.building.recognition.barriers import Barrier, Level, Levels
from clausecheck.extractors.building.recognition.door_leaves import Joinery
from clausecheck.extractors.building.recognition.inventory import listed, operation
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Reading, Sketch

FAR = 3.0
"""No code asks for more; beyond it, a clearance is only known to be at least this."""
APPROACH_DEPTHS = (0.3, 1.5)
SURE = Barrier.WALL | Barrier.DOOR | Barrier.PROJECTION
POSSIBLE = SURE | Barrier.DOUBTFUL
_GRAZING = 0.02

_DEPTH = (
    "From the wall's face to the nearest structure or closed door in front of the doorway, up to "
    f"eye height and {FAR:g} m away; all other solids up to head height widen the interval. The "
    "side is the one that the door's placement declares; where its leaf hangs on the other, the "
    "interval covers both."
)
_LATCH = (
    "From the latch edge along the wall to the nearest barrier, over the first "
    f"{APPROACH_DEPTHS[0]} m and over {APPROACH_DEPTHS[1]} m from the wall. Covers both edges "
    "where the hand is unknown."
)
MEASURES = declare(
    Declaration(
        "door.pull_clearance_depth",
        "m",
        "clear depth on the pull side",
        meaning="The depth of clear floor in front of a door, perpendicular to the doorway, on "
        "the side that it swings towards.",
        plausible=(0.6, 2.5),
        words="maneuvering clearance; pull side; perpendicular to doorway; clear space in front "
        "of the door",
        method=_DEPTH,
    ),
    Declaration(
        "door.push_clearance_depth",
        "m",
        "clear depth on the push side",
        meaning="The depth of clear floor in front of a door, perpendicular to the doorway, on "
        "the side that it swings away from.",
        plausible=(0.6, 2.5),
        words="maneuvering clearance; push side; perpendicular to doorway; clear space behind the "
        "door",
        method=_DEPTH,
    ),
    Declaration(
        "door.pull_latch_clearance",
        "m",
        "clearance beyond the latch on the pull side",
        meaning="The clear space along the wall beyond a door's latch edge, on the side that it "
        "swings towards.",
        plausible=(0, 1.5),
        words="latch side clearance; beyond the latch; pull side; parallel to doorway; leading "
        "edge; strike side; nib",
        method=_LATCH,
    ),
    Declaration(
        "door.push_latch_clearance",
        "m",
        "clearance beyond the latch on the push side",
        meaning="The clear space along the wall beyond a door's latch edge, on the side that it "
        "swings away from.",
        plausible=(0, 1.5),
        words="latch side clearance; beyond the latch; push side; parallel to doorway; following "
        "edge; strike side; nib",
        method=_LATCH,
    ),
    Declaration(
        "door.pull_hinge_clearance",
        "m",
        "clearance beyond the hinge on the pull side",
        meaning="The clear space along the wall beyond a door's hinge edge, on the side that it "
        "swings towards.",
        plausible=(0, 1.5),
        words="hinge side clearance; beyond the hinge; pull side; parallel to doorway",
        method="As beyond the latch, from the hinge edge. A pair of leaves has a hinge at each "
        "edge.",
    ),
    Declaration(
        "door.push_hinge_clearance",
        "m",
        "clearance beyond the hinge on the push side",
        meaning="The clear space along the wall beyond a door's hinge edge, on the side that it "
        "swings away from.",
        plausible=(0, 1.5),
        words="hinge side clearance; beyond the hinge; push side; parallel to doorway",
        method="Likewise.",
    ),
)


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


def _run(model: Model) -> None:
    if not model.wants(*MEASURES):
        return
    doors, joineries = model.shared(find_doors), model.shared(door_joinery)
    for product, element in listed(model, "door"):
        door = doors.get(product)
        if not door or not door.upright or element.traits.get("hatch"):
            for measure in MEASURES:
                model.gap(element, measure, "it has no shape, or is no door to walk through")
        else:
            with model.attempt(product, MEASURES):
                _measure(model, door, joineries.get(product))


def _measure(model: Model, door: Aperture, joinery: Joinery | None) -> None:
    level = model.shared(Levels).at(door.box[0, 2])
    radius = np.hypot(FAR + np.ptp(door.box[:, 0]) / 2, FAR + np.ptp(door.faces))
    sure, possible = (
        Surroundings.around(level, door.to_local, s, radius) for s in (SURE, POSSIBLE)
    )
    edges = joinery.jambs if joinery else tuple(door.box[:, 0])
    pull_sides, latch_sides = handing(door, joinery)
    for name, sides in (("pull", pull_sides), ("push", [-side for side in pull_sides])):
        doubt = "" if len(sides) == 1 else "; either side may be the one"
        least, most = (
            [_room_beside(around, door.faces[side > 0], side, edges, depth) for side in sides]
            for around, depth in ((possible, APPROACH_DEPTHS[1]), (sure, APPROACH_DEPTHS[0]))
        )
        depth = clearance(
            [d for d, _ in least], [d for d, _ in most], f"from the wall's face{doubt}"
        )
        if model.drawings and len(sides) == 1:
            depth = replace(depth, sketch=_floor_in_front(door, sides[0], edges, most[0][0]))
        model.record(door.element, f"door.{name}_clearance_depth", depth)
        pair = door.element.traits.get("double_leaf")
        hinge_sides = [-1, 1] if pair else [-side for side in latch_sides]
        for edge, ways in (("latch", latch_sides), ("hinge", hinge_sides)):
            measure = f"door.{name}_{edge}_clearance"
            if pair and edge == "latch":
                model.gap(door.element, measure, "a pair of leaves has no latch side")
                continue
            either = "" if len(ways) == 1 else f"; either edge may have the {edge}"
            lows, highs = (
                [gaps[way > 0] for _, gaps in found for way in ways] for found in (least, most)
            )
            note = f"from the doorway's edge{doubt}{either}"
            model.record(door.element, measure, clearance(lows, highs, note))


def _room_beside(
    around: Surroundings,
    face: float,
    side: int,
    edges: tuple[float, float],
    approach: float,
) -> tuple[float, list[float]]:
    """The depth in front of one face, and how far the floor runs on past the doorway each way."""
    depth = around.reach(1, face, side, edges)
    strip = (face, face + side * min(depth, approach))
    return depth, [around.reach(0, edges[way > 0], way, strip) for way in (-1, 1)]


def _floor_in_front(door: Aperture, side: int, edges: tuple[float, float], depth: float) -> Sketch:
    near = door.faces[side > 0]
    corners = shapely.get_coordinates(shapely.box(edges[0], near, edges[1], near + side * depth))
    return Sketch("area", polyline(door.to_world(at_height(corners[:-1], 0))))


def handing(door: Aperture, joinery: Joinery | None) -> tuple[list[int], list[int]]:
    """The signs that the pull side's y and the latch side's x may have.

    IFC has a door open towards its placement's y, and a left-hand one hinged at its least x.
    """
    declared = operation(door.product)
    if "SINGLE_SWING" not in declared or not door.element.traits.get("swinging"):
        return [-1, 1], [-1, 1]
    if not door.oriented:
        return [-1, 1], [-1, 1]
    if joinery and joinery.leaves:
        back, front = joinery.plane[0] - door.faces[0], door.faces[1] - joinery.plane[1]
        if back < _GRAZING < front - back:  # A leaf hangs flush with the side that it opens to.
            return [-1, 1], [-1, 1]
    return [1], {"SINGLE_SWING_LEFT": [1], "SINGLE_SWING_RIGHT": [-1]}.get(declared, [-1, 1])


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
