"""The rooms that a stair, ramp or railing is in, and whether it is out of doors."""

import numpy as np

from clausecheck.extractors.building.fieldbook import Fieldbook
from clausecheck.extractors.building.files.products import Product
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.rooms.inventory import settle
from clausecheck.extractors.building.rooms.spaces import Rooms
from clausecheck.extractors.building.stored.lookup import stored_flag
from clausecheck.reasoning.elements import Element

_WAIST = np.array([0.0, 0.0, 0.8])


def locate(book: Fieldbook, element: Element, places: list[Floats], whole: Product) -> None:
    """`places` lie on the walking surface. A stored `IsExternal` of false is often a default."""
    rooms = book.shared(Rooms).at(np.array(places) + _WAIST)
    if inside := [room.element for room in rooms if room]:
        book.relate(element, "space", [room.guid for room in inside])
    answers = {room.traits.get("external") for room in inside}
    stated = stored_flag(book, whole, "IsExternal")
    if answers in ({True}, {False}):
        settle(element, external=None if stated and False in answers else answers.pop())
    elif stated or (inside and stated is False):
        settle(element, external=stated)
