"""Recover a table that lost its dividers in copying, from the count and kind of its values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from clausecheck.extractors.document.blocks import Grid, Row, Slot
from clausecheck.extractors.document.sentences import is_cut_short
from clausecheck.extractors.document.tables.ragged import headed_grid
from clausecheck.extractors.document.tables.values import STAND_IN, is_band, is_entry

_MOST_COLUMNS = 12
_UNIT = (
    r"(?:[mc]?m[²2³3]?|in(?:ches|\.)?|f(?:ee|oo)?t\.?|h(?:ours?|rs?)?|min(?:utes)?|%|°|net|gross)"
)
_NUMBER = r"\d[\d.,]*(?:[:/]\d+| in \d+|[ -]\d{1,2}/\d{1,2})?"
_MARKS = r"(?:[a-z](?:, ?[a-z]\b)*|\*+| ?\(\w\)|\x02[^\x03]*\x03)?"
_LAST_VALUE = re.compile(
    rf"(?:^| |(?<=[a-z]{{3}})(?=\d\d))((?:{_NUMBER}(?: ?{_UNIT})?(?: \({_NUMBER} ?{_UNIT}?\))?"
    rf"|{STAND_IN}|See (?:\w+ )?[\d.]+){_MARKS})$"
)
_HEADING_START = re.compile(r"(?<=\)) (?=[A-Za-z])")
_CAPITAL_START = re.compile(r"(?<=[^\s,(]) (?=[A-Z][a-z])")
_OPEN_NAME = re.compile(r"(?i)(?:^| )(?:over|under|than|to|class|group|type|[<>≤≥])$")


def flattened_grid(lines: Sequence[str]) -> Grid | None:
    """The grid of lines that each hold a cell, or a row with single spaces; None if neither."""
    return _cell_a_line(lines) or _row_a_line(lines)


def _cell_a_line(lines: Sequence[str]) -> Grid | None:
    is_number = [is_entry(line) or is_band(line) for line in lines]
    if True not in is_number or any(len(_split_values(line)[1]) > 1 for line in lines):
        return None
    first = is_number.index(True)
    fits = [
        (width, start)
        for width in range(2, _MOST_COLUMNS + 1)
        for start in range(max(first - width + 1, 1), first + 1)
        if start >= width - 1
        and (len(lines) - start) % width == 0
        and all(is_number[start + width - 1 :: width])
        and all(len(set(is_number[n::width])) == 1 for n in range(start, start + width - 1))
    ]
    # With a heading for each column, nothing needs to be taken as merged or missing.
    fits = [fit for fit in fits if fit[0] == fit[1]] or [
        (width, start) for width, start in fits if len(lines) - start > width
    ]
    if not fits:
        return None
    width, start = fits[0]
    body = [list(map(Slot, lines[n : n + width])) for n in range(start, len(lines), width)]
    grid = headed_grid(list(_stacked(lines[:start], width)), body)
    has_rival = any(other % width for other, _ in fits[1:])
    return replace(grid, doubt="its cells fit several numbers of columns") if has_rival else grid


def _split_values(line: str) -> tuple[str, list[str]]:
    """The words that open a line, and the values that end it."""
    values: list[str] = []
    while (last := _LAST_VALUE.search(line)) and not _OPEN_NAME.search(line[: last.start()]):
        if (
            re.search(r"\d [-–]$", line[: last.start()])
            and is_band(line)
            and " " not in line[: last.start() - 2]
        ):
            break
        values.insert(0, last[1])
        line = line[: last.start()]
    return line, values


def _row_a_line(lines: Sequence[str]) -> Grid | None:
    split = [_split_values(line) for line in lines]
    start = next((n for n, (_, values) in enumerate(split) if values), 0)
    if start > 1 and not split[start][0] and any(name and values for name, values in split):
        start -= 1  # the first row's name has a line to itself
    rows = _joined_rows(split[start:])
    counts = Counter(len(values) - (not name) for name, values in rows if values)
    if not start or sum(counts.values()) < 2:
        return None
    count = max(counts, key=lambda count: (counts[count], -count))
    if not count:
        return None
    body: list[Row] = []
    doubt = ""
    for name, values in rows:
        name = " ".join([name, *values[:-count]]).strip()
        own = values[-count:]
        if len(own) == 1 and not own[0][0].isdigit():
            own *= count
        is_uneven = 0 < len(own) < count or len(values) - (name == " ".join(values[:1])) > count
        if is_uneven and not doubt:
            doubt = f'the row "{name}" does not have {count} values, as the others do'
        body.append([Slot(text) for text in (name, *own, *[""] * (count - len(own)))])
    readings = [*_stacked(lines[:start], count + 1), *_run_together(lines[:start])]
    grid = headed_grid(readings, body)
    if count == 1 and grid.doubt:
        # Whatever the words over one column of values say, they say of it.
        grid = replace(headed_grid([[[Slot(" ".join(lines[:start]))]]], body), doubt="")
    return replace(grid, doubt=grid.doubt or doubt)


def _joined_rows(lines: Sequence[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
    """A name may be wrapped, or stand on the line above its values."""
    rows: list[tuple[str, list[str]]] = []
    for name, values in lines:
        if rows and not rows[-1][1] and (not name[:1].isupper() or is_cut_short(rows[-1][0])):
            if not (name and is_band(name)):
                name = f"{rows.pop()[0]} {name}".strip()
        elif rows and not name and len(values) == 1 and rows[-1][0]:
            name, earlier = rows.pop()
            values = earlier + values
        rows.append((name, values))
    return rows


def _stacked(lines: Sequence[str], width: int) -> Iterator[list[Row]]:
    """The headers that lines with a heading each could make: of one row, or of two."""
    slots: Row = list(map(Slot, lines))
    yield [slots]
    unwrapped = re.sub(r"\n(?=[(a-z])", " ", "\n".join(lines)).split("\n")
    if len(unwrapped) < len(lines):
        yield from _stacked(unwrapped, width)
    if len(slots) > width:
        yield from ([slots[:n], slots[n:]] for n in range(2, len(slots) - 1))


def _run_together(lines: Sequence[str]) -> Iterator[list[Row]]:
    """The headers that lines with several headings could make, cut at brackets or capitals."""
    for start in (_HEADING_START, _CAPITAL_START):
        rows: list[Row] = [list(map(Slot, start.split(line))) for line in lines]
        if any(len(row) > 1 for row in rows):
            yield rows
