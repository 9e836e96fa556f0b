"""The one readable form of a clause. `parsing` reads it back.

for every door if "external" unless "historic" require door.clear_width >= 32 in (815 mm)
"""

import json

from clausecheck.reasoning.language.clauses import (
    Aggregate,
    All,
    Any,
    Clause,
    Count,
    Definition,
    Every,
    Expression,
    Limit,
    Lookup,
    Measured,
    MeasureDefinition,
    Node,
    Not,
    Operation,
    Row,
    SpecialCase,
    Term,
)
from clausecheck.reasoning.language.quantities import Quantity, format_number

LIKELIHOODS = {"special": "", "usual": "usually ", "possible": "possibly "}
ABOUT = {"element": "", "building": "building ", "name": "named "}

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}


def format_clause(clause: Clause) -> str:
    parts = (
        ("if", clause.condition),
        ("unless", clause.exception),
        ("require", clause.requirement),
    )
    return " ".join(
        [f"for every {clause.kind}", *(f"{word} {format_node(n)}" for word, n in parts if n)]
    )


def format_definition(definition: Definition) -> str:
    if isinstance(definition, MeasureDefinition):
        return f"define {definition.measure} as {format_expression(definition.value)}"
    return f"define {_quoted(definition.phrase)} as {format_node(definition.meaning)}"


def format_node(node: Node) -> str:
    match node:
        case Term(phrase, likelihood, about):
            return LIKELIHOODS[likelihood] + ABOUT[about] + _quoted(phrase)
        case Limit(measure, comparator, bound, share):
            over = "" if share is None else f" over {format_number(share)}"
            return f"{measure}{over} {comparator} {format_expression(bound)}"
        case All(parts):
            return " and ".join(map(_operand, parts))
        case Any(parts):
            return " or ".join(map(_operand, parts))
        case Not(part):
            return f"not {_operand(part)}"
        case Every(kind, part):
            return f"every({kind} has {format_node(part)})"
        case SpecialCase(condition, requirement):
            return f"case({format_node(condition)} then {format_node(requirement)})"
        case Count(kind, comparator, number, part):
            counted = f"{kind} where {format_node(part)}" if part else kind
            if (comparator, number) == (">=", 1):
                return f"some({counted})"
            return f"count({counted}) {comparator} {number}"


def format_expression(expression: Expression) -> str:
    match expression:
        case Quantity():
            return str(expression)
        case Measured(measure):
            return measure
        case Aggregate(function, part, relation):
            return f"{function}({format_expression(part)} over {relation})"
        case Lookup(rows):
            return f"table({'; '.join(map(_row, rows))})"
        case Operation("min" | "max" as function, left, right):
            return f"{function}({format_expression(left)}, {format_expression(right)})"
        case Operation(operator, left, right):
            binding = _BINDING[operator]
            return f"{_factor(left, binding)} {operator} {_factor(right, binding + 1)}"


def _factor(expression: Expression, binding: int) -> str:
    text = format_expression(expression)
    loose = isinstance(expression, Operation) and _BINDING.get(expression.operator, 3) < binding
    return f"({text})" if loose else text


def _row(row: Row) -> str:
    value = format_expression(row.value) if row.value else "not permitted"
    return f"{format_node(row.condition)} then {value}"


def _operand(node: Node) -> str:
    return f"({format_node(node)})" if isinstance(node, All | Any) else format_node(node)


def _quoted(phrase: str) -> str:
    return json.dumps(phrase, ensure_ascii=False)
