"""The measures of landings between runs."""

from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.frames import leftwards
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import edges_of, polyline
from clausecheck.extractors.building.geometry.solids import Solid
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures.narrowing import EYE, LINING, OVER_STRINGERS
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.walkways.runs import Landing, Run
from clausecheck.extractors.building.recognition.walkways.treads import FINISH, find_treads
from clausecheck.extractors.building.stages import Declaration, declare
from clausecheck.reasoning.elements import Element, Reading, Sketch

MEASURES = declare(
    Declaration(
        "landing.length",
        "m",
        "length",
        meaning="The size of a stair or ramp landing along the direction of travel.",
        plausible=(0.4, 6),
        words="landing length; landing depth; going of the landing; in the direction of travel",
        method="The exposed top of a landing slab, or of a landing within a stair's body, along "
        "the centre line of each run that it joins. With no run, an interval from its shorter "
        "side to its longer. A floor at the end of a flight is not listed as a landing.",
    ),
    Declaration(
        "landing.width",
        "m",
        "width",
        meaning="The size of a stair or ramp landing across the direction of travel.",
        plausible=(0.4, 6),
        words="landing width; width of landing; as wide as the flight",
        method="Across the first run's direction, through the landing's middle.",
    ),
)

_TOUCHING = 0.45
"""A flight may end with a tread, so its last nosing lies a going short of the landing."""
_FAR = 100.0
_IN_LINE = 0.999


def slab_landing(model: Model, slab: Product, known: Iterable[Landing]) -> Landing | None:
    """The landing that a slab carries: one found with its stair, or else its own top."""
    mesh = model.scene.mesh(slab)
    if mesh is None:
        return None
    for landing in known:
        on_top = mesh.low[2] <= landing.z <= mesh.high[2] + FINISH
        if on_top and landing.area.intersection(mesh.footprint).area > landing.area.area / 4:
            return landing
    if slab.predefined_type != "LANDING":
        return None
    top = max(find_treads(mesh), key=lambda tread: tread.area.area, default=None)
    return Landing(top.area, top.z) if top else None


def entrances(landing: Landing, run: Run) -> list[tuple[Floats, Floats]]:
    """Where the run meets the landing, and the way onto it from there."""
    ends = ((run.head, -1, 1), (run.foot, 0, -1))
    return [
        (run.middles[rung, :2], run.headings[rung] * way)
        for z, rung, way in ends
        if abs(z - landing.z) <= FINISH
        and landing.area.distance(shapely.Point(run.middles[rung, :2])) <= _TOUCHING
    ]


def measure_landings(
    model: Model, element: Element, landings: list[Landing], runs: list[Run]
) -> None:
    sizes = [
        _sizes(landing, _free_part(model, landing), runs, model.drawings) for landing in landings
    ]
    for number, measure in enumerate(MEASURES):
        readings = (reading for size in sizes for reading in size[number])
        record_all(model, element, measure, readings, "it has no level top")


def _free_part(model: Model, landing: Landing) -> BaseGeometry:
    """Less the structure that stands on it. A slab often runs on behind a wall's finish."""
    scene, (west, south, east, north) = model.scene, landing.area.bounds
    bottom, top = landing.z + OVER_STRINGERS, landing.z + EYE
    inner, standing = landing.area.buffer(-LINING, join_style="mitre"), []
    for product in scene.near((west, south, bottom), (east, north, top), [Solid.STRUCTURE]):
        mesh = scene.mesh(product)
        shadow = mesh.shadow(bottom, top) if mesh else scene.rough_plan(product)
        standing += [shadow] * shadow.intersects(inner)
    return landing.area.difference(shapely.union_all(standing))


def _sizes(
    landing: Landing, free: BaseGeometry, runs: list[Run], drawings: bool
) -> tuple[list[Reading], list[Reading]]:
    """Its lengths and its width."""
    area = landing.area
    ways = [way for run in runs for way in entrances(landing, run)]
    if not ways:
        sides = shapely.length(shapely.linestrings(edges_of(area.minimum_rotated_rectangle)))
        either = between(sides.min(), sides.max(), "no run shows which way it is crossed")
        return [either], [either]
    ahead = ways[0][1]
    along = [_chord(area, start, way) for start, way in ways if abs(way @ ahead) >= _IN_LINE]
    middle = shapely.get_coordinates(min(along, key=shapely.length).centroid)[0]
    across = _chord(area, middle, leftwards(ahead))
    lengths = [_reading(chord, free, "along the run", drawings) for chord in along]
    return lengths, [_reading(across, free, "across the run", drawings)]


def _chord(area: shapely.Polygon, through: Floats, direction: Floats) -> shapely.LineString:
    """The stretch of a line within the area that is nearest to the point."""
    line = shapely.LineString(through + np.outer([-_FAR, _FAR], direction))
    pieces = shapely.get_parts(shapely.line_merge(line.intersection(area)))
    nothing = shapely.LineString([through, through])
    return min(pieces, key=shapely.Point(through).distance, default=nothing)


def _reading(chord: shapely.LineString, free: BaseGeometry, note: str, drawings: bool) -> Reading:
    sketch = Sketch("path", polyline(shapely.get_coordinates(chord))) if drawings else None
    clear = shapely.length(shapely.get_parts(shapely.line_merge(chord.intersection(free))))
    if clear.max(initial=0) > chord.length - LINING:
        return exactly(chord.length, note, sketch)
    note += ", without and with what stands on it"
    return between(clear.max(initial=0), chord.length, note, sketch)
