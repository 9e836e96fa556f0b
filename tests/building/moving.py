"""Turns, moves and mirrors a whole model, and compares what is measured in it."""

import math

import ifcopenshell
from pytest import approx

from clausecheck.extractors.building.survey import measure_building


def moved(path, target, turn=0.0, shift=(0.0, 0.0, 0.0), mirror=False):
    """`shift` is in the file's unit."""
    ifc = ifcopenshell.open(path)
    if mirror:
        _mirror(ifc)
    along = (math.cos(math.radians(turn)), math.sin(math.radians(turn)), 0.0)
    roots = [each for each in ifc.by_type("IfcLocalPlacement") if not each.PlacementRelTo]
    base = ifc.createIfcLocalPlacement(None, _axes(ifc, shift, (0, 0, 1), along))
    for root in roots:
        root.PlacementRelTo = base
    ifc.write(str(target))
    return target


def _axes(ifc, origin, up, along):
    directions = (ifc.createIfcDirection([float(n) for n in each]) for each in (up, along))
    return ifc.createIfcAxis2Placement3D(
        ifc.createIfcCartesianPoint([float(n) for n in origin]), *directions
    )


def _mirror(ifc):
    """A placement cannot mirror, so each shape is mirrored within its own, reflected placement."""
    for placement in ifc.by_type("IfcLocalPlacement"):
        old = placement.RelativePlacement
        x, y, z = old.Location.Coordinates
        up = old.Axis.DirectionRatios if old.Axis else (0, 0, 1)
        along = (*old.RefDirection.DirectionRatios, 0) if old.RefDirection else (1, 0, 0)
        placement.RelativePlacement = _axes(
            ifc, (-x, y, z), (-up[0], *up[1:]), (along[0], -along[1], -along[2])
        )
    origin = _axes(ifc, (0, 0, 0), (0, 0, 1), (1, 0, 0))
    flip = ifc.createIfcCartesianTransformationOperator3D(
        ifc.createIfcDirection((-1.0, 0.0, 0.0)), None, origin.Location
    )
    for shape in ifc.by_type("IfcProductDefinitionShape"):
        shape.Representations = [
            ifc.createIfcShapeRepresentation(
                each.ContextOfItems,
                each.RepresentationIdentifier,
                "MappedRepresentation",
                [ifc.createIfcMappedItem(ifc.createIfcRepresentationMap(origin, each), flip)],
            )
            for each in shape.Representations
        ]
    doors = ["IfcDoorStyle"] if ifc.schema == "IFC2X3" else ["IfcDoor", "IfcDoorType"]
    for door in (each for name in doors for each in ifc.by_type(name)):
        way, _, hand = (door.OperationType or "").rpartition("_")
        if other := {"LEFT": "RIGHT", "RIGHT": "LEFT"}.get(hand):
            door.OperationType = f"{way}_{other}"


def findings(path):
    """All that outcomes depend on. Edges are left out: they are numbered as they are met."""
    found = {}
    for guid, element in measure_building([path], drawings=False).elements.items():
        if "edge" not in element.kinds + element.possible_kinds:
            found[guid, "is"] = (
                element.kinds,
                element.possible_kinds,
                element.traits,
                element.uses,
            )
            for measure, readings in element.readings.items():
                lows, highs = zip(*((each.low, each.high) for each in readings), strict=True)
                found[guid, measure] = (*_extremes(lows, -math.inf), *_extremes(highs, math.inf))
    return found


def _extremes(ends, for_open):
    ends = [for_open if end is None else end for end in ends]
    return min(ends), max(ends)


def differences(first, second, within=0.005):
    return {
        key: (first.get(key), second.get(key))
        for key in first.keys() | second.keys()
        if first.get(key)
        != (
            second.get(key) if key[1] == "is" else approx(second.get(key, ()), abs=within, rel=1e-3)
        )
    }
