"""Finds elements with IfcOpenShell's selector syntax, for the project file."""

from collections.abc import Sequence
from pathlib import Path

import ifcopenshell.util.selector
from lark.exceptions import LarkError

from clausecheck.extractors.building.ifc.opening import open_source
from clausecheck.extractors.building.ifc.products import Catalogue


def select(paths: Sequence[Path], query: str) -> list[str]:
    """The guids of the products that match, with their parts: a stair brings its flights."""
    catalogue = Catalogue([open_source(path) for path in paths])
    guids: set[str] = set()
    for source in catalogue.sources:
        try:
            matches = ifcopenshell.util.selector.filter_elements(source.ifc, query)
        except LarkError as error:
            cause = str(error).strip().splitlines()[0]
            raise ValueError(f"not an IfcOpenShell selector: {cause}") from error
        for entity in matches:
            if entity.is_a("IfcProduct"):
                product = catalogue.product(source, entity)
                guids.update(each.guid for each in (product, *catalogue.parts(product)))
    return sorted(guids)
