"""A table's cells, labels and notes as excerpts: a cell is a sentence under its headings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from clausecheck.extractors.document.provisions import Cell, Footnote, Standing, Table
from clausecheck.extractors.document.sentences import split_sentences
from clausecheck.extractors.rules.context.passages import MAX_WORDS, heading_texts, source_at
from clausecheck.extractors.rules.lexicon import ATTRIBUTES, DISTANT, HEADINGS, KIND_WORDS, Phrases
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.sentences import Excerpt
from clausecheck.extractors.rules.syntax.units import heading_unit, without_unit
from clausecheck.extractors.rules.syntax.words import Words, heading_words
from clausecheck.reasoning.rules import Source

_UNMATCHED_MARK = re.compile(r"(?<=\d)[a-g](?:, ?[a-g]){0,5}$")
"""The "b" of "250b", where no footnote was found for it. It becomes a term."""
_CODE_LENGTH = 40
"""A row heading this short with no word in it is a code, which needs its column's name."""


@dataclass
class TableText:
    """A table's parts, each with the key of its excerpt."""

    table: Table
    source: Source
    cells: dict[int, Cell] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)
    notes: dict[int, Footnote] = field(default_factory=dict)


def table_excerpts(
    table: Table, excepted: bool, excerpts: dict[int, Excerpt], first_key: int
) -> TableText:
    """Add the table's excerpts, under keys from `first_key` on."""
    headings = (*heading_texts(table.headings), f"{table.number} {table.caption}".strip())
    source = source_at(
        table.place, table.number or table.section, headings[-1] or "Table", headings
    )
    text, standing = TableText(table, source), Standing.EXCEPTION if excepted else Standing.TEXT

    def add(words: Words, where: Source, previous: int | None = None) -> int:
        key = first_key + len(excerpts)
        excerpts[key] = Excerpt(words, where, standing, previous=previous)
        return key

    for cell in _with_label_columns(_with_gradient_column(table)):
        words = _cell_words(table, cell)
        if words.amounts and len(words.stems) <= MAX_WORDS:
            text.cells[
                add(
                    words,
                    source_at(
                        cell.place if cell.place.page else table.place,
                        source.section,
                        words.text,
                        headings,
                    ),
                )
            ] = cell
            for label in (*cell.row_headings, *cell.column_headings):
                if label not in text.labels and (said := Words.of(label)).amounts:
                    text.labels[label] = add(said, source)
    for note in table.footnotes:
        key = None
        for said in map(Words.of, split_sentences(note.text)):
            if 0 < len(said.stems) <= MAX_WORDS:
                where = source_at(
                    note.place if note.place.page else table.place,
                    source.section,
                    said.text,
                    headings,
                )
                key = add(said, replace(where, label=note.mark), key)
                text.notes[key] = note
    return text


def opens_row_with_gradient(table: Table, cell: Cell) -> bool:
    """Whether the cell is one that was made from a row's heading."""
    return bool(table.stub_headings) and cell.column_headings == table.stub_headings


def _with_gradient_column(table: Table) -> Table:
    """A first column headed "Maximum gradient" holds limits, and so each row is an option."""
    stub = heading_words(" ".join(table.stub_headings))
    if len(table.stub_headings) != 1 or not (
        stub.has(ATTRIBUTES["slope"]) and stub.has(DISTANT["<="])
    ):
        return table
    cells: dict[tuple[int, int], Cell] = {}
    for cell in table.cells:
        label = Words.of(" ".join(cell.row_headings))
        is_value = [amount.span for amount in label.amounts] == [label.whole]
        moved = replace(cell, column=cell.column + 1)
        if is_value:
            moved = replace(moved, row_headings=())
            first = replace(moved, text=label.text, column=0, column_headings=table.stub_headings)
            cells.setdefault((cell.row, 0), first)
        cells[cell.row, moved.column] = moved
    return replace(table, cells=tuple(cells.values()))


def _with_label_columns(table: Table) -> Iterator[Cell]:
    """The cells, with the words-only columns on their left among their row headings."""
    cells = [
        c for c in table.cells if not _is_just(" ".join(c.column_headings), HEADINGS["serial"])
    ]
    numeric = {
        cell.column for cell in cells if re.match(r"\W*(?:\w+\W+){0,3}?\D{0,3}\d", cell.text)
    }
    labels = defaultdict(list)
    for cell in cells:
        if cell.column < min(numeric, default=0) or _is_remark(cell):
            labels[cell.row].append(cell.text)
    for cell in cells:
        is_value = cell.column >= min(numeric, default=0) and not _is_remark(cell)
        if is_value and (cell.row_headings or cell.column_headings):
            named = [
                _named(text, table.stub_headings[i : i + 1])
                for i, text in enumerate(cell.row_headings)
            ]
            yield replace(
                cell, row_headings=tuple(dict.fromkeys(filter(None, (*named, *labels[cell.row]))))
            )


def _is_remark(cell: Cell) -> bool:
    """ "New buildings only", under "Remarks", narrows its row. One with a size is a limit."""
    under = any(_is_just(heading, HEADINGS["remarks"]) for heading in cell.column_headings)
    return under and not Words.of(cell.text).amounts


def _is_just(heading: str, phrases: Phrases) -> bool:
    words = heading_words(heading)
    return words.phrase(words.whole) in phrases


def _named(label: str, stub: tuple[str, ...]) -> str:
    """ "5" under "Climate zone" is "Climate zone 5"."""
    if stub and label.rstrip(".").isdigit() and _is_just(stub[0], HEADINGS["serial"]):
        return ""
    words = Words.of(label)
    is_code = len(label) <= _CODE_LENGTH and not re.search(r"(?!and\b)\b[A-Za-z]{4}", label)
    needs_name = (
        is_code or label[:1].isdigit() or (bool(words.amounts) and words.amounts[0].span.start <= 3)
    )
    if (
        not stub
        or not needs_name
        or not label
        or words.has(KIND_WORDS["space"].types, words.whole[:1])
    ):
        return label
    unit = heading_unit(stub[0])
    bare = unit and label[-1].isdigit()
    return f"{without_unit(stub[0])} {label}{f' {unit}' if bare else ''}".strip()


def _cell_words(table: Table, cell: Cell) -> Words:
    headings = (*reversed(cell.column_headings), *reversed(cell.row_headings), table.caption)
    unit = next(filter(None, map(heading_unit, headings)), BARE)
    text = _UNMATCHED_MARK.sub(r" (note \g<0>)", cell.text)
    parts = (", ".join(cell.row_headings), ", ".join(cell.column_headings), text)
    return Words.of(" | ".join(part.replace("|", "/") for part in parts), unit)
