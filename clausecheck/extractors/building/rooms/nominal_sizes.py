"""The nominal size of a door or window, from three witnesses: opening, body and stored size."""

from dataclasses import replace

from clausecheck.extractors.building.fieldbook import Fieldbook
from clausecheck.extractors.building.files.products import Product
from clausecheck.extractors.building.rooms.apertures import Aperture
from clausecheck.extractors.building.rooms.readings import between, exactly
from clausecheck.reasoning.elements import Reading

WIDTH, HEIGHT = 0, 2
AGREEING = 0.005
_PLAUSIBLE_SIZES = (0.1, 30.0)
_FITTING_GAP = 0.06  # Left around a frame in its opening, both sides together.
_TRIM = 0.35  # Casings and sills reach beyond the opening, both sides together.


def stored_size(product: Product, axis: int) -> float | None:
    size = product.entity.OverallWidth if axis == WIDTH else product.entity.OverallHeight
    size = size * product.source.scale if isinstance(size, int | float) else 0
    return size if _PLAUSIBLE_SIZES[0] <= size <= _PLAUSIBLE_SIZES[1] else None


def nominal_size(product: Product, aperture: Aperture | None, axis: int) -> Reading | None:
    stored = stored_size(product, axis)
    hole = body = None
    if aperture and aperture.hole is not None:
        hole = aperture.hole[1, axis] - aperture.hole[0, axis]
    if aperture and aperture.body:
        body = aperture.body.high[axis] - aperture.body.low[axis]
    if hole and stored and abs(hole - stored) <= AGREEING:
        return exactly(hole, "its opening, which the stored size confirms")
    if hole and stored and body and abs(body - stored) <= AGREEING and _fits(body, hole):
        return between(hole, stored, "its opening, and the stored size that its body has")
    if hole and (body is None or _fits(body, hole)):
        return exactly(hole, "its opening")
    if stored and (body is None or _fits(body, stored)):
        reading = between(
            stored, stored, "the stored size" + (", which the body fits" if body else "")
        )
        if hole and hole < stored:
            return between(hole, stored, "from its opening to the stored size, which the body fits")
        return replace(reading, source="stored")
    if body and hole and hole < body:
        return between(hole, body, "its opening and its body differ")
    if body:
        return between(max(body - _TRIM, body / 2), body + _FITTING_GAP, "its body, with any trim")
    return None


def check_stored_size(book: Fieldbook, product: Product, axis: int, reading: Reading) -> None:
    """Reports a stored size that the geometry contradicts."""
    stored, low, high = stored_size(product, axis), reading.low or 0, reading.high or 0
    if stored and not low - _FITTING_GAP <= stored <= high + _FITTING_GAP:
        name = "OverallWidth" if axis == WIDTH else "OverallHeight"
        measured = f"{low:.3f}" if high - low < AGREEING else f"{low:.3f} to {high:.3f}"
        detail = f"{name} is {stored:.3f} m, but it measures {measured} m"
        book.fault(product.guid, "A stored size contradicts the geometry", detail)


def _fits(body: float, opening: float) -> bool:
    return -_FITTING_GAP <= body - opening <= _TRIM
