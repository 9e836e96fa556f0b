"""One comparison of a reading with a limit, in words."""

from dataclasses import dataclass
from typing import TypeGuard

from clausecheck.pipeline.reports import phrases
from clausecheck.reasoning.evaluation.truth import TOLERANCE
from clausecheck.reasoning.findings import Comparison
from clausecheck.reasoning.language.clauses import Limit, Lookup, Row, walk
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rule

NEAR_MISS = 0.03
"""A limit that is met by no more than this share of its value is a near miss."""

_SOURCES = {
    "geometry": "measured",
    "stored": "stored",
    "unvouched": "stored, unverified",
    "supplied": "supplied",
    "computed": "computed",
}
_STEPPED_UNITS = ("count", "min")  # These meet their limits exactly as a matter of course.


@dataclass(frozen=True, slots=True, eq=False)
class Check:
    """`met` is None while it is open. A `negated` limit is one that must not hold.

    `owner` names the element that was measured, where that is not the finding's own. `method` is
    how the reading was taken, or why there is none. `gap` is its distance from the limit, and
    `slack` that distance as a share of the limit: negative for a breach.
    """

    limit: Limit
    bound: float | None
    negated: bool
    met: bool | None
    label: str
    owner: str
    reading: str
    source: str
    method: str
    required: str
    gap: str
    slack: float | None
    exact: bool
    code_says: str = ""
    """The code's own word, where the limit's figure is ours."""
    row: int | None = None
    """The place of the limit among the rule's table rows; `case` is that row's condition."""
    case: str = ""

    @property
    def broken(self) -> bool:
        """Also true exactly at a strict limit, which is open but has a margin."""
        return self.met is False or (self.met is None and self.slack is not None)

    @property
    def wants_more(self) -> bool:
        return (self.limit.comparator[0] == ">") != self.negated

    @property
    def margin(self) -> str:
        if self.slack is None:
            return ""
        if not self.gap:
            return "at the limit"
        way = "off" if self.limit.comparator == "=" else "short" if self.wants_more else "over"
        way = "to spare" if self.met else f"{way} clausecheck’s figure" if self.code_says else way
        return f"{'' if self.exact else 'at least '}{self.gap} {way}"

    @property
    def near(self) -> bool:
        stepped = MEASURES[self.limit.measure].unit in _STEPPED_UNITS
        if not self.met or self.slack is None or stepped or self.limit.comparator == "=":
            return False
        return self.slack <= NEAR_MISS

    def __str__(self) -> str:
        found = f"{self.reading} ({self.source})" if self.reading else "not known"
        owner = f" of {self.owner}" if self.owner else ""
        margin = f", {self.margin}" if self.margin else ""
        case = f" if {self.case}" if self.case else ""
        return f"{self.label}{owner}: {found}; required {self.required}{case}{margin}"


def word_check(
    comparison: Comparison, rule: Rule, *, negated: bool, owner: str, why_unread: str
) -> Check:
    """`why_unread` is the model's reason for giving no reading."""
    limit, decisive = comparison.limit, comparison.decisive
    several = len(comparison.readings) > 1
    # The decisive reading is the one that breaks a limit most, which a negated limit welcomes.
    margin = None if negated and several else comparison.margin
    shown = (decisive,) if decisive and not (negated and several) else comparison.readings
    lows, highs = [r.low for r in shown], [r.high for r in shown]
    low = None if None in lows else min(filter(_is_number, lows), default=None)
    high = None if None in highs else max(filter(_is_number, highs), default=None)
    method = shown[0].note if shown else ""
    if several and len(shown) == 1:
        method = "; ".join(filter(None, ("the worst of several", method)))
    gap, slack = _distance(comparison, margin)
    kind, rows = rule.clause.kind, table_rows(rule)
    row = next((n for n, each in enumerate(rows) if each.value is limit.bound), None)
    ours = rule.code_says and phrases.our_figure(limit, rule.code_says)
    return Check(
        limit,
        comparison.bound,
        negated,
        met=None if comparison.met is None else comparison.met != negated,
        label=phrases.measure_name(limit.measure, kind),
        owner=owner,
        reading=_in_both_units(comparison, low, high) if shown else "",
        source=_SOURCES[shown[0].source] if shown else "",
        method=method if decisive else why_unread or method,
        required=ours or _required(comparison, negated),
        gap=gap,
        slack=-slack if negated and slack else slack,
        exact=low is not None and high is not None and high - low <= TOLERANCE,
        code_says=rule.code_says,
        row=row,
        case="" if row is None else phrases.requirement_text(rows[row].condition, kind),
    )


def table_rows(rule: Rule) -> list[Row]:
    """In the order of the lines of the rule's text."""
    tables = (part for part in walk(rule.clause.requirement) if isinstance(part, Lookup))
    return [row for table in tables for row in table.rows]


def _is_number(end: float | None) -> TypeGuard[float]:
    return end is not None


def _units(comparison: Comparison) -> list[str]:
    """The governing unit, then the other if the code prints two."""
    quantities = (part for part in walk(comparison.limit.bound) if isinstance(part, Quantity))
    quantity = next((each for each in quantities if each.restated), None)
    printed = (quantity.unit, quantity.restated.unit) if quantity and quantity.restated else ()
    return list(dict.fromkeys((comparison.unit, *printed)))


def _in_both_units(comparison: Comparison, low: float | None, high: float | None) -> str:
    dimension = MEASURES[comparison.limit.measure].unit
    return _bracketed([phrases.span(low, high, dimension, unit) for unit in _units(comparison)])


def _bracketed(texts: list[str]) -> str:
    first, *others = texts
    restated = (text.removeprefix("at least ").removeprefix("at most ") for text in others)
    return first + "".join(f" ({text})" for text in restated)


def _required(comparison: Comparison, negated: bool) -> str:
    limit, value = comparison.limit, comparison.bound
    if not isinstance(limit.bound, Quantity) and value is not None:
        words = (phrases.BREAKING if negated else phrases.MEETING)[limit.comparator]
        return (
            f"{words} {_in_both_units(comparison, value, value)}, {phrases.bound_text(limit.bound)}"
        )
    return phrases.limit_text(limit, negated)


def _distance(comparison: Comparison, margin: float | None) -> tuple[str, float | None]:
    bound = comparison.bound
    if margin is None or bound is None:
        return "", None
    if abs(margin) <= TOLERANCE:
        return "", 0
    value = bound + margin if comparison.limit.comparator[0] == ">" else bound - margin
    dimension = MEASURES[comparison.limit.measure].unit
    gaps = [phrases.difference(value, bound, dimension, unit) for unit in _units(comparison)]
    return _bracketed(list(dict.fromkeys(gaps))), margin / (abs(bound) or 1)
