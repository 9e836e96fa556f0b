"""The finished floor, and which storey is where."""

import pytest
from pytest import approx

from tests.building.plan_builder import rectangle
from tests.building.stair_builder import Works, spans, treads, values


def unscreeded(door):
    """Both slabs lie 80 mm under their storeys' levels."""
    works = Works()
    works.floor((-3, -3, 9, 6), top=-0.08)
    wall = works.block("IfcWall", "wall", (-3, -1.1, 9, -0.9), -0.08, 2.5)
    works.space("Office", -3, -0.9, 9, 6)
    works.window("window", wall, 4, -1, sill=0.8)
    if door:
        works.door("door", wall, 1, -1)
    works.add("IfcStair", "stair", treads(14, 0.2, 0.25, 1, thickness=0.05))
    works.storey("upper", 3)
    works.floor((3.5, 0, 9, 4), top=-0.08, name="gallery")
    works.balustrade("guard", (4, 3.95, 0), (8, 3.95, 0), 1.0)
    return works


def test_doors_at_the_storey_level_show_that_screed_is_missing(tmp_path):
    found = unscreeded(door=True).measure(tmp_path)
    assert found.ends("window", "window.sill_height") == approx((0.8, 0.8))
    assert found.ends("guard", "guard.height") == approx((1, 1), abs=0.002)
    assert found.ends("door", "door.clear_height") == approx((2.05, 2.05))
    assert values(found, "stair", "stair.riser_height") == [0.2]
    assert values(found, "stair", "stair.riser_count") == [15]


def test_without_doors_the_floor_may_be_the_slab_or_the_storey_level(tmp_path):
    found = unscreeded(door=False).measure(tmp_path)
    assert found.ends("window", "window.sill_height") == approx((0.8, 0.88))
    assert found.ends("guard", "guard.height") == approx((1, 1.08), abs=0.002)
    assert spans(found, "stair", "stair.riser_height") == [(0.12, 0.2), (0.2, 0.2), (0.2, 0.28)]


def test_doors_above_a_structural_level_show_that_screed_may_lie_on_it(tmp_path):
    works = Works()
    works.floor((0, -2, 9, 6))
    wall = works.wall(0, -0.1, 9, 0.1)
    works.window("window", wall, 4, 0, sill=1.0)
    works.add("IfcDoor", "door", [(rectangle(1, -0.02, 2, 0.02), 0.12, 2.2)])
    assert works.measure(tmp_path).ends("window", "window.sill_height") == approx((0.88, 1.0))


def block_of_flats(base=0.0, entrance=1):
    """Four unnamed levels, of which the second is at `base`."""
    works = Works()
    works.level.Name = "datum"
    for number in range(4):
        works.storey(f"L{number}", base + 3.2 * (number - 1))
        works.space(f"Office {number}", 0, 0, 5, 4)
        works.slabs(0, 0, 5, 4)
        walls = works.shell(0, 0, 5, 4)
        if number == entrance:
            works.door("door", walls[0], 2, -0.1)
    return works


def storeys(works):
    return works.file.by_type("IfcBuildingStorey")


def storey_count(works, folder):
    return works.measure(folder).ends("building", "building.storey_count")


@pytest.mark.parametrize("elevation", [0.0, None, 100.0])
def test_stale_elevations_move_no_storey(tmp_path, elevation):
    works = block_of_flats()
    for storey in storeys(works):
        storey.Elevation = elevation
    assert storey_count(works, tmp_path) == (3, 3)


def test_storeys_that_are_all_placed_at_zero_lie_where_their_rooms_do(tmp_path):
    works = block_of_flats()
    for storey in storeys(works):
        storey.Elevation, storey.ObjectPlacement = 0.0, None
    found = works.measure(tmp_path)
    assert found.ends("building", "building.storey_count") == (3, 3)
    assert found.ends("L1", "storey.height") == (3.2, 3.2)


def test_over_a_sea_level_datum_the_ground_floor_has_the_entrance(tmp_path):
    assert storey_count(block_of_flats(base=412.5), tmp_path) == (3, 3)


def test_with_nothing_to_show_the_ground_the_count_is_open(tmp_path):
    assert storey_count(block_of_flats(base=412.5, entrance=None), tmp_path) == (1, 4)


def test_a_door_that_is_filed_under_the_roof_makes_no_storey(tmp_path):
    works = Works()
    works.slabs(0, 0, 5, 4)
    south = works.shell(0, 0, 5, 4)[0]
    works.storey("roof level", 3.2)
    works.z = 0
    works.door("door", south, 2, -0.1)
    assert storey_count(works, tmp_path) == (1, 1)


def test_on_a_slope_the_height_may_count_from_the_lower_ground(tmp_path):
    works = block_of_flats()
    assert works.measure(tmp_path).ends("building", "building.height") == approx((9.4, 10.6))
    works.z = 0
    works.block("IfcGeographicElement", "terrain", (5.2, -9, 20, 20), -3.5, -2.5)
    assert works.measure(tmp_path).ends("building", "building.height") == approx((9.4, 12.1))


def test_a_level_roof_may_be_laid_to_falls(tmp_path):
    works = Works()
    works.slabs(0, 0, 5, 4)
    assert works.measure(tmp_path).ends("roof", "roof.slope") == (0, 0.05)
