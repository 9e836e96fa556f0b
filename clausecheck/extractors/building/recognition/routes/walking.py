"""Shortest walks: straight lines between corners and jambs that can see each other."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import shapely
from numpy.typing import NDArray

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.passages import ring_edges
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.routes.network import Exits, Network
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
    onward: NDArray[np.intp]

    def path(self, node: int) -> list[int]:
        nodes = [node]
        while (node := int(self.onward[node])) != _START:
            nodes.append(node)
        return nodes


class Walks:
    """A graph whose nodes number the rows of `points`, and whose edges are weighted in metres."""

    def __init__(self, model: Model) -> None:
        network = model.shared(Network)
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
        edges = [self._straight(np.array(crossings, dtype=np.intp).reshape(-1, 2))]
        for place, nodes in self.of_place.items():
            if isinstance(place, Cell):
                edges.append(self._straight(self._sight_lines(place, np.array(nodes))))
            else:
                edges.append(self._climb(place.line, nodes))
        self._link(*map(np.concatenate, zip(*edges, strict=True)))

    def towards(
        self, goals: Iterable[int] | Mapping[int, float], within: Collection[int] | None = None
    ) -> Distances:
        """Each goal may map to a distance that is still to go from it."""
        to_goal = np.full(len(self.points), np.inf)
        onward = np.full(len(self.points), _START)
        starts = goals if isinstance(goals, Mapping) else dict.fromkeys(goals, 0.0)
        to_goal[list(starts)] = list(starts.values())
        allowed = np.full(len(self.points), within is None)
        allowed[list(within or ())] = True
        queue = sorted((distance, node) for node, distance in starts.items())
        while queue:
            distance, node = heapq.heappop(queue)
            if distance > to_goal[node]:
                continue
            edges = slice(self._first_edge[node], self._first_edge[node + 1])
            others, further = self._ends[edges], distance + self._lengths[edges]
            better = (further < to_goal[others]) & allowed[others]
            others, further = others[better], further[better]
            to_goal[others], onward[others] = further, node
            for pair in zip(further.tolist(), others.tolist(), strict=True):
                heapq.heappush(queue, pair)
        return Distances(to_goal, onward)

    def to_exits(self, exits: Exits) -> Distances:
        """No walk passes through an exit stairway, whose own places are then out of reach."""
        goals = [node for portal in exits.final for node in self.of_portal[portal]]
        goals += [node for way, at in exits.entries.items() for node in self.side(way, at)]
        return self.towards(goals, self.clear_of(exits.within))

    def clear_of(self, places: Collection[Place]) -> list[int]:
        return [node for place, own in self.of_place.items() if place not in places for node in own]

    def side(self, portal: Portal, place: Place) -> list[int]:
        """The nodes of a portal that lie in one of its places."""
        nodes, count = self.of_portal[portal], len(portal.sides[0].points)
        return nodes[:count] if place is portal.sides[0].place else nodes[count:]

    def detours(self, nodes: list[int], pairs: Iterable[tuple[Portal, Portal]]) -> Floats:
        """For each node, half of what the walk between two ways out grows by calling there.

        That is how far it lies off the walk, for the pair of ways that passes nearest.
        """
        inside = set(nodes)
        fields: dict[Portal, Floats] = {}
        least = np.full(len(nodes), np.inf)
        for first, second in pairs:
            for way in (first, second):
                if way not in fields:
                    goals = inside.intersection(self.of_portal[way])
                    fields[way] = self.towards(goals, inside).to_goal[nodes]
            via = fields[first] + fields[second]
            if via.min() < np.inf:
                least = np.minimum(least, (via - via.min()) / 2)
        return least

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

    def _link(self, pairs: NDArray[np.intp], lengths: Floats) -> None:
        """Lists each node's edges together, one to each neighbour."""
        starts, ends = np.concatenate([pairs, pairs[:, ::-1]]).T
        keys, edges = np.unique(starts * len(self.points) + ends, return_index=True)
        self._ends, self._lengths = ends[edges], np.tile(lengths, 2)[edges]
        self._first_edge = np.searchsorted(keys, np.arange(len(self.points) + 1) * len(self.points))

    def _climb(self, line: Floats, nodes: list[int]) -> tuple[NDArray[np.intp], Floats]:
        pairs = np.array(list(combinations(nodes, 2)), dtype=np.intp).reshape(-1, 2)
        apart = np.ptp(self.points[pairs, 2], axis=1) > _BRUSHING
        return pairs, np.linalg.norm(np.diff(line, axis=0), axis=1).sum() * apart

    def _straight(self, pairs: NDArray[np.intp]) -> tuple[NDArray[np.intp], Floats]:
        return pairs, np.linalg.norm(self.points[pairs[:, 0]] - self.points[pairs[:, 1]], axis=1)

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
