"""Each product's own body, in world metres. A mapped representation is built once."""

from dataclasses import dataclass
from itertools import product as combinations

import numpy as np
from ifcopenshell import entity_instance

from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.ifc.opening import MALFORMED, Source
from clausecheck.extractors.building.ifc.products import Catalogue, Product, attribute
from clausecheck.extractors.building.ifc.shapes.extents import rough_box
from clausecheck.extractors.building.ifc.shapes.items import item_solids
from clausecheck.extractors.building.ifc.shapes.kernel import Kernel, ShapeError
from clausecheck.extractors.building.ifc.shapes.object_placements import relative_placement
from clausecheck.extractors.building.ifc.shapes.placements import (
    IDENTITY,
    mapping_matrix,
    moved,
)
from clausecheck.extractors.building.ifc.shapes.sheets import with_sheets_joined

_BODY_NAMES = ("body", "facetation", "body-fallback", "reference", "model", "brep", "mesh", "")
"""Representation identifiers, best first. The Reference View calls an opening's "Reference"."""
_SOLID_CLASSES = (
    "IfcSolidModel",
    "IfcBooleanResult",
    "IfcTessellatedItem",
    "IfcFaceBasedSurfaceModel",
    "IfcShellBasedSurfaceModel",
    "IfcCsgPrimitive3D",
    "IfcSectionedSpine",
)
_SHEET_CLASSES = (
    "IfcFaceBasedSurfaceModel",
    "IfcShellBasedSurfaceModel",
    "IfcTriangulatedFaceSet",
    "IfcPolygonalFaceSet",
)
_FARTHEST = 1e9
_CORNERS = np.array(list(combinations((0, 1), repeat=3))), np.arange(3)


@dataclass(frozen=True, slots=True)
class _Piece:
    mesh: Mesh
    matrix: Floats


class Bodies:
    """`failures` holds the cause for each product whose shape was asked for and failed."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.failures: dict[Product, str] = {}
        self.kernel = Kernel()
        self._catalogue = catalogue
        self._items: dict[Product, list[entity_instance]] = {}
        self._placed: dict[Product, list[_Piece]] = {}
        self._meshes: dict[Product, Mesh | None] = {}
        self._boxes: dict[Product, Floats] = {}
        self._maps: dict[tuple[Source, int], list[_Piece] | ShapeError] = {}
        self._placements: dict[tuple[Source, int], Floats] = {}

    def has_body(self, product: Product) -> bool:
        return bool(self._body_items(product)) or product in self.failures

    def frame(self, product: Product) -> Floats:
        try:
            matrix = self._placement(product.entity.ObjectPlacement, product.source).copy()
        except MALFORMED:
            self.failures.setdefault(product, "its placement cannot be worked out")
            return IDENTITY
        matrix[:3, 3] *= product.source.scale
        return matrix

    def box(self, product: Product) -> Floats:
        if product not in self._boxes:
            boxes = [(np.array([p.mesh.low, p.mesh.high]), p.matrix) for p in self._pieces(product)]
            if not boxes:
                rough = rough_box(self._body_items(product), product.source)
                boxes = [(rough, self._to_world(product))]
            corners = np.concatenate([moved(box[_CORNERS], matrix) for box, matrix in boxes])
            self._boxes[product] = np.array([corners.min(axis=0), corners.max(axis=0)])
        return self._boxes[product]

    def mesh(self, product: Product) -> Mesh | None:
        if product not in self._meshes:
            placed = [piece.mesh.transformed(piece.matrix) for piece in self._pieces(product)]
            mesh = Mesh.joined(placed) if placed else None
            voids = self._voids(product) if mesh else []
            self._meshes[product] = mesh.with_voids(voids) if mesh and voids else mesh
        return self._meshes[product]

    def _voids(self, product: Product) -> list[Mesh]:
        """An opening in a whole goes through its parts too."""
        if product.is_a("IfcFeatureElement") or not product.is_a("IfcElement"):
            return []
        hosts = filter(None, (product, self._catalogue.whole(product)))
        openings = [
            self._catalogue.product(product.source, relation.RelatedOpeningElement)
            for host in hosts
            for relation in host.entity.HasOpenings
            if relation.RelatedOpeningElement and relation.RelatedOpeningElement.is_a("IfcElement")
        ]
        return [mesh for each in openings if self.has_body(each) and (mesh := self.mesh(each))]

    def _body_items(self, product: Product) -> list[entity_instance]:
        if product not in self._items:
            try:
                self._items[product] = _body_items(product.entity)
            except MALFORMED:
                self._items[product] = []
                self.failures[product] = "its representation is malformed"
        return self._items[product]

    def _to_world(self, product: Product) -> Floats:
        scale = product.source.scale
        return self.frame(product) * (scale, scale, scale, 1)

    def _pieces(self, product: Product) -> list[_Piece]:
        if product not in self._placed:
            matrix, pieces = self._to_world(product), []
            try:
                pieces = self._built(self._body_items(product), product.source)
            except ShapeError as error:
                self.failures[product] = str(error)
            except MALFORMED:
                self.failures[product] = "its representation is malformed"
            placed = [_Piece(piece.mesh, matrix @ piece.matrix) for piece in pieces]
            if not placed:
                self.failures.setdefault(product, "its shape has no volume")
            elif not all(np.abs(piece.matrix).max() < _FARTHEST for piece in placed):
                self.failures[product] = "it is placed impossibly far away"
                self._boxes[product] = np.zeros((2, 3))
            self._placed[product] = [] if product in self.failures else placed
        return self._placed[product]

    def _built(self, items: list[entity_instance], source: Source) -> list[_Piece]:
        pieces, solids = [], []
        for item in items:
            if item.is_a() == "IfcMappedItem":
                matrix = mapping_matrix(item)
                shared = self._mapped(item.MappingSource.MappedRepresentation, source)
                pieces += [_Piece(piece.mesh, matrix @ piece.matrix) for piece in shared]
            else:
                solids += item_solids(item, source, self.kernel)
        if solids:
            numbers = np.repeat(np.arange(len(solids)), [len(solid) for solid in solids])
            mesh = Mesh(np.concatenate(solids), numbers)
            if not np.abs(mesh.triangles).max() * source.scale < _FARTHEST:
                raise ShapeError("its shape is impossibly large")
            if len(solids) > 1 and any(item.is_a() in _SHEET_CLASSES for item in items):
                mesh = with_sheets_joined(mesh)
            pieces.append(_Piece(mesh, IDENTITY))
        return pieces

    def _mapped(self, representation: entity_instance, source: Source) -> list[_Piece]:
        key = (source, representation.id())
        if key not in self._maps:
            try:
                self._maps[key] = self._built(_solid_items(representation), source)
            except ShapeError as error:
                self._maps[key] = error
        if isinstance(pieces := self._maps[key], ShapeError):
            raise pieces
        return pieces

    def _placement(self, placement: entity_instance | None, source: Source) -> Floats:
        if placement is None:
            return IDENTITY
        key = (source, placement.id())
        if key not in self._placements:
            parent, matrix = relative_placement(placement, source)
            self._placements[key] = self._placement(parent, source) @ matrix
        return self._placements[key]


def _body_items(entity: entity_instance) -> list[entity_instance]:
    shape = attribute(entity, "Representation")
    named = [
        ((each.RepresentationIdentifier or "").lower(), each)
        for each in (shape.Representations or () if shape else ())
    ]
    candidates = (each for best in _BODY_NAMES for name, each in named if name == best)
    return next(filter(None, map(_solid_items, candidates)), [])


def _solid_items(representation: entity_instance) -> list[entity_instance]:
    """Without the curves and points that some bodies carry."""
    return [item for item in representation.Items or () if _is_solid(item)]


def _is_solid(item: entity_instance) -> bool:
    if item.is_a() == "IfcMappedItem":
        return any(map(_is_solid, item.MappingSource.MappedRepresentation.Items or ()))
    return any(map(item.is_a, _SOLID_CLASSES))
