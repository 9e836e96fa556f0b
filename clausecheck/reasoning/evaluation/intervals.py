"""Arithmetic on intervals, whose ends may be infinite."""

import math
from collections.abc import Iterable

from clausecheck.reasoning.elements import Reading
from clausecheck.reasoning.evaluation.truth import Interval
from clausecheck.reasoning.language.clauses import Operator

UNBOUNDED: Interval = (-math.inf, math.inf)


def of_reading(reading: Reading) -> Interval:
    low, high = reading.low, reading.high
    return -math.inf if low is None else low, math.inf if high is None else high


def hull(parts: Iterable[Interval]) -> Interval:
    ends = [end for part in parts for end in part]
    return (min(ends), max(ends)) if ends else UNBOUNDED


def apply(operator: Operator, left: Interval, right: Interval) -> Interval:
    match operator:
        case "+":
            return left[0] + right[0], left[1] + right[1]
        case "-":
            return left[0] - right[1], left[1] - right[0]
        case "min":
            return min(left[0], right[0]), min(left[1], right[1])
        case "max":
            return max(left[0], right[0]), max(left[1], right[1])
        case "*":
            # Nothing times any amount is nothing, where floats would give NaN.
            products = [one * other if one and other else 0.0 for one in left for other in right]
            return min(products), max(products)
        case "/":
            if right[0] <= 0 <= right[1]:
                return UNBOUNDED
            return apply("*", left, (1 / right[1], 1 / right[0]))
