"""The one readable form of a clause, printed and parsed.

for every door if "external" unless "historic" require door.clear_width >= 32 in (815 mm)
"""

import json
import math
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import TypeVar, cast, get_args

from clausecheck.reasoning.clauses import (
    All,
    Any,
    Clause,
    Comparator,
    Count,
    Every,
    Limit,
    Node,
    Not,
    Scaled,
    Term,
)
from clausecheck.reasoning.measures import KINDS, MEASURES
from clausecheck.reasoning.quantities import RUN_PER_RISE, UNITS, Quantity, format_number

MAX_NESTING = 60

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|{_NUMBER}|[A-Za-z][\w./]*|[<>]=|\S', re.ASCII)
_TYPOGRAPHY = str.maketrans({"≥": ">=", "≤": "<=", "²": "2", "°": "deg", "×": "*", "\xa0": " "})
_Parsed = TypeVar("_Parsed")


class NotationError(ValueError):
    """Text that is no clause. The message says what was expected."""


def format_clause(clause: Clause) -> str:
    parts = (
        ("if", clause.condition),
        ("unless", clause.exception),
        ("require", clause.requirement),
    )
    return " ".join(
        [f"for every {clause.kind}", *(f"{word} {format_node(n)}" for word, n in parts if n)]
    )


def format_node(node: Node) -> str:
    match node:
        case Term(phrase):
            return json.dumps(phrase, ensure_ascii=False)
        case Limit(measure, comparator, bound):
            return f"{measure} {comparator} {format_bound(bound)}"
        case All(parts):
            return " and ".join(map(_operand, parts))
        case Any(parts):
            return " or ".join(map(_operand, parts))
        case Not(part):
            return f"not {_operand(part)}"
        case Every(kind, part):
            return f"every({kind} has {format_node(part)})"
        case Count(kind, comparator, number, part):
            counted = f"{kind} where {format_node(part)}" if part else kind
            if (comparator, number) == (">=", 1):
                return f"some({counted})"
            return f"count({counted}) {comparator} {number}"


def format_bound(bound: Quantity | Scaled) -> str:
    if isinstance(bound, Quantity):
        return str(bound)
    factor = "" if bound.factor == 1 else f"{format_number(bound.factor)} * "
    return factor + bound.measure + (f" + {bound.offset}" if bound.offset else "")


def _operand(node: Node) -> str:
    return f"({format_node(node)})" if isinstance(node, All | Any) else format_node(node)


def parse_clause(text: str) -> Clause:
    parser = _Parser(text)
    return parser.finished(parser.clause())


def parse_quantity(text: str, measure: str) -> Quantity:
    """A value for the measure, such as "850 mm" or "1:12"."""
    parser = _Parser(text)
    return parser.finished(parser.quantity(measure))


class _Parser:
    def __init__(self, text: str) -> None:
        pieces = re.split(r'("(?:[^"\\]|\\.)*")', text)
        pieces[::2] = [piece.translate(_TYPOGRAPHY) for piece in pieces[::2]]
        self._tokens: list[str] = _TOKEN.findall("".join(pieces))[::-1]
        self._depth = 0

    def finished(self, parsed: _Parsed) -> _Parsed:
        if self._tokens:
            raise self._expected("the end")
        return parsed

    def clause(self) -> Clause:
        self._expect("for")
        self._expect("every")
        kind = self._one_of(KINDS, "a kind of element")
        condition = self._disjunction() if self._accept("if") else None
        exception = self._disjunction() if self._accept("unless") else None
        self._expect("require")
        return Clause(kind, self._disjunction(), condition, exception)

    def quantity(self, measure: str) -> Quantity:
        first = self._amount(self._number(), measure)
        return self._restated(first, measure)

    def _disjunction(self) -> Node:
        return self._series("or", Any, lambda: self._series("and", All, self._operand))

    def _series(self, word: str, junction: type[All | Any], part: Callable[[], Node]) -> Node:
        parts = [part()]
        while self._accept(word):
            parts.append(part())
        return junction(tuple(parts)) if len(parts) > 1 else parts[0]

    def _operand(self) -> Node:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise NotationError(f"the clause is nested more than {MAX_NESTING} deep")
        node = self._atom()
        self._depth -= 1
        return node

    def _atom(self) -> Node:
        if self._accept("not"):
            return Not(self._operand())
        if self._accept("("):
            return self._closed(self._disjunction())
        if self._next in ("some", "count", "every"):
            return self._relation(self._tokens.pop())
        if self._next.startswith('"'):
            try:
                return Term(json.loads(self._tokens.pop(), strict=False))
            except json.JSONDecodeError:
                raise NotationError("a term lacks its closing quote or has a stray \\") from None
        measure = self._one_of(MEASURES, "a measure or a quoted term")
        return Limit(measure, self._comparator(), self._bound(measure))

    def _relation(self, word: str) -> Node:
        self._expect("(")
        kind = self._one_of(KINDS, "a kind of element")
        if word == "every":
            self._expect("has")
            return Every(kind, self._closed(self._disjunction()))
        part = self._closed(self._disjunction() if self._accept("where") else None)
        if word == "some":
            return Count(kind, ">=", 1, part)
        comparator = self._comparator()
        if not re.fullmatch(r"[0-9]{1,9}", self._next):
            raise self._expected("a whole number")
        return Count(kind, comparator, int(self._tokens.pop()), part)

    def _bound(self, measure: str) -> Quantity | Scaled:
        factor = 1.0
        if self._next not in MEASURES:
            factor = self._number()
            if not self._accept("*"):
                return self._restated(self._amount(factor, measure), measure)
        other = self._one_of(MEASURES, "a measure")
        return Scaled(other, factor, self.quantity(measure) if self._accept("+") else None)

    def _restated(self, first: Quantity, measure: str) -> Quantity:
        if not self._accept("("):
            return first
        second = self._closed(self._amount(self._number(), measure))
        return Quantity(first.magnitude, first.unit, second)

    def _amount(self, number: float, measure: str) -> Quantity:
        dimension = MEASURES[measure].unit
        if number == 1 and self._accept(":"):
            quantity = Quantity(self._number(), RUN_PER_RISE)
        elif self._next in UNITS:
            quantity = Quantity(number, self._tokens.pop())
        else:
            quantity = Quantity(number, "ratio" if dimension == "ratio" else "count")
        if quantity.value_in(dimension) is None:
            units = ", ".join(unit for unit, (to, _) in UNITS.items() if to == dimension)
            raise NotationError(f"{measure} cannot be {quantity}: its units are {units}")
        return quantity

    def _number(self) -> float:
        if not re.fullmatch(_NUMBER, self._next, re.ASCII) or math.isinf(float(self._next)):
            raise self._expected("a number")
        return float(self._tokens.pop())

    def _comparator(self) -> Comparator:
        return cast(Comparator, self._one_of(get_args(Comparator), "one of >= <= > < ="))

    def _closed(self, parsed: _Parsed) -> _Parsed:
        self._expect(")")
        return parsed

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _accept(self, token: str) -> bool:
        return self._next == token and bool(self._tokens.pop())

    def _expect(self, token: str) -> None:
        self._one_of((token,), f"'{token}'")

    def _one_of(self, choices: Collection[str], description: str) -> str:
        if self._next in choices:
            return self._tokens.pop()
        raise self._expected(description, choices if len(choices) > 1 else ())

    def _expected(self, description: str, choices: Collection[str] = ()) -> NotationError:
        found = f"'{self._next[:60]}'" if self._next else "the end"
        hint = "".join(f" (did you mean {c}?)" for c in get_close_matches(found, choices, 1))
        return NotationError(f"expected {description}, found {found}{hint}")
