"""The graph of rooms, doors and stairs, and the ways out of each place."""

from collections import defaultdict
from dataclasses import replace

import networkx as nx

from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.exposure import AT_GRADE, Way
from clausecheck.extractors.building.recognition.routes.climbs import climb_portals
from clausecheck.extractors.building.recognition.routes.places import Cell, Cells, Place, Portal
from clausecheck.extractors.building.recognition.routes.portals import door_portals, open_portals
from clausecheck.extractors.building.recognition.storeys import ground_storey
from clausecheck.extractors.building.recognition.uses import mentions_use

OUTSIDE = "outside"


class Network:
    """Places and portals are both nodes, so that two doors between the same rooms stay two.

    `sure_ways` are the portals of each place through which an exit is reached without coming back;
    `possible_ways` also counts whatever may be an exit.
    """

    def __init__(self, model: Model) -> None:
        self.cells = Cells(model)
        storey = model.shared(ground_storey)
        self.ground = storey.z if storey else 0.0
        # Doors and open edges come first: they make the landings that stairs then arrive on.
        portals = [*door_portals(model, self.cells), *open_portals(model, self.cells)]
        portals += climb_portals(model, self.cells)
        self.portals = _with_stair_enclosures(portals, self.ground)
        self.portals_of = _by_place(self.portals)
        self.exits = [portal for portal in self.portals if portal.way is Way.EXIT]
        self.possible_exits = [portal for portal in self.portals if portal.way is not Way.NO_EXIT]
        self.sure_ways = self._ways_out(self.exits)
        self.possible_ways = self._ways_out(self.possible_exits)

    def _ways_out(self, exits: list[Portal]) -> dict[Place, list[Portal]]:
        graph = nx.Graph((portal, side.place) for portal in self.portals for side in portal.sides)
        graph.add_node(OUTSIDE)
        graph.add_edges_from((OUTSIDE, portal) for portal in exits)
        # Two edges of a place lead outside independently of it just if they lie on one cycle.
        blocks = {}
        for number, edges in enumerate(nx.biconnected_component_edges(graph)):
            for first, second in edges:
                blocks[first, second] = blocks[second, first] = number
        return {
            place: [p for p in self.portals_of[place] if blocks[place, p] == blocks[place, onward]]
            for place, onward in nx.bfs_predecessors(graph, OUTSIDE)
            if not isinstance(place, Portal)
        }


def _by_place(portals: list[Portal]) -> dict[Place, list[Portal]]:
    found = defaultdict(list)
    for portal in portals:
        for side in portal.sides:
            found[side.place].append(portal)
    return found


def _with_stair_enclosures(portals: list[Portal], ground: float) -> list[Portal]:
    """Many codes end the travel distance at the door of an enclosed stair."""
    enclosures = {
        place
        for place, own in _by_place(portals).items()
        if isinstance(place, Cell)
        and ("stair" in place.room.element.uses or mentions_use(place.room.element.name, "stair"))
        and all(portal.is_door or not isinstance(portal.beyond(place), Cell) for portal in own)
        # On the ground floor it is no way out unless it has a door to the outside.
        and (abs(place.z - ground) > AT_GRADE or any(p.way is not Way.NO_EXIT for p in own))
    }
    return [
        replace(portal, way=Way.POSSIBLE_EXIT)
        if portal.is_door
        and portal.way is Way.NO_EXIT
        and any(side.place in enclosures for side in portal.sides)
        else portal
        for portal in portals
    ]
