"""What stairs and ramps have in common: runs that climb, and landings between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from clausecheck.extractors.building.geometry.frames import angle_between, leftwards, unit
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.ifc.products import Product

PARALLEL = 0.5
"""Degrees within which two nosings are parallel."""


@dataclass(frozen=True, eq=False)
class Run:
    """An unbroken climb.

    `rungs` is (n, 2, 3), from the bottom up: the left and the right end of each nosing, or of
    lines across a ramp. The pitch surface is stretched over them. `foot` is the floor's level.
    """

    rungs: Floats
    area: BaseGeometry
    foot: float

    @cached_property
    def middles(self) -> Floats:
        return self.rungs.mean(axis=1)

    @cached_property
    def headings(self) -> Floats:
        """The way up, in plan, at each rung."""
        return leftwards(unit((self.rungs[:, 1] - self.rungs[:, 0])[:, :2]))

    @cached_property
    def turns(self) -> Floats:
        """The degrees turned from each rung to the next."""
        return angle_between(self.headings[:-1], self.headings[1:])

    @cached_property
    def distances(self) -> Floats:
        """How far along the middle each rung lies, in plan."""
        steps = np.linalg.norm(np.diff(self.middles[:, :2], axis=0), axis=1)
        return np.concatenate([[0.0], np.cumsum(steps)])

    @property
    def straight(self) -> bool:
        return bool((self.turns <= PARALLEL).all())

    @property
    def gradient(self) -> float:
        return float((self.head - self.middles[0, 2]) / (self.distances[-1] or np.inf))

    @property
    def head(self) -> float:
        return float(self.middles[-1, 2])

    @property
    def line(self) -> Floats:
        """The walking line, from the floor at the foot to the head."""
        return np.vstack([(*self.middles[0, :2], self.foot), self.middles])

    def rungs_at(self, distances: Floats) -> Floats:
        """Lines across the pitch surface, between the rungs."""
        columns = self.rungs.reshape(-1, 6).T
        between = [np.interp(distances, self.distances, column) for column in columns]
        return np.column_stack(between).reshape(-1, 2, 3)


@dataclass(frozen=True, eq=False)
class Landing:
    area: shapely.Polygon
    z: float


@dataclass(frozen=True, eq=False)
class Walkway:
    """A whole stair or ramp. `mesh` is all of it but its railings; None if absent or failed.

    `flights` maps each product that carries readings to its runs: the flights, or else the whole.
    """

    product: Product
    kind: Literal["stair", "ramp"]
    mesh: Mesh | None
    runs: tuple[Run, ...]
    landings: tuple[Landing, ...]
    flights: dict[Product, tuple[Run, ...]]
