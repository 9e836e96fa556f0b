"""The sizes of a flight's steps."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import elevation, leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.geometry.plans import cut_segments, polyline
from clausecheck.extractors.building.recognition.walkways.flights import Flight
from clausecheck.extractors.building.recognition.walkways.nosings import depth_from
from clausecheck.extractors.building.recognition.walkways.runs import PARALLEL
from clausecheck.reasoning.elements import Sketch

MISSING_FINISH = 0.06
"""An end riser that is further than this from the rest may only show that screed is not drawn."""
LIP = 0.003
_INNER_WALKING_LINE = 0.27
"""The nearest to a winder's narrow end that codes put the walking line."""
_EDGE_OF_FLOOR = 0.005
_SECTION_DIGITS = 5
"""A report prints the sizes of the steps from the section."""
_RISER_REACH = 0.15
_LANES = (0.3, 0.7)
_BESIDE_CORNER, _OFF_TREAD = 1e-5, 2e-4
_ROUNDED_NOSE = 0.02

Range = tuple[float, float]


@dataclass(frozen=True)
class Steps:
    """Each size is a range, which is a point where the model settles it."""

    flight: Flight

    @cached_property
    def usual_riser(self) -> float:
        risers = self.flight.risers.tolist()
        return median_low(risers[1:-1] or risers[-1:])

    @cached_property
    def risers(self) -> list[Range]:
        ranges = [(riser, riser) for riser in self.flight.risers.tolist()]
        for end in (0, -1):
            if abs(ranges[end][0] - self.usual_riser) > MISSING_FINISH:
                ranges[end] = _spanning([*ranges[end], self.usual_riser])
        for end, change in ((0, -self.flight.screeds[0]), (-1, self.flight.screeds[1])):
            ranges[end] = _spanning([*ranges[end], self.flight.risers[end] + change])
        if abs(self.flight.lip) > LIP:
            ranges[-1] = _spanning([*ranges[-1], ranges[-1][0] + self.flight.lip])
        return ranges

    @cached_property
    def goings(self) -> list[Range]:
        """One for each tread, but for a top tread whose far edge is only that of the floor."""
        goings = [self._going(number) for number in range(len(self.flight.treads))]
        if self.flight.open_head and len(goings) > 1:
            regular = goings[-2][0] - _EDGE_OF_FLOOR
            if self.flight.turns[-1] <= PARALLEL and goings[-1][0] >= regular:
                del goings[-1]
        return goings

    def _going(self, number: int) -> Range:
        flight = self.flight
        front, back = flight.rungs[number : number + 2, :, :2]
        if flight.turns[number] <= PARALLEL:
            going = float((back - front).mean(axis=0) @ flight.headings[number])
            return going, going
        narrow = int(np.linalg.norm(back - front, axis=1).argmin())
        inner = [
            edge[narrow] + unit(edge[1 - narrow] - edge[narrow]) * _INNER_WALKING_LINE
            for edge in (front, back)
        ]
        return _spanning([math.dist(*inner), math.dist(front.mean(axis=0), back.mean(axis=0))])

    @cached_property
    def _fliers(self) -> list[int]:
        """The treads with parallel nosings."""
        return [n for n in range(len(self.goings)) if self.flight.turns[n] <= PARALLEL]

    @property
    def formulas(self) -> list[Range]:
        """Twice each riser, plus the tread that it leads onto."""
        pairs = zip(self.risers, self.goings, strict=False)
        return [(2 * riser[0] + going[0], 2 * riser[1] + going[1]) for riser, going in pairs]

    @property
    def pitches(self) -> list[Range]:
        """One, from the usual going; none for a single step."""
        goings = [self.goings[number] for number in self._fliers] or self.goings
        angles = np.degrees(np.arctan2(self.usual_riser, median_low(goings))) if goings else ()
        return [_spanning(angles)] if goings else []

    @property
    def rise(self) -> Range:
        return sum(low for low, _ in self.risers), sum(high for _, high in self.risers)

    @property
    def tread_variations(self) -> list[Range]:
        """Straight treads are compared with each other, and winders with each other.

        Equal winders vary no more on one walking line than on another.
        """
        straight = [self.goings[n] for n in self._fliers]
        winders = [going for n, going in enumerate(self.goings) if n not in self._fliers]
        found = [variation(straight)] if straight else []
        if len(winders) > bool(straight):
            found.append(_spanning(np.ptp(winders, axis=0).tolist()))
        return found

    @property
    def width(self) -> Range:
        """From the narrowest tread to the lower quartile, as one tread may be notched."""
        flight = self.flight
        widths = np.linalg.norm(flight.rungs[:, 1, :2] - flight.rungs[:, 0, :2], axis=1).tolist()
        extents = [
            float(
                np.ptp(
                    shapely.get_coordinates(flight.treads[n].area) @ leftwards(flight.headings[n])
                )
            )
            for n in self._fliers
        ]
        ranked = sorted(extents or widths)
        return ranked[0], ranked[len(ranked) // 4]

    def nosings(self, mesh: Mesh | None) -> list[float]:
        """How far each nose stands out from the riser under it, or else over the tread."""
        flight, found = self.flight, []
        for step in range(1, len(flight.treads) + 1 - flight.open_head):
            recesses = [self._recess(mesh, step, lane) if mesh else None for lane in _LANES]
            overlap = depth_from(
                flight.treads[step - 1], flight.middles[step, :2], flight.headings[step]
            )
            closed = [recess for recess in recesses if recess is not None]
            found.append(max(0.0, min(closed) if len(closed) == len(_LANES) else overlap))
        return found

    def _recess(self, mesh: Mesh, step: int, lane: float) -> float | None:
        """From a nose to the back of its riser, however raked or coved; None if that is open."""
        left, right = self.flight.rungs[step]
        nose, rise = left + lane * (right - left), self.flight.risers[step]
        if not (near := mesh.around(nose - rise - _RISER_REACH, nose + _RISER_REACH)):
            return None
        turned = near.transformed(elevation(nose, self.flight.headings[step]))
        (x, far_x), (y, far_y) = cut_segments(turned.triangles, 0)[0].transpose(2, 1, 0)
        # The profile is straight between its corners, so it is deepest just beside one of them.
        corners = np.concatenate([y, far_y, [0, -rise]])
        heights = np.concatenate([corners - _BESIDE_CORNER, corners + _BESIDE_CORNER])
        heights = np.unique(heights[(heights > _OFF_TREAD - rise) & (heights < -_ROUNDED_NOSE)])
        heights = np.append(heights, (_OFF_TREAD - rise, -_ROUNDED_NOSE))[:, None]
        shares = (heights - y) / np.where(far_y == y, np.nan, far_y - y)
        met = x + shares * (far_x - x)
        fronts = np.where((shares >= 0) & (shares <= 1) & (met > -_RISER_REACH / 3), met, np.inf)
        depth = fronts.min(axis=1, initial=np.inf).max()
        return float(depth) if depth <= _RISER_REACH else None

    def open_risers(self, mesh: Mesh) -> bool | None:
        """Whether the middle step can be seen through, beside any central stringer."""
        flight, number = self.flight, len(self.flight.rungs) // 2
        if not number:
            return None
        left, right = flight.rungs[number, :, :2]
        reach = np.outer([-_RISER_REACH / 3, _RISER_REACH], flight.headings[number])
        sights = shapely.linestrings([left + (right - left) * lane + reach for lane in _LANES])
        segments, _ = cut_segments(mesh.triangles, flight.line[number, 2] + 0.4 * self.usual_riser)
        return not shapely.intersects(shapely.linestrings(segments)[:, None], sights).any(0).all()

    @cached_property
    def section(self) -> Sketch:
        flight = self.flight
        heights = flight.line[:, 2] - flight.foot
        profile = [np.repeat(flight.distances, 2), np.repeat(heights, 2)[1:-1]]
        return Sketch("section", polyline(np.column_stack(profile), _SECTION_DIGITS))


def variation(ranges: list[Range]) -> Range:
    """The least and the most that the largest can exceed the smallest."""
    lows, highs = zip(*ranges, strict=True)
    return max(0.0, max(lows) - min(highs)), max(highs) - min(lows)


def _spanning(values: Iterable[float]) -> Range:
    ranked = sorted(values)
    return ranked[0], ranked[-1]
