"""How each storey lies to the ground, and how many exits it has."""

from collections import defaultdict

import networkx as nx

from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import find_doors
from clausecheck.extractors.building.recognition.inventory import settle
from clausecheck.extractors.building.recognition.routes.final_exits import AT_GRADE, Way, door_ways
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Portal, doorways
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL
from clausecheck.extractors.building.recognition.storeys import (
    GRADE_DOUBT,
    LOWEST_STOREY,
    Storey,
    find_storeys,
    ground_levels,
    ground_storey,
    whole_building,
)
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Reading

COUNT, ELEVATION, TOP_FLOOR = "storey.exit_count", "storey.elevation", "building.top_floor_height"
_INCIDENTAL = frozenset({"attic", "plant", "stair", "lift", "shaft", "storage"})

MEASURES = declare(
    Declaration(
        COUNT,
        "count",
        "number of exits",
        meaning="The number of exits from one storey.",
        plausible=(1, 12),
        words="exits per story; number of exits from a storey; storey exits; escape routes from a "
        "storey",
        method="At least the external doorways and the enclosed or declared stairs that one of "
        "its rooms can reach by proper ways; at most all its doors that may be external and all "
        "its stairs towards the ground.",
    ),
    Declaration(
        ELEVATION,
        "m",
        "height above ground",
        meaning="The height of one storey's floor above or below the ground.",
        plausible=(-60, 700),
        words="floor above ground level; storey height above ground; above grade plane; below the "
        "level of exit discharge",
        method=f"Its level over the ground floor, and over ground {GRADE_DOUBT:g} m lower, or as "
        "low as the terrain or a lower storey's external door shows.",
    ),
    Declaration(
        TOP_FLOOR,
        "m",
        "height of the top floor",
        meaning="The height of a building's highest occupied floor above the ground.",
        plausible=(2, 700),
        words="height of the top storey; highest occupied floor; effective height; above the "
        "lowest level of fire department vehicle access",
        method="As the elevation of the highest storey with rooms or doors. One that has only "
        "plant, stores or an attic counts towards the upper bound.",
    ),
)


def _run(model: Model) -> None:
    storeys, ground = model.shared(find_storeys), model.shared(ground_storey)
    if not ground:
        model.gap(model.shared(whole_building), TOP_FLOOR, "the model has no storeys")
        return
    note = "over the ground floor, and over the ground"
    lowest, highest = model.shared(ground_levels)
    for storey in storeys:
        reading = between(storey.z - highest, storey.z - lowest + GRADE_DOUBT, note)
        model.record(storey.element, ELEVATION, reading)
    if model.wants(TOP_FLOOR):
        occupied = [storey for storey in storeys if storey.occupied] or storeys
        top = max((s.z for s in occupied if _is_lived_in(model, s)), default=ground.z)
        reading = between(top - highest, occupied[-1].z - lowest + GRADE_DOUBT, note)
        model.record(model.shared(whole_building), TOP_FLOOR, reading)
    if model.wants_any("entrance_storey", "basement"):
        for storey in storeys:
            _settle_place(model, storey, ground)
    if model.wants(COUNT):
        _count_exits(model, storeys)


def _is_lived_in(model: Model, storey: Storey) -> bool:
    uses = [set(model.elements[room.guid].uses) for room in storey.holds["room"]]
    return any(not use or use - _INCIDENTAL for use in uses)


def _settle_place(model: Model, storey: Storey, ground: Storey) -> None:
    """On a slope, a storey under the datum may have a door of its own to the ground."""
    doors, height = model.shared(find_doors), storey.z - ground.z
    ways = {
        way
        for door, way in model.shared(door_ways).items()
        if door in doors and abs(doors[door].box[0, 2] - storey.z) <= AT_GRADE
    }
    shut_in = ways <= {Way.NO_EXIT}
    entered = Way.EXIT in model.shared(door_ways).values()
    if storey is ground:
        settle(storey.element, entrance_storey=Way.EXIT in ways or None)
    elif abs(height) >= LOWEST_STOREY and Way.EXIT not in ways and entered:
        settle(storey.element, entrance_storey=False if shut_in or height > 0 else None)
    if height > -SAME_LEVEL:
        settle(storey.element, basement=False)
    elif height <= -LOWEST_STOREY and shut_in:
        settle(storey.element, basement=True)


def _count_exits(model: Model, storeys: list[Storey]) -> None:
    network = model.shared(Network)
    cells_of = defaultdict(list)
    for room, cell in network.cells.floors.items():
        if not room.outdoor and cell not in network.possible.within:
            cells_of[room.element.storey].append(cell)
    for storey in storeys:
        cells = [cell for guid in storey.guids for cell in cells_of[guid]]
        if any(cell in network.sure_ways for cell in cells):
            model.record(storey.element, COUNT, _exit_count(network, cells))
        else:
            model.gap(storey.element, COUNT, "none of its rooms has a route to an exit")


def _exit_count(network: Network, cells: list[Cell]) -> Reading:
    inside = set(cells)
    steps = nx.DiGraph()
    steps.add_nodes_from(cells)
    sure: dict[Cell, list[Portal]] = defaultdict(list)
    possible = []
    for cell in cells:
        for way in network.possible_ways.get(cell, ()):
            beyond, proper = way.beyond(cell), network.is_proper_way(cell, way)
            certain = proper and way in network.sure_ways.get(cell, ())
            if beyond in inside and way not in network.possible.entries:
                steps.add_edges_from([(cell, beyond)] * certain)
            elif proper or way.door or way is network.onward.get(cell):
                possible.append(way)
                sure[cell] += [way] * (certain and _is_exit(network, cell, way))
    groups = nx.condensation(steps)
    reached: dict[int, set[Portal]] = {}
    for group in reversed(list(nx.topological_sort(groups))):
        own = (way for cell in groups.nodes[group]["members"] for way in sure[cell])
        reached[group] = set(own).union(*(reached[later] for later in groups[group]))
    low = max(_distinct(network, ways) for ways in map(list, set(map(frozenset, reached.values()))))
    note = "external doorways, and stairs towards the ground"
    return between(max(low, 1), max(_distinct(network, possible), 1), note)


def _is_exit(network: Network, cell: Cell, way: Portal) -> bool:
    stairway = network.stairway_of.get(way.beyond(cell) or cell)
    enclosed = stairway is not None and stairway.enclosed and way in network.possible.entries
    return way.way is Way.EXIT or way in network.sure.entries or enclosed


def _distinct(network: Network, ways: list[Portal]) -> int:
    """All the doors into one stairway are one exit."""
    entered = {
        way: next(filter(None, map(network.stairway_of.get, way.places)), None) for way in ways
    }
    stairways = set(filter(None, entered.values()))
    return len(stairways) + len(doorways([way for way in entered if not entered[way]]))


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
