"""Stairways: flights with the rooms that enclose them, and whether they are exits."""

from collections.abc import Mapping
from dataclasses import dataclass

import networkx as nx

from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.routes.final_exits import Way, declared_exit
from clausecheck.extractors.building.recognition.routes.places import Cell, Place, Portal
from clausecheck.extractors.building.recognition.uses import mentions_use
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways


@dataclass(frozen=True, eq=False)
class Stairway:
    """`borders` are the portals between it and the rest of the building.

    It is `declared` if the model or the user calls it an exit, and `named` if the user does.
    """

    places: frozenset[Place]
    borders: tuple[Portal, ...]
    declared: bool
    named: bool

    @property
    def has_rooms(self) -> bool:
        return any(isinstance(place, Cell) for place in self.places)

    @property
    def enclosed(self) -> bool:
        """Whether doors close it off from the building at every level."""
        return self.has_rooms and all(portal.door for portal in self.borders)

    def outside(self, border: Portal) -> Place:
        return next(place for place in border.places if place not in self.places)


def find_stairways(model: Model, portals_of: Mapping[Place, list[Portal]]) -> list[Stairway]:
    """Every run is in one. So is a room that is said to be an exit, such as an exit passageway."""
    owners: dict[Place, list[Product]] = {
        run: [walkway.product, flight]
        for walkway in model.shared(find_walkways)
        for flight, runs in walkway.flights.items()
        for run in runs
    }
    for place, portals in portals_of.items():
        if isinstance(place, Cell) and _is_enclosure(model, place, portals):
            owners[place] = [model.products[place.room.element.guid]]
    graph = nx.Graph()
    graph.add_nodes_from(owners)
    for place in owners:
        graph.add_edges_from(
            (place, other)
            for portal in portals_of.get(place, ())
            if (other := portal.beyond(place)) in owners
        )
    order = {place: rank for rank, place in enumerate(owners)}
    stairways = []
    for places in nx.connected_components(graph):
        borders = tuple(
            portal
            for place in sorted(places, key=order.__getitem__)
            for portal in portals_of.get(place, ())
            if not places.issuperset(portal.places)
        )
        products = [product for place in places for product in owners[place]]
        declared = any(declared_exit(model, product) for product in products)
        named = any(product.guid in model.named_exits for product in products)
        stairways.append(Stairway(frozenset(places), borders, declared, named))
    return stairways


def _is_enclosure(model: Model, cell: Cell, portals: list[Portal]) -> bool:
    """A stair room whose every way to another room is a door, or a room named as an exit."""
    element = cell.room.element
    if element.guid in model.named_exits:
        return True
    return ("stair" in element.uses or mentions_use(element.name, "stair")) and all(
        portal.door or not isinstance(portal.beyond(cell), Cell) for portal in portals
    )


def has_final_exit(stairway: Stairway, portals_of: Mapping[Place, list[Portal]]) -> bool:
    return any(p.way is Way.EXIT for place in stairway.places for p in portals_of.get(place, ()))
