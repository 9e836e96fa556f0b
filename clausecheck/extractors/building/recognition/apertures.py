"""Where each door and window sits: its axes, its hole in the wall and the rooms on either side."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.axes import (
    PARALLEL,
    extent,
    facing,
    levelled,
    main_normal,
)
from clausecheck.extractors.building.geometry.holes import (
    THICKEST_WALL,
    gap_around,
    is_own_hole,
    opening_box,
)
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.storey_levels import storey_levels
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.open_leaves import with_leaves_shut
from clausecheck.extractors.building.recognition.spaces import Room, Rooms
from clausecheck.reasoning.elements import Element

PROBES = (0.1, 0.3, 0.55)
"""How far from the wall's faces a room is looked for: linings may be walls of their own."""
_STEEP = 0.2  # A leaf or pane whose normal rises more than this lies in a roof or floor.
_PROBE_HEIGHT = 0.7
_TOP_OF_FRAME = 0.002
_FACING = 0.95
_ASIDE = 0.2
_HIGH_WINDOW = 2.5


@dataclass(eq=False)
class Aperture:
    """In the axes of `to_local`, x runs along the wall, y through it, and z is the model's own.

    `hole` is the low and high corner of the opening, and `body` the door or window; one of them may
    be missing. `faces` are the y of the wall's two faces, and `rooms` lie beyond them. One that is
    not `upright` has its z up the slope. It is `oriented` if its placement faces through the wall,
    and so says which way it opens.
    """

    product: Product
    element: Element
    host: Product | None
    to_local: Floats
    upright: bool
    hole: Floats | None
    body: Mesh | None
    faces: tuple[float, float]
    oriented: bool
    rooms: list[Room | None] = field(default_factory=lambda: [None, None])

    @cached_property
    def box(self) -> Floats:
        """The part of the hole that the body fills: several may share one opening."""
        if self.body is None:
            assert self.hole is not None
            return self.hole
        box = np.array([self.body.low, self.body.high])
        if self.hole is not None:
            box[0, ::2] = np.maximum(box[0, ::2], self.hole[0, ::2])
            box[1, ::2] = np.minimum(box[1, ::2], self.hole[1, ::2])
        return box

    def to_world(self, points: Floats) -> Floats:
        return (np.asarray(points) - self.to_local[:3, 3]) @ self.to_local[:3, :3]

    def beside(self, distance: float, z: float) -> Floats:
        """A point in the world on either side, so far from the wall's faces."""
        middle = self.box[:, 0].mean()
        return self.to_world(
            np.array([[middle, self.faces[0] - distance, z], [middle, self.faces[1] + distance, z]])
        )

    def crosses(self, z: float) -> bool:
        return self.upright and self.box[0, 2] <= z <= self.box[1, 2]

    def plan(self) -> shapely.Polygon:
        """The passage through the wall."""
        (left, right), (back, front) = self.box[:, 0], self.faces
        corners = [[left, back, 0], [right, back, 0], [right, front, 0], [left, front, 0]]
        return shapely.Polygon(self.to_world(np.array(corners))[:, :2])


def find_doors(model: Model) -> dict[Product, Aperture]:
    return _find(model, "door")


def find_windows(model: Model) -> dict[Product, Aperture]:
    return _find(model, "window")


def opening_and_host(model: Model, product: Product) -> tuple[Product | None, Product | None]:
    """A door in a curtain wall has no opening, but is a part of its host."""
    for filling in product.entity.FillsVoids:
        if opening := filling.RelatingOpeningElement:
            opening = model.catalogue.product(product.source, opening)
            return opening, _host_of(model, opening)
    return None, model.catalogue.whole(product)


def _host_of(model: Model, opening: Product) -> Product | None:
    hosts = filter(None, (void.RelatingBuildingElement for void in opening.entity.VoidsElements))
    return next((model.catalogue.product(opening.source, host) for host in hosts), None)


def _vacant_opening(model: Model, body: Mesh) -> Product | None:
    """Some exporters cut the hole and place the door, but do not link the two."""
    middle = (body.low + body.high) / 2
    for opening in model.scene.near(middle - _ASIDE, middle + _ASIDE, ["IfcOpeningElement"]):
        hole = None if opening.entity.HasFillings else model.scene.mesh(opening)
        if hole and max(abs(hole.low[2] - body.low[2]), abs(hole.high[2] - body.high[2])) < _ASIDE:
            across = levelled(main_normal(body, upright=True)[0])
            offset = (hole.low + hole.high) / 2 - middle
            if across is not None and np.linalg.norm(np.cross(offset * (1, 1, 0), across)) < _ASIDE:
                return opening
    return None


def _find(model: Model, kind: str) -> dict[Product, Aperture]:
    apertures = {}
    for product, element in listed(model, kind):
        with model.attempt(product, ()):
            if aperture := _locate(model, product, element):
                apertures[product] = aperture
    _find_rooms_beside(model, [each for each in apertures.values() if each.upright])
    return apertures


def _locate(model: Model, product: Product, element: Element) -> Aperture | None:
    opening, host = opening_and_host(model, product)
    body = model.scene.mesh(product)
    if body and not opening and not host and (opening := _vacant_opening(model, body)):
        host = _host_of(model, opening)
    hole = model.scene.mesh(opening) if opening else None
    wall = model.scene.mesh(host) if host and host.is_a("IfcWall") else None
    if not (shape := body or hole):
        return None
    normal, upright = _normal(model.scene.frame(product), shape, wall)
    to_local = facing(normal, (shape.low + shape.high) / 2)
    local = _in_pieces(body).transformed(to_local) if body else None
    faces = _box_in(to_local, wall)[:, 1] if wall else None
    if faces is None or faces[1] - faces[0] > THICKEST_WALL:
        faces = _box_in(to_local, shape)[:, 1]
    hole_box = opening_box(product, hole.transformed(to_local), faces) if hole and upright else None
    if local and upright and product.is_a("IfcDoor"):
        known = wall is not None and np.ptp(_box_in(to_local, wall)[:, 1]) <= THICKEST_WALL
        frame = tuple(faces) if known else _frame_depth(local)
        extent_x = np.array([local.low, local.high]) if hole_box is None else hole_box
        local = with_leaves_shut(local, frame, extent_x[:, 0].mean())
        faces = faces if known else np.array([local.low[1], local.high[1]])
    if local and hole_box is not None and not _overlap(hole_box, local):
        model.fault(product.guid, "It lies outside its opening")
        hole_box = None
    if not local and hole_box is None:
        return None
    loose = hole_box is None and upright and (host is None or host.is_a("IfcWall"))
    if loose and local and (gap := gap_around(model.scene, product, to_local, local)):
        host, faces = gap.wall, gap.box[:, 1]
        hole_box = gap.box if is_own_hole(product, local, gap.box) else None
    oriented = bool(abs(normal @ model.scene.frame(product)[:3, 1]) > _FACING)
    return Aperture(
        product, element, host, to_local, upright, hole_box, local, tuple(faces), oriented
    )


def _frame_depth(door: Mesh) -> tuple[float, float]:
    """From face to face of its highest part, which is the head of its frame."""
    head = door.points[door.points[:, 2] > door.high[2] - _TOP_OF_FRAME, 1]
    return head.min(), head.max()


def _in_pieces(body: Mesh) -> Mesh:
    """Some exporters put frame, leaf and glass into one shape."""
    bare = Mesh(body.triangles, body.solids)
    return bare if body.solids.any() else Mesh.joined(bare.bodies())


def _overlap(box: Floats, body: Mesh) -> bool:
    return bool((body.low[::2] < box[1, ::2]).all() and (body.high[::2] > box[0, ::2]).all())


def _box_in(matrix: Floats, mesh: Mesh) -> Floats:
    points = mesh.points @ matrix[:3, :3].T + matrix[:3, 3]
    return np.array([points.min(axis=0), points.max(axis=0)])


def _normal(frame: Floats, shape: Mesh, wall: Mesh | None) -> tuple[Floats, bool]:
    """Through the wall, towards the side that the placement's y points to; and if it is upright.

    The placement alone will not do: some exporters leave it at the origin, unturned.
    """
    placed = frame[:3, 1]
    wall_normal = levelled(main_normal(wall, upright=True)[0]) if wall else None
    if wall_normal is not None and abs(wall_normal @ placed) > PARALLEL:
        return wall_normal * np.sign(wall_normal @ placed), True
    level = levelled(main_normal(shape, upright=True)[0])
    level = np.array([0.0, 1.0, 0.0]) if level is None else level
    # A deep frame may show more surface than its pane, so the thinnest way through decides.
    turned = np.array([-level[1], level[0], 0])
    if wall_normal is None or abs(wall_normal @ level) < PARALLEL:
        level = min(level, turned, key=lambda direction: extent(shape, direction))
    normal, _ = main_normal(shape)
    if wall is None and abs(normal[2]) > _STEEP and extent(shape, normal) < extent(shape, level):
        if abs(normal[2]) > PARALLEL:  # Lying flat: lean it a hair, to say which way is across.
            normal = normal + 1e-9 * level
        return normal, False
    return level * (1 if level @ placed >= 0 else -1), True


def _find_rooms_beside(model: Model, apertures: list[Aperture]) -> None:
    rooms = model.shared(Rooms)
    _probe(rooms, {each: min(each.box[0, 2] + _PROBE_HEIGHT, each.box[1, 2]) for each in apertures})
    # A high window may lie above a room's solid, whose height is often a default.
    lowered = {}
    for each in apertures:
        if (
            not any(each.rooms)
            and each.product.is_a("IfcWindow")
            and (storey := model.catalogue.storey(each.product))
        ):
            z = model.scene.shared(storey_levels).get(storey, np.nan) + _PROBE_HEIGHT
            if 0 < each.box[0, 2] - z < _HIGH_WINDOW:
                lowered[each] = z
    _probe(rooms, lowered)


def _probe(rooms: Rooms, heights: dict[Aperture, float]) -> None:
    for distance in PROBES:
        lacking = [each for each in heights if None in each.rooms]
        if not lacking or not rooms.all:
            return
        found = iter(
            rooms.at(np.concatenate([each.beside(distance, heights[each]) for each in lacking]))
        )
        for each in lacking:
            each.rooms = [known or new for known, new in zip(each.rooms, found, strict=False)]
