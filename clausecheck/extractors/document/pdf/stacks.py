"""Find the tables that level rules alone mark out."""

from collections.abc import Iterator

from clausecheck.extractors.document.numbering import caption
from clausecheck.extractors.document.pdf.table_parts import cells_of, is_prose, opens_section
from clausecheck.extractors.document.sheets import (
    LARGE,
    Rect,
    Sheet,
    bounds,
    overlap,
    rows_of,
)

SMALLEST_PANEL = (40.0, 12.0)  # points across and down
SAME_EXTENT = 4.0  # points


def with_stacks(panels: list[Rect], sheet: Sheet, body_size: float) -> list[Rect]:
    """The panels, with those that a table's level rules link as one."""
    rects = list(panels)
    for stack in _rule_stacks(sheet, body_size):
        linked = [rect for rect in rects if stack.grown(1).touches(rect)]
        rects = [rect for rect in rects if rect not in linked] + [bounds([stack, *linked])]
    return sorted(rects, key=lambda rect: (rect.top, rect.left))


def _levels(sheet: Sheet, body_size: float) -> list[Rect]:
    """The rules outside panels, joined across column gaps, and the edges of shading."""
    panels = [panel for panel in sheet.panels if panel.height > SMALLEST_PANEL[1]]
    levels: list[Rect] = []
    for rule in sheet.across:
        last = levels[-1] if levels else None
        if last and abs(last.top - rule.top) < 1 and 0 < rule.left - last.right < 0.8 * body_size:
            levels[-1] = last._replace(right=rule.right)
        elif not any(panel.grown(-1).holds_centre(rule) for panel in panels):
            levels.append(rule)
    drawn = sheet.across + sheet.down + sheet.art
    for shade in (p for p in panels if not any(map(p.grown(1).holds_centre, drawn))):
        levels += [shade._replace(bottom=shade.top), shade._replace(top=shade.bottom)]
    wide = [level for level in levels if level.width > 2 * SMALLEST_PANEL[0]]
    return sorted(wide, key=lambda level: level.top)


def _rule_stacks(sheet: Sheet, body_size: float) -> Iterator[Rect]:
    """Runs of level rules of one length, with rows of cells between them."""
    stacks: list[list[Rect]] = []
    for rule in _levels(sheet, body_size):
        alike = (
            stack
            for stack in reversed(stacks)
            if max(abs(stack[-1].left - rule.left), abs(stack[-1].right - rule.right)) < SAME_EXTENT
        )
        stack = next(alike, None)
        if stack and _is_table_band(bounds([stack[-1], rule]), sheet, body_size):
            stack.append(rule)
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
    is_numbered = any(opens_section(row) for row in rows)
    has_cells = any(len(cells_of(row)) > 1 for row in rows) or len(rows) < 4
    is_long_prose = len(rows) > 12 and is_prose(spans, body_size)
    return has_cells and wide < 2 and not is_numbered and not is_long_prose
