"""Which elements a storey's plan shows, and in which order they are drawn."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from clausecheck.pipeline.reports.places import storey_of
from clausecheck.reasoning.elements import Building, Element

# From the bottom of the drawing up. A `slab` would hide the rooms, so it is drawn only when marked.
LAYERS = ("slab", "room", "stair", "fixture", "wall", "opening", "railing")
_LAYER_OF_KIND = {
    **dict.fromkeys(("floor", "roof", "beam", "storey", "building"), "slab"),
    **dict.fromkeys(("dwelling", "stall", "edge"), "slab"),
    **dict.fromkeys(("space", "corridor", "parking"), "room"),
    **dict.fromkeys(("stair", "ramp", "landing"), "stair"),
    **dict.fromkeys(("wall", "column"), "wall"),
    **dict.fromkeys(("door", "window"), "opening"),
    **dict.fromkeys(("handrail", "guard"), "railing"),
}


class Extent(NamedTuple):
    west: float
    south: float
    east: float
    north: float


def layer_of(element: Element) -> str:
    kind = next(iter(element.kinds + element.possible_kinds), None)
    return _LAYER_OF_KIND.get(kind, "fixture") if kind else "slab"


def storey_plans(building: Building) -> dict[str | None, list[Element]]:
    """The drawn elements of each storey, the lowest storey first; None holds the strays."""
    drawn = defaultdict(list)
    for element in sorted(building.elements.values(), key=_drawing_order):
        if element.outline:
            drawn[storey_of(element)].append(element)
    return {guid: drawn[guid] for guid in (*building.elements, None) if guid in drawn}


def extent_of(elements: Iterable[Element]) -> Extent:
    """The elements must have outlines."""
    xs, ys = zip(
        *(p for element in elements for ring in element.outline for p in ring), strict=True
    )
    return Extent(min(xs), min(ys), max(xs), max(ys))


def _drawing_order(element: Element) -> tuple[int, float]:
    """Within a layer the large go first, so that a flat does not cover its rooms."""
    west, south, _, east, north, _ = element.bounds or (0,) * 6
    return LAYERS.index(layer_of(element)), -(east - west) * (north - south)
