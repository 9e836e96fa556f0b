"""Find the tables and figures that are marked out by rules and drawings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from clausecheck.extractors.document.numbering import Caption, caption, list_label, section_number
from clausecheck.extractors.document.pdf.sheets import (
    LARGE,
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
from clausecheck.extractors.document.sentences import OBLIGATION, ends_sentence, is_cut_short
from clausecheck.extractors.document.tables import is_value, opens_table_note

SMALLEST_PANEL = (40.0, 12.0)  # points across and down
SAME_EXTENT = 4.0
CELL_GAP = 1.2  # ems
CAPTION_REACH = 2.6
LABEL_REACH = 2.0
MOST_CAPTION_ROWS = 4
MOST_ART = 0.2  # of a table's area
SMALLEST_SKETCH = 24.0  # points
SKETCH_REACH = 4.0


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


def take_regions(sheet: Sheet, body_size: float) -> list[Region]:
    """The sheet's ruled tables and its figures, whose text is taken out of it."""
    regions: list[Region] = []
    panels = [
        p for p in sheet.panels if p.width > SMALLEST_PANEL[0] and p.height > SMALLEST_PANEL[1]
    ]
    for rect in _with_stacks(panels, sheet, body_size):
        titled = _find_caption(rect, sheet.spans)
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
        taken = {*region.notes, *region.labels}
        sheet.spans = [span for span in rest if span not in taken]
        regions.append(region)
    return regions


def _complete_table(region: Region, rest: list[Span], sheet: Sheet, body_size: float) -> None:
    rect = region.rect
    region.spans += filter(rect.holds_centre, sheet.sideways)
    sheet.sideways = [span for span in sheet.sideways if not rect.holds_centre(span)]
    below = rows_of(s for s in rest if s.top > rect.bottom - 2 and overlap(s, rect) > 0)
    region.notes = [span for row in note_rows(below, rect.bottom, body_size) for span in row]
    _take_sketch_labels(region, sheet)


def cells_of(row: Sequence[Span]) -> list[list[Span]]:
    """A row's spans, grouped where no wide gap parts them. A list label goes with its text."""
    cells = [[row[0]]]
    for before, span in zip(row, row[1:], strict=False):
        is_label = len(cells[-1]) == 1 and _is_label(before.text) and not is_value(span.text)
        if is_label or span.left - before.right < CELL_GAP * span.size:
            cells[-1].append(span)
        else:
            cells.append([span])
    return cells


def _is_label(text: str) -> bool:
    return " " not in text and bool(list_label(text) or opens_table_note(text))


def is_prose(spans: Sequence[Span], body_size: float) -> bool:
    """Whether most of the text is in long lines of body type."""
    long = [s for s in spans if s.words >= PROSE_WORDS and s.size > SMALL * body_size]
    return sum(len(span.text) for span in long) > 0.6 * sum(len(span.text) for span in spans)


def note_rows(rows: Sequence[list[Span]], top: float, body_size: float) -> list[list[Span]]:
    """The rows just below a table that are its notes."""
    notes: list[list[Span]] = []
    for row in rows:
        line = joined(row)
        number = section_number(line.text)
        if (
            line.top - top > 1.8 * line.size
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


def _with_stacks(panels: list[Rect], sheet: Sheet, body_size: float) -> list[Rect]:
    """The panels, with those that a table's level rules link as one."""
    rects = list(panels)
    for stack in _rule_stacks(sheet, body_size):
        linked = [rect for rect in rects if stack.grown(1).touches(rect)]
        rects = [rect for rect in rects if rect not in linked] + [bounds([stack, *linked])]
    return sorted(rects, key=lambda rect: (rect.top, rect.left))


def _rule_stacks(sheet: Sheet, body_size: float) -> Iterator[Rect]:
    """Runs of level rules of one length, with rows of cells between them."""
    levels: list[Rect] = []
    for rule in sheet.across:
        last = levels[-1] if levels else None
        if last and abs(last.top - rule.top) < 1 and 0 < rule.left - last.right < 0.8 * body_size:
            levels[-1] = last._replace(right=rule.right)
        elif not any(
            p.height > SMALLEST_PANEL[1]
            and p.top + 1 < rule.top < p.bottom - 1
            and overlap(p, rule) > 0
            for p in sheet.panels
        ):
            levels.append(rule)
    stacks: list[list[Rect]] = []
    for rule in (level for level in levels if level.width > 2 * SMALLEST_PANEL[0]):
        for stack in reversed(stacks):
            last = stack[-1]
            if max(abs(last.left - rule.left), abs(last.right - rule.right)) < SAME_EXTENT:
                if _is_table_band(bounds([last, rule]), sheet, body_size):
                    stack.append(rule)
                else:
                    stacks.append([rule])
                break
        else:
            stacks.append([rule])
    for stack in stacks:
        while len(stack) > 1 and not any(map(bounds(stack[:2]).holds_centre, sheet.spans)):
            del stack[0]
        if len(stack) > 1:
            yield bounds(stack)


def _is_table_band(band: Rect, sheet: Sheet, body_size: float) -> bool:
    spans = [
        span
        for span in sheet.spans
        if band.top < span.bottom - 2 < band.bottom and overlap(span, band) > 0
    ]
    if not spans:
        return band.height < body_size / 2
    if any(caption(span.text) or span.size > LARGE * body_size for span in spans):
        return False
    rows = rows_of(spans)
    is_inside = all(band.left - 8 < span.left and span.right < band.right + 8 for span in spans)
    is_snug = max(rows[0][0].top - band.top, band.bottom - rows[-1][0].bottom) < 3 * body_size
    if not is_inside or not is_snug:
        return False
    if len(rows) == 1:
        return True
    wide = sum(span.right - span.left > 0.7 * band.width for span in spans)
    is_numbered = any(_opens_section(row) for row in rows)
    has_cells = any(len(cells_of(row)) > 1 for row in rows) or len(rows) < 4
    is_long_prose = len(rows) > 12 and is_prose(spans, body_size)
    return has_cells and wide < 2 and not is_numbered and not is_long_prose


def _opens_section(row: list[Span]) -> bool:
    line = joined(row[:2])
    number = section_number(line.text)
    return number is not None and not number.is_plain and line.words > PROSE_WORDS


def _find_caption(rect: Rect, spans: Sequence[Span]) -> list[Span]:
    """The caption at the head of a panel or just above it, or else at its foot."""
    beside = [
        span
        for span in spans
        if overlap(span, rect) > 0
        or 0 <= rect.left - span.left < 150
        and span.right > rect.left - 100
        and caption(span.text)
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


def _classify(
    rect: Rect, spans: list[Span], title: Caption | None, sheet: Sheet, body_size: float
) -> bool | None:
    """True for a table, False for a figure, None for text that merely has a box around it."""
    art = [piece for piece in sheet.art if rect.grown(1).holds_centre(piece)]
    if title and title.is_table:
        return True if spans or art else None
    art_share = sum(piece.width * piece.height for piece in art) / (rect.width * rect.height)
    if art_share < MOST_ART and _is_grid(rect, spans, sheet, body_size, needs_proof=bool(title)):
        return True
    is_drawn = art_share > MOST_ART / 4 and rect.height > 3 * body_size
    has_prose = any(s.words > PROSE_WORDS and s.size > SMALL * body_size for s in spans)
    return False if title or (is_drawn and not has_prose) else None


def _is_grid(
    rect: Rect, spans: list[Span], sheet: Sheet, body_size: float, needs_proof: bool
) -> bool:
    rows = rows_of(spans)
    divided = [
        row for row in rows if len(row) > 2 or (len(row) == 2 and not _is_label(row[0].text))
    ]
    inner = rect.grown(-SAME_EXTENT)
    lengths: Counter[int] = Counter()
    for rule in filter(inner.holds_centre, sheet.across):
        lengths[round(rule.top)] += round(rule.width)
    levels = sum(length > (0.9 if needs_proof else 0.5) * rect.width for length in lengths.values())
    has_uprights = any(inner.holds_centre(r) and r.height > 0.6 * rect.height for r in sheet.down)
    values = sum(any(is_value(span.text) for span in row[1:]) for row in divided)
    if needs_proof:
        return levels > 1 and len(divided) > 2 and sum(span.words for span in spans) > 4 * levels
    if not divided or not (levels or has_uprights) or sum(map(_opens_section, rows)) > 1:
        return False
    if has_uprights and levels > 2 or values >= len(rows) / 2:
        return True
    has_statements = any(OBLIGATION.search(span.text) for span in spans)
    is_ruled = levels > 3 and len(divided) >= levels / 2
    return len(divided) > 1 and not has_statements and (is_ruled or not is_prose(spans, body_size))


def _take_sketch_labels(region: Region, sheet: Sheet) -> None:
    """A sketch in a cell has labels, which are no values."""
    sketches = [
        piece.grown(SKETCH_REACH)
        for piece in sheet.art
        if region.rect.holds_centre(piece)
        and min(piece.width, piece.height) > SMALLEST_SKETCH
        and piece.width < region.rect.width / 2
    ]
    region.labels = [s for s in region.spans if any(sketch.touches(s) for sketch in sketches)]
    region.spans = [span for span in region.spans if span not in region.labels]


def _labels_near(rect: Rect, spans: list[Span], body_size: float) -> list[Span]:
    """Small words around a drawing that has no frame."""
    reach = rect.grown(LABEL_REACH * body_size)
    return [
        span
        for span in spans
        if span.size < SMALL * body_size
        and span.words <= PROSE_WORDS
        and reach.touches(span)
        and not caption(span.text)
    ]
