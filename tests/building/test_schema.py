"""What the IFC schema allows, and what damaged or federated files do."""

import math
import re

import pytest
from pytest import approx

from clausecheck.errors import InputError
from clausecheck.extractors.building.ifc.shapes import items
from clausecheck.extractors.building.measures import fabric
from clausecheck.extractors.building.survey import measure_building
from tests.building.plan_builder import Measured, rectangle
from tests.building.stair_builder import Works, treads

BEAM = (0.3, -1, 0.5, 2)
UNDER_BEAM = 2.0 - 0.18 * (1 + 0.5 / 0.28)
"""From the nosing line at the beam's far edge to its soffit at 2 m."""


def stairway(schema="IFC4"):
    works = Works(schema)
    works.floor((-2, -2, 8, 4))
    works.floor((-2, -2, 8, 4), top=5.2, name="roof")
    works.add("IfcStair", "stair", treads(6, 0.18, 0.28, 1))
    return works


def headroom(found):
    return found.ends("stair", "stair.headroom")


def with_beam(works):
    return works.block("IfcBeam", "beam", BEAM, 2.0, 2.3)


def round_room(works, curve):
    new = works.file.create_entity
    profile = new("IfcArbitraryClosedProfileDef", "AREA", None, curve)
    solid = new("IfcExtrudedAreaSolid", profile, works.axes(), works.direction(0, 0, 1), 3.0)
    works.shaped("IfcSpace", "room", [solid])


def arc(works, basis, start, end):
    new = works.file.create_entity
    trims = ([new("IfcParameterValue", float(each))] for each in (start, end))
    return new("IfcTrimmedCurve", basis, *trims, True, "PARAMETER")


@pytest.mark.parametrize("degree", [0.017453293, 0.0174533, 0.01745, None])
@pytest.mark.parametrize("twice", [False, True])
def test_a_circle_trimmed_to_a_full_turn(tmp_path, degree, twice):
    works = Works()
    new = works.file.create_entity
    if degree:
        radian = new("IfcSIUnit", None, "PLANEANGLEUNIT", None, "RADIAN")
        factor = new("IfcMeasureWithUnit", new("IfcRatioMeasure", degree), radian)
        none = new("IfcDimensionalExponents", *[0] * 7)
        unit = new("IfcConversionBasedUnit", none, "PLANEANGLEUNIT", "DEGREE", factor)
        works.file.by_type("IfcUnitAssignment")[0].Units += (unit,)
    circle = new("IfcCircle", new("IfcAxis2Placement2D", works.point(0, 0)), 3.0)
    curve = arc(works, circle, 0, 360)
    round_room(works, arc(works, curve, 0, 360) if twice else curve)
    area = works.measure(tmp_path).ends("room", "space.floor_area")
    assert area == approx((9 * math.pi,) * 2, abs=0.03)


def test_a_first_axis_along_minus_x_alone_is_a_mirror(tmp_path):
    works = stairway()
    new = works.file.create_entity
    solid = works.prism(rectangle(-0.5, 0.2, -0.3, 2), 2.0, 2.3)
    shape = new("IfcShapeRepresentation", works.context, "Body", "SweptSolid", [solid])
    mirror = new(
        "IfcCartesianTransformationOperator3D",
        works.direction(-1, 0, 0),
        None,
        works.point(0, 0, 0),
    )
    mapped = new("IfcMappedItem", new("IfcRepresentationMap", works.axes(), shape), mirror)
    works.shaped("IfcBeam", "beam", [mapped])
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM,) * 2, abs=0.003)


def test_a_face_set_of_the_first_ifc4_has_normals_where_later_ones_have_point_numbers(tmp_path):
    works = stairway()
    new = works.file.create_entity
    points = new("IfcCartesianPointList3D", [(*xy, 2.0) for xy in rectangle(0.3, -1.0, 0.5, 2.0)])
    faces = new("IfcTriangulatedFaceSet", points, None, False, [(1, 2, 3), (1, 3, 4)], [7])
    works.shaped("IfcCovering", "soffit", [faces])
    path = works.write(tmp_path / "model.ifc")
    path.write_text(path.read_text().replace(",(7));", ",((1,1,1),(1,1,1)));"))
    assert headroom(Measured(measure_building([path]))) == approx((UNDER_BEAM,) * 2, abs=0.003)


def test_a_beam_placed_along_a_bent_line(tmp_path):
    works = stairway("IFC4X3_ADD2")
    new = works.file.create_entity
    line = new("IfcPolyline", [works.point(*xy, 0) for xy in ((-4.0, -5), (0.9, -5), (0.9, 5))])
    place = new("IfcPointByDistanceExpression", new("IfcLengthMeasure", 9.9), 0.5, 2.0, None, line)
    beam = works.block("IfcBeam", "beam", (-1, -0.1, 2, 0.1), 0, 0.3)
    beam.ObjectPlacement = new("IfcLinearPlacement", None, new("IfcAxis2PlacementLinear", place))
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM,) * 2, abs=0.003)


@pytest.mark.parametrize(("identifier", "cuts"), [("Body", True), ("Reference", False)])
def test_a_reference_opening_cuts_nothing(tmp_path, identifier, cuts):
    works = stairway()
    opening = works.block("IfcOpeningElement", "opening", (0, -2, 1, 3), 1.9, 2.4)
    opening.Representation.Representations[0].RepresentationIdentifier = identifier
    works.rooted(
        "IfcRelVoidsElement",
        RelatingBuildingElement=with_beam(works),
        RelatedOpeningElement=opening,
    )
    assert (headroom(works.measure(tmp_path))[0] > 3) is cuts


@pytest.mark.parametrize("identifier", ["Tessellation", "Solid", None, "Body-FallBack"])
def test_a_body_under_any_name_is_solid(tmp_path, identifier):
    works = stairway()
    with_beam(works).Representation.Representations[0].RepresentationIdentifier = identifier
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM,) * 2, abs=0.003)


def test_all_the_bodies_of_a_room_count_and_its_clearance_does_not(tmp_path):
    works = Works()
    shape = works.space("room", 0, 0, 3, 2).Representation
    for identifier, box in (("Body", (3, 0, 5, 2)), ("Clearance", (5, 0, 9, 2))):
        solid = works.prism(rectangle(*box), 0, 3)
        shape.Representations += (
            works.file.createIfcShapeRepresentation(
                works.context, identifier, "SweptSolid", [solid]
            ),
        )
    assert works.measure(tmp_path).ends("room", "space.floor_area") == (10, 10)


def two_units(works, first):
    assignment = works.file.by_type("IfcUnitAssignment")[0]
    other = works.file.createIfcSIUnit(
        None, "LENGTHUNIT", "MILLI" * (works.scale == 1) or None, "METRE"
    )
    assignment.Units = [other, *assignment.Units] if first else [*assignment.Units, other]


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("millimetres", [False, True])
def test_of_two_units_of_length_the_one_that_gives_a_building_is_used(tmp_path, millimetres, first):
    works = Works(millimetres=millimetres)
    works.wall(0, 0, 4, 0.2)
    two_units(works, first)
    found = works.measure(tmp_path)
    assert found.ends("wall", "wall.height") == (3, 3)
    assert "several units of length" in found.faults[0].cause


def test_two_units_of_length_with_nothing_to_choose_by_are_refused(tmp_path):
    works = stairway()
    two_units(works, first=True)
    with pytest.raises(InputError, match=r"units of length of 0\.001 m and 1 m"):
        works.measure(tmp_path)


def test_millimetres_declared_as_metres_are_refused(tmp_path):
    works = Works(millimetres=True)
    works.door("door", works.wall(0, -0.1, 4, 0.1), 2, 0)
    works.file.by_type("IfcSIUnit")[0].Prefix = None
    with pytest.raises(InputError, match="doors would be 2100 m high"):
        works.measure(tmp_path)


def on_map(works, east, north, turn=0.0, grid="EPSG:25832"):
    new = works.file.create_entity
    crs = new("IfcProjectedCRS", grid, MapUnit=new("IfcSIUnit", None, "LENGTHUNIT", None, "METRE"))
    axis = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    new("IfcMapConversion", works.context, crs, east, north, 0.0, *axis)
    return works


def federated(tmp_path, first, second):
    second.count = 1000
    with_beam(second)
    paths = [first.write(tmp_path / "a.ifc"), second.write(tmp_path / "b.ifc")]
    return Measured(measure_building(paths))


@pytest.mark.parametrize("millimetres", [False, True])
def test_files_with_origins_of_their_own_meet_on_the_map(tmp_path, millimetres):
    # Drawn turned by 90° about (30, 0), which the conversion undoes.
    second = on_map(Works(millimetres=millimetres, turn=90, shift=(30, 0)), 4e5, 5e6 + 30, -90)
    found = federated(tmp_path, on_map(stairway(), 4e5, 5e6), second)
    assert headroom(found) == approx((UNDER_BEAM,) * 2, abs=0.003)


@pytest.mark.parametrize("shift", [(0, 0), (4e5, 5e6)], ids=["shared axes", "the map's axes"])
def test_a_file_without_a_conversion_is_put_where_it_meets_the_others(tmp_path, shift):
    found = federated(tmp_path, on_map(stairway(), 4e5, 5e6), Works(shift=shift))
    assert headroom(found) == approx((UNDER_BEAM,) * 2, abs=0.003)
    assert any("map conversion" in fault.cause for fault in found.faults)


def test_files_that_cannot_be_brought_together_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"b\.ifc: it lies 52 m from a\.ifc"):
        federated(tmp_path, stairway(), Works(shift=(60, 0)))
    with pytest.raises(InputError, match="different map grids"):
        federated(
            tmp_path, on_map(stairway(), 0.0, 0.0), on_map(Works(), 0.0, 0.0, 0, "EPSG:27700")
        )


def test_names_in_an_unknown_code_page_are_said_to_be_unread(tmp_path):
    path = stairway().write(tmp_path / "model.ifc")
    path.write_bytes(path.read_bytes().replace(b"'stair'", "'Лестница'".encode("cp1251")))
    (sentence,) = measure_building([path]).unread
    assert "UTF-8" in sentence


@pytest.mark.parametrize("error", [AttributeError, TypeError, NameError])
@pytest.mark.parametrize("place", [(items, "extrusion"), (fabric, "main_normal")])
def test_a_bug_of_ours_is_not_blamed_on_the_model(tmp_path, monkeypatch, error, place):
    def bug(*_, **__):
        raise error("ours")

    monkeypatch.setattr(*place, bug)
    works = Works()
    works.wall(0, 0, 4, 0.2)
    with pytest.raises(error, match="ours"):
        works.measure(tmp_path)


def test_no_missing_or_misdirected_reference_crashes_the_survey(tmp_path):
    works = Works()
    works.space("Office", 0, 0, 4, 3)
    door = works.door("door", works.wall(0, -0.2, 4, 0), 2, -0.1)
    works.state([door], FireRating="EI 30")
    path = works.write(tmp_path / "model.ifc")
    lines = path.read_text().splitlines()
    firsts = {line.partition("(")[0].partition("=")[2]: n for n, line in enumerate(lines)}
    measured = 0
    for number in firsts.values():
        for reference in re.finditer(r"(?<=[(,])#\d+(?=[,)])", lines[number]):
            spoilt = list(lines)
            spoilt[number] = lines[number].replace(reference[0], ("$", "#1")[measured % 2], 1)
            path.write_text("\n".join(spoilt))
            try:
                measured += bool(measure_building([path], drawings=False).elements)
            except InputError as refusal:
                assert re.search("unit|damaged", refusal.cause)
    assert measured > 25
