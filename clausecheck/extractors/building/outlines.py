"""Each element's outline in plan and its box, for the drawings of a report."""

from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.geometry.plans import hull_of, rings_of
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import opening_and_host
from clausecheck.reasoning.elements import Element

_CUT_HEIGHT = 1.2
_UNDER_TOP = 0.01


def draw_outlines(model: Model) -> None:
    """Fills in what the measuring modules have left blank."""
    for guid, product in model.products.items():
        if product.is_a("IfcElement", "IfcSpace"):
            with model.attempt(product):
                if mesh := model.scene.mesh(product) or _hole_for(model, product):
                    _draw(model.elements[guid], product, mesh)


def _hole_for(model: Model, product: Product) -> Mesh | None:
    """A door or window with no shape is drawn as its opening."""
    opening = opening_and_host(model, product)[0] if product.is_a("IfcDoor", "IfcWindow") else None
    return model.scene.mesh(opening) if opening else None


def _draw(element: Element, product: Product, mesh: Mesh) -> None:
    west, south, bottom = mesh.low.round(3).tolist()
    east, north, top = mesh.high.round(3).tolist()
    element.bounds = element.bounds or (west, south, bottom, east, north, top)
    if element.outline:
        return
    if product.is_a("IfcWall", "IfcCurtainWall"):
        area = mesh.section(min(bottom + _CUT_HEIGHT, top - _UNDER_TOP))
    elif product.is_a("IfcSpace", "IfcSlab"):
        area = mesh.footprint
    else:
        area = hull_of(mesh.points)
    element.outline = rings_of(area)
