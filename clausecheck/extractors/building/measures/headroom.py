"""The least clear height over a run, by vertical rays from its pitch surface."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import unit
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.plans import polyline
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS, WALLS, Scene
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.recognition.walkways.runs import Run
from clausecheck.reasoning.elements import Reading, Sketch

METHOD = (
    "Vertical rays from the {}, every 40 mm and then every 2 mm around the lowest, against slabs, "
    "ceilings, roofs, walls, beams, stairs, ducts and pipes. The high end is the least over the "
    "middle half of the width; the low end also counts the edges, equipment and proxy elements. "
    "No reading where nothing is modelled above."
)

_SERVICES = ("IfcFlowSegment", "IfcFlowFitting")
_OVERHEAD = (*FLOORS, *STAIRS, *WALLS, "IfcBeam", "IfcMember", "IfcPlate", *_SERVICES)
_MAYBE_SOLID = ("IfcBuildingElementProxy", "IfcDistributionElement")
"""A proxy may be only a clearance zone, and a lamp's shape may include its cone of light."""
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
    """Clear heights as (stations, lanes); infinite where the sky is open."""

    stations: Floats
    points: Floats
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
    coarse = _sound(
        scene, run, np.linspace(0, length, min(int(length / _STEP) + 2, _MOST_STATIONS))
    )
    if not np.isfinite(coarse.possible).any():
        return None
    lowest = [coarse.certain[:, 1:-1].min(axis=1).argmin(), coarse.possible.min(axis=1).argmin()]
    fine = _sound(scene, run, (np.unique(coarse.stations[lowest])[:, None] + _FINE).ravel())
    high = min(each.certain[:, 1:-1].min() for each in (coarse, fine))
    low = min(each.possible.min() for each in (coarse, fine))
    where = fine.points[fine.possible.min(axis=1).argmin()]
    return between(
        0.0 if low <= _OVER_RAILS + _END_INSET else low,
        high if np.isfinite(high) else None,
        "least of vertical rays from the pitch line",
        Sketch("path", polyline(where[[0, -1]])) if drawings else None,
    )


def _sound(scene: Scene, run: Run, stations: Floats) -> _Sounding:
    length = run.distances[-1]
    rungs = run.rungs_at(np.clip(stations, min(_END_INSET, length), max(length - _END_INSET, 0)))
    across = rungs[:, 1] - rungs[:, 0]
    points = rungs[:, :1] + _LANES[:, None] * across[:, None]
    points[:, 0] += unit(across) * _EDGE_INSET
    points[:, -1] -= unit(across) * _EDGE_INSET
    flat = points.reshape(-1, 3)
    starts = flat + np.array([0, 0, _OVER_RAILS])
    solid, proxies = (scene.cast(starts, _REACH, classes) for classes in (_OVERHEAD, _MAYBE_SOLID))
    # A wall or a post that stands on the run narrows it, but is not overhead.
    beside = (solid.z == starts[:, 2]) & [_stands(each) for each in solid.products]
    beside |= ~shapely.dwithin(run.area, shapely.points(flat[:, :2]), 2 * _EDGE_INSET)
    certain = np.nan_to_num(solid.z - flat[:, 2], nan=np.inf)
    possible = np.fmin(certain, proxies.z - flat[:, 2])
    possible[solid.doubtful | (proxies.doubtful & ~(certain <= _OVER_RAILS))] = 0.0
    certain[beside] = possible[beside] = np.inf
    shape = points.shape[:2]
    return _Sounding(stations, points, certain.reshape(shape), possible.reshape(shape))


def _stands(product: Product | None) -> bool:
    return product is not None and product.is_a(*WALLS, "IfcMember", "IfcPlate", "IfcCovering")
