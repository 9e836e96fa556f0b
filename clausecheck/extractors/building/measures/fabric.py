"""Walls, floors and roofs: their thickness, height and slope."""

from contextlib import suppress

import ifcopenshell.util.element
import numpy as np
import shapely

from clausecheck.extractors.building.geometry.axes import (
    PARALLEL,
    UPRIGHT,
    extent,
    levelled,
    main_normal,
)
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.passages import unbent_sides, usual_width
from clausecheck.extractors.building.geometry.plans import polygons_of, slice_at
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.ifc.shapes.curves import UnsupportedShapeError, curve_points
from clausecheck.extractors.building.measures.readings import between, exactly, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Element, Reading

THINNEST = 0.0005
FINISH = 0.05
"""A slab thinner than this may be only a floor finish."""
_AGREEING = 0.003
_THICKEST_PLAIN_WALL = 1.0  # Beyond this, two parallel faces may be the arms of a U.
_MAIN_FACE = 0.2  # A plane with this share of the largest one's area is a face, not a detail.
_BETWEEN_DETAILS = 0.8  # The share of its surface that a wall with plinths or piers still shows.
_LEANING = 0.7  # As the rise of its normal.
_THICKEST_STUB = 0.8
_WIDEST_CAVITY = 0.2
_WIDEST_CHASE = 0.5  # Parts that lie further apart stand on either side of an opening.
_LEVEL_ROOF, _UNSEEN_FALL = 1e-3, 0.05
_STEEPEST_ROOF = 0.1  # As the rise of its normal.

MEASURES = declare(
    Declaration(
        "wall.thickness",
        "m",
        "thickness",
        meaning="The thickness of a wall or partition.",
        plausible=(0.02, 1.5),
        words="wall thickness; thick",
        method="Face to face, square to the wall, without plinths and piers. A curved, bent or "
        "stepped wall reads from its mean thickness to its greatest in a plan section, or its "
        "layers' sum if that lies between.",
    ),
    Declaration(
        "wall.height",
        "m",
        "height",
        meaning="The height of a wall or partition.",
        plausible=(0.2, 40),
        words="wall height; unsupported height",
        method="From its foot to its top; from its lower end to its peak where the top slopes.",
    ),
    Declaration(
        "floor.thickness",
        "m",
        "thickness",
        meaning="The thickness of a floor slab.",
        plausible=(0.01, 1.5),
        words="slab thickness; floor thickness; depth of slab",
        method="Square to the slab; an interval where it has several levels. A slab under "
        f"{FINISH * 1000:.0f} mm may be a finish, so it is only possibly a floor.",
    ),
    Declaration(
        "roof.slope",
        "ratio",
        "slope",
        meaning="The slope of a roof, as rise over run.",
        plausible=(0.002, 6),
        words="roof slope; roof pitch; fall; units vertical in 12 units horizontal",
        method="One reading for each plane that makes a tenth of the roof; an interval for a "
        "curved one. A level roof reads from 0 to 5%, since falls in the finish are seldom "
        "modelled.",
    ),
)


def _run(model: Model) -> None:
    for measure, method in (
        ("wall.thickness", _wall_thickness),
        ("wall.height", _wall_height),
        ("floor.thickness", _floor_thickness),
        ("roof.slope", _roof_slopes),
    ):
        if not model.wants(measure):
            continue
        for product, element in listed(model, measure.partition(".")[0]):
            if product.is_a("IfcCurtainWall"):
                model.gap(element, measure, "it is a curtain wall")
                continue
            mesh = model.scene.mesh(product)
            with model.attempt(product, [measure]):
                if mesh and (readings := method(model, product, mesh)):
                    model.record(element, measure, *readings)
                else:
                    lacks_shape(model, product, element, [measure])
    for _, element in listed(model, "floor"):
        _doubt_finish(element)


def _doubt_finish(element: Element) -> None:
    if any(
        (reading.high or FINISH) < FINISH for reading in element.readings.get("floor.thickness", ())
    ):
        element.kinds = tuple(kind for kind in element.kinds if kind != "floor")
        element.possible_kinds = (*element.possible_kinds, "floor")


def _layers(product: Product) -> float | None:
    material = ifcopenshell.util.element.get_material(product.entity, should_skip_usage=True)
    if not material or not material.is_a("IfcMaterialLayerSet"):
        return None
    total = sum(layer.LayerThickness or 0 for layer in material.MaterialLayers or ())
    return total * product.source.scale or None


def _planes(mesh: Mesh, normal: Floats) -> Floats:
    """The offsets of the main planes that face a direction, in order."""
    facing = np.abs(mesh.normals @ normal) > PARALLEL
    offsets = mesh.triangles[facing].mean(axis=1) @ normal
    order = np.argsort(offsets)
    offsets, areas = offsets[order], mesh.areas[facing][order]
    if not len(offsets):
        return offsets
    starts = np.flatnonzero(np.diff(offsets, prepend=-np.inf) > THINNEST)
    totals = np.add.reduceat(areas, starts)
    return offsets[starts][totals >= _MAIN_FACE * totals.max()]


def _wall_thickness(model: Model, product: Product, mesh: Mesh) -> list[Reading]:
    (normal, share), layers = _wall_normal(mesh), _layers(product)
    across = extent(mesh, normal)
    if across < THINNEST:
        return []
    # A stub that is shorter than it is thick shows more of its ends than of its faces.
    placed = levelled(model.scene.frame(product)[:3, 1])
    if placed is not None and _is_stub(product, mesh, placed, layers):
        if layers:
            return [exactly(extent(mesh, placed), "face to face; its layers agree")]
        return [between(across, extent(mesh, placed), "it is shorter along its axis than across")]
    planes = _planes(mesh, normal)
    plain = len(planes) >= 2 and planes[-1] - planes[0] > across - _AGREEING
    layered = mesh.solids.max() > 0
    if plain and (len(planes) == 2 or layered) and across < _THICKEST_PLAIN_WALL:
        if layers and abs(across - layers) > 3 * _AGREEING:
            detail = f"its layers add up to {layers:.3f} m, but it measures {across:.3f} m"
            model.fault(product.guid, "A stored size contradicts the geometry", detail)
        return [exactly(across, "face to face")]
    faced = len(planes) == 2 and share >= _BETWEEN_DETAILS and np.ptp(planes) < _THICKEST_PLAIN_WALL
    if faced and (not layers or abs(np.ptp(planes) - layers) <= _AGREEING):
        return [exactly(np.ptp(planes), "face to face, without what projects from them")]
    return _thickness_in_plan(mesh, layers)


def _wall_normal(mesh: Mesh) -> tuple[Floats, float]:
    """As `main_normal`. The only upright faces of a leaning wall are its ends."""
    normal, share = main_normal(mesh)
    leaning = UPRIGHT <= abs(normal[2]) < _LEANING and share >= _BETWEEN_DETAILS
    return (normal, share) if leaning else main_normal(mesh, upright=True)


def _is_stub(product: Product, mesh: Mesh, placed: Floats, layers: float | None) -> bool:
    """Whether the wall's layers, or else the line of its axis, say that it faces that way."""
    if layers:
        return abs(extent(mesh, placed) - layers) <= _AGREEING
    length = extent(mesh, np.array([placed[1], -placed[0], 0]))
    return length < extent(mesh, placed) < _THICKEST_STUB and _axis_runs_along_x(product)


def _axis_runs_along_x(wall: Product) -> bool:
    shape = wall.entity.Representation
    for each in shape.Representations if shape else ():
        if each.RepresentationIdentifier == "Axis":
            with suppress(UnsupportedShapeError):
                along, across, _ = np.ptp(curve_points(each.Items[0], wall.source), axis=0)
                return bool(across * wall.source.scale < THINNEST < along * wall.source.scale)
    return False


def _thickness_in_plan(mesh: Mesh, layers: float | None) -> list[Reading]:
    sizes: list[float] = []
    for share in (0.25, 0.6):
        z = mesh.low[2] + share * (mesh.high[2] - mesh.low[2])
        parts = polygons_of(slice_at(mesh.triangles, mesh.solids, z))
        if len(parts) > 1:  # The leaves of a cavity wall, or the piers between its windows.
            grown = shapely.multipolygons(parts).buffer(_WIDEST_CAVITY / 2, join_style="mitre")
            parts = polygons_of(grown.buffer(-_WIDEST_CAVITY / 2, join_style="mitre"))
        if not parts:
            continue
        cut = max(parts, key=lambda part: part.area)
        greatest, usual = (
            2 * shapely.maximum_inscribed_circle(cut, _AGREEING).length,
            usual_width(cut),
        )
        sizes += [usual] if abs(greatest - usual) <= _AGREEING else [unbent_sides(cut)[0], greatest]
        if any(part.distance(cut) < _WIDEST_CHASE for part in parts if part is not cut):
            sizes.append(min(extent(mesh, main_normal(mesh, upright=True)[0]), layers or np.inf))
    if not sizes or max(sizes) < THINNEST:
        return []
    if layers and min(sizes) - 3 * _AGREEING <= layers <= max(sizes) + 3 * _AGREEING:
        return [exactly(layers, "its layers, which a plan section confirms")]
    return [between(min(sizes), max(sizes), "its mean and greatest thickness in plan")]


def _wall_height(model: Model, product: Product, mesh: Mesh) -> list[Reading]:
    normal = main_normal(mesh, upright=True)[0]
    if extent(mesh, normal) < THINNEST:
        return []
    along, z = mesh.points @ (normal[1], -normal[0], 0), mesh.points[:, 2]
    reach = min(extent(mesh, normal), np.ptp(along) / 2) - THINNEST / 2
    ends = (along <= along.min() + reach, along >= along.max() - reach)
    return [between(min(np.ptp(z[end]) for end in ends), np.ptp(z), "its foot to its top")]


def _floor_thickness(model: Model, product: Product, mesh: Mesh) -> list[Reading]:
    level = np.abs(mesh.normals[:, 2]) > np.sqrt(0.5)
    if not level.any():
        return []
    spans = mesh.spans(mesh.triangles[level][np.argsort(-mesh.areas[level])[:12]].mean(axis=1))
    if not len(spans.ray):
        return []
    starts = np.flatnonzero(np.diff(spans.ray, prepend=-1))
    depths = np.maximum.reduceat(spans.top, starts) - np.minimum.reduceat(spans.bottom, starts)
    depths *= abs(mesh.normals[level][np.argmax(mesh.areas[level]), 2])
    if depths.max() < THINNEST:
        return []
    return [between(depths.min(), depths.max(), "top to underside")]


def _roof_slopes(model: Model, product: Product, mesh: Mesh) -> list[Reading]:
    rise = np.abs(mesh.normals[:, 2])
    sloping = rise > _STEEPEST_ROOF
    if not sloping.any():
        return []
    slopes = np.hypot(*mesh.normals[sloping, :2].T) / rise[sloping]
    areas = mesh.areas[sloping]
    _, first, plane = np.unique(np.round(slopes, 3), return_index=True, return_inverse=True)
    shares = np.bincount(plane, areas) / areas.sum()
    main = shares >= 0.1
    if shares[main].sum() < 0.7:
        order = np.argsort(slopes)
        flat, steep = np.interp((0.05, 0.95), np.cumsum(areas[order]) / areas.sum(), slopes[order])
        return [between(flat, steep, "its flattest and steepest parts")]
    found = slopes[first[main]]
    if len(found) == 2 and found[0] < _LEVEL_ROOF and abs(np.subtract(*shares[main])) < 0.05:
        found = found[1:]  # A top laid to falls, over a level underside.
    return [
        exactly(slope, "a plane of the roof")
        if slope >= _LEVEL_ROOF
        else between(0, _UNSEEN_FALL, "a level plane, whose finish may be laid to falls")
        for slope in found
    ]


STAGE = Stage(_run, MEASURES, needs=(inventory.STAGE,))
