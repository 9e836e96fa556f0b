"""Remove running heads and feet, line numbers and change marks; keep the page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from clausecheck.extractors.document.numbering import caption, opens_item, section_number
from clausecheck.extractors.document.sentences import ends_sentence
from clausecheck.extractors.document.sheets import (
    LARGE,
    SMALL,
    Rect,
    Sheet,
    Span,
    bounds,
    joined,
    overlap,
    rows_of,
)
from clausecheck.extractors.document.typography import leading_mark

Edge: TypeAlias = tuple[Sheet, int, list[list[Span]]]

BAND = 0.2  # of the page's height, at the top and at the bottom
MARGIN = 0.085
TITLE = 1.4  # of the body size
FEWEST_LINE_NUMBERS = 4
CLEARANCE = 0.5  # ems
MOST_ROWS = 5
NEAR_PAGES = 4
_CHANGE_MARKS = "|‖│┃ ➡➔➞→⇒⇨"  # printed in the margin beside an amended line
_NUMERAL = re.compile(r"\d{1,5}|^[ivxl]{1,6}$")
_FOLIO = re.compile(
    r"(?i:page|p\.) ?(\S{1,7})(?: (?:of|/) \d+)?"
    r"|[-–—]? ?((?:\w{1,3}[-–])?\d{1,4}|[ivxl]{1,6}) ?[-–—]?"
)
_STATEMENT = re.compile(r"\b(?:shall|must|should)\b|\d ?(?:mm|m|inches|feet)\b")


def remove_furniture(sheets: Sequence[Sheet], body_size: float) -> None:
    edges = [(sheet, side, rows) for sheet in sheets for side, rows in _edge_rows(sheet)]
    recurring = _recurring_keys(edges, len(sheets))
    slots = _furnished_slots(edges, recurring)
    for sheet, side, rows in edges:
        verdicts = []
        for row in rows:
            repeats = slots.get(_slot(row, sheet, side), 0)
            # Chapter titles recur too, but they are large, and on few pages.
            is_title = (
                row is not rows[0]
                and row[0].size >= TITLE * body_size
                and repeats <= len(sheets) / 4
            )
            recurs = repeats > 0 or _share_recurring(row, sheet, side, recurring) > 0.5
            verdicts.append(recurs and not is_title)
        removed = [span for row in rows[: _depth(rows, verdicts, sheet, body_size)] for span in row]
        sheet.printed_page = _folio(removed, sheet, side, recurring) or sheet.printed_page
        sheet.spans = [span for span in sheet.spans if span not in removed]
    for sheet in sheets:
        numbers = _line_numbers(sheet)
        sheet.spans = [s for s in sheet.spans if s not in numbers and s.text.strip(_CHANGE_MARKS)]


def _recurring_keys(edges: Sequence[Edge], total: int) -> set[Hashable]:
    pages: dict[Hashable, list[int]] = defaultdict(list)
    for sheet, side, rows in edges:
        for span in (span for row in rows for span in row):
            for key, _ in _keys(span, sheet, side):
                pages[key].append(sheet.page)
    return {key for key, seen in pages.items() if _recurs(seen, total)}


def _furnished_slots(edges: Sequence[Edge], recurring: set[Hashable]) -> dict[Hashable, int]:
    """The heights at which text mostly recurs, and how often. A head may change by chapter."""
    used: Counter[Hashable] = Counter()
    repeated: Counter[Hashable] = Counter()
    for sheet, side, rows in edges:
        for row in rows:
            slot = _slot(row, sheet, side)
            used[slot] += 1
            repeated[slot] += _share_recurring(row, sheet, side, recurring) > 0
    return {slot: n for slot, n in repeated.items() if n > 1 and n >= 0.6 * used[slot]}


def _line_numbers(sheet: Sheet) -> set[Span]:
    """The numbers down the margin of a draft: on every line, or on every fifth."""
    numbers = [span for span in sheet.spans if span.text.isdecimal() and len(span.text) < 5]
    words = [span for span in sheet.spans if not span.text.isdecimal()]
    if len(numbers) < FEWEST_LINE_NUMBERS or not words:
        return set()
    text = bounds(words)
    outside = sorted((s for s in numbers if overlap(s, text) < 0), key=lambda span: span.top)
    steps = {int(b.text) - int(a.text) for a, b in pairwise(outside)}
    if len(outside) < FEWEST_LINE_NUMBERS or steps not in ({1}, {5}):
        return set()
    # Unlike the number of a paragraph or a row, one of these stands in mid-sentence.
    wrapped = [span for span in words if span.text[0].islower()]
    is_beside = any(abs(n.bottom - s.bottom) < s.size / 3 for n in outside for s in wrapped)
    return set(outside) if is_beside or steps == {5} else set()


def _edge_rows(sheet: Sheet) -> Iterator[tuple[int, list[list[Span]]]]:
    """The outermost rows at the top (0) and at the bottom (1), from the edge inwards."""
    band = BAND * sheet.height
    yield 0, rows_of(span for span in sheet.spans if span.bottom < band)[:MOST_ROWS]
    yield (
        1,
        rows_of(span for span in sheet.spans if span.top > sheet.height - band)[::-1][:MOST_ROWS],
    )


def _offset(span: Span, sheet: Sheet, side: int) -> int:
    return round((sheet.height - span.bottom if side else span.bottom) / (8 if sheet.ocr else 2))


def _slot(row: list[Span], sheet: Sheet, side: int) -> Hashable:
    return side, _offset(row[0], sheet, side), round(max(span.size for span in row))


def _keys(span: Span, sheet: Sheet, side: int) -> Iterator[tuple[Hashable, str | None]]:
    """What stays the same from page to page: the text, or all but a number that counts pages."""
    place = side, _offset(span, sheet, side)
    yield (place, span.text), None
    for match in _NUMERAL.finditer(span.text):
        lead = int(match[0]) - sheet.page if match[0].isdigit() else None
        yield (place, span.text[: match.start()], lead, span.text[match.end() :]), match[0]


def _recurs(pages: list[int], total: int) -> bool:
    distinct = sorted(set(pages))
    near = any(b - a <= NEAR_PAGES for a, b in pairwise(distinct))
    return near and len(distinct) >= (2 if total <= NEAR_PAGES else 3)


def _share_recurring(row: list[Span], sheet: Sheet, side: int, recurring: set[Hashable]) -> float:
    same = [s for s in row if any(key in recurring for key, _ in _keys(s, sheet, side))]
    # "(a)" and "1." open many pages.
    if len(same) < len(row) and all(opens_item(span.text) for span in same):
        return 0
    return sum(len(span.text) for span in same) / sum(len(span.text) for span in row)


def _depth(rows: list[list[Span]], verdicts: list[bool], sheet: Sheet, body_size: float) -> int:
    """How many rows, from the edge, are furniture."""
    depth = 0
    for number, (row, recurs) in enumerate(zip(rows, verdicts, strict=True)):
        line = joined(row)
        in_margin, is_small = _in_margin(line, sheet), line.size < SMALL * body_size
        in_grid = sum(rule.top < line.top and line.bottom < rule.bottom for rule in sheet.down) > 2
        if caption(line.text) or (_STATEMENT.search(line.text) and not is_small):
            break
        heading = section_number(line.text)
        is_heading = heading is not None and not heading.is_plain and not is_small
        if (in_grid or is_heading) and not in_margin:
            break
        if (recurs and _stands_clear(rows[: number + 1], sheet, body_size)) or _is_lone_furniture(
            row, sheet, body_size
        ):
            depth = number + 1
        elif not (in_margin or recurs):
            break
    return depth


def _stands_clear(rows: list[list[Span]], sheet: Sheet, body_size: float) -> bool:
    """Whether the rows are not simply the first or last lines of the body text."""
    line = joined(rows[-1])
    reach = Rect(0, line.top, sheet.width, line.bottom).grown(CLEARANCE * line.size)
    near = [s for s in sheet.spans if s.size == line.size == body_size and reach.touches(s)]
    return all(any(span in row for row in rows) for span in near)


def _in_margin(line: Span, sheet: Sheet) -> bool:
    return min(line.bottom, sheet.height - line.top) < MARGIN * max(sheet.height, sheet.width)


def _is_lone_furniture(row: list[Span], sheet: Sheet, body_size: float) -> bool:
    """Without other pages to compare: a page number, or small words alone in the margin."""
    line = joined(row)
    others = [span for span in sheet.spans if span not in row]
    clearance = min((max(s.top - line.bottom, line.top - s.bottom) for s in others), default=99)
    if clearance < 0.8 * line.size or line.size > LARGE * body_size:
        return False
    if len(row) == 1 and _FOLIO.fullmatch(line.text):
        return _in_margin(line, sheet) or line.top > sheet.height / 2
    is_set_apart = line.size < SMALL * body_size or any(
        b.left - a.right > 8 * body_size for a, b in pairwise(row)
    )
    neighbours = [
        s for s in others if abs(s.top - line.top) < 3 * line.size and s.size == line.size
    ]
    is_table_row = len(row) > 1 and all(any(overlap(s, n) > 0 for n in neighbours) for s in row)
    is_statement = ends_sentence(line.text) or _STATEMENT.search(line.text)
    is_matter = is_table_row or is_statement or leading_mark(line.text)
    return _in_margin(line, sheet) and is_set_apart and not is_matter


def _folio(spans: list[Span], sheet: Sheet, side: int, recurring: set[Hashable]) -> str | None:
    for span in spans:
        if match := _FOLIO.fullmatch(span.text):
            return match[1] or match[2]
    numbers = (n for span in spans for key, n in _keys(span, sheet, side) if key in recurring)
    return next(filter(None, numbers), None)
