"""How far one can walk down a corridor and have to come back."""

from itertools import combinations

import networkx as nx
import numpy as np

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.measures import room_plans
from clausecheck.extractors.building.measures.exits import escaping_cells
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.routes.final_exits import Way
from clausecheck.extractors.building.recognition.routes.forks import MOST_WAYS, is_ring
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Place, Portal
from clausecheck.extractors.building.recognition.routes.walking import Walks
from clausecheck.extractors.building.stages import Declaration, Stage, declare

MEASURE = "corridor.dead_end_length"
MARGIN = 0.55
"""Codes measure to the middle of a doorway or of a junction, or to its near or far edge."""
AT_A_DOOR = 0.35
"""Where it ends at its only door, only the wall and the far corner are in doubt."""

MEASURES = declare(
    Declaration(
        MEASURE,
        "m",
        "dead-end length",
        meaning="The length of a corridor's dead end.",
        plausible=(1, 60),
        words="dead end; dead-end corridor; dead-end length",
        method="Corridors and lobbies that are open to each other are taken together. The "
        "longest walk from a corner to the line that joins two of their ways out, or to the "
        f"only one, give or take {MARGIN} m. Ways through rooms count only for the lower bound. "
        "No upper bound where the only way leads on into another corridor, and no lower bound "
        "in a ring.",
    ),
)


def _run(model: Model) -> None:
    if not model.wants(MEASURE) or not (corridors := escaping_cells(model, MEASURES)):
        return
    network, walks = model.shared(Network), model.shared(Walks)
    for group in _open_to_each_other(network, corridors):
        sure = _ways_out(group, network.sure_ways)
        proper = [way for cell, way in sure if network.is_proper_way(cell, way)]
        possible = [way for _, way in _ways_out(group, network.possible_ways)]
        nodes = [node for cell in group for node in walks.of_place[cell]]
        most = _detours(walks, nodes, proper[:MOST_WAYS]) if proper else None
        known = len(possible) <= MOST_WAYS and not is_ring(group)
        least = most if proper == possible and known else None
        if least is None and known and possible:
            least = _detours(walks, nodes, possible)
        if len(proper) == 1 and not _ends_the_corridor(network, group, proper[0]):
            most = None
        margin = AT_A_DOOR if len(possible) == 1 and possible[0].door else MARGIN
        for cell in group:
            corners = np.isin(nodes, walks.corners[cell])
            low = 0 if least is None else max(_longest(least[corners]) - margin, 0)
            high = None if most is None or not cell.whole else most[corners].max() + margin
            if "corridor" in cell.room.element.kinds + cell.room.element.possible_kinds:
                note = "its farthest corner to where there is a choice of ways, or to the way out"
                model.record(
                    cell.room.element, MEASURE, between(low, None if high == np.inf else high, note)
                )


def _longest(lengths: Floats) -> float:
    return float(lengths[np.isfinite(lengths)].max(initial=0))


def _open_to_each_other(network: Network, corridors: list[Cell]) -> list[list[Cell]]:
    graph = nx.Graph()
    graph.add_nodes_from(corridors)
    passages = {*corridors, *(cell for cell in network.cells.floors.values() if cell.circulation)}
    for portal in network.portals:
        places = portal.places
        if not portal.door and len(places) == 2 and passages.issuperset(places):
            graph.add_edge(*places)
    order = {cell: rank for rank, cell in enumerate(graph)}
    wanted = set(corridors)
    groups = (group for group in nx.connected_components(graph) if group & wanted)
    return [sorted(group, key=order.__getitem__) for group in groups]


def _ways_out(group: list[Cell], ways: dict[Place, list[Portal]]) -> list[tuple[Cell, Portal]]:
    return [
        (cell, way) for cell in group for way in ways.get(cell, ()) if way.beyond(cell) not in group
    ]


def _ends_the_corridor(network: Network, group: list[Cell], way: Portal) -> bool:
    beyond = [side.place for side in way.sides if side.place not in group]
    leaves = way.way is not Way.NO_EXIT or way in network.possible.entries
    return leaves or not any(isinstance(place, Cell) for place in beyond)


def _detours(walks: Walks, nodes: list[int], ways: list[Portal]) -> Floats:
    """For each node, how far it lies from the only way out, or off the walk between two."""
    if len(ways) > 1:
        return walks.detours(nodes, combinations(ways, 2))
    return walks.towards(set(nodes) & set(walks.of_portal[ways[0]]), nodes).to_goal[nodes]


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE, room_plans.STAGE))
