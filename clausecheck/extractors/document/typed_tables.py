"""Tables in plain text: cells divided by tabs, bars or runs of spaces."""

import re
from collections.abc import Sequence

from clausecheck.extractors.document.blocks import Grid, Slot
from clausecheck.extractors.document.numbering import caption, list_label, section_number
from clausecheck.extractors.document.sentences import ends_clause
from clausecheck.extractors.document.table_headings import is_value
from clausecheck.extractors.document.typography import set_plain

_RULE = re.compile(r"[\s|+:]*[-=_─]{3}[-=_─\s|+:]*")
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_LAST_VALUE = re.compile(r"(.*?\S) (\d[\d.,:/]*(?: \d/\d)?[a-z*]?(?: ?(?:mm|m|inches|feet|%))?)")
_MOST_FLATTENED_COLUMNS = 8
_DIVIDER = r"\t|\|| {2,}"
_ROWS_TO_A_VALUE = 12
_LONGEST_ROW = 400
_LONGEST_ABBREVIATION = 8


def typed_table(lines: Sequence[str], start: int) -> tuple[Grid, int] | None:
    """The table that begins at line `start`, and the position of the line after it."""
    if caption(lines[start].strip()):
        return None
    if not _is_row(lines[start]):
        return _flattened_table(lines, start)
    opening = (re.split(_DIVIDER, line)[1:] for line in lines[start : start + _ROWS_TO_A_VALUE])
    if not any(is_value(cell.strip()) for cells in opening for cell in cells):
        return None
    rows: list[str] = []
    end = start
    for position in range(start, len(lines)):
        line = lines[position]
        if _RULE.fullmatch(line) or (not line.strip() and position == end):
            continue
        is_banner = position + 1 < len(lines) and position == end and _is_row(lines[position + 1])
        if not _is_row(line) and not (is_banner and _is_banner(line)):
            break
        rows.append(line)
        end = position + 1
    cells = _divided(rows) if re.search(r"[\t|]", rows[0] if rows else "") else _aligned(rows)
    if len(rows) < 2 or not any(is_value(text) for row in cells for text in row[1:]):
        return None
    return Grid(tuple(tuple(Slot(text) for text in row) for row in cells)), end


def _is_row(line: str) -> bool:
    cells = [cell for cell in re.split(_DIVIDER, line.strip()) if cell.strip()]
    if len(cells) < 2 or len(line) > _LONGEST_ROW:
        return False
    first = cells[0].strip()
    is_numbered = list_label(first + " ") or section_number(first)
    if is_numbered and len(first.split()) == 1 and not any(map(is_value, cells[1:])):
        return False
    if len(cells) > 2 and len(first) <= _LONGEST_ABBREVIATION and not is_numbered:
        return True  # "Max." or "Sl. No." ends no sentence
    return not first.endswith((".", ":")) or (is_value(cells[-1].strip()) and len(cells[-1]) < 20)


def _is_banner(line: str) -> bool:
    text = line.strip()
    return bool(text) and not (
        ends_clause(text.rstrip(":")) or caption(text) or section_number(text)
    )


def _divided(rows: Sequence[str]) -> list[list[str]]:
    cells = [
        [set_plain(cell) for cell in re.split(r"[\t|]", row.strip(" ").strip("|"))] for row in rows
    ]
    width = max(map(len, cells))
    if len(cells[0]) < width:
        # A browser copies a merged cell once, so a short second header row belongs at the right.
        for row in cells[1:2]:
            if len(row) < width and not any(map(is_value, row)):
                row[:0] = [""] * (width - len(row))
    return [row + [""] * (width - len(row)) for row in cells]


def _aligned(rows: Sequence[str]) -> list[list[str]]:
    found = [list(_SPACED_CELL.finditer(row)) for row in rows]
    columns = max(reversed(found), key=len, default=[])
    table = []
    for cells in found:
        texts = [""] * len(columns)
        for number, cell in enumerate(cells):
            overlaps = [min(c.end(), cell.end()) - max(c.start(), cell.start()) for c in columns]
            column = number if len(cells) == len(columns) else overlaps.index(max(overlaps))
            texts[column] = set_plain(f"{texts[column]} {cell[0]}")
        table.append(texts)
    return table


def _flattened_table(lines: Sequence[str], start: int) -> tuple[Grid, int] | None:
    """Under a caption, a table that was copied with a cell a line, or with single spaces."""
    before = [line.strip() for line in lines[max(start - 4, 0) : start] if line.strip()][-2:]
    if not _ends_caption(before):
        return None
    texts, end = [], start
    for position in range(start, len(lines)):
        text = set_plain(lines[position])
        number = section_number(text)
        is_section = number and not number.is_plain and number.end < len(text)
        if is_section or ends_clause(text) or caption(text) or _is_row(lines[position]):
            break
        if text:
            texts.append(text)
            end = position + 1
    rows = _cell_a_line(texts) or _value_a_line(texts)
    return (Grid(tuple(tuple(map(Slot, row)) for row in rows)), end) if rows else None


def _ends_caption(lines: list[str]) -> bool:
    """Whether the lines end with a table's number and its title, on one line or on two."""
    own, above = (caption(line) for line in [*lines[::-1], "", ""][:2])
    if own:
        return own.is_table and bool(own.title) and not own.title.endswith(".")
    return above is not None and above.is_table and not above.title


def _cell_a_line(texts: list[str]) -> list[list[str]]:
    for width in range(2, _MOST_FLATTENED_COLUMNS):
        rows = [texts[n : n + width] for n in range(0, len(texts), width)]
        is_whole = len(rows) > 1 and len(rows[-1]) == width and not any(map(is_value, rows[0]))
        if is_whole and all(is_value(row[-1]) for row in rows[1:]):
            return rows
    return []


def _value_a_line(texts: list[str]) -> list[list[str]]:
    """Single spaces hide the columns, so only one value a row can be placed under its heading."""
    matches = [_LAST_VALUE.fullmatch(text) for text in texts]
    depth = next((n for n, match in enumerate(matches) if match), len(texts))
    if not 0 < depth < len(texts) - 1:
        return []
    rows = [[match[1], match[2]] for match in matches[depth:] if match]
    if len(rows) < len(texts) - depth or all(_LAST_VALUE.fullmatch(name) for name, _ in rows):
        return [[""], *([text] for text in texts)]
    return [["", " ".join(texts[:depth])], *rows]
