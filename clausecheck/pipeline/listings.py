"""Rules and readings as rows, and rows as a table, CSV or JSON lines."""

import csv
import json
from collections.abc import Iterator, Sequence
from typing import TextIO, TypeAlias

from clausecheck.pipeline.terminal import harmless
from clausecheck.reasoning.elements import Building
from clausecheck.reasoning.language.printing import format_clause
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rulebook

Row: TypeAlias = dict[str, str | float | bool | None]

RULE_COLUMNS = ("section", "page", "role", "measure", "op", "printed", "qualifiers", "rule")
READING_COLUMNS = ("guid", "name", "measure", "low", "high", "unit", "source")
_WIDEST_COLUMN = 48


def limit_rows(rulebooks: Sequence[Rulebook]) -> Iterator[Row]:
    for book in rulebooks:
        clauses = {rule.id: format_clause(rule.clause) for rule in book.rules}
        for limit in book.limits:
            yield {
                "code": book.name,
                "section": limit.source.section,
                "page": limit.source.page,
                "role": limit.role,
                "measure": limit.measure,
                "op": limit.comparator,
                "value": float(f"{limit.value:.10g}"),
                "unit": limit.unit,
                "conditional": limit.conditional,
                "printed": limit.printed,
                "subject": limit.subject,
                "qualifiers": "; ".join(limit.qualifiers),
                "rule": limit.rule,
                "clause": clauses.get(limit.rule or ""),
                "ocr": limit.source.ocr,
                "text": limit.source.text,
            }


def reading_rows(building: Building) -> Iterator[Row]:
    """An unvouched stored dimension is no reading: it has no ends, and stands under `stored`."""
    for element in building.elements.values():
        for measure, readings in element.readings.items():
            for reading in readings:
                trusted = reading.source != "unvouched"
                yield {
                    "guid": element.guid,
                    "class": element.ifc_class,
                    "name": element.name,
                    "measure": measure,
                    "low": reading.low if trusted else None,
                    "high": reading.high if trusted else None,
                    "unit": MEASURES[measure].unit,
                    "source": reading.source,
                    "stored": None if trusted else reading.low,
                    "note": reading.note,
                }


def write_rows(rows: Sequence[Row], form: str, columns: Sequence[str], out: TextIO) -> None:
    """A "table" shows only the `columns`; "csv" and "jsonl" hold every field."""
    if form == "jsonl":
        out.writelines(json.dumps(row) + "\n" for row in rows)
    elif form == "csv":
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(rows[0] if rows else columns)
        writer.writerows(map(inert, row.values()) for row in rows)
    else:
        _write_table([list(columns), *([_cell(row[c]) for c in columns] for row in rows)], out)


def inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if not isinstance(value, str):
        return value
    text = harmless(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: object) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)
    text = " ".join(harmless(text).split())
    return text if len(text) <= _WIDEST_COLUMN else text[: _WIDEST_COLUMN - 3] + "..."


def _write_table(lines: list[list[str]], out: TextIO) -> None:
    # Plain padding: rich takes seconds to lay out the thousands of rows of a real model.
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        out.write("  ".join(map(str.ljust, line, widths)).rstrip() + "\n")
