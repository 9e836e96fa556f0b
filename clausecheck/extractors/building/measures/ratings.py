"""Measures that no shape can show: fire ratings, U-values, solar gain and occupant loads."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import TypeAlias

from clausecheck.extractors.building.ifc.fire_ratings import parse_fire_rating
from clausecheck.extractors.building.ifc.lookup import property_indexes, spellings, stored_values
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.ifc.properties import StoredValue
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Element, Reading
from clausecheck.reasoning.language.quantities import UNITS
from clausecheck.reasoning.measures import kind_of

LEAST_U_VALUE = 0.02
GREATEST_U_VALUE = 7.2
"""Still air on the two faces alone resists 0.14 m²K/W, so nothing conducts more than this."""

_BTU = UNITS["Btu/hft2F"][1]
_WRITTEN_U_UNITS = {
    **dict.fromkeys(("wm2k", "wm2c", "wsqmk", "wkm2"), 1.0),
    **dict.fromkeys(("kwm2k", "kwm2c"), 1000.0),
    **dict.fromkeys(("kcalhm2c", "kcalhm2k", "kcalm2hc", "kcalm2hk"), 1.163),
    **dict.fromkeys(("wft2k", "wft2c"), 1 / UNITS["ft"][1] ** 2),
}
"""By the letters and squares of the unit. Any that begins with Btu is the usual one."""

Span: TypeAlias = tuple[float, float]
_Parser: TypeAlias = Callable[[StoredValue, Model, Product], Span | None]

_WRITTEN_NUMBER = re.compile(r"\s*(?:U\w?[ =:-]*)?(\d{0,4}[.,]?\d{1,12})\s*(\D.{0,30})?")


def _written(value: object) -> tuple[float, str]:
    """A number and the text after it; zero where it is no number."""
    if isinstance(value, str) and (match := _WRITTEN_NUMBER.fullmatch(value)):
        return float(match[1].replace(",", ".")), (match[2] or "").strip()
    return float(value) if type(value) in (int, float) else 0.0, ""  # type: ignore[arg-type]


def _fire_rating(stored: StoredValue, _: Model, product: Product) -> Span | None:
    if isinstance(stored.value, bool):
        return None
    return parse_fire_rating(str(stored.value), not product.is_a("IfcColumn", "IfcBeam"))


def _u_value(stored: StoredValue, model: Model, product: Product) -> Span | None:
    number, unit = _written(stored.value)
    values = [number * factor for factor in _u_factors(stored, unit, model, product)]
    values = [value for value in values if LEAST_U_VALUE <= value <= GREATEST_U_VALUE]
    return (min(values), max(values)) if values else None


def _u_factors(stored: StoredValue, unit: str, model: Model, product: Product) -> list[float]:
    """The factors to SI of the units that the value may be in."""
    if unit:
        letters = re.sub(r"[^a-z2]|deg", "", unicodedata.normalize("NFKC", unit).casefold())
        factor = _BTU if letters.startswith("btu") else _WRITTEN_U_UNITS.get(letters)
        return [factor] if factor else []
    if stored.to_si is not None:
        return [stored.to_si]
    factors = model.shared(property_indexes)[product.source].project_factors
    declared = factors.get("THERMALTRANSMITTANCEUNIT") or 1.0
    if declared > 0 and not math.isclose(declared, 10 ** round(math.log10(declared))):
        return [declared]
    # Exporters declare units built on the millimetre but write SI, also in a file in feet. A plain
    # number, though, is as its author typed it.
    typed = stored.ifc_type != "IfcThermalTransmittanceMeasure"
    imperial = any(math.isclose(product.source.scale, UNITS[name][1]) for name in ("ft", "in"))
    return [1.0, _BTU if typed and imperial else declared]


def _solar_gain(stored: StoredValue, *_: object) -> Span | None:
    value, unit = _written(stored.value)
    return (value, value) if 0 < value < 1 and not unit else None


def _persons(stored: StoredValue, *_: object) -> Span | None:
    value, unit = _written(stored.value)
    return (value, value) if value > 0 and not unit else None


_PARSERS: dict[str, _Parser] = {
    "fire_rating": _fire_rating,
    "u_value": _u_value,
    "shgc": _solar_gain,
    "occupant_load": _persons,
}
_GREATEST = {"wall.u_value": 5.9, "floor.u_value": 5.9}  # Their faces resist 0.17 m²K/W.
_HOW = {
    "fire_rating": "Stored. Hours, minutes, European, German, British and Australian notations are "
    "read; a bare number up to 4 is hours. Unequal criteria (-/60/30) give an interval, "
    "from zero where a wall, floor or door lacks one (90/-/-, R 90). The occurrence overrides "
    "its type unless it is blank; placeholders, zero and contradictions give no reading.",
    "u_value": "Stored, in the unit that is written beside it, the property's own or else the "
    "file's. A plain number in a file in feet or inches reads from SI to Btu. Zero and values "
    f"beyond {GREATEST_U_VALUE} W/m²K (5.9 for walls and floors) give no reading. It is not "
    "worked out from the layers.",
    "shgc": "Stored, between 0 and 1.",
    "occupant_load": "Stored, as a number of persons or as the area for each. Otherwise the check "
    "works it out from the code's own table.",
}
MEASURES = declare(
    Declaration(
        "door.fire_rating",
        "min",
        "fire rating",
        meaning="How long a door, shutter or other opening protective resists fire.",
        plausible=(10, 240),
        words="fire protection rating; fire resistance; fire door; fire doorset; opening "
        "protective; integrity",
        method=_HOW["fire_rating"],
    ),
    Declaration(
        "door.u_value",
        "W/m2K",
        "U-value",
        meaning="The thermal transmittance of a door.",
        plausible=(0.2, 7.5),
        words="U-value; U-factor; thermal transmittance; heat transfer coefficient",
        method=_HOW["u_value"],
    ),
    Declaration(
        "window.u_value",
        "W/m2K",
        "U-value",
        meaning="The thermal transmittance of a window, rooflight or other glazing.",
        plausible=(0.2, 7.5),
        words="U-value; U-factor; thermal transmittance; fenestration; glazing",
        method=_HOW["u_value"],
    ),
    Declaration(
        "window.shgc",
        "ratio",
        "solar heat gain coefficient",
        meaning="The share of the sun's heat that a window lets through.",
        plausible=(0.05, 1),
        words="solar heat gain coefficient; SHGC; g-value; solar factor; solar energy "
        "transmittance",
        method=_HOW["shgc"],
    ),
    Declaration(
        "wall.fire_rating",
        "min",
        "fire rating",
        meaning="How long a wall, partition or fire barrier resists fire.",
        plausible=(10, 360),
        words="fire-resistance rating; fire resistance; fire barrier; fire partition; FRL; REI",
        method=_HOW["fire_rating"],
    ),
    Declaration(
        "wall.u_value",
        "W/m2K",
        "U-value",
        meaning="The thermal transmittance of a wall.",
        plausible=(0.03, 6),
        words="U-value; U-factor; thermal transmittance",
        method=_HOW["u_value"],
    ),
    Declaration(
        "floor.fire_rating",
        "min",
        "fire rating",
        meaning="How long a floor or horizontal assembly resists fire.",
        plausible=(10, 360),
        words="fire-resistance rating; fire resistance; horizontal assembly; compartment floor; "
        "FRL; REI",
        method=_HOW["fire_rating"],
    ),
    Declaration(
        "floor.u_value",
        "W/m2K",
        "U-value",
        meaning="The thermal transmittance of a floor.",
        plausible=(0.03, 6),
        words="U-value; U-factor; thermal transmittance",
        method=_HOW["u_value"],
    ),
    Declaration(
        "roof.fire_rating",
        "min",
        "fire rating",
        meaning="How long a roof resists fire.",
        plausible=(10, 360),
        words="fire-resistance rating; fire resistance; roof assembly; FRL",
        method=_HOW["fire_rating"],
    ),
    Declaration(
        "roof.u_value",
        "W/m2K",
        "U-value",
        meaning="The thermal transmittance of a roof.",
        plausible=(0.03, 7.5),
        words="U-value; U-factor; thermal transmittance",
        method=_HOW["u_value"],
    ),
    Declaration(
        "column.fire_rating",
        "min",
        "fire rating",
        meaning="How long a column resists fire.",
        plausible=(10, 360),
        words="fire-resistance rating; fire resistance; structural frame; FRL",
        method=_HOW["fire_rating"],
    ),
    Declaration(
        "beam.fire_rating",
        "min",
        "fire rating",
        meaning="How long a beam or girder resists fire.",
        plausible=(10, 360),
        words="fire-resistance rating; fire resistance; structural frame; girder; FRL",
        method=_HOW["fire_rating"],
    ),
    Declaration(
        "space.occupant_load",
        "count",
        "occupant load",
        meaning="The number of persons in one room or space, stated or from its floor area and an "
        "occupant load factor.",
        plausible=(1, 50_000),
        words="occupant load; occupant capacity; number of persons; occupancy; floor space factor",
        method=_HOW["occupant_load"],
    ),
)


def _run(model: Model) -> None:
    for measure in filter(model.wants, MEASURES):
        for guid, element in model.elements.items():
            if kind_of(measure) in element.kinds + element.possible_kinds:
                _read(model, model.products[guid], element, measure)


def _read(model: Model, product: Product, element: Element, measure: str) -> None:
    quantity = measure.partition(".")[2]
    unusable: list[StoredValue] = []
    for values in _by_precedence(model, product, quantity):
        parsed = {
            span: value for value in values if (span := _PARSERS[quantity](value, model, product))
        }
        spans = sorted(span for span in parsed if span[0] <= _GREATEST.get(measure, span[0]))
        if quantity == "occupant_load":  # A room must serve its peak as well as its usual number.
            spans = spans[-1:]
        if spans and not all(_agree(spans[0], span) for span in spans):
            detail = " and ".join(f"{value.name} = {value.value}" for value in parsed.values())
            model.fault(element.guid, "Stored values contradict each other", detail)
            model.gap(element, measure, f"the model states both {detail}")
            return
        if spans:
            value = parsed[spans[0]]
            note = f"{value.name} = {value.value}" + (", on the type" if value.on_type else "")
            model.record(element, measure, Reading(spans[0][0], spans[-1][1], "stored", note))
            return
        unusable += [value for value in values if value.value != ""]
        # Zero is an exporter's "not set", except as a fire rating.
        if any(not v.is_blank and (v.value != 0 or quantity == "fire_rating") for v in values):
            break
    why = f"no {MEASURES[measure].label} is stored"
    if unusable:
        why += f": {unusable[0].name} is only “{unusable[0].value}”"
    model.gap(element, measure, why)


def _by_precedence(model: Model, product: Product, quantity: str) -> list[list[StoredValue]]:
    """The occurrence's values, its type's, then those of the roof or wall that it is part of."""
    whole = model.catalogue.whole(product)
    inherits = whole and product.is_a("IfcSlab", "IfcWall") and whole.is_a("IfcRoof", "IfcWall")
    owners = [product, whole] if whole and inherits else [product]
    found = [stored_values(model, owner, *spellings(quantity)) for owner in owners]
    return [
        [value for value in values if value.on_type == on_type]
        for values in found
        for on_type in (False, True)
    ]


def _agree(first: Span, second: Span) -> bool:
    """To the rounding with which a value is copied into a second property."""
    return all(abs(a - b) <= 0.01 * max(a, b) for a, b in zip(first, second, strict=True))


STAGE = Stage(_run, MEASURES, needs=(inventory.STAGE,))
