"""The outline in plan that a space may have in place of a body."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import GRID
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.ifc.shapes.curves import UnsupportedShapeError, curve_points
from clausecheck.extractors.building.ifc.shapes.placements import moved


def drawn_footprint(product: Product, frame: Floats) -> tuple[BaseGeometry, float] | None:
    """The area within its curves, and their height, in the world."""
    shape = product.entity.Representation
    curves = [
        curve
        for representation in (shape.Representations if shape else ())
        if (representation.RepresentationIdentifier or "").lower() == "footprint"
        for item in representation.Items
        for curve in (item.Elements if item.is_a("IfcGeometricSet") else (item,))
        if curve.is_a("IfcCurve")
    ]
    try:
        chains = [curve_points(curve, product.source) * product.source.scale for curve in curves]
    except UnsupportedShapeError:
        return None
    if not chains:
        return None
    chains = [moved(chain, frame) for chain in chains]
    lines = shapely.union_all([shapely.LineString(c[:, :2]) for c in chains], grid_size=GRID)
    return shapely.build_area(lines), float(np.concatenate(chains)[:, 2].min())
