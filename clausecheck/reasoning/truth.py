"""Three-valued logic, and comparisons of intervals."""

import math
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from clausecheck.reasoning.clauses import Comparator

TOLERANCE = 1e-4
"""Values this close, in a measure's own unit (0.1 mm for lengths), are equal."""

Interval: TypeAlias = tuple[float, float]


class Truth(IntEnum):
    """Ordered, so that "and" is the least and "or" the greatest.

    `ON_THE_LIMIT` is the open case of a value exactly at a strict limit.
    """

    FALSE = 0
    ON_THE_LIMIT = 1
    OPEN = 2
    TRUE = 3


class Judgement(NamedTuple):
    """A truth, and while it is open, the terms, measures and relations that would settle it."""

    truth: Truth
    waiting: tuple[str, ...] = ()

    @property
    def settled(self) -> bool:
        return self.truth in (Truth.TRUE, Truth.FALSE)


YES = Judgement(Truth.TRUE)
NO = Judgement(Truth.FALSE)


def known(answer: bool | None, name: str) -> Judgement:
    if answer is None:
        return Judgement(Truth.OPEN, (name,))
    return YES if answer else NO


def negation(judgement: Judgement) -> Judgement:
    if judgement.settled:
        return NO if judgement.truth is Truth.TRUE else YES
    return Judgement(Truth.OPEN, judgement.waiting)


def conjunction(parts: Iterable[Judgement]) -> Judgement:
    parts = list(parts)
    return _waiting_on(min((part.truth for part in parts), default=Truth.TRUE), parts)


def disjunction(parts: Iterable[Judgement]) -> Judgement:
    parts = list(parts)
    return _waiting_on(max((part.truth for part in parts), default=Truth.FALSE), parts)


def _waiting_on(truth: Truth, parts: list[Judgement]) -> Judgement:
    if truth in (Truth.TRUE, Truth.FALSE):
        return YES if truth is Truth.TRUE else NO
    return Judgement(truth, tuple(dict.fromkeys(name for part in parts for name in part.waiting)))


def margins(value: Interval, comparator: Comparator, bound: Interval) -> Interval:
    """The least and greatest amount by which the value may meet the bound; negative breaks it."""
    over = (value[0] - bound[1], value[1] - bound[0])
    if comparator == "=":
        return min(over[0], -over[1]), min(0, over[1], -over[0])
    return over if comparator[0] == ">" else (-over[1], -over[0])


def compare(value: Interval, comparator: Comparator, bound: Interval, *, whole: bool) -> Truth:
    """`whole` values (counts, ratings) carry no noise, so a strict limit is plain for them."""
    least, greatest = margins(value, comparator, bound)
    if math.isnan(least) or math.isnan(greatest):
        return Truth.OPEN
    if greatest < -TOLERANCE:
        return Truth.FALSE
    if comparator not in ("<", ">"):
        return Truth.TRUE if least >= -TOLERANCE else Truth.OPEN
    if greatest <= TOLERANCE:
        return Truth.FALSE if whole else Truth.ON_THE_LIMIT
    return Truth.TRUE if least > TOLERANCE else Truth.OPEN
