"""Which rooms form a dwelling: by a zone or unit number, or else behind one entrance door."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import networkx as nx
import shapely

from clausecheck.extractors.building.ifc.lookup import spellings, stored_values
from clausecheck.extractors.building.ifc.words import names_a
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.routes.final_exits import CIRCULATION
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Portal
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, Room

_NOT_AT_HOME = frozenset({"classroom", "retail", "assembly", "laboratory", "meeting", "lift"})
_AT_HOME = frozenset({"bedroom", "living", "kitchen"})
_MOST_BEDROOMS = 7
_MOST_STUDIES = 2
_MOST_ROOMS = 12
"""Of the bedrooms, living rooms and kitchens of one dwelling."""


@dataclass(frozen=True, eq=False)
class Dwelling:
    """One that is not `sure` may be only a suite within a house, or no dwelling at all."""

    rooms: tuple[Room, ...]
    name: str = ""
    sure: bool = True


class Dwellings:
    """`common` are the rooms that are surely in none."""

    def __init__(self, model: Model) -> None:
        network = model.shared(Network)
        self.all = _declared(model, network)
        self.common: set[Room] = set()
        taken = {room for dwelling in self.all for room in dwelling.rooms}
        graph = _indoors(network)
        for nodes in nx.connected_components(graph):
            part = graph.subgraph(nodes)
            if taken.isdisjoint(_rooms(nodes)):
                self.all += _found_in(part)
            self.common |= _common_rooms(part, self.all)


def _rooms(nodes: Iterable[object]) -> tuple[Room, ...]:
    rooms = {node.room for node in nodes if isinstance(node, Cell)}
    return tuple(sorted(rooms, key=lambda room: room.element.guid))


def _count(rooms: Iterable[Room], *uses: str) -> int:
    return sum(not set(uses).isdisjoint(room.element.uses) for room in rooms)


def _declared(model: Model, network: Network) -> list[Dwelling]:
    """Zones also gather all the WCs or bedrooms of a building, so a name alone is not enough."""
    found: list[Dwelling] = []
    for name, group in _groups(model, network):
        rooms = tuple(room for room in group if not room.outdoor and room in network.cells.floors)
        free = not any(room in dwelling.rooms for dwelling in found for room in rooms)
        if rooms and free and _count(rooms, "kitchen") <= 2 and not _count(rooms, *_NOT_AT_HOME):
            few = _count(rooms, "bedroom") <= _MOST_BEDROOMS
            unnamed = not any(room.element.uses for room in rooms)
            if few and (_count(rooms, "bedroom", "living") or unnamed):
                found.append(Dwelling(rooms, name, not unnamed or names_a("home", name)))
    return found


def _groups(model: Model, network: Network) -> Iterator[tuple[str, list[Room]]]:
    rooms = network.cells.rooms
    numbered, zoned = defaultdict(list), defaultdict(list)
    for room in rooms.all:
        product = model.products[room.element.guid]
        for stored in stored_values(model, product, *spellings("dwelling"))[:1]:
            if (number := str(stored.value).strip()) and not number.startswith("<"):
                numbered[number].append(room)
        for relation in product.entity.HasAssignments:
            if relation.is_a("IfcRelAssignsToGroup") and (zone := relation.RelatingGroup):
                zoned[zone.GlobalId, zone.Name or ""].append(room)
        for stored in stored_values(model, product, *spellings("zone"))[:1]:
            zoned["", str(stored.value)].append(room)
    for cover in rooms.all:
        if cover in network.cells.zones:
            top = max(cover.top, cover.floor + 2 * SAME_LEVEL)
            under = rooms.beside(cover.plan, cover.floor, top)
            zoned[cover.element.guid, cover.element.name] = [
                room for room in under if cover.plan.contains(shapely.point_on_surface(room.plan))
            ]
    yield from numbered.items()
    for (_, name), group in zoned.items():
        if names_a("home", name) or names_a("unit", name):
            yield name, group


def _indoors(network: Network) -> nx.Graph:
    graph = nx.Graph()
    graph.add_nodes_from(cell for cell in network.cells.all if not cell.room.outdoor)
    for portal in network.portals:
        inside = [p for p in portal.places if not (isinstance(p, Cell) and p.room.outdoor)]
        graph.add_edges_from((portal, place) for place in inside)
    return graph


def _found_in(part: nx.Graph) -> list[Dwelling]:
    """A house is all of one part; flats hang from its common rooms by one door each."""
    rooms = _rooms(part)
    if not _count(rooms, "bedroom", "living"):
        return []
    flats = [each for nodes in _behind_doors(part) if (each := _as_home(_rooms(nodes)))]
    flats = _without_overlaps(flats)
    house = _as_home(rooms)
    if house and sum(flat.sure for flat in flats) < 2 and not _shared(house, flats):
        return [house]
    return flats


def _without_overlaps(homes: list[Dwelling]) -> list[Dwelling]:
    """Seen from one of two flats, the other with the stair is a home too: the smaller counts."""
    kept: list[Dwelling] = []
    taken: set[Room] = set()
    for home in sorted(homes, key=_completeness):
        if taken.isdisjoint(home.rooms):
            kept.append(home)
            taken.update(home.rooms)
    return kept


def _completeness(home: Dwelling) -> tuple[object, ...]:
    lived_in = _count(home.rooms, *_AT_HOME, "bathroom")
    return not home.sure, -lived_in, len(home.rooms), home.rooms[0].element.guid


def _shared(house: Dwelling, flats: list[Dwelling]) -> bool:
    """Whether it is one whole flat, with only a stair or a corridor outside its door."""
    rest = [set(house.rooms) - set(flat.rooms) for flat in flats if flat.sure]
    return any(_count(r, "stair") and _count(r, *CIRCULATION) == len(r) for r in rest)


def _behind_doors(part: nx.Graph) -> Iterator[set[object]]:
    """What lies behind each door that leads off a corridor, lobby or stair, and has no other."""
    passages = {node for node in part if isinstance(node, Cell) and node.circulation}
    if not passages:
        return
    tree = nx.bfs_tree(part, min(passages, key=lambda cell: (cell.room.element.guid, cell.z)))
    sizes: dict[object, int] = {}
    for node in nx.dfs_postorder_nodes(tree):
        sizes[node] = _count(_rooms([node]), *_AT_HOME) + sum(sizes[each] for each in tree[node])
    total = max(sizes.values())
    for door in nx.articulation_points(part):
        if isinstance(door, Portal) and door.door and len(tree[door]) == 1:
            (near,), (far,) = tree.pred[door], tree[door]
            behind = {far, *nx.descendants(tree, far)} if 0 < sizes[far] <= _MOST_ROOMS else set()
            if behind and near in passages:
                yield behind
            if 0 < total - sizes[far] <= _MOST_ROOMS and far in passages:
                yield set(part) - {door, far, *nx.descendants(tree, far)}


def _as_home(rooms: tuple[Room, ...]) -> Dwelling | None:
    bedrooms, kitchens = _count(rooms, "bedroom"), _count(rooms, "kitchen")
    if kitchens > 1 or bedrooms > _MOST_BEDROOMS or _count(rooms, *_NOT_AT_HOME):
        return None
    if _count(rooms, "office") > _MOST_STUDIES:
        return None
    washing = _count(rooms, "bathroom")
    if bedrooms and (kitchens or _count(rooms, "living")):
        return Dwelling(rooms)
    return Dwelling(rooms, sure=False) if washing and _count(rooms, "bedroom", "living") else None


def _common_rooms(part: nx.Graph, dwellings: list[Dwelling]) -> set[Room]:
    """All the rooms of a workplace; and the corridors and stairs outside a block's flats."""
    rooms = set(_rooms(part))
    own = [dwelling for dwelling in dwellings if rooms.intersection(dwelling.rooms)]
    rest = rooms.difference(*(dwelling.rooms for dwelling in own))
    if not own:
        working = _count(rooms, *_NOT_AT_HOME - {"lift"}) or _count(rooms, "office") > _MOST_STUDIES
        return rest if working and not _count(rooms, "bedroom") else set()
    if _count(rest, "bedroom") or not all(dwelling.sure for dwelling in own):
        return set()
    return {room for room in rest if _count([room], *CIRCULATION, *_NOT_AT_HOME)}
