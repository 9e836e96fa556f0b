"""The same thing, modelled as different exporters do, must read the same."""

import math

import pytest

from tests.building.plan_builder import Plan, rectangle
from tests.building.stair_builder import Works, loft, polar, treads, values, wedge

PLACES = [{}, {"turn": 31.0, "shift": (4e5, 5e6), "millimetres": True}]


def cut_wall(plan, left, right, bottom, top):
    """A wall 6 m long and 0.5 m thick, south of y = 0, with a hole in its own shape."""
    pieces = [(0, left, 0, 3), (right, 6, 0, 3), (left, right, top, 3), (left, right, 0, bottom)]
    prisms = [(rectangle(a, -0.5, b, 0), low, high) for a, b, low, high in pieces if high > low]
    return plan.add("IfcWall", "wall", prisms)


@pytest.mark.parametrize("place", PLACES)
def test_a_window_in_a_wall_that_is_already_cut(tmp_path, place):
    plan = Plan(**place)
    cut_wall(plan, 2, 3.2, 1.0, 2.3)
    plan.block("IfcSlab", "slab", (0, -0.5, 6, 4), -0.2, 0)
    plan.block("IfcCovering", "screed", (0, 0, 6, 4), 0, 0.12)
    plan.space("Office", 0, 0, 6, 4)
    pane, trim = rectangle(2, -0.5, 3.2, -0.44), rectangle(1.92, -0.52, 3.28, -0.5)
    plan.add("IfcWindow", "window", [(pane, 1.0, 2.3), (trim, 0.9, 2.38)])
    model = plan.measure(tmp_path)
    assert model.holds("window", "window.width", 1.2, 0.001)
    assert model.holds("window", "window.height", 1.3, 0.001)
    assert model.holds("window", "window.sill_height", 0.88, 0.001)


def test_a_door_in_a_wall_that_is_already_cut(tmp_path):
    plan = Plan()
    cut_wall(plan, 2, 2.9, 0, 2.1)
    plan.slabs(0, -2, 6, 4)
    leaf, casing = rectangle(2, -0.04, 2.9, 0), rectangle(1.93, 0, 2, 0.02)
    plan.add("IfcDoor", "door", [(leaf, 0, 2.1), (casing, 0, 2.17)])
    model = plan.measure(tmp_path)
    assert model.holds("door", "door.width", 0.9, 0.001)
    assert model.holds("door", "door.height", 2.1, 0.001)


def test_an_opening_with_a_rebate_and_a_recess_has_the_size_that_is_stored(tmp_path):
    plan = Plan()
    plan.slabs(0, -0.2, 6, 4)
    plan.space("Office", 0, 0, 6, 4)
    wall = plan.wall(0, -0.2, 6, 0)
    frame = [(rectangle(1.94, -0.1, 3.06, -0.04), 0.9, 2.16)]
    window = plan.add("IfcWindow", "window", frame, OverallWidth=1.0, OverallHeight=1.2)
    steps = [(rectangle(2, -0.3, 3, -0.1), 0.9, 2.1), (rectangle(1.94, -0.1, 3.06, 0.1), 0.1, 2.16)]
    hole = plan.add("IfcOpeningElement", "opening", steps)
    plan.rooted("IfcRelVoidsElement", RelatingBuildingElement=wall, RelatedOpeningElement=hole)
    plan.rooted("IfcRelFillsElement", RelatingOpeningElement=hole, RelatedBuildingElement=window)
    model = plan.measure(tmp_path)
    assert model.holds("window", "window.width", 1.0, 0.001)
    assert model.holds("window", "window.height", 1.2, 0.001)


def test_swapped_sizes_of_a_door_without_an_opening(tmp_path):
    plan = Plan()
    plan.block("IfcDoor", "door", (0, 0, 1.05, 0.05), 0, 2.2, OverallWidth=2.2, OverallHeight=1.05)
    model = plan.measure(tmp_path)
    assert model.ends("door", "door.width") == (1.05, 1.05)
    assert model.ends("door", "door.height") == (2.2, 2.2)


def test_a_leaf_that_is_fused_to_its_casing_still_narrows_the_door(tmp_path):
    plan = Plan()
    fused = [(-0.58, 0.12), (-0.58, 0.1), (-0.5, 0.1), (-0.5, 0.05), (0.5, 0.05), (0.5, 0.1)]
    fused += [(0.58, 0.1), (0.58, 0.12)]
    casings = [(rectangle(x, -0.12, x + 0.08, -0.1), 0, 2.1) for x in (-0.58, 0.5)]
    plan.door("door", plan.wall(0, -0.1, 6, 0.1), 3, 0, parts=[(fused, 0, 2.1), *casings])
    assert plan.measure(tmp_path).holds("door", "door.clear_width", 0.95, 0.06)


@pytest.mark.parametrize("place", PLACES)
def test_a_space_with_only_a_footprint(tmp_path, place):
    plan = Plan(**place)
    plan.slabs(0, 0, 5, 4)
    rings = [
        plan.file.createIfcPolyline([plan.point(*corner) for corner in (*ring, ring[0])])
        for ring in (rectangle(0, 0, 5, 4), rectangle(2, 2, 2.5, 2.5))
    ]
    curves = plan.file.createIfcGeometricCurveSet(rings)
    outline = plan.file.createIfcShapeRepresentation(
        plan.context, "FootPrint", "GeometricCurveSet", [curves]
    )
    space = plan.add("IfcSpace", "Office", [])
    space.Representation = plan.file.createIfcProductDefinitionShape(None, None, [outline])
    model = plan.measure(tmp_path)
    assert model.holds("Office", "space.floor_area", 19.75, 0.001)
    assert model.holds("Office", "space.ceiling_height", 3.0, 0.001)
    assert len(model["Office"].outline) == 2


def test_a_room_drawn_to_the_centre_lines_is_not_that_wide(tmp_path):
    plan = Plan()
    plan.shell(0, 0, 5, 2)
    plan.space("Bedroom", -0.1, -0.1, 5.1, 2.1)
    assert plan.measure(tmp_path).ends("Bedroom", "space.least_dimension") == (2.0, 2.2)


def test_a_ceiling_exported_as_a_proxy_counts_and_its_lamp_does_not(tmp_path):
    plan = Plan()
    plan.slabs(0, 0, 5, 4)
    plan.space("Office", 0, 0, 5, 4)
    plan.block("IfcBuildingElementProxy", "Suspended ceiling", (0, 0, 5, 4), 2.3, 2.35)
    plan.block("IfcBuildingElementProxy", "Ceiling light", (1, 1, 4, 3), 2.1, 2.3)
    assert plan.measure(tmp_path).ends("Office", "space.ceiling_height") == (2.3, 2.3)


def test_a_column_written_face_by_face_stands_in_the_corridor(tmp_path):
    plan = Works()
    plan.space("Corridor", 0, 0, 12, 1.8)
    faces = wedge([(x, y, 3.0) for x, y in rectangle(5, 0, 5.5, 0.5)], thickness=3.0)
    shells = [plan.file.createIfcOpenShell([face]) for face in plan.brep(faces).Outer.CfsFaces]
    plan.shaped("IfcColumn", "column", [plan.file.createIfcShellBasedSurfaceModel(shells)])
    assert plan.measure(tmp_path).holds("Corridor", "corridor.width", 1.3, 0.002)


def test_a_leaning_wall_is_measured_square_to_its_faces(tmp_path):
    plan = Works()
    foot = [(x, y, 0) for x, y in rectangle(0, 0, 5, 0.3)]
    plan.faceted("IfcWall", "wall", [loft(foot, [(x, y + 1, 3) for x, y, _ in foot])])
    square = 0.3 * 3 / math.hypot(1, 3)
    assert plan.measure(tmp_path).holds("wall", "wall.thickness", square, 0.001)


def test_a_pier_and_a_plinth_are_not_the_thickness_of_a_wall(tmp_path):
    plan = Plan()
    details = [(rectangle(4, 0.2, 4.4, 0.35), 0, 3), (rectangle(0, -0.03, 10, 0), 0, 0.15)]
    plan.add("IfcWall", "wall", [(rectangle(0, 0, 10, 0.2), 0, 3), *details])
    assert plan.measure(tmp_path).ends("wall", "wall.thickness") == (0.2, 0.2)


def test_a_stub_without_layers_may_be_as_thick_as_its_axis_says(tmp_path):
    plan = Plan()
    wall = plan.wall(0, 0, 0.1, 0.3)
    line = plan.file.createIfcPolyline([plan.point(0, 0), plan.point(0.1, 0)])
    axis = plan.file.createIfcShapeRepresentation(plan.context, "Axis", "Curve2D", [line])
    wall.Representation.Representations += (axis,)
    assert plan.measure(tmp_path).ends("wall", "wall.thickness") == (0.1, 0.3)


def test_a_rating_picked_from_a_list_of_options(tmp_path):
    plan = Plan()
    picked = [plan.file.createIfcLabel("EI 90")]
    rating = plan.file.createIfcPropertyEnumeratedValue("Fire Resistance Rating", None, picked)
    plan.rooted(
        "IfcRelDefinesByProperties",
        RelatedObjects=[plan.wall(0, 0, 4, 0.2)],
        RelatingPropertyDefinition=plan.rooted("IfcPropertySet", HasProperties=[rating]),
    )
    assert plan.measure(tmp_path).ends("wall", "wall.fire_rating") == (90, 90)


def test_the_top_storey_reaches_to_the_level_that_has_its_roof(tmp_path):
    plan = Plan()
    plan.space("Office", 0, 0, 5, 4)
    plan.storey("roof", 3.2)
    plan.block("IfcRoof", "flat roof", (0, 0, 5, 4), -0.2, 0)
    plan.storey("parapet", 4.1)
    assert plan.measure(tmp_path).ends("ground", "storey.height") == (3.2, 3.2)


@pytest.mark.parametrize("datum", [0.0, 231.37])
def test_a_partition_clear_of_the_floor_is_found_at_any_datum(tmp_path, datum):
    plan = Plan()
    plan.storey("level", datum)
    plan.space("Corridor", 0, 0, 12, 1.8)
    plan.block("IfcWall", "screen", (5, 0, 5.05, 0.6), 0.45, 2)
    assert plan.measure(tmp_path).holds("Corridor", "corridor.width", 1.2, 0.002)


def test_a_curved_cavity_wall_is_as_thick_as_both_its_leaves(tmp_path):
    def leaf(inner, outer):
        turn = range(0, 91, 5)
        return [polar(inner, a) for a in turn] + [polar(outer, a) for a in reversed(turn)], 0, 3

    plan = Plan()
    plan.add("IfcWall", "wall", [leaf(6, 6.1), leaf(6.15, 6.3)])
    assert plan.measure(tmp_path).holds("wall", "wall.thickness", 0.2997, 0.005)


def two_floors():
    plan = Works()
    plan.floor((-3, -3, 8, 5))
    plan.floor((2.8, -3, 8, 5), 1.98)
    return plan


def test_a_carpet_does_not_narrow_a_stair(tmp_path):
    plan = two_floors()
    carpet = treads(10, 0.18, 0.28, 0.7, thickness=0.008, y=0.2, z=0.008)
    plan.add("IfcStair", "stair", treads(10, 0.18, 0.28, 1.1) + carpet)
    assert values(plan.measure(tmp_path), "stair", "stair.width") == [1.1]


def test_treads_of_boards_with_gaps_between_them(tmp_path):
    plan = two_floors()
    boards = [treads(10, 0.18, 0.28, 1.1, 0.04, nosing=-0.2, x=x) for x in (0, 0.1, 0.2)]
    plan.add("IfcStair", "stair", [board for row in boards for board in row])
    model = plan.measure(tmp_path)
    assert values(model, "stair", "stair.riser_height") == [0.18]
    assert values(model, "stair", "stair.tread_depth") == [0.28]


def test_the_part_of_a_tread_that_is_built_into_a_wall_proves_no_width(tmp_path):
    plan = two_floors()
    plan.add("IfcStair", "stair", treads(10, 0.18, 0.28, 1.1))
    plan.wall(0, -0.2, 3, 0.15)
    low, high = plan.measure(tmp_path).ends("stair", "stair.width")
    assert 0.9 < low <= 0.95 and high == 1.1


def test_a_rail_on_short_posts_over_a_parapet_is_a_guard(tmp_path):
    plan = two_floors()
    plan.block("IfcWall", "parapet", (2.8, -3, 3, 5), 1.98, 2.85)
    posts = [(rectangle(2.88, y, 2.92, y + 0.04), 2.85, 3.04) for y in range(-2, 4)]
    plan.add("IfcRailing", "rail", [(rectangle(2.88, -2, 2.92, 4), 3.04, 3.08), *posts])
    model = plan.measure(tmp_path)
    assert model["rail"].kinds == ("guard",)
    assert values(model, "rail", "guard.height") == [1.1]


def test_the_recess_of_a_door_does_not_widen_a_room(tmp_path):
    plan = Plan(turn=20.0)
    outline = [(0, 0), (1, 0), (1, -0.1), (1.9, -0.1), (1.9, 0), (3, 0), (3, 2), (0, 2)]
    plan.add("IfcSpace", "Bedroom", [(outline, 0, 3)])
    assert plan.measure(tmp_path).ends("Bedroom", "space.least_dimension") == (2.0, 2.1)


def test_an_opening_down_through_missing_screed_proves_no_door_height(tmp_path):
    plan = Plan()
    plan.slabs(0, -2, 6, 2)
    leaf = (rectangle(-0.5, 0, 0.5, 0.04), 0.15, 2.1)
    plan.door("door", plan.wall(0, -0.1, 6, 0.1), 3, 0, parts=[leaf])
    assert plan.measure(tmp_path).ends("door", "door.height") == (1.95, 2.1)


def test_without_rooms_the_sill_is_over_the_floor_within_the_walls(tmp_path):
    plan = Plan()
    plan.block("IfcSlab", "floor", (-0.2, -0.2, 5.2, 4.2), -0.2, 0)
    plan.block("IfcSlab", "paving", (-2, -2, 7, 6), -0.3, -0.15)
    plan.block("IfcRoof", "roof", (-1, -1, 6, 5), 3, 3.2)
    plan.window("window", plan.shell(0, 0, 5, 4)[0], 2, -0.1)
    assert plan.measure(tmp_path).ends("window", "window.sill_height") == (0.9, 0.9)


def test_the_units_of_a_type_library_are_not_those_of_the_model(tmp_path):
    plan = Plan(millimetres=True)
    plan.wall(0, 0, 4, 0.2)
    metre = plan.file.createIfcSIUnit(None, "LENGTHUNIT", None, "METRE")
    plan.rooted("IfcProjectLibrary", UnitsInContext=plan.file.createIfcUnitAssignment([metre]))
    assert plan.measure(tmp_path).ends("wall", "wall.thickness") == (0.2, 0.2)


def test_a_wall_whose_faces_do_not_quite_meet_is_still_in_the_way(tmp_path):
    plan = Works()
    plan.space("Corridor", 0, 0, 12, 1.8)
    faces = wedge([(x, y, 3.0) for x, y in rectangle(5, 0, 5.5, 0.5)], thickness=3.0)
    faces[2] = [(x, y - 2e-5, z) for x, y, z in faces[2]]
    plan.faceted("IfcWall", "pier", [faces])
    assert plan.measure(tmp_path).holds("Corridor", "corridor.width", 1.3, 0.002)


def test_a_storey_without_an_elevation_counts_from_the_datum_of_the_others(tmp_path):
    plan = Plan()
    for name, z in (("cellar", 197.0), ("entrance", 200.0)):
        plan.storey(name, z)
        plan.level.Elevation = -3.0 if name == "cellar" else None
        plan.space("Office", 0, 0, 5, 4)
    plan.file.remove(plan.file.by_type("IfcBuildingStorey")[0])
    assert plan.measure(tmp_path).ends("building", "building.storey_count") == (1, 1)


def test_a_wall_drawn_as_one_surface_is_still_in_the_way(tmp_path):
    plan = Works()
    plan.space("Corridor", 0, 0, 12, 1.8)
    plan.faceted("IfcWall", "screen", [[[(5, 0, 0), (5, 0.6, 0), (5, 0.6, 3), (5, 0, 3)]]])
    assert plan.measure(tmp_path).holds("Corridor", "corridor.width", 1.199, 0.002)
