"""Find the tables and figures that are marked out by rules and drawings."""

from collections import Counter
from itertools import pairwise

from clausecheck.extractors.document.numbering import Caption, caption, section_number
from clausecheck.extractors.document.pdf.captions import find_caption
from clausecheck.extractors.document.pdf.stacks import SAME_EXTENT, SMALLEST_PANEL, with_stacks
from clausecheck.extractors.document.pdf.table_parts import (
    Region,
    is_label,
    is_prose,
    note_rows,
    opens_section,
)
from clausecheck.extractors.document.pdf.unruled import further_rows
from clausecheck.extractors.document.sentences import OBLIGATION
from clausecheck.extractors.document.sheets import (
    PROSE_WORDS,
    SMALL,
    Rect,
    Sheet,
    Span,
    bounds,
    joined,
    overlap,
    rows_of,
)
from clausecheck.extractors.document.tables.values import is_value

LABEL_REACH = 2.0  # ems
MOST_ART = 0.2  # of a table's area
SMALLEST_SKETCH = 24.0  # points
SKETCH_REACH = 4.0


def take_regions(sheet: Sheet, body_size: float) -> list[Region]:
    """The sheet's ruled tables and its figures, whose text is taken out of it."""
    regions: list[Region] = []
    panels = [
        p for p in sheet.panels if p.width > SMALLEST_PANEL[0] and p.height > SMALLEST_PANEL[1]
    ]
    panels = [part for panel in panels for part in _one_figure_each(panel, sheet)]
    for rect in with_stacks(panels, sheet, body_size):
        titled = find_caption(rect, sheet.spans)
        title = caption(joined(rows_of(titled)[0]).text) if titled else None
        others = [span for span in sheet.spans if span not in titled]
        inside = list(filter(rect.grown(1).holds_centre, others))
        is_table = _classify(rect, inside, title, sheet, body_size)
        if is_table is None:
            continue
        region = Region(bounds([rect, *titled]), inside, titled, is_table)
        rest = [span for span in others if not rect.grown(1).holds_centre(span)]
        if is_table:
            _complete_table(region, rest, sheet, body_size)
        else:
            region.labels = inside + _labels_near(region.rect, rest, body_size)
        taken = {*region.spans, *region.notes, *region.labels}
        sheet.spans = [span for span in rest if span not in taken]
        regions.append(region)
    return regions


def _one_figure_each(panel: Rect, sheet: Sheet) -> list[Rect]:
    """A panel with several captions, one under another, cut into a panel for each."""
    inside = sorted(filter(panel.holds_centre, sheet.spans), key=lambda span: span.top)
    titles = [s for s in inside if (found := caption(s.text)) and not found.is_table]
    titles = [span for span in titles if abs(span.left - titles[0].left) < SAME_EXTENT]
    if len(titles) < 2:
        return [panel]
    if panel.bottom - titles[-1].bottom < titles[0].top - panel.top:
        cuts = [span.bottom + LABEL_REACH * span.size for span in titles[:-1]]
    else:
        cuts = [span.top - span.size for span in titles[1:]]
    edges = pairwise([panel.top, *cuts, panel.bottom])
    return [panel._replace(top=top, bottom=bottom) for top, bottom in edges if top < bottom]


def _complete_table(region: Region, rest: list[Span], sheet: Sheet, body_size: float) -> None:
    rect = region.rect
    region.spans += filter(rect.holds_centre, sheet.sideways)
    sheet.sideways = [span for span in sheet.sideways if not rect.holds_centre(span)]
    below = rows_of(s for s in rest if s.top > rect.bottom - 2 and overlap(s, rect) > 0)
    if further := [] if _is_framed(rect, sheet) else further_rows(region, below, body_size):
        region.spans += further
        region.rect = bounds([rect, *further])
        below = [row for row in below if row[0] not in further]
    region.notes = [s for row in note_rows(below, region.rect.bottom, body_size) for s in row]
    _take_sketch_labels(region, sheet)


def _classify(
    rect: Rect, spans: list[Span], title: Caption | None, sheet: Sheet, body_size: float
) -> bool | None:
    """True for a table, False for a figure, None for text that merely has a box around it."""
    art = [piece for piece in sheet.art if rect.grown(1).holds_centre(piece)]
    if title and title.is_table:
        # A shaded or ruled header alone is left to be found with the rows under it.
        is_header = len(rows_of(spans)) < 4 and not any(is_value(span.text) for span in spans)
        return True if art or not is_header or (spans and _is_framed(rect, sheet)) else None
    art_share = sum(piece.width * piece.height for piece in art) / (rect.width * rect.height)
    if art_share < MOST_ART and _is_grid(rect, spans, sheet, body_size, needs_proof=bool(title)):
        return True
    is_drawn = art_share > MOST_ART / 4 and rect.height > 3 * body_size
    has_prose = any(s.words > PROSE_WORDS and s.size > SMALL * body_size for s in spans)
    return False if title or (is_drawn and not has_prose) else None


def _is_framed(rect: Rect, sheet: Sheet) -> bool:
    """Whether upright rules run down to its foot."""
    return any(
        rect.grown(1).holds_centre(rule) and rule.bottom > rect.bottom - 10 for rule in sheet.down
    )


def _is_grid(
    rect: Rect, spans: list[Span], sheet: Sheet, body_size: float, needs_proof: bool
) -> bool:
    rows = rows_of(spans)
    divided = [row for row in rows if len(row) > 2 or (len(row) == 2 and not is_label(row[0].text))]
    inner = rect.grown(-SAME_EXTENT)
    lengths: Counter[int] = Counter()
    for rule in filter(inner.holds_centre, sheet.across):
        lengths[round(rule.top)] += round(rule.width)
    levels = sum(length > (0.9 if needs_proof else 0.5) * rect.width for length in lengths.values())
    has_uprights = any(inner.holds_centre(r) and r.height > 0.6 * rect.height for r in sheet.down)
    values = sum(any(is_value(span.text) for span in row[1:]) for row in divided)
    if needs_proof:
        return levels > 1 and len(divided) > 2 and sum(span.words for span in spans) > 4 * levels
    if _lays_out_paragraphs(divided, spans):
        return False
    is_ruled = levels > 3 and len(divided) >= levels / 2
    has_sections = sum(map(opens_section, rows)) > 1
    if not divided or not (levels or has_uprights) or (has_sections and not is_ruled):
        return False
    if (has_uprights and levels > 2) or values >= len(rows) / 2:
        return True
    has_statements = any(OBLIGATION.search(span.text) for span in spans)
    return len(divided) > 1 and not has_statements and (is_ruled or not is_prose(spans, body_size))


def _lays_out_paragraphs(divided: list[list[Span]], spans: list[Span]) -> bool:
    """Whether the grid only sets section numbers beside their sentences."""
    numbers = (
        section_number(row[0].text) for row in divided if len(row) == 2 and row[0].words == 1
    )
    count = sum(number is not None and not number.is_plain for number in numbers)
    return 2 * count > len(divided) and any(OBLIGATION.search(span.text) for span in spans)


def _take_sketch_labels(region: Region, sheet: Sheet) -> None:
    """A sketch in a cell has labels, which are no values."""
    sketches = [
        piece.grown(SKETCH_REACH)
        for piece in sheet.art
        if region.rect.holds_centre(piece)
        and min(piece.width, piece.height) > SMALLEST_SKETCH
        and piece.width < region.rect.width / 2
        and piece.height < 0.8 * region.rect.height
    ]
    region.labels = [s for s in region.spans if any(sketch.touches(s) for sketch in sketches)]
    region.spans = [span for span in region.spans if span not in region.labels]


def _labels_near(rect: Rect, spans: list[Span], body_size: float) -> list[Span]:
    """Small words around a drawing that has no frame, unless they end a paragraph."""
    reach = rect.grown(LABEL_REACH * body_size)
    prose = [span for span in spans if span.words > PROSE_WORDS]
    return [
        span
        for span in spans
        if span.size < SMALL * body_size
        and span.words <= PROSE_WORDS
        and reach.touches(span)
        and not caption(span.text)
        and not any(0 < span.top - p.top < 1.5 * p.size and overlap(p, span) > 0 for p in prose)
    ]
