"""What is solid in a model. Everything is, unless it is listed here as immaterial."""

from enum import Enum, auto

from clausecheck.extractors.building.ifc.products import Catalogue, Product

DECK_CLASSES = ("IfcSlab", "IfcCovering", "IfcFooting", "IfcRoof", "IfcPavement")
WALKWAY_CLASSES = ("IfcStair", "IfcStairFlight", "IfcRamp", "IfcRampFlight")
_IMMATERIAL = ("IfcFeatureElementSubtraction", "IfcVirtualElement", "IfcSurfaceFeature")
_IMMATERIAL_TYPES = ("PROVISIONFORVOID", "PROVISIONFORSPACE", "TERRAIN")
"""Terrain is seldom cut out where the building stands."""


class Solid(Enum):
    STRUCTURE = auto()
    """Whatever is of no other sort: walls, beams, chimneys, trusses, ducts and pipes."""
    DECK = auto()
    """Floors, roofs, ceilings and other finishes."""
    WALKWAY = auto()
    RAILING = auto()
    JOINERY = auto()
    """Doors and windows, which may be drawn open."""
    FURNITURE = auto()
    """It may be moved."""
    EQUIPMENT = auto()
    """With proxies. The shape may include a clearance zone, or a lamp's cone of light."""


FIXED = (Solid.STRUCTURE, Solid.DECK, Solid.WALKWAY)
"""These prove a breach. The others only keep a clearance from passing."""
LOOSE = (Solid.RAILING, Solid.JOINERY, Solid.FURNITURE, Solid.EQUIPMENT)

_SORTS = (
    (Solid.STRUCTURE, ("IfcWall", "IfcFlowSegment", "IfcFlowFitting")),
    (Solid.DECK, DECK_CLASSES),
    (Solid.WALKWAY, WALKWAY_CLASSES),
    (Solid.RAILING, ("IfcRailing",)),
    (Solid.JOINERY, ("IfcDoor", "IfcWindow")),
    (Solid.FURNITURE, ("IfcFurnishingElement",)),
    (Solid.EQUIPMENT, ("IfcBuildingElementProxy", "IfcProxy", "IfcDistributionElement")),
    (Solid.EQUIPMENT, ("IfcTransportElement", "IfcGeographicElement")),
)
_UNTYPED_PARTS = ("IfcBuildingElementPart", "IfcBuildingElementProxy")


def sort_solids(catalogue: Catalogue) -> dict[Solid, list[Product]]:
    found: dict[Solid, list[Product]] = {sort: [] for sort in Solid}
    for product in catalogue.products("IfcElement", "IfcProxy"):
        if not product.is_a(*_IMMATERIAL):
            sort = _sort_in_assembly(catalogue, product)
            if sort is not Solid.EQUIPMENT or product.predefined_type not in _IMMATERIAL_TYPES:
                found[sort].append(product)
    return found


def _sort_in_assembly(catalogue: Catalogue, product: Product) -> Solid:
    """A stair's stringers are of the stair's sort, and a slab's layers of the slab's."""
    sort, whole = _sort(product), catalogue.whole(product)
    if whole is None or sort in (Solid.RAILING, Solid.JOINERY):
        return sort
    shared = _sort(whole) not in (Solid.STRUCTURE, Solid.DECK) or product.is_a(*_UNTYPED_PARTS)
    return _sort(whole) if shared else sort


def _sort(product: Product) -> Solid:
    return next((sort for sort, classes in _SORTS if product.is_a(*classes)), Solid.STRUCTURE)
