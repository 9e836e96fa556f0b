"""Tells a door's leaves from its frame, to find the passage that the open door leaves free."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import cut_segments

THICKEST_LEAF = 0.13
HIGHEST_THRESHOLD = 0.05
HIGHEST_KERB = 0.15
_THICKEST_PANE = 0.03
NARROWEST_LEAF = 0.3
_FLUSH = 0.004
REBATE = 0.035
_JAMB_HEIGHTS = (0.27, 0.67)  # As shares of the height: below the handle, and above it.


@dataclass(frozen=True, slots=True)
class Joinery:
    """In the door's own axes.

    The passage lies between the `jambs`, under the `head`. Bars in the plane of the leaf may be
    its stiles or part of the frame; `inner_jambs` and `inner_head` count them as frame. `leaves`
    are the x ranges of the panels side by side, and `plane` their y range. The `threshold`'s top
    lies between two heights, since a higher bar may be the leaf's bottom rail.
    """

    doorway: tuple[float, float]
    jambs: tuple[float, float]
    inner_jambs: tuple[float, float]
    head: float
    inner_head: float
    leaves: tuple[tuple[float, float], ...]
    plane: tuple[float, float]
    framed: bool
    threshold: tuple[float, float] | None

    @property
    def thickness(self) -> float:
        return self.plane[1] - self.plane[0]


def solid_boxes(mesh: Mesh) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """The low and high corner of each solid, and the row of each triangle's solid."""
    _, rows = np.unique(mesh.solids, return_inverse=True)
    low, high = np.full((rows.max() + 1, 3), np.inf), np.full((rows.max() + 1, 3), -np.inf)
    least, most = mesh.triangle_boxes
    np.minimum.at(low, rows, least.T)
    np.maximum.at(high, rows, most.T)
    return low, high, rows


class _Solids:
    """A door's solids, sorted by their boxes. Each array has a row for each solid."""

    def __init__(self, body: Mesh, box: Floats) -> None:
        (left, _, bottom), (right, _, top) = box
        width, height = right - left, top - bottom
        self.low, self.high, self.rows = low, high, rows = solid_boxes(body)
        self.size = size = high - low
        first, last = (corners.T for corners in body.triangle_boxes)
        central = (last[:, 0] > left + 0.3 * width) & (first[:, 0] < right - 0.3 * width)
        overhead = central & (first[:, 2] > top - 0.4 * height)
        underfoot = central & (last[:, 2] < bottom + HIGHEST_KERB)
        self.undersides, self.kerbs = np.full(len(low), np.inf), np.full(len(low), -np.inf)
        np.minimum.at(self.undersides, rows[overhead], first[overhead, 2])
        np.maximum.at(self.kerbs, rows[underfoot], last[underfoot, 2])
        self.closing = np.zeros(len(low), dtype=bool)
        self.closing[rows[central & ~overhead & (last[:, 2] > bottom + 0.2 * height)]] = True
        self.panels = self.closing & (size[:, 0] > NARROWEST_LEAF) & (size[:, 2] > 0.15 * height)
        self.long = np.maximum(size[:, 0], size[:, 2]) > 0.5 * min(width, height)
        self.tall = size[:, 2] > 0.5 * height
        self.at_reveal = (low[:, 0] < left + REBATE) | (high[:, 0] > right - REBATE)

    def span(self, chosen: NDArray[np.bool_], axis: int) -> tuple[float, float]:
        if not chosen.any():
            return 0.0, 0.0
        return float(self.low[chosen, axis].min()), float(self.high[chosen, axis].max())

    def proud(self, plane: tuple[float, float]) -> NDArray[np.bool_]:
        """Those that lie in front of a plane or behind it, or are deeper than any leaf."""
        beside = (self.low[:, 1] > plane[1] + _FLUSH) | (self.high[:, 1] < plane[0] - _FLUSH)
        return beside | (self.size[:, 1] > THICKEST_LEAF)

    def touching(self, start: float, end: float) -> NDArray[np.bool_]:
        return (self.low[:, 0] < end + _FLUSH) & (self.high[:, 0] > start - _FLUSH)


def read_joinery(body: Mesh, box: Floats) -> Joinery:
    """`box` is the doorway: the part of the opening that the body fills."""
    (left, _, bottom), (right, _, top) = box.tolist()
    solids = _Solids(body, box)
    moving, leaves = _leaves(solids, bottom)
    plane = solids.span(moving, 1)
    start, end = solids.span(moving, 0)
    beading = (solids.low[:, 0] > start + 2 * REBATE) & (solids.high[:, 0] < end - 2 * REBATE)
    fixed = solids.long & ~solids.closing & ~moving & ~beading
    frame = fixed & (solids.at_reveal | solids.proud(plane) | (not leaves))

    cuts = [
        cut_segments(body.triangles, bottom + share * (top - bottom)) for share in _JAMB_HEIGHTS
    ]
    x = np.concatenate([segments[:, :, 0].ravel() for segments, _ in cuts])
    owner = np.concatenate([np.repeat(solids.rows[faces], 2) for _, faces in cuts])
    # A head that is a bar of its own is told from a top rail by where it lies.
    head = solids.undersides[frame | (fixed & (solids.high[:, 2] > top - REBATE))].min(initial=top)
    inner_head = solids.undersides[fixed].min(initial=solids.span(moving, 2)[1] if leaves else top)
    kerbs = solids.kerbs[fixed & (solids.kerbs > -np.inf)]
    threshold = kerbs[kerbs < bottom + HIGHEST_THRESHOLD].max(initial=bottom)
    return Joinery(
        (left, right),
        _gap(x[frame[owner]], left, right),
        _gap(x[fixed[owner]], left, right),
        float(head),
        float(min(head, inner_head)),
        leaves,
        plane,
        bool(fixed.any()),
        (float(threshold), float(kerbs.max())) if len(kerbs) else None,
    )


def _leaves(
    solids: _Solids, bottom: float
) -> tuple[NDArray[np.bool_], tuple[tuple[float, float], ...]]:
    """Which solids move, and the x range of each leaf."""
    moving = solids.panels.copy()
    leaves = _side_by_side(solids.low[moving, 0], solids.high[moving, 0])
    back, front = plane = solids.span(moving, 1)
    if (
        not leaves
        or front - back > _THICKEST_PANE
        or solids.span(moving, 2)[0] < bottom + HIGHEST_THRESHOLD
    ):
        return moving, leaves
    # A thin sheet that stops short of the floor is a pane, and the bars that hold it are its leaf.
    ranges = []
    for start, end in leaves:
        stiles = solids.tall & ~solids.proud(plane) & solids.touching(start, end)
        moving |= stiles
        ranges.append(solids.span(stiles, 0) if stiles.any() else (start, end))
    return moving, _side_by_side(*np.array(ranges).T)


def _gap(x: Floats, left: float, right: float) -> tuple[float, float]:
    middle = (left + right) / 2
    return float(x[x < middle].max(initial=left)), float(x[x > middle].min(initial=right))


def _side_by_side(starts: Floats, ends: Floats) -> tuple[tuple[float, float], ...]:
    """Merges ranges that overlap by more than a rebate: a leaf, its glass and its kick plate."""
    merged: list[tuple[float, float]] = []
    for start, end in sorted(zip(starts.tolist(), ends.tolist(), strict=True)):
        if merged and start < merged[-1][1] - REBATE:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return tuple(merged)
