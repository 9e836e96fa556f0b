import pytest
from pytest import approx

from tests.building.plan_builder import Plan, rectangle

EXPORTS = [
    {},
    {"schema": "IFC2X3", "millimetres": True},
    {"schema": "IFC4X3", "turn": 33.0, "shift": (450_000.0, 5_400_000.0)},
]


def two_rooms(**export):
    """An office of 4 × 5 m, and north of it a hall 1.3 m deep."""
    plan = Plan(**export)
    plan.slabs(-0.2, -0.2, 4.2, 6.7)
    outer = plan.shell(0, 0, 4, 6.5)
    inner = plan.wall(0, 5, 4, 5.2, name="partition")
    plan.space("Office", 0, 0, 4, 5)
    plan.space("Lobby", 0, 5.2, 4, 6.5)
    return plan, outer, inner


@pytest.mark.parametrize("export", EXPORTS)
def test_sizes_are_the_same_in_any_schema_unit_and_position(tmp_path, export):
    plan, outer, inner = two_rooms(**export)
    plan.door("door", inner, 2, 5.1)
    plan.window("window", outer[2], -0.1, 2, turn=90)
    model = plan.measure(tmp_path)
    assert model.ends("door", "door.width") == approx((1.0, 1.0))
    assert model.ends("door", "door.clear_width") == approx((0.86, 0.9))
    assert model.ends("door", "door.clear_height") == approx((2.05, 2.05))
    assert model.ends("window", "window.width") == approx((1.2, 1.2))
    assert model.ends("window", "window.sill_height") == approx((0.9, 0.9))
    assert model.ends("Office", "space.glazing_ratio") == approx((0.06, 0.06))
    assert model.ends("partition", "wall.thickness") == approx((0.2, 0.2))
    assert not model.faults


def test_a_door_without_a_body_can_fail_on_clear_width_but_not_pass(tmp_path):
    plan, _, inner = two_rooms()
    plan.door("door", inner, 2, 5.1, parts=[])
    assert plan.measure(tmp_path).ends("door", "door.clear_width") == (None, 1.0)


def test_the_stiles_of_a_glazed_leaf_are_not_taken_for_its_frame(tmp_path):
    plan, _, inner = two_rooms()
    leaf = [
        (rectangle(-0.5, 0.05, -0.38, 0.1), 0, 2.1),
        (rectangle(0.38, 0.05, 0.5, 0.1), 0, 2.1),
        (rectangle(-0.38, 0.05, 0.38, 0.1), 0, 0.12),
        (rectangle(-0.38, 0.05, 0.38, 0.1), 1.98, 2.1),
        (rectangle(-0.38, 0.07, 0.38, 0.08), 0.12, 1.98),
    ]
    plan.door("door", inner, 2, 5.1, parts=leaf)
    model = plan.measure(tmp_path)
    low, high = model.ends("door", "door.clear_width")
    assert 0.75 < low <= 0.95 and high == 1.0
    assert model.ends("door", "door.clear_height")[1] == approx(2.1)
    assert "door.threshold_height" not in model["door"].readings


def test_geometry_overrules_a_swapped_size_and_reports_it(tmp_path):
    plan, _, inner = two_rooms()
    plan.door("door", inner, 2, 5.1, OverallWidth=2.1, OverallHeight=1.0)
    model = plan.measure(tmp_path)
    assert model.ends("door", "door.width") == (1.0, 1.0)
    assert model.ends("door", "door.height") == (2.1, 2.1)
    assert [fault.guid for fault in model.faults] == [model["door"].guid] * 2


def test_the_sill_is_over_the_finish_and_not_the_slab(tmp_path):
    plan, outer, _ = two_rooms()
    plan.block("IfcCovering", "screed", (0, 0, 4, 5), 0, 0.12)
    plan.block("IfcSlab", "terrace", (-3, 0, -0.2, 5), -0.5, -0.3)
    plan.window("window", outer[2], -0.1, 2, turn=90)
    assert plan.measure(tmp_path).ends("window", "window.sill_height") == approx((0.78, 0.78))


@pytest.mark.parametrize(("hand", "latch"), [("LEFT", 0.35), ("RIGHT", 2.75)])
def test_clearances_follow_the_swing_and_the_hand(tmp_path, hand, latch):
    plan, _, inner = two_rooms()
    plan.door("door", inner, 3.2, 5.1, OperationType=f"SINGLE_SWING_{hand}")
    model = plan.measure(tmp_path)
    assert model.ends("door", "door.pull_clearance_depth") == approx((1.3, 1.3))
    assert model.ends("door", "door.push_clearance_depth") == (3.0, None)
    assert model.ends("door", "door.pull_latch_clearance") == approx((latch, latch))


def test_clearances_cover_both_sides_where_the_swing_is_not_declared(tmp_path):
    plan, _, inner = two_rooms()
    plan.door("door", inner, 3.2, 5.1)
    model = plan.measure(tmp_path)
    assert model.ends("door", "door.push_clearance_depth") == (1.3, None)
    assert model.ends("door", "door.pull_latch_clearance") == approx((0.35, 2.75))


def test_the_rooms_on_its_sides_tell_an_external_door(tmp_path):
    plan, outer, inner = two_rooms()
    plan.state([plan.door("inner", inner, 2, 5.1)], IsExternal=True)
    plan.state([plan.door("front", outer[1], 2, 6.6)], IsExternal=False)
    model = plan.measure(tmp_path)
    assert model["inner"].traits["external"] is False
    assert model["front"].traits["external"] is True
    assert model["front"].traits["exit"] is True
    assert model["Office"].related["door"] == (model["inner"].guid,)
    assert set(model["inner"].related["space"]) == {model["Office"].guid, model["Lobby"].guid}
    assert model["inner"].related["wall"] == (model["partition"].guid,)


def test_a_door_with_no_place_leaves_the_doors_of_its_storey_open(tmp_path):
    plan, _, inner = two_rooms()
    plan.door("door", inner, 2, 5.1)
    plan.add("IfcDoor", "shapeless", [])
    model = plan.measure(tmp_path)
    assert "door" not in model["Office"].related
    assert model["shapeless"].gaps["door.width"]


def test_a_window_finds_the_opening_that_it_is_not_linked_to(tmp_path):
    plan, outer, _ = two_rooms()
    plan.opening(outer[0], (2, -0.1, 0.0), 1.0, 0.9, 1.9)
    plan.block("IfcWindow", "trimmed", (1.43, -0.22, 2.57, 0.02), 0.83, 1.97)
    model = plan.measure(tmp_path)
    assert model.ends("trimmed", "window.width") == (1.0, 1.0)
    assert model.ends("trimmed", "window.sill_height") == (0.9, 0.9)
