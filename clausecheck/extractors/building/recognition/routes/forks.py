"""Where there is a choice of ways out: nodes of the walks, each with the distance still to go."""

from itertools import combinations

import networkx as nx
import shapely

from clausecheck.extractors.building.geometry.plans import polygons_of
from clausecheck.extractors.building.recognition.routes.network import OUTSIDE, Exits, Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Portal, doorways
from clausecheck.extractors.building.recognition.routes.walking import Walks

MOST_WAYS = 16
_ON_THE_ROUTE = 1.0
_SEAM = 0.275
_ISLAND = 4.0  # m²: a corridor runs round something larger than a column.


def sure_forks(network: Network, walks: Walks) -> dict[int, float]:
    """In the rooms from which two proper ways lead to different exits without meeting again.

    They may meet in a corridor that leads both ways, if they join its through route apart.
    """
    goals: dict[int, float] = {}
    for exits in dict.fromkeys((network.sure_final, network.sure)):
        inwards = _inwards(network, exits)
        ways = {
            cell: [way for way in own if network.is_proper_way(cell, way)][:MOST_WAYS]
            for cell, own in exits.ways.items()
            if isinstance(cell, Cell)
        }
        first = [cell for cell in ways if exits.gates[cell] == OUTSIDE]
        forks = {cell for cell in first if _add_fork(goals, walks, inwards, cell, ways[cell])}
        joining = [
            portal
            for cell in filter(forks.__contains__, first)
            for portal in network.portals_of[cell]
            if portal.beyond(cell) not in forks
            and min(goals[node] for node in walks.side(portal, cell)) < _ON_THE_ROUTE
        ]
        inwards.remove_nodes_from(forks)
        _add_goals(inwards, joining)
        for cell in ways:
            if cell not in forks:
                _add_fork(goals, walks, inwards, cell, ways[cell])
    return goals


def possible_forks(network: Network, walks: Walks) -> dict[int, float]:
    """Anywhere in a room with two ways on; but a corridor's blind legs offer no choice."""
    goals: dict[int, float] = {}
    for place, ways in network.possible_ways.items():
        if len(ways) < 2:
            continue
        nodes = walks.of_place[place]
        corridor = isinstance(place, Cell) and "corridor" in place.room.element.kinds
        if corridor and isinstance(place, Cell) and len(ways) <= MOST_WAYS and not is_ring([place]):
            goals |= zip(nodes, walks.detours(nodes, combinations(ways, 2)).tolist(), strict=True)
        else:
            goals |= dict.fromkeys(nodes, 0.0)
    return goals


def is_ring(cells: list[Cell]) -> bool:
    floor = shapely.union_all([cell.area.buffer(_SEAM, join_style="mitre") for cell in cells])
    holes = (ring for part in polygons_of(floor) for ring in part.interiors)
    return any(shapely.Polygon(ring).area > _ISLAND for ring in holes)


def _inwards(network: Network, exits: Exits) -> nx.DiGraph:
    """The proper ways to these exits, followed backwards. The doors of a stairway are one exit."""
    graph = nx.DiGraph()
    graph.add_node(OUTSIDE)
    entered = {p: network.stairway_of.get(p.beyond(at) or at) for p, at in exits.entries.items()}
    for portal, stairway in entered.items():
        if stairway:
            nx.add_path(graph, [OUTSIDE, stairway, portal])
    _add_goals(graph, [*exits.final, *(portal for portal in entered if not entered[portal])])
    for place, ways in exits.ways.items():
        graph.add_edges_from((way, place) for way in ways if network.is_proper_way(place, way))
        graph.add_edges_from((place, portal) for portal in exits.graph[place])
    return graph


def _add_goals(inwards: nx.DiGraph, portals: list[Portal]) -> None:
    for doorway in doorways(portals):
        for portal in doorway:
            nx.add_path(inwards, [OUTSIDE, doorway, portal])


def _add_fork(
    goals: dict[int, float], walks: Walks, inwards: nx.DiGraph, cell: Cell, ways: list[Portal]
) -> bool:
    pairs = [pair for pair in combinations(ways, 2) if not pair[0].adjoins(pair[1])]
    last = _last_gates(inwards, cell, ways) if pairs else {}
    pairs = [(a, b) for a, b in pairs if a in last and b in last and last[a] is not last[b]]
    if pairs:
        nodes = walks.of_place[cell]
        for node, detour in zip(nodes, walks.detours(nodes, pairs).tolist(), strict=True):
            goals[node] = min(detour, goals.get(node, detour))
    return bool(pairs)


def _last_gates(inwards: nx.DiGraph, cell: Cell, ways: list[Portal]) -> dict[Portal, object]:
    """For each way that leads out without coming back, the last node that it cannot avoid."""
    ahead, queue = {OUTSIDE, *ways}, list(ways)
    while queue:
        further = [n for n in inwards.pred.get(queue.pop(), ()) if n not in ahead and n is not cell]
        ahead.update(further)
        queue += further
    gates = nx.immediate_dominators(inwards.subgraph(ahead), OUTSIDE)
    last: dict[Portal, object] = {}
    for way in filter(gates.__contains__, ways):
        last[way] = way
        while gates[last[way]] != OUTSIDE:
            last[way] = gates[last[way]]
    return last
