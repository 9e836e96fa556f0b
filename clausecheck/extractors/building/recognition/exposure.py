"""Which doors and windows face the open air, and which doors are exits."""

from enum import Enum, auto

import numpy as np

from clausecheck.extractors.building.geometry.scene import FLOORS
from clausecheck.extractors.building.ifc.lookup import is_named, spellings, stored_flag
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.apertures import (
    PROBES,
    Aperture,
    find_doors,
    find_windows,
)
from clausecheck.extractors.building.recognition.barriers import Levels
from clausecheck.extractors.building.recognition.inventory import listed, operation, settle
from clausecheck.extractors.building.recognition.spaces import Room
from clausecheck.extractors.building.recognition.storeys import ground_storey
from clausecheck.extractors.building.stages import Stage

AT_GRADE = 1.2
"""A door within this of the ground floor's level opens onto the ground or a few steps."""
_PAST_THE_EAVES = 1.2
_SKY = 300.0
_LOWEST_DOORWAY = 1.7
_CIRCULATION = frozenset({"corridor", "lobby", "stair"})
_PRIVATE = frozenset({"living", "dining", "bedroom", "kitchen", "bathroom", "outdoor"})


class Way(Enum):
    """Whether one gets out of the building through a door."""

    EXIT = auto()
    POSSIBLE_EXIT = auto()
    NO_EXIT = auto()


def external_doors(model: Model) -> dict[Product, bool | None]:
    return _externals(model, "door", model.shared(find_doors))


def external_windows(model: Model) -> dict[Product, bool | None]:
    return _externals(model, "window", model.shared(find_windows))


def door_ways(model: Model) -> dict[Product, Way]:
    doors, ground = model.shared(find_doors), model.shared(ground_storey)
    ways = {}
    undeclared = []
    for product, external in model.shared(external_doors).items():
        door, declared = doors.get(product), _declared_exit(model, product)
        at_grade = bool(door and ground and abs(door.box[0, 2] - ground.z) <= AT_GRADE)
        overhead = operation(product) == "ROLLINGUP" or is_named(product, "overhead")
        if external and door and is_doorway(door) and (declared or (at_grade and not overhead)):
            ways[product] = Way.EXIT
            undeclared += [] if declared else [door]
        elif external is False and not declared:
            ways[product] = Way.NO_EXIT
        else:
            ways[product] = Way.POSSIBLE_EXIT
    ways |= {door.product: Way.POSSIBLE_EXIT for door in _into_courtyards(model, undeclared)}
    garden = {door.product: Way.POSSIBLE_EXIT for door in undeclared if _is_garden_door(door)}
    entrances = (p for p, way in ways.items() if way is Way.EXIT and p not in garden)
    # Where they are the only doors that lead out of a room, one of them must be the way out.
    return ways | garden if any(any(doors[each].rooms) for each in entrances) else ways


def _into_courtyards(model: Model, doors: list[Aperture]) -> list[Aperture]:
    """Those whose side under the open sky has walls all round it."""
    return [
        door
        for door, sky in zip(doors, _open_skies(model, doors), strict=True)
        if (outside := sky & [not room or room.outdoor for room in door.rooms]).sum() == 1
        and model.shared(Levels).at(door.box[0, 2]).encloses(door.beside(PROBES[-1], 0))[outside][0]
    ]


def _is_garden_door(door: Aperture) -> bool:
    """By its name, or the rooms that it joins. A garden may be fenced, and the door locked."""
    if is_named(door.product, "garden_door"):
        return True
    uses = {use for room in door.rooms if room for use in room.element.uses}
    if uses & _CIRCULATION:
        return False
    return bool(uses & _PRIVATE or door.element.traits.get("sliding"))


def _open_skies(model: Model, apertures: list[Aperture]) -> np.ndarray:
    """For both sides of each, whether nothing is over it."""
    points = [each.beside(_PAST_THE_EAVES, each.box[1, 2]) for each in apertures]
    hits = model.scene.cast(np.array(points).reshape(-1, 3), _SKY, FLOORS)
    return (np.isnan(hits.z) & ~hits.doubtful).reshape(-1, 2)


def _declared_exit(model: Model, door: Product) -> bool:
    """False is the default of several exporters, and says nothing."""
    return stored_flag(model, door, *spellings("fire_exit")) or is_named(door, "emergency_exit")


def is_doorway(door: Aperture) -> bool:
    """Whether one walks through it upright."""
    tall = np.ptp(door.box[:, 2]) >= _LOWEST_DOORWAY
    return door.upright and bool(tall) and not door.element.traits.get("hatch")


def _externals(
    model: Model, kind: str, apertures: dict[Product, Aperture]
) -> dict[Product, bool | None]:
    upright = [each for each in apertures.values() if each.upright and None in each.rooms]
    skies = dict(zip(upright, _open_skies(model, upright), strict=True))
    found = {}
    for product, element in listed(model, kind):
        stated = stored_flag(model, product, "IsExternal")
        aperture = apertures.get(product)
        if not aperture:
            found[product] = stated
        elif not aperture.upright:
            found[product] = stated or (kind == "window") or None
        else:
            found[product] = _faces_outside(model, aperture, stated, skies.get(aperture))
        if (
            None not in (stated, found[product])
            and stated != found[product]
            and model.shared(_marks_external)
        ):
            detail = f"IsExternal is {stated}, but what lies on its two sides says otherwise"
            model.fault(element.guid, "A stored property contradicts the geometry", detail)
    return found


def _faces_outside(
    model: Model, aperture: Aperture, stated: bool | None, sky: np.ndarray | None
) -> bool | None:
    """`sky` says for each side whether nothing is over it. Many types default to internal."""
    indoor = [room for room in aperture.rooms if room and not room.outdoor]
    if len(indoor) == 2:
        return None if stated and not all(map(_known_indoor, indoor)) else False
    if any(room and room.outdoor for room in aperture.rooms):
        return True
    wall = stored_flag(model, aperture.host, "IsExternal") if aperture.host else None
    votes = {vote for vote in (stated, wall) if vote is not None and model.shared(_marks_external)}
    if votes == {True}:
        return True
    # One side open to the sky means nothing in a model that has no roofs.
    open_air = sky is not None and sky.sum() == 1 and not aperture.rooms[int(sky.argmax())]
    if votes == {False} and not open_air and not indoor:
        return False
    level = model.shared(Levels).at(aperture.box[0, 2])
    inside = level.encloses(aperture.beside(PROBES[-1], 0)) | [bool(r) for r in aperture.rooms]
    signs = int(open_air) + int(inside.sum() == 1)
    if signs > (votes == {False}):
        return True
    return False if not signs and True not in votes and (votes or inside.all()) else None


def _marks_external(model: Model) -> bool:
    """Where nothing at all is marked external, IsExternal is only a default."""
    products = model.catalogue.products("IfcDoor", "IfcWindow", "IfcWall")
    return any(stored_flag(model, product, "IsExternal") for product in products)


def _known_indoor(room: Room) -> bool:
    return room.element.traits.get("external") is False


def _run(model: Model) -> None:
    if model.wants("door.external", "door.exit", "door.hatch", "door.stall"):
        for product, external in model.shared(external_doors).items():
            settle(model.elements[product.guid], external=external)
        _settle_exits(model)
        for door in model.shared(find_doors).values():
            _settle_kind(door)
    if model.wants("window.external", "window.skylight"):
        for product, external in model.shared(external_windows).items():
            settle(model.elements[product.guid], external=external)
        for window in model.shared(find_windows).values():
            window.element.traits.setdefault("skylight", not window.upright)


def _settle_exits(model: Model) -> None:
    """One gets out by a garden door, but only a declared exit, or the only one, must be one."""
    ways = model.shared(door_ways)
    only = sum(way is not Way.NO_EXIT for way in ways.values()) == 1
    for product, way in ways.items():
        if _declared_exit(model, product) or (only and way is Way.EXIT):
            model.elements[product.guid].traits["exit"] = True
        elif way is Way.NO_EXIT and not _into_stair(model.shared(find_doors).get(product)):
            model.elements[product.guid].traits["exit"] = False


def _into_stair(door: Aperture | None) -> bool:
    """To many codes the door of a stair enclosure is an exit."""
    return door is not None and any(room and "stair" in room.element.uses for room in door.rooms)


def _settle_kind(door: Aperture) -> None:
    traits, (first, second) = door.element.traits, door.rooms
    if not door.upright:
        traits["hatch"] = True
    elif is_doorway(door) or traits.get("stall"):
        traits.setdefault("hatch", False)
    if traits.get("external") or (
        first is not second and is_doorway(door) and not _in_toilets(door)
    ):
        traits.setdefault("stall", False)


def _in_toilets(door: Aperture) -> bool:
    """Stalls are sometimes rooms of their own, entered from the washroom."""
    return all(not room or set(room.element.uses) <= {"toilet", "bathroom"} for room in door.rooms)


STAGE = Stage(_run, needs=(inventory.STAGE,))
