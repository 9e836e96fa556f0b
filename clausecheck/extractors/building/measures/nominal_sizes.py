"""The nominal size of a door or window, from three witnesses: opening, body and stored size."""

from dataclasses import replace

from clausecheck.extractors.building.geometry.holes import (
    AGREEING,
    FITTING_GAP,
    HEIGHT,
    TRIM,
    WIDTH,
    fits,
    stored_size,
)
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.apertures import Aperture
from clausecheck.reasoning.elements import Reading


def nominal_size(product: Product, aperture: Aperture | None, axis: int) -> Reading | None:
    stored = stored_size(product, axis)
    hole = body = None
    if aperture and aperture.hole is not None:
        hole = aperture.hole[1, axis] - aperture.hole[0, axis]
    if aperture and aperture.body:
        body = aperture.body.high[axis] - aperture.body.low[axis]
    if hole and stored and abs(hole - stored) <= AGREEING:
        return exactly(hole, "its opening, which the stored size confirms")
    if hole and stored and body and abs(body - stored) <= AGREEING and fits(body, hole):
        return between(hole, stored, "its opening, and the stored size that its body has")
    if hole and (body is None or fits(body, hole)):
        return exactly(hole, "its opening")
    if stored and (body is None or fits(body, stored)):
        reading = between(
            stored, stored, "the stored size" + (", which the body fits" if body else "")
        )
        if hole and hole < stored:
            return between(hole, stored, "from its opening to the stored size, which the body fits")
        return replace(reading, source="stored")
    if body and hole and hole < body:
        return between(hole, body, "its opening and its body differ")
    if body and aperture and (swapped := _swapped_size(product, aperture, axis)):
        return replace(
            exactly(swapped, "the stored sizes, swapped to fit the body"), source="stored"
        )
    if body:
        return between(max(body - TRIM, body / 2), body + FITTING_GAP, "its body, with any trim")
    return None


def _swapped_size(product: Product, aperture: Aperture, axis: int) -> float | None:
    """Some families write their width as the height, and their height as the width."""
    assert aperture.body is not None
    sizes = aperture.body.high - aperture.body.low
    swapped = {WIDTH: stored_size(product, HEIGHT), HEIGHT: stored_size(product, WIDTH)}
    fitting = all(size and fits(sizes[each], size) for each, size in swapped.items())
    return swapped[axis] if fitting else None


def check_stored_size(model: Model, product: Product, axis: int, reading: Reading) -> None:
    """Reports a stored size that the geometry contradicts."""
    stored, low, high = stored_size(product, axis), reading.low or 0, reading.high or 0
    if stored and not low - FITTING_GAP <= stored <= high + FITTING_GAP:
        name = "OverallWidth" if axis == WIDTH else "OverallHeight"
        measured = f"{low:.3f}" if high - low < AGREEING else f"{low:.3f} to {high:.3f}"
        detail = f"{name} is {stored:.3f} m, but it measures {measured} m"
        model.fault(product.guid, "A stored size contradicts the geometry", detail)
