"""Writes down the readings of an element that has several runs or stretches."""

from collections.abc import Iterable

from clausecheck.extractors.building.model import Model
from clausecheck.reasoning.elements import Element, Reading

_SAME_READING = 0.00005


def record_all(
    model: Model, element: Element, measure: str, readings: Iterable[Reading | None], why: str
) -> None:
    """Each distinct reading once. None stands for a part that could not be measured, for `why`.

    Beside other readings, such a part is an open interval: they can prove a breach, not a pass.
    """
    if not model.wants(measure):
        return
    found = list(readings)
    distinct: list[Reading] = []
    for reading in filter(None, found):
        if not any(_same(reading, other) for other in distinct):
            distinct.append(reading)
    if not distinct:
        model.gap(element, measure, why)
    elif None in found:
        distinct.append(Reading(None, None, "geometry", f"in part, {why}"))
    model.record(element, measure, *distinct)


def _same(first: Reading, second: Reading) -> bool:
    return all(
        a is b if a is None or b is None else abs(a - b) <= _SAME_READING
        for a, b in ((first.low, second.low), (first.high, second.high))
    )
