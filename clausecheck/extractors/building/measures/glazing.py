"""How much glass a room has, and how much of it opens."""

from collections import defaultdict

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.holes import HEIGHT, WIDTH
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.ifc.lookup import is_named
from clausecheck.extractors.building.measures.nominal_sizes import nominal_size
from clausecheck.extractors.building.measures.readings import between, lacks_shape
from clausecheck.extractors.building.measures.relations import place_windows
from clausecheck.extractors.building.measures.room_plans import doors_by_room
from clausecheck.extractors.building.measures.windows import clear_sizes
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import Aperture, find_windows
from clausecheck.extractors.building.recognition.door_leaves import solid_boxes
from clausecheck.extractors.building.recognition.exposure import external_doors, external_windows
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.spaces import Room, Rooms
from clausecheck.extractors.building.stages import Declaration, Stage, declare

RATIO, AREA, VENTILATION = "space.glazing_ratio", "space.glazed_area", "space.ventilation_ratio"
_SMALLEST_PANE = 0.15
_FILLED = 0.7  # A round pane fills π/4 of its box, and a frame far less.
_GLASS_WITHOUT_PANES = 0.5
_BESIDE = 0.6

MEASURES = declare(
    Declaration(
        RATIO,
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
    Declaration(
        AREA,
        "m2",
        "glazed area",
        meaning="The total window or glazed area of a room, as an area and not a share.",
        plausible=(0.05, 100),
        words="glazing area; aggregate glazing area; window area; area of glass",
        method="As the glazing ratio, before it is divided by the floor area.",
    ),
    Declaration(
        VENTILATION,
        "ratio",
        "ventilation ratio",
        meaning="The area of a room's windows and doors that opens to the outside, as a share of "
        "its floor area.",
        plausible=(0.005, 0.5),
        words="openable area; natural ventilation; percent of the floor area; ventilating area; "
        "purge ventilation",
        method="From the least clear areas of its external windows to the whole openings of all "
        "its windows that are not fixed and of its external doors, over its floor area. No upper "
        "bound beside a curtain wall, and no reading in a model without windows.",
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
    whole = _whole(window)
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
    near = model.scene.near(low, high, ("IfcCurtainWall", "IfcPlate"))
    return any(shapely.dwithin(room.plan, model.scene.rough_plan(each), _BESIDE) for each in near)


def _opening_areas(window: Aperture) -> tuple[float, float]:
    width, height = (nominal_size(window.product, window, axis) for axis in (WIDTH, HEIGHT))
    if not (width and height):
        return 0.0, _whole(window)
    area = clear_sizes(window.product, width, height)[2]
    return area.low or 0.0, area.high or 0.0


def _whole(aperture: Aperture) -> float:
    return float(np.ptp(aperture.box[:, ::2], axis=0).prod())


def _run(model: Model) -> None:
    if not model.wants(*MEASURES):
        return
    windows, external = model.shared(find_windows), model.shared(external_windows)
    # For each room, the least and the most of its glass, and of what opens.
    areas: dict[Room, Floats] = defaultdict(lambda: np.zeros((2, 2)))
    for product, rooms in model.shared(place_windows).items():
        own = np.array([_areas(windows[product]), _opening_areas(windows[product])])
        indoors = [room for room in rooms if not room.outdoor]
        for lit in rooms:
            areas[lit] += own * (bool(external[product] and indoors == [lit]), 1)
    lost = {
        element.storey for product, element in listed(model, "window") if product not in windows
    }
    for product, element in listed(model, "space"):
        if not (room := model.shared(Rooms).by_guid.get(element.guid)):
            lacks_shape(model, product, element, MEASURES)
        elif not windows:
            for measure in MEASURES:
                model.gap(element, measure, "the model has no windows")
        else:
            for door in model.shared(doors_by_room).get(room, ()):
                if model.shared(external_doors)[door.product] is not False:
                    areas[room][:, 1] += (_whole(door) * _is_glazed(door), _whole(door))
            unbounded = lost & {element.storey, None} or _beside_curtain_wall(model, room)
            _record(model, room, areas[room], not unbounded)


def _record(model: Model, room: Room, areas: Floats, bounded: bool) -> None:
    glass, opening = areas
    for measure, (low, high), note in (
        (AREA, glass, "its glass, and its whole windows"),
        (RATIO, glass / room.plan.area, "its glass, and its whole windows"),
        (VENTILATION, opening / room.plan.area, "what surely opens, and all that may"),
    ):
        model.record(room.element, measure, between(low, high if bounded else None, note))


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
