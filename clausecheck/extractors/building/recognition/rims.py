"""Points along the rim of every surface that people walk on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.floors import BUILD_UP
from clausecheck.extractors.building.geometry.frames import at_height, unit
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import polygons_of
from clausecheck.extractors.building.geometry.scene import FLOORS
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import PROBES, find_doors
from clausecheck.extractors.building.recognition.barriers import Barrier, Levels
from clausecheck.extractors.building.recognition.routes.portals import SPACING, edge_samples
from clausecheck.extractors.building.recognition.spaces import Room, Rooms
from clausecheck.extractors.building.recognition.walkways.runs import Run
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways

STANDING_ROOM = 0.3
"""How far inside the rim one stands."""
_DETAIL = 0.02
_STOOPING = 1.2
_SELDOM_ENTERED = frozenset({"attic", "shaft", "lift", "plant"})


@dataclass(frozen=True, eq=False)
class Rim:
    """`points` are in order, and `outwards` is the way off the surface at each, in plan.

    Where it is not `sure`, it may be that nobody goes there. `side` is a run and whether this is
    its left.
    """

    owner: Product
    points: Floats
    outwards: Floats
    sure: NDArray[np.bool_]
    side: tuple[Run, bool] | None = None

    def beside(self, distance: float, height: float) -> Floats:
        return self.points + at_height(self.outwards * distance, height)

    def only(self, rows: NDArray[np.bool_]) -> "Rim":
        return Rim(self.owner, self.points[rows], self.outwards[rows], self.sure[rows], self.side)


def find_rims(model: Model) -> Iterator[Rim]:
    for walkway in model.shared(find_walkways):
        for flight, runs in walkway.flights.items():
            for run in (each for each in runs if len(each.rungs) > 1):
                yield from (_side_of(flight, run, left) for left in (True, False))
        for landing in walkway.landings:
            plan, outwards = edge_samples(shapely.orient_polygons(landing.area.simplify(_DETAIL)))
            sure = np.ones(len(plan), dtype=bool)
            yield Rim(next(iter(walkway.flights)), at_height(plan, landing.z), outwards, sure)
    for slab in model.catalogue.products("IfcSlab"):
        if slab.guid in model.elements and (mesh := model.scene.mesh(slab)):
            rims = []
            with model.attempt(slab):
                rims = [_round(model, slab, mesh, part) for part in polygons_of(mesh.footprint)]
            yield from rims


def _side_of(flight: Product, run: Run, left: bool) -> Rim:
    count = max(round(run.distances[-1] / SPACING), 2)
    rungs = run.rungs_at((np.arange(count) + 0.5) / count * run.distances[-1])
    edge, other = (rungs[:, 0], rungs[:, 1]) if left else (rungs[:, 1], rungs[:, 0])
    return Rim(flight, edge, unit((edge - other)[:, :2]), np.ones(count, dtype=bool), (run, left))


def _round(model: Model, slab: Product, mesh: Mesh, part: shapely.Polygon) -> Rim:
    """Of a slab, only the rim of a room or of a balcony that a door opens onto."""
    plan, outwards = edge_samples(shapely.orient_polygons(part.simplify(_DETAIL)))
    starts = at_height(plan - STANDING_ROOM * outwards, mesh.high[2] + BUILD_UP)
    tops = model.scene.cast(starts, mesh.low[2] - mesh.high[2] - BUILD_UP, FLOORS).z
    on_top = tops < starts[:, 2]
    plan, outwards = plan[on_top], outwards[on_top]
    feet = at_height(starts[on_top, :2], tops[on_top])
    knees = feet + np.array([0, 0, BUILD_UP])
    roomy = np.isnan(model.scene.cast(knees, _STOOPING - BUILD_UP, FLOORS).z)
    rooms = [
        room if room and abs(room.floor - z) <= BUILD_UP else None
        for room, z in zip(model.shared(Rooms).at(knees), feet[:, 2], strict=True)
    ]
    reached = shapely.intersects_xy(_reached(model, part, mesh.high[2]), feet[:, :2])
    sure = np.array([_is_used(room) for room in rooms], dtype=bool) | reached
    walked = roomy & (sure | np.array([room is not None for room in rooms], dtype=bool))
    return Rim(slab, at_height(plan, feet[:, 2]), outwards, sure).only(walked)


def _is_used(room: Room | None) -> bool:
    """A space on a roof may be there only to be counted, unless a door opens onto it."""
    return room is not None and not room.outdoor and not _SELDOM_ENTERED & set(room.element.uses)


def _reached(model: Model, slab: shapely.Polygon, z: float) -> BaseGeometry:
    """The parts of it outside the rooms that a door opens onto, without ledges."""
    steps = [
        point[:2]
        for door in model.shared(find_doors).values()
        if door.upright and abs(door.box[0, 2] - z) <= BUILD_UP and any(door.rooms)
        for point, room in zip(door.beside(PROBES[-1], z), door.rooms, strict=True)
        if (not room or room.outdoor) and shapely.contains_xy(slab, *point[:2])
    ]
    if not steps:
        return shapely.Polygon()
    free = model.shared(Levels).at(z).free(slab, Barrier.ENCLOSURE)
    cores = polygons_of(free.buffer(-STANDING_ROOM + _DETAIL))
    near = shapely.dwithin(cores, shapely.multipoints(steps), STANDING_ROOM)
    return shapely.union_all([core.buffer(STANDING_ROOM) for core in compress(cores, near)])
