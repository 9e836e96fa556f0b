"""How many ways out a room and the building have, and how far apart they are."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.plans import polygons_of
from clausecheck.extractors.building.measures.readings import between, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import find_doors
from clausecheck.extractors.building.recognition.exposure import Way, door_ways
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Portal
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, Rooms
from clausecheck.extractors.building.recognition.storeys import whole_building
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.measures import kind_of

COUNT, SEPARATION, BUILDING_COUNT = (
    "space.exit_count",
    "space.exit_separation",
    "building.exit_count",
)
_NO_THOROUGHFARE = frozenset(
    {"storage", "kitchen", "toilet", "bathroom", "bedroom", "plant", "laundry", "garage"}
)
_ONE_DOORWAY = 0.3  # Between the leaves of a pair that is modelled as two doors.
_MOST_WAYS = 40

MEASURES = declare(
    Declaration(
        COUNT,
        "count",
        "number of exits",
        meaning="The number of exits or exit access doorways that serve one room or space.",
        plausible=(1, 10),
        words="number of exits; exit access doorways; means of egress; escape routes from a room",
        method="The doorways and open boundaries through which an exit is reached without coming "
        "back. Those that lead through a store, kitchen or bedroom, from a corridor through a "
        "room's door, away from the ground, or out of the model count only towards the upper "
        "bound. Two of them may lead to the same exit.",
    ),
    Declaration(
        SEPARATION,
        "m",
        "distance between exits",
        meaning="The distance between two exits or exit access doorways of a space.",
        plausible=(1, 100),
        words="exit separation; distance apart; remoteness; distance between alternative exits",
        method="In a straight line between the two ways out that are farthest apart, from their "
        "nearest to their farthest points. No reading where there is only one.",
    ),
    Declaration(
        BUILDING_COUNT,
        "count",
        "number of exits",
        meaning="The number of exits from a building to the outside.",
        plausible=(1, 20),
        words="number of exits; final exits; exterior exit doors; egress door",
        method="At least the external doors at ground level and the declared exits; at most all "
        "doors that may be external.",
    ),
)


def escaping_cells(model: Model, measures: Iterable[str]) -> list[Cell]:
    """The rooms from which an exit is reached. The others are told why they have no reading."""
    measures, cells = list(measures), []
    for product, element in listed(model, kind_of(measures[0])):
        if not (room := model.shared(Rooms).by_guid.get(element.guid)):
            lacks_shape(model, product, element, measures)
            continue
        network = model.shared(Network)
        if (cell := network.cells.floors.get(room)) in network.sure_ways:
            cells.append(cell)
            continue
        why = "no route to an exit was found: a door, stair or room on the way may not be modelled"
        if not cell:
            why = "it is a shaft, or a zone laid over other rooms"
        elif not network.exits:
            why = "no room has an external door at ground level"
        for measure in measures:
            model.gap(element, measure, why)
    return cells


def is_proper_way(network: Network, cell: Cell, portal: Portal) -> bool:
    """Whether codes commonly accept it as a way out of this room."""
    beyond = portal.beyond(cell)
    if portal.way is Way.EXIT or beyond is None:
        return True
    if not isinstance(beyond, Cell):  # A stair counts if it leads towards the ground.
        halfway = (beyond.foot + beyond.head) / 2
        return abs(halfway - network.ground) < abs(cell.z - network.ground) + SAME_LEVEL
    if beyond.circulation:
        return True
    into_room = cell.circulation and portal.is_door
    return not into_room and _NO_THOROUGHFARE.isdisjoint(beyond.room.element.uses)


def _run(model: Model) -> None:
    if model.wants(BUILDING_COUNT):
        _count_building_exits(model)
    if not model.wants(COUNT, SEPARATION):
        return
    for cell in escaping_cells(model, [COUNT, SEPARATION]):
        network, element = model.shared(Network), cell.room.element
        sure = _distinct(
            [way for way in network.sure_ways[cell] if is_proper_way(network, cell, way)]
        )
        possible = network.possible_ways[cell]
        count = between(max(len(sure), 1), len(possible), "doorways that lead on to an exit")
        model.record(element, COUNT, count)
        if len(possible) < 2:
            model.gap(element, SEPARATION, "it has only one way out")
        elif model.wants(SEPARATION):
            low = max((_apart(*pair, -1) for pair in combinations(sure[:_MOST_WAYS], 2)), default=0)
            high = max(_apart(*pair, 1) for pair in combinations(possible[:_MOST_WAYS], 2))
            bound = high if len(possible) <= _MOST_WAYS else None
            model.record(
                element, SEPARATION, between(max(low, 0), bound, "its farthest two ways out")
            )


def _apart(first: Portal, second: Portal, widths: int) -> float:
    """Between their far edges for `widths` 1, and their near edges for -1."""
    centres = float(np.linalg.norm(first.middle - second.middle))
    return centres + widths * (first.width + second.width) / 2


def _distinct(ways: list[Portal]) -> list[Portal]:
    kept: list[Portal] = []
    for way in ways:
        if all(_apart(way, other, -1) > _ONE_DOORWAY for other in kept):
            kept.append(way)
    return kept


def _count_building_exits(model: Model) -> None:
    ways, building = model.shared(door_ways), model.shared(whole_building)
    plans = [model.shared(find_doors)[door].plan() for door, way in ways.items() if way is Way.EXIT]
    if not plans:
        model.gap(building, BUILDING_COUNT, "no external door was found at ground level")
        return
    doorways = polygons_of(shapely.union_all(shapely.buffer(plans, _ONE_DOORWAY / 2)))
    most = sum(way is not Way.NO_EXIT for way in ways.values())
    model.record(building, BUILDING_COUNT, between(len(doorways), most, "external doorways"))


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
