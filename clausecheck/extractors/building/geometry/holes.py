"""The hole that a door or window fills, as a box with x along the wall and y through it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.groups import groups_of
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.scene import Scene
from clausecheck.extractors.building.ifc.products import Product

WIDTH, HEIGHT = 0, 2
AGREEING = 0.005
FITTING_GAP = 0.06  # Left around a frame in its opening, both sides together.
TRIM = 0.35  # Casings and sills reach beyond the opening, both sides together.
THICKEST_WALL = 1.5
_PLAUSIBLE_SIZES = (0.1, 30.0)
_INSIDE = 0.001


@dataclass(frozen=True, slots=True)
class Gap:
    """A hole that is part of the wall's own shape. `box` reaches from face to face."""

    wall: Product
    box: Floats


def stored_size(product: Product, axis: int) -> float | None:
    size = product.entity.OverallWidth if axis == WIDTH else product.entity.OverallHeight
    size = size * product.source.scale if isinstance(size, int | float) else 0
    return size if _PLAUSIBLE_SIZES[0] <= size <= _PLAUSIBLE_SIZES[1] else None


def fits(body: float, opening: float) -> bool:
    return -FITTING_GAP <= body - opening <= TRIM


def opening_box(product: Product, opening: Mesh, faces: Floats) -> Floats:
    """Of an opening with rebates, splays or a recess, the part that has the stored size."""
    box = np.array([opening.low, opening.high])
    for axis in (WIDTH, HEIGHT):
        stored = stored_size(product, axis)
        if stored and box[1, axis] - box[0, axis] > stored + AGREEING:
            parts = _portions(opening, faces)
            ends = ((part[:, axis].min(), part[:, axis].max()) for part in parts)
            agreeing = (each for each in ends if abs(each[1] - each[0] - stored) <= AGREEING)
            box[:, axis] = next(agreeing, box[:, axis])
    return box


def _portions(opening: Mesh, faces: Floats) -> Iterator[Floats]:
    """The corners of each solid that cuts the wall, and those in each of its planes along it."""
    for group in groups_of(opening.solids):
        points = opening.triangles[group].reshape(-1, 3)
        if points[:, 1].min() < faces[1] - _INSIDE and points[:, 1].max() > faces[0] + _INSIDE:
            yield points
            depths = np.round(points[:, 1] / _INSIDE).astype(np.intp)
            yield from (points[plane] for plane in groups_of(depths))


def gap_around(scene: Scene, product: Product, to_local: Floats, body: Mesh) -> Gap | None:
    """Many exporters cut the wall and write no opening. With no lintel or sill, the body's end."""
    if (bounds := scene.box(product)) is None:
        return None
    middle = (body.low + body.high) / 2
    box = np.array([body.low - FITTING_GAP, body.high + FITTING_GAP])
    found = np.zeros((2, 3), dtype=bool)
    beside = None
    for product_near in scene.near(bounds[0] - FITTING_GAP, bounds[1] + FITTING_GAP, ["IfcWall"]):
        mesh = scene.mesh(product_near)
        wall = mesh.transformed(to_local) if mesh else None
        if not wall or wall.low[1] > body.high[1] or wall.high[1] < body.low[1]:
            continue
        for axis, edges in _edges_in_line(wall, middle).items():
            offsets = edges - middle[axis]
            for end, side in enumerate((offsets < 0, offsets > 0)):
                near = side & (np.abs(offsets) <= abs(box[end, axis] - middle[axis]))
                if near.any():
                    box[end, axis] = edges[near][np.abs(offsets[near]).argmin()]
                    found[end, axis] = True
                    if wall.high[1] - wall.low[1] <= THICKEST_WALL:
                        beside = beside or (product_near, wall.low[1], wall.high[1])
    if not beside or not found[:, WIDTH].all():
        return None
    box = np.where(found, box, [body.low, body.high])
    box[:, 1] = beside[1:]
    return Gap(beside[0], box)


def _edges_in_line(wall: Mesh, middle: Floats) -> dict[int, Floats]:
    """Where its material begins and ends, on a level and on an upright line through a point."""
    x, y = middle[0], np.clip(middle[1], wall.low[1] + _INSIDE, wall.high[1] - _INSIDE)
    line = shapely.LineString([(wall.low[0] - 1, y), (wall.high[0] + 1, y)])
    spans = wall.spans(np.array([[x, y]]))
    return {
        WIDTH: shapely.get_coordinates(wall.section(middle[2]).intersection(line))[:, 0],
        HEIGHT: np.concatenate([spans.bottom, spans.top]),
    }


def is_own_hole(product: Product, body: Mesh, hole: Floats) -> bool:
    """A gap may end at a lining, or at a wall's other leaf, so a sound stored size prevails."""
    for axis in (WIDTH, HEIGHT):
        size, width = body.high[axis] - body.low[axis], hole[1, axis] - hole[0, axis]
        stored = stored_size(product, axis)
        overruled = stored and fits(size, stored) and abs(width - stored) > AGREEING
        if overruled or not fits(size, width):
            return False
    return True
