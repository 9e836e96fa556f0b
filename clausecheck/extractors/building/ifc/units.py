"""The file's units of length and angle, checked against the sizes of what is drawn in it."""

import math
from statistics import median

import ifcopenshell
from ifcopenshell import entity_instance

from clausecheck.extractors.building.ifc.properties import assigned_units, unit_factor

_DOOR_HEIGHTS, _WALL_HEIGHTS = (1.6, 4.0), (1.8, 5.8)
"""In metres. Each range is too narrow to hold a size both as feet and as metres."""
_ABSURD = 20
"""No building is this many times too large or too small."""
_SAMPLE = 50


class UnitError(ValueError):
    """The message says why lengths cannot be read."""


def length_unit(ifc: ifcopenshell.file) -> tuple[float, str | None]:
    """Its metres, and a remark where the file declares several. The others are then struck out."""
    units = _declared(ifc, "LENGTHUNIT")
    if not units:
        raise UnitError("the model declares no unit of length")
    heights = _usual_heights(ifc)

    def fits(scale: float, slack: float) -> bool:
        return any(least / slack <= size * scale <= most * slack for size, (least, most) in heights)

    if len(units) == 1:
        (scale,) = units
        # One witness may mislead: a wall may be extruded across its thickness, or along its length.
        if len(heights) > 1 and not fits(scale, _ABSURD):
            door = f"its doors would be {heights[0][0] * scale:g} m high"
            raise UnitError(f"the model's unit of length is wrong: {door}")
        return scale, None
    named = " and ".join(f"{scale:g} m" for scale in units)
    fitting = [scale for scale in units if fits(scale, 1)]
    if len(fitting) != 1:
        raise UnitError(f"the model declares units of length of {named}; which it uses is unclear")
    _keep_only(ifc, units[fitting[0]])
    return fitting[0], f"{named}; its doors and walls show that it is drawn in {fitting[0]:g} m"


def angle_unit(ifc: ifcopenshell.file) -> float:
    """Its radians. Of several, degrees if an arc ends far beyond a full turn in radians."""
    units = _declared(ifc, "PLANEANGLEUNIT")
    if len(units) == 1:
        return next(iter(units))
    in_degrees = any(
        trim.is_a("IfcParameterValue") and abs(trim.wrappedValue) > 2 * math.tau
        for curve in ifc.by_type("IfcTrimmedCurve")
        if curve.BasisCurve and curve.BasisCurve.is_a("IfcConic")
        for trim in (*(curve.Trim1 or ()), *(curve.Trim2 or ()))
    )
    if not units:
        return math.radians(1) if in_degrees else 1.0
    radians = min(units) if in_degrees else max(units)
    _keep_only(ifc, units[radians])
    return radians


def _declared(ifc: ifcopenshell.file, unit_type: str) -> dict[float, entity_instance]:
    units = (unit for unit in assigned_units(ifc) if unit.UnitType == unit_type)
    return {factor: unit for unit in units if (factor := unit_factor(unit) or 0) > 0}


def _keep_only(ifc: ifcopenshell.file, kept: entity_instance) -> None:
    """So that properties and the geometry kernel use the same unit."""
    others = [unit for unit in assigned_units(ifc) if unit.UnitType != kept.UnitType]
    ifc.by_type("IfcProject")[0].UnitsInContext.Units = [*others, kept]


def _usual_heights(ifc: ifcopenshell.file) -> list[tuple[float, tuple[float, float]]]:
    """Of its doors, and of its walls and rooms: in the file's unit, and the usual in metres."""
    found = []
    for classes, usual in ((("IfcDoor",), _DOOR_HEIGHTS), (("IfcWall", "IfcSpace"), _WALL_HEIGHTS)):
        products = [product for name in classes for product in ifc.by_type(name)[:_SAMPLE]]
        if heights := [height for product in products if (height := _drawn_height(product))]:
            found.append((median(heights), usual))
    return found


def _drawn_height(product: entity_instance) -> float | None:
    """A door's stored height; of anything else, the depth of its tallest extrusion."""
    if product.is_a("IfcDoor"):
        return product.OverallHeight if isinstance(product.OverallHeight, float) else None
    shape = product.Representation
    bodies = shape.Representations if shape and shape.is_a("IfcProductRepresentation") else None
    depths = (
        item.Depth
        for body in bodies or ()
        if body.is_a("IfcRepresentation")
        for item in body.Items or ()
        if item.is_a("IfcExtrudedAreaSolid") and isinstance(item.Depth, float)
    )
    return max(depths, default=None)
