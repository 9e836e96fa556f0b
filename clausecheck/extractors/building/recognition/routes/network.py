"""The graph of rooms, doors and stairs, and the ways out of each place."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import networkx as nx
import numpy as np

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.exposure import settle_doors
from clausecheck.extractors.building.recognition.routes.climbs import climb_portals
from clausecheck.extractors.building.recognition.routes.final_exits import Way, declared_exit
from clausecheck.extractors.building.recognition.routes.places import (
    Cell,
    Cells,
    Place,
    Portal,
)
from clausecheck.extractors.building.recognition.routes.portals import door_portals, open_portals
from clausecheck.extractors.building.recognition.routes.stairways import (
    Stairway,
    find_stairways,
    has_final_exit,
)
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL
from clausecheck.extractors.building.recognition.storeys import ground_storey

OUTSIDE = "outside"
_NO_THOROUGHFARE = frozenset(
    {"storage", "kitchen", "toilet", "bathroom", "bedroom", "plant", "laundry", "garage"}
)
_DETOUR = 100.0
"""Metres that one would sooner walk than take an improper way."""


@dataclass(frozen=True, eq=False)
class Exits:
    """One view of where the routes end: what surely is an exit, or all that may be one.

    `final` exits lead outside. `entries` lead into an exit stairway or through a horizontal exit,
    each from the place that it maps to, and `within` are the places of those stairways.
    """

    portals: list[Portal]
    final: list[Portal]
    entries: dict[Portal, Place] = field(default_factory=dict)
    within: frozenset[Place] = frozenset()

    @cached_property
    def graph(self) -> nx.Graph:
        """Places and portals are both nodes, so that two doors between the same rooms stay two."""
        graph = nx.Graph()
        graph.add_node(OUTSIDE)
        graph.add_edges_from((OUTSIDE, portal) for portal in (*self.final, *self.entries))
        for portal in self.portals:
            places = [self.entries[portal]] if portal in self.entries else portal.places
            graph.add_edges_from((portal, place) for place in places if place not in self.within)
        return graph

    @cached_property
    def ways(self) -> dict[Place, list[Portal]]:
        """The portals of each place through which an exit is reached without coming back."""
        # Two edges of a place lead outside independently of it just if they lie on one cycle.
        blocks = {}
        for number, edges in enumerate(nx.biconnected_component_edges(self.graph)):
            for first, second in edges:
                blocks[first, second] = blocks[second, first] = number
        return {
            place: [p for p in self.graph[place] if blocks[place, p] == blocks[place, onward]]
            for place, onward in nx.bfs_predecessors(self.graph, OUTSIDE)
            if not isinstance(place, Portal)
        }

    @cached_property
    def gates(self) -> dict[object, object]:
        """For each node with a way out, the nearest one that all its ways out pass, or OUTSIDE."""
        gates = nx.immediate_dominators(self.graph.to_directed(as_view=True), OUTSIDE)
        return {node: gate for node, gate in gates.items() if node != OUTSIDE}


class Network:
    """`sure_ways` lead to what surely is an exit, and `possible_ways` to whatever may be one."""

    def __init__(self, model: Model) -> None:
        model.shared(settle_doors)
        self.cells = Cells(model)
        storey = model.shared(ground_storey)
        self.ground = storey.z if storey else 0.0
        # Doors and open edges come first: they make the landings that stairs then arrive on.
        portals = [*door_portals(model, self.cells), *open_portals(model, self.cells)]
        self.portals = portals = portals + list(climb_portals(model, self.cells))
        self.portals_of: dict[Place, list[Portal]] = defaultdict(list)
        for portal in portals:
            for place in portal.places:
                self.portals_of[place].append(portal)
        self._runs = {place for place in self.portals_of if not isinstance(place, Cell)}
        self.sure_final = Exits(portals, [each for each in portals if each.way is Way.EXIT])
        self.possible_final = Exits(portals, [p for p in portals if p.way is not Way.NO_EXIT])
        self.stairways = find_stairways(model, self.portals_of)
        self.stairway_of = {place: each for each in self.stairways for place in each.places}
        self.distances, self.onward = self._nearest_ways()
        self.exit_stairways = [each for each in self.stairways if self._is_exit(model, each)]
        self.sure = self._sure_exits(model)
        self.possible = self._possible_exits(model)
        self.sure_ways = _united(self.sure_final.ways, self.sure.ways)
        self.possible_ways = _united(self.possible_final.ways, self.possible.ways, self.sure.ways)

    def is_proper_way(self, place: Place, portal: Portal) -> bool:
        """Whether codes commonly accept it as a way out of this place."""
        beyond = portal.beyond(place)
        if portal.way is Way.EXIT or beyond is None:
            return True
        if not isinstance(place, Cell):  # A flight is left at the end nearer the ground.
            return self._from_ground(portal.middle[2]) < self._from_ground(_height(place))
        if not isinstance(beyond, Cell):
            lone = all(p.beyond(beyond) not in self._runs for p in self.portals_of[beyond])
            few_steps = SAME_LEVEL if lone else 0.0
            return self._from_ground(_height(beyond)) < self._from_ground(place.z) + few_steps
        if beyond.circulation:
            return True
        into_room = place.circulation and portal.door
        return not into_room and _NO_THOROUGHFARE.isdisjoint(beyond.room.element.uses)

    def _from_ground(self, z: float) -> float:
        return abs(z - self.ground)

    def _nearest_ways(self) -> tuple[dict[Place, float], dict[Place, Portal]]:
        """Roughly how far each place is from the outside, and the way that one would take."""
        inwards = nx.DiGraph()
        inwards.add_node(OUTSIDE)
        inwards.add_edges_from(((OUTSIDE, portal) for portal in self.sure_final.final), weight=0)
        for place, portals in self.portals_of.items():
            middle = _middle(place)
            for portal in portals:
                metres = float(np.linalg.norm(portal.middle - middle))
                detour = 0 if self.is_proper_way(place, portal) else _DETOUR
                inwards.add_edge(portal, place, weight=metres + detour)
                inwards.add_edge(place, portal, weight=metres)
        before, distances = nx.dijkstra_predecessor_and_distance(inwards, OUTSIDE)
        places = [place for place in self.portals_of if place in distances]
        return {p: distances[p] for p in places}, {p: before[p][0] for p in places}

    def _is_exit(self, model: Model, stairway: Stairway) -> bool:
        """The user says so; or it is enclosed, and the model says so of it or of all its doors."""
        doors = [each.door for each in self._entries(stairway) if each.door]
        said = bool(doors) and all(declared_exit(model, door.product) for door in doors)
        return stairway.named or (stairway.enclosed and (stairway.declared or said))

    def _discharges(self, stairway: Stairway) -> list[Portal]:
        """Where it may be left for the outside through other rooms: nearest the ground."""
        if has_final_exit(stairway, self.portals_of) or not stairway.borders:
            return []
        level = min(self._from_ground(each.middle[2]) for each in stairway.borders) + SAME_LEVEL
        return [each for each in stairway.borders if self._from_ground(each.middle[2]) <= level]

    def _entries(self, stairway: Stairway, doubtful: bool = False) -> dict[Portal, Place]:
        """`doubtful` ones are at the level of its discharge, unless they are the discharge."""
        others = self._discharges(stairway)
        if doubtful and others:
            others = [min(others, key=lambda p: self.distances.get(stairway.outside(p), np.inf))]
        return {each: stairway.outside(each) for each in stairway.borders if each not in others}

    def _horizontal(self, doors: Iterable[Portal]) -> dict[Portal, Place]:
        """Inner doors as exits, for those on the side further from the outside."""
        return {
            portal: max(portal.places, key=lambda place: self.distances.get(place, np.inf))
            for portal in doors
            if len(portal.sides) == 2 and portal.way is Way.NO_EXIT
        }

    def _sure_exits(self, model: Model) -> Exits:
        named = [p for p in self.portals if p.door and p.door.product.guid in model.named_exits]
        entries = self._horizontal(p for p in named if not self.stairway_of.keys() & set(p.places))
        for stairway in self.stairways:
            whole = stairway in self.exit_stairways
            for portal, place in self._entries(stairway).items():
                said = portal.door and declared_exit(model, portal.door.product)
                if whole or portal in named or (said and stairway.enclosed):
                    entries[portal] = place
        return self._exits(self.sure_final, entries, self.exit_stairways)

    def _possible_exits(self, model: Model) -> Exits:
        """Many codes end the travel distance at the door of any enclosed stair."""
        stairways = [s for s in self.stairways if s.has_rooms or s.declared]
        said = [p for p in self.portals if p.door and declared_exit(model, p.door.product)]
        entries = self._horizontal(p for p in said if not self.stairway_of.keys() & set(p.places))
        for stairway in stairways:
            entries |= self._entries(stairway, doubtful=True)
        return self._exits(self.possible_final, self.sure.entries | entries, stairways)

    def _exits(self, final: Exits, entries: dict[Portal, Place], stairs: list[Stairway]) -> Exits:
        within = frozenset(place for stairway in stairs for place in stairway.places)
        return Exits(self.portals, final.final, entries, within) if entries else final


def _height(place: Place) -> float:
    return place.z if isinstance(place, Cell) else (place.foot + place.head) / 2


def _middle(place: Place) -> Floats:
    if isinstance(place, Cell):
        return np.array([*place.area.centroid.coords[0], place.z])
    return place.line.mean(axis=0)


def _united(*views: Mapping[Place, list[Portal]]) -> dict[Place, list[Portal]]:
    united: dict[Place, list[Portal]] = {}
    for ways in views:
        for place, portals in ways.items():
            united[place] = list(dict.fromkeys([*united.get(place, ()), *portals]))
    return united
