"""The values of expressions and of defined measures, as intervals."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, reduce
from importlib.resources import files

from clausecheck.reasoning.elements import Element, Reading
from clausecheck.reasoning.evaluation import intervals
from clausecheck.reasoning.evaluation.evidence import Evidence
from clausecheck.reasoning.evaluation.intervals import UNBOUNDED
from clausecheck.reasoning.evaluation.truth import Interval, Judgement
from clausecheck.reasoning.language.clauses import (
    SERVED,
    Aggregate,
    Expression,
    Lookup,
    Measured,
    MeasureDefinition,
    Operation,
    Operator,
    Row,
)
from clausecheck.reasoning.language.parsing import parse_definition
from clausecheck.reasoning.language.printing import format_node
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.measures import kind_of

Candidates = list[tuple[Row, Judgement]]
"""The rows of a table that hold or may hold."""

_ANY_AMOUNT: Interval = (0, math.inf)
_FOLDS: dict[str, Operator] = {"sum": "+", "greatest": "max", "least": "min"}


@cache
def derived_measures() -> tuple[MeasureDefinition, ...]:
    """Those that follow from the rooms' occupant loads under any code."""
    text = files("clausecheck.reasoning").joinpath("data/derived.txt").read_text(encoding="utf-8")
    found = map(parse_definition, text.splitlines())
    return tuple(each for each in found if isinstance(each, MeasureDefinition))


class Values:
    def __init__(
        self,
        evidence: Evidence,
        definitions: Sequence[MeasureDefinition],
        candidates: Callable[[Lookup, Element, str], Candidates],
    ) -> None:
        self._evidence = evidence
        self._candidates = candidates
        self._definitions = {d.measure: d.value for d in (*derived_measures(), *definitions)}
        self._computed: dict[tuple[str, str], tuple[Reading, ...]] = {}

    def readings(self, element: Element, measure: str) -> tuple[Reading, ...]:
        """Where the model states what the code computes, the reading covers both."""
        given = self._evidence.readings(element, measure)
        if measure not in self._definitions or (given and given[0].source == "supplied"):
            return given
        key = (element.guid, measure)
        if key not in self._computed:
            self._computed[key] = given  # a definition may run in a circle
            self._computed[key] = self._defined(element, measure, given)
        return self._computed[key]

    def governing(self, quantity: Quantity) -> Quantity:
        return (quantity.restated if self._evidence.facts.second_units else None) or quantity

    def of(self, expression: Expression, element: Element, kind: str) -> Interval:
        match expression:
            case Quantity():
                value = self.governing(expression).value
                return value, value
            case Measured(measure):
                carriers = self._evidence.carriers(element, measure) or ()
                found = [self.readings(carrier, measure) for carrier in carriers]
                if not found or not all(found):
                    return _ANY_AMOUNT
                return intervals.hull(intervals.of_reading(r) for each in found for r in each)
            case Operation(operator, left, right):
                sides = (self.of(side, element, kind) for side in (left, right))
                return intervals.apply(operator, *sides)
            case Aggregate():
                return self._aggregate(expression, element, kind)
            case Lookup():
                return intervals.hull(
                    self.of(row.value, element, kind) if row.value else UNBOUNDED
                    for row, _ in self._candidates(expression, element, kind)
                )

    def _defined(
        self, element: Element, measure: str, given: tuple[Reading, ...]
    ) -> tuple[Reading, ...]:
        expression, kind = self._definitions[measure], kind_of(measure)
        low, high = self.of(expression, element, kind)
        if high == math.inf and (low <= 0 or given):
            return given
        low, high = intervals.hull([(low, high), *map(intervals.of_reading, given)])
        note = self._method(expression, element, kind)
        return (Reading(max(low, 0), None if high == math.inf else high, "computed", note),)

    def _method(self, expression: Expression, element: Element, kind: str) -> str:
        """Names the rows that were used, so that the user can choose another."""
        match expression:
            case Operation(_, left, right):
                return self._method(left, element, kind) or self._method(right, element, kind)
            case Lookup():
                rows = [row for row, _ in self._candidates(expression, element, kind)]
                named = "; or ".join(format_node(row.condition) for row in rows[:3])
                return f"by the row {named}" if len(rows) <= 3 else f"by any of {len(rows)} rows"
        return "summed over the rooms" if isinstance(expression, Aggregate) else ""

    def _aggregate(self, aggregate: Aggregate, element: Element, kind: str) -> Interval:
        evidence, relation = self._evidence, aggregate.relation
        if relation == SERVED:
            sure = evidence.listed(element, SERVED)
            members = evidence.listed(element, "may_serve") if SERVED in element.related else None
        else:
            members = evidence.related(element, relation)
            sure = [m for m in members or () if evidence.is_kind(m, relation).holds]
        if members is None or (not members and aggregate.function != "sum"):
            return _ANY_AMOUNT
        certain = {member.guid for member in sure}
        # A stair takes the people of its fullest storey, not of all storeys at once.
        by_storey = defaultdict(list)
        for member in members:
            value = self.of(aggregate.part, member, "space" if relation == SERVED else relation)
            if member.guid not in certain:
                absent = {"sum": 0, "greatest": -math.inf, "least": math.inf}[aggregate.function]
                value = intervals.hull((value, (absent, absent)))
            by_storey[member.storey if (kind, relation) == ("stair", SERVED) else None].append(
                value
            )
        totals = [_fold(_FOLDS[aggregate.function], values) for values in by_storey.values()]
        return _fold("max", totals) if totals else (0, 0)


def _fold(operator: Operator, values: list[Interval]) -> Interval:
    return reduce(lambda one, other: intervals.apply(operator, one, other), values)
