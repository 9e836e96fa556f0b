"""Shapes built directly, against their formulas and against IfcOpenShell's own kernel."""

import math

import ifcopenshell.geom
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.geometry.plans import projection
from clausecheck.extractors.building.ifc.opening import open_source
from clausecheck.extractors.building.ifc.shapes.kernel import Kernel, ShapeError
from clausecheck.extractors.building.model import Model
from tests.building.plan_builder import rectangle
from tests.building.stair_builder import Works, wedge


@pytest.fixture
def built(tmp_path):
    """The scene of a model, and its products by name."""
    kernels = []

    def build(works):
        model = Model([open_source(works.write(tmp_path / "shapes.ifc"))], None, False)
        kernels.append(model.scene.bodies.kernel)
        return model.scene, {each.name: each for each in model.catalogue.products("IfcElement")}

    yield build
    for kernel in kernels:
        kernel.close()


def sphere(works, radius):
    new = works.file.create_entity
    return new("IfcCsgSolid", new("IfcSphere", works.axes(), radius * works.scale))


@pytest.mark.parametrize(
    "model",
    [
        "fzk-haus-archicad-ifc4.ifc",
        "smart-home-flat-revit-ifc4.ifc",
        "pcert-house-sketchup-ifc4.ifc",
    ],
)
def test_real_shapes_agree_with_the_kernel(data, model):
    model = Model([open_source(data / "models" / model)], None, False)
    options = ifcopenshell.geom.settings()
    options.set("disable-opening-subtractions", True)
    products = [p for p in model.catalogue.products("IfcElement") if model.scene.bodies.has_body(p)]
    assert products
    for product in products:
        shape = ifcopenshell.geom.create_shape(options, product.entity)
        corners = np.reshape(shape.geometry.verts, (-1, 3))[
            np.reshape(shape.geometry.faces, (-1, 3))
        ]
        theirs = Mesh.of(corners).transformed(np.reshape(shape.transformation.matrix, (4, 4)).T)
        ours = model.scene.mesh(product)
        assert [*ours.low, *ours.high] == approx([*theirs.low, *theirs.high], abs=0.003)
        assert ours.areas.sum() == approx(theirs.areas.sum(), rel=0.03)


def test_a_profile_with_an_arc_and_a_hole(built):
    works = Works(millimetres=True)
    new = works.file.create_entity
    corners = new("IfcCartesianPointList2D", [(-1000.0, 0.0), (0.0, 1000.0), (1000.0, 0.0)])
    half = new(
        "IfcIndexedPolyCurve", corners, [new("IfcArcIndex", (1, 2, 3)), new("IfcLineIndex", (3, 1))]
    )
    hole = new("IfcCircle", new("IfcAxis2Placement2D", works.point(0, 0.5)), 200.0)
    profile = new("IfcArbitraryProfileDefWithVoids", "AREA", None, half, [hole])
    solid = new("IfcExtrudedAreaSolid", profile, None, works.direction(0, 0, 1), 300.0)
    works.shaped("IfcSlab", "slab", [solid])
    scene, named = built(works)
    mesh = scene.mesh(named["slab"])
    assert mesh.footprint.area == approx(math.pi * (0.5 - 0.04), rel=0.002)
    assert mesh.section(0.1).area == approx(mesh.footprint.area)


@pytest.mark.parametrize(("boundary", "area"), [(None, 4.0), ((1, -1, 3, 1), 5.0)])
def test_a_wall_cut_by_a_sloping_half_space(built, boundary, area):
    """The wall is 4 by 1.5 in elevation; the plane rises from 0.5 to 1.5 along it."""
    works = Works()
    new = works.file.create_entity
    plane = new(
        "IfcPlane",
        new(
            "IfcAxis2Placement3D",
            works.point(0, 0, 0.5),
            works.direction(-1, 0, 4),
            works.direction(0, 1, 0),
        ),
    )
    space = new("IfcHalfSpaceSolid", plane, False)
    if boundary:
        ring = [works.point(*corner) for corner in rectangle(*boundary)]
        space = new(
            "IfcPolygonalBoundedHalfSpace",
            plane,
            False,
            works.axes(),
            new("IfcPolyline", [*ring, ring[0]]),
        )
    cut = new(
        "IfcBooleanClippingResult",
        "DIFFERENCE",
        works.prism(rectangle(0, 0, 4, 0.2), 0, 1.5),
        space,
    )
    works.shaped("IfcWall", "wall", [cut])
    scene, named = built(works)
    spans = scene.mesh(named["wall"]).spans(
        np.column_stack([np.arange(0.05, 4, 0.1), np.full(40, 0.1)])
    )
    assert (spans.top - spans.bottom).sum() * 0.1 == approx(area, abs=1e-4)


def test_a_mapped_shape_is_scaled_and_mirrored(built):
    works = Works()
    new = works.file.create_entity
    body = new(
        "IfcShapeRepresentation",
        works.context,
        "Body",
        "SweptSolid",
        [works.prism(rectangle(0, 0, 1, 2), 0, 3)],
    )
    operator = new(
        "IfcCartesianTransformationOperator3D",
        Axis2=works.direction(0, -1, 0),
        LocalOrigin=works.point(10, 0, 0),
        Scale=2.0,
    )
    works.shaped(
        "IfcColumn",
        "column",
        [new("IfcMappedItem", new("IfcRepresentationMap", works.axes(), body), operator)],
    )
    scene, named = built(works)
    assert scene.box(named["column"]).tolist() == [[10, -4, 0], [12, 0, 6]]


def test_an_unusual_shape_goes_to_the_kernel_and_a_broken_one_fails_alone(built):
    works = Works(millimetres=True)
    works.shaped("IfcColumn", "ball", [sphere(works, 0.5)])
    works.shaped("IfcColumn", "hollow", [works.file.create_entity("IfcFacetedBrep")])
    works.add("IfcColumn", "flat", [([(0, 0), (1, 1), (2, 2)], 0, 3)])
    works.block(
        "IfcColumn", "adrift", (0, 0, 1, 1)
    ).ObjectPlacement.RelativePlacement.Location = None
    looped = works.block("IfcColumn", "looped", (0, 0, 1, 1)).ObjectPlacement
    looped.PlacementRelTo = looped
    scene, named = built(works)
    assert {name for name in named if scene.failed(named[name])} == {
        "hollow",
        "flat",
        "adrift",
        "looped",
    }
    assert scene.mesh(named["ball"]).high == approx([0.5] * 3, abs=0.01)


def test_the_kernel_outlives_a_time_limit_and_a_crash(built):
    works = Works()
    works.shaped("IfcColumn", "ball", [sphere(works, 0.5)])
    scene, named = built(works)
    source = named["ball"].source
    (item,) = source.ifc.by_type("IfcCsgSolid")
    with pytest.raises(ShapeError, match="ran out of time"):
        Kernel(time_limit=0.001).triangles(item, source)
    kernel = scene.bodies.kernel
    before = kernel.triangles(item, source)
    kernel._process.kill()
    with pytest.raises(ShapeError, match="crashed"):
        kernel.triangles(item, source)
    assert np.array_equal(kernel.triangles(item, source), before)


def test_loose_shells_of_one_item_are_separate_bodies(built):
    works = Works()
    tops = [[(x, y, 1) for x, y in rectangle(n, 0, n + 0.5, 1)] for n in range(3)]
    works.faceted("IfcDoor", "door", [[face for top in tops for face in wedge(top)]])
    scene, named = built(works)
    assert [body.low[0] for body in scene.mesh(named["door"]).bodies()] == [0, 1, 2]


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.integers(0, 12)] * 6), min_size=1, max_size=12))
def test_a_projection_is_the_union_of_the_triangles(coordinates):
    plan = np.array(coordinates, dtype=float).reshape(-1, 3, 2)
    union = shapely.union_all([each for each in shapely.polygons(plan) if each.area])
    found = projection(np.pad(plan, ((0, 0), (0, 0), (0, 1))))
    assert found.is_valid
    assert found.area == approx(union.area, abs=1e-3)


def test_a_column_placed_on_a_grid(built):
    works = Works(millimetres=True)
    new = works.file.create_entity
    lines = [((4, 0), (4, 9)), ((0, 7), (9, 7))]
    axes = [
        new("IfcGridAxis", "A", new("IfcPolyline", [works.point(*end) for end in ends]), True)
        for ends in lines
    ]
    works.rooted("IfcGrid", ObjectPlacement=works.placement(10, 0), UAxes=axes[:1], VAxes=axes[1:])
    crossing = new("IfcVirtualGridIntersection", axes, [500.0, 0.0])
    works.block("IfcColumn", "post", (0, 0, 1, 1)).ObjectPlacement = new(
        "IfcGridPlacement", crossing
    )
    scene, named = built(works)
    assert scene.mesh(named["post"]).low == approx([13.5, 7, 0])
