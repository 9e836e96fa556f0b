"""Turning, moving or mirroring a model changes nothing that an outcome depends on."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.building.moving import differences, findings, moved
from tests.building.plan_builder import rectangle
from tests.building.stair_builder import Works, wedge

_WALKS = ("distance", "path", "separation", "dead_end_length")
"""These are found from points along each room's edge, and may differ by their spacing."""


def split(changes):
    walks = {key: ends for key, ends in changes.items() if key[1].endswith(_WALKS)}
    return {key: ends for key, ends in changes.items() if key not in walks}, walks


def assert_same(first, second):
    sizes, walks = split(differences(first, second))
    assert not sizes
    assert not differences(*({key: side[key] for key in walks} for side in (first, second)), 0.3)


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    works = Works()
    works.floor((-4, -4, 14, 10))
    works.space("Corridor", 0, 0, 10, 1.6)
    works.add(
        "IfcSpace", "Office", [([(0, 1.8), (10, 1.8), (10, 6), (4, 6), (4, 5), (0, 5)], 0, 3)]
    )
    south, north, *_ = works.shell(0, 0, 10, 6)
    works.door("entrance", south, 1.5, -0.1, OperationType="SINGLE_SWING_LEFT")
    partition = works.wall(0, 1.6, 10, 1.8)
    works.door("inner", partition, 8.9, 1.7, turn=180, OperationType="SINGLE_SWING_RIGHT")
    works.window("window", north, 7, 6.1)
    works.block("IfcChimney", "breast", (5, 0, 5.8, 0.45))
    works.block("IfcDuctSegment", "duct", (2, 0, 2.07, 1.6), 2.3, 2.5)
    works.block("IfcBeam", "beam", (7, 1.8, 7.2, 6), 2.6, 3)
    works.block("IfcFurniture", "desk", (7.5, 4, 9, 4.7), 0, 0.75)
    works.block("IfcColumn", "unbuilt", (12, 8, 12.3, 8.3), 0, 0)
    works.stair(0.8, 3.9, 15, 0.2, 0.25, 1)
    works.balustrade("stair rail", (0.8, 3.93, 0.2), (4.3, 3.93, 3.0), 0.9, spacing=0.5)
    works.faceted(
        "IfcRamp", "ramp", [wedge([(11, 0, 0), (12.2, 0, 0), (12.2, 5, 0.4), (11, 5, 0.4)])]
    )
    works.storey("upper", 3.2)
    deck = [(-0.2, -0.2), (10.2, -0.2), (10.2, 6.2), (4.55, 6.2), (4.55, 3.8), (-0.2, 3.8)]
    works.add("IfcSlab", "deck", [(deck, -0.2, 0)])
    works.add("IfcWall", "parapet", [(rectangle(-0.2, -0.2, 10.2, 0), 0, 0.9)])
    works.balustrade("guard", (10.15, 0.5, 0), (10.15, 6, 0), 1.1, spacing=0.5)
    path = works.write(tmp_path_factory.mktemp("house") / "house.ifc")
    return path, findings(path)


def test_the_house_has_readings_of_every_sort(house):
    assert len({measure for _, measure in house[1]}) > 60


@settings(max_examples=8)
@example(turn=45.0, shift=(6.5e5, 5.4e6, 412.0), mirror=True)
@given(turn=st.floats(0, 360), shift=st.tuples(*[st.floats(-500, 500)] * 3), mirror=st.booleans())
def test_a_house_anywhere(house, turn, shift, mirror):
    path, expected = house
    assert_same(expected, findings(moved(path, path.with_name("moved.ifc"), turn, shift, mirror)))


def test_a_real_house_turned_moved_and_mirrored(data, tmp_path):
    path = data / "models" / "fzk-haus-archicad-ifc4.ifc"
    other = moved(path, tmp_path / "moved.ifc", 118, (300, -70, 25), mirror=True)
    assert_same(findings(path), findings(other))
