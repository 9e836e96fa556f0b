import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.building.plan_builder import rectangle
from tests.building.stair_builder import Works, loft, polar, spans, treads, values, wedge


def between_floors(head, x, **options):
    works = Works(**options)
    works.floor((-2, -2, 8, 4))
    works.floor((x, -2, x + 3, 4), head, "upper floor")
    return works


@settings(max_examples=12)
@given(
    count=st.integers(2, 14),
    rise=st.integers(110, 240),
    going=st.integers(200, 420),
    width=st.integers(600, 2500),
    thickness=st.sampled_from([None, 0.04]),
    turn=st.floats(0, 360),
    far=st.booleans(),
    schema=st.sampled_from(["IFC2X3", "IFC4", "IFC4X3"]),
)
def test_any_straight_flight_anywhere(
    tmp_path_factory, count, rise, going, width, thickness, turn, far, schema
):
    rise, going, width = rise / 1000, going / 1000, width / 1000
    shift = (690_000.0, 5_400_000.0) if far else (0.0, 0.0)
    place = {"schema": schema, "millimetres": count % 2, "turn": turn, "shift": shift}
    works = between_floors((count + 1) * rise, count * going, **place)
    works.add("IfcStair", "stair", treads(count, rise, going, width, thickness))
    found = works.measure(tmp_path_factory.mktemp("flight"))
    assert values(found, "stair", "stair.riser_height") == [rise]
    assert values(found, "stair", "stair.tread_depth") == [going]
    assert values(found, "stair", "stair.width") == [width]
    assert values(found, "stair", "stair.riser_count") == [count + 1]
    assert found["stair"].traits["open_risers"] == bool(thickness)
    assert not found.faults


def test_the_end_risers_start_from_the_floor_finishes(tmp_path):
    works = between_floors(1.08, 1.4)
    works.block("IfcCovering", "tiles", (-2, -2, 0, 4), 0, 0.02)
    works.block("IfcCovering", "carpet", (1.4, -2, 4, 4), 1.08, 1.11)
    works.add("IfcStair", "stair", treads(5, 0.18, 0.28, 1))
    found = works.measure(tmp_path)
    assert values(found, "stair", "stair.riser_height") == [0.16, 0.18, 0.21]
    assert values(found, "stair", "stair.riser_variation") == [0.05]
    assert values(found, "stair", "stair.flight_rise") == [1.09]


def test_screed_that_is_not_modelled_proves_no_breach(tmp_path):
    works = between_floors(1.2, 1.4)
    works.add("IfcStair", "stair", treads(5, 0.18, 0.28, 1, thickness=0.05, z=0.12))
    found = works.measure(tmp_path)
    assert spans(found, "stair", "stair.riser_height") == [(0.18, 0.18), (0.18, 0.3)]
    assert [fault.cause for fault in found.faults] == ["A flight does not meet the floor"]


def test_steps_buried_in_the_floor_are_not_counted(tmp_path):
    works = between_floors(0.72, 1.4)
    works.add("IfcStair", "stair", treads(5, 0.18, 0.28, 1, z=-0.36))
    assert values(works.measure(tmp_path), "stair", "stair.riser_count") == [4]


def test_blocks_that_each_reach_the_top_show_only_their_fronts(tmp_path):
    works = between_floors(2.0, 2.7)
    blocks = [(rectangle(n * 0.3, 0, 2.7, 1), 0, (n + 1) * 0.2) for n in range(9)]
    works.add("IfcStair", "stair", blocks)
    found = works.measure(tmp_path)
    assert values(found, "stair", "stair.tread_depth") == [0.3]
    assert values(found, "stair", "stair.nosing") == [0]


def test_treads_that_are_separate_parts_lie_on_the_flight(tmp_path):
    works = between_floors(1.05, 1.4)
    structure = works.add("IfcStairFlight", "flight", treads(5, 0.175, 0.28, 1.1, z=-0.03))
    boards = treads(5, 0.175, 0.28, 1.1, thickness=0.03, nosing=0.025, x=-0.025)
    parts = [works.add("IfcMember", "tread", [board]) for board in boards]
    works.assemble("IfcStair", "stair", [structure, *parts])
    found = works.measure(tmp_path)
    assert values(found, "flight", "stair.riser_height") == [0.175]
    assert values(found, "flight", "stair.nosing") == [0.025]
    assert "stair" not in found.named


def test_a_chamfered_nose_counts_to_its_tip(tmp_path):
    works = between_floors(0.9, 1.12)
    solids = []
    for n in range(4):
        x, z = n * 0.28, (n + 1) * 0.18
        side = [(x, z - 0.18), (x + 0.28, z - 0.18), (x + 0.28, z), (x - 0.02, z)]
        side += [(x - 0.03, z - 0.01), (x - 0.03, z - 0.04), (x, z - 0.04)]
        solids.append(loft(*([(a, y, b) for a, b in side] for y in (0, 1))))
    works.faceted("IfcStair", "stair", solids)
    assert values(works.measure(tmp_path), "stair", "stair.nosing") == [0.03]


def u_flights(well):
    up = treads(5, 0.17, 0.28, 1, thickness=0.2)
    back = [
        ([(1.4 - x, y + 1 + well) for x, y in outline], bottom, top)
        for outline, bottom, top in treads(5, 0.17, 0.28, 1, thickness=0.2, z=1.02)
    ]
    return up, back, (rectangle(1.4, 0, 2.6, 2 + well), 0.82, 1.02)


@pytest.mark.parametrize("well", [0.0, 0.02, 0.2])
@pytest.mark.parametrize("own_landing", [True, False])
def test_a_half_turn_stair_in_one_body_has_two_flights(tmp_path, well, own_landing):
    works = between_floors(2.04, -3)
    up, back, landing = u_flights(well)
    works.add("IfcStair", "stair", up + back + [landing] * own_landing)
    if not own_landing:
        works.add("IfcSlab", "mezzanine", [landing])
    found = works.measure(tmp_path)
    assert values(found, "stair", "stair.riser_count") == [6]
    assert values(found, "stair", "stair.riser_height") == [0.17]
    assert values(found, "stair", "stair.width") == [1]
    assert ("landing" in found["stair"].kinds) == own_landing


def test_a_landing_is_related_to_both_its_flights(tmp_path):
    works = between_floors(2.04, -3)
    up, back, landing = u_flights(0.1)
    flights = [works.add("IfcStairFlight", "up", up), works.add("IfcStairFlight", "back", back)]
    slab = works.add("IfcSlab", "landing", [landing], PredefinedType="LANDING")
    works.assemble("IfcStair", "stair", [*flights, slab])
    found = works.measure(tmp_path)
    assert values(found, "landing", "landing.length") == [1.2]
    assert values(found, "landing", "landing.width") == [2.1]
    assert set(found["landing"].related["stair"]) == {flight.GlobalId for flight in flights}
    assert found["back"].related["landing"] == (slab.GlobalId,)


def test_winders_give_an_interval_between_the_walking_lines(tmp_path):
    works = between_floors(0, 5)
    third = 1 / math.sqrt(3)
    kites = [
        [(0.75, 1), (0.75, 0), (0.75 + third, 0)],
        [(0.75, 1), (0.75 + third, 0), (1.75, 0), (1.75, 1 - third)],
        [(0.75, 1), (1.75, 1 - third), (1.75, 1)],
    ]
    after = [rectangle(0.75, 1 + n * 0.25, 1.75, 1.25 + n * 0.25) for n in range(3)]
    turned = [(outline, 0, (n + 4) * 0.19) for n, outline in enumerate(kites + after)]
    works.add("IfcStair", "stair", treads(3, 0.19, 0.25, 1) + turned)
    found = works.measure(tmp_path)
    assert values(found, "stair", "stair.riser_count") == [9]
    assert values(found, "stair", "stair.width") == [1]
    *winders, flier = spans(found, "stair", "stair.tread_depth")
    assert flier == (0.25, 0.25)
    assert [low for low, _ in winders] == approx(
        [2 * 0.27 * math.sin(math.radians(15))] * 2, abs=1e-4
    )
    assert found["stair"].traits["winder"] and not found["stair"].traits["spiral"]


def test_a_spiral_of_more_than_one_turn_is_its_own_ceiling(tmp_path):
    works = between_floors(0, 5)
    steps = [
        ([polar(0.1, a), polar(0.9, a), polar(0.9, a + 30), polar(0.1, a + 30)], z - 0.04, z)
        for a, z in ((30 * n, 0.2 * (n + 1)) for n in range(16))
    ]
    works.add("IfcStair", "stair", steps)
    found = works.measure(tmp_path)
    assert found["stair"].traits["spiral"]
    assert values(found, "stair", "stair.width") == [0.8]
    assert values(found, "stair", "stair.riser_count") == [16]
    assert found.ends("stair", "stair.headroom") == approx((2.16, 2.16), abs=0.01)


def test_a_single_tread_between_two_floors(tmp_path):
    works = between_floors(0.32, 0.3)
    works.add("IfcStair", "stair", treads(1, 0.16, 0.3, 1.5))
    found = works.measure(tmp_path)
    assert values(found, "stair", "stair.riser_count") == [2]
    assert values(found, "stair", "stair.riser_height") == [0.16]


def test_headroom_is_taken_under_the_edge_of_a_beam_and_through_an_opening(tmp_path):
    works = between_floors(2.2, 3.0)
    works.add("IfcStair", "stair", treads(10, 0.2, 0.3, 1))
    slab = works.block("IfcSlab", "over", (-2, -2, 3, 4), 2.6, 2.8)
    void = works.block("IfcOpeningElement", "well", (0.6, -0.1, 3.1, 1.1), 2.5, 2.9)
    works.rooted("IfcRelVoidsElement", RelatingBuildingElement=slab, RelatedOpeningElement=void)
    assert works.measure(tmp_path).ends("stair", "stair.headroom") == approx((2, 2), abs=0.002)


def test_a_broken_shape_overhead_is_no_free_space(tmp_path):
    works = between_floors(2.2, 3.0)
    works.add("IfcStair", "stair", treads(10, 0.2, 0.3, 1))
    works.block("IfcSlab", "roof", (-2, -2, 6, 4), 5.0, 5.2)
    works.block("IfcBeam", "beam", (1, -1, 1.2, 2), 2.6, 2.6)
    found = works.measure(tmp_path)
    assert found.ends("stair", "stair.headroom") == approx((0, 2.8), abs=0.002)
    assert [fault.cause for fault in found.faults] == ["The shape could not be built"]


def test_stored_sizes_alone_are_unvouched_and_against_geometry_are_a_fault(tmp_path):
    works = between_floors(1.08, 1.4)
    works.add("IfcStairFlight", "drawn", treads(5, 0.18, 0.28, 1), RiserHeight=0.15)
    works.add("IfcStairFlight", "bare", [], RiserHeight=0.15, TreadLength=0.0)
    found = works.measure(tmp_path)
    assert values(found, "drawn", "stair.riser_height") == [0.18]
    assert [fault.guid for fault in found.faults] == [found["drawn"].guid]
    assert [r.source for r in found["bare"].readings["stair.riser_height"]] == ["unvouched"]
    assert "stair.tread_depth" in found["bare"].gaps


def test_treads_that_fall_to_drain(tmp_path):
    works = between_floors(0.9, 1.5)
    tops = [
        [(x, y, (n + 1) * 0.15 + 0.02 * (x - (n + 0.5) * 0.3)) for x, y in outline]
        for n, (outline, _, _) in enumerate(treads(5, 0.15, 0.3, 2))
    ]
    works.faceted("IfcStair", "stair", [wedge(top) for top in tops])
    found = works.measure(tmp_path)
    assert values(found, "stair", "stair.riser_height") == [0.15]
    assert values(found, "stair", "stair.tread_depth") == [0.3]
