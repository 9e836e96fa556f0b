"""The rooms that a stair, ramp or railing is in, and whether it is out of doors."""

import numpy as np

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.ifc.lookup import stored_flag
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.inventory import settle
from clausecheck.extractors.building.recognition.spaces import Rooms
from clausecheck.reasoning.elements import Element

_WAIST = np.array([0.0, 0.0, 0.8])


def locate(model: Model, element: Element, places: list[Floats], whole: Product) -> None:
    """`places` lie on the walking surface. A stored `IsExternal` of false is often a default."""
    rooms = model.shared(Rooms).at(np.array(places) + _WAIST)
    if inside := [room.element for room in rooms if room]:
        model.relate(element, "space", [room.guid for room in inside])
    answers = {room.traits.get("external") for room in inside}
    stated = stored_flag(model, whole, "IsExternal")
    if answers in ({True}, {False}):
        settle(element, external=None if stated and False in answers else answers.pop())
    elif stated or (inside and stated is False):
        settle(element, external=stated)
