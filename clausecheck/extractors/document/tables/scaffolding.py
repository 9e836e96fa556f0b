"""Drop what only numbers a table's columns and rows: "Column 2", "(3)", an "Item" column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from clausecheck.extractors.document.blocks import Row, Slot
from clausecheck.extractors.document.sentences import is_cut_short

_COLUMN_NUMBER = re.compile(r"(?i:column|col\.?) ?(\d{1,2})\b ?")
_ITEM_HEADING = re.compile(r"(?i)(?:item|row|line|serial|sl?\.?|sr\.?)? ?(?:no\.?|number)?|#")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,3}(?:\.\d)?[A-Za-z]?|[ivx]{1,5})[.)]?")
_TOP_ROWS = 6


def without_column_numbers(rows: Sequence[Row]) -> list[Row]:
    kept: list[Row] = []
    item_heading = None
    for position, row in enumerate(rows):
        is_edge = position < _TOP_ROWS or position == len(rows) - 1
        if _counts_columns(row) and (is_edge or _is_named(row)):
            if not kept and row[0].text and _ITEM_HEADING.fullmatch(row[0].text):
                item_heading = row[0]
            continue
        if _is_named(row):
            bare = cache(lambda slot: replace(slot, text=_COLUMN_NUMBER.sub("", slot.text, 1)))
            row = [bare(slot) if _COLUMN_NUMBER.match(slot.text) else slot for slot in row]
        if item_heading and not kept and not row[0].text:
            row = [item_heading, *row[1:]]
        if any(slot.text for slot in row):
            kept.append(row)
    return kept


def _is_named(row: Row) -> bool:
    return sum(bool(_COLUMN_NUMBER.match(slot.text)) for slot in row) > 1


def _counts_columns(row: Row) -> bool:
    texts = [slot.text for slot in dict.fromkeys(row) if slot.text]
    texts = texts[1:] if texts and _ITEM_HEADING.fullmatch(texts[0]) else texts
    numbers = [_COLUMN_NUMBER.sub(r"\1", text, 1).strip("()") for text in texts]
    if len(numbers) < 2 or numbers != [str(n + 1) for n in range(len(numbers))]:
        return False
    return not texts[0].isdigit() or len(numbers) == len(row) > 3


def has_item_column(header: Sequence[Row], body: Sequence[Row]) -> bool:
    """Whether the first column only counts the rows."""
    heading = " ".join(slot.text for slot in dict.fromkeys(row[0] for row in header)).strip()
    numbers = [row[0].text for row in body if row[0].text and row[0] is not row[-1]]
    if not numbers or len(body[0]) < 3 or not _ITEM_HEADING.fullmatch(heading):
        return False
    is_marked = bool(heading) or all(number[-1] in ".)" for number in numbers)
    return is_marked and sum(bool(_ITEM_NUMBER.fullmatch(n)) for n in numbers) > 0.8 * len(numbers)


def without_item_column(body: Sequence[Row]) -> list[Row]:
    """The later rows of an item are indented under its heading, or share its first row's values."""
    rows: list[list[Slot]] = []
    indented = cache(lambda slot: replace(slot, indent=slot.indent + 1))
    is_headed = False
    for position, (number, name, *others) in enumerate(body):
        has_values = any(slot.text and slot is not name for slot in others)
        if not rows or (number.text and number is not body[position - 1][0]):
            is_headed = not has_values
            rows.append([name if name.text else number, *others] if is_headed else [name, *others])
        elif is_headed:
            rows.append([indented(name), *others])
        elif has_values or name.text.endswith(":"):
            rows.append([name, *others])
        elif is_cut_short(rows[-1][0].text):
            rows[-1][0] = replace(rows[-1][0], text=f"{rows[-1][0].text} {name.text}")
        else:
            rows.append([name, *rows[-1][1:]])
    return list(rows)
