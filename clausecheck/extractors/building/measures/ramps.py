"""The measures of a ramp's runs."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import leftwards
from clausecheck.extractors.building.geometry.plans import polyline
from clausecheck.extractors.building.measures import headroom
from clausecheck.extractors.building.measures.narrowing import narrowed
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.walkways.slopes import Slope
from clausecheck.extractors.building.stages import Declaration, declare
from clausecheck.reasoning.elements import Element, Reading, Sketch

MEASURES = declare(
    Declaration(
        "ramp.slope",
        "ratio",
        "slope",
        meaning="The running slope of a ramp, as rise over run in the direction of travel.",
        plausible=(0.01, 0.35),
        words="slope; running slope; gradient; steepness",
        method="The gradient of the exposed top faces along the run, which follows the ramp's "
        "sides, not its steepest line. On a curve, an interval from the outer edge to the inner.",
    ),
    Declaration(
        "ramp.cross_slope",
        "ratio",
        "cross slope",
        meaning="The slope of a ramp across the direction of travel.",
        plausible=(0, 0.1),
        words="cross slope; cross fall; crossfall; camber; transverse slope",
        method="The gradient across the run. Not taken on a curve.",
    ),
    Declaration(
        "ramp.width",
        "m",
        "width",
        meaning="The width of a ramp's run, with handrails ignored.",
        plausible=(0.5, 6),
        words="ramp width; surface width; width of the run",
        method="The narrowest line across the top faces, kerbs left out. Structure that "
        "stands on them lowers the low end, as on a stair.",
    ),
    Declaration(
        "ramp.rise",
        "m",
        "rise",
        meaning="The vertical rise of one run of a ramp between landings.",
        plausible=(0.01, 5),
        words="rise; vertical rise; rise of a run; change in level",
        method="Along the centre line of a run, which ends at a face that falls 2% or less.",
    ),
    Declaration(
        "ramp.length",
        "m",
        "length",
        meaning="The horizontal length of one run of a ramp between landings.",
        plausible=(0.3, 40),
        words="ramp length; going of a flight; horizontal projection; horizontal run; interval "
        "between landings",
        method="The centre line of a run, in plan.",
    ),
    Declaration(
        "ramp.headroom",
        "m",
        "headroom",
        meaning="The least clear height above a ramp.",
        plausible=(1.5, 3),
        words="headroom; vertical clearance; clear height above the ramp",
        method=headroom.METHOD.format("ramp's surface"),
    ),
)

_STATIONS = np.linspace(0.02, 0.98, 25)


def measure_slopes(model: Model, element: Element, slopes: list[Slope]) -> None:
    def along(slope: Slope) -> Sketch | None:
        return Sketch("path", polyline(slope.middles)) if model.drawings else None

    readings: dict[str, list[Reading | None]] = {
        "ramp.slope": [each for slope in slopes for each in _running(slope, along(slope))],
        "ramp.cross_slope": [_cross(slope) for slope in slopes],
        "ramp.width": [
            narrowed(model.scene, slope, _width(slope, model.drawings)) for slope in slopes
        ],
        "ramp.rise": [exactly(s.head - s.foot, "along the centre line", along(s)) for s in slopes],
        "ramp.length": [exactly(s.distances[-1], "centre line in plan", along(s)) for s in slopes],
    }
    for measure, found in readings.items():
        record_all(model, element, measure, found, "the run curves")


def _running(slope: Slope, sketch: Sketch | None) -> list[Reading]:
    if slope.straight:
        gradients = slope.gradients @ slope.headings[0]
        ends = (gradients.min(), gradients.max())
        return [exactly(end, "gradient of the top face", sketch) for end in ends]
    edges = np.linalg.norm(np.diff(slope.rungs[:, :, :2], axis=0), axis=2).sum(axis=0)
    left, right = (slope.head - slope.foot) / edges
    return [between(left, right, "along the outer and inner edge", sketch)]


def _cross(slope: Slope) -> Reading | None:
    if not slope.straight:
        return None
    fall = np.abs(slope.gradients @ leftwards(slope.headings[0])).max()
    return exactly(fall, "gradient across the top face")


def _width(slope: Slope, drawings: bool) -> Reading:
    """From the shortest line to the lower quartile, as a skewed end shortens the last lines."""
    rungs = slope.rungs_at(_STATIONS * slope.distances[-1])[:, :, :2]
    widths = shapely.length(shapely.intersection(shapely.linestrings(rungs), slope.area))
    sketch = Sketch("path", polyline(rungs[widths.argmin()])) if drawings else None
    return between(widths.min(), np.sort(widths)[len(widths) // 4], "across the top face", sketch)
