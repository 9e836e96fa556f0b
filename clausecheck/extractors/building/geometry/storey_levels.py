"""The height of each storey in the world."""

from collections import defaultdict
from statistics import median_low

from clausecheck.extractors.building.geometry.scene import Scene
from clausecheck.extractors.building.ifc.products import Product

_SAME = 0.02
_NEAR = 1.0
_STANDING = ("IfcSpace", "IfcDoor", "IfcWall")
"""What stands on a storey's floor, the most telling first."""


def storey_levels(scene: Scene) -> dict[Product, float]:
    """Their placements; but storeys that are placed at one height lie where their contents do.

    `Elevation` is often stale or copied, so it only serves where the contents agree, or are none.
    Call it through `scene.shared`.
    """
    storeys = scene.catalogue.products("IfcBuildingStorey")
    placed = {storey: float(scene.frame(storey)[2, 3]) for storey in storeys}
    levels = dict(placed)
    for storey, z in placed.items():
        others = [placed[each] for each in storeys if each.source is storey.source]
        if sum(abs(level - z) < _SAME for level in others) < 2:
            continue
        stated = stated_elevation(storey)
        guesses = [z] if stated is None else [z + stated, z]
        if bases := scene.shared(_bases).get(storey):
            base = median_low(bases)
            levels[storey] = next((each for each in guesses if abs(each - base) <= _NEAR), base)
        elif max(others) - min(others) < _SAME:
            levels[storey] = guesses[0]
    return levels


def stated_elevation(storey: Product) -> float | None:
    stated = storey.entity.Elevation
    return stated * storey.source.scale if isinstance(stated, float) else None


def _bases(scene: Scene) -> dict[Product | None, list[float]]:
    found: dict[Product | None, list[float]] = {}
    for ifc_class in _STANDING:
        bases = defaultdict(list)
        for product in scene.catalogue.products(ifc_class):
            if mesh := scene.mesh(product):
                bases[scene.catalogue.storey(product)].append(float(mesh.low[2]))
        found = bases | found
    return found
