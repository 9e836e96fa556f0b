"""Readings from geometry, rounded alike so that noise in the last digits decides nothing."""

from collections.abc import Iterable

from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.model import Model
from clausecheck.reasoning.elements import Element, Reading, Sketch

_DIGITS = 5


def between(
    low: float | None, high: float | None, note: str, sketch: Sketch | None = None
) -> Reading:
    """The ends may come in either order; None is an open end."""
    if low is not None and high is not None:
        low, high = sorted((low, high))
    ends = (None if end is None else round(float(end), _DIGITS) + 0.0 for end in (low, high))
    return Reading(next(ends), next(ends), "geometry", note, sketch)


def exactly(value: float, note: str, sketch: Sketch | None = None) -> Reading:
    return between(value, value, note, sketch)


def lacks_shape(model: Model, product: Product, element: Element, measures: Iterable[str]) -> None:
    why = "its shape could not be built" if model.scene.failed(product) else "it has no solid shape"
    for measure in measures:
        model.gap(element, measure, why)
