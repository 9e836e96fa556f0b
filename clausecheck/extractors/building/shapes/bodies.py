"""Each product's own body, in world metres."""

import ifcopenshell.geom
import ifcopenshell.util.placement
import numpy as np

from clausecheck.extractors.building.files.products import Product
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh


class Bodies:
    def __init__(self) -> None:
        self.failures: dict[Product, str] = {}
        self._meshes: dict[Product, Mesh | None] = {}

    def has_body(self, product: Product) -> bool:
        shape = product.entity.Representation
        return bool(shape) and any(
            each.RepresentationIdentifier in ("Body", "Facetation", None)
            for each in shape.Representations
        )

    def frame(self, product: Product) -> Floats:
        matrix = ifcopenshell.util.placement.get_local_placement(product.entity.ObjectPlacement)
        matrix[:3, 3] *= product.source.scale
        return matrix

    def box(self, product: Product) -> Floats:
        mesh = self.mesh(product)
        origin = self.frame(product)[:3, 3]
        return np.array([mesh.low, mesh.high] if mesh else [origin - 1, origin + 1])

    def mesh(self, product: Product) -> Mesh | None:
        if product not in self._meshes:
            try:
                shape = ifcopenshell.geom.create_shape(ifcopenshell.geom.settings(), product.entity)
                points = np.array(shape.geometry.verts).reshape(-1, 3)
                triangles = points[np.array(shape.geometry.faces).reshape(-1, 3)]
                self._meshes[product] = Mesh.of(triangles).transformed(self.frame(product))
            except (RuntimeError, IndexError) as error:
                self._meshes[product] = None
                self.failures[product] = str(error)
        return self._meshes[product]
