"""How many ways out a room and the building have, and how far apart they are."""

from collections.abc import Iterable
from itertools import combinations

import shapely

from clausecheck.extractors.building.geometry.plans import polygons_of
from clausecheck.extractors.building.measures.readings import between, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import find_doors
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.routes.final_exits import Way, door_ways
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import ONE_DOORWAY, Cell, doorways
from clausecheck.extractors.building.recognition.spaces import Rooms
from clausecheck.extractors.building.recognition.storeys import whole_building
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.measures import kind_of

COUNT, SEPARATION, BUILDING_COUNT = (
    "space.exit_count",
    "space.exit_separation",
    "building.exit_count",
)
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
        elif not network.sure.final:
            why = "no room has an external door at ground level"
        for measure in measures:
            model.gap(element, measure, why)
    return cells


def _run(model: Model) -> None:
    if model.wants(BUILDING_COUNT):
        _count_building_exits(model)
    if not model.wants(COUNT, SEPARATION):
        return
    for cell in escaping_cells(model, [COUNT, SEPARATION]):
        network, element = model.shared(Network), cell.room.element
        sure = [way for way in network.sure_ways[cell] if network.is_proper_way(cell, way)]
        possible = network.possible_ways[cell]
        most = len(doorways(possible))
        count = between(max(len(doorways(sure)), 1), most, "doorways that lead on to an exit")
        model.record(element, COUNT, count)
        if most < 2:
            model.gap(element, SEPARATION, "it has only one way out")
        elif model.wants(SEPARATION):
            low = max((a.apart(b, -1) for a, b in combinations(sure[:_MOST_WAYS], 2)), default=0)
            high = max(a.apart(b, 1) for a, b in combinations(possible[:_MOST_WAYS], 2))
            bound = high if len(possible) <= _MOST_WAYS else None
            model.record(
                element, SEPARATION, between(max(low, 0), bound, "its farthest two ways out")
            )


def _count_building_exits(model: Model) -> None:
    ways, building = model.shared(door_ways), model.shared(whole_building)
    plans = [model.shared(find_doors)[door].plan() for door, way in ways.items() if way is Way.EXIT]
    if not plans:
        model.gap(building, BUILDING_COUNT, "no external door was found at ground level")
        return
    sure = polygons_of(shapely.union_all(shapely.buffer(plans, ONE_DOORWAY / 2)))
    possible = [door for door, way in ways.items() if way is not Way.NO_EXIT]
    # Doors of different storeys lie over each other in plan, so only the sure ones are paired.
    most = len(sure) + len(possible) - len(plans)
    model.record(building, BUILDING_COUNT, between(len(sure), most, "external doorways"))


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
