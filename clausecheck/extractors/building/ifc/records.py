"""Tells a record that breaks the schema from a mistake of ours: both raise the same errors."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import ifcopenshell
from ifcopenshell import entity_instance
from shapely.errors import GEOSException

DEGENERATE = (ArithmeticError, GEOSException, IndexError, RuntimeError, ValueError)
"""What valid records with impossible contents raise: no area, an index too high, a cycle."""
_NEVER_READ = ("OwnerHistory", "GlobalId")


class MalformedRecordError(ValueError):
    """A record breaks the schema; the message names it."""


@contextmanager
def reading_records(records: Callable[[], Iterable[entity_instance]]) -> Iterator[None]:
    """A missing or mistyped value is the file's fault only if one of these records shows it."""
    try:
        yield
    except (AttributeError, TypeError) as error:
        if breach := next(filter(None, map(_breach, records())), None):
            raise MalformedRecordError(breach) from error
        raise


def _breach(record: entity_instance) -> str | None:
    from ifcopenshell.validate import ValidationError, assert_valid  # Slow to load, seldom needed.

    if not record.id():
        return None
    schema_name, _, name = record.is_a(True).partition(".")
    schema = ifcopenshell.schema_by_name(schema_name)
    declared = schema.declaration_by_name(name).as_entity()
    assert declared
    for position, (slot, derived) in enumerate(
        zip(declared.all_attributes(), declared.derived(), strict=True)
    ):
        value = record[position]
        if derived or slot.name() in _NEVER_READ or (value is None and slot.optional()):
            continue
        try:
            assert_valid(slot.type_of_attribute(), value, schema)  # type: ignore[arg-type]
        except ValidationError:
            return f"{name} #{record.id()} has no valid {slot.name()}"
    return None
