"""What the model says of an element: its mark on the drawings, its whole, and who may use it."""

from clausecheck.extractors.building.ifc.lookup import spellings, stored_flag, stored_values
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.reasoning.elements import Whole


def label_elements(model: Model) -> None:
    """Call it when every element is listed."""
    for guid, product in model.products.items():
        element = model.elements[guid]
        if product.is_a("IfcElement"):
            element.mark = _mark(model, product) or element.tag
            if whole := model.catalogue.whole(product):
                element.whole = Whole(whole.guid, whole.name, whole.type_name, _mark(model, whole))
    for trait in filter(model.wants_any, ("accessible", "public")):
        _settle_stated(model, trait)


def _mark(model: Model, product: Product) -> str:
    """Exporters write a property's own name where it was left empty."""
    own = (each for each in stored_values(model, product, *spellings("mark")) if not each.on_type)
    return next((text for each in own if (text := str(each.value).strip()) != each.name), "")


def _settle_stated(model: Model, trait: str) -> None:
    """Where it is true of none of its class, false is only the exporter's default."""
    flags = {p: stored_flag(model, p, *spellings(trait)) for p in model.products.values()}
    stated = {product.ifc_class for product, flag in flags.items() if flag}
    for product, flag in flags.items():
        if flag is not None and product.ifc_class in stated:
            model.elements[product.guid].traits[trait] = flag
