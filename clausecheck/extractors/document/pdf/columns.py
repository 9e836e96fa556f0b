"""Put a sheet's text in reading order."""

from collections.abc import Sequence
from itertools import pairwise

from clausecheck.extractors.document.numbering import caption, opens_item, section_number
from clausecheck.extractors.document.pdf.sheets import (
    LARGE,
    PROSE_WORDS,
    SMALL,
    Rect,
    Span,
    bounds,
    joined,
    rows_of,
)
from clausecheck.extractors.document.pdf.table_parts import cells_of
from clausecheck.extractors.document.sentences import ends_clause

NARROWEST_COLUMN = 10.0  # ems
NARROWEST_GUTTER = 0.6
FULL_LINE = 0.6  # of the column's width
MOST_COLUMNS = 4


def take_margin_notes(spans: list[Span], body_size: float) -> tuple[list[Span], list[Span]]:
    """The main text, and the short lines that stand beside it."""
    prose = [span for span in spans if span.words >= PROSE_WORDS and span.size > SMALL * body_size]
    if not prose:
        return spans, []
    left, _, right, _ = bounds(prose).grown(body_size / 2)
    notes: list[Span] = []
    for side in ([s for s in spans if s.right < left], [s for s in spans if s.left > right]):
        side = [
            s
            for s in side
            if not (opens_item(s.text) or section_number(s.text)) or s.size < 0.8 * body_size
        ]
        beside = [s for s in side if any(p.top < s.bottom and s.top < p.bottom for p in prose)]
        small = [span for span in side if span.size < SMALL * body_size]
        if small and (beside or not any(caption(span.text) for span in spans)):
            is_table = len(beside) < len(side) / 3 and any(
                s.size < SMALL * body_size and left < s.left < right for s in spans
            )
            notes += [] if is_table else small
        elif len(beside) > len(side) / 2 and side[0].left > right and _is_ragged(side, spans):
            notes += side
    return [span for span in spans if span not in notes], notes


def _is_ragged(side: list[Span], spans: list[Span]) -> bool:
    """A few words in a narrow strip, unlike a column of text or of values."""
    main = bounds([span for span in spans if span not in side])
    return bounds(side).width < main.width / 3 and not any(s.text[0].isdigit() for s in side)


def split_columns(
    spans: list[Span], blocks: Sequence[Rect], body_size: float, most: int = MOST_COLUMNS
) -> list[tuple[list[Span], int]]:
    """The runs of text in reading order, each with its column's number, or -1 at full width.

    `blocks` are tables and figures; one that crosses the gutter ends the columns above it.
    """
    gutter = _find_gutter(spans, body_size) if most > 1 and len(spans) > 3 else None
    if gutter is None:
        return [(spans, -1)] if spans else []
    runs: list[tuple[list[Span], int]] = []
    for band, is_crossed in _bands(spans, blocks, gutter):
        for part in [band] if is_crossed else _cut_at_headings(band, gutter, body_size):
            left = [span for span in part if span.left < gutter]
            right = [span for span in part if span.left >= gutter]
            if is_crossed or _is_tabular(part, gutter):
                if runs and runs[-1][1] == -1:
                    runs[-1][0].extend(part)
                else:
                    runs.append((part, -1))
            else:
                runs += [(left, 0)] if left else []
                inner = split_columns(right, blocks, body_size, most - 1)
                runs += [(run, max(column, 0) + 1) for run, column in inner]
    return runs


def _find_gutter(spans: list[Span], body_size: float) -> float | None:
    extent = bounds(spans)
    narrowest = NARROWEST_COLUMN * body_size
    first_end = min((span.right for span in spans if span.words > 2), default=extent.right)
    starts = {
        span.left // 2 * 2
        for span in spans
        if max(extent.left + narrowest, first_end) < span.left < extent.right - narrowest
    }
    best, best_score = None, 0
    for x in sorted(starts):
        gutter = x - NARROWEST_GUTTER * body_size / 2
        share = (x - extent.left) / extent.width
        if not 0.22 < share < 0.62:
            continue
        bands = (band for band, is_crossed in _bands(spans, (), gutter) if not is_crossed)
        score = sum(_column_score(band, gutter, extent) for band in bands)
        if score > best_score:
            best, best_score = gutter, score
    return best


def _bands(
    spans: list[Span], blocks: Sequence[Rect], gutter: float
) -> list[tuple[list[Span], bool]]:
    """The text from the top down, in stretches that cross the gutter and stretches that do not."""
    walls = sorted(
        block.top for block in blocks if block.left < gutter - 20 < gutter + 20 < block.right
    )
    bands: list[tuple[list[Span], bool]] = []
    for row in rows_of(spans):
        is_crossed = any(span.left < gutter < span.right for span in row)
        is_walled = False
        while walls and walls[0] < row[0].top:
            is_walled = walls.pop(0) is not None
        # The short last line of a full-width paragraph belongs to it.
        if bands and bands[-1][1] and row[-1].right < gutter and not is_walled:
            last = bands[-1][0][-1]
            is_crossed = row[0].top - last.bottom < 0.45 * last.size and row[0].size == last.size
        if bands and bands[-1][1] == is_crossed and not is_walled:
            bands[-1][0].extend(row)
        else:
            bands.append((list(row), is_crossed))
    return bands


def _column_score(band: list[Span], gutter: float, extent: Rect) -> int:
    """The number of full lines, if both sides have some."""
    counts = []
    for side, width in (
        ([span for span in band if span.left < gutter], gutter - extent.left),
        (
            [span for span in band if span.left >= gutter],
            min(extent.right - gutter, gutter - extent.left),
        ),
    ):
        lines = [joined(cell) for row in rows_of(side) for cell in _stretches(row)]
        counts.append(sum(s.words > 3 and s.right - s.left > FULL_LINE * width for s in lines))
    return sum(counts) if min(counts) > 0 and sum(counts) > 2 else 0


def _stretches(row: list[Span]) -> list[list[Span]]:
    """Cells, but a justified line with its equal gaps is one."""
    gaps = [b.left - a.right for a, b in pairwise(row[1:])]
    is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < 1
    return [row] if is_justified else cells_of(row)


def _cut_at_headings(band: list[Span], gutter: float, body_size: float) -> list[list[Span]]:
    """Cut where a large heading, or a table, has the page's whole width to itself."""
    rows = rows_of(band)
    parts: list[list[Span]] = [[]]
    for position, row in enumerate(rows):
        line = joined(row)
        clear = line.top - max((span.bottom for span in parts[-1]), default=line.top)
        right = [span for span in parts[-1] if span.left >= gutter]
        is_heading = (
            line.size > LARGE * body_size
            and line.right < gutter
            and clear > body_size
            and bool(right)
            and ends_clause(right[-1].text)
            and not any(
                s.left >= gutter and s.top < line.bottom + 0.3 * body_size
                for r in rows[position + 1 :][:2]
                for s in r
            )
        )
        ends_table = (
            clear > 0.8 * body_size
            and _is_tabular(parts[-1], gutter)
            and not _is_tabular(row, gutter)
        )
        starts_table = (
            clear > 0.8 * body_size
            and caption(line.text)
            and _is_tabular([s for r in rows[position : position + 6] for s in r], gutter)
        )
        if is_heading or ends_table or starts_table:
            parts.append([])
        parts[-1] += row
    return parts


def _is_tabular(spans: list[Span], gutter: float) -> bool:
    """Whether short cells stand level with one another on both sides of the gutter."""
    rows = rows_of(spans)
    paired = [row for row in rows if row[0].left < gutter < row[-1].left]
    short = [
        r
        for r in paired
        if all(joined(cell).words < 5 for cell in cells_of(r)[1:]) and len(cells_of(r)) > 2
    ]
    return bool(short) and len(short) >= 0.5 * len(rows)
