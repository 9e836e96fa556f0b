"""Take the footnotes from the bottom of a page."""

import re
from collections.abc import Sequence

from clausecheck.extractors.document.sentences import ends_clause
from clausecheck.extractors.document.sheets import PROSE_WORDS, SMALL, Span, joined
from clausecheck.extractors.document.typography import leading_mark, raised, take_marks
from clausecheck.extractors.document.wordlists import word_list

_PLAIN_MARK = re.compile(r"\(?(\d{1,3}|[*†‡]+)[.)]? ?(?=[A-Z“‘\"])")
_POWERS = {"2": "²", "3": "³"}


def take_footnotes(rows: list[list[Span]], marks: set[str], body_size: float) -> list[Span]:
    """The last lines of a column that are footnotes, with their own marks all raised."""
    start = len(rows)
    while start and joined(rows[start - 1]).size < SMALL * body_size:
        start -= 1
    lines = [_with_raised_mark(joined(row), marks) for row in rows[start:]]
    first = next((n for n, line in enumerate(lines) if leading_mark(line.text)), len(lines))
    if lines and start:
        # Small print under an unfinished sentence needs no mark to be a footnote.
        above = joined(rows[start - 1])
        is_unfinished = (
            above.words >= PROSE_WORDS and not above.bold and not ends_clause(above.text)
        )
        if is_unfinished and lines[0].top - above.bottom > above.size:
            first = 0
    return lines[first:]


def _with_raised_mark(line: Span, marks: set[str]) -> Span:
    match = _PLAIN_MARK.match(line.text)
    if match and match[1] in marks:
        return line._replace(text=raised(match[1]) + line.text[match.end() :])
    return line


def marks_in(spans: Sequence[Span]) -> set[str]:
    """The footnote marks that follow words, counting every power as a possible one."""
    marks = {mark for span in spans for mark in take_marks(span.text.lstrip("\x02"))[1]}
    marks |= {mark for span in spans for mark in re.findall(r"(?<=[\w.,)])[*†‡]+", span.text)}
    return marks | {mark for mark, power in _POWERS.items() if any(power in s.text for s in spans)}


def unsquare(rows: Sequence[list[Span]], footnotes: Sequence[Span]) -> None:
    """Read "2.4 m²" as a length where footnote 2 is cited nowhere else and no area is meant."""
    cited = {mark for row in rows for span in row for mark in take_marks(span.text)[1]}
    printed = {note[0] for span in footnotes if (note := leading_mark(span.text))}
    for mark in sorted(printed & set(_POWERS) - cited):
        power = re.compile(rf"(\d ?(?:[mc]?m|ft|in)){_POWERS[mark]}")
        for position, row in enumerate(rows):
            if not any(power.search(span.text) for span in row):
                continue
            text = " ".join(
                span.text for near in rows[max(position - 2, 0) : position + 1] for span in near
            )
            sentence = re.split(r"[.;] ", text[: list(power.finditer(text))[-1].start()])[-1]
            if word_list("area_words").isdisjoint(re.findall(r"[a-z]+", sentence.lower())):
                row[:] = [s._replace(text=power.sub(rf"\1{raised(mark)}", s.text)) for s in row]
                break
