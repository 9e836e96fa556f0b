"""Three-valued logic, and comparisons of intervals."""

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from clausecheck.reasoning.findings import Ground
from clausecheck.reasoning.language.clauses import Comparator

TOLERANCE = 1e-4
"""Values this close, in a measure's own unit (0.1 mm for lengths), are equal."""

Interval: TypeAlias = tuple[float, float]


class Truth(IntEnum):
    """Ordered, so that "and" is the least and "or" the greatest.

    `CONTESTED` is the open case that a person should look at: a value exactly at a strict limit, or
    one that breaks a row of a table that may apply.
    """

    FALSE = 0
    CONTESTED = 1
    OPEN = 2
    TRUE = 3


class Judgement(NamedTuple):
    """A truth with its `grounds`, and while it is open, the names of what would settle it."""

    truth: Truth
    waiting: tuple[str, ...] = ()
    grounds: tuple[Ground, ...] = ()

    @property
    def holds(self) -> bool:
        return self.truth is Truth.TRUE

    @property
    def fails(self) -> bool:
        return self.truth is Truth.FALSE

    @property
    def settled(self) -> bool:
        return self.holds or self.fails

    @property
    def assumed(self) -> tuple[Ground, ...]:
        return tuple(ground for ground in self.grounds if ground.source == "assumed")


YES = Judgement(Truth.TRUE)
NO = Judgement(Truth.FALSE)


def known(answer: bool | None, name: str) -> Judgement:
    if answer is None:
        return Judgement(Truth.OPEN, (name,))
    return YES if answer else NO


def because(ground: Ground) -> Judgement:
    return Judgement(Truth.TRUE if ground.holds else Truth.FALSE, (), (ground,))


def negation(judgement: Judgement) -> Judgement:
    flipped = {Truth.TRUE: Truth.FALSE, Truth.FALSE: Truth.TRUE}.get(judgement.truth, Truth.OPEN)
    return judgement._replace(truth=flipped)


def conjunction(parts: Iterable[Judgement]) -> Judgement:
    return _joined(list(parts), Truth.FALSE, min, YES)


def disjunction(parts: Iterable[Judgement]) -> Judgement:
    return _joined(list(parts), Truth.TRUE, max, NO)


def _joined(
    parts: list[Judgement], decisive: Truth, pick: Callable[..., Truth], empty: Judgement
) -> Judgement:
    """One part may decide alone; of those, one that rests on no assumption is preferred."""
    if len(parts) < 2:
        return parts[0] if parts else empty
    if deciding := [part for part in parts if part.truth is decisive]:
        return min(deciding, key=lambda part: len(part.assumed))
    return Judgement(
        pick(part.truth for part in parts),
        tuple(dict.fromkeys(name for part in parts for name in part.waiting)),
        tuple(dict.fromkeys(ground for part in parts for ground in part.grounds)),
    )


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
        return Truth.FALSE if whole else Truth.CONTESTED
    return Truth.TRUE if least > TOLERANCE else Truth.OPEN
