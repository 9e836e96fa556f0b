"""Tells a door's leaves from its frame, to find the passage that the open door leaves free."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import cut_segments

THICKEST_LEAF = 0.13
HIGHEST_THRESHOLD = 0.15
_NARROWEST_LEAF = 0.3
_FLUSH = 0.004
_AT_THE_REVEAL = 0.035
_JAMB_HEIGHTS = (0.27, 0.67)  # As shares of the height: below the handle, and above it.


@dataclass(frozen=True, slots=True)
class Joinery:
    """In the door's own axes.

    The passage lies between the `jambs`, under the `head`. Bars in the plane of the leaf may be its
    stiles or part of the frame; `inner_jambs` and `inner_head` count them as frame. `leaves` are the
    x ranges of the panels side by side, and `plane` their y range.
    """

    doorway: tuple[float, float]
    jambs: tuple[float, float]
    inner_jambs: tuple[float, float]
    head: float
    inner_head: float
    leaves: tuple[tuple[float, float], ...]
    plane: tuple[float, float]
    framed: bool
    threshold: float | None

    @property
    def thickness(self) -> float:
        return self.plane[1] - self.plane[0]


def solid_boxes(mesh: Mesh) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """The low and high corner of each solid, and the row of each triangle's solid."""
    _, rows = np.unique(mesh.solids, return_inverse=True)
    low, high = np.full((rows.max() + 1, 3), np.inf), np.full((rows.max() + 1, 3), -np.inf)
    np.minimum.at(low, rows, mesh.triangles.min(axis=1))
    np.maximum.at(high, rows, mesh.triangles.max(axis=1))
    return low, high, rows


def read_joinery(body: Mesh, box: Floats) -> Joinery:
    """`box` is the doorway: the part of the opening that the body fills."""
    (left, _, bottom), (right, _, top) = box
    width, height = right - left, top - bottom
    low, high, rows = solid_boxes(body)
    first, last = body.triangles.min(axis=1), body.triangles.max(axis=1)
    central = (last[:, 0] > left + 0.3 * width) & (first[:, 0] < right - 0.3 * width)
    in_the_way = central & (last[:, 2] > bottom + 0.2 * height) & (first[:, 2] < top - 0.4 * height)
    closing = np.zeros(len(low), dtype=bool)
    closing[rows[in_the_way]] = True
    size = high - low
    panels = closing & (size[:, 0] > _NARROWEST_LEAF) & (size[:, 2] > 0.15 * height)
    plane = (low[panels, 1].min(), high[panels, 1].max()) if panels.any() else (0.0, 0.0)

    at_reveal = (low[:, 0] < left + _AT_THE_REVEAL) | (high[:, 0] > right - _AT_THE_REVEAL)
    fixed = ~closing & (np.maximum(size[:, 0], size[:, 2]) > 0.5 * min(width, height))
    proud = (size[:, 1] > THICKEST_LEAF) | (low[:, 1] > plane[1] - _FLUSH)
    proud |= high[:, 1] < plane[0] + _FLUSH
    frame = fixed & ((at_reveal & (_reaches_head(high, top) | proud)) | proud | ~panels.any())
    cuts = [cut_segments(body.triangles, bottom + share * height) for share in _JAMB_HEIGHTS]
    x = np.concatenate([segments[:, :, 0].ravel() for segments, _ in cuts])
    owner = np.concatenate([np.repeat(rows[faces], 2) for _, faces in cuts])

    overhead = central & (first[:, 2] > top - 0.4 * height)
    underfoot = central & ~closing[rows] & (last[:, 2] < bottom + HIGHEST_THRESHOLD)
    sills = underfoot & ((frame | (size[:, 2] < 0.05))[rows]) & (size[rows, 0] > 0.5 * width)
    head = first[overhead & frame[rows], 2].min(initial=top)
    inner_head = first[overhead & fixed[rows], 2].min(initial=high[panels, 2].max(initial=-np.inf))
    return Joinery(
        (left, right),
        _gap(x[frame[owner]], left, right),
        _gap(x[fixed[owner]], left, right),
        head,
        min(head, inner_head) if panels.any() else head,
        _side_by_side(low[panels, 0], high[panels, 0]),
        plane,
        bool(fixed.any()),
        float(last[sills, 2].max()) if sills.any() else None,
    )


def _reaches_head(high: Floats, top: float) -> NDArray[np.bool_]:
    """A stile stops under the head of the frame, or leaves a gap there; a jamb does not."""
    return high[:, 2] > top - 2 * _AT_THE_REVEAL


def _gap(x: Floats, left: float, right: float) -> tuple[float, float]:
    middle = (left + right) / 2
    return float(x[x < middle].max(initial=left)), float(x[x > middle].min(initial=right))


def _side_by_side(starts: Floats, ends: Floats) -> tuple[tuple[float, float], ...]:
    """Merges ranges that overlap by more than a rebate: a leaf, its glass and its kick plate."""
    merged: list[tuple[float, float]] = []
    for start, end in sorted(zip(starts.tolist(), ends.tolist(), strict=True)):
        if merged and start < merged[-1][1] - _AT_THE_REVEAL:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return tuple(merged)
