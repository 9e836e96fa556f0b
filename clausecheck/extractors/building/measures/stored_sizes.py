"""Stored sizes of stairs, ramps and railings. They decide nothing, but are shown and compared."""

import math

from clausecheck.extractors.building.ifc.lookup import stored_values
from clausecheck.extractors.building.ifc.products import Product, attribute
from clausecheck.extractors.building.model import Model
from clausecheck.reasoning.elements import Element, Reading
from clausecheck.reasoning.measures import MEASURES

_STORED = {
    # measure: attributes, properties, the plausible range, and the difference that is a fault
    "stair.riser_height": (("RiserHeight",), ("RiserHeight",), (0.05, 0.4), 0.005),
    "stair.tread_depth": (("TreadLength",), ("TreadLength",), (0.1, 1.5), 0.005),
    "stair.riser_count": (("NumberOfRiser", "NumberOfRisers"), (), (1, 200), 0),
    "ramp.slope": ((), ("Slope",), (0.005, 1.0), 0.003),
    "guard.height": ((), ("Height",), (0.3, 3.0), 0.02),
    "handrail.height": ((), ("Height",), (0.3, 3.0), 0.02),
}


def compare_stored(model: Model, product: Product, element: Element, kind: str) -> None:
    """Against geometry a contradiction is a fault; alone, a plausible value is unvouched."""
    for measure, (attributes, names, (least, most), slack) in _STORED.items():
        if not measure.startswith(f"{kind}.") or not model.wants(measure):
            continue
        values = _values(model, product, measure, attributes, names)
        if not element.readings.get(measure):
            note = "stored, with no geometry to check it"
            plausible = [value for value in values if least <= value <= most]
            model.record(element, measure, *(Reading(v, v, "unvouched", note) for v in plausible))
        else:
            _report(model, element, measure, values, slack)


def _values(
    model: Model,
    product: Product,
    measure: str,
    attributes: tuple[str, ...],
    names: tuple[str, ...],
) -> list[float]:
    """In the measure's unit, without zeros, which mean that nothing was entered."""
    source = product.source
    factor = {"m": source.scale, "ratio": source.radians, "count": 1}[MEASURES[measure].unit]
    stated = [(attribute(product.entity, name), factor) for name in attributes]
    stated += [(each.value, each.to_si or factor) for each in stored_values(model, product, *names)]
    values = [value * to_si for value, to_si in stated if type(value) in (int, float) and value > 0]
    if measure == "ramp.slope":
        values = [math.tan(angle) for angle in values if angle < math.pi / 2]
    return list(dict.fromkeys(round(value, 5) for value in values if math.isfinite(value)))


def _report(
    model: Model, element: Element, measure: str, values: list[float], slack: float
) -> None:
    """A railing's one stored height may be that of its guard or of its handrail."""
    peers = ("guard.height", "handrail.height") if measure.endswith(".height") else (measure,)
    measured = [
        (reading.low, reading.high)
        for peer in peers
        for reading in element.readings.get(peer, ())
        if reading.low is not None and reading.high is not None
    ]
    for value in values:
        if measured and not any(low - slack <= value <= high + slack for low, high in measured):
            nearest = min(measured, key=lambda ends: (ends[1] - ends[0], abs(ends[0] - value)))[0]
            unit = " m" if MEASURES[measure].unit == "m" else ""
            detail = (
                f"{MEASURES[measure].label}: stored {value:.4g}{unit}, measured {nearest:.4g}{unit}"
            )
            model.fault(element.guid, "A stored size contradicts the geometry", detail)
