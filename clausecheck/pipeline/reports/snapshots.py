"""A picture of a storey's plan with elements marked, for BCF, or with routes, for a workbook."""

import io
from collections.abc import Callable, Sequence

from PIL import Image, ImageChops, ImageDraw

from clausecheck.pipeline.reports.plans import extent_of, layer_of
from clausecheck.reasoning.elements import Element, Point, Polyline

_SIZE = (800, 600)
_OVERSAMPLING = 2  # Pillow does not smooth edges.
_MARGIN = 30
_RING_RADIUS = 14
_LINE = "#9aa2ac"
_ROUTE = "#1d56c4"
_AREAS = ("slab", "room")
_FILLS = {"room": "#f6f6f3", "wall": "#5c6570"}


class PlanPicture:
    """The storey is drawn once, and marked afresh for each topic."""

    def __init__(self, elements: Sequence[Element]) -> None:
        self._image = Image.new(
            "RGB", (_SIZE[0] * _OVERSAMPLING, _SIZE[1] * _OVERSAMPLING), "white"
        )
        self._project = _projection(elements) if elements else lambda point: point
        for element in elements:
            if (layer := layer_of(element)) != "slab":
                self._draw(self._image, element, _FILLS.get(layer, "white"), _LINE)

    def marked(self, elements: Sequence[Element], colour: str) -> bytes:
        image = self._image.copy()
        for element in elements:
            self._draw(image, element, None if layer_of(element) in _AREAS else colour, colour)
            west, south, east, north = extent_of([element])
            centre = self._project(((west + east) / 2, (south + north) / 2))
            radius = _RING_RADIUS * _OVERSAMPLING
            ImageDraw.Draw(image).circle(centre, radius, outline=colour, width=2 * _OVERSAMPLING)
        return _png(image)

    def with_routes(self, routes: Sequence[Polyline]) -> bytes:
        image = self._image.copy()
        for route in routes:
            points = list(map(self._project, route))
            ImageDraw.Draw(image).line(points, fill=_ROUTE, width=_OVERSAMPLING)
            ImageDraw.Draw(image).circle(points[0], 2 * _OVERSAMPLING, fill=_ROUTE)
        return _png(image)

    def _draw(self, image: Image.Image, element: Element, fill: str | None, line: str) -> None:
        rings = [list(map(self._project, ring)) for ring in element.outline if len(ring) > 1]
        if fill and rings:
            _fill_even_odd(image, rings, fill)
        width = _OVERSAMPLING * (1 if line == _LINE else 2)
        for ring in rings:
            ImageDraw.Draw(image).line([*ring, ring[0]], fill=line, width=width)


def _png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.reduce(_OVERSAMPLING).save(out, "PNG", compress_level=3)
    return out.getvalue()


def _projection(elements: Sequence[Element]) -> Callable[[Point], Point]:
    # Slabs may reach far beyond the building.
    fabric = [element for element in elements if layer_of(element) != "slab"]
    west, south, east, north = extent_of(fabric or elements)
    width, height = (side * _OVERSAMPLING for side in _SIZE)
    border = 2 * _MARGIN * _OVERSAMPLING
    scale = min((width - border) / max(east - west, 1), (height - border) / max(north - south, 1))
    x, y = (west + east) / 2, (south + north) / 2
    return lambda p: (width / 2 + (p[0] - x) * scale, height / 2 - (p[1] - y) * scale)


def _fill_even_odd(image: Image.Image, rings: list[list[Point]], colour: str) -> None:
    xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
    left, top = int(min(xs)), int(min(ys))
    size = (int(max(xs)) - left + 1, int(max(ys)) - top + 1)
    inside = Image.new("1", size)
    for ring in rings:
        enclosed = Image.new("1", size)
        ImageDraw.Draw(enclosed).polygon([(x - left, y - top) for x, y in ring], fill=1)
        inside = ImageChops.logical_xor(inside, enclosed)
    image.paste(colour, (left, top), inside)
