"""Dwellings, enclosures and the envelope."""

import pytest

from tests.building.plan_builder import Plan
from tests.building.test_escape import block
from tests.building.test_routes import wing

HOME = ("Living room", "Kitchen", "Bedroom")


def flats(count=2, uses=HOME):
    """North of a corridor, flats of three rooms in a row, each 3 × 4 m, entered by the first."""
    plan, length = Plan(), count * 9.6 - 0.2
    plan.slabs(-0.2, -0.2, length + 0.2, 6.4)
    outer = plan.shell(0, 0, length, 6.2)
    plan.door("street door", outer[2], -0.1, 1, turn=90)
    plan.space("Corridor", 0, 0, length, 2)
    plan.rooms = []
    for flat in range(count):
        west = 9.6 * flat
        front = plan.wall(west, 2, west + 9.4, 2.2, name=f"front {flat}")
        plan.door(f"entrance {flat}", front, west + 1.5, 2.1)
        plan.window(f"window {flat}", outer[1], west + 1.5, 6.3)
        if flat:
            plan.wall(west - 0.2, 2, west, 6.2, name=f"party wall {flat}")
        for number, use in enumerate(uses):
            x = west + 3.2 * number
            plan.rooms.append(plan.space(f"{use} {flat}", x, 2.2, x + 3, 6.2))
            if number:
                wall = plan.wall(x - 0.2, 2.2, x, 6.2, name=f"partition {flat}")
                plan.door(f"inner door {flat}", wall, x - 0.1, 4, turn=90)
    return plan


def rooms_of(model):
    return sorted(model.related(each.name, "space") for each in model.of_kind("dwelling"))


@pytest.mark.parametrize("count", [2, 3])
def test_the_rooms_behind_one_entrance_door_are_a_flat(tmp_path, count):
    model = flats(count).measure(tmp_path)
    assert rooms_of(model) == [sorted(f"{use} {n}" for use in HOME) for n in range(count)]
    (first,) = model.related("Bedroom 0", "dwelling")
    assert model.ends(first, "dwelling.floor_area") == pytest.approx((36, 37.6))
    assert model.ends(first, "dwelling.storey_count") == (1, 1)
    assert model.related(first, "door") == ["entrance 0"]
    assert model.related(first, "wall") == ["front 0", "party wall 1", "wall", "wall"]
    assert model.related("inner door 0", "dwelling") == model.related("window 0", "dwelling")
    assert len(model["party wall 1"].related["dwelling"]) == 2
    assert model["Corridor"].related["dwelling"] == model["street door"].related["dwelling"] == ()


def test_a_house_is_one_dwelling_with_its_hall(tmp_path):
    assert rooms_of(flats(1).measure(tmp_path)) == [
        ["Bedroom 0", "Corridor", "Kitchen 0", "Living room 0"]
    ]


@pytest.mark.parametrize("way", ["zone", "unit number"])
def test_rooms_without_names_are_a_flat_if_the_model_groups_them(tmp_path, way):
    plan = flats(uses=("A", "B", "C"))
    assert "dwelling" not in plan.measure(tmp_path)["A 0"].related
    if way == "zone":
        zone = plan.rooted("IfcZone", Name="Apartment 7")
        plan.rooted("IfcRelAssignsToGroup", RelatedObjects=plan.rooms[:3], RelatingGroup=zone)
    else:
        plan.state(plan.rooms[:3], **{"Unit Number": "Apartment 7"})
    assert plan.measure(tmp_path).related("Apartment 7", "space") == ["A 0", "B 0", "C 0"]


def test_a_bedroom_with_a_bath_off_a_corridor_may_be_a_sleeping_unit(tmp_path):
    model = flats(8, ("Bedroom", "Bathroom", "Closet")).measure(tmp_path, {"space>dwelling"})
    (unit,) = model.related("Bathroom 5", "dwelling")
    assert model[unit].possible_kinds == ("dwelling",)
    assert model.related(unit, "space") == ["Bathroom 5", "Bedroom 5", "Closet 5"]


def test_nothing_in_an_office_is_in_a_dwelling(tmp_path):
    model = flats(uses=("Office", "Meeting room", "Kitchen")).measure(tmp_path)
    assert model["Kitchen 0"].related["dwelling"] == model["window 1"].related["dwelling"] == ()


def test_a_stair_has_the_walls_and_doors_of_its_rooms(tmp_path):
    model = block().measure(tmp_path, {"stair>door", "stair>wall"})
    doors = ["lower west door", "upper west door", "west exit"]
    assert model.related("west flight", "door") == doors
    assert len(model["west flight"].related["wall"]) == 2 * 4
    assert model.related("upper west door", "stair") == ["west flight"]
    assert model.related("upper office door", "stair") == []


def test_the_envelope_parts_heated_rooms_from_the_outside(tmp_path):
    model = flats().measure(tmp_path)
    inside = {name: element.traits.get("envelope") for name, element in model.named.items()}
    assert all(inside[name] for name in ("wall", "roof", "floor", "window 0", "street door"))
    assert {inside[name] for name in ("party wall 1", "front 0", "entrance 1")} == {False}


def test_a_storey_has_its_wcs_and_the_lifts_that_stop_there(tmp_path):
    plan = block()
    plan.z, plan.level = 0.0, plan.file.by_type("IfcBuildingStorey")[0]
    plan.block("IfcSanitaryTerminal", "WC", (4.2, 9, 4.6, 9.7), 0, 0.42)
    plan.block("IfcTransportElement", "Platform lift", (8, 3, 9.2, 4.4), 0, 2.2)
    plan.block("IfcTransportElement", "Lift", (20, 3, 21.2, 4.4), 0, 6)
    model = plan.measure(tmp_path)
    assert (model.related("ground", "toilet"), model.related("upper", "toilet")) == (["WC"], [])
    assert model.related("ground", "lift") == ["Lift", "Platform lift"]
    assert model.related("upper", "lift") == ["Lift"]
    assert "toilet" not in wing()[0].measure(tmp_path)["ground"].related
