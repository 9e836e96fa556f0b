"""Which doors and windows face the open air."""

import numpy as np

from clausecheck.extractors.building.geometry.scene import FLOORS
from clausecheck.extractors.building.ifc.lookup import stored_flag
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
from clausecheck.extractors.building.recognition.inventory import listed, settle
from clausecheck.extractors.building.recognition.spaces import Room
from clausecheck.extractors.building.stages import Stage

_PAST_THE_EAVES = 1.2
_SKY = 300.0
_LOWEST_DOORWAY = 1.7


def external_doors(model: Model) -> dict[Product, bool | None]:
    return _externals(model, "door", model.shared(find_doors))


def external_windows(model: Model) -> dict[Product, bool | None]:
    return _externals(model, "window", model.shared(find_windows))


def open_skies(model: Model, apertures: list[Aperture]) -> np.ndarray:
    """For both sides of each, whether nothing is over it."""
    points = [each.beside(_PAST_THE_EAVES, each.box[1, 2]) for each in apertures]
    hits = model.scene.cast(np.array(points).reshape(-1, 3), _SKY, FLOORS)
    return (np.isnan(hits.z) & ~hits.doubtful).reshape(-1, 2)


def is_doorway(door: Aperture) -> bool:
    """Whether one walks through it upright."""
    tall = np.ptp(door.box[:, 2]) >= _LOWEST_DOORWAY
    return door.upright and bool(tall) and not door.element.traits.get("hatch")


def _externals(
    model: Model, kind: str, apertures: dict[Product, Aperture]
) -> dict[Product, bool | None]:
    upright = [each for each in apertures.values() if each.upright and None in each.rooms]
    skies = dict(zip(upright, open_skies(model, upright), strict=True))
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


def settle_doors(model: Model) -> None:
    """Says which doors are external, hatches or those of stalls. Call it through `shared`."""
    for product, external in model.shared(external_doors).items():
        settle(model.elements[product.guid], external=external)
    for door in model.shared(find_doors).values():
        _settle_kind(door)


def _run(model: Model) -> None:
    if model.wants("door.external", "door.hatch", "door.stall"):
        model.shared(settle_doors)
    if model.wants("window.external", "window.skylight"):
        for product, external in model.shared(external_windows).items():
            settle(model.elements[product.guid], external=external)
        for window in model.shared(find_windows).values():
            window.element.traits.setdefault("skylight", not window.upright)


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
