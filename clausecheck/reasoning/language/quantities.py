"""Quantities as a code prints them, and their values in the units of the measures."""

import math
from dataclasses import dataclass

RUN_PER_RISE = "1:n"
"""The unit of a slope printed as 1:12, whose magnitude is then 12."""

# unit: (the measures' unit that it converts to, factor)
UNITS: dict[str, tuple[str, float]] = {
    "m": ("m", 1),
    "cm": ("m", 0.01),
    "mm": ("m", 0.001),
    "in": ("m", 0.0254),
    "ft": ("m", 0.3048),
    "m2": ("m2", 1),
    "cm2": ("m2", 1e-4),
    "mm2": ("m2", 1e-6),
    "in2": ("m2", 0.0254**2),
    "ft2": ("m2", 0.3048**2),
    "ratio": ("ratio", 1),
    "%": ("ratio", 0.01),
    RUN_PER_RISE: ("ratio", 1),
    "deg": ("deg", 1),
    "min": ("min", 1),
    "h": ("min", 60),
    "W/m2K": ("W/m2K", 1),
    "Btu/hft2F": ("W/m2K", 5.678263),
    "count": ("count", 1),
}


@dataclass(frozen=True, slots=True)
class Quantity:
    """A unit that `UNITS` lacks (N, lux) stays as printed. `restated` is its equivalent."""

    magnitude: float
    unit: str
    restated: "Quantity | None" = None

    @property
    def dimension(self) -> str:
        return UNITS[self.unit][0] if self.unit in UNITS else self.unit

    @property
    def value(self) -> float:
        if self.unit == RUN_PER_RISE:
            return _reciprocal(self.magnitude)
        return self.magnitude * UNITS[self.unit][1] if self.unit in UNITS else self.magnitude

    def value_in(self, dimension: str) -> float | None:
        """The value in a measure's unit, or None where it is another kind of quantity."""
        if dimension == self.dimension or (self.dimension, dimension) == ("count", "ratio"):
            return self.value
        if (self.dimension, dimension) == ("deg", "ratio"):
            return math.tan(math.radians(self.value))
        if (self.dimension, dimension) == ("ratio", "deg"):
            return math.degrees(math.atan(self.value))
        return None

    def __str__(self) -> str:
        number = format_number(self.magnitude)
        if self.unit == RUN_PER_RISE:
            text = f"1:{number}"
        else:
            text = number if self.unit in ("count", "ratio") else f"{number} {self.unit}"
        return f"{text} ({self.restated})" if self.restated else text


def format_number(number: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")


def format_value(value: float, dimension: str, unit: str | None = None) -> str:
    """A measured value, rounded for reading, in the unit that the code uses if there is one."""
    if unit not in UNITS or UNITS[unit][0] != dimension:
        unit = dimension
    if unit == RUN_PER_RISE:
        return f"1:{round(1 / value, 1):g}" if value else "level"
    factor = UNITS[unit][1] if unit in UNITS else 1
    digits = {"mm": 1, "cm": 2, "in": 2, "ft": 2, "m2": 2, "ft2": 1, "deg": 1, "%": 2}.get(unit, 3)
    number = f"{round(value / factor, digits) + 0:.12g}"
    return number if unit in ("count", "ratio") else f"{number} {unit}"


def _reciprocal(number: float) -> float:
    return 1 / number if number else math.inf
