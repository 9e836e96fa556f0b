"""Shortest walks: straight lines between corners and jambs that can see each other."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import product

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.passages import ring_edges
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Place, Portal

_BRUSHING = 0.005
_SECTORS = 48
_NEAREST_IN_SECTOR = 2
_ALL_PAIRS = 24  # Nodes in a cell.
_START = -1


@dataclass(frozen=True, slots=True)
class Distances:
    """From each node to the nearest goal, and the next node on the way there."""

    to_goal: Floats
    onward: dict[int, list[int]]

    def path(self, node: int) -> list[int]:
        nodes = [node]
        while (node := self.onward[node][0]) != _START:
            nodes.append(node)
        return nodes


class Walks:
    """A graph whose nodes number the rows of `points`, and whose edges are weighted in metres."""

    def __init__(self, model: Model) -> None:
        network = model.shared(Network)
        self.graph = nx.Graph()
        self.of_portal: dict[Portal, list[int]] = {}
        self.of_place: dict[Place, list[int]] = defaultdict(list)
        self.corners: dict[Cell, list[int]] = {}
        self._points: list[list[float]] = []
        self._floors: dict[Cell, shapely.Polygon | None] = {}
        crossings: list[tuple[int, ...]] = []
        for portal in network.portals:
            sides = [self._add(side.place, side.points) for side in portal.sides]
            self.of_portal[portal] = [node for nodes in sides for node in nodes]
            crossings += product(*sides) if len(sides) == 2 else ()
        for cell in network.cells.all:
            self.corners[cell] = self._add(cell, at_height(ring_edges(cell.area)[:, 0], cell.z))
        self.points = np.array(self._points).reshape(-1, 3)
        self.graph.add_nodes_from(range(len(self.points)))
        self._link(np.array(crossings, dtype=np.intp).reshape(-1, 2))
        for place, nodes in self.of_place.items():
            if isinstance(place, Cell):
                self._link(self._sight_lines(place, np.array(nodes)))
            else:
                self._climb(place.line, nodes)

    def towards(self, goals: Iterable[int], within: Collection[int] | None = None) -> Distances:
        self.graph.add_node(_START)
        self.graph.add_edges_from(((_START, node) for node in goals), weight=0.0)
        onward, reached = nx.dijkstra_predecessor_and_distance(
            self.graph,
            _START,
            weight=lambda _, node, edge: (
                edge["weight"] if within is None or node in within else None
            ),
        )
        self.graph.remove_node(_START)
        del reached[_START]
        to_goal = np.full(len(self.points), np.inf)
        to_goal[list(reached)] = list(reached.values())
        return Distances(to_goal, onward)

    def nodes_of(self, portals: Iterable[Portal]) -> list[int]:
        return [node for portal in portals for node in self.of_portal[portal]]

    def two_nearest(self, goals: list[Portal]) -> dict[int, dict[int, float]]:
        """For each node, the distances to its two nearest goals, by their positions in the list."""
        found: dict[int, dict[int, float]] = defaultdict(dict)
        queue = [
            (0.0, node, rank) for rank, goal in enumerate(goals) for node in self.of_portal[goal]
        ]
        heapq.heapify(queue)
        neighbours = dict(self.graph.adjacency())
        best: dict[tuple[int, int], float] = {}
        while queue:
            distance, node, rank = heapq.heappop(queue)
            if len(found[node]) == 2 or rank in found[node]:
                continue
            found[node][rank] = distance
            for other, edge in neighbours[node].items():
                if (further := distance + edge["weight"]) < best.get((other, rank), np.inf):
                    best[other, rank] = further
                    heapq.heappush(queue, (further, other, rank))
        return found

    def sees(self, cell: Cell, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
        if cell not in self._floors:
            convex = cell.area.convex_hull.area - cell.area.area < 1e-4
            self._floors[cell] = None if convex else cell.area.buffer(_BRUSHING, join_style="mitre")
            shapely.prepare(self._floors[cell])
        if (floor := self._floors[cell]) is None:
            return np.ones(len(starts), dtype=bool)
        return shapely.covers(floor, shapely.linestrings(np.stack([starts, ends], 1)[:, :, :2]))

    def _add(self, place: Place, points: Floats) -> list[int]:
        nodes = list(range(len(self._points), len(self._points) + len(points)))
        self._points += points.tolist()
        self.of_place[place] += nodes
        return nodes

    def _link(self, pairs: NDArray[np.intp]) -> None:
        lengths = np.linalg.norm(self.points[pairs[:, 0]] - self.points[pairs[:, 1]], axis=1)
        self.graph.add_weighted_edges_from(zip(*pairs.T.tolist(), lengths.tolist(), strict=True))

    def _climb(self, line: Floats, nodes: list[int]) -> None:
        length = float(np.linalg.norm(np.diff(line, axis=0), axis=1).sum())
        for first, second in product(nodes, nodes):
            if first < second:
                apart = abs(self.points[first, 2] - self.points[second, 2]) > _BRUSHING
                self.graph.add_edge(first, second, weight=length * apart)

    def _sight_lines(self, cell: Cell, nodes: NDArray[np.intp]) -> NDArray[np.intp]:
        points = self.points[nodes]
        few = len(nodes) <= _ALL_PAIRS
        first, second = np.triu_indices(len(nodes), 1) if few else _nearest_by_sector(points)
        seen = self.sees(cell, points[first], points[second])
        pairs = np.column_stack([nodes[first[seen]], nodes[second[seen]]])
        return pairs if few else np.concatenate([pairs, self._along_walls(cell)])

    def _along_walls(self, cell: Cell) -> NDArray[np.intp]:
        """Whatever the sectors miss, each corner reaches the next."""
        corners = np.array(self.corners[cell])
        pairs = np.column_stack([corners, np.roll(corners, -1)])
        return pairs[self.sees(cell, *self.points[pairs.T])]


def _nearest_by_sector(points: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs each point with its nearest in each direction, so that edges grow only as points do.

    A walk then zigzags by a sector's angle at worst, which adds under a hundredth to its length.
    """
    pairs = []
    for index, offsets in enumerate(points[:, :2] - point[:2] for point in points):
        sector = (np.arctan2(offsets[:, 1], offsets[:, 0]) * _SECTORS / (2 * np.pi) + 0.5) // 1
        order = np.lexsort((np.hypot(*offsets.T), sector))
        order = order[order != index]
        rank = np.arange(len(order)) - np.searchsorted(sector[order], sector[order])
        near = order[rank < _NEAREST_IN_SECTOR]
        pairs.append(np.minimum(near, index) * len(points) + np.maximum(near, index))
    return np.divmod(np.unique(np.concatenate(pairs)), len(points))
