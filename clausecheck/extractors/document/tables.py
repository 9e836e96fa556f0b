"""Turn a grid into a table whose cells know their headings and footnotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from clausecheck.extractors.document.blocks import Grid, Paragraph, Slot
from clausecheck.extractors.document.numbering import caption, standing_label
from clausecheck.extractors.document.provisions import Cell, Footnote, Standing, Table
from clausecheck.extractors.document.table_headings import (
    Row,
    header_depth,
    spread_headings,
    stub_width,
    texts,
    with_row_headings,
)
from clausecheck.extractors.document.typography import leading_mark, take_marks

Marked: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]
"""Headings, and their footnote marks."""


_NOTE_MARK = re.compile(
    r"(?:[(\[](\w{1,2})[)\]]|(\d{1,2}|[a-z])[.)](?!\d)"
    r"|(\d{1,2}|[a-z])(?= [A-Z]|[A-Z][a-z])|([*†‡§#+]+)) ?"
)
_TYPED_MARK = re.compile(r" ?(?:(\*+|[†‡]+|(?<![\d ])[#+]$)|[(\[](\d|[a-z])[)\]])")
# Copying sets raised letters on the line: "36b", "WIDTHa, c". An "m" or an "h" is a unit.
_FLATTENED_MARKS = re.compile(r"(?<=[\dA-Z)])[a-gi-k](?:, ?[a-z])*$")


def opens_table_note(text: str) -> bool:
    return bool(
        leading_mark(text)
        or _NOTE_MARK.match(text)
        or standing_label(text)
        or re.match(r"For SI\b|Notes? (?:to|on|for)\b|Key\b|Source:|[A-Z/]{1,4} ?= ", text)
    )


def heads_notes(text: str) -> bool:
    """Whether it is a line such as "Key:" or "Notes to Table 2"."""
    return bool(re.fullmatch(r"Notes? (?:to|on|for) [^:]*:?|[A-Z]\w*(?: [a-z]+){0,2}:", text))


def has_marks(grid: Grid) -> bool:
    slots = (slot for row in grid.rows for slot in row)
    return any(take_marks(slot.text)[1] or _TYPED_MARK.search(slot.text) for slot in slots)


def interpret_grid(grid: Grid, section: str, position: int) -> Table:
    notes = _footnotes(grid.notes)
    reader = _MarkReader({mark for mark, _, _ in notes})
    rows = [row for row in grid.rows if any(slot.text for slot in row)]
    depth = header_depth(rows)
    header = spread_headings(rows[:depth])
    # A table that runs over pages repeats its header.
    body = [row for row in rows[depth:] if all(texts(row) != texts(top) for top in rows[:depth])]
    stubs = stub_width(body, header)
    captioned = caption(grid.caption)
    title, table_marks = reader.split(captioned.title if captioned else grid.caption)
    columns = [
        reader.headings(row[n] for row in header) for n in range(len(rows[0]) if rows else 0)
    ]
    shared_marks = tuple(mark for _, marks in columns[:stubs] for mark in marks) + table_marks
    cells = tuple(_cells(body, stubs, columns, shared_marks, reader))
    footnotes = tuple(
        Footnote(mark, text, tuple(sorted({c.row for c in cells if mark in c.marks})), note.place())
        for mark, text, note in notes
    )
    is_advice = re.match(r"(?i)advisory|recommended practice|example", title)
    return Table(
        number=captioned.number if captioned else "",
        caption=title,
        section=section,
        cells=cells,
        position=position,
        stub_headings=tuple(" ".join(words) for words, _ in columns[:stubs]),
        footnotes=footnotes,
        place=grid.place,
        standing=Standing.ADVISORY if is_advice else grid.standing,
    )


def _cells(
    body: Sequence[Row],
    stubs: int,
    columns: Sequence[Marked],
    shared_marks: tuple[str, ...],
    reader: "_MarkReader",
) -> Iterator[Cell]:
    for number, (row, named_by) in enumerate(with_row_headings(body, stubs)):
        row_headings, row_marks = reader.headings(named_by)
        values = [
            (n, slot) for n, slot in enumerate(row[stubs:]) if slot.text and slot not in named_by
        ]
        if not values:
            # Its words are kept, under no column, so that they cannot be taken for a value.
            text = " ".join(reader.headings(row)[0])
            place = next(slot.place for slot in row if slot.text)
            yield Cell(text, number, 0, (), (), row_marks, place)
        for column, slot in values:
            text, own_marks = reader.split(slot.text)
            column_headings, column_marks = columns[stubs + column]
            marks = tuple(dict.fromkeys(own_marks + row_marks + column_marks + shared_marks))
            yield Cell(text, number, column, row_headings, column_headings, marks, slot.place)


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

    def headings(self, slots: Iterable[Slot]) -> Marked:
        parts = [self.split(slot.text) for slot in slots]
        words = tuple(dict.fromkeys(text for text, _ in parts if text))
        return words, tuple(mark for _, marks in parts for mark in marks)


def _footnotes(paragraphs: Sequence[Paragraph]) -> list[tuple[str, str, Paragraph]]:
    """The mark, the words and the paragraph of each note."""
    notes: list[tuple[str, str, Paragraph]] = []
    for paragraph in paragraphs:
        mark, text = _split_note(paragraph)
        if mark.isalpha() and notes and notes[-1][0].isdigit():
            # A lettered list inside a numbered note.
            notes[-1] = (notes[-1][0], f"{notes[-1][1]} {paragraph.text}", notes[-1][2])
        elif text:
            notes.append((mark, take_marks(text)[0], paragraph))
    return notes


def _split_note(paragraph: Paragraph) -> tuple[str, str]:
    mark, text = paragraph.mark, paragraph.text
    if heads_notes(text):
        return "", ""
    if labelled := standing_label(text):
        _, label, end = labelled
        mark, text = "".join(re.findall(r"^\w+ \(?(\d+)", label)), text[end:]
    if typed := _NOTE_MARK.match(text):
        return next(filter(None, typed.groups())), text[typed.end() :]
    return leading_mark(text) or (mark, text)
