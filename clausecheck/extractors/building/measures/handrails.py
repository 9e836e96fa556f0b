"""The measures of a handrail."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polygons_of, polyline
from clausecheck.extractors.building.geometry.scene import STAIRS
from clausecheck.extractors.building.geometry.solids import FIXED, LOOSE, Solid
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.railings.roles import Railing
from clausecheck.extractors.building.recognition.railings.segments import (
    STATIONS,
    Rail,
    Segment,
    band,
)
from clausecheck.extractors.building.recognition.railings.stretches import Stretch
from clausecheck.extractors.building.stages import Declaration, declare
from clausecheck.reasoning.elements import Element, Reading, Sketch

MEASURES = declare(
    Declaration(
        "handrail.height",
        "m",
        "height",
        meaning="The height of the top of a handrail above the nosing line, ramp or floor.",
        plausible=(0.4, 1.4),
        words="handrail height; top of gripping surface; above the nosings; above the pitch line",
        method="The top of the grip above the nosing line, ramp or floor, in seven cross-sections "
        "of each run and of each level stretch. The grip is a rail on brackets, or else the top "
        "rail. A railing is a handrail if it follows a run with a graspable rail up to 1.05 m "
        "high, or is named as one; a railing within a stair's body counts. A sloping piece along "
        "less than half a run has no reading.",
    ),
    Declaration(
        "handrail.diameter",
        "m",
        "diameter",
        meaning="The outside diameter of a handrail's grip.",
        plausible=(0.015, 0.1),
        words="outside diameter; cross section; grip size; graspability",
        method="Of the grip's cross-section, square to its slope. If that is not round, an "
        "interval from its least width to its greatest.",
    ),
    Declaration(
        "handrail.clearance",
        "m",
        "clearance to the nearest surface",
        meaning="The gap between a handrail and the wall or other surface beside it.",
        plausible=(0.015, 0.15),
        words="handrail clearance; clear space between handrail and wall; distance from the wall",
        method="Horizontally from the grip to the nearest solid along a "
        "straight run; beyond 300 mm it is only known to be more.",
    ),
    Declaration(
        "handrail.top_extension",
        "m",
        "extension at the top",
        meaning="How far a handrail runs on horizontally beyond the top of a flight or ramp.",
        plausible=(0.1, 1),
        words="top extension; extend beyond the top riser; handrail extension",
        method="How far the grip runs on beyond the top nosing of a straight run, in plan, its "
        "return included. Not taken at an end where it continues to another run.",
    ),
    Declaration(
        "handrail.bottom_extension",
        "m",
        "extension at the bottom",
        meaning="How far a handrail runs on beyond the bottom of a flight or ramp.",
        plausible=(0.1, 1),
        words="bottom extension; extend beyond the bottom riser; handrail extension",
        method="Likewise, beyond the bottom nosing.",
    ),
)

_EVEN = 0.005
_FLOATING = 0.15
"""The usual gap under a panel or a bottom rail."""
_FAR_ENOUGH = 0.3
_BESIDE_A_RAIL = (Solid.STRUCTURE, Solid.WALKWAY, Solid.RAILING, "IfcCovering")
_JOINT = 0.004
_HAND_HEIGHTS = (0.5, 1.4)
_NEXT_RUN = 0.1
_FAR = 50.0
_LEAST_HEADROOM, _TALLEST_RISER = 1.5, 0.25


def measure_handrail(model: Model, element: Element, railing: Railing) -> None:
    segments = [
        segment for segment in railing.segments if railing.offers_grip(segment) is not False
    ]
    main = [segment for segment in segments if segment in railing.climbing] or segments
    heights = (
        each
        for segment in segments
        for each in heights_of(railing, segment, segment.grip, model.drawings)
    )
    record_all(model, element, "handrail.height", heights, "no floor or flight lies beside it")
    gripped = [segment for segment in main if segment.grip.graspable]
    record_all(model, element, "handrail.diameter", map(_diameter, gripped), "it has no grip")
    if len(shapes := {segment.grip.circle is not None for segment in gripped}) == 1:
        element.traits["circular"] = shapes.pop()
    clearances = (_clearance(railing, segment) for segment in main)
    record_all(model, element, "handrail.clearance", clearances, "it follows a curve")
    for measure, at_top in (("handrail.top_extension", True), ("handrail.bottom_extension", False)):
        ends = [
            each
            for each in main
            if each in railing.climbing and not _continues(railing, each, at_top)
        ]
        extensions = (_extension(railing, segment, at_top) for segment in ends)
        record_all(model, element, measure, extensions, "it does not end at a straight run")


def heights_of(railing: Railing, segment: Segment, rail: Rail, drawings: bool) -> list[Reading]:
    """One interval; or, where a straight rail is out of parallel, its least and its greatest."""
    run, (low, high) = segment.run, rail.heights
    path = segment.path(rail.x)
    sketch = Sketch("path", polyline(path[[0, -1]] if run.straight else path)) if drawings else None
    sag = rail.circle.sag if rail.circle else 0.0
    if isinstance(run, Stretch) and not run.floored:
        others = _other_floors(railing, segment, path)
        tops = run.foot + high - others
        over_steps = segment not in railing.standing and len(others) == len(path)
        if over_steps and run.foot - others.max() < _LEAST_HEADROOM:
            # No floor fits over that flight. A tread lies up to one riser below the pitch line.
            note = "top above the flight under it, which it does not follow"
            return [
                between(top - _TALLEST_RISER, top, note, sketch) for top in np.sort(tops)[[0, -1]]
            ]
        note = "top above the storey's level: no floor is modelled beside it"
        return [between(tops.min(initial=low), tops.max(initial=high) + sag, note, sketch)]
    if isinstance(run, Stretch) and run.screed:
        note = "top above the slab, without and with screed that may be missing"
        return [between(low - run.screed, high + sag, note, sketch)]
    note = "top above the floor" if isinstance(run, Stretch) else "top above the pitch line"
    if high - low <= _EVEN or not run.straight:
        return [between(low, high + sag, note, sketch)]
    return [between(height, height + sag, note, sketch) for height in (low, high)]


def _other_floors(railing: Railing, segment: Segment, path: Floats) -> Floats:
    """What else it may rise from: its own foot if that is off the storey's level, or a flight."""
    if segment not in railing.standing:
        steps = railing.scene.cast(path, -_FAR, STAIRS).z
        return steps[np.isfinite(steps)]
    own = [railing.mesh.low[2]] if railing.mesh and not railing.climbing else []
    return np.array([z for z in own if not -_EVEN <= z - segment.run.foot <= _FLOATING])


def _diameter(segment: Segment) -> Reading:
    if circle := segment.grip.circle:
        return exactly(2 * circle.radius, "round grip")
    corners = segment.grip.profile.points * (1, segment.grip.squash)
    greatest = np.linalg.norm(corners[:, None] - corners, axis=2).max()
    return between(np.ptp(corners, axis=0).min(), greatest, "the grip is not round")


def _clearance(railing: Railing, segment: Segment) -> Reading | None:
    """In a section along the slope, through the middle of the grip."""
    if not segment.run.straight:
        return None
    grip, scene = segment.grip, railing.scene
    height = sum(grip.heights) / 2 - grip.profile.depth / 2
    axis = segment.path(grip.x)[[0, -1]] + (0, 0, height)
    line, gradient = shapely.LineString(axis[:, :2]), segment.run.gradient * segment.run.headings[0]
    reach = _FAR_ENOUGH + grip.profile.width / 2
    corridor = line.buffer(reach, cap_style="flat")
    sure, perhaps = [reach], [reach]
    low, high = axis.min(axis=0) - reach, axis.max(axis=0) + reach
    fixed = scene.near(low, high, _BESIDE_A_RAIL)
    for product in scene.near(low, high, (*FIXED, *LOOSE)):
        mesh = scene.mesh(product)
        own = railing.product in (product, scene.catalogue.whole(product)) or mesh is railing.mesh
        cut = mesh.section_through(axis[0], gradient) if mesh else scene.rough_plan(product)
        for part in polygons_of(cut):
            inside = part.intersection(corridor)
            if not inside.is_empty and not (mesh and own and part.intersects(line)):
                (sure if mesh and product in fixed else perhaps).append(inside.distance(line))
    least, most = (max(0.0, min(each) - grip.profile.width / 2) for each in (sure + perhaps, sure))
    found = min(sure) < reach
    note = "to the nearest surface" if found else "nothing is near it"
    return between(0.0 if scene.may_lack_elements else least, most if found else None, note)


def _continues(railing: Railing, segment: Segment, at_top: bool) -> bool:
    """Whether the same rail, on the same side, goes on along the next run."""
    level = segment.run.head if at_top else segment.run.foot
    return any(
        other.left == segment.left
        and abs((other.run.foot if at_top else other.run.head) - level) <= _NEXT_RUN
        for other in railing.climbing
        if other.run is not segment.run
    )


def _extension(railing: Railing, segment: Segment, at_top: bool) -> Reading | None:
    """In an upright section along the grip: x runs from the bottom nosing, and y up from it."""
    run = segment.run
    if not run.straight or railing.mesh is None:
        return None
    length, climb = run.distances[-1], run.head - run.middles[0, 2]
    floor = climb if at_top else run.foot - run.middles[0, 2]
    beyond = shapely.box(
        length if at_top else -_FAR,
        floor + _HAND_HEIGHTS[0],
        _FAR if at_top else 0,
        floor + _HAND_HEIGHTS[1],
    )
    cut = segment.grip.cuts[-1 if at_top else 0]
    share = STATIONS[cut.station]
    held = shapely.Point(share * length, share * climb + cut.top - segment.grip.profile.depth / 2)
    window = band(length, climb, *_HAND_HEIGHTS).union(beyond.buffer(_JOINT))
    section = segment.shadow(
        railing.mesh, segment.grip.x, segment.grip.profile.width / 2 + _JOINT, window
    )
    section = section.buffer(_JOINT).intersection(window)
    piece = min(polygons_of(section), key=held.distance, default=None)
    if piece is None:
        return None
    west, _, east, _ = piece.bounds
    reach = max(0.0, (east - length if at_top else -west) - _JOINT)
    if _meets_another(railing, segment, piece, at_top):
        return between(reach, None, "another railing carries on from its end")
    return exactly(reach, f"beyond the {'top' if at_top else 'bottom'} nosing")


def _meets_another(
    railing: Railing, segment: Segment, piece: shapely.Polygon, at_top: bool
) -> bool:
    corners = shapely.get_coordinates(piece)
    x, y = corners[corners[:, 0].argmax() if at_top else corners[:, 0].argmin()]
    end: Floats = (np.linalg.inv(segment.facing) @ (x, y, segment.depth_of(segment.grip.x), 1))[:3]
    for product in railing.scene.near(end - _NEXT_RUN, end + _NEXT_RUN, ["IfcRailing"]):
        mesh = railing.scene.mesh(product)
        other = railing.product not in (product, railing.scene.catalogue.whole(product))
        if other and (
            mesh is None or np.linalg.norm(mesh.points - end, axis=1).min() <= _NEXT_RUN / 2
        ):
            return True
    return False
