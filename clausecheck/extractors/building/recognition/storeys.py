"""Lists the storeys from the lowest up, and the building."""

from collections import defaultdict
from dataclasses import dataclass, field

from clausecheck.extractors.building.ifc.lookup import spellings, stored_flag
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.reasoning.elements import Element

LOWEST_STOREY = 1.8
"""Levels closer than this are one storey: a sunken garage, a split level, a datum."""
_SAME = 0.02
GRADE_DOUBT = 1.0
"""How far the ground may lie below the ground floor. Terrain is not read."""
_UNNAMED_BUILDING = "building"


@dataclass(eq=False)
class Storey:
    """`elevation` is above the building's datum, `z` in the world. `guids` are of all files."""

    element: Element
    building: int | None
    elevation: float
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
    products = model.catalogue.products("IfcBuildingStorey")
    for product, (elevation, z) in sorted(
        _levels(model, products).items(), key=lambda item: item[1][1]
    ):
        twins = (
            s for s in storeys[::-1] if model.products[s.element.guid].source is not product.source
        )
        storey = next((twin for twin in twins if abs(twin.z - z) < _SAME), None)
        if not storey:
            parents = [relation.RelatingObject for relation in product.entity.Decomposes]
            building = (
                parents[0].id() if any(parents[:1]) and len(model.catalogue.sources) == 1 else None
            )
            storey = Storey(model.add(product, ["storey"]), building, elevation, z)
            storeys.append(storey)
        storey.guids.append(product.guid)
        merged[product.guid] = storey
    for guid, element in model.elements.items():
        if holder := merged.get(element.storey):
            drawn = "space" in element.kinds and not element.traits.get("inferred")
            indoors = drawn and not element.traits.get("external")
            for kind in element.kinds + ("room",) * indoors:
                holder.holds[kind].append(model.products[guid])
    return storeys


def _levels(model: Model, products: list[Product]) -> dict[Product, tuple[float, float]]:
    """Placements are followed, unless a file leaves all of them at one height."""
    placed = {product: float(model.scene.frame(product)[2, 3]) for product in products}
    levels = {}
    datum = _datum(model, placed)
    for product, z in placed.items():
        stated = product.entity.Elevation
        elevation = stated * product.source.scale if isinstance(stated, float) else z - datum
        siblings = [level for other, level in placed.items() if other.source is product.source]
        unplaced = len(siblings) > 1 and max(siblings) - min(siblings) < _SAME
        levels[product] = (elevation, z + elevation if unplaced and stated is not None else z)
    return levels


def _datum(model: Model, placed: dict[Product, float]) -> float:
    """The height in the world from which elevations count, for storeys that state none."""
    for product, z in placed.items():
        if isinstance(stated := product.entity.Elevation, float):
            return z - stated * product.source.scale
    buildings = model.catalogue.products("IfcBuilding")
    return float(model.scene.frame(buildings[0])[2, 3]) if buildings else 0.0


def ground_storey(model: Model) -> Storey | None:
    """The occupied storey nearest the datum, which is where nearly all authors put the ground."""
    storeys = model.shared(find_storeys)
    occupied = [storey for storey in storeys if storey.occupied] or storeys
    return min(occupied, key=lambda storey: abs(storey.elevation), default=None)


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
