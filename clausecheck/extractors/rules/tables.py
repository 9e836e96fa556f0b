"""Tables: a cell is a sentence under its headings, and a row is one alternative."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from clausecheck.extractors.document.provisions import Cell, Footnote, Standing, Table
from clausecheck.extractors.rules.amounts import BARE, heading_unit, without_unit
from clausecheck.extractors.rules.bindings import bind_as_condition
from clausecheck.extractors.rules.code import Code
from clausecheck.extractors.rules.demands import (
    complete_cases,
    join_options,
    limit_drafts,
    rival_groups,
)
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.exceptions import reliefs, relieve
from clausecheck.extractors.rules.lexicon import JOINTS, PLAIN
from clausecheck.extractors.rules.outline import fragment_asides
from clausecheck.extractors.rules.passages import MAX_WORDS, heading_texts, source_at
from clausecheck.extractors.rules.sentences import Excerpt, Sentence
from clausecheck.extractors.rules.terms import TermReader, fragment_condition
from clausecheck.extractors.rules.words import Words
from clausecheck.reasoning.clauses import Node, Term, all_of, any_of
from clausecheck.reasoning.rules import ScopeLink, Source

_SENTENCE_END = re.compile(r"(?<=[a-z)\d]\.)\s+(?=[A-Z])")
_CODE, _COMMA = r"(?:[A-Z]{1,3}|\d{1,2}[A-Za-z]?)(?:-\d)?", r",? (?:and|or) |, ?"
_CODES = re.compile(
    rf"(?P<name>[A-Za-z]{{4,20}} (?:[A-Za-z]{{4,20}} )?)?(?P<codes>{_CODE}(?:(?:{_COMMA}){_CODE}){{1,20}})"
)
_CODE_LENGTH = 40
"""A row heading this short with a digit or in capitals is a code, which needs its column's name."""


@dataclass
class TableText:
    """A table's parts, each with the key of its excerpt."""

    table: Table
    source: Source
    cells: dict[int, Cell] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)
    notes: dict[int, Footnote] = field(default_factory=dict)


def table_excerpts(
    table: Table, standing: Standing, excerpts: dict[int, Excerpt], first_key: int
) -> TableText:
    """Add the table's excerpts, under keys from `first_key` on."""
    headings = (*heading_texts(table.headings), f"{table.number} {table.caption}".strip())
    source = source_at(
        table.place, table.number or table.section, headings[-1] or "Table", headings
    )
    text = TableText(table, source)

    def add(words: Words, where: Source, previous: int | None = None) -> int:
        key = first_key + len(excerpts)
        excerpts[key] = Excerpt(words, where, standing, previous=previous)
        return key

    for cell in _with_label_columns(table):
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
        for said in map(Words.of, _SENTENCE_END.split(note.text)):
            if 0 < len(said.stems) <= MAX_WORDS:
                where = source_at(
                    note.place if note.place.page else table.place,
                    source.section,
                    said.text,
                    headings,
                    label=note.mark,
                )
                key = add(said, where, key)
                text.notes[key] = note
    return text


def _with_label_columns(table: Table) -> Iterator[Cell]:
    """The cells, with the words-only columns on their left among their row headings."""
    numeric = {
        cell.column for cell in table.cells if re.match(r"\W*(?:\w+\W+){0,3}?\D{0,3}\d", cell.text)
    }
    labels = defaultdict(list)
    for cell in table.cells:
        if cell.column < min(numeric, default=0):
            labels[cell.row].append(cell.text)
    for cell in table.cells:
        if cell.column >= min(numeric, default=0):
            named = [
                _named(text, table.stub_headings[i : i + 1])
                for i, text in enumerate(cell.row_headings)
            ]
            yield replace(
                cell, row_headings=tuple(dict.fromkeys(filter(None, (*named, *labels[cell.row]))))
            )


def _named(label: str, stub: tuple[str, ...]) -> str:
    """ "5" under "Climate zone" is "Climate zone 5"."""
    words = Words.of(label)
    is_code = len(label) <= _CODE_LENGTH and not re.search(r"(?!and\b)\b[A-Za-z]{4}", label)
    needs_name = (
        is_code or label[:1].isdigit() or (bool(words.amounts) and words.amounts[0].span.start <= 3)
    )
    if not stub or not needs_name or not label:
        return label
    unit = heading_unit(stub[0])
    bare = unit and label[-1].isdigit()
    return f"{without_unit(stub[0])} {label}{f' {unit}' if bare else ''}".strip()


def _cell_words(table: Table, cell: Cell) -> Words:
    headings = (*reversed(cell.column_headings), *reversed(cell.row_headings), table.caption)
    unit = next(filter(None, map(heading_unit, headings)), BARE)
    parts = (", ".join(cell.row_headings), ", ".join(cell.column_headings), cell.text)
    return Words.of(" | ".join(part.replace("|", "/") for part in parts), unit)


def table_drafts(code: Code, text: TableText, sentences: dict[int, Sentence]) -> list[Draft]:
    by_cell: dict[Cell, list[Draft]] = {}
    labels = {label: sentences[key] for label, key in text.labels.items()}
    for key, cell in text.cells.items():
        by_cell[cell] = join_options(sentences[key], limit_drafts(sentences[key], code.bind))
        for draft in by_cell[cell]:
            cases = [
                _label_condition(label, draft, labels)
                for label in (*cell.row_headings, *cell.column_headings)
            ]
            draft.own = all_of((*cases, draft.own))
            draft.row = cell.row
    drafts = [draft for found in by_cell.values() for draft in found]
    for rivals in rival_groups(drafts):
        complete_cases(rivals)
    _mark_alternatives(text, by_cell)
    return drafts + [
        draft
        for key, note in text.notes.items()
        for draft in _note_drafts(code, text, note, sentences[key], labels)
    ]


def _label_condition(label: str, draft: Draft, labels: dict[str, Sentence]) -> Node | None:
    if label not in labels:
        return _plain_label_condition(label, draft.subject_kind, draft.measure)
    sentence = labels[label]
    reader = TermReader(
        sentence.words,
        draft.subject_kind,
        draft.measure,
        bind_as_condition(sentence),
        also=PLAIN["table"],
    )
    return fragment_condition(reader, sentence.words.whole, fragment_asides(sentence.words))


@lru_cache(maxsize=4096)
def _plain_label_condition(label: str, kind: str, measure: str | None) -> Node | None:
    if codes := _CODES.fullmatch(label):
        return any_of(
            Term(f"{codes['name'] or ''}{code}") for code in re.split(_COMMA, codes["codes"])
        )
    words = Words.of(without_unit(label))
    reader = TermReader(words, kind, measure, also=PLAIN["table"])
    return fragment_condition(reader, words.whole, fragment_asides(words))


def _mark_alternatives(text: TableText, by_cell: dict[Cell, list[Draft]]) -> None:
    """Rows that bound the same measures under different headings are alternatives."""
    drafts = [draft for found in by_cell.values() for draft in found if draft.own]
    measures = defaultdict(set)
    for draft in drafts:
        measures[draft.row, draft.kind].add(draft.measure or "")
    families: dict[str, str] = {}
    for found in measures.values():
        name = next((families[m] for m in sorted(found) if m in families), min(found))
        families.update({measure: families.get(measure, name) for measure in found})
    for draft in drafts:
        draft.alternatives = (
            f"{text.source.section}@{text.table.position} {families[draft.measure or '']}"
        )


def _note_drafts(
    code: Code, text: TableText, note: Footnote, sentence: Sentence, labels: dict[str, Sentence]
) -> list[Draft]:
    """A note's own limits hold for the rows that carry its mark."""
    drafts = join_options(sentence, limit_drafts(sentence, code.bind))
    rows = {cell.row: cell.row_headings for cell in text.cells.values()}
    marked = [rows[row] for row in note.rows if row in rows]
    for draft in drafts if 0 < len(marked) < len(rows) else ():
        cases = [all_of(_label_condition(label, draft, labels) for label in row) for row in marked]
        draft.own = all_of((None if None in cases else any_of(cases), draft.own))
    return drafts


def apply_notes(code: Code, text: TableText, sentences: dict[int, Sentence]) -> None:
    """A note relaxes the cells that carry its mark, or, if it is not understood, holds them open."""
    cells = {sentences[key]: cell for key, cell in text.cells.items()}
    drafts = [draft for draft in code.under(text.source.section) if draft.sentence in cells]
    for key, note in text.notes.items():
        sentence = sentences[key]
        marked = [d for d in drafts if not note.mark or note.mark in cells[d.sentence].marks]
        found = list(reliefs(code, sentence))
        for relief in found:
            relieve(code, relief, marked)
        explains = sentence.words.amounts or sentence.words.has(
            JOINTS["measuring"] | JOINTS["remarking"] | PLAIN["explaining"]
        )
        if note.mark and not found and not explains and sentence.previous is None:
            link = ScopeLink("footnote", text.source.section, note.text)
            for draft in marked:
                draft.exempt(Term(f"relieved by note {note.mark} to {text.source.section}"), link)
