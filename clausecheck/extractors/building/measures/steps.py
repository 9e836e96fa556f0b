"""The sizes of a flight's steps."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import leftwards, unit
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
        """Equal winders vary no more on one walking line than on another."""
        if not self._fliers and self.goings:
            return [_spanning(np.ptp(self.goings, axis=0).tolist())]
        return [variation(self.goings)] if self.goings else []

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

    @property
    def nosings(self) -> list[float]:
        """How far each tread runs on under the next nosing."""
        flight = self.flight
        count = len(flight.treads) - flight.open_head
        return [
            max(
                0.0, depth_from(flight.treads[n], flight.middles[n + 1, :2], flight.headings[n + 1])
            )
            for n in range(count)
        ]

    def open_risers(self, mesh: Mesh) -> bool | None:
        """Whether the middle step can be seen through, beside any central stringer."""
        flight, number = self.flight, len(self.flight.rungs) // 2
        if not number:
            return None
        left, right = flight.rungs[number, :, :2]
        reach = np.outer([-_RISER_REACH / 3, _RISER_REACH], flight.headings[number])
        sights = shapely.linestrings([left + (right - left) * lane + reach for lane in (0.3, 0.7)])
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
