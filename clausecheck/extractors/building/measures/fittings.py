"""The heights and plan sizes of anything that is fitted or stands in a room."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.floors import BUILD_UP, with_missing_screed
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.passages import rectangle_sides
from clausecheck.extractors.building.geometry.scene import FLOORS
from clausecheck.extractors.building.measures import walkway_survey
from clausecheck.extractors.building.measures.readings import between, exactly, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.spaces import Room, Rooms
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Element

_CLASSES = (
    "IfcFurnishingElement",
    "IfcFlowTerminal",
    "IfcFlowController",
    "IfcDistributionControlElement",
    "IfcDiscreteAccessory",
    "IfcBuildingElementProxy",
)
_IN_THE_WALL = 0.3
_DEEPEST = 6.0
_SUNK = 0.1

MEASURES = declare(
    Declaration(
        "fitting.top",
        "m",
        "height of its top",
        meaning="The height above the floor of the top of a fitting, such as a grab bar, counter, "
        "fountain, shelf or switch.",
        plausible=(0.05, 3),
        words="mounting height; top above the finish floor; height of the surface; grab bar; "
        "counter; control; operable part",
        method="The highest point of its whole body, with any tap or upstand, over the finished "
        "floor under it. Any furnishing, terminal, switch, accessory or proxy is a fitting. Over "
        "its room's base where no floor is modelled.",
    ),
    Declaration(
        "fitting.bottom",
        "m",
        "height of its bottom",
        meaning="The height above the floor of the bottom edge or underside of a fitting, such as "
        "a mirror, sign or socket.",
        plausible=(0, 3),
        words="bottom edge above the finish floor; underside; lowest edge; knee clearance; "
        "mirror; sign",
        method="Likewise its lowest point, with any pipe or leg.",
    ),
    Declaration(
        "fitting.length",
        "m",
        "length",
        meaning="The longer size in plan of a fitting, such as a grab bar, counter or bench.",
        plausible=(0.02, 10),
        words="length; long; wide; grab bar; counter; bench",
        method="The long side of the smallest rectangle round its plan, with any flanges and "
        "brackets.",
    ),
    Declaration(
        "fitting.depth",
        "m",
        "depth",
        meaning="The shorter size in plan of a fitting, such as a shelf, bench or seat, from its "
        "front to its back.",
        plausible=(0.005, 3),
        words="depth; deep; projection from the wall; protrude; shelf; seat",
        method="The short side of that rectangle.",
    ),
)


def _run(model: Model) -> None:
    if not model.wants_kind("fitting"):
        return
    for product in model.catalogue.products(*_CLASSES):
        known = model.elements.get(product.guid)
        if (known and {"stair", "ramp"} & set(known.kinds)) or model.catalogue.whole(product):
            continue
        element = model.add(product, ["fitting"])
        if mesh := model.scene.mesh(product):
            with model.attempt(product, MEASURES):
                _measure(model, element, mesh)
        else:
            lacks_shape(model, product, element, MEASURES)


def _measure(model: Model, element: Element, mesh: Mesh) -> None:
    depth, length = rectangle_sides(shapely.linestrings(mesh.points[:, :2]))
    model.record(element, "fitting.length", exactly(length, "the long side of its plan"))
    model.record(element, "fitting.depth", exactly(depth, "the short side of its plan"))
    room = _room_of(model, mesh)
    if room:
        model.relate(element, "space", [room.element.guid])
    floor = _floor_under(model, mesh, room)
    for measure, z in (("fitting.top", mesh.high[2]), ("fitting.bottom", mesh.low[2])):
        if floor is not None:
            model.record(element, measure, between(z - floor[1], z - floor[0], "over the floor"))
        else:
            model.gap(element, measure, "no floor was found under it")


def _room_of(model: Model, mesh: Mesh) -> Room | None:
    """The nearest on its level: a switch or a mirror may lie within the wall."""
    middle = mesh.middle
    rooms, spot = model.shared(Rooms), shapely.Point(middle[:2])
    near = [rooms.all[i] for i in np.sort(rooms.tree.query(spot, "dwithin", _IN_THE_WALL))]
    near = [room for room in near if room.floor - _SUNK <= middle[2] <= room.floor + _DEEPEST]
    level = [room for room in near if room.floor > max(r.floor for r in near) - BUILD_UP]
    return min(level, key=lambda room: (room.plan.distance(spot), room.plan.area), default=None)


def _floor_under(model: Model, mesh: Mesh, room: Room | None) -> Floats | None:
    """Its lowest and highest level. Screed stops at a wall, so the ray keeps to the room."""
    start = np.array([mesh.middle])
    if room:
        inner = room.plan.buffer(-_SUNK)
        if not inner.is_empty:
            start[0, :2] = shapely.shortest_line(inner, shapely.Point(start[0, :2])).coords[0]
        start[0, 2] = room.floor + BUILD_UP
    hits = model.scene.cast(start, -2 * BUILD_UP if room else -_DEEPEST, FLOORS)
    if hits.doubtful[0]:
        return None
    if hits.z[0] < start[0, 2]:
        return with_missing_screed(model.scene, hits)[0]
    return np.full(2, room.floor) if room else None


STAGE = Stage(_run, MEASURES, needs=(walkway_survey.STAGE,))
