"""Put a sheet's text in reading order."""

from collections.abc import Sequence
from itertools import pairwise

from clausecheck.extractors.document.numbering import caption, opens_item, section_number
from clausecheck.extractors.document.pdf.table_parts import cells_of, opens_section
from clausecheck.extractors.document.sentences import OBLIGATION, ends_clause
from clausecheck.extractors.document.sheets import (
    LARGE,
    PROSE_WORDS,
    SMALL,
    Rect,
    Span,
    bounds,
    joined,
    rows_of,
)
from clausecheck.extractors.document.tables.values import is_value

NARROWEST_COLUMN = 10.0  # ems
NARROWEST_GUTTER = 0.6
FULL_LINE = 0.6  # of the column's width
MOST_COLUMNS = 4
WIDEST_MARGIN = 0.45  # of the main text's width
TINY = 0.75  # of the body size


def take_margin_notes(spans: list[Span], body_size: float) -> tuple[list[Span], list[Span]]:
    """The main text, and the short lines that stand beside it."""
    prose = [span for span in spans if span.words >= PROSE_WORDS and span.size > SMALL * body_size]
    if not prose:
        return spans, []
    main = bounds(prose).grown(body_size / 2)
    has_small_print = any(
        span.size < SMALL * body_size and main.left < span.left < main.right for span in spans
    )
    notes: set[Span] = set()
    for side in (
        [s for s in spans if s.right < main.left],
        [s for s in spans if s.left > main.right],
    ):
        if not side or bounds(side).width > WIDEST_MARGIN * main.width:
            continue
        side = [span for span in side if span.size < TINY * body_size or not _is_numbering(span)]
        beside = [s for s in side if any(p.top < s.bottom and s.top < p.bottom for p in prose)]
        small = [span for span in side if span.size < SMALL * body_size]
        is_table = len(beside) < len(side) / 3 and has_small_print
        if small:
            notes.update(s for s in small if not is_table or s.size < TINY * body_size)
        elif len(beside) > len(side) / 2 and not any(is_value(span.text) for span in side):
            notes.update(span for span in side if span.left > main.right + body_size / 2)
    return [span for span in spans if span not in notes], [span for span in spans if span in notes]


def _is_numbering(span: Span) -> bool:
    return opens_item(span.text) or section_number(span.text) is not None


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
        if max(extent.left + narrowest, first_end) < span.left < extent.right - narrowest / 2
    }
    best, best_score = None, 0
    for x in sorted(starts):
        gutter = x - NARROWEST_GUTTER * body_size / 2
        share = (x - extent.left) / extent.width
        if not 0.22 < share < 0.8:
            continue
        bands = [band for band, is_crossed in _bands(spans, (), gutter) if not is_crossed]
        score = (
            sum(_column_score(band, gutter, extent) for band in bands)
            if share < 0.62 and x < extent.right - narrowest
            else 0
        )
        score = score or sum(_are_ragged_columns(band, gutter) for band in bands)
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
    """The number of full lines, if both sides have some or one has numbered paragraphs."""
    left_width = gutter - extent.left
    sides = (
        ([span for span in band if span.left < gutter], left_width),
        ([span for span in band if span.left >= gutter], min(extent.right - gutter, left_width)),
    )
    counts, is_numbered = [], False
    for side, width in sides:
        rows = rows_of(side)
        lines = [joined(cell) for row in rows for cell in _stretches(row)]
        counts.append(sum(s.words > 3 and s.right - s.left > FULL_LINE * width for s in lines))
        is_numbered |= counts[-1] > 5 and any(map(opens_section, rows))
    is_halved = left_width / extent.width > 0.4 and all(side for side, _ in sides)
    return sum(counts) if sum(counts) > 2 and (min(counts) or (is_numbered and is_halved)) else 0


def _are_ragged_columns(band: list[Span], gutter: float) -> bool:
    """Whether each side has requirements of its own, running on from line to line."""
    sides = [s for s in band if s.left < gutter], [s for s in band if s.left >= gutter]
    for side in sides:
        if not any(OBLIGATION.search(span.text) for span in side):
            return False
        rows = rows_of(side)
        lines = [joined(row).text for row in rows]
        runs_on = any(not ends_clause(a) and not b[0].isupper() for a, b in pairwise(lines))
        if not runs_on or not any(map(ends_clause, lines)) or any(len(row) > 2 for row in rows):
            return False
    return True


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
    paired = [cells_of(row) for row in rows if row[0].left < gutter < row[-1].left]
    short = [
        cells
        for cells in paired
        if len(cells) > 2 and all(joined(cell).words < PROSE_WORDS for cell in cells[1:])
    ]
    return bool(short) and len(short) >= len(rows) / 2 and not any(map(opens_section, rows))
