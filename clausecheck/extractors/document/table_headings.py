"""Tell the headings of a grid from its values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from clausecheck.extractors.document.blocks import Slot

Row: TypeAlias = Sequence[Slot]

MOST_HEADER_ROWS = 5
_VALUE = re.compile(
    r"(?:(?:[<>≤≥±+-]|(?i:min|max)(?:imum|\.)?|(?i:not? (?:less|more) than|at least)|R?EI?) ?)?"
    r"\.?\d(?!\d*(?:st|nd|rd|th)\b)"
)
_NO_VALUE = re.compile(r"[-–—]*|N/?[APLR]|n/a|(?i:not? (?:permitted|applicable|limit|required))")
_INDENT_STEP = 0.5  # ems


def is_value(text: str) -> bool:
    """Whether a cell reads as a quantity."""
    return bool(_VALUE.match(text))


def texts(row: Row) -> list[str]:
    return [slot.text for slot in row]


def _is_banner(row: Row) -> bool:
    """A row with one text, at its start: the heading of the rows below."""
    return len(row) > 1 and all(slot is row[0] or not slot.text for slot in row)


def header_depth(rows: Sequence[Row]) -> int:
    """The number of leading rows that head the columns; the last row never does."""
    if len(rows) < 2 or not _opens_header(rows):
        return 0
    depth = 1
    while depth < min(MOST_HEADER_ROWS, len(rows) - 1) and _extends_header(rows, depth):
        depth += 1
    return depth


def _has_values(row: Row) -> bool:
    return any(is_value(slot.text) for slot in row[1:] or row)


def _is_bold(slots: Iterable[Slot]) -> bool:
    return all(slot.bold for slot in slots if slot.text)


def _opens_header(rows: Sequence[Row]) -> bool:
    first = rows[0]
    stands_out = _is_bold(first) and not _is_bold(slot for row in rows[1:] for slot in row[1:])
    # "Height | 1 storey | 2 storeys" has words in every cell.
    is_worded = all(len(re.findall(r"[A-Za-z]", slot.text)) > 4 for slot in first)
    return not _has_values(first) or stands_out or not first[0].text or is_worded


def _extends_header(rows: Sequence[Row], number: int) -> bool:
    above, row = rows[number - 1], rows[number]
    divides = any(
        above[n] is above[n + 1] and row[n] is not row[n + 1] for n in range(len(row) - 1)
    )
    if not row[0].text or row[0] is above[0]:
        return divides or not _has_values(row)
    if _is_banner(row):
        return False
    if _has_values(row):
        names_stub = not is_value(row[0].text) and is_value(rows[-1][0].text)
        return divides and (_is_bold(row) or names_stub)
    fills_gaps = any(s.text and not a.text for s, a in zip(row[1:], above[1:], strict=True))
    is_units = all(re.fullmatch(r"\(.*\)|", slot.text) for slot in row[1:] or row)
    return divides or fills_gaps or is_units or _is_bold(row)


def spread_headings(header: Sequence[Row]) -> list[Row]:
    """Where cells are not merged, an upper heading covers the blank cells on its right.

    One that is alone over the value columns covers them all.
    """
    spread: list[Row] = []
    for row, below in pairwise(header):
        slots = list(row)
        lone = {slot for slot in row[1:] if slot.text}
        for n in range(1, len(slots)):
            if slots[n].text or not below[n].text:
                continue
            if below[n - 1].text and slots[n - 1].text and (n > 1 or not lone):
                slots[n] = slots[n - 1]
            elif len(lone) == 1 and n == 1 and row[2] in lone and below[2].text:
                slots[n] = row[n + 1]
        spread.append(slots)
    return [*spread, *header[-1:]]


def stub_width(body: Sequence[Row], header: Sequence[Row]) -> int:
    """The number of leading columns that name the rows."""
    rows = [row for row in body if not _is_banner(row)]
    if not rows or len(rows[0]) == 1:
        return 0
    holds_values = [_holds_values([row[n] for row in rows]) for n in range(len(rows[0]))]
    if holds_values[0] and len(rows) == 1 and header and header[-1][0].text:
        return 0
    if any(holds_values[1:]):
        return holds_values.index(True, 1)
    # Among words alone, as many columns as it takes to tell the rows apart.
    width = 1
    while width < len(rows[0]) - 1 and len({tuple(texts(row[:width])) for row in rows}) < len(rows):
        width += 1
    return width


def _holds_values(column: Sequence[Slot]) -> bool:
    given = [slot.text for slot in column if not _NO_VALUE.fullmatch(slot.text)]
    return 2 * sum(map(is_value, given)) >= max(len(given), 1)


def with_row_headings(body: Sequence[Row], stubs: int) -> Iterator[tuple[Row, list[Slot]]]:
    """Each row of values, with its banners and its stubs; a blank stub repeats the one above."""
    banners: list[Slot] = []
    first_indent: float | None = None
    above: list[Slot] = []
    for number, row in enumerate(body):
        if _is_banner(row) and not all(map(_is_banner, body[number + 1 : number + 3])):
            outer = banners[-1:] if number and _is_banner(body[number - 1]) else []
            banners, first_indent, above = [*outer, row[0]], None, []
            continue
        first_indent = row[0].indent if first_indent is None else first_indent
        if row[0].text and row[0].indent < first_indent - _INDENT_STEP:
            banners = []
        own = list(row[:stubs])
        blank = next((n for n, slot in enumerate(own) if slot.text), stubs)
        above = above[:blank] + own[len(above[:blank]) :]
        yield row, banners + above
