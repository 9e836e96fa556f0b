"""Lists the dwellings with their sizes, and says what is in each."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.floors import finished_floor
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.plans import rings_of
from clausecheck.extractors.building.measures import (
    edges,
    enclosures,
    fittings,
    stalls,
)
from clausecheck.extractors.building.measures.ceilings import low_shares
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.barriers import Levels
from clausecheck.extractors.building.recognition.dwellings import Dwelling, Dwellings
from clausecheck.extractors.building.recognition.routes.final_exits import CIRCULATION
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell
from clausecheck.extractors.building.recognition.spaces import Room, sample_points
from clausecheck.extractors.building.recognition.storeys import LOWEST_STOREY
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Element

AREA, STOREYS = "dwelling.floor_area", "dwelling.storey_count"
_UNCOUNTED = frozenset({"garage", "attic", "shaft", "stair", "plant"})
_PARTITION = 0.2  # Half the thickness of the thickest.
_SAMPLES = 200
_INSIDE = 0.9

MEASURES = declare(
    Declaration(
        AREA,
        "m2",
        "floor area",
        meaning="The floor area of one dwelling, flat, sleeping unit or suite.",
        plausible=(5, 2000),
        words="floor area of a dwelling; gross internal area; dwelling unit size; area of the flat",
        method="From the net area of its rooms, less garages, attics, shafts, plant, stair rooms, "
        "voids and low parts, to that of all its rooms with the partitions between them.",
    ),
    Declaration(
        STOREYS,
        "count",
        "number of storeys",
        meaning="The number of storeys within one dwelling.",
        plausible=(1, 8),
        words="storeys in a dwelling; multistory dwelling unit; two-storey house; maisonette",
        method=f"The levels of its rooms that lie {LOWEST_STOREY} m apart. A basement, or a level "
        "with only a hall, a garage, an attic, plant or stores, counts towards the upper bound.",
    ),
)


def _run(model: Model) -> None:
    if not model.wants_kind("dwelling"):
        return
    dwellings = model.shared(Dwellings)
    homes: dict[str, list[str]] = {room.element.guid: [] for room in dwellings.common}
    for dwelling in dwellings.all:
        element = _list(model, dwelling)
        homes |= {room.element.guid: [element.guid] for room in dwelling.rooms}
    for element, rooms in _rooms_of_everything(model):
        known = [homes[guid] for guid in rooms if guid in homes]
        outdoors = sum(bool(model.elements[g].traits.get("external")) for g in rooms - homes.keys())
        if known and (any(known) or len(known) + outdoors == len(rooms)):
            model.relate(element, "dwelling", [guid for home in known for guid in home])
    if dwellings.common and dwellings.common >= _indoor_rooms(model) and not dwellings.all:
        for element in model.elements.values():
            if not {"storey", "building"} & set(element.kinds):
                model.relate(element, "dwelling", [])


def _indoor_rooms(model: Model) -> set[Room]:
    """But for cupboards and plant rooms, which may have only a door outside, and are no home."""
    rooms = model.shared(Network).cells.floors
    return {r for r in rooms if not r.outdoor and not {"plant", "storage"} & set(r.element.uses)}


def _rooms_of_everything(model: Model) -> list[tuple[Element, set[str]]]:
    network = model.shared(Network)
    ends: dict[str, set[str]] = defaultdict(set)
    for walkway in model.shared(find_walkways):
        portals = [portal for run in walkway.runs for portal in network.portals_of.get(run, ())]
        places = [place for portal in portals for place in portal.places]
        for product in (walkway.product, *walkway.flights):
            ends[product.guid] = {p.room.element.guid for p in places if isinstance(p, Cell)}
    found = []
    for guid, element in model.elements.items():
        kinds = element.kinds + element.possible_kinds
        if "space" in kinds:
            found.append((element, {guid}))
        elif "dwelling" not in kinds and not ("stair" in kinds and element.traits.get("external")):
            flights = (guid, *element.related.get("stair", ()), *element.related.get("ramp", ()))
            rooms = set(element.related.get("space", ()))
            climbing = {"stair", "ramp", "landing", "guard", "handrail"}.intersection(kinds)
            found.append((element, rooms.union(*(ends[g] for g in flights if climbing))))
    return found


def _list(model: Model, dwelling: Dwelling) -> Element:
    levels = _by_level(dwelling.rooms)
    first = min(levels[0], key=lambda room: (room.element.mark, room.element.guid)).element
    element = model.derive(first, "dwelling", "dwelling", dwelling.sure)
    element.name = dwelling.name or f"Dwelling with {first.mark} {first.name}".replace("  ", " ")
    model.relate(element, "space", [room.element.guid for room in dwelling.rooms])
    plans = [_closed(room.plan for room in rooms) for rooms in levels]
    net = sum(_surely_counted(model, room) for room in dwelling.rooms) if model.wants(AREA) else 0
    note = "its rooms, without and with partitions, stairs and garages"
    model.record(element, AREA, between(net, sum(plan.area for plan in plans), note))
    lived_on = _by_level(
        room
        for room in dwelling.rooms
        if not {*_UNCOUNTED, *CIRCULATION, "storage"} & set(room.element.uses)
        and room.floor > model.shared(Network).ground - LOWEST_STOREY
    )
    model.record(element, STOREYS, between(max(len(lived_on), 1), len(levels), "its rooms' levels"))
    _relate_enclosure(model, element, levels, plans)
    if model.drawings:
        element.outline = rings_of(plans[0])
    return element


def _surely_counted(model: Model, room: Room) -> float:
    """Its area, less voids and what lies under a low ceiling."""
    floor = model.shared(Levels).net_floor(room)
    if floor.is_empty or _UNCOUNTED & set(room.element.uses):
        return 0.0
    points = at_height(sample_points(floor, _SAMPLES), room.floor)
    void = np.isnan(finished_floor(model.scene, points).z).mean() if room.on_slab else 0.0
    return floor.area * max(1 - void - model.shared(low_shares)[room], 0)


def _by_level(rooms: Iterable[Room]) -> list[list[Room]]:
    levels: list[list[Room]] = []
    for room in sorted(rooms, key=lambda room: room.floor):
        if not levels or room.floor >= levels[-1][0].floor + LOWEST_STOREY:
            levels.append([])
        levels[-1].append(room)
    return levels


def _closed(plans: Iterable[BaseGeometry]) -> BaseGeometry:
    grown = shapely.union_all(shapely.buffer(list(plans), _PARTITION, join_style="mitre"))
    return grown.buffer(-_PARTITION, join_style="mitre")


def _relate_enclosure(
    model: Model, element: Element, levels: list[list[Room]], plans: list[BaseGeometry]
) -> None:
    """The walls round it, and the doors that lead out of it."""
    rooms = [room.element for level in levels for room in level]
    inside = {room.guid for room in rooms}
    if (doors := enclosures.of_rooms(rooms, "door")) is not None:
        sides = {guid: model.elements[guid].related.get("space", ()) for guid in doors}
        model.relate(element, "door", [g for g in doors if len(inside.intersection(sides[g])) < 2])
    if enclosures.of_rooms(rooms, "wall") is None:
        return
    for level, plan in zip(levels, plans, strict=True):
        walls = enclosures.of_rooms([room.element for room in level], "wall") or ()
        meshes = {guid: model.scene.mesh(model.products[guid]) for guid in walls}
        prints = {guid: mesh.footprint for guid, mesh in meshes.items() if mesh}
        outer = [g for g, a in prints.items() if not a.intersection(plan).area > _INSIDE * a.area]
        model.relate(element, "wall", outer)


STAGE = Stage(
    _run,
    MEASURES,
    needs=(edges.STAGE, enclosures.STAGE, fittings.STAGE, stalls.STAGE),
)
