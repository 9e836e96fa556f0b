"""Ceiling heights, by rays: a room's own solid is as often the storey's height or a default."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.floors import BUILD_UP, finished_floor
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS
from clausecheck.extractors.building.ifc.lookup import is_named
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures.readings import between, exactly, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.spaces import (
    SAME_LEVEL,
    Room,
    Rooms,
    sample_points,
    split_like,
)
from clausecheck.extractors.building.recognition.storeys import LOWEST_STOREY
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Reading

MEASURE = "space.ceiling_height"
MOST_OF_THE_ROOM = 0.75
"""A level ceiling over this share of the floor is the ceiling, whatever rises above it."""
_PROXY = "IfcBuildingElementProxy"
_NEGLIGIBLE = 0.04
_LEVEL = 0.004
_REACH = 40.0
_UNDER_STAIRS = 3.0
_SAMPLES = (36, 200)
_SAMPLES_PER_M2 = 2

MEASURES = declare(
    Declaration(
        MEASURE,
        "m",
        "ceiling height",
        meaning="The height from the finished floor to the ceiling of a room, corridor or other "
        "space.",
        plausible=(1, 10),
        words="ceiling height; room height; headroom; floor to ceiling height; vertical clearance",
        method="Vertical rays from the finished floor to the first ceiling, slab or roof, or "
        "proxy named as a ceiling. One value where over half of the room is level and nothing of "
        "note is lower; otherwise from the lowest part to the highest. Beams and ducts are not "
        "counted, nor are stairs unless the room lies under one. From the room's base where no "
        "floor is modelled; only an upper bound where a room above has no slab.",
    ),
)


def _run(model: Model) -> None:
    if not model.wants(MEASURE):
        return
    rooms = model.shared(Rooms)
    for product, element in listed(model, "space"):
        if element.guid not in rooms.by_guid:
            lacks_shape(model, product, element, MEASURES)
    if not rooms.all:
        return
    samples = [_samples(room) for room in rooms.all]
    points = np.concatenate(samples)
    floors = finished_floor(model.scene, points, above=0.1, below=BUILD_UP).z
    floors = np.where(np.isnan(floors), points[:, 2], floors)
    above = model.scene.cast(points + np.array([0, 0, SAME_LEVEL]), _REACH, *_overhead(model))
    next_floors = _floors_above(rooms, points)
    # A ray that passes the floor of another room has gone through a slab that is not modelled.
    heights = np.where(above.z <= next_floors + BUILD_UP, above.z, np.nan) - floors
    steps = (
        model.scene.cast(points + np.array([0, 0, SAME_LEVEL]), _UNDER_STAIRS, STAIRS).z - floors
    )
    columns = (heights, steps, next_floors - floors, above.doubtful.astype(float))
    for room, *found in zip(rooms.all, *(split_like(c, samples) for c in columns), strict=True):
        _record(model, room, *found)


def _overhead(model: Model) -> tuple[tuple[str, ...], set[Product]]:
    """The classes that may be a ceiling, and those of their products that are none."""
    proxies = model.catalogue.products(_PROXY)
    others = {p for p in proxies if not is_named(p, "ceiling") or is_named(p, "accessory")}
    return ((*FLOORS, _PROXY) if len(others) < len(proxies) else FLOORS), others


def _samples(room: Room) -> Floats:
    count = int(np.clip(room.plan.area * _SAMPLES_PER_M2, *_SAMPLES))
    return at_height(sample_points(room.plan, count), room.floor)


def _floors_above(rooms: Rooms, points: Floats) -> Floats:
    """Of rooms without a slab. Where a room has one, a gap in it is a real void."""
    slabless = [room for room in rooms.all if not room.on_slab]
    plans = shapely.STRtree([room.plan for room in slabless])
    point, room = plans.query(shapely.points(points[:, :2]), predicate="intersects")
    levels = np.array([each.floor for each in slabless])[room]
    over = levels > points[point, 2] + LOWEST_STOREY
    floors = np.full(len(points), np.inf)
    np.minimum.at(floors, point[over], levels[over])
    return floors


def _record(
    model: Model, room: Room, heights: Floats, steps: Floats, limits: Floats, doubtful: Floats
) -> None:
    if (~np.isnan(steps)).mean() > 0.5 and "stair" not in room.element.uses:
        heights = np.fmin(heights, steps)
    found = np.sort(heights[~np.isnan(heights)])
    if doubtful.mean() > _NEGLIGIBLE:
        model.gap(room.element, MEASURE, "the shape of something over it could not be built")
    elif len(found) >= len(heights) / 2:
        model.record(room.element, MEASURE, _height(room, found, len(heights)))
    elif np.isfinite(limits).all() and not {"stair", "lift", "shaft"} & set(room.element.uses):
        reading = between(
            None, limits.max(), "no ceiling or slab; up to the floor of the room above"
        )
        model.record(room.element, MEASURE, reading)
    else:
        model.gap(room.element, MEASURE, "no ceiling, slab or roof is modelled over most of it")


def _height(room: Room, heights: Floats, rays: int) -> Reading:
    """`heights` are sorted, and lack the rays that met nothing."""
    start = "the finished floor" if room.on_slab else "the room's base (no floor is modelled)"
    usual = heights[len(heights) // 2]
    lowest = heights[int(_NEGLIGIBLE * len(heights))]
    share = (np.abs(heights - usual) <= _LEVEL).sum() / rays
    if share > 0.5 and usual - lowest <= _LEVEL:
        return exactly(usual, f"{start} to the ceiling")
    if share >= MOST_OF_THE_ROOM:
        return between(lowest, usual, f"{start} to the lowered part and to the main ceiling")
    # On a slope, the true extremes lie at the walls, beyond the outermost rays.
    steps = np.diff(heights)
    steps = steps[steps > _LEVEL]
    beyond = float(np.sort(steps)[-2]) if len(steps) > 2 else 0.0
    highest = heights[-1] + beyond if len(heights) >= MOST_OF_THE_ROOM * rays else None
    return between(max(heights[0] - beyond, 0), highest, f"{start} to its lowest and highest parts")


STAGE = Stage(_run, MEASURES, needs=(inventory.STAGE,))
