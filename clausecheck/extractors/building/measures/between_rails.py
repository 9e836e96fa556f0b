"""What is left of a flight between its handrails, and between its treads."""

from collections import defaultdict

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import elevation
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import cut_outlines, polygons_of
from clausecheck.extractors.building.geometry.scene import WALLS
from clausecheck.extractors.building.measures import walkway_survey
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.railings.roles import find_railings
from clausecheck.extractors.building.recognition.railings.segments import BESIDE, STATIONS, Segment
from clausecheck.extractors.building.recognition.walkways.flights import Flight
from clausecheck.extractors.building.recognition.walkways.runs import Run
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Reading

GAP = "stair.riser_gap"
_HIP = 0.8
_STRINGER = 0.15
_FINE = 0.005
_LANES = (0.3, 0.7)  # Clear of stringers at the sides and of a spine in the middle.
_WINDOW = 0.3
_JOINED = 0.001

MEASURES = declare(
    Declaration(
        "stair.clear_width",
        "m",
        "clear width between handrails",
        meaning="The clear width of a stair between its handrails.",
        plausible=(0.4, 6),
        words="clear width between handrails; width at and below the handrails; unobstructed width",
        method="Between the inner faces of the handrails or guards on its two sides; on a side "
        "with none, to the wall or the edge of the treads. A rail or wall outside the treads "
        "raises only the high end. Only an upper bound in a model that has no railings, or beside "
        "one that could not be measured.",
    ),
    Declaration(
        "ramp.clear_width",
        "m",
        "clear width between handrails",
        meaning="The clear width of a ramp between its handrails.",
        plausible=(0.5, 6),
        words="clear width between handrails; unobstructed width",
        method="As for a stair.",
    ),
    Declaration(
        GAP,
        "m",
        "gap of open risers",
        meaning="The size of the opening between the treads of a stair with open risers.",
        plausible=(0, 0.25),
        words="open risers; opening between treads; passage of a sphere; riser opening",
        method="The shortest way from each tread to the one over it, in two sections along the "
        "flight; the largest counts. Closed risers read 0.",
    ),
)


def _run(model: Model) -> None:
    for walkway in model.shared(find_walkways) if model.wants(*MEASURES) else ():
        for product, runs in walkway.flights.items():
            element, measure = model.elements[product.guid], f"{walkway.kind}.clear_width"
            with model.attempt(product, [measure, GAP] if walkway.kind == "stair" else [measure]):
                widths = (_clear_width(model, run) for run in runs)
                record_all(model, element, measure, widths, "no steps or slope were found")
                if walkway.kind == "stair":
                    flights = [run for run in runs if isinstance(run, Flight)]
                    gaps = (_riser_gap(walkway.mesh, each) for each in flights if walkway.mesh)
                    record_all(model, element, GAP, gaps, "it has no two treads over each other")


def _segments(model: Model) -> dict[Run, list[Segment]]:
    beside = defaultdict(list)
    for railing in model.shared(find_railings):
        for segment in railing.climbing:
            beside[segment.run].append(segment)
    return beside


def _clear_width(model: Model, run: Run) -> Reading | None:
    if len(run.rungs) < 2:
        return None
    rungs = run.rungs_at(STATIONS * run.distances[-1])
    widths = np.linalg.norm(rungs[:, 1, :2] - rungs[:, 0, :2], axis=1)
    segments = model.shared(_segments).get(run, [])
    insets = np.array(
        [
            _insets(
                model,
                [each for each in segments if each.left == left],
                rungs if left else rungs[:, ::-1],
            )
            for left in (True, False)
        ]
    ).sum(axis=0)
    low = max(widths.min() - insets[1], 0) if _rails_are_known(model, run) else None
    return between(low, np.median(widths) - insets[0], "between its handrails")


def _insets(model: Model, segments: list[Segment], rungs: Floats) -> tuple[float, float]:
    """The least and the most that one side takes of the width; `rungs` start at that side."""
    if segments:
        rails = [rail for segment in segments for rail in (segment.grip, segment.top)]
        inset = max(rail.x + rail.profile.width / 2 for rail in rails)
        # A rail down the middle of a wide stair parts it, and narrows it to some codes only.
        outer = min(segment.grip.x + segment.grip.profile.width / 2 for segment in segments)
        return next((each for each in (inset, outer) if each < BESIDE), 0.0), max(inset, 0)
    edge, across = rungs[len(rungs) // 2, 0], np.diff(rungs[len(rungs) // 2], axis=0)[0]
    offsets = np.arange(-_STRINGER, BESIDE, _FINE)
    points = edge + (0, 0, _HIP) + offsets[:, None] * across / np.linalg.norm(across)
    buried = offsets[model.scene.cast(points, _FINE, WALLS).z == points[:, 2]]
    return (buried.max(), max(buried.max() + _FINE, 0)) if len(buried) else (0.0, 0.0)


def _rails_are_known(model: Model, run: Run) -> bool:
    railings = model.shared(find_railings)
    margin = np.array([BESIDE, BESIDE, 0.0])
    low, high = run.rungs.min(axis=(0, 1)) - margin, run.rungs.max(axis=(0, 1)) + margin
    near = model.scene.near(low, high + np.array([0, 0, _HIP]), ["IfcRailing"])
    return bool(railings) and not any(r.product in near and not r.segments for r in railings)


def _riser_gap(mesh: Mesh, flight: Flight) -> Reading | None:
    steps = range(1, len(flight.rungs) - flight.open_head)
    gaps = [_gap(mesh, flight, step, lane) for step in steps for lane in _LANES]
    found = [gap for gap in gaps if gap is not None]
    return exactly(max(found), "from one tread to the next") if found else None


def _gap(mesh: Mesh, flight: Flight, step: int, lane: float) -> float | None:
    """In a section through a nosing: between what holds that tread and what holds the one below."""
    left, right = flight.rungs[step]
    nosing = left + lane * (right - left)
    if not (near := mesh.around(nosing - _WINDOW, nosing + _WINDOW)):
        return None
    turned = near.transformed(elevation(nosing, flight.headings[step]))
    lines = shapely.union_all(cut_outlines(turned.triangles, turned.solids, 0))
    parts = polygons_of(lines.buffer(_JOINED, quad_segs=2))
    rise = nosing[2] - flight.middles[step - 1, 2]
    spots = shapely.Point(0.05, 0), shapely.Point(-0.05, -rise)
    upper, lower = (min(parts, key=spot.distance, default=None) for spot in spots)
    if upper is None or lower is None:
        return None
    return 0.0 if upper is lower else upper.distance(lower) + 2 * _JOINED


STAGE = Stage(_run, MEASURES, needs=(walkway_survey.STAGE,))
