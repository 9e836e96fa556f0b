"""How far it is from the most remote point of a room to an exit."""

from dataclasses import dataclass
from functools import cache

import networkx as nx
import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polyline
from clausecheck.extractors.building.measures.exits import escaping_cells
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell
from clausecheck.extractors.building.recognition.routes.walking import Distances, Walks
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, sample_points
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Sketch

TRAVEL, COMMON_PATH = "space.travel_distance", "space.common_path"
DOUBT = 0.02
"""Of a walk's length: corners are simplified, and portals are crossed at a few points only."""
STAIR_DOUBT = 0.5
"""Metres for each metre climbed: flights are walked along their middle, and wells are not seen."""
_EDGE_SAMPLES = 150
_INNER_SAMPLES = 60
_FINEST = 0.25

MEASURES = declare(
    Declaration(
        TRAVEL,
        "m",
        "travel distance",
        meaning="The longest walk from any point of a space to the nearest exit, which may be an "
        "enclosed stair.",
        plausible=(2, 200),
        words="travel distance; exit access travel distance; distance of travel; distance to the "
        "nearest exit",
        method="The shortest walk from the most remote point, round walls and columns, through "
        "doors and open boundaries, and along stairs; furniture is ignored. At most to an "
        "external door at ground level or a declared exit; at least to anything that may be one, "
        "such as the door of an enclosed stair or a gap in the model. No reading where no route "
        "is found.",
    ),
    Declaration(
        COMMON_PATH,
        "m",
        "common path of travel",
        meaning="How far one must walk from a space before there is a choice of two ways to "
        "separate exits.",
        plausible=(2, 80),
        words="common path of egress travel; travel in one direction only; single direction; "
        "point of choice",
        method="At least to the first room with two ways on; at most to where the walks to the "
        "two nearest exits part, or the whole travel distance where only one is reached.",
    ),
)


@dataclass(frozen=True, slots=True)
class Remote:
    """The most remote point of a cell, the node that it makes for, and its distance."""

    point: Floats
    node: int
    distance: float


def most_remote(walks: Walks, cell: Cell, to_goal: Floats, sampled: bool) -> Remote:
    """With one way in it is a corner. With several it may be anywhere, if `sampled`."""
    corners = np.array(walks.corners[cell])
    corner = int(corners[np.argmax(to_goal[corners])])
    remote = Remote(walks.points[corner], corner, float(to_goal[corner]))
    if not sampled or remote.distance == np.inf:
        return remote
    edge = cell.area.segmentize(max(_FINEST, cell.area.length / _EDGE_SAMPLES))
    plan = np.concatenate([shapely.get_coordinates(edge), sample_points(cell.area, _INNER_SAMPLES)])
    points, nodes = at_height(plan, cell.z), np.array(walks.of_place[cell])
    totals = np.linalg.norm(points[:, None] - walks.points[nodes], axis=2) + to_goal[nodes]
    # Each point tries its nodes from the best on, until it can see one.
    choice = totals.argmin(axis=1)
    unsettled = np.arange(len(points))
    while len(unsettled):
        hidden = ~walks.sees(cell, points[unsettled], walks.points[nodes[choice[unsettled]]])
        unsettled = unsettled[hidden]
        totals[unsettled, choice[unsettled]] = np.inf
        choice[unsettled] = totals[unsettled].argmin(axis=1)
        unsettled = unsettled[np.isfinite(totals[unsettled, choice[unsettled]])]
    distances = np.nan_to_num(totals[np.arange(len(points)), choice], posinf=0)
    best = int(distances.argmax())
    if distances[best] <= remote.distance:
        return remote
    return Remote(points[best], int(nodes[choice[best]]), float(distances[best]))


def _run(model: Model) -> None:
    if not model.wants(*MEASURES) or not (cells := escaping_cells(model, MEASURES)):
        return
    network, walks = model.shared(Network), model.shared(Walks)
    sure = walks.towards(walks.nodes_of(network.exits))
    settled = len(network.possible_exits) == len(network.exits)
    possible = sure if settled else walks.towards(walks.nodes_of(network.possible_exits))
    common = _CommonPaths(network, walks) if model.wants(COMMON_PATH) else None
    for cell in cells:
        element = cell.room.element
        longest = most_remote(walks, cell, sure.to_goal, len(network.sure_ways[cell]) > 1)
        if longest.distance == np.inf:
            for measure in MEASURES:
                model.gap(
                    element, measure, "part of its floor has no route to an exit in the model"
                )
            continue
        several = len(network.possible_ways[cell]) > 1
        shortest = longest if settled else most_remote(walks, cell, possible.to_goal, several)
        route = _route(walks, sure, longest)
        high = _at_most(longest.distance, route) if cell.whole else None
        low = _at_least(shortest.distance, _route(walks, possible, shortest))
        note = "its most remote point to the nearest exit"
        if shortest.distance < (1 - DOUBT) * longest.distance:
            note += "; less if an enclosed stair, another door or a gap in the model is one"
        sketch = Sketch("path", polyline(_on_its_floor(route))) if model.drawings else None
        model.record(element, TRAVEL, between(low, high, note, sketch))
        if common:
            least, most = common.bounds(cell)
            bound = high and min(high, _at_most(most, route))
            note = "until there is a choice of ways out"
            model.record(
                element, COMMON_PATH, between(min(low, _at_least(least, route)), bound, note)
            )


def _route(walks: Walks, distances: Distances, start: Remote) -> Floats:
    return np.vstack([start.point, walks.points[distances.path(start.node)]])


def _on_its_floor(route: Floats) -> Floats:
    """A plan shows one storey, so the line ends where the route leaves it."""
    elsewhere = np.flatnonzero(np.abs(route[:, 2] - route[0, 2]) > SAME_LEVEL)
    return route[: elsewhere[0] + 1] if len(elsewhere) else route


def _at_most(distance: float, route: Floats) -> float:
    return distance * (1 + DOUBT) + STAIR_DOUBT * np.abs(np.diff(route[:, 2])).sum()


def _at_least(distance: float, route: Floats) -> float:
    return max(distance * (1 - DOUBT) - STAIR_DOUBT * np.abs(np.diff(route[:, 2])).sum(), 0)


class _CommonPaths:
    def __init__(self, network: Network, walks: Walks) -> None:
        self._network, self._walks = network, walks
        choices = [place for place, ways in network.possible_ways.items() if len(ways) > 1]
        forks = [node for place in choices for node in walks.of_place[place]]
        self._to_fork = walks.towards(forks + walks.nodes_of(network.possible_exits)).to_goal
        self._nearest = walks.two_nearest(network.exits)
        self._between = cache(self._walk_between)

    def bounds(self, cell: Cell) -> tuple[float, float]:
        corners = self._walks.corners[cell]
        return float(self._to_fork[corners].max()), max(map(self._shared_stretch, corners))

    def _shared_stretch(self, node: int) -> float:
        """Walking to one exit and to the other covers it twice, and the way between them once."""
        exits = self._nearest[node]
        if len(exits) < 2:
            return np.inf
        return (sum(exits.values()) - self._between(*sorted(exits))) / 2

    def _walk_between(self, first: int, second: int) -> float:
        portals = self._network.exits[first], self._network.exits[second]
        start, end = (self._walks.of_portal[portal][0] for portal in portals)
        length, _ = nx.bidirectional_dijkstra(self._walks.graph, start, end)
        return length - sum(portal.width for portal in portals)


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
