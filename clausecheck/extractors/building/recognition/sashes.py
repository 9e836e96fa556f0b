"""How a window opens, as its panel properties or its name say."""

from enum import Enum, auto

from clausecheck.extractors.building.ifc.lookup import is_named
from clausecheck.extractors.building.ifc.products import Product, attribute, type_of


class Sash(Enum):
    FIXED = auto()
    SWINGING = auto()
    """Side-hung: it clears its whole frame."""
    SLIDING = auto()
    OTHER = auto()
    """Tilting, pivoting or unknown: how far it opens is not modelled."""


def sashes_of(window: Product) -> list[Sash]:
    """One for each panel that is declared; failing that, for the whole window, by its name."""
    kind = type_of(window.entity)
    groups = (kind and attribute(kind, "HasPropertySets")) or ()
    declared = [
        _sash(group.OperationType or "")
        for group in groups
        if group.is_a("IfcWindowPanelProperties")
    ]
    fixed, opening = is_named(window, "fixed_window"), is_named(window, "opening_window")
    if fixed and not opening:
        # Exporters write a side-hung panel for whatever they do not recognise.
        return [Sash.FIXED] if set(declared) <= {Sash.FIXED, Sash.OTHER} else [Sash.OTHER]
    if opening and set(declared) == {Sash.FIXED}:
        return [Sash.OTHER]
    return declared or [Sash.OTHER]


def _sash(operation: str) -> Sash:
    if operation.startswith(("SIDEHUNG", "TILTANDTURN")):
        return Sash.SWINGING
    if operation.startswith("SLIDING"):
        return Sash.SLIDING
    return Sash.FIXED if operation == "FIXEDCASEMENT" else Sash.OTHER
