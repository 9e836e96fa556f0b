"""Toilet compartments: the closed piece of floor behind a stall's door."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.frames import unit
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polygons_of, rings_of
from clausecheck.extractors.building.ifc.lookup import is_named
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import Aperture, find_doors
from clausecheck.extractors.building.recognition.barriers import Levels
from clausecheck.extractors.building.recognition.exposure import settle_doors
from clausecheck.extractors.building.recognition.inventory import FIXTURE_CLASSES, listed
from clausecheck.extractors.building.recognition.pockets import pocket_around
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Whole

WIDTH, DEPTH = "stall.width", "stall.depth"
_AREAS = (0.6, 7.0)  # m²
_REACH = 4.0
_SEAM = 0.06
_STEP_IN = 0.35
_PANEL_HEIGHT = 1.0
_OBLONG = 1.3

MEASURES = declare(
    Declaration(
        WIDTH,
        "m",
        "width",
        meaning="The inside width of a toilet compartment, stall or cubicle.",
        plausible=(0.5, 3),
        words="compartment width; stall width; cubicle width; toilet compartment",
        method="Between the walls and partitions that close the floor behind a stall door, or a "
        "door within a washroom, across the WC. From the largest rectangle clear of piers to the "
        "whole. With no WC modelled, the short side of a narrow stall, and an interval over both "
        "sides of a squarer one.",
    ),
    Declaration(
        DEPTH,
        "m",
        "depth",
        meaning="The inside depth of a toilet compartment, stall or cubicle, from the wall behind "
        "the water closet.",
        plausible=(0.8, 3.5),
        words="compartment depth; stall depth; cubicle length; toilet compartment",
        method="As the width, along the WC.",
    ),
)


def _run(model: Model) -> None:
    if not model.wants_kind("stall"):
        return
    model.shared(settle_doors)
    for door in model.shared(find_doors).values():
        washroom = all(room and "toilet" in room.element.uses for room in door.rooms)
        stall = door.element.traits.get("stall")
        if door.upright and (stall or (washroom and stall is None)):
            with model.attempt(door.product):
                _list(model, door)


def _list(model: Model, door: Aperture) -> None:
    floor = next((room.floor for room in door.rooms if room), door.box[0, 2])
    plan = _floor_behind(model, door, floor)
    toilet = _toilet_in(model, plan, floor) if plan else None
    sure = bool(door.element.traits.get("stall")) or toilet is not None
    if not plan and not sure:
        return
    element = model.derive(door.element, "stall", "stall", sure or door.rooms[0] is door.rooms[1])
    element.name, element.type_name = door.element.name, door.element.type_name
    element.whole = Whole(door.element.guid, door.element.name, door.element.type_name)
    model.relate(element, "door", [door.element.guid])
    model.relate(door.element, "stall", [element.guid])
    if rooms := [room.element.guid for room in door.rooms if room]:
        model.relate(element, "space", rooms)
    if not plan:
        for measure in MEASURES:
            model.gap(element, measure, "no partitions close the floor behind its door")
        return
    if toilet:
        model.relate(element, "toilet", [toilet[0]])
        model.relate(model.elements[toilet[0]], "stall", [element.guid])
    for measure, sizes in zip(
        (WIDTH, DEPTH), _sizes(plan, toilet[1] if toilet else None), strict=True
    ):
        model.record(element, measure, between(min(sizes), max(sizes), "between its partitions"))
    if model.drawings:
        element.outline = rings_of(plan)


def _floor_behind(model: Model, door: Aperture, floor: float) -> shapely.Polygon | None:
    points = door.beside(_STEP_IN, floor + _PANEL_HEIGHT)
    margin = np.array([_REACH, _REACH, 0])
    near = model.scene.near(points[0] - margin, points[0] + margin, (*FIXTURE_CLASSES, "IfcPlate"))
    meshes = (model.scene.mesh(each) for each in near if is_named(each, "partition"))
    panels = [part for m in meshes if m for part in polygons_of(m.section(floor + _PANEL_HEIGHT))]
    level = model.shared(Levels).at(floor)
    pockets = (pocket_around(level, p, _REACH, _SEAM, [door.plan(), *panels]) for p in points)
    small = [each for each in pockets if each and _AREAS[0] <= each.area <= _AREAS[1]]
    return min(
        small, key=lambda each: (not _toilet_in(model, each, floor), each.area), default=None
    )


def _toilet_in(model: Model, plan: BaseGeometry, floor: float) -> tuple[str, Floats] | None:
    """Its guid and its points in plan."""
    for product, _ in listed(model, "toilet"):
        box = model.scene.box(product)
        level = box is not None and abs(box[0, 2] - floor) < _PANEL_HEIGHT
        inside = box is not None and level and shapely.contains_xy(plan, *box[:, :2].mean(axis=0))
        if inside and (mesh := model.scene.mesh(product)):
            return product.guid, mesh.points[:, :2]
    return None


def _sizes(plan: shapely.Polygon, toilet: Floats | None) -> tuple[list[float], list[float]]:
    """What the width may be, and the depth."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(plan))
    axes = unit(np.diff(corners[:3], axis=0))
    square = shapely.transform(plan, lambda points: points @ axes.T)
    west, south, east, north = square.bounds
    sides = [[east - west], [north - south]]
    for notch in polygons_of(square.envelope.difference(square).buffer(-0.005)):
        size = np.ptp(np.reshape(notch.bounds, (2, 2)), axis=0) + 0.01
        # A pier narrows the stall the way in which it stands out least.
        axis = int(np.argmin(size))
        sides[axis].append(sides[axis][0] - size[axis])
    lengths = np.ptp(toilet @ axes.T, axis=0) if toilet is not None else [s[0] for s in sides]
    if max(lengths) < (_OBLONG if toilet is None else 1.1) * min(lengths):
        return sides[0] + sides[1], sides[0] + sides[1]
    along = int(np.argmax(lengths))
    return sides[1 - along], sides[along]


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
