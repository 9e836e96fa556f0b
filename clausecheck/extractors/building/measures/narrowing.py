"""What stands on a flight or ramp, or reaches over its side, and takes from its width."""

import numpy as np

from clausecheck.extractors.building.geometry.scene import Scene
from clausecheck.extractors.building.geometry.solids import Solid
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.recognition.walkways.runs import Run
from clausecheck.reasoning.elements import Reading

_LANES = 100
_STEP = 0.08
_MOST_STATIONS = 200
OVER_STRINGERS, EYE = 0.5, 1.7
LINING = 0.05
"""Treads often run on behind a wall's finish by up to this much."""


def narrowed(scene: Scene, run: Run, width: Reading) -> Reading:
    """With its low end at the widest way past, since a model may show a flight within a wall."""
    length = run.distances[-1]
    count = int(np.clip(length / _STEP, 1, _MOST_STATIONS))
    rungs = run.rungs_at((np.arange(count) + 0.5) / count * length)
    lanes = (np.arange(_LANES)[:, None] + 0.5) / _LANES
    starts = rungs[:, :1] + lanes * (rungs[:, 1:] - rungs[:, :1]) + (0, 0, OVER_STRINGERS)
    hits = scene.cast(starts.reshape(-1, 3), EYE - OVER_STRINGERS, [Solid.STRUCTURE])
    if hits.doubtful.any():
        return between(
            0, width.high, f"{width.note}; something unknown may stand on it", width.sketch
        )
    blocked = ~np.isnan(hits.z).reshape(count, _LANES)
    free = np.array([np.diff(np.flatnonzero([True, *row, True])).max() - 1 for row in blocked])
    # What crosses the whole width is a matter of headroom.
    lane = np.linalg.norm(rungs[:, 1, :2] - rungs[:, 0, :2], axis=1) / _LANES
    lost = np.where(free > 0, _LANES - free, 0) * lane
    if lost.max() <= LINING or width.low is None:
        return width
    low = max(width.low - lost.max() - 2 * lane.max(), 0)
    return between(
        low, width.high, f"{width.note}, without and with what stands on it", width.sketch
    )
