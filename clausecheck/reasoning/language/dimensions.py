"""Dimensions, as powers of the measures' units. Counts and ratios have none."""

from collections import Counter
from typing import TypeAlias

Dimension: TypeAlias = frozenset[tuple[str, int]]
NONE: Dimension = frozenset()


class DimensionError(ValueError):
    """Things of different dimensions were added or compared."""


def dimension_of(unit: str) -> Dimension:
    """Of one of the measures' units."""
    if unit in ("count", "ratio"):
        return NONE
    return frozenset({("m", 2) if unit == "m2" else (unit, 1)})


def product(one: Dimension, other: Dimension, power: int = 1) -> Dimension:
    powers = Counter(dict(one))
    powers.update({unit: power * exponent for unit, exponent in other})
    return frozenset((unit, exponent) for unit, exponent in powers.items() if exponent)


def describe(dimension: Dimension) -> str:
    units = (unit if power == 1 else f"{unit}{power}" for unit, power in sorted(dimension))
    return " ".join(units) or "a plain number"
