"""Set pieces of words in lines, with their raised and lowered parts."""

import re
from collections.abc import Sequence

from clausecheck.extractors.document.sheets import ASCENT, DESCENT, Piece, Rect, Span
from clausecheck.extractors.document.typography import (
    END_LOWER,
    END_RAISE,
    SOFT_HYPHEN,
    lowered,
    raised,
    set_plain,
)

# All in ems.
WIDE_GAP = 0.85
WORD_GAP = 0.13
SAME_ROW = 0.08
SCRIPT_SIZE = 0.88
MARK_SIZE = 0.85
SMALLEST_SCRIPT = 0.4
TAB = 3.0
SCRIPT_RISE = 0.62
SCRIPT_DROP = 0.56
SCRIPT_GAP = 0.45
OVERPRINT_SHIFT = 0.12
NEAR_ROWS = 5
_TIGHT_NUMBER = re.compile(r"[\d.]{3,}[A-Z]")  # a bold number that fills its whole indent
_LONGEST_SCRIPT = 16  # characters


def set_spans(pieces: list[Piece], dividers: Sequence[Rect] = ()) -> list[Span]:
    """The spans of one direction of a page. No span crosses one of the vertical `dividers`."""
    rows = _rows(pieces)
    _adopt_scripts(rows)
    spans = []
    for row in rows:
        if row:
            row.sort()
            crossing = [d.left for d in dividers if d.top < row[0].base - 2 < d.bottom]
            spans += [_span(run) for run in _runs(_without_overprints(row), crossing)]
    return [span for span in spans if span.text]


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    limit = float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece[2]):
        if piece[2] > limit:
            rows.append([])
            limit = piece.base + SAME_ROW * piece.size
        rows[-1].append(piece)
    return rows


def _adopt_scripts(rows: list[list[Piece]]) -> None:
    """Move small text that touches a larger word to that word's row, as raised or lowered."""
    bases = [row[0].base for row in rows]
    largest = [max([piece[3] for piece in row]) for row in rows]
    for number, row in enumerate(rows):
        near = range(max(number - NEAR_ROWS, 0), min(number + NEAR_ROWS + 1, len(rows)))
        rises = {host: (bases[host] - bases[number]) / largest[host] for host in near}
        hosts = [
            host for host in near if host != number and -SCRIPT_DROP < rises[host] < SCRIPT_RISE
        ]
        for host in sorted(hosts, key=lambda host: abs(rises[host])):
            small = sorted(piece for piece in row if piece.size < SCRIPT_SIZE * largest[host])
            for run in _runs(small, []):
                if word := _touching(run, rows[host]):
                    rows[host] = [_as_denominator(piece, run) for piece in rows[host]]
                    rows[host].append(_as_script(run, word))
                    row[:] = [piece for piece in row if piece not in run]


def _is_under(piece: Piece, run: list[Piece]) -> bool:
    return piece.left + 1 < (run[0].left + run[-1].right) / 2 < piece.right - 1


def _as_denominator(piece: Piece, numerator: list[Piece]) -> Piece:
    """A stacked fraction may rest on the baseline."""
    is_stacked = (
        piece.text.isdigit() and piece.size == numerator[0].size and _is_under(piece, numerator)
    )
    return piece._replace(text=lowered(piece.text), after="\n") if is_stacked else piece


def _as_script(run: list[Piece], word: Piece) -> Piece:
    text = "".join(" " * (piece.after == " ") + piece.text for piece in run).strip()
    wrap = raised if run[0].base < word.base else lowered
    return word._replace(
        left=run[0].left, right=run[-1].right, text=text and wrap(text), after="\n"
    )


def _touching(run: list[Piece], words: list[Piece]) -> Piece | None:
    if sum(len(piece.text) for piece in run) > _LONGEST_SCRIPT:
        return None
    left, right = run[0].left, run[-1].right
    if any(_is_under(w, run) and w.text[:1] > " " and w.size > run[0].size for w in words):
        return None  # a script stands beside its word; this belongs to another line
    for word in words:
        # A footnote's own mark may stand a tab away from its text.
        reach = SCRIPT_GAP * word.size
        follows = word.left <= left + reach and left <= word.right + reach
        is_first = not any(left - TAB * word.size < other.right < right for other in words)
        is_mark = is_first and run[0].base < word.base and run[0].size < MARK_SIZE * word.size
        precedes = -reach <= word.left - right <= (TAB * word.size if is_mark else reach)
        if SMALLEST_SCRIPT < run[0].size / word.size < SCRIPT_SIZE and (follows or precedes):
            return word
    return None


def _without_overprints(row: list[Piece]) -> list[Piece]:
    """Text printed twice, slightly shifted, is bold."""
    kept = row[:1]
    for piece in row[1:]:
        last = kept[-1]
        if piece[4] == last[4] and piece.left - last.left < OVERPRINT_SHIFT * piece.size:
            kept[-1] = last._replace(bold=True)
        else:
            kept.append(piece)
    return kept


def _runs(row: list[Piece], dividers: list[float]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    edge = float("-inf")
    for piece in row:
        left, right = piece[0], piece[1]
        gap = (left - edge) / piece[3]
        if (
            gap > WIDE_GAP
            or (gap > SCRIPT_GAP and _differ_in_size(runs[-1][-1], piece))
            or (dividers and gap > 0 and any(edge - 0.5 <= x <= left + 0.5 for x in dividers))
        ):
            runs.append([])
        runs[-1].append(piece)
        if right > edge:
            edge = right
    return runs


def _differ_in_size(one: Piece, other: Piece) -> bool:
    """Whether two words belong to different matter, such as the text and a margin note."""
    small, large = sorted((one, other), key=lambda piece: piece.size)
    return small.size < MARK_SIZE * large.size and (small is other or len(small.text) > 2)


def _span(run: list[Piece]) -> Span:
    parts: list[str] = []
    edge = run[0].left
    for left, right, _, size, text, _, _, after in run:
        gap = (left - edge) / size
        if gap > 2 * WORD_GAP:
            is_spaced = True
        elif after in " \xa0" and parts:
            is_spaced = gap > 0 or not parts[-1].endswith((END_RAISE, END_LOWER))
        else:
            is_spaced = gap > WORD_GAP and after == "\n"
        parts.append(" " + text if is_spaced else text)
        if right > edge:
            edge = right
    if len(run) > 1 and run[0].bold > run[1].bold and _TIGHT_NUMBER.match(parts[0] + parts[1]):
        parts[1] = " " + parts[1]
    text = set_plain("".join(parts))
    if SOFT_HYPHEN in text[:-1]:
        text = text[:-1].replace(SOFT_HYPHEN, "-") + text[-1]
    main = max(run[:4], key=lambda piece: len(piece[4]))
    top, bottom = main.base - ASCENT * main.size, main.base + DESCENT * main.size
    bold = _styled_length(parts, [piece.bold for piece in run[:40]])
    italic = _styled_length(parts, [piece.italic for piece in run[:40]])
    return Span(run[0].left, top, edge, bottom, main.size, text, bold, italic)


def _styled_length(parts: list[str], styled: list[bool]) -> int:
    """The length of the opening that has a style; a plain number before it is included."""
    if True not in styled[:2] or not (styled[0] or any(map(str.isdigit, parts[0]))):
        return 0
    end = next((n for n in range(1, len(styled)) if not styled[n]), len(parts))
    return len(set_plain("".join(parts[:end])))
