"""The thermal envelope: what parts the heated rooms from the open air or the ground."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.axes import levelled, main_normal
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import find_doors, find_windows
from clausecheck.extractors.building.recognition.barriers import CUT_HEIGHT, Levels
from clausecheck.extractors.building.recognition.exposure import external_doors, external_windows
from clausecheck.extractors.building.recognition.inventory import listed, settle
from clausecheck.extractors.building.recognition.spaces import (
    SAME_LEVEL,
    Room,
    Rooms,
    sample_points,
)
from clausecheck.extractors.building.recognition.storeys import LOWEST_STOREY, ground_storey
from clausecheck.extractors.building.stages import Stage

_MAY_BE_COLD = frozenset({"garage", "attic", "plant", "shaft", "storage"})
_SAMPLES = 12
_BEYOND_LINING = 0.35
_PAST_THE_CLADDING = 0.8
_CEILING_VOID = 1.5


def _is_heated(room: Room | None) -> bool:
    return room is not None and not room.outdoor and not _MAY_BE_COLD & set(room.element.uses)


def _run(model: Model) -> None:
    for kind, find, externals in (
        ("door", find_doors, external_doors),
        ("window", find_windows, external_windows),
    ):
        apertures = model.shared(find) if model.wants(f"{kind}.envelope") else {}
        for product, aperture in apertures.items():
            heated = sum(map(_is_heated, aperture.rooms))
            outer = heated == 1 and model.shared(externals)[product]
            settle(aperture.element, envelope=False if heated == 2 else outer or None)
    for kind, parts in (("wall", _wall_parts), ("floor", _floor_parts), ("roof", _roof_parts)):
        for product, element in listed(model, kind) if model.wants(f"{kind}.envelope") else ():
            if mesh := model.scene.mesh(product):
                with model.attempt(product):
                    settle(element, envelope=parts(model, mesh))


def _wall_parts(model: Model, mesh: Mesh) -> bool | None:
    """A leaf of a wall that is modelled in layers has no room beside it, and stays open."""
    across = levelled(main_normal(mesh, upright=True)[0])
    if across is None:
        return None
    along = np.array([-across[1], across[0], 0.0])
    faces, ends = (np.sort(mesh.points @ axis)[[0, -1]] for axis in (across, along))
    z = min(mesh.low[2] + 2 * SAME_LEVEL, (mesh.low[2] + mesh.high[2]) / 2)
    middles = np.linspace(ends[0], ends[1], _SAMPLES + 2)[1:-1, None] * along + (0, 0, z)

    def beside(side: int, distance: float) -> Floats:
        return middles + across * (faces[side] + (2 * side - 1) * distance)

    rooms = [model.shared(Rooms).at(beside(side, _BEYOND_LINING)) for side in (0, 1)]
    heated = np.array([[_is_heated(room) for room in side] for side in rooms])
    level = model.shared(Levels).at(z - CUT_HEIGHT)
    open_air = np.array(
        [
            np.array([bool(room and room.outdoor) for room in rooms[side]])
            | (
                np.array([not room for room in rooms[side]])
                & ~level.encloses(beside(side, _PAST_THE_CLADDING))
            )
            for side in (0, 1)
        ]
    )
    if (heated & open_air[::-1]).any(axis=0).mean() > 1 / 4:
        return True
    return False if heated.all(axis=0).mean() > 1 / 2 and not open_air.any() else None


def _stacks(model: Model, mesh: Mesh) -> list[tuple[Room | None, Room | None]]:
    """At points across a slab, the room on it and the room under it."""
    rooms = model.shared(Rooms)
    points = at_height(sample_points(mesh.footprint, _SAMPLES), mesh.high[2] + SAME_LEVEL)
    stacks = []
    for point, above in zip(points, rooms.at(points), strict=True):
        near = (rooms.all[i] for i in rooms.tree.query(shapely.Point(point[:2]), "intersects"))
        under = [room for room in near if room.floor < mesh.high[2] - LOWEST_STOREY / 2]
        on_it = above if above and above.floor > mesh.high[2] - SAME_LEVEL else None
        stacks.append((on_it, max(under, key=lambda room: room.floor, default=None)))
    return stacks


def _floor_parts(model: Model, mesh: Mesh) -> bool | None:
    stacks, ground = _stacks(model, mesh), model.shared(ground_storey)
    between = [_is_heated(above) and _is_heated(under) for above, under in stacks]
    lowest = ground is not None and mesh.high[2] < ground.z + SAME_LEVEL
    grounded = [_is_heated(above) and not under and lowest for above, under in stacks]
    if np.mean(grounded) > 1 / 2:
        return True
    return False if np.mean(between) > 1 / 2 and not any(grounded) else None


def _roof_parts(model: Model, mesh: Mesh) -> bool | None:
    """Over a cold loft, the envelope is the ceiling and not the roof."""
    covers = [
        under is not None and _is_heated(under) and under.top > mesh.low[2] - _CEILING_VOID
        for _, under in _stacks(model, mesh)
    ]
    return bool(np.mean(covers) > 1 / 2) or None


STAGE = Stage(_run, needs=(exposure.STAGE,))
