"""Which of a product's representations show its material. All do, unless known not to."""

from ifcopenshell import entity_instance

from clausecheck.extractors.building.ifc.products import attribute

_OUTLINES = ("box", "body", "axis", "footprint")
"""What shows roughly where a product without solids is, best first."""
_IMMATERIAL = (
    *("annotation", "axis", "boundary", "box", "clearance", "cog", "footprint", "lighting"),
    *("plan", "profile", "survey", "walkingline"),
)
_STAND_INS = ("body-fallback", "facetation", "reference", "surface")
"""Other versions of the body, best first. The Reference View calls an opening's "Reference"."""
_DRAWN_VIEWS = ("PLAN_VIEW", "REFLECTED_PLAN_VIEW", "SECTION_VIEW", "ELEVATION_VIEW")
_NOT_SOLID = (
    *("IfcCurve", "IfcPoint", "IfcPlacement", "IfcDirection", "IfcVector", "IfcBoundingBox"),
    *("IfcVertex", "IfcEdge", "IfcPath", "IfcLoop", "IfcSegment"),
    *("IfcAnnotationFillArea", "IfcTextLiteral", "IfcLightSource", "IfcStyledItem"),
)


def body_items(product: entity_instance) -> list[entity_instance]:
    """The solids and surfaces of all its bodies."""
    ranked: dict[tuple[bool, int], list[entity_instance]] = {}
    for name, each in _named(product):
        if name not in _IMMATERIAL and (items := solid_items(each)):
            view = each.ContextOfItems and attribute(each.ContextOfItems, "TargetView")
            rank = _STAND_INS.index(name) if name in _STAND_INS else -1
            ranked.setdefault((view in _DRAWN_VIEWS, rank), []).extend(items)
    return list(dict.fromkeys(ranked[min(ranked)])) if ranked else []


def outline_items(product: entity_instance) -> list[entity_instance]:
    """Its bounding box, wire frame, axis or footprint."""
    named = _named(product)
    found = (each.Items for best in _OUTLINES for name, each in named if name == best)
    return list(next(filter(None, found), ()))


def is_only_a_reference(opening: entity_instance) -> bool:
    """Such an opening marks a hole that its host's shape already has, and cuts nothing."""
    return {name for name, each in _named(opening) if solid_items(each)} == {"reference"}


def solid_items(representation: entity_instance) -> list[entity_instance]:
    """Without the curves and points that some bodies carry."""
    return [
        member
        for item in representation.Items or ()
        for member in (item.Elements if item.is_a("IfcGeometricSet") else (item,))
        if _is_solid(member)
    ]


def _is_solid(item: entity_instance) -> bool:
    if item.is_a() == "IfcMappedItem":
        return bool(solid_items(item.MappingSource.MappedRepresentation))
    return item.is_a("IfcSolidModel") or not any(map(item.is_a, _NOT_SOLID))


def _named(product: entity_instance) -> list[tuple[str, entity_instance]]:
    shape = attribute(product, "Representation")
    return [
        ((each.RepresentationIdentifier or "").lower(), each)
        for each in (shape.Representations or () if shape else ())
    ]
