"""Read the notation that `printing` writes."""

import json
import math
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any as Anything
from typing import TypeVar, cast, get_args

from clausecheck.reasoning.language.clauses import (
    SERVED,
    Aggregate,
    All,
    Any,
    Clause,
    Comparator,
    ConceptDefinition,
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
from clausecheck.reasoning.language.dimensions import DimensionError
from clausecheck.reasoning.language.printing import ABOUT, LIKELIHOODS
from clausecheck.reasoning.language.quantities import RUN_PER_RISE, UNITS, Quantity
from clausecheck.reasoning.measures import KINDS, MEASURES

MAX_NESTING = 60

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_TOKEN = re.compile(
    rf""""(?:[^"\\]|\\.)*"|{_NUMBER}|(?:W|Btu)/\w+|[A-Za-z][\w.]*|[<>]=|\S""", re.ASCII
)
_TYPOGRAPHY = str.maketrans(
    {"≥": ">=", "≤": "<=", "²": "2", "°": "deg", "×": "*", "÷": "/", "−": "-", "\xa0": " "}
)
_OPENERS = {word.strip() for word in (*LIKELIHOODS.values(), *ABOUT.values()) if word}
_Parsed = TypeVar("_Parsed")


class NotationError(ValueError):
    """Text that is no clause. The message says what was expected."""


def parse_clause(text: str) -> Clause:
    return _parse(text, _Parser.clause)


def parse_definition(text: str) -> Definition:
    return _parse(text, _Parser.definition)


def parse_node(text: str) -> Node:
    return _parse(text, _Parser.tree)


def parse_quantity(text: str, measure: str) -> Quantity:
    """A value for the measure, such as "850 mm" or "1:12"."""
    return _parse(text, lambda parser: _fitted(parser.quantity(), measure))


def _parse(text: str, part: Callable[["_Parser"], _Parsed]) -> _Parsed:
    parser = _Parser(text)
    try:
        return parser.finished(part(parser))
    except DimensionError as error:
        raise NotationError(str(error)) from None


def _fitted(quantity: Quantity, measure: str) -> Quantity:
    """A bare number is a ratio or a count, as the measure is."""
    dimension = MEASURES[measure].unit
    unit = "ratio" if (quantity.unit, dimension) == ("count", "ratio") else quantity.unit
    restated = quantity.restated and _fitted(quantity.restated, measure)
    fitted = Quantity(quantity.magnitude, unit, restated)
    if fitted.value_in(dimension) is None:
        units = ", ".join(unit for unit, (to, _) in UNITS.items() if to == dimension)
        raise NotationError(f"{measure} cannot be {quantity}: its units are {units}")
    return fitted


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
        condition = self.tree() if self._accept("if") else None
        exception = self.tree() if self._accept("unless") else None
        self._expect("require")
        return Clause(kind, self.tree(), condition, exception)

    def definition(self) -> Definition:
        self._expect("define")
        is_concept = self._next.startswith('"')
        name = self._phrase() if is_concept else self._one_of(MEASURES, "a measure or a term")
        self._expect("as")
        if is_concept:
            return ConceptDefinition(name, self.tree())
        return MeasureDefinition(name, self._sum())

    def tree(self) -> Node:
        return self._series("or", Any, lambda: self._series("and", All, self._operand))

    def quantity(self) -> Quantity:
        first = self._amount()
        if not self._accept("("):
            return first
        return Quantity(first.magnitude, first.unit, self._closed(self._amount()))

    def _series(self, word: str, junction: type[All | Any], part: Callable[[], Node]) -> Node:
        parts = [part()]
        while self._accept(word):
            parts.append(part())
        return junction(tuple(parts)) if len(parts) > 1 else parts[0]

    def _nested(self, part: Callable[[], _Parsed]) -> _Parsed:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise NotationError(f"the clause is nested more than {MAX_NESTING} deep")
        parsed = part()
        self._depth -= 1
        return parsed

    def _operand(self) -> Node:
        return self._nested(self._atom)

    def _atom(self) -> Node:
        if self._accept("not"):
            return Not(self._operand())
        if self._accept("("):
            return self._closed(self.tree())
        if self._next in ("some", "count", "every"):
            return self._relation(self._tokens.pop())
        if self._accept("case"):
            self._expect("(")
            condition = self.tree()
            self._expect("then")
            return SpecialCase(condition, self._closed(self.tree()))
        if self._next.startswith('"') or self._next in _OPENERS:
            likelihood, about = self._opener(LIKELIHOODS), self._opener(ABOUT)
            return Term(self._phrase(), likelihood, about)
        return self._limit()

    def _opener(self, words: dict[str, str]) -> Anything:
        """The key of the word that comes next, or else the first key."""
        found = (key for key, word in words.items() if word and self._accept(word.strip()))
        return next(found, next(iter(words)))

    def _phrase(self) -> str:
        if not self._next.startswith('"'):
            raise self._expected("a quoted term")
        try:
            return json.loads(self._tokens.pop(), strict=False)
        except json.JSONDecodeError:
            raise NotationError("a term lacks its closing quote or has a stray \\") from None

    def _limit(self) -> Limit:
        measure = self._one_of(MEASURES, "a measure or a quoted term")
        share = self._amount().value if self._accept("over") else None
        if share is not None and not (measure == "space.ceiling_height" and 0 < share <= 1):
            raise NotationError("only a ceiling height holds over a share, from 0 to 1, of a floor")
        comparator, bound = self._comparator(), self._sum()
        if isinstance(bound, Quantity):
            bound = _fitted(bound, measure)
        return Limit(measure, comparator, bound, share)

    def _relation(self, word: str) -> Node:
        self._expect("(")
        kind = self._one_of(KINDS, "a kind of element")
        if word == "every":
            self._expect("has")
            return Every(kind, self._closed(self.tree()))
        part = self._closed(self.tree() if self._accept("where") else None)
        if word == "some":
            return Count(kind, ">=", 1, part)
        comparator = self._comparator()
        if not re.fullmatch(r"[0-9]{1,9}", self._next):
            raise self._expected("a whole number")
        return Count(kind, comparator, int(self._tokens.pop()), part)

    def _sum(self) -> Expression:
        return self._chain("+-", lambda: self._chain("*/", lambda: self._nested(self._factor)))

    def _chain(self, operators: str, part: Callable[[], Expression]) -> Expression:
        expression, depth = part(), self._depth
        while self._next[:1] in tuple(operators):
            operator: Anything = self._next[0]
            # With no space after it, a minus was read as the next number's sign.
            self._tokens += filter(None, [self._tokens.pop()[1:]])
            self._depth += 1
            expression = Operation(operator, expression, part())
        self._depth = depth
        return expression

    def _factor(self) -> Expression:
        if self._accept("("):
            return self._closed(self._sum())
        if self._next in ("min", "max", "sum", "greatest", "least", "table"):
            function = self._tokens.pop()
            self._expect("(")
            return self._closed(self._arguments(function))
        if self._next[:1].isalpha():
            return Measured(self._one_of(MEASURES, "a number or a measure"))
        return self.quantity()

    def _arguments(self, function: Anything) -> Expression:
        if function == "table":
            rows = [self._row()]
            while self._accept(";"):
                rows.append(self._row())
            return Lookup(tuple(rows))
        first = self._sum()
        if function in ("min", "max"):
            self._expect(",")
            return Operation(function, first, self._sum())
        self._expect("over")
        return Aggregate(function, first, self._one_of((*KINDS, SERVED), "a relation"))

    def _row(self) -> Row:
        condition = self.tree()
        self._expect("then")
        if not self._accept("not"):
            return Row(condition, self._sum())
        self._expect("permitted")
        return Row(condition, None)

    def _amount(self) -> Quantity:
        number = self._number()
        if number == 1 and self._accept(":"):
            return Quantity(self._number(), RUN_PER_RISE)
        return Quantity(number, self._tokens.pop() if self._next in UNITS else "count")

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
