"""Which doors lead out of the building, and away from it."""

from enum import Enum, auto

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.scene import STAIRS
from clausecheck.extractors.building.ifc.lookup import is_named, spellings, stored_flag
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import PROBES, Aperture, find_doors
from clausecheck.extractors.building.recognition.barriers import CUT_HEIGHT, Barrier, Levels
from clausecheck.extractors.building.recognition.exposure import (
    external_doors,
    is_doorway,
    open_skies,
)
from clausecheck.extractors.building.recognition.inventory import operation
from clausecheck.extractors.building.recognition.pockets import pocket_around
from clausecheck.extractors.building.recognition.storeys import ground_storey

AT_GRADE = 1.2
"""A door within this of the ground floor's level opens onto the ground or a few steps."""
CIRCULATION = frozenset({"corridor", "lobby", "stair"})
_PRIVATE = frozenset({"living", "dining", "bedroom", "kitchen", "bathroom", "outdoor"})
_LARGEST_SHAFT = 10.0  # m²
_SHAFT_REACH = 6.0
_GARDEN_REACH = 300.0
_SEAM = 0.15
_STEP_IN = 0.2
_FENCE_CLASSES = ("IfcBuildingElementProxy", "IfcMember", "IfcGeographicElement")


class Way(Enum):
    """Whether one gets out of the building through a door."""

    EXIT = auto()
    POSSIBLE_EXIT = auto()
    NO_EXIT = auto()


def door_ways(model: Model) -> dict[Product, Way]:
    doors, ground = model.shared(find_doors), model.shared(ground_storey)
    ways = {}
    undeclared = []
    for product, external in model.shared(external_doors).items():
        door, declared = doors.get(product), declared_exit(model, product)
        at_grade = bool(door and ground and abs(door.box[0, 2] - ground.z) <= AT_GRADE)
        overhead = operation(product) == "ROLLINGUP" or is_named(product, "overhead")
        if door and not declared and leads_nowhere(model, door):
            ways[product] = Way.NO_EXIT
        elif external and door and is_doorway(door) and (declared or (at_grade and not overhead)):
            ways[product] = Way.EXIT
            undeclared += [] if declared else [door]
        elif external is False and (not declared or (door and all(door.rooms))):
            ways[product] = Way.NO_EXIT
        else:
            ways[product] = Way.POSSIBLE_EXIT
    ways |= {door.product: Way.POSSIBLE_EXIT for door in _into_yards(model, undeclared)}
    garden = {door.product: Way.POSSIBLE_EXIT for door in undeclared if _is_garden_door(door)}
    entrances = (p for p, way in ways.items() if way is Way.EXIT and p not in garden)
    # Where they are the only doors that lead out of a room, one of them must be the way out.
    return ways | garden if any(any(doors[each].rooms) for each in entrances) else ways


def declared_exit(model: Model, product: Product) -> bool:
    """By the user, a property or its name. False is the default of several exporters."""
    return (
        product.guid in model.named_exits
        or stored_flag(model, product, *spellings("fire_exit"))
        or is_named(product, "emergency_exit")
    )


def leads_nowhere(model: Model, door: Aperture) -> bool:
    """Whether it opens from a room into a shaft or cupboard with no room and no way on."""
    if not door.upright or door.rooms.count(None) != 1:
        return False
    z = door.box[0, 2]
    return is_blind(model, door.beside(_STEP_IN, z)[door.rooms.index(None)], door.plan())


def is_blind(model: Model, point: Floats, entrance: BaseGeometry) -> bool:
    """Whether a point is in a small closed place with no stair, and no door but the entrance."""
    level = model.shared(Levels).at(point[2])
    pocket = pocket_around(level, point, _SHAFT_REACH, _SEAM, [entrance])
    if pocket is None or pocket.area > _LARGEST_SHAFT:
        return False
    doors = level.meeting(pocket.buffer(_SEAM), Barrier.DOOR)
    west, south, east, north = pocket.buffer(-_SEAM).bounds
    low, high = (west, south, point[2] - CUT_HEIGHT), (east, north, point[2] + CUT_HEIGHT)
    stairs = (model.scene.mesh(each) for each in model.scene.near(low, high, STAIRS))
    return bool(shapely.dwithin(doors, entrance, _SEAM).all()) and not any(
        mesh is None or mesh.footprint.intersects(pocket.buffer(-_SEAM)) for mesh in stairs
    )


def _into_yards(model: Model, doors: list[Aperture]) -> list[Aperture]:
    """Those whose outer side has walls or fences all round it. A gate may be locked."""
    found = []
    for door, sky in zip(doors, open_skies(model, doors), strict=True):
        level = model.shared(Levels).at(door.box[0, 2])
        outside = np.array([not room or room.outdoor for room in door.rooms])
        outside = outside & sky if outside.all() else outside
        if outside.sum() != 1:
            continue
        point = door.beside(PROBES[-1], door.box[0, 2])[outside]
        walled = sky[outside][0] and level.encloses(point)[0]
        fences = [plan for plan, low, high in model.shared(_fences) if low <= point[0, 2] <= high]
        yard = pocket_around(level, point[0], _GARDEN_REACH, _SEAM, fences) if fences else None
        if walled or (yard and shapely.dwithin(fences, yard.exterior, _SEAM).any()):
            found.append(door)
    return found


def _fences(model: Model) -> list[tuple[BaseGeometry, float, float]]:
    """The plan of each railing or fence near the ground, and the floor levels that it bars."""
    ground = model.shared(ground_storey)
    named = [p for p in model.catalogue.products(*_FENCE_CLASSES) if is_named(p, "fence")]
    found = []
    for product in (*model.catalogue.products("IfcRailing"), *named):
        box = model.scene.box(product)
        if box is not None and ground and abs(box[0, 2] - ground.z) <= 2 * AT_GRADE:
            mesh = model.scene.mesh(product)
            plan = mesh.footprint if mesh else shapely.box(*box[0, :2], *box[1, :2])
            found.append((plan, box[0, 2] - CUT_HEIGHT, box[1, 2]))
    return found


def _is_garden_door(door: Aperture) -> bool:
    """By its name, or the rooms that it joins. A garden may be fenced, and the door locked."""
    if is_named(door.product, "garden_door"):
        return True
    uses = {use for room in door.rooms if room for use in room.element.uses}
    if uses & CIRCULATION:
        return False
    return bool(uses & _PRIVATE or door.element.traits.get("sliding"))
