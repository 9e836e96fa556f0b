from math import hypot

import pytest

from tests.building.plan_builder import Plan

TRAVEL = "space.travel_distance"


def wing(**export):
    """A corridor 20 × 2 m; north of it an office of 5 × 4 m whose door is 2 m from the west end."""
    plan = Plan(**export)
    plan.slabs(-0.2, -0.2, 20.2, 6.4)
    outer = plan.shell(0, 0, 20, 6.2)
    spine = plan.wall(0, 2, 20, 2.2)
    plan.wall(5, 2.2, 5.2, 6.2)
    plan.space("Corridor", 0, 0, 20, 2)
    plan.space("Office", 0, 2.2, 5, 6.2)
    plan.door("office door", spine, 2, 2.1)
    return plan, outer, spine


@pytest.mark.parametrize("export", [{}, {"turn": 127.0, "shift": (3e5, 5e6), "millimetres": True}])
def test_the_walk_runs_from_the_far_corner_past_the_jamb(tmp_path, export):
    plan, outer, _ = wing(**export)
    plan.door("exit", outer[3], 20.1, 1, turn=90)
    model = plan.measure(tmp_path)
    walk = hypot(2.5, 4) + 0.2 + hypot(17.5, 0.5)
    assert model.holds("Office", TRAVEL, walk, 0.6)
    assert model.holds("Office", "space.common_path", walk, 0.6)
    assert model.ends("Office", "space.exit_count") == (1, 1)
    assert model.holds("Corridor", "corridor.dead_end_length", 20, 0.7)
    assert len(model["Office"].readings[TRAVEL][0].sketch.points) >= 4


def test_between_two_exits_the_most_remote_point_is_halfway(tmp_path):
    plan, outer, _ = wing()
    plan.door("west", outer[2], -0.1, 1, turn=90)
    plan.door("east", outer[3], 20.1, 1, turn=90)
    model = plan.measure(tmp_path)
    assert model.holds("Corridor", TRAVEL, 10, 0.4)
    assert model.ends("Corridor", "space.exit_count") == (2, 2)
    assert model.holds("Corridor", "space.exit_separation", 20, 1)
    assert model.ends("Corridor", "corridor.dead_end_length")[1] < 1.5
    assert model.holds("Office", "space.common_path", hypot(2.5, 4) + 0.2, 1.5)
    assert model.ends("building", "building.exit_count") == (2, 2)


def test_a_dead_end_stops_at_the_side_exit(tmp_path):
    plan, outer, _ = wing()
    plan.door("side", outer[0], 12, -0.1)
    plan.door("end", outer[3], 20.1, 1, turn=90)
    assert plan.measure(tmp_path).holds("Corridor", "corridor.dead_end_length", 12, 1)


def test_without_an_exit_there_is_no_reading_rather_than_a_count_of_none(tmp_path):
    office = wing()[0].measure(tmp_path)["Office"]
    assert {TRAVEL, "space.exit_count"} <= office.gaps.keys() - office.readings.keys()


def test_a_door_into_unmodelled_rooms_may_be_a_shorter_way(tmp_path):
    plan, outer, spine = wing()
    plan.door("exit", outer[3], 20.1, 1, turn=90)
    plan.door("into nothing", spine, 7, 2.1)
    model = plan.measure(tmp_path)
    low, high = model.ends("Office", TRAVEL)
    assert low < 9.5 and high > 22
    assert model.ends("Corridor", "space.exit_count") == (1, 2)


def test_an_opening_without_a_door_joins_two_rooms_and_a_wall_does_not(tmp_path):
    plan, outer, spine = wing()
    plan.door("exit", outer[3], 20.1, 1, turn=90)
    plan.wall(12, 2.2, 12.2, 6.2)
    plan.space("Sealed", 5.2, 2.2, 12, 6.2)
    plan.space("Lounge", 12.2, 2.2, 20, 6.2)
    plan.opening(spine, (18, 2.1, 0.0), 2, 0, 2.1)
    model = plan.measure(tmp_path)
    assert model.holds("Lounge", TRAVEL, hypot(6.7, 4.2) + hypot(1.1, 0.5), 0.6)
    assert TRAVEL in model["Sealed"].gaps


def test_the_walk_goes_down_the_stair(tmp_path):
    plan = Plan()
    plan.block("IfcSlab", "floor", (-0.2, -0.2, 15.2, 1.4), -0.2, 0)
    plan.door("exit", plan.shell(0, 0, 15, 1.2)[2], -0.1, 0.6, turn=90)
    plan.space("Lobby", 0, 0, 5, 1.2)
    plan.stair(5, 0, risers=16, rise=0.2, going=0.25, width=1.2)
    plan.storey("first", 3.2)
    plan.slabs(9, -0.2, 15.2, 1.4)
    plan.shell(0, 0, 15, 1.2)
    plan.space("Office", 9, 0, 15, 1.2)
    assert plan.measure(tmp_path).holds("Office", TRAVEL, 6 + hypot(4, 3.2) + 5, 2.3)


def test_an_enclosed_stair_may_be_the_exit_upstairs_but_not_on_the_ground_floor(tmp_path):
    plan = Plan()
    for storey, z in (("lower", 0.0), ("upper", 3.2)):
        plan.storey(storey, z)
        outer = plan.shell(0, 0, 20, 3)
        plan.block("IfcSlab", "floor", (0, 0, 14, 3), -0.2, 0)
        plan.block("IfcSlab", "landing", (18, 0, 20, 3), -0.2, 0)
        plan.block("IfcSlab", "gallery", (14, 1.5, 18, 3), -0.2, 0)
        plan.door("stair door", plan.wall(12, 0, 12.2, 3), 12.1, 2, turn=90)
        plan.space(f"{storey} office", 0, 0, 12, 3)
        plan.space("Stair", 12.2, 0, 20, 3)
        if not z:
            plan.door("exit", outer[2], -0.1, 1.5, turn=90)
            plan.stair(14, 0, risers=16, rise=0.2, going=0.25, width=1.2)
    model = plan.measure(tmp_path)
    low, high = model.ends("upper office", TRAVEL)
    assert low == pytest.approx(12, abs=0.4) and high > 12 + 6 + 5 + 14
    assert model.holds("lower office", TRAVEL, hypot(12, 1), 0.3)


def house(room, door, **attributes):
    """A room 10 m long with a door to the outside at its west end, and a hall east of it."""
    plan = Plan()
    plan.slabs(-0.2, -0.2, 20.2, 2.2)
    outer = plan.shell(0, 0, 20, 2)
    plan.space(room, 0, 0, 10, 2)
    plan.space("Hallway", 10.2, 0, 20, 2)
    plan.door("inner", plan.wall(10, 0, 10.2, 2), 10.1, 1, turn=90)
    plan.door(door, outer[2], -0.1, 1, turn=90, **attributes)
    return plan, outer[3]


@pytest.mark.parametrize(
    ("room", "door", "attributes"),
    [
        ("Living room", "D1", {}),
        ("Office", "Terrassentür", {}),
        ("Office", "D1", {"OperationType": "SLIDING_TO_LEFT"}),
    ],
)
def test_a_garden_door_may_be_an_exit_but_proves_no_short_walk(tmp_path, room, door, attributes):
    plan, east = house(room, door, **attributes)
    plan.door("front", east, 20.1, 1, turn=90)
    low, high = plan.measure(tmp_path).ends(room, TRAVEL)
    assert low < 10.1 and high > 20


def test_a_garden_door_is_an_exit_if_it_is_declared_or_the_only_one(tmp_path):
    plan, east = house("Living room", "Patio door")
    assert plan.measure(tmp_path).holds("Living room", TRAVEL, 10, 0.4)
    plan.state(plan.file.by_type("IfcDoor")[1:], FireExit=True)
    plan.door("front", east, 20.1, 1, turn=90)
    assert plan.measure(tmp_path).holds("Living room", TRAVEL, 10, 0.4)


def test_a_door_into_a_walled_courtyard_proves_no_short_walk(tmp_path):
    plan, east = house("Office", "D1")
    plan.door("front", east, 20.1, 1, turn=90)
    plan.shell(-6, 0, -0.2, 2)[3].Representation = None
    low, high = plan.measure(tmp_path).ends("Office", TRAVEL)
    assert low < 10.1 and high > 20
