"""A stair's flights and landings, read from its treads."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import angle_between, at_height
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import edges_of
from clausecheck.extractors.building.geometry.scene import FLOORS, Scene
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.recognition.walkways import ends
from clausecheck.extractors.building.recognition.walkways.nosings import (
    depth_from,
    far_edge,
    heading,
    nose_overhangs,
    nosing_between,
)
from clausecheck.extractors.building.recognition.walkways.runs import Landing, Run
from clausecheck.extractors.building.recognition.walkways.treads import (
    FINISH,
    LOWEST_STEP,
    Tread,
    climbs,
    find_treads,
)

_LANDING_TURN = 75.0
_LEAST_LANDING = 0.6
_LANDING_GOINGS = 1.9
_ALWAYS_LANDING = 1.5
_NARROWEST_FLIGHT = 0.35
_DOUBLE_STEP = 1.7
_NO_STEP = 0.4
"""A change of level of less than this share of the usual riser is a lip, not a riser."""


@dataclass(frozen=True, eq=False)
class Flight(Run):
    """A run with a rung for each riser, and one of `treads` between each two.

    `lip` is how far the floor at the head lies above the top tread, where that is no step.
    `floors` says whether a floor is modelled at the foot and at the head. `open_head` is true where
    the last rung is the edge of the floor, not a nosing of the stair. `screeds` are how much higher
    the floors at the foot and at the head may lie, or lower if negative.
    """

    treads: tuple[Tread, ...]
    lip: float
    floors: tuple[bool, bool]
    open_head: bool
    screeds: tuple[float, float]

    @property
    def risers(self) -> Floats:
        return np.diff(self.line[:, 2])


@dataclass
class _Climb:
    """Treads with their nosings, while their ends are being worked out."""

    treads: list[Tread]
    nosings: list[Floats]
    riser: float
    foot: float = 0.0
    head: float | None = None
    lip: float = 0.0
    floors: tuple[bool, bool] = (True, True)
    screeds: list[float] = field(default_factory=lambda: [0.0, 0.0])


def find_flights(
    scene: Scene, mesh: Mesh, own: Collection[Product]
) -> tuple[list[Run], list[Landing]]:
    flights: list[Run] = []
    landings: dict[Tread, None] = {}
    treads = _with_finishes(scene, find_treads(mesh), own)
    found = [_climb(mesh, part) for chain in climbs(treads) for part in _unlinked(chain)]
    if len(treads) == 1:
        found = _lone_step(scene, treads[0], own)
    for climb in found:
        if median_low(np.linalg.norm(b - a) for a, b in climb.nosings) < _NARROWEST_FLIGHT:
            continue
        resting, first, last = _landings(climb), climb.treads[0], climb.treads[-1]
        _find_foot(scene, mesh, climb, own, first in resting)
        if last not in resting:
            _find_head(scene, mesh, climb, own)
        flights += _split(climb, resting, first in landings)
        landings.update(dict.fromkeys(tread for tread in climb.treads if tread in resting))
    return flights, [Landing(tread.area, tread.z) for tread in landings]


def _unlinked(chain: list[Tread]) -> list[list[Tread]]:
    """Where a floor serves as the landing, a chain jumps sideways from one flight to the next."""
    risers = np.diff([tread.z for tread in chain])
    for at in np.flatnonzero(risers[1:] > _DOUBLE_STEP * median_low(risers.tolist())) + 1:
        before, after = (heading(nosing_between(*chain[n : n + 2])) for n in (at - 1, at))
        if angle_between(before, after) >= _LANDING_TURN:
            rest = chain[at + 1 :]
            return [chain[: at + 1], *(_unlinked(rest) if len(rest) > 1 else ())]
    return [chain]


def _lone_step(scene: Scene, tread: Tread, own: Collection[Product]) -> list[_Climb]:
    """A single tread shows no way up: that is from the side with the lower floor to the higher."""
    edges = edges_of(shapely.orient_polygons(tread.area.minimum_rotated_rectangle))
    floors = [ends.floor_beyond(scene, edge, -1, tread.z, own, 0.0)[0] for edge in edges]
    for side, (foot, head) in enumerate(zip(floors, floors[2:] + floors[:2], strict=True)):
        if foot is not None and head is not None and foot < tread.z - LOWEST_STEP < head:
            return [_Climb([tread], [edges[side]], tread.z - foot)]
    return []


def _with_finishes(scene: Scene, treads: list[Tread], own: Collection[Product]) -> list[Tread]:
    """Raises the treads on which a separate floor or covering lies."""
    middles = shapely.get_coordinates(shapely.point_on_surface([tread.area for tread in treads]))
    starts = at_height(middles, np.array([tread.z for tread in treads]) + FINISH)
    tops = scene.cast(starts, -FINISH, FLOORS, own).z
    return [
        Tread(tread.area, float(top)) if top < start else tread
        for tread, top, start in zip(treads, tops, starts[:, 2], strict=True)
    ]


def _climb(mesh: Mesh, treads: list[Tread]) -> _Climb:
    nosings = [nosing_between(lower, upper) for lower, upper in pairwise(treads)]
    nosings.insert(0, far_edge(treads[0], nosings[0], -1))
    levels = np.array([tread.z for tread in treads])
    overhangs = nose_overhangs(mesh, np.array(nosings), levels)
    noses = [each - heading(each) * by for each, by in zip(nosings, overhangs, strict=True)]
    return _Climb(list(treads), noses, median_low(np.diff(levels).tolist()))


def _landings(climb: _Climb) -> set[Tread]:
    """The treads that turn a corner or are far longer than the rest."""
    edges = np.array([*climb.nosings, far_edge(climb.treads[-1], climb.nosings[-1], 1)])
    goings = np.linalg.norm(np.diff(edges.mean(axis=1), axis=0), axis=1)
    headings = np.array([heading(edge) for edge in edges])
    usual = median_low(goings.tolist())
    long = goings > min(_ALWAYS_LANDING, max(_LEAST_LANDING, _LANDING_GOINGS * usual))
    turning = angle_between(headings[:-1], headings[1:]) >= _LANDING_TURN
    return {tread for tread, rests in zip(climb.treads, long | turning, strict=True) if rests}


def _find_foot(
    scene: Scene, mesh: Mesh, climb: _Climb, own: Collection[Product], on_landing: bool
) -> None:
    """Steps that are buried in the floor are dropped."""
    while True:
        first = climb.treads[0].z
        floor, climb.screeds[0] = ends.floor_beyond(
            scene, climb.nosings[0], -1, first, own, climb.riser
        )
        if floor is None or first - floor >= LOWEST_STEP or len(climb.treads) == 1:
            break
        if abs(first - floor) < LOWEST_STEP:
            del climb.treads[0], climb.nosings[0]
            climb.foot = first
            return
        del climb.treads[0], climb.nosings[0]
    if floor is None and on_landing and mesh.low[2] > first - 2 * climb.riser:
        floor = first  # The stair starts on its own landing.
    climb.floors = (floor is not None, True)
    climb.foot = ends.unmodelled_foot(scene, mesh, first, climb.riser) if floor is None else floor


def _find_head(scene: Scene, mesh: Mesh, climb: _Climb, own: Collection[Product]) -> None:
    last = climb.treads[-1]
    back = far_edge(last, climb.nosings[-1], 1)
    floor, climb.screeds[1] = ends.floor_beyond(scene, back, 1, last.z, own, climb.riser)
    if floor is None or floor - last.z < -_NO_STEP * climb.riser:
        climb.head = ends.unmodelled_head(scene, mesh, back, last.z, climb.riser)
        climb.floors = (climb.floors[0], False)
    elif floor - last.z > _NO_STEP * climb.riser:
        climb.head = floor
    else:
        climb.lip = floor - last.z
    if climb.head is not None:
        climb.nosings.append(back - heading(back) * _tuck(climb))


def _tuck(climb: _Climb) -> float:
    """How far the last tread but one runs on under the next nosing."""
    if len(climb.treads) < 2:
        return 0.0
    nosing = climb.nosings[-1]
    return float(
        np.clip(depth_from(climb.treads[-2], nosing.mean(axis=0), heading(nosing)), 0, 0.1)
    )


def _split(climb: _Climb, resting: set[Tread], branch: bool) -> list[Flight]:
    """A flight ends at each landing, and at the top."""
    levels = [tread.z for tread in climb.treads] + ([] if climb.head is None else [climb.head])
    rungs = at_height(np.array(climb.nosings), np.array(levels)[:, None])
    stops = [number for number, tread in enumerate(climb.treads) if tread in resting]
    bounds = sorted({-1, *stops, len(levels) - 1})
    flights = []
    for below, top in pairwise(bounds):
        foot = climb.foot if below < 0 else levels[below]
        if levels[top] - foot < LOWEST_STEP or (branch and top == 0):
            continue
        at_top = top == len(levels) - 1
        own = rungs[below + 1 : top + 1]
        treads = tuple(climb.treads[below + 1 : top])
        area = shapely.union_all(
            [tread.area for tread in treads] or shapely.linestrings(own[:, :, :2])
        )
        floors = (below >= 0 or climb.floors[0], not at_top or climb.floors[1])
        open_head = at_top and climb.head is not None
        screeds = (climb.screeds[0] * (below < 0), climb.screeds[1] * open_head)
        flights.append(
            Flight(own, area, foot, treads, climb.lip * at_top, floors, open_head, screeds)
        )
    return flights
