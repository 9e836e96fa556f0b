"""What belongs to a room, and which wall a door or window is in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures import room_plans
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import (
    Aperture,
    find_doors,
    find_windows,
    opening_and_host,
)
from clausecheck.extractors.building.recognition.exposure import external_doors
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, Room, Rooms
from clausecheck.extractors.building.stages import Stage
from clausecheck.reasoning.elements import Element

_LINING = 0.06  # A room may stop this short of its wall.
_SHARED_LENGTH = 0.25
_ROOM_KINDS = ("space", "corridor")

Placed = Mapping[Product, list[Room]]
"""The rooms of each element whose place is known."""


def place_doors(model: Model) -> Placed:
    return {product: _rooms_of(model, door) for product, door in model.shared(find_doors).items()}


def place_windows(model: Model) -> Placed:
    return {product: _rooms_of(model, each) for product, each in model.shared(find_windows).items()}


def _rooms_of(model: Model, aperture: Aperture) -> list[Room]:
    if aperture.upright:
        return list(dict.fromkeys(filter(None, aperture.rooms)))
    rooms = model.shared(Rooms)
    middle = aperture.to_world(aperture.box.mean(axis=0)[None])
    under = rooms.tree.query(shapely.Point(middle[0, :2]), predicate="intersects")
    below = [rooms.all[i] for i in under if rooms.floors[i] < middle[0, 2] - 2 * SAME_LEVEL]
    return sorted(below, key=lambda room: room.floor)[-1:]


def place_fixtures(model: Model, kind: str) -> Placed:
    boxes = {product: model.scene.box(product) for product, _ in listed(model, kind)}
    middles = {
        product: mesh.middle if (mesh := model.scene.mesh(product)) else box.mean(axis=0)
        for product, box in boxes.items()
        if box is not None
    }
    found = model.shared(Rooms).at(np.array(list(middles.values())).reshape(-1, 3))
    return {product: [room] if room else [] for product, room in zip(middles, found, strict=True)}


def _place_walls(model: Model) -> Placed:
    rooms = model.shared(Rooms)
    placed = {}
    for product, _ in listed(model, "wall"):
        if mesh := model.scene.mesh(product):
            lined = _wall_plan(product, mesh).buffer(_LINING, cap_style="flat", join_style="mitre")
            placed[product] = [
                room
                for room in rooms.beside(lined, mesh.low[2], mesh.high[2])
                if shapely.intersection(room.plan, lined).length > 2 * (_SHARED_LENGTH + _LINING)
            ]
    return placed


def _wall_plan(wall: Product, mesh: Mesh) -> BaseGeometry:
    """A curtain wall has too many parts to project, so a cut through its middle stands in."""
    if wall.is_a("IfcCurtainWall"):
        return mesh.section((mesh.low[2] + mesh.high[2]) / 2).buffer(2 * _LINING)
    return mesh.footprint


def _relate_to_rooms(model: Model, kind: str, placed: Placed) -> None:
    rooms = model.shared(Rooms)
    members = listed(model, kind)
    held = defaultdict(list)
    for product, found in placed.items():
        for room in found:
            held[room].append(product.guid)
        if _has_all_its_rooms(model, product, found):
            _relate_kinds(model, model.elements[product.guid], [room.element for room in found])
    # A model without any says nothing; one whose place is unknown may be in any room of its storey.
    unsure = {element.storey for product, element in members if product not in placed}
    if members and None not in unsure:
        for room in rooms.all:
            if room.element.storey not in unsure:
                model.relate(room.element, kind, held[room])


def _has_all_its_rooms(model: Model, product: Product, rooms: list[Room]) -> bool:
    """An inner door with a room on one side only opens onto one that is not modelled."""
    if len(rooms) != 1 or not product.is_a("IfcDoor"):
        return bool(rooms)
    both_sides = None not in model.shared(find_doors)[product].rooms
    return both_sides or bool(model.shared(external_doors)[product])


def _relate_kinds(model: Model, element: Element, rooms: Iterable[Element]) -> None:
    rooms = list(rooms)
    for kind in _ROOM_KINDS:
        guids = [room.guid for room in rooms if kind in room.kinds + room.possible_kinds]
        model.relate(element, kind, guids)


def _relate_to_walls(model: Model, kind: str) -> None:
    hosted = defaultdict(list)
    homeless = set()
    for product, element in listed(model, kind):
        _, host = opening_and_host(model, product)
        if host and host.is_a("IfcWall", "IfcCurtainWall"):
            model.relate(element, "wall", [host.guid])
            hosted[host].append(product.guid)
        elif not host:
            homeless.add(element.storey)
    for product, wall in listed(model, "wall"):
        if wall.storey not in homeless and None not in homeless:
            model.relate(wall, kind, hosted[product])


def _wanted(model: Model, kind: str, *others: str) -> bool:
    """Dwellings and stairs are related to things by way of their rooms."""
    if "space" in others:
        others += ("dwelling", "stair")
    return any(model.wants(f"{kind}>{other}", f"{other}>{kind}") for other in others)


def _run(model: Model) -> None:
    for kind, place in (("door", place_doors), ("window", place_windows), ("wall", _place_walls)):
        if _wanted(model, kind, *_ROOM_KINDS):
            _relate_to_rooms(model, kind, model.shared(place))
    for kind in ("toilet", "basin"):
        if _wanted(model, kind, *_ROOM_KINDS):
            _relate_to_rooms(model, kind, place_fixtures(model, kind))
    for kind in ("door", "window"):
        if _wanted(model, kind, "wall"):
            _relate_to_walls(model, kind)


STAGE = Stage(_run, needs=(exposure.STAGE, room_plans.STAGE))
