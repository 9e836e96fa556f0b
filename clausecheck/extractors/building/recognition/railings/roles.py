"""Every railing, with what it runs beside, and whether it is a guard, a handrail or both."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS, WALLS, Scene
from clausecheck.extractors.building.geometry.solids import Solid
from clausecheck.extractors.building.ifc.products import Catalogue, Product
from clausecheck.extractors.building.ifc.words import find_words, words_of
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.railings.segments import (
    BESIDE,
    Segment,
    find_segments,
)
from clausecheck.extractors.building.recognition.railings.stretches import (
    Stretch,
    level_stretches,
    top_lines,
)
from clausecheck.extractors.building.recognition.walkways.runs import Walkway
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways

_HEIGHTS = (0.4, 1.8)
_BUILT_IN_HEIGHTS = (0.55, 1.5)
"""Within a stair's own body, lower cuts are stringers and higher ones the next flight."""
_SHORTEST_STRETCH, _SHORTEST_CHORD = 0.25, 0.08
_SHORTEST_BESIDE_RUN = 0.6
"""On a railing that climbs, shorter level pieces are only its bends and ends."""
_HIGHEST_HANDRAIL = 1.05
_HIGHEST_GUARD = 1.3
_STANDING = 0.3
"""A railing that reaches this far below its top has posts or infill, not just brackets."""
_NEAR_RAIL = 0.15
_NO_DROP = 0.1
_OUTSIDE = np.arange(1, 10) / 10
_PAST_THE_EDGE = 0.3
_KNEE = 0.5
_DEEPEST = 100.0
_GROUND = (*FLOORS, *STAIRS, "IfcSite", "IfcGeographicElement")


@dataclass(frozen=True, eq=False)
class Railing:
    """An IfcRailing, or the railing within a stair's body, whose `product` is then the stair.

    It is `complete` unless it has a level stretch with no floor beside it.
    """

    scene: Scene
    product: Product
    mesh: Mesh | None
    segments: tuple[Segment, ...] = ()
    complete: bool = True

    @property
    def climbing(self) -> list[Segment]:
        return [segment for segment in self.segments if not isinstance(segment.run, Stretch)]

    @cached_property
    def standing(self) -> list[Segment]:
        """The segments along which it is a barrier."""
        return [
            segment for segment in self.segments if _stands(segment) or _crowns(self.scene, segment)
        ]

    @cached_property
    def drops(self) -> list[Floats]:
        """For each standing segment, the drop outside it at each station; NaN where none shows."""
        return [_drops(self.scene, segment) for segment in self.standing]

    @cached_property
    def is_guard(self) -> bool | None:
        if not self.segments:
            return self._named("guard") or (False if self._named("handrail") else None)
        if not self.standing:
            return False
        protects = any(not (drops <= _NO_DROP).all() for drops in self.drops)
        return protects or self._named("guard") or None

    @cached_property
    def is_handrail(self) -> bool | None:
        if not self.segments:
            return self._named("handrail") or (False if self._named("guard") else None)
        answers = {self.offers_grip(segment) for segment in self.segments}
        return True in answers or (None if None in answers else False)

    def offers_grip(self, segment: Segment) -> bool | None:
        """Whether it is a handrail along this segment."""
        grip, on_brackets = (
            segment.grip,
            segment.grip is not segment.top or segment not in self.standing,
        )
        if isinstance(segment.run, Stretch):
            if self.climbing:
                return None if any(map(self.offers_grip, self.climbing)) else False
            return grip.graspable and on_brackets and (segment not in self.standing or None)
        if not grip.graspable:
            return None if self.product.is_a("IfcRailing") and not self._named("guard") else False
        if on_brackets or grip.heights[0] <= _HIGHEST_HANDRAIL or self._named("handrail"):
            return True
        return False if self._named("guard") else None

    def _named(self, kind: str) -> bool:
        """`PredefinedType` HANDRAIL is a default in some tools, so only names say "handrail"."""
        product = self.product
        declared = kind == "guard" and product.predefined_type in ("GUARDRAIL", "BALUSTRADE")
        names = words_of(f"{product.name} {product.type_name}")
        return declared or bool(find_words("circulation_names", kind, names))


def railing_products(catalogue: Catalogue) -> list[Product]:
    """Without the posts and rails that some tools export as railings within a railing."""
    return [
        product
        for product in catalogue.products("IfcRailing")
        if not ((whole := catalogue.whole(product)) and whole.is_a("IfcRailing"))
    ]


def find_railings(model: Model) -> list[Railing]:
    """Call it through `model.shared`."""
    scene, walkways = model.scene, model.shared(find_walkways)
    beside: dict[Product, list[Walkway]] = defaultdict(list)
    for walkway in walkways:
        if walkway.mesh:
            margin = np.array([BESIDE, BESIDE, _HEIGHTS[1]])
            for each in scene.near(
                walkway.mesh.low - margin, walkway.mesh.high + margin, ["IfcRailing"]
            ):
                beside[scene.catalogue.whole(each) or each].append(walkway)
                beside[each].append(walkway)
    railings = []
    for product in railing_products(model.catalogue):
        railing = Railing(scene, product, scene.mesh(product))
        with model.attempt(product):
            railing = _separate(scene, product, beside[product])
        railings.append(railing)
    for walkway in walkways:
        with model.attempt(walkway.product):
            railings += _built_in(scene, walkway)
    return railings


def _separate(scene: Scene, product: Product, walkways: list[Walkway]) -> Railing:
    mesh = scene.mesh(product)
    if mesh is None:
        return Railing(scene, product, None)
    railing = _along(scene, product, mesh, list(dict.fromkeys(walkways)))
    if caps := _top_rails(railing):
        return _along(scene, product, Mesh.joined([mesh, *caps]), list(dict.fromkeys(walkways)))
    return railing


def _top_rails(railing: Railing) -> list[Mesh]:
    """Rails that lie along its top but are exported as elements of their own."""
    scene, caps = railing.scene, {}
    own = {railing.product, *scene.catalogue.parts(railing.product)}
    for segment in railing.standing:
        height = segment.top.heights[0]
        starts = segment.path(segment.top.x) + np.array([0, 0, height])
        reach = max(_HIGHEST_GUARD - height, _NEAR_RAIL)
        over = scene.cast(starts, reach, [Solid.RAILING, "IfcMember"], own).products
        for product in filter(None, dict.fromkeys(over)):
            if over.count(product) > len(over) / 2:
                caps[product] = scene.mesh(product)
    return list(filter(None, caps.values()))


def _along(scene: Scene, product: Product, mesh: Mesh, walkways: list[Walkway]) -> Railing:
    runs = [run for walkway in walkways for run in walkway.runs]
    landings = [run.head for run in runs] + [each.z for w in walkways for each in w.landings]
    segments = [each for run in runs for each in find_segments(mesh, run, _HEIGHTS)]
    lines = top_lines(mesh, _SHORTEST_BESIDE_RUN if segments else _SHORTEST_STRETCH)
    lines = lines or ([] if segments else top_lines(mesh, _SHORTEST_CHORD))
    stretches = level_stretches(scene, lines, landings, on_floors=True)
    level = [
        each for run in stretches if run for each in find_segments(mesh, run, _HEIGHTS) if each.left
    ]
    return Railing(scene, product, mesh, (*segments, *level), None not in stretches)


def _built_in(scene: Scene, walkway: Walkway) -> list[Railing]:
    """The railings within the body of each flight, or of a stair that has no flights."""
    mesh, railings = walkway.mesh, []
    for product, runs in walkway.flights.items():
        if mesh and any(mesh.high[2] >= run.head + _BUILT_IN_HEIGHTS[0] for run in runs):
            segments = [
                each for run in runs for each in find_segments(mesh, run, _BUILT_IN_HEIGHTS)
            ]
            if segments:
                segments += _round_landings(scene, mesh, walkway)
                railings.append(Railing(scene, product, mesh, tuple(segments)))
    return railings


def _round_landings(scene: Scene, mesh: Mesh, walkway: Walkway) -> list[Segment]:
    """Most level edges of a stair are those of its steps, so only those over a landing count."""
    steps = shapely.union_all([run.area for run in walkway.runs]).buffer(-_NEAR_RAIL / 2)
    lines = [
        line
        for line in top_lines(mesh, _SHORTEST_BESIDE_RUN)
        if not steps.intersects(shapely.LineString(line))
    ]
    stretches = level_stretches(scene, lines, [each.z for each in walkway.landings], False)
    return [
        segment
        for run in filter(None, stretches)
        for segment in find_segments(mesh, run, _BUILT_IN_HEIGHTS)
        if segment.left and abs(segment.top.x) < _NEAR_RAIL
    ]


def _stands(segment: Segment) -> bool:
    if segment.top.profile.depth >= _STANDING:
        return True
    path = segment.path(segment.top.x, np.linspace(0, 1, 25))
    line, points = shapely.LineString(path), segment.mesh.points
    near = shapely.contains_xy(line.buffer(_NEAR_RAIL, cap_style="square"), points[:, :2])
    points = np.unique(points[near], axis=0)
    along = shapely.line_locate_point(line, shapely.points(points), normalized=True)
    heights = points[:, 2] - np.interp(along, np.linspace(0, 1, len(path)), path[:, 2])
    return bool(((heights > -_KNEE) & (heights < segment.top.heights[0] - _STANDING)).any())


def _crowns(scene: Scene, segment: Segment) -> bool:
    """Whether it runs along the top of a parapet, on posts too short to tell from brackets."""
    points = segment.path(segment.top.x) + np.array([0, 0, segment.top.heights[0]])
    return bool((scene.cast(points, -_KNEE, ["IfcWall"]).z < points[:, 2]).mean() > 0.5)


def _drops(scene: Scene, segment: Segment) -> Floats:
    """With no floor modelled beside it, either side may be the outside."""
    drops = _drops_towards(scene, segment, -1)
    if isinstance(segment.run, Stretch) and not segment.run.floored:
        both = np.array([drops, _drops_towards(scene, segment, 1)])
        deepest = np.fmax(*both)
        return np.where(deepest > _NO_DROP, deepest, both.max(axis=0))
    return drops


def _drops_towards(scene: Scene, segment: Segment, way: int) -> Floats:
    """The first fall on one side; none where a wall as high as the railing comes before that."""
    lanes = np.array([segment.path(segment.top.x + way * offset) for offset in _OUTSIDE])
    points, shape = lanes.reshape(-1, 3), lanes.shape[:2]
    walls = scene.cast(points + np.array([0, 0, segment.top.heights[0]]), -_NO_DROP, WALLS)
    walled = np.logical_or.accumulate(np.isfinite(walls.z).reshape(shape))
    ground = scene.cast(points + np.array([0, 0, _KNEE]), -_DEEPEST, _GROUND)
    falls = np.where(ground.doubtful, np.nan, np.maximum(points[:, 2] - ground.z, 0))
    falls = np.where(walled, 0.0, falls.reshape(shape))[_OUTSIDE >= _PAST_THE_EDGE]
    return falls[(~(falls <= _NO_DROP)).argmax(axis=0), np.arange(shape[1])]
