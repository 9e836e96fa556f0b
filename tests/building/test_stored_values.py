"""Which stored value counts, and in which unit."""

import pytest
from pytest import approx

from tests.building.plan_builder import Plan

BTU = 5.678263


def walled(**values):
    plan = Plan()
    wall = plan.wall(0, 0, 4, 0.2)
    plan.state([wall], **values)
    return plan, wall


def in_feet(plan):
    new = plan.file.create_entity
    assignment = plan.file.by_type("IfcUnitAssignment")[0]
    foot = new("IfcMeasureWithUnit", new("IfcRatioMeasure", 0.3048), assignment.Units[0])
    length = new("IfcDimensionalExponents", 1, 0, 0, 0, 0, 0, 0)
    assignment.Units = [new("IfcConversionBasedUnit", length, "LENGTHUNIT", "FOOT", foot)]


@pytest.mark.parametrize("own", ["N/A", "-/-/-", "see schedule", "Class 1", 0.0])
def test_an_occurrence_that_cannot_be_understood_hides_its_type(tmp_path, own):
    plan, wall = walled(FireRating=own)
    kind = plan.rooted("IfcWallType", Name="type")
    plan.rooted("IfcRelDefinesByType", RelatedObjects=[wall], RelatingType=kind)
    plan.state([kind], FireRating="120 min")
    found = plan.measure(tmp_path)["wall"]
    assert "wall.fire_rating" not in found.readings
    assert str(own) in found.gaps["wall.fire_rating"]


def test_a_value_within_a_complex_property(tmp_path):
    plan, _ = walled(FireRating="EI 45")
    group = plan.file.by_type("IfcPropertySet")[0]
    nested = plan.file.createIfcComplexProperty("Fire", None, "use", group.HasProperties)
    group.HasProperties = [nested]
    assert plan.measure(tmp_path).ends("wall", "wall.fire_rating") == (45, 45)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,25 W/(m²·K)", 0.25),
        ("0.25 W m-2 K-1", 0.25),
        ("U = 0.25", 0.25),
        ("0.05 BTU/(h·ft²·°F)", 0.05 * BTU),
        ("0.5 kcal/m²h°C", 0.5815),
        ("0.1 W/ft²K", 1.07639),
    ],
)
def test_a_u_value_in_the_unit_written_beside_it(tmp_path, text, value):
    found = walled(ThermalTransmittance=text)[0].measure(tmp_path)
    assert found.ends("wall", "wall.u_value") == approx((value, value), rel=1e-3)


@pytest.mark.parametrize("text", ["0.3 W/mK", "3.5 m²K/W"])
def test_a_conductivity_or_a_resistance_is_no_u_value(tmp_path, text):
    assert "wall.u_value" in walled(ThermalTransmittance=text)[0].measure(tmp_path)["wall"].gaps


def test_in_a_file_in_feet_only_a_typed_u_value_is_surely_si(tmp_path):
    plan, _ = walled(ThermalTransmittance=0.2)
    in_feet(plan)
    assert plan.measure(tmp_path).ends("wall", "wall.u_value") == approx((0.2, 0.2 * BTU), 1e-3)
    typed = plan.file.createIfcThermalTransmittanceMeasure(0.2)
    plan.file.by_type("IfcPropertySingleValue")[0].NominalValue = typed
    assert plan.measure(tmp_path).ends("wall", "wall.u_value") == (0.2, 0.2)


def test_a_room_is_loaded_with_its_peak(tmp_path):
    plan = Plan()
    plan.state([plan.space("room", 0, 0, 9, 9)], OccupancyNumber=12.0, OccupancyNumberPeak=30.0)
    assert plan.measure(tmp_path).ends("room", "space.occupant_load") == (30, 30)
