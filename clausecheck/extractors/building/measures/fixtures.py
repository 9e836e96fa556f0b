"""WCs, basins, lift cars and parking spaces."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.axes import facing, levelled, main_normal
from clausecheck.extractors.building.geometry.floors import with_missing_screed
from clausecheck.extractors.building.geometry.frames import leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.passages import rectangle_sides
from clausecheck.extractors.building.geometry.scene import FLOORS
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures.clearances import (
    FAR,
    POSSIBLE,
    SURE,
    Surroundings,
    clearance,
)
from clausecheck.extractors.building.measures.readings import between, exactly, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.barriers import Levels
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.spaces import Rooms
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Element, Reading

SEAT_HEIGHTS = (0.2, 0.62)
RIM_HEIGHTS = (0.4, 1.15)
_LID = 0.06
_UPSTAND = 0.16
_SURFACE = 0.008  # m²: less is a tap or a hinge.
_HIGHEST_MOUNTING = 1.3
_AGAINST_THE_WALL = 0.35
_PARKING_SIDES = ((1.6, 5.0), (3.0, 9.0))
_MARKING = 0.12
_TALLEST_CAR = 3.5
_SMALLEST_CAR = 0.6
_SIGHTING = 0.05
_ASKEW = 0.95

MEASURES = declare(
    Declaration(
        "toilet.seat_height",
        "m",
        "seat height",
        meaning="The height of the top of a water closet's seat above the floor.",
        plausible=(0.2, 0.7),
        words="seat height; water closet height; WC pan; top of the seat",
        method=f"The highest level surface between {SEAT_HEIGHTS[0]} and {SEAT_HEIGHTS[1]} m "
        "over the floor, down to any just below it: a lid cannot be told from a seat.",
    ),
    Declaration(
        "toilet.clear_width",
        "m",
        "width of the clear floor space",
        meaning="The width of the clear floor space around a water closet, from the side wall.",
        plausible=(0.5, 3),
        words="clearance around a water closet; clear floor space; perpendicular from the side "
        "wall; activity space",
        method="Across the WC between walls, beside the bowl at most, and along the whole clear "
        "depth, past basins and furniture too, at least.",
    ),
    Declaration(
        "toilet.clear_depth",
        "m",
        "depth of the clear floor space",
        meaning="The depth of the clear floor space around a water closet, from the rear wall.",
        plausible=(0.4, 3),
        words="clearance around a water closet; clear floor space; perpendicular from the rear "
        "wall; activity space",
        method="From the wall behind the WC to the first wall in front of it at most, and to the "
        "first thing across the whole clear width at least.",
    ),
    Declaration(
        "basin.rim_height",
        "m",
        "rim height",
        meaning="The height of the rim of a lavatory, basin or sink above the floor.",
        plausible=(0.4, 1.2),
        words="rim height; lavatory; washbasin; sink; counter surface",
        method="The highest level surface of the basin, taps aside, over the floor; an interval "
        "where an upstand may be taken for the rim.",
    ),
    Declaration(
        "lift.car_width",
        "m",
        "car width",
        meaning="The inside width of a lift or elevator car, from side to side.",
        plausible=(0.6, 3.5),
        words="car width; inside width; side to side; elevator car; lift car",
        method="Between the car's walls where a section shows them, covering both directions "
        "unless one side is open. Otherwise at most the size of the lift or its shaft.",
    ),
    Declaration(
        "lift.car_depth",
        "m",
        "car depth",
        meaning="The inside depth of a lift or elevator car, from its door to its back wall.",
        plausible=(0.7, 3.5),
        words="car depth; car length; back wall to front return; elevator car; lift car",
        method="As the width.",
    ),
    Declaration(
        "parking.width",
        "m",
        "width",
        meaning="The width of one parking space.",
        plausible=(1.5, 6),
        words="parking space width; parking bay; car space; van space",
        method="The short side of a space or object named as one parking space, less up to a "
        "painted line for an object.",
    ),
    Declaration(
        "parking.length",
        "m",
        "length",
        meaning="The length of one parking space.",
        plausible=(3, 10),
        words="parking space length; parking bay; car space",
        method="The long side, as the width.",
    ),
)


def _run(model: Model) -> None:
    for kind, method in _MEASURING.items():
        measures = [measure for measure in MEASURES if measure.startswith(f"{kind}.")]
        for product, element in listed(model, kind) if model.wants(*measures) else ():
            if (mesh := model.scene.mesh(product)) and mesh.areas @ np.abs(
                mesh.normals[:, 2]
            ) > _SURFACE:
                with model.attempt(product, measures):
                    method(model, product, element, mesh)
            else:
                lacks_shape(model, product, element, measures)


def _floor_under(model: Model, mesh: Mesh) -> Floats | None:
    """The lowest and the highest that its finished level may be."""
    middle = mesh.middle[None]
    hits = model.scene.cast(middle, -_HIGHEST_MOUNTING, FLOORS)
    if hits.z[0] < middle[0, 2]:
        return with_missing_screed(model.scene, hits)[0]
    room = model.shared(Rooms).at(middle)[0]
    return np.full(2, room.floor) if room else None


def _top_surface(
    model: Model,
    element: Element,
    measure: str,
    mesh: Mesh,
    heights: tuple[float, float],
    band: float,
) -> None:
    if (floor := _floor_under(model, mesh)) is None:
        model.gap(element, measure, "no floor was found under it")
        return
    z = mesh.triangles[:, :, 2].mean(axis=1) - floor[1]
    level = (np.abs(mesh.normals[:, 2]) > 0.95) & (z > heights[0]) & (z < heights[1])
    _, plane = np.unique(np.round(z[level], 2), return_inverse=True)
    found = z[level][np.bincount(plane, mesh.areas[level])[plane] >= _SURFACE]
    if not len(found):
        model.gap(element, measure, "it has no level surface at a likely height")
        return
    top = found.max()
    lowest, highest = found[found >= top - band].min(), top + floor[1] - floor[0]
    model.record(element, measure, between(lowest, highest, "its top over the floor"))


def _measure_basin(model: Model, product: Product, element: Element, mesh: Mesh) -> None:
    _top_surface(model, element, "basin.rim_height", mesh, RIM_HEIGHTS, _UPSTAND)


def _measure_toilet(model: Model, product: Product, element: Element, mesh: Mesh) -> None:
    _top_surface(model, element, "toilet.seat_height", mesh, SEAT_HEIGHTS, _LID)
    if not model.wants("toilet.clear_width", "toilet.clear_depth"):
        return
    floor = _floor_under(model, mesh)
    level = model.shared(Levels).at(mesh.low[2] if floor is None else floor[1])
    to_local = _lengthwise(mesh)
    body = mesh.transformed(to_local)
    sure = Surroundings.around(level, to_local, SURE, 2 * FAR)
    across, along = (body.low[0], body.high[0]), (body.low[1], body.high[1])
    middle = sum(along) / 2
    ends = [middle + way * sure.reach(1, middle, way, across) for way in (-1, 1)]
    gaps = [abs(end - edge) for end, edge in zip(ends, along, strict=True)]
    if min(gaps) > _AGAINST_THE_WALL:
        for measure in ("toilet.clear_width", "toilet.clear_depth"):
            model.gap(element, measure, "no wall was found behind it")
        return
    forward = 1 if gaps[0] <= gaps[1] else -1
    back = ends[forward < 0]
    everything = Surroundings.around(level, to_local, POSSIBLE, 2 * FAR)
    itself = shapely.box(*body.low[:2], *body.high[:2]).buffer(0.01)
    others = Surroundings(everything.barriers[~shapely.within(everything.barriers, itself)])

    def sides(around: Surroundings, strip: tuple[float, float]) -> tuple[float, float]:
        return -around.reach(0, 0, -1, strip), around.reach(0, 0, 1, strip)

    widest, deepest = (
        sides(sure, (middle, along[forward > 0])),
        sure.reach(1, back, forward, across),
    )
    narrowest = sides(others, (back, back + forward * deepest))
    shallowest = others.reach(1, back, forward, widest)
    width = between(
        np.ptp(narrowest), np.ptp(widest) if np.abs(widest).max() < FAR else None, "across the WC"
    )
    model.record(element, "toilet.clear_width", width)
    model.record(
        element, "toilet.clear_depth", clearance([shallowest], [deepest], "from the wall behind")
    )


def _lengthwise(mesh: Mesh) -> Floats:
    """Into axes at its middle, with y along the long side of its plan."""
    corners = shapely.get_coordinates(
        shapely.oriented_envelope(shapely.linestrings(mesh.points[:, :2]))
    )
    sides = np.diff(corners[:3], axis=0)
    longest = sides[np.argmax(np.linalg.norm(sides, axis=1))]
    # The smallest rectangle round a tapering bowl may lie askew; its flat back does not.
    back = levelled(main_normal(mesh, upright=True)[0])
    if back is not None:
        squared = np.array([back[:2], leftwards(back[:2])])
        fit = squared @ unit(longest)
        if np.abs(fit).max() > _ASKEW:
            longest = squared[np.argmax(np.abs(fit))]
    return facing(np.append(unit(longest), 0), corners[:4].mean(axis=0))


def _measure_lift(model: Model, product: Product, element: Element, mesh: Mesh) -> None:
    body = mesh.transformed(_lengthwise(mesh))
    size = body.high - body.low
    width = depth = between(None, size[:2].max(), "the outside of the lift or its shaft")
    # Anything taller than a car may show the walls of its shaft.
    if product.is_a("IfcElement") and size[2] < _TALLEST_CAR:
        walls = Surroundings(np.array([body.section(body.low[2] + size[2] / 2)]))
        width, depth = _inside_car(walls) or (width, depth)
    model.record(element, "lift.car_width", width)
    model.record(element, "lift.car_depth", depth)


def _inside_car(walls: Surroundings) -> tuple[Reading, Reading] | None:
    def span(axis: int, half_strip: float) -> float:
        reaches = [walls.reach(axis, 0, way, (-half_strip, half_strip)) for way in (-1, 1)]
        return sum(reaches) if max(reaches) < FAR else np.inf

    spans = [span(axis, _SIGHTING) for axis in (0, 1)]
    if not _SMALLEST_CAR < min(spans) < np.inf:
        return None
    if max(spans) < np.inf:
        either = between(min(spans), max(spans), "inside the car, one way and the other")
        return either, either
    # The doorway is open, so look again across the whole width, for the walls beside it.
    depth = span(int(np.argmax(spans)), min(spans) / 2 - _SIGHTING)
    if depth == np.inf:
        return None
    return exactly(min(spans), "between the car's sides"), exactly(
        depth, "from its back to its front"
    )


def _measure_parking(model: Model, product: Product, element: Element, mesh: Mesh) -> None:
    sides = rectangle_sides(shapely.linestrings(mesh.points[:, :2]))
    single = all(a <= side <= b for side, (a, b) in zip(sides, _PARKING_SIDES, strict=True))
    marking = 0 if product.is_a("IfcSpace") else _MARKING
    for measure, side in zip(("parking.width", "parking.length"), sides, strict=True):
        if single:
            model.record(element, measure, between(side - marking, side, "the side of its plan"))
        else:
            model.gap(element, measure, "it has not the size of one parking space")


_MEASURING = {
    "toilet": _measure_toilet,
    "basin": _measure_basin,
    "lift": _measure_lift,
    "parking": _measure_parking,
}
STAGE = Stage(_run, MEASURES, needs=(inventory.STAGE,))
