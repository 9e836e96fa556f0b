"""Tell a grid's headings from its values, and attach its footnotes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from clausecheck.extractors.document.blocks import Grid, Paragraph, Slot
from clausecheck.extractors.document.numbering import caption, standing_label
from clausecheck.extractors.document.provisions import Cell, Footnote, Table
from clausecheck.extractors.document.typography import leading_mark, take_marks

Row: TypeAlias = Sequence[Slot]

MOST_HEADER_ROWS = 5
_VALUE = re.compile(
    r"(?:(?:[<>≤≥±+-]|(?i:min|max)(?:imum|\.)?|(?i:not? (?:less|more) than|at least)|R?EI?) ?)?"
    r"\.?\d(?!\d*(?:st|nd|rd|th)\b)"
)
_NO_VALUE = re.compile(r"[-–—]*|N/?[APLR]|n/a|(?i:not? (?:permitted|applicable|limit|required))")
_NOTE_MARK = re.compile(
    r"(?:[(\[](\w{1,2})[)\]]|(\d{1,2}|[a-z])[.)](?!\d)|(\d{1,2}|[a-z])(?= [A-Z])|([*†‡§#+]+)) ?"
)
_TYPED_MARK = re.compile(r" ?(?:(\*+|[†‡]+|(?<![\d ])[#+]$)|[(\[](\d|[a-z])[)\]])")
# Copying sets raised letters on the line: "36b", "WIDTHa, c". An "m" or an "h" is a unit.
_FLATTENED_MARKS = re.compile(r"(?<=[\dA-Z)])[a-gi-k](?:, ?[a-z])*$")
_INDENT_STEP = 0.5  # ems


def is_value(text: str) -> bool:
    """Whether a cell reads as a quantity."""
    return bool(_VALUE.match(text))


def opens_table_note(text: str) -> bool:
    return bool(
        leading_mark(text)
        or _NOTE_MARK.match(text)
        or standing_label(text)
        or re.match(r"For SI\b|Notes? (?:to|on|for)\b|Key\b|Source:|[A-Z/]{1,4} ?= ", text)
    )


def interpret_grid(grid: Grid, section: str, position: int) -> Table:
    notes = _footnotes(grid.notes)
    reader = _MarkReader({mark for mark, _, _ in notes})
    rows = [row for row in grid.rows if any(slot.text for slot in row)]
    depth = _header_depth(rows) if grid.header_rows is None else grid.header_rows
    depth = min(depth, max(len(rows) - 1, 0))
    header, body = _spread_headings(rows[:depth]), rows[depth:]
    body = [row for row in body if all(_texts(row) != _texts(h) for h in rows[:depth])]
    stubs = _stub_width(body, header)
    captioned = caption(grid.caption)
    title, table_marks = reader.split(captioned.title if captioned else grid.caption)
    columns = [
        reader.headings(row[n] for row in header) for n in range(len(rows[0]) if rows else 0)
    ]
    cells = []
    for number, (row, row_slots) in enumerate(_with_row_headings(body, stubs)):
        row_headings, row_marks = reader.headings(row_slots)
        stub_marks = tuple(mark for _, marks in columns[:stubs] for mark in marks)
        for column, slot in enumerate(row[stubs:]):
            text, own_marks = reader.split(slot.text)
            column_headings, column_marks = columns[stubs + column]
            marks = tuple(
                dict.fromkeys(own_marks + row_marks + column_marks + stub_marks + table_marks)
            )
            if text and slot not in row_slots:
                cells.append(
                    Cell(text, number, column, row_headings, column_headings, marks, slot.place)
                )
    footnotes = tuple(
        Footnote(mark, text, tuple(sorted({c.row for c in cells if mark in c.marks})), note.place())
        for mark, text, note in notes
    )
    return Table(
        number=captioned.number if captioned else "",
        caption=title,
        section=section,
        cells=tuple(cells),
        position=position,
        stub_headings=tuple(" ".join(texts) for texts, _ in columns[:stubs]),
        footnotes=footnotes,
        place=grid.place,
    )


class _MarkReader:
    """Takes out raised marks, and typed ones such as "*" or "(2)" that a footnote answers."""

    def __init__(self, known: set[str]) -> None:
        self._known = known

    def split(self, text: str) -> tuple[str, tuple[str, ...]]:
        text, marks = take_marks(text)
        typed: list[str] = []

        def take(match: re.Match[str]) -> str:
            mark = match[1] or match[2]
            is_in_name = mark.isalpha() and text[: match.start()][-2:].isupper()  # as in "TP(a)"
            if mark not in self._known or not match.start() or is_in_name:
                return match[0]
            typed.append(mark)
            return ""

        flattened = _FLATTENED_MARKS.search(text)
        if flattened and set(letters := re.findall("[a-z]", flattened[0])) <= self._known:
            text, typed = text[: flattened.start()], letters
        return _TYPED_MARK.sub(take, text).strip(), marks + tuple(typed)

    def headings(self, slots: Iterable[Slot]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        parts = [self.split(slot.text) for slot in slots]
        texts = tuple(dict.fromkeys(text for text, _ in parts if text))
        return texts, tuple(mark for _, marks in parts for mark in marks)


def _footnotes(paragraphs: Sequence[Paragraph]) -> list[tuple[str, str, Paragraph]]:
    notes: list[tuple[str, str, Paragraph]] = []
    for paragraph in paragraphs:
        mark, text = paragraph.mark, paragraph.text
        if label := standing_label(text) or re.match(r"Notes? (?:to|on|for) [^:]*:?$", text):
            mark = (
                "".join(re.findall(r"^\w+ \(?(\d+)", label[1])) if isinstance(label, tuple) else ""
            )
            text = text[label[2] :] if isinstance(label, tuple) else ""
        if raised := leading_mark(text):
            mark, text = raised
        elif typed := _NOTE_MARK.match(text):
            mark, text = next(filter(None, typed.groups())), text[typed.end() :]
        if mark.isalpha() and notes and notes[-1][0].isdigit():
            # A lettered list inside a numbered note.
            notes[-1] = (notes[-1][0], f"{notes[-1][1]} {paragraph.text}", notes[-1][2])
        elif text:
            notes.append((mark, take_marks(text)[0], paragraph))
    return notes


def _texts(row: Row) -> list[str]:
    return [slot.text for slot in row]


def _is_banner(row: Row) -> bool:
    """A row with one text, at its start: the heading of the rows below."""
    return len(row) > 1 and all(slot is row[0] or not slot.text for slot in row)


def _header_depth(rows: Sequence[Row]) -> int:
    depth = 0
    for number, row in enumerate(rows[:MOST_HEADER_ROWS]):
        filled = [slot for slot in row if slot.text]
        has_values = any(is_value(slot.text) for slot in row[1:] or row)
        if number == 0:
            below = [slot for later in rows[1:] for slot in later[1:] if slot.text]
            stands_out = all(s.bold for s in filled) and not all(s.bold for s in below)
            is_header = not has_values or stands_out or not row[0].text or _heads_numbers(row)
        else:
            above = rows[number - 1]
            is_divided = any(
                above[n] is above[n + 1] and row[n] is not row[n + 1] for n in range(len(row) - 1)
            )
            has_gaps = any(s.text and not a.text for s, a in zip(row[1:], above[1:], strict=True))
            shares_stub = not row[0].text or row[0] is above[0]
            is_units = all(re.fullmatch(r"\(.*\)", slot.text) for slot in filled[1:] or filled)
            is_bold = all(slot.bold for slot in filled) and not _is_banner(row)
            names_stub = is_bold or (not is_value(row[0].text) and is_value(rows[-1][0].text))
            is_header = (
                (is_divided and names_stub)
                or (shares_stub and (is_divided or not has_values))
                or (
                    not has_values
                    and not _is_banner(row)
                    and (is_divided or has_gaps or is_units or is_bold)
                )
            )
        if not is_header:
            break
        depth += 1
    return depth


def _heads_numbers(row: Row) -> bool:
    """A first row such as "Height | 1 storey | 2 storeys" has words in every cell."""
    return all(len(re.findall(r"[A-Za-z]", slot.text)) > 4 for slot in row)


def _spread_headings(header: Sequence[Row]) -> list[Row]:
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
            elif len(lone) == 1 and row.index(*lone) == n + 1 == 2 and below[n + 1].text:
                slots[n] = row[n + 1]
        spread.append(slots)
    return [*spread, *header[-1:]]


def _stub_width(body: Sequence[Row], header: Sequence[Row]) -> int:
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
    while width < len(rows[0]) - 1 and len({tuple(_texts(row[:width])) for row in rows}) < len(
        rows
    ):
        width += 1
    return width


def _holds_values(column: Sequence[Slot]) -> bool:
    texts = [slot.text for slot in column if not _NO_VALUE.fullmatch(slot.text)]
    return 2 * sum(map(is_value, texts)) >= max(len(texts), 1)


def _with_row_headings(body: Sequence[Row], stubs: int) -> list[tuple[Row, list[Slot]]]:
    """Each row of values, with its banner and its stubs; a blank stub repeats the one above."""
    result: list[tuple[Row, list[Slot]]] = []
    banners: list[Slot] = []
    first_indent: float | None = None
    above: list[Slot] = []
    for number, row in enumerate(body):
        if _is_banner(row) and not all(map(_is_banner, body[number + 1 : number + 3])):
            is_nested = number > 0 and _is_banner(body[number - 1])
            banners, first_indent, above = [*banners[-1:] * is_nested, row[0]], None, []
            continue
        own = list(row[:stubs])
        if not any(slot.text and slot not in own for slot in row[stubs:]):
            # A row without values is kept, as one cell.
            text = " ".join(dict.fromkeys(filter(None, _texts(row))))
            result.append(([Slot()] * stubs + [replace(row[0], text=text)], banners))
            continue
        first_indent = row[0].indent if first_indent is None else first_indent
        if row[0].text and row[0].indent < first_indent - _INDENT_STEP:
            banners = []
        blank = next((n for n, slot in enumerate(own) if slot.text), stubs)
        above = above[:blank] + own[len(above[:blank]) :]
        result.append((row, banners + above))
    return result
