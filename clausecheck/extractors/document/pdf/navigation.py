"""Remove contents lists and indexes, whose page numbers would read as limits."""

import re
from collections.abc import Sequence
from itertools import pairwise

from clausecheck.extractors.document.pasted import CONTENTS_ENTRY
from clausecheck.extractors.document.sheets import Sheet, Span, bounds, rows_of

_TITLE = re.compile(r"(?:table of )?(?:contents|provisions)|arrangement of \w+|(index)", re.I)
_PAGE_NUMBER = re.compile(r"(?:\w{1,2}-)?\d{1,4}|[ivxl]{1,6}")
_LEADER = ("...", ". .")
_LOCATOR = re.compile(r"\d\S{0,3}$|\bSee\b")
_STATEMENT = re.compile(r"\b(?:shall|must|should)\b.*[.:;]$")
FEWEST_ENTRIES = 3
EARLY_PAGES = 10


def remove_navigation(sheets: Sequence[Sheet]) -> None:
    in_contents = in_index = False
    for position, sheet in enumerate(sheets):
        first = sorted(sheet.spans, key=lambda span: span.top)[:6]
        titles = [match for span in first if (match := _TITLE.fullmatch(span.text))]
        in_index = (in_index or any(title[1] for title in titles)) and _is_index(sheet.spans)
        is_announced = in_contents or bool(titles)
        is_early = position < EARLY_PAGES and not is_announced
        entries = _entries(
            sheet.spans, is_announced or (is_early and _lists_headings(sheet, sheets))
        )
        in_contents = len(entries) >= (1 if in_contents or titles else FEWEST_ENTRIES)
        if in_index:
            sheet.spans = []
        elif in_contents:
            extent = bounds(entries).grown(1)
            top = 0 if titles else extent.top
            sheet.spans = [
                span
                for span in sheet.spans
                if not top <= span.bottom <= extent.bottom or _STATEMENT.search(span.text)
            ]


def _lists_headings(sheet: Sheet, sheets: Sequence[Sheet]) -> bool:
    """Whether the words before the numbers are headings on other pages."""
    rows = [row for row in rows_of(sheet.spans) if len(row) > 1 and row[-1].text.isdecimal()]
    names = {_name(row[-2]) for row in rows if row[-2].words > 1}
    if len(names) < FEWEST_ENTRIES or any(len(row) > 3 for row in rows):
        return False
    later = (row for other in sheets if other.page > sheet.page for row in rows_of(other.spans))
    return len(names.intersection(_name(row[-1]) for row in later)) > 0.6 * len(names)


def _name(span: Span) -> str:
    return span.text.lstrip("0123456789. ").lower()


def _is_index(spans: Sequence[Span]) -> bool:
    located = sum(bool(_LOCATOR.search(span.text)) for span in spans)
    return located > 0.3 * len(spans) and not any(_STATEMENT.search(span.text) for span in spans)


def _entries(spans: Sequence[Span], is_announced: bool) -> list[Span]:
    """The spans that end an entry: numbers that rise down the page."""
    dotted = [span for span in spans if CONTENTS_ENTRY.search(span.text[-30:])]
    if not (is_announced or dotted or any(span.text.endswith(_LEADER) for span in spans)):
        return []
    ends = dotted + [
        span
        for row in rows_of(spans)
        for before, span in pairwise(row)
        if (is_announced or before.text.endswith(_LEADER))
        and (span is row[-1] or not _PAGE_NUMBER.fullmatch(row[0].text))
        and _PAGE_NUMBER.fullmatch(span.text)
    ]
    if not ends:
        return []
    ends.sort(key=lambda span: (round(span.right / 100), span.top))
    numbers = [int(match[0]) for span in ends if (match := re.search(r"\d{1,4}$", span.text))]
    rises = sum(a <= b for a, b in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
    top = bounds(ends).top
    is_dense = len(ends) >= 0.2 * sum(span.top >= top for span in spans)
    return ends if rises and (is_dense or dotted) else []
