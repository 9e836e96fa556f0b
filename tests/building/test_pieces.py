"""Stairs, guards and doors that are modelled in unusual pieces or poses."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.building.plan_builder import rectangle
from tests.building.stair_builder import Works, bar, loft, polar, spans, treads, values


def between_floors(rise, x):
    works = Works()
    works.floor((-3, -3, 9, 4))
    works.floor((x, -1, 9, 2), top=rise, name="upper floor")
    return works


@pytest.mark.parametrize("sizes", [(3, 4, 2), (1,) * 9])
def test_one_flight_in_several_stairs(tmp_path, sizes):
    works, steps = between_floors(1.8, 2.52), treads(9, 0.18, 0.28, 1, thickness=0.05)
    for number, piece in enumerate(np.split(np.arange(9), np.cumsum(sizes)[:-1])):
        works.add("IfcStair", f"piece {number}", [steps[n] for n in piece])
    found = works.measure(tmp_path)
    for number in range(len(sizes)):
        assert values(found, f"piece {number}", "stair.riser_count") == [10]
        assert values(found, f"piece {number}", "stair.flight_rise") == [1.8]


def test_two_stairs_with_a_landing_between_stay_two_flights(tmp_path):
    works = between_floors(1.62, 3.16)
    works.add("IfcStair", "lower", treads(3, 0.18, 0.28, 1))
    works.floor((0.84, 0, 2.04, 1), top=0.72, name="landing")
    works.add("IfcStair", "upper", treads(4, 0.18, 0.28, 1, x=2.04, z=0.72))
    found = works.measure(tmp_path)
    assert [values(found, name, "stair.riser_count") for name in ("lower", "upper")] == [[4], [5]]


def test_winders_are_not_compared_with_straight_treads(tmp_path):
    works = Works()
    works.floor((-3, -3, 9, 4))
    fan = [[(0, 0), polar(1, a - 90), polar(1, a - 60)] for a in (0, 30, 60)]
    winders = [(outline, 0, 0.9 + 0.18 * n) for n, outline in enumerate(fan)]
    top = [(rectangle(0, 0.28 * n, 1, 0.28 * n + 0.28), 0, 1.44 + 0.18 * n) for n in range(3)]
    works.add("IfcStair", "stair", [*treads(4, 0.18, 0.28, 1, x=-1.12, y=-1), *winders, *top])
    found = spans(works.measure(tmp_path), "stair", "stair.tread_variation")
    assert np.ravel(found) == approx(0, abs=0.002)


def test_a_raked_riser_gives_a_nosing(tmp_path):
    works = between_floors(0.9, 1.12)
    profiles = [
        [(x + 0.03, z), (x, z + 0.18), (1.12, z + 0.18), (1.12, z)]
        for x, z in ((0.28 * n, 0.18 * n) for n in range(4))
    ]
    # Each rake ends in a cove, so that no tread runs on under the nose.
    profiles = [[(x - 0.03, z), (x, z + 0.05), *rest] for (x, z), *rest in profiles]
    solids = [loft(*([(x, y, z) for x, z in each] for y in (0, 1))) for each in profiles]
    works.faceted("IfcStair", "stair", solids)
    assert values(works.measure(tmp_path), "stair", "stair.nosing") == approx([0.03], abs=0.001)


def test_boards_on_the_treads_give_the_nosing(tmp_path):
    works = between_floors(1.1, 1.4)
    works.add("IfcStair", "stair", treads(5, 0.18, 0.28, 1))
    for n in range(5):
        board = (0.28 * n - 0.04, 0, 0.28 * n + 0.28, 1)
        works.block("IfcCovering", f"board {n}", board, 0.18 * (n + 1), 0.18 * (n + 1) + 0.02)
    assert values(works.measure(tmp_path), "stair", "stair.nosing") == approx([0.04], abs=0.001)


def test_a_railing_round_a_narrow_well_is_measured_over_each_run(tmp_path):
    works = Works()
    works.floor((-4, -3, 4, 4))
    works.add("IfcStair", "lower", treads(4, 0.17, 0.3, 1))
    works.floor((1.2, -1.1, 2.2, 1), top=0.85, name="landing")
    back = [
        (rectangle(0.9 - 0.3 * n, -1.1, 1.2 - 0.3 * n, -0.1), 0.85, 1.02 + 0.17 * n)
        for n in range(8)
    ]
    works.add("IfcStair", "upper", back)
    solids = []
    for start, end in (
        ((0, 0.02, 0.17), (1.2, 0.02, 0.85)),
        ((1.2, -0.12, 1.02), (-0.9, -0.12, 2.21)),
    ):
        lifts = np.outer(np.arange(0.1, 0.95, 0.1), (0, 0, 1))
        solids += [bar(start + lift, end + lift, 0.004) for lift in lifts]
    works.faceted("IfcRailing", "railing", solids)
    heights = spans(works.measure(tmp_path), "railing", "guard.height")
    assert np.ravel(heights) == approx(0.905, abs=0.003)


def gallery():
    works = Works()
    works.floor((-3, -3, 9, 9))
    works.storey("upper", 3)
    works.floor((0, 0, 6, 3), name="gallery")
    return works


def test_a_top_rail_of_its_own_completes_its_guard(tmp_path):
    works = gallery()
    works.balustrade("guard", (0, 2.95, 0), (6, 2.95, 0), 0.85)
    works.faceted(
        "IfcRailing", "top rail", [bar(np.array([0, 2.95, 1.08]), np.array([6, 2.95, 1.08]), 0.02)]
    )
    assert works.measure(tmp_path).ends("guard", "guard.height") == approx((1.1, 1.1), abs=0.002)


def test_a_railing_over_a_landing_that_no_flight_arrives_at(tmp_path):
    works = Works()
    works.floor((-3, -3, 9, 4), top=-2)
    works.add(
        "IfcStair", "stair", [(rectangle(-2, 0, 0, 1), 1.3, 1.5), *treads(5, 0.18, 0.28, 1, z=1.5)]
    )
    works.balustrade("guard", (-2, 0.03, 1.5), (-0.1, 0.03, 1.5), 0.95)
    assert works.measure(tmp_path).ends("guard", "guard.height") == approx((0.95, 0.95), abs=0.002)


@pytest.mark.parametrize("room", ["Gallery", None])
def test_a_parapet_is_a_guard_where_people_walk_and_possibly_one_elsewhere(tmp_path, room):
    works = gallery()
    if room:
        works.space(room, 0, 0, 6, 2.8)
    works.block("IfcWall", "parapet", (0, 2.8, 6, 3), 0, 0.7)
    works.block("IfcCovering", "coping", (0, 2.78, 6, 3.02), 0.7, 0.74)
    found = works.measure(tmp_path)
    assert "guard" in (found["parapet"].kinds if room else found["parapet"].possible_kinds)
    assert [values(found, "parapet", f"guard.{m}") for m in ("height", "drop", "opening")] == [
        [0.74],
        [3],
        [0],
    ]


def test_a_low_wall_on_a_floor_under_a_railing_or_under_a_window_is_no_guard(tmp_path):
    works = gallery()
    works.block("IfcWall", "counter", (1, 1.4, 4, 1.6), 0, 1)
    works.block("IfcWall", "kerb", (0, 2.8, 6, 3), 0, 0.4)
    works.balustrade("railing", (0, 2.9, 0.6), (6, 2.9, 0.6), 0.5)
    works.block("IfcWall", "spandrel", (0, 0, 6, 0.2), 0, 0.8)
    works.block("IfcWindow", "ribbon", (0, 0.01, 6, 0.03), 0.8, 2.5)
    found = works.measure(tmp_path)
    for name in ("counter", "kerb", "spandrel"):
        assert found[name].kinds + found[name].possible_kinds == ("wall",)


FRAME = [
    (rectangle(-0.5, -0.1, -0.45, 0.1), 0, 2.1),
    (rectangle(0.45, -0.1, 0.5, 0.1), 0, 2.1),
    (rectangle(-0.45, -0.1, 0.45, 0.1), 2.05, 2.1),
]


@pytest.mark.parametrize("angle", [0, 10, 45, 75, 90, 120])
@pytest.mark.parametrize("hand", [1, -1])
def test_a_door_is_as_wide_however_far_open_it_is_drawn(tmp_path, angle, hand):
    works = Works()
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))

    def swung(*box):
        return [
            (hand * (x * cos - y * sin - 0.45), x * sin + y * cos + 0.1) for x, y in rectangle(*box)
        ]

    leaf = [(swung(0, -0.04, 0.9, 0), 0, 2.05), (swung(0.75, 0, 0.85, 0.06), 1, 1.03)]
    works.door("door", works.wall(-3, -0.1, 3, 0.1), 0, 0, parts=[*FRAME, *leaf])
    assert works.measure(tmp_path).ends("door", "door.clear_width") == approx(
        (0.86, 0.9), abs=0.002
    )


@pytest.mark.parametrize(
    ("leaves", "widths"),
    [([(-0.45, 0.45)], (None, 0.9)), ([(-0.45, 0.1), (0.1, 0.45)], (0.31, 0.55))],
)
def test_a_fixed_leaf_is_no_part_of_the_passage(tmp_path, leaves, widths):
    works = Works()
    parts = FRAME + [(rectangle(start, 0.06, end, 0.1), 0, 2.05) for start, end in leaves]
    wall = works.wall(-3, -0.1, 3, 0.1)
    works.door("door", wall, 0, 0, parts=parts, OperationType="SWING_FIXED_LEFT")
    assert works.measure(tmp_path).ends("door", "door.clear_width") == approx(widths)


@pytest.mark.parametrize(("other", "uses"), [("Kontor øst", ()), ("Office", ("lobby",))])
def test_vest_is_a_vestibule_only_among_english_names(tmp_path, other, uses):
    works = Works()
    works.space("Sal vest", 0, 0, 4, 4)
    works.space(other, 5, 0, 9, 4)
    assert works.measure(tmp_path)["Sal vest"].uses == uses
