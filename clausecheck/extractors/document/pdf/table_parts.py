"""Signs of a table in a row of text, and the notes under one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from clausecheck.extractors.document.numbering import caption, list_label, section_number
from clausecheck.extractors.document.sentences import ends_sentence
from clausecheck.extractors.document.sheets import (
    PROSE_WORDS,
    SMALL,
    Rect,
    Span,
    joined,
    rows_of,
)
from clausecheck.extractors.document.tables.notes import opens_table_note
from clausecheck.extractors.document.tables.values import is_value

CELL_GAP = 1.2  # ems
NOTE_REACH = 2.2


@dataclass(slots=True)
class Region:
    rect: Rect
    spans: list[Span]
    caption: list[Span]
    is_table: bool
    notes: list[Span] = field(default_factory=list)
    labels: list[Span] = field(default_factory=list)

    @property
    def caption_text(self) -> str:
        return " ".join(joined(row).text for row in rows_of(self.caption))


def cells_of(row: Sequence[Span]) -> list[list[Span]]:
    """A row's spans, grouped where no wide gap parts them. A list label goes with its text."""
    cells = [[row[0]]]
    for before, span in pairwise(row):
        is_item = len(cells[-1]) == 1 and is_label(before.text) and not is_value(span.text)
        if is_item or span.left - before.right < CELL_GAP * span.size:
            cells[-1].append(span)
        else:
            cells.append([span])
    return cells


def is_label(text: str) -> bool:
    return " " not in text and bool(list_label(text) or opens_table_note(text))


def is_prose(spans: Sequence[Span], body_size: float) -> bool:
    """Whether most of the text is in long lines of body type."""
    long = [s for s in spans if s.words >= PROSE_WORDS and s.size > SMALL * body_size]
    return sum(len(span.text) for span in long) > 0.6 * sum(len(span.text) for span in spans)


def opens_section(row: list[Span]) -> bool:
    line = joined(row[:2])
    number = section_number(line.text)
    return number is not None and not number.is_plain and line.words > PROSE_WORDS


def note_rows(rows: Sequence[list[Span]], top: float, body_size: float) -> list[list[Span]]:
    """The rows just below a table that are its notes."""
    notes: list[list[Span]] = []
    for row in rows:
        line = joined(row)
        number = section_number(line.text)
        if (
            line.top - top > NOTE_REACH * body_size
            or caption(line.text)
            or (number and not number.is_plain)
        ):
            break
        is_small = line.size < SMALL * body_size
        is_marked = opens_table_note(line.text) and not re.match(r"\(?\w{1,2}[.)] ", line.text)
        is_listed = bool(list_label(line.text)) and any(_is_heading_of_notes(n) for n in notes[:2])
        is_wrapped = (
            bool(notes)
            and line.top - top < 0.45 * line.size
            and not ends_sentence(notes[-1][-1].text)
        )
        if not (
            is_small
            or is_wrapped
            or ((is_marked or is_listed) and not _is_after_small(notes, body_size))
        ):
            break
        notes.append(row)
        top = line.bottom
    return notes


def _is_heading_of_notes(row: list[Span]) -> bool:
    return bool(re.match(r"(?i:notes?\b.*:$|notes$|for SI)", joined(row).text))


def _is_after_small(notes: list[list[Span]], body_size: float) -> bool:
    return bool(notes) and notes[-1][-1].size < SMALL * body_size
