"""Find the quantities of a sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from clausecheck.extractors.rules.quantities.numerals import NUMBER, number_value
from clausecheck.extractors.rules.quantities.units import unit_at
from clausecheck.reasoning.language.clauses import Comparator
from clausecheck.reasoning.language.quantities import RUN_PER_RISE, Quantity

BARE = "count"
"""The unit of a number that is printed with none."""

_RESTATEMENT_TOLERANCE = 0.1
"""Codes round what they restate: 3/8 inch becomes 10 mm."""

_START = re.compile(
    rf"""(?<![\w.,/:])(?:
      (?:R?EI?[12]?[-\ ]|R?EI?|EW\ ?|FD?\ ?|R\ ?)
      (?P<fire>15|20|30|45|60|90|120|180|240)(?:\ ?S[am]?)?\b
    | (?P<levels>(?:(?:\d{{2,3}}|[-–—])/){{2}}(?:\d{{2,3}}|[-–—]))(?![\d/])
    | U-(?P<u_factor>\d?\.\d{{1,3}})
    | R-?(?P<r_value>\d{{1,2}}(?:\.\d)?)(?<!R-[1-4])(?<!R\d)(?![.\w]\w|\d)
    | (?P<number>{NUMBER})
    )""",
    re.VERBOSE,
)
_CLASS_UNITS = {"fire": "min", "u_factor": "Btu/hft2F", "r_value": "R"}
_RUN = re.compile(
    rf"""(?:\ ?:\ ?|\ in\ |-in-|\ (?:units?\ )?vertical(?:ly)?\ (?:in|to|per|for\ every)\ )
    (?P<run>{NUMBER})(?:\ (?:units?\ )?horizontal(?:ly)?)?(?![.:]\d)""",
    re.VERBOSE,
)
_NEXT_NUMBER = re.compile(rf"\ ?[-,]?\ ?(?:and\ )?(?P<number>{NUMBER})", re.VERBOSE)
_DIGITS_REPEATED = re.compile(r" \([\d.,/ ]{1,9}\)")
_ASIDE = re.compile(r" ?\(([^()]{1,14})\)")
_PER_FOOT = re.compile(r"(?: \([^()]{1,12}\))? (?:per|to the|in 12) (?:foot|ft|inches)\b")
_BRACKET = re.compile(r"(?:[- ]?[a-z]{3,9})? ?[(\[] ?")
_CLOSING = re.compile(r"[^()\[\]\d]{0,14}[)\]]")
_SHARING = re.compile(r" ?(?:[-–—x×]|to|and|or|by|through|(?:and|but|nor) (?:\w+ ){1,3}) ?")


class Amount(NamedTuple):
    """A quantity, and the characters that spell it. `end` is its comparator in a range."""

    quantity: Quantity
    start: int
    stop: int
    end: Comparator | None = None

    @property
    def misread(self) -> bool:
        """Whether the code's own restatement in other units says something else."""
        return _disagrees(self.quantity)


def find_amounts(text: str) -> list[Amount]:
    """Every number, with its unit if it has one. The frame reader says which of them limit."""
    return _paired(text, _ranged(text, list(_scan(text, 0))))


def _scan(text: str, position: int) -> Iterator[Amount]:
    while match := _START.search(text, position):
        quantity, position = _read(text, match)
        quantity, position = _with_restatement(text, quantity, position)
        if quantity.restated:
            quantity, position = _with_restatement(text, quantity, position)
        yield Amount(quantity, match.start(), position)


def _read(text: str, match: re.Match[str]) -> tuple[Quantity, int]:
    """The quantity that starts with the match, and where it ends."""
    if match["number"]:
        return _read_number(text, match["number"], match.end())
    if match["levels"]:
        periods = map(float, re.findall(r"\d+", match["levels"]))
        return Quantity(max(periods, default=0), "min"), match.end()
    group = next(name for name in _CLASS_UNITS if match[name])
    return Quantity(float(match[group]), _CLASS_UNITS[group]), match.end()


def _read_number(text: str, number: str, position: int) -> tuple[Quantity, int]:
    value = number_value(number)
    if number[0].isalpha() and (digits := _DIGITS_REPEATED.match(text, position)):
        position = digits.end()
    run = _RUN.match(text, position)
    if run and value and number_value(run["run"]) and not _has_length_unit(text, run.end()):
        return Quantity(number_value(run["run"]) / value, RUN_PER_RISE), run.end()
    if unit := unit_at(text, position):
        return _completed(text, Quantity(value, unit[0]), unit[1])
    # "3 3/8 (86 mm) inches": the restatement stands before the unit.
    aside = _ASIDE.match(text, position)
    if aside and (unit := unit_at(text, aside.end())) and (inner := find_amounts(aside[1])):
        return Quantity(value, unit[0], inner[0].quantity), unit[1]
    is_share = 0 < value < 1 and not re.search(r"[.,]", number)
    return Quantity(value, "ratio" if is_share else BARE), position


def _has_length_unit(text: str, position: int) -> bool:
    unit = unit_at(text, position)
    return unit is not None and Quantity(1, unit[0]).dimension == "m"


def _completed(text: str, quantity: Quantity, position: int) -> tuple[Quantity, int]:
    """Take in the inches after feet, and the "per foot" that makes inches a slope."""
    if quantity.unit == "ft" and (inches := _NEXT_NUMBER.match(text, position)):
        unit = unit_at(text, inches.end())
        if unit and unit[0] == "in":
            return Quantity(12 * quantity.magnitude + number_value(inches["number"]), "in"), unit[1]
    if quantity.unit == "in" and quantity.magnitude and (per := _PER_FOOT.match(text, position)):
        return Quantity(12 / quantity.magnitude, RUN_PER_RISE), per.end()
    return quantity, position


def _with_restatement(text: str, quantity: Quantity, position: int) -> tuple[Quantity, int]:
    bracket = _BRACKET.match(text, position)
    inner = bracket and _START.match(text, bracket.end())
    if not bracket or not inner or quantity.unit == BARE:
        return quantity, position
    second, stop = _read(text, inner)
    closing = _CLOSING.match(text, stop)
    if not closing or second.unit == BARE:
        return quantity, position
    restated = replace(quantity, restated=second)
    if second.value_in(quantity.dimension) is None or second == quantity:
        restated = quantity
    return restated, closing.end()


def _ranged(text: str, found: list[Amount]) -> list[Amount]:
    """Mark the ends of ranges, and give "200" the unit of "200 to 300 mm"."""
    for index in range(len(found) - 2, -1, -1):
        first, second = found[index], found[index + 1]
        joint = text[first.stop : second.start]
        if not _SHARING.fullmatch(joint):
            continue
        if first.quantity.unit == BARE and second.quantity.unit != RUN_PER_RISE:
            first = first._replace(quantity=replace(first.quantity, unit=second.quantity.unit))
        before = text[max(0, first.start - 12) : first.start].lower()
        is_range = joint.strip() in ("-", "–", "—", "to", "through") or (
            joint.strip() == "and" and before.endswith(("between ", "range of "))
        )
        if is_range and first.quantity.dimension == second.quantity.dimension:
            rising = first.quantity.value <= second.quantity.value
            if first.quantity.unit != BARE or before.endswith(("between ", "from ")):
                first = first._replace(end=">=" if rising else "<=")
                found[index + 1] = second._replace(end="<=" if rising else ">=")
        found[index] = first
    return found


def _paired(text: str, found: list[Amount]) -> list[Amount]:
    """Take "(900 by 1200 mm)" for a restatement of the two quantities before it."""
    for index in range(len(found) - 4, -1, -1):
        group = found[index : index + 4]
        closing = len(group) == 4 and _CLOSING.match(text, group[3].stop)
        if not closing or not _BRACKET.fullmatch(text, group[1].stop, group[2].start):
            continue
        first, second = (
            own._replace(quantity=replace(own.quantity, restated=other.quantity))
            for own, other in zip(group[:2], group[2:], strict=True)
        )
        if first.quantity.unit != group[2].quantity.unit and not _disagrees(first.quantity):
            found[index : index + 4] = [first, second._replace(stop=closing.end())]
    return found


def _disagrees(quantity: Quantity) -> bool:
    restated = (
        quantity.restated.value_in(quantity.dimension) if quantity.restated else quantity.value
    )
    return restated is None or abs(restated - quantity.value) > _RESTATEMENT_TOLERANCE * abs(
        quantity.value
    )
