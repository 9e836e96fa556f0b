"""How much of each room's floor has at least a given clear height."""

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.solids import Solid
from clausecheck.extractors.building.measures.ceilings import MEASURE, sound
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.barriers import Levels
from clausecheck.extractors.building.recognition.spaces import SAME_LEVEL, Room, Rooms, split_like
from clausecheck.extractors.building.stages import Stage

_FEW, _MANY = 55, 987  # Fibonacci numbers.
_GOLDEN = (np.sqrt(5) - 1) / 2
_LEVEL = 0.004
_UNSEEN = 0.04
_REACH = 10.0
_PERCENTS = np.arange(1, 101)


def _run(model: Model) -> None:
    if not model.wants(MEASURE, "space.heights"):
        return
    heights = _heights(model, model.shared(Rooms).all, _FEW)
    uneven = [room for room, own in heights.items() if np.ptp(own) > _LEVEL]
    for room, own in (heights | _heights(model, uneven, _MANY)).items():
        falling = np.sort(own)[::-1]
        at_least = falling[np.ceil(_PERCENTS * len(own) / 100).astype(int) - 1].round(3)
        # Of several shares with one height, the last and largest is kept.
        shares = dict(zip(at_least.tolist(), (_PERCENTS / 100).tolist(), strict=True))
        room.element.heights = tuple(shares.items())


def _heights(model: Model, rooms: list[Room], count: int) -> dict[Room, Floats]:
    """Under ceilings, beams and ducts. A room has none if part of it is open or in doubt."""
    spots = {room: points for room in rooms if len(points := _lattice(model, room, count))}
    if not spots:
        return {}
    starts = np.concatenate(list(spots.values())) + np.array([0, 0, SAME_LEVEL])
    hits = model.scene.cast(starts, _REACH, [Solid.STRUCTURE])
    rows = split_like(np.column_stack([hits.z, hits.doubtful]), list(spots.values()))
    found = {}
    for (room, own), row in zip(sound(model, spots).items(), rows, strict=True):
        beams, doubtful = row.T
        seen = ~np.isnan(own.ceilings) & (own.doubtful + doubtful == 0)
        if seen.mean() >= 1 - _UNSEEN:
            found[room] = np.fmin(own.ceilings, beams - room.floor)[seen] - own.screed
    return found


def _lattice(model: Model, room: Room, count: int) -> Floats:
    """No two of its points are in line with a wall, so a slope is sampled at as many heights."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(room.plan))
    numbers = np.arange(count) + 0.5
    shares = np.column_stack([numbers / count, numbers * _GOLDEN % 1])
    plan = corners[0] + shares @ (corners[[1, 3]] - corners[0])
    floor = model.shared(Levels).net_floor(room)
    return at_height(plan[shapely.contains_xy(floor, plan)], room.floor)


STAGE = Stage(_run, needs=(inventory.STAGE,))
