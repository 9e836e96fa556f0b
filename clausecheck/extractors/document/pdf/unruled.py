"""Find the tables that only their alignment marks out, in a run of lines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clausecheck.extractors.document.numbering import caption, list_label, section_number
from clausecheck.extractors.document.pdf.captions import caption_rows
from clausecheck.extractors.document.pdf.table_parts import (
    Region,
    cells_of,
    note_rows,
)
from clausecheck.extractors.document.sentences import is_cut_short
from clausecheck.extractors.document.sheets import (
    LARGE,
    PROSE_WORDS,
    Span,
    bounds,
    joined,
    rows_of,
)
from clausecheck.extractors.document.tables.notes import opens_table_note
from clausecheck.extractors.document.tables.values import is_value

WIDEST_ROW_GAP = 2.8  # ems
FEWEST_ROWS = 3  # without a caption


def with_tables(
    rows: Sequence[list[Span]], body_size: float, continues_table: bool
) -> Iterator[list[Span] | Region]:
    """The rows, with a region in place of those that make a table."""
    position = 0
    while position < len(rows):
        row = rows[position]
        found = caption(joined(row).text) if row[0].text[0] in "TD" else None
        is_titled = found is not None and not (
            position and is_cut_short(rows[position - 1][-1].text) and not row[0].bold
        )
        titled = caption_rows(rows[position:], None) if is_titled else []
        start = position + len(titled)
        body = _table_rows(rows[start:], body_size) if titled or len(row) > 1 else []
        if not _is_table(body, bool(titled) or (continues_table and not position)):
            yield row
            position += 1
            continue
        end = start + len(body)
        spans = [span for row in body for span in row]
        notes = note_rows(rows[end:], bounds(spans).bottom, body_size)
        title = [span for row in titled for span in row]
        yield Region(bounds(spans + title), spans, title, True, [s for row in notes for s in row])
        position = end + len(notes)


def further_rows(region: Region, below: Sequence[list[Span]], body_size: float) -> list[Span]:
    """The rows under a table's last rule or shading that are still its own."""
    own = [row for row in rows_of(region.spans) if _gaps(row)][-1:]
    if not own or not below or below[0][0].top - region.rect.bottom > below[0][0].size:
        return []
    rows = _table_rows([*own, *below], body_size)[1:]
    is_aligned = all(
        region.rect.grown(2).left < row[0].left and row[-1].right < region.rect.right + 2
        for row in rows
    )
    return [span for row in rows for span in row] if is_aligned and any(map(_gaps, rows)) else []


def _gaps(row: list[Span]) -> list[tuple[float, float]]:
    """The gaps between cells; none in a numbered paragraph or a loosely justified line."""
    cells = [joined(cell) for cell in cells_of(row)]
    if len(cells) > 1 and cells[0].words == 1 and section_number(cells[0].text):
        has_more = len(cells) > 2 and is_value(cells[-1].text)
        if not (is_value(cells[1].text) or has_more):
            del cells[0]
    gaps = [(a.right, b.left) for a, b in pairwise(cells)]
    widths = [b - a for a, b in gaps]
    is_justified = (
        len(gaps) > 1 and max(widths) - min(widths) < 0.5 and any(c.text.islower() for c in cells)
    )
    return [] if is_justified else gaps


def _table_rows(rows: Sequence[list[Span]], body_size: float) -> list[list[Span]]:
    body: list[list[Span]] = []
    gaps: list[tuple[float, float]] = []
    end = 0
    for row in rows:
        line, own = joined(row), _gaps(row)
        spacing = (line.top - body[-1][0].bottom) / line.size if body else 0
        if spacing > WIDEST_ROW_GAP or caption(line.text) or line.size > LARGE * body_size:
            break
        if not own:
            number = section_number(line.text)
            crosses = any(line.left < a and b + line.size < line.right for a, b in gaps)
            is_prose = line.words > PROSE_WORDS and (crosses or not gaps)
            is_note = opens_table_note(line.text) and end > 0 and line.words > 2
            if (
                is_prose
                or is_note
                or (number and number.end < len(line.text) and (line.bold or not number.is_plain))
                or len(body) - end > 8
            ):
                break
        body.append(row)
        gaps = own or gaps
        if own or (end == len(body) - 1 > 0 and spacing < 0.45):
            end = len(body)
    return body[:end]


def _is_table(rows: list[list[Span]], is_expected: bool) -> bool:
    divided = [(row, gaps) for row in rows if (gaps := _gaps(row))]
    if is_expected:
        return bool(divided) and (len(divided) > 1 or is_value(divided[0][0][-1].text))
    if len(divided) < FEWEST_ROWS or not _gaps(rows[0]):
        return False
    aligned = sum(
        any(min(b, d) > max(a, c) for a, b in above for c, d in below)
        for (_, above), (_, below) in pairwise(divided)
    )
    valued = sum(any(is_value(span.text) for span in row[1:]) for row, _ in divided)
    listed = sum(bool(list_label(joined(row).text)) for row, _ in divided)
    return aligned >= 0.8 * (len(divided) - 1) and valued >= len(divided) / 2 > listed
