"""Find the caption of a table or figure."""

from collections.abc import Sequence

from clausecheck.extractors.document.numbering import caption
from clausecheck.extractors.document.pdf.table_parts import cells_of
from clausecheck.extractors.document.sentences import ends_sentence, is_cut_short
from clausecheck.extractors.document.sheets import (
    Rect,
    Span,
    bounds,
    joined,
    overlap,
    rows_of,
)

CAPTION_REACH = 2.6  # ems
CAPTION_OUTDENT = 100.0  # points from a caption at the margin to a centred table
MOST_CAPTION_ROWS = 4


def find_caption(rect: Rect, spans: Sequence[Span]) -> list[Span]:
    """The caption at the head of a panel or just above it, or else at its foot."""
    beside = [
        span
        for span in spans
        if overlap(span, rect) > 0
        or (0 <= rect.left - span.right < CAPTION_OUTDENT and caption(span.text))
    ]
    rows = rows_of(beside)
    for position, row in enumerate(rows):
        line = joined(row)
        found = caption(line.text)
        if not found or _is_mention(line, rows[position - 1] if position else None):
            continue
        titled = caption_rows(rows[position:], rect.top if line.bottom < rect.top + 2 else None)
        extent, reach = bounds([span for row in titled for span in row]), CAPTION_REACH * line.size
        is_above = rect.top - reach < extent.bottom and extent.top < rect.top + reach
        is_below = rect.bottom - 2 * reach < extent.bottom and extent.top < rect.bottom + reach
        if is_above or (is_below and (not found.is_table or extent.top < rect.bottom - 2)):
            return [span for row in titled for span in row]
    return []


def _is_mention(line: Span, above: list[Span] | None) -> bool:
    """Whether "Table 1" begins this line only because a sentence was wrapped there."""
    return (
        above is not None
        and not line.bold
        and line.top - above[0].bottom < 0.5 * line.size
        and (is_cut_short(above[-1].text) or ends_sentence(line.text))
    )


def caption_rows(rows: Sequence[list[Span]], limit: float | None) -> list[list[Span]]:
    """The first of the rows, and those that carry on its title. `limit` is the table's top rule."""
    titled = [rows[0]]
    for row in rows[1:MOST_CAPTION_ROWS]:
        last, line = titled[-1][-1], joined(row)
        found = caption(joined(titled[-1]).text)
        is_bare = found is not None and not found.title
        is_alike = abs(line.size - last.size) < 0.3 and (line.is_bold or not last.is_bold)
        gap = (line.top - last.bottom) / line.size
        if limit is not None:
            goes_on = line.bottom < limit + 2 and gap < 1.5
        else:
            goes_on = (is_alike and gap < 0.4) or (is_bare and gap < 1.2)
        if not goes_on or len(cells_of(row)) > 1 or caption(line.text):
            break
        titled.append(row)
    return titled
