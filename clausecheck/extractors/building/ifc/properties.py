"""Property values by name, with their own units, from the occurrence or else its type.

IfcOpenShell's `get_psets` will not do: it drops a property's unit, and lets one of two sets of the
same name overwrite the other.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import ifcopenshell
from ifcopenshell import entity_instance
from ifcopenshell.util.unit import get_prefix_multiplier

from clausecheck.extractors.building.ifc.words import words_of

_LONGEST_UNIT_CHAIN = 8  # a foot is defined by an inch at most; a longer chain is a loop
_DEEPEST_NESTING = 4


@dataclass(frozen=True, slots=True)
class StoredValue:
    """`to_si` is the factor of the property's own unit; None where it names none."""

    name: str
    value: Any
    to_si: float | None
    ifc_type: str
    on_type: bool

    @property
    def is_blank(self) -> bool:
        """Nothing was entered: it is empty, or a template's echo of the name, "_FIRE-RATING_"."""
        if not isinstance(self.value, str):
            return False
        text, name = _key(self.value), _key(self.name)
        return not self.value.strip() or text in (name, name.removeprefix("is"))


class PropertyIndex:
    """The properties of one file. Each name is looked up once, for all elements together."""

    def __init__(self, file: ifcopenshell.file) -> None:
        self._file = file
        self._tables: dict[tuple[str, ...], dict[int, list[StoredValue]]] = {}

    def values(self, entity: entity_instance, *names: str) -> list[StoredValue]:
        """The element's values under any of the names, its own before its type's.

        Case, spaces and punctuation in a name do not matter.
        """
        if names not in self._tables:
            self._tables[names] = self._tabulate(names)
        return self._tables[names].get(entity.id(), [])

    @cached_property
    def _by_name(self) -> dict[str, list[entity_instance]]:
        spelled = defaultdict(list)
        for single in self._file.by_type("IfcSimpleProperty"):
            spelled[single.get_argument(0)].append(single)
        by_name: dict[str, list[entity_instance]] = defaultdict(list)
        for name, singles in spelled.items():
            by_name[_key(name if isinstance(name, str) else "")] += singles
        return by_name

    def _tabulate(self, names: tuple[str, ...]) -> dict[int, list[StoredValue]]:
        table: dict[int, list[StoredValue]] = defaultdict(list)
        for key in dict.fromkeys(map(_key, names)):
            for single in self._by_name.get(key, ()):
                stated = list(_stated(single))
                for owner, on_type in self._owners(single) if stated else ():
                    table[owner] += [StoredValue(single[0], *each, on_type) for each in stated]
        for values in table.values():
            values.sort(key=lambda value: value.on_type)
        return table

    def _owners(self, single: entity_instance, depth: int = 0) -> Iterator[tuple[int, bool]]:
        for group in self._file.get_inverse(single):
            if group.is_a("IfcComplexProperty") and depth < _DEEPEST_NESTING:
                yield from self._owners(group, depth + 1)
            if not group.is_a("IfcPropertySet"):
                continue
            for user in self._file.get_inverse(group):
                if user.is_a("IfcRelDefinesByProperties"):
                    yield from ((owner.id(), False) for owner in user.RelatedObjects or ())
                elif user.is_a("IfcTypeObject"):
                    yield from ((owner, True) for owner in self._occurrences.get(user.id(), ()))

    @cached_property
    def _occurrences(self) -> dict[int, list[int]]:
        occurrences: dict[int, list[int]] = defaultdict(list)
        for typing in self._file.by_type("IfcRelDefinesByType"):
            if typing.RelatingType:
                occurrences[typing.RelatingType.id()] += [
                    owner.id() for owner in typing.RelatedObjects or ()
                ]
        return occurrences

    @cached_property
    def project_factors(self) -> dict[str, float | None]:
        """The factors to SI of the file's own units, by type: "THERMALTRANSMITTANCEUNIT"."""
        return {unit.UnitType: unit_factor(unit) for unit in assigned_units(self._file)}


def assigned_units(file: ifcopenshell.file) -> list[entity_instance]:
    """The project's own; a library of types within the file may have others."""
    assignment = file.by_type("IfcProject")[0].UnitsInContext
    units = (assignment and assignment.Units) or ()
    return [unit for unit in units if unit.is_a("IfcNamedUnit") or unit.is_a("IfcDerivedUnit")]


def _stated(single: entity_instance) -> Iterator[tuple[Any, float | None, str]]:
    """Its value or values, each with the factor of its unit and its IFC type."""
    match single.is_a():
        case "IfcPropertySingleValue":
            nominals, unit = [single[2]], single[3]
        case "IfcPropertyEnumeratedValue":
            nominals, unit = list(single[2] or ()), single[3] and single[3].Unit
        case "IfcPropertyListValue":
            nominals, unit = list(single[2] or ()), single[3]
        case other:  # It still overrides the type's value.
            yield f"an {other}", None, other
            return
    for nominal in nominals:
        if isinstance(nominal, entity_instance):
            yield nominal[0], unit_factor(unit), nominal.is_a()


def _key(name: str) -> str:
    return words_of(name).replace(" ", "") + "".join(filter(str.isdigit, name))


def unit_factor(unit: entity_instance | None, depth: int = 0) -> float | None:
    """NaN where the unit is named but cannot be resolved, so that no value survives it."""
    if unit is None:
        return None
    if depth > _LONGEST_UNIT_CHAIN:
        return float("nan")
    if unit.is_a("IfcSIUnit"):
        power = {"SQUARE_METRE": 2, "CUBIC_METRE": 3}.get(unit.Name, 1)
        return get_prefix_multiplier(unit.Prefix) ** power * (1e-3 if unit.Name == "GRAM" else 1)
    if unit.is_a("IfcConversionBasedUnit") and (conversion := unit.ConversionFactor):
        return conversion.ValueComponent[0] * (
            unit_factor(conversion.UnitComponent, depth + 1) or 1
        )
    if unit.is_a("IfcDerivedUnit"):
        factor = 1.0
        for part in unit.Elements:
            factor *= (unit_factor(part.Unit, depth + 1) or float("nan")) ** part.Exponent
        return factor
    return float("nan")
