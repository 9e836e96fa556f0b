"""Judge the trees of a clause on one element."""

import math
from enum import Enum, auto

from clausecheck.reasoning import truth
from clausecheck.reasoning.clauses import All, Any, Count, Every, Limit, Node, Not, Scaled, Term
from clausecheck.reasoning.elements import Element, Reading
from clausecheck.reasoning.evidence import Evidence
from clausecheck.reasoning.findings import Comparison
from clausecheck.reasoning.measures import MEASURES, relation_name
from clausecheck.reasoning.quantities import Quantity
from clausecheck.reasoning.truth import YES, Interval, Judgement, Truth

_UNBOUNDED = (-math.inf, math.inf)
_WHOLE_UNITS = ("count", "min")


class Stance(Enum):
    """How a limit treats an element with several readings, such as a flight's risers."""

    REQUIRED = auto()  # all must meet it
    FORBIDDEN = auto()  # one is enough to meet it
    CONDITION = auto()  # they must agree


_UNDER_NOT = {
    Stance.REQUIRED: Stance.FORBIDDEN,
    Stance.FORBIDDEN: Stance.REQUIRED,
    Stance.CONDITION: Stance.CONDITION,
}


class Judge:
    """Keeps the `comparisons` that it makes for requirements, as the grounds of a finding."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.comparisons: list[Comparison] = []

    def judge(self, node: Node, element: Element, kind: str, stance: Stance) -> Judgement:
        match node:
            case Term(phrase):
                return self._evidence.term(phrase, element, kind)
            case Limit():
                return self._limit(node, element, stance)
            case All(parts):
                return truth.conjunction(self.judge(p, element, kind, stance) for p in parts)
            case Any(parts):
                return truth.disjunction(self.judge(p, element, kind, stance) for p in parts)
            case Not(part):
                return truth.negation(self.judge(part, element, kind, _UNDER_NOT[stance]))
            case Count() | Every():
                relatives = self._evidence.related(element, node.kind)
                # "Every" over nothing would be a pass that checked nothing.
                if relatives is None or (isinstance(node, Every) and not relatives):
                    return truth.known(None, relation_name(kind, node.kind))
                if isinstance(node, Count):
                    return self._count(node, relatives, stance)
                return self._every(node, relatives, stance)

    def _every(self, node: Every, relatives: list[Element], stance: Stance) -> Judgement:
        return truth.conjunction(
            truth.disjunction(
                (
                    truth.negation(self._evidence.is_kind(relative, node.kind)),
                    self.judge(node.part, relative, node.kind, stance),
                )
            )
            for relative in relatives
        )

    def _count(self, node: Count, relatives: list[Element], stance: Stance) -> Judgement:
        if node.comparator[0] == "<":
            stance = _UNDER_NOT[stance]
        members = [
            truth.conjunction(
                (
                    self._evidence.is_kind(relative, node.kind),
                    self.judge(node.part, relative, node.kind, stance) if node.part else YES,
                )
            )
            for relative in relatives
        ]
        doubtful = [member for member in members if not member.settled]
        certain = members.count(YES)
        count = (certain, certain + len(doubtful))
        result = truth.compare(count, node.comparator, (node.number, node.number), whole=True)
        return truth.disjunction(doubtful) if result is Truth.OPEN else Judgement(result)

    def _limit(self, limit: Limit, element: Element, stance: Stance) -> Judgement:
        bound, unit = self._bound(limit, element)
        carriers = self._evidence.carriers(element, limit.measure) or [element]
        truths = [
            result
            for carrier in carriers
            for result in self._compare(limit, carrier, bound, unit, stance)
        ]
        result = _combined(truths, stance)
        if result in (Truth.TRUE, Truth.FALSE):
            return Judgement(result)
        if isinstance(limit.bound, Scaled) and bound[1] - bound[0] > truth.TOLERANCE:
            return Judgement(result, (limit.measure, limit.bound.measure))
        return Judgement(result, (limit.measure,))

    def _compare(
        self, limit: Limit, carrier: Element, bound: Interval, unit: str, stance: Stance
    ) -> list[Truth]:
        readings = self._evidence.readings(carrier, limit.measure)
        whole = MEASURES[limit.measure].unit in _WHOLE_UNITS
        truths = [
            truth.compare(_interval(reading), limit.comparator, bound, whole=whole)
            for reading in readings
        ] or [Truth.OPEN]
        if stance is not Stance.CONDITION:
            shown = readings or carrier.readings.get(limit.measure, ())
            result = _combined(truths, stance)
            met = {Truth.TRUE: True, Truth.FALSE: False}.get(result)
            decisive, value, margin = _closest(readings, truths, limit, bound)
            self.comparisons.append(
                Comparison(limit, carrier.guid, met, shown, decisive, value, margin, unit)
            )
        return truths

    def _bound(self, limit: Limit, element: Element) -> tuple[Interval, str]:
        """The bound in the measure's unit, and the unit that the code gives it in."""
        dimension = MEASURES[limit.measure].unit
        if isinstance(limit.bound, Quantity):
            quantity = self._governing(limit.bound)
            value = quantity.value_in(dimension)
            return (_UNBOUNDED if value is None else (value, value)), quantity.unit
        scaled = limit.bound
        offset = self._governing(scaled.offset or Quantity(0, dimension))
        shift = offset.value_in(dimension)
        carriers = self._evidence.carriers(element, scaled.measure) or ()
        readings = [self._evidence.readings(carrier, scaled.measure) for carrier in carriers]
        if shift is None or not readings or not all(readings):
            return _UNBOUNDED, offset.unit
        ends = [
            scaled.factor * end + shift
            for group in readings
            for reading in group
            for end in _interval(reading)
        ]
        return (min(ends), max(ends)), offset.unit

    def _governing(self, quantity: Quantity) -> Quantity:
        return (quantity.restated if self._evidence.facts.second_units else None) or quantity


def _interval(reading: Reading) -> Interval:
    low, high = reading.low, reading.high
    return -math.inf if low is None else low, math.inf if high is None else high


def _combined(truths: list[Truth], stance: Stance) -> Truth:
    least, greatest = min(truths), max(truths)
    if stance is Stance.CONDITION:
        return least if least is greatest and least is not Truth.ON_THE_LIMIT else Truth.OPEN
    return least if stance is Stance.REQUIRED else greatest


def _closest(
    readings: tuple[Reading, ...], truths: list[Truth], limit: Limit, bound: Interval
) -> tuple[Reading | None, float | None, float | None]:
    """The decisive reading, the bound and the margin that can be vouched for."""
    lenient, strict = bound if limit.comparator[0] == ">" else bound[::-1]
    ranked = []
    for place, (reading, result) in enumerate(zip(readings, truths, strict=False)):
        least, greatest = truth.margins(_interval(reading), limit.comparator, bound)
        ranked.append((result, least if result is Truth.TRUE else greatest, place))
    result, margin, place = min(ranked, default=(Truth.OPEN, math.inf, 0))
    value = lenient if result is Truth.FALSE else strict
    return (
        readings[place] if readings else None,
        value if math.isfinite(value) else None,
        margin if result is not Truth.OPEN and math.isfinite(margin) else None,
    )
