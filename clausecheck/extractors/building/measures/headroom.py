"""The least clear height over a run, by vertical rays from its pitch surface."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import NDArray

from clausecheck.extractors.building.geometry.frames import leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.overhangs import points_under_solids
from clausecheck.extractors.building.geometry.plans import polyline
from clausecheck.extractors.building.geometry.scene import WALLS, Hits, Scene
from clausecheck.extractors.building.geometry.solids import FIXED, LOOSE, Solid
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.recognition.walkways.runs import Run
from clausecheck.reasoning.elements import Reading, Sketch

METHOD = (
    "Vertical rays from the {}, every 40 mm and under the lowest corners of every solid overhead. "
    "The high end is the least over the middle half of the width; the low end also counts the "
    "edges, and whatever may be moved or may not be solid. No reading where nothing is modelled "
    "above."
)

_UNDERFOOT = 0.3
_OVER_RAILS = 1.25
"""Rays start this high, because a stair's body may include its railing."""
_REACH = 30.0
_STEP = 0.04
_MOST_STATIONS = 10_000
_FINE = np.linspace(-_STEP, _STEP, 41)
_EDGE_INSET = 0.06
_LANES = np.array([0.0, 0.25, 0.5, 0.75, 1.0])
_END_INSET = 0.002


@dataclass(frozen=True)
class _Sounding:
    """Clear heights at points of the pitch surface; infinite where they prove nothing."""

    stations: Floats
    certain: Floats
    possible: Floats


def least_headroom(scene: Scene, runs: Iterable[Run], drawings: bool) -> Iterator[Reading]:
    """One reading, or none if nothing is overhead."""
    if readings := [each for run in runs if (each := _headroom(scene, run, drawings))]:
        highs = [each.high for each in readings if each.high is not None]
        yield replace(
            min(readings, key=lambda each: each.low or 0.0), high=min(highs, default=None)
        )


def _headroom(scene: Scene, run: Run, drawings: bool) -> Reading | None:
    length = run.distances[-1]
    stations = np.linspace(0, length, min(int(length / _STEP) + 2, _MOST_STATIONS))
    coarse = _sound(scene, run, *_grid(run, stations))
    lowest = np.unique(coarse.stations[[coarse.certain.argmin(), coarse.possible.argmin()]])
    closer = (
        _grid(run, (lowest[:, None] + _FINE).ravel()),
        _aimed(scene, run, stations, min(coarse.certain.min(), _REACH)),
    )
    soundings = (coarse, _sound(scene, run, *map(np.concatenate, zip(*closer, strict=True))))
    high = min(each.certain.min() for each in soundings)
    least = min(soundings, key=lambda each: each.possible.min())
    if not np.isfinite(low := least.possible.min()):
        return None
    where = run.rungs_at(least.stations[[least.possible.argmin()]])[0]
    return between(
        0.0 if abs(low - _OVER_RAILS) <= _END_INSET else low,
        high if np.isfinite(high) else None,
        "least of vertical rays from the pitch line",
        Sketch("path", polyline(where)) if drawings else None,
    )


def _grid(run: Run, stations: Floats) -> tuple[Floats, Floats]:
    """Places, as distances along the run and shares of its width from the left."""
    return np.repeat(stations, len(_LANES)), np.tile(_LANES, len(stations))


def _aimed(scene: Scene, run: Run, stations: Floats, within: float) -> tuple[Floats, Floats]:
    """The places under the corners of what is lower than the grid has shown."""
    if len(run.rungs) < 2:
        return np.empty(0), np.empty(0)
    area = run.area.buffer(-_END_INSET, join_style="mitre")
    heights = (run.foot + _UNDERFOOT, run.head + within)
    gradient = run.gradient * run.headings[0] * run.straight
    plan = points_under_solids(scene, area, heights, (*FIXED, *LOOSE), gradient)
    rungs = run.rungs_at(stations)[:, :, :2]
    across = rungs[:, 1] - rungs[:, 0]
    offsets = plan[:, None] - rungs[:, 0]
    ahead = (offsets * leftwards(unit(across))).sum(axis=2)
    lanes = (offsets * across).sum(axis=2) / (across**2).sum(axis=1)
    # A point lies between two lines across the run; on a spiral, once in each turn.
    point, line = np.nonzero((ahead[:, :-1] >= 0) & (ahead[:, 1:] < 0) & (lanes[:, 1:] >= 0))
    share = ahead[point, line] / (ahead[point, line] - ahead[point, line + 1])
    lane = lanes[point, line] * (1 - share) + lanes[point, line + 1] * share
    return (stations[line] + share * np.diff(stations)[line])[lane <= 1], lane[lane <= 1]


def _sound(scene: Scene, run: Run, stations: Floats, lanes: Floats) -> _Sounding:
    length = run.distances[-1]
    stations = np.clip(stations, min(_END_INSET, length), max(length - _END_INSET, 0))
    left, right = run.rungs_at(stations).transpose(1, 0, 2)
    inset = _EDGE_INSET / np.linalg.norm(right - left, axis=1)
    points = left + np.clip(lanes, inset, 1 - inset)[:, None] * (right - left)
    middle = (lanes >= _LANES[1]) & (lanes <= _LANES[-2])
    starts = points + np.array([0, 0, _OVER_RAILS])
    fixed, loose = (scene.cast(starts, _REACH, sorts) for sorts in (FIXED, LOOSE))
    certain = np.nan_to_num(fixed.z - points[:, 2], nan=np.inf)
    # At the edges, what is this low is a railing, an open door or something on the wall.
    perhaps = np.where(middle | (loose.z > starts[:, 2] + _UNDERFOOT), loose.z, np.nan)
    possible = np.fmin(certain, perhaps - points[:, 2])
    possible[fixed.doubtful | (loose.doubtful & ~(certain <= _OVER_RAILS))] = 0.0
    feet = points + np.array([0, 0, _UNDERFOOT])
    low = scene.cast(feet, _OVER_RAILS - _UNDERFOOT, [Solid.STRUCTURE])
    # A beam or duct may cross below the start of the other rays.
    hanging = np.where(middle & (low.z > feet[:, 2]), low.z - points[:, 2], np.inf)
    possible = np.where(middle & low.doubtful, 0.0, np.minimum(possible, hanging))
    certain = np.minimum(certain, np.where(_may_be_rails(low), np.inf, hanging))
    # What stands on the run, or lines its side, narrows it but is not overhead.
    walled = ~middle & [bool(each and each.is_a(*WALLS)) for each in fixed.products]
    beside = (fixed.z == starts[:, 2]) & ((low.z == feet[:, 2]) | _may_be_rails(fixed) | walled)
    beside |= ~shapely.dwithin(run.area, shapely.points(points[:, :2]), 2 * _EDGE_INSET)
    certain[beside | ~middle] = possible[beside] = np.inf
    return _Sounding(stations, certain, possible)


def _may_be_rails(hits: Hits) -> NDArray[np.bool_]:
    """Or the panels and linings beside a run."""
    slender = ("IfcMember", "IfcPlate", "IfcCovering")
    return np.array([bool(each and each.is_a(*slender)) for each in hits.products], dtype=bool)
