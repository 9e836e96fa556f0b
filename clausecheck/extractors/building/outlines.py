"""Each element's outline in plan and its box, for the drawings of a report."""

from clausecheck.extractors.building.fieldbook import Fieldbook
from clausecheck.extractors.building.geometry.plans import hull_of, rings_of
from clausecheck.extractors.building.rooms.apertures import opening_and_host

_CUT_HEIGHT = 1.2


def draw_outlines(book: Fieldbook) -> None:
    """Fills in what the measuring modules have left blank."""
    for guid, product in book.products.items():
        element = book.elements[guid]
        if product.is_a("IfcDoor", "IfcWindow") and not book.scene.mesh(product):
            product = opening_and_host(book, product)[0] or product
        if not product.is_a("IfcElement", "IfcSpace") or not (mesh := book.scene.mesh(product)):
            continue
        element.bounds = element.bounds or tuple(
            round(x, 3) for x in (*mesh.low.tolist(), *mesh.high.tolist())
        )
        if element.outline:
            continue
        if product.is_a("IfcWall", "IfcCurtainWall"):
            area = mesh.section(min(mesh.low[2] + _CUT_HEIGHT, mesh.high[2] - 0.01))
        elif product.is_a("IfcSpace", "IfcSlab"):
            area = mesh.footprint
        else:
            area = hull_of(mesh.points)
        element.outline = rings_of(area)
