"""Everything solid is in the way, whatever its class and however narrow."""

import math
import re

import pytest
from pytest import approx

from clausecheck.extractors.building.survey import measure_building
from tests.building.plan_builder import Measured, rectangle
from tests.building.stair_builder import Works
from tests.building.test_schema import BEAM, UNDER_BEAM, headroom, stairway, with_beam


def room(name="Office", box=(0, 0, 5, 4)):
    works = Works()
    works.space(name, *box)
    works.slabs(*box)
    return works, works.shell(*box)


@pytest.mark.parametrize(
    "ifc_class",
    ["IfcElementAssembly", "IfcChimney", "IfcShadingDevice", "IfcDiscreteAccessory", "IfcPile"],
)
def test_any_structure_over_a_stair_proves_its_headroom(tmp_path, ifc_class):
    works = stairway()
    works.block(ifc_class, "thing", BEAM, 2.0, 2.3)
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM,) * 2, abs=0.003)


@pytest.mark.parametrize("ifc_class", ["IfcProxy", "IfcFurniture", "IfcLightFixture", "IfcWindow"])
def test_what_may_move_or_be_no_solid_keeps_a_stair_from_passing(tmp_path, ifc_class):
    works = stairway()
    works.block(ifc_class, "thing", BEAM, 2.0, 2.3)
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM, 5 - 1.08), abs=0.003)


def test_what_is_known_to_be_immaterial_is_not_in_the_way(tmp_path):
    works = stairway()
    works.block("IfcVirtualElement", "boundary", BEAM, 2.0, 2.3)
    works.block("IfcBuildingElementProxy", "hole", BEAM, 2, 2.3, PredefinedType="PROVISIONFORVOID")
    assert headroom(works.measure(tmp_path))[0] == approx(5 - 1.08, abs=0.003)


def test_the_parts_of_an_assembly_count_beside_its_own_body(tmp_path):
    works = stairway()
    whole = works.block("IfcElementAssembly", "truss", BEAM, 4.0, 4.3)
    part = works.block("IfcBuildingElementPart", "hanger", BEAM, 2.0, 4.0)
    works.rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=[part])
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM,) * 2, abs=0.003)


def test_a_thin_pipe_along_a_stair_and_a_beam_at_waist_height(tmp_path):
    works = stairway()
    works.block("IfcPipeSegment", "pipe", (-1, 0.36, 3, 0.38), 2.9, 2.92)
    assert headroom(works.measure(tmp_path)) == approx((2.9 - 1.08,) * 2, abs=0.003)
    works.block("IfcBeam", "beam", BEAM, 1.3, 1.4)
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM - 0.7,) * 2, abs=0.003)


@pytest.mark.parametrize("way", ["box", "axis", "no place", "lost point", "lost beam"])
def test_a_beam_that_was_not_seen_whole_is_no_free_space(tmp_path, way):
    works = stairway()
    beam, new = with_beam(works), works.file.create_entity
    (body,) = beam.Representation.Representations
    lost = {"lost beam": beam, "lost point": body.Items[0].SweptArea.OuterCurve.Points[1]}.get(way)
    if way == "box":
        body.RepresentationIdentifier = "Box"
        body.Items = [new("IfcBoundingBox", works.point(0.3, -1, 2), 0.2, 3.0, 0.3)]
    elif way == "axis":
        body.RepresentationIdentifier = "Axis"
        body.Items = [new("IfcPolyline", [works.point(0.4, y, 2.1) for y in (-1, 2)])]
    elif way == "no place":
        beam.ObjectPlacement.PlacementRelTo = beam.ObjectPlacement
    path = works.write(tmp_path / "model.ifc")
    lines = path.read_text().splitlines()
    path.write_text("\n".join(n for n in lines if not (lost and n.startswith(f"#{lost.id()}="))))
    assert headroom(Measured(measure_building([path])))[0] == 0


@pytest.mark.parametrize("ifc_class", ["IfcBeam", "IfcDuctSegment", "IfcCovering", "IfcProxy"])
def test_a_narrow_strip_under_the_ceiling_lowers_a_room(tmp_path, ifc_class):
    works, _ = room()
    works.block(ifc_class, "strip", (1.03, 0, 1.06, 4), 1.9, 3)
    assert works.measure(tmp_path).ends("Office", "space.ceiling_height") == (1.9, 3)


def test_what_is_not_walked_under_does_not_lower_a_room(tmp_path):
    works, _ = room()
    works.block("IfcSanitaryTerminal", "basin", (1, 0, 1.6, 0.5), 0.7, 0.85)
    works.block("IfcFurniture", "cabinet", (2, 0, 3, 0.4), 1.4, 2.1)
    works.block("IfcAirTerminal", "grille on the wall", (4, 0, 4.5, 0.05), 2.0, 2.2)
    works.block("IfcColumn", "column", (2, 2, 2.4, 2.4))
    works.stair(0.5, 3, 16, 0.1875, 0.25, 0.9)
    assert works.measure(tmp_path).ends("Office", "space.ceiling_height") == (3, 3)


def test_floor_under_a_low_ceiling_may_not_count(tmp_path):
    works, _ = room()
    works.block("IfcCovering", "eaves", (0, 0, 2, 4), 1.4, 1.45)
    low, high = works.measure(tmp_path).ends("Office", "space.floor_area")
    assert (7 < low <= 12, high) == (True, 20)


@pytest.mark.parametrize(
    ("ifc_class", "bottom", "top", "widths"),
    [
        ("IfcChimney", 0, 3, (0.9, 0.9)),
        ("IfcWall", 0.8, 1.2, (0.9, 0.9)),
        ("IfcDuctSegment", 1.4, 3, (0.9, 0.9)),
        ("IfcDuctSegment", 1.9, 3, (0.9, 1.6)),
        ("IfcDuctSegment", 2.2, 3, (1.6, 1.6)),
        ("IfcBuildingElementProxy", 0, 3, (0.9, 1.6)),
        ("IfcFurniture", 0, 1, (0.9, 1.6)),
    ],
)
def test_a_corridor_is_narrowed_over_its_whole_height(tmp_path, ifc_class, bottom, top, widths):
    works, _ = room("Corridor", (0, 0, 12, 1.6))
    works.block(ifc_class, "thing", (5, 0, 6, 0.7), bottom, top)
    assert works.measure(tmp_path).ends("Corridor", "corridor.width") == approx(widths, abs=0.002)


def test_a_corridor_that_is_blocked_has_no_sure_width(tmp_path):
    works, _ = room("Corridor", (0, 0, 12, 1.6))
    works.block("IfcBuildingElementProxy", "plant", (5, 0, 6, 1.6))
    assert works.measure(tmp_path).ends("Corridor", "corridor.width")[0] == 0


def test_a_screen_clear_of_the_floor_limits_the_approach_to_a_door(tmp_path):
    works, (south, *_) = room()
    works.door("door", south, 2, -0.1, OperationType="SINGLE_SWING_LEFT")
    works.add("IfcPlate", "screen", [(rectangle(1.9, 1.1, 1.93, 2), 0.7, 1.6)])
    assert works.measure(tmp_path).ends("door", "door.pull_clearance_depth") == (1.1, 1.1)


def test_a_column_on_one_tread_narrows_the_flight(tmp_path):
    works = stairway()
    works.block("IfcColumn", "column", (0.6, 0.7, 0.75, 1.2))
    assert works.measure(tmp_path).ends("stair", "stair.width") == approx((0.69, 1), abs=0.011)


@pytest.mark.parametrize("turn", [17, 37, 71])
def test_an_opening_flush_with_a_slanting_wall_leaves_nothing_across_it(tmp_path, turn):
    works = Works(turn=turn, shift=(1234.5, -987.6))
    works.space("Corridor", 0, 0, 12, 1.6)
    wall = works.wall(5.8, -1, 6.2, 2.6)
    works.opening(wall, (6, 0.8, math.pi / 2), 1.2, 0, 2.4)
    assert works.measure(tmp_path).ends("Corridor", "corridor.width") == approx((1.2, 1.2))


def test_a_pier_of_any_class_stands_on_a_flight_and_a_low_lintel_hangs_over_it(tmp_path):
    works = stairway()
    works.block("IfcPile", "pier", (0.6, 0.4, 0.75, 0.6))
    assert headroom(works.measure(tmp_path))[0] == approx(5 - 1.08, abs=0.003)
    works.block("IfcWall", "lintel", BEAM, 1.3, 4)
    assert headroom(works.measure(tmp_path)) == approx((UNDER_BEAM - 0.7,) * 2, abs=0.003)


def test_a_slab_whose_stairwell_cannot_be_built_proves_no_lack_of_headroom(tmp_path):
    works = stairway()
    well = works.block("IfcOpeningElement", "well", (-0.5, 0, 2, 1), 2.3, 2.3)
    slab = works.floor((-2, -2, 8, 4), top=2.5, name="upper floor")
    works.rooted("IfcRelVoidsElement", RelatingBuildingElement=slab, RelatedOpeningElement=well)
    assert headroom(works.measure(tmp_path)) == approx((0, 5 - 1.08), abs=0.003)


def test_a_record_that_ends_before_its_shape_is_unread(tmp_path):
    works = stairway()
    with_beam(works)
    path = works.write(tmp_path / "model.ifc")
    path.write_text(re.sub(r"('beam',\$,\$,#\d+),.*", r"\1);", path.read_text()))
    building = measure_building([path])
    assert building.unread
    assert headroom(Measured(building))[0] == 0
