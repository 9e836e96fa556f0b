"""Lists the storeys from the lowest up, and the building."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.axes import main_normal
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.plans import hull_of
from clausecheck.extractors.building.geometry.scene import FAR_AWAY, FLOORS
from clausecheck.extractors.building.geometry.storey_levels import stated_elevation, storey_levels
from clausecheck.extractors.building.ifc.lookup import spellings, stored_flag
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.ifc.words import names_a
from clausecheck.extractors.building.model import Model
from clausecheck.reasoning.elements import Element

LOWEST_STOREY = 1.8
"""Levels closer than this are one storey: a sunken garage, a split level, a datum."""
_SAME = 0.02
GRADE_DOUBT = 1.0
"""How far the ground may lie below the ground floor, where the model shows no more."""
_STEPS = 0.6
_PAST_THE_EAVES, _SKY = 1.2, 300.0
_TERRAIN = ("IfcSite", "IfcGeographicElement")
_NO_POINTS = np.empty((0, 3))
_UNNAMED_BUILDING = "building"


@dataclass(eq=False)
class Storey:
    """`z` is its level in the world. `guids` are of all files."""

    element: Element
    building: int | None
    z: float
    guids: list[str] = field(default_factory=list)
    holds: dict[str, list[Product]] = field(default_factory=lambda: defaultdict(list))

    @property
    def occupied(self) -> bool:
        """Foundations, ceilings and roofs are given levels too, but no rooms or doors."""
        return bool(self.holds["door"] or self.holds["room"])


def find_storeys(model: Model) -> list[Storey]:
    """Another file's storey at the same height is the same storey."""
    storeys: list[Storey] = []
    merged: dict[str | None, Storey] = {}
    levels = model.scene.shared(storey_levels)
    for product, z in sorted(levels.items(), key=lambda item: item[1]):
        twins = (
            s for s in storeys[::-1] if model.products[s.element.guid].source is not product.source
        )
        storey = next((twin for twin in twins if abs(twin.z - z) < _SAME), None)
        if not storey:
            parents = [relation.RelatingObject for relation in product.entity.Decomposes]
            building = (
                parents[0].id() if any(parents[:1]) and len(model.catalogue.sources) == 1 else None
            )
            storey = Storey(model.add(product, ["storey"]), building, z)
            storeys.append(storey)
        storey.guids.append(product.guid)
        merged[product.guid] = storey
    for guid, element in model.elements.items():
        if holder := merged.get(element.storey):
            if model.wants_shapes and not {"door", "space"}.isdisjoint(element.kinds):
                holder = _standing_on(model, model.products[guid], holder, storeys)
                element.storey = (
                    element.storey if element.storey in holder.guids else holder.guids[0]
                )
            drawn = "space" in element.kinds and not element.traits.get("inferred")
            indoors = drawn and not element.traits.get("external")
            for kind in element.kinds + ("room",) * indoors:
                holder.holds[kind].append(model.products[guid])
    return storeys


def _standing_on(model: Model, product: Product, filed: Storey, storeys: list[Storey]) -> Storey:
    """The storey that a door or room is filed under, unless it plainly stands on another."""
    if (mesh := model.scene.mesh(product)) is None or abs(mesh.low[2] - filed.z) < LOWEST_STOREY:
        return filed
    nearest = min(storeys, key=lambda storey: abs(storey.z - mesh.low[2]))
    return nearest if abs(nearest.z - mesh.low[2]) <= _STEPS else filed


def ground_storey(model: Model) -> Storey | None:
    """The likeliest of `possible_grounds`."""
    return next(iter(model.shared(possible_grounds)), None)


def ground_levels(model: Model) -> tuple[float, float]:
    """The lowest and the highest level from which heights may count. The model must have a storey.

    On a slope, the ground falls to a lower storey's door, or as far as the terrain shows.
    """
    levels = [storey.z for storey in model.shared(possible_grounds)]
    lower = [s for s in model.shared(find_storeys) if s.z < min(levels) - GRADE_DOUBT]
    walk_outs = [storey.z for storey in lower if _has_external_door(model, storey)]
    return min(*levels, *walk_outs, _lowest_terrain(model) + GRADE_DOUBT), max(levels)


def _lowest_terrain(model: Model) -> float:
    """Round the building's walls; infinite where none is modelled."""
    scene = model.scene
    if not scene.between(-FAR_AWAY, FAR_AWAY, _TERRAIN):
        return np.inf
    walls = list(filter(None, map(scene.mesh, model.catalogue.products("IfcWall"))))
    if not walls:
        return np.inf
    points = np.concatenate([wall.points for wall in walls])
    around = hull_of(points).buffer(_PAST_THE_EAVES, join_style="mitre").simplify(_SAME)
    starts = at_height(shapely.get_coordinates(around), points[:, 2].max())
    return float(np.fmin.reduce(scene.cast(starts, -_SKY, _TERRAIN).z, initial=np.inf))


def possible_grounds(model: Model) -> list[Storey]:
    """The occupied storeys that may be the ground floor, the likeliest first.

    Its name or the entrance property may say. Otherwise it is at the building's datum, unless that
    is the level of the sea, or only other storeys have doors to the open air.
    """
    storeys = model.shared(find_storeys)
    occupied = [storey for storey in storeys if storey.occupied] or storeys
    occupied = [s for s in occupied if not names_a("basement", s.element.name)] or occupied
    named = [storey for storey in occupied if _is_called_ground(model, storey)]
    if len(named) == 1 or len(occupied) < 2:
        return named or occupied
    occupied = named or occupied
    entered = [storey for storey in occupied if _has_external_door(model, storey)]
    for datum in _datums(model):
        nearest = min(occupied, key=lambda storey: abs(storey.z - datum))
        if abs(nearest.z - datum) < LOWEST_STOREY:
            level = [s for s in entered if abs(s.z - nearest.z) < LOWEST_STOREY]
            return [nearest] if level or not entered else [entered[0], nearest]
    return entered[:2] or occupied


def _is_called_ground(model: Model, storey: Storey) -> bool:
    entrance = stored_flag(model, model.products[storey.element.guid], "EntranceLevel")
    return entrance or names_a("ground_floor", storey.element.name)


def _has_external_door(model: Model, storey: Storey) -> bool:
    """One that is said to be, or has a roof on one side and the sky on the other."""
    doors = storey.holds["door"]
    if any(stored_flag(model, door, "IsExternal") for door in doors):
        return True
    meshes = list(filter(None, map(model.scene.mesh, doors)))
    tops = np.array([(*mesh.points[:, :2].mean(axis=0), mesh.high[2]) for mesh in meshes])
    ways = np.array([main_normal(mesh, upright=True)[0] * _PAST_THE_EAVES for mesh in meshes])
    starts = np.stack([tops + ways, tops - ways], axis=1).reshape(-1, 3) if meshes else _NO_POINTS
    sky = np.isnan(model.scene.cast(starts, _SKY, FLOORS).z).reshape(-1, 2)
    return bool((sky.sum(axis=1) == 1).any())


def _datums(model: Model) -> Iterator[float]:
    """The building's own placement, then the level from which all stated elevations count."""
    for building in model.catalogue.products("IfcBuilding")[:1]:
        if building.entity.ObjectPlacement:
            yield float(model.scene.frame(building)[2, 3])
    levels = model.scene.shared(storey_levels).items()
    zeros = [z - stated for each, z in levels if (stated := stated_elevation(each)) is not None]
    yield zeros[0] if zeros and np.ptp(zeros) < _STEPS else 0.0


def whole_building(model: Model) -> Element:
    products = model.catalogue.products("IfcBuilding")
    if not products:
        element = Element(_UNNAMED_BUILDING, "IfcBuilding", ("building",))
        return model.elements.setdefault(element.guid, element)
    element = model.add(products[0], ["building"])
    # False is the default of several exporters, so only sprinklers that are stated count.
    if any(stored_flag(model, product, *spellings("sprinklers")) for product in products):
        element.traits["sprinklered"] = True
    return element


def file_under_storeys(model: Model) -> None:
    """Moves every element to its storey in the first file."""
    merged = {guid: each.element.guid for each in model.shared(find_storeys) for guid in each.guids}
    for element in model.elements.values():
        element.storey = merged.get(element.storey or "")
    model.shared(whole_building)
