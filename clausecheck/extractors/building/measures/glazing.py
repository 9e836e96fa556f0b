"""How much of a room's floor area its windows make."""

from collections import defaultdict

import numpy as np
import shapely

from clausecheck.extractors.building.ifc.lookup import is_named
from clausecheck.extractors.building.measures.readings import between, lacks_shape
from clausecheck.extractors.building.measures.relations import place_windows
from clausecheck.extractors.building.measures.room_plans import doors_by_room
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import Aperture, find_windows
from clausecheck.extractors.building.recognition.door_leaves import solid_boxes
from clausecheck.extractors.building.recognition.exposure import external_doors, external_windows
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.spaces import Room, Rooms
from clausecheck.extractors.building.stages import Declaration, Stage, declare

MEASURE = "space.glazing_ratio"
_SMALLEST_PANE = 0.15
_FILLED = 0.7  # A round pane fills π/4 of its box, and a frame far less.
_GLASS_WITHOUT_PANES = 0.5
_BESIDE = 0.6

MEASURES = declare(
    Declaration(
        MEASURE,
        "ratio",
        "glazing ratio",
        meaning="The window or glazed area of a room as a share of its floor area.",
        plausible=(0.01, 1),
        words="glazing area; natural light; percent of the floor area; window area; light "
        "transmitting area",
        method="From the panes of the room's external windows to the whole openings of all its "
        "windows and glazed external doors, over its floor area. No upper bound beside a curtain "
        "wall, and no reading in a model without windows.",
    ),
)


def _panes(aperture: Aperture) -> np.ndarray:
    """The boxes, in elevation, of the solids that are sheets rather than bars or rings."""
    if not (body := aperture.body):
        return np.empty(0, dtype=object)
    low, high, rows = solid_boxes(body)
    seen = np.bincount(rows, body.areas * np.abs(body.normals[:, 1])) / 2
    size = (high - low)[:, ::2]
    sheets = (size.min(axis=1) > _SMALLEST_PANE) & (seen > _FILLED * size.prod(axis=1))
    boxes = shapely.box(low[sheets, 0], low[sheets, 2], high[sheets, 0], high[sheets, 2])
    fill = np.minimum(seen[sheets] / size[sheets].prod(axis=1), 1)
    return np.column_stack([boxes, fill])


def _areas(window: Aperture) -> tuple[float, float]:
    """Of its glass, and of all of it."""
    whole = float(np.ptp(window.box[:, ::2], axis=0).prod())
    if not len(panes := _panes(window)):
        return _GLASS_WITHOUT_PANES * whole, whole
    return min(shapely.union_all(panes[:, 0]).area * panes[:, 1].min(), whole), whole


def _is_glazed(door: Aperture) -> bool:
    """A plain leaf is one sheet; more may be glass, and a lone thin one too."""
    return (
        is_named(door.product, "glazed")
        or len(_panes(door)) != 1
        or not door.element.traits.get("swinging")
    )


def _beside_curtain_wall(model: Model, room: Room) -> bool:
    west, south, east, north = room.plan.bounds
    low, high = (
        (west - _BESIDE, south - _BESIDE, room.floor + _BESIDE),
        (east + _BESIDE, north + _BESIDE, room.top + _BESIDE),
    )
    return bool(model.scene.near(low, high, ("IfcCurtainWall", "IfcPlate")))


def _run(model: Model) -> None:
    if not model.wants(MEASURE):
        return
    windows, external = model.shared(find_windows), model.shared(external_windows)
    least: dict[Room, float] = defaultdict(float)
    most: dict[Room, float] = defaultdict(float)
    for product, rooms in model.shared(place_windows).items():
        glass, whole = _areas(windows[product])
        indoors = [room for room in rooms if not room.outdoor]
        for room in rooms:
            least[room] += glass if external[product] and indoors == [room] else 0
            most[room] += whole
    lost = {
        element.storey for product, element in listed(model, "window") if product not in windows
    }
    for product, element in listed(model, "space"):
        if element.guid not in model.shared(Rooms).by_guid:
            lacks_shape(model, product, element, MEASURES)
        elif not windows:
            model.gap(element, MEASURE, "the model has no windows")
        else:
            room = model.shared(Rooms).by_guid[element.guid]
            for door in model.shared(doors_by_room).get(room, ()):
                if model.shared(external_doors)[door.product] is not False and _is_glazed(door):
                    most[room] += np.ptp(door.box[:, ::2], axis=0).prod()
            unbounded = lost & {element.storey, None} or _beside_curtain_wall(model, room)
            high = None if unbounded else most[room] / room.plan.area
            reading = between(
                least[room] / room.plan.area, high, "its glass, and its whole windows"
            )
            model.record(element, MEASURE, reading)


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
