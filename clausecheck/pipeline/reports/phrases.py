"""Values, limits and requirements in plain words, in the units that the code uses."""

from collections.abc import Iterator, Sequence

from clausecheck.reasoning.language.clauses import (
    SERVED,
    Aggregate,
    All,
    Any,
    Count,
    Every,
    Expression,
    Limit,
    Lookup,
    Measured,
    Node,
    Not,
    Operation,
    Row,
    SpecialCase,
    Term,
)
from clausecheck.reasoning.language.quantities import (
    RUN_PER_RISE,
    UNITS,
    Quantity,
    format_value,
)
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rule

MEETING = {">=": "at least", "<=": "at most", ">": "over", "<": "under", "=": "exactly"}
BREAKING = {">=": "under", "<=": "over", ">": "not over", "<": "not under", "=": "other than"}

_ROWS_SPELT_OUT = 2
_KIND_NAMES = {"space": "room", "parking": "parking space"}
_SYMBOLS = (("m2", "m²"), ("in2", "in²"), ("ft2", "ft²"), (" deg", "°"), (" %", "%"))


def kind_name(kind: str) -> str:
    return _KIND_NAMES.get(kind, kind)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    if any("," in item for item in items):
        return "; ".join(items)
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def measure_name(measure: str, kind: str) -> str:
    """The measure's label, and whose it is where that is not the `kind` being checked."""
    found = MEASURES[measure]
    return found.label if found.kind == kind else f"{kind_name(found.kind)} {found.label}"


def amount(value: float, dimension: str, unit: str) -> str:
    """A value of the dimension in the unit; a slope may become an angle, and the reverse."""
    return _typeset(format_value(*_converted(value, dimension, unit), unit))


def span(low: float | None, high: float | None, dimension: str, unit: str) -> str:
    least, greatest = (None if end is None else amount(end, dimension, unit) for end in (low, high))
    if least and greatest:
        return least if least == greatest else f"{least.partition(' ')[0]} to {greatest}"
    return f"at least {least}" if least else f"at most {greatest}" if greatest else "any value"


def difference(first: float, second: float, dimension: str, unit: str) -> str:
    """How far apart two values are. It is never rounded to nothing."""
    unit = "%" if unit == RUN_PER_RISE else unit
    (one, shown_as), (other, _) = (_converted(v, dimension, unit) for v in (first, second))
    gap = abs(one - other)
    text = amount(gap, shown_as, unit)
    if text != amount(0, shown_as, unit):
        return text
    return amount(gap, "m", "mm") if dimension == "m" else f"{gap:.1g}"


def bound_text(bound: Expression) -> str:
    match bound:
        case Quantity():
            return _typeset(str(bound))
        case Measured(measure):
            return f"the {measure_name(measure, '')}"
        case Operation("min" | "max" as function, left, right):
            which = "lesser" if function == "min" else "greater"
            return f"the {which} of {bound_text(left)} and {bound_text(right)}"
        case Operation(operator, left, right):
            sign = {"*": "×", "/": "÷"}.get(operator, operator)
            return f"{_term_text(left, operator)} {sign} {_term_text(right, operator)}"
        case Aggregate(function, part, relation):
            over = "the rooms served" if relation == SERVED else f"the {kind_name(relation)}s"
            return f"the {function} of {bound_text(part)} over {over}"
        case Lookup(rows):
            few = len(rows) <= _ROWS_SPELT_OUT
            return "; ".join(map(_row_text, rows)) if few else "the table’s value"


def _term_text(part: Expression, operator: str) -> str:
    is_sum = isinstance(part, Operation) and part.operator in "+-"
    loose = isinstance(part, Lookup) or (is_sum and operator != "+")
    return f"({bound_text(part)})" if loose else bound_text(part)


def _row_text(row: Row) -> str:
    value = bound_text(row.value) if row.value else "not permitted"
    return f"{value} if {requirement_text(row.condition, '')}"


def limit_text(limit: Limit, negated: bool = False) -> str:
    share = f" over {limit.share:.0%} of the floor" if limit.share else ""
    return (
        f"{(BREAKING if negated else MEETING)[limit.comparator]} {bound_text(limit.bound)}{share}"
    )


def demand_text(rule: Rule) -> str:
    """The requirement, in the code's own word where the figure is ours."""
    requirement, kind = rule.clause.requirement, rule.clause.kind
    if rule.code_says and isinstance(requirement, Limit):
        return (
            f"{measure_name(requirement.measure, kind)} {our_figure(requirement, rule.code_says)}"
        )
    return requirement_text(requirement, kind)


def our_figure(limit: Limit, code_says: str) -> str:
    return f"“{code_says}”, which clausecheck takes as {limit_text(limit)}"


def requirement_text(node: Node, kind: str) -> str:
    """Such as "at least 1 door with clear width at least 850 mm"."""
    match node:
        case Term(phrase):
            return f"“{phrase}”"
        case Limit():
            return f"{measure_name(node.measure, kind)} {limit_text(node)}"
        case Not(Limit() as limit):
            return f"{measure_name(limit.measure, kind)} {limit_text(limit, negated=True)}"
        case Not(part):
            return f"not {_operand(part, kind)}"
        case All(parts):
            return " and ".join(_conjuncts(parts, kind))
        case Any(parts):
            return " or ".join(_operand(part, kind) for part in parts)
        case SpecialCase(condition, _):
            return requirement_text(condition, kind)
        case Every(other, part):
            return f"every {kind_name(other)} with {_operand(part, other)}"
        case Count(other, comparator, number, part):
            having = f" with {_operand(part, other)}" if part else ""
            return f"{MEETING[comparator]} {counted(number, kind_name(other))}{having}"


def signed_limits(node: Node | None, negated: bool = False) -> Iterator[tuple[Limit, bool]]:
    """Each limit of a requirement, and whether the requirement wants it not to hold."""
    match node:
        case Limit():
            yield node, negated
        case All(parts) | Any(parts):
            for part in parts:
                yield from signed_limits(part, negated)
        case Not(part):
            yield from signed_limits(part, not negated)
        case Every(_, part):
            yield from signed_limits(part, negated)
        case Count(_, comparator, _, part):
            yield from signed_limits(part, negated != (comparator[0] == "<"))


def _conjuncts(parts: Sequence[Node], kind: str) -> Iterator[str]:
    """Two limits in a row on one measure name it once."""
    for before, part in zip((None, *parts), parts, strict=False):
        if isinstance(before, Limit) and isinstance(part, Limit) and before.measure == part.measure:
            yield limit_text(part)
        else:
            yield _operand(part, kind)


def _operand(node: Node, kind: str) -> str:
    text = requirement_text(node, kind)
    return f"({text})" if isinstance(node, All | Any) else text


def _converted(value: float, dimension: str, unit: str) -> tuple[float, str]:
    wanted = UNITS[unit][0] if unit in UNITS else dimension
    converted = Quantity(value, dimension).value_in(wanted)
    return (value, dimension) if converted is None else (converted, wanted)


def _typeset(text: str) -> str:
    for typed, symbol in _SYMBOLS:
        text = text.replace(typed, symbol)
    return text
