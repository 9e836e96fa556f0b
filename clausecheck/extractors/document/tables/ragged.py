"""Restore the merged cells of a table that was copied with each of them given once.

A short row of the body is laid against the full rows, by the kinds of its cells. Short rows of
the header are nested, each heading under one of the row above, so that they end in as many
columns as the body has. Every way of doing so has a cost; if two cost alike, the table is in doubt.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, islice, pairwise
from math import comb
from statistics import fmean

from clausecheck.extractors.document.blocks import Grid, Row, Slot
from clausecheck.extractors.document.tables.headings import MOST_HEADER_ROWS, stub_width, texts
from clausecheck.extractors.document.tables.scaffolding import without_column_numbers
from clausecheck.extractors.document.tables.values import is_entry, is_value, unlikeness
from clausecheck.extractors.document.typography import LOST_GLYPH

CLEAR_LEAD = 0.2  # by which the best reading must cost less than the next
_MOST_CHOICES = 60
_MOST_TRIED = 500
_MOST_KEPT = 30
_CATCH_ALL = re.compile(r"(?i)all|any|both")
_UNIT = re.compile(r"\(.*\)|[a-z%²³/]{1,5}")


def fitted_grid(ragged: Sequence[Row]) -> Grid:
    """A grid from rows that may lack cells."""
    width = max(map(len, ragged), default=0)
    rows = without_column_numbers([row for row in ragged if any(texts(row))])
    if all(len(row) == width for row in rows):
        return Grid(tuple(map(tuple, rows)))
    if len(rows) < 2:
        return Grid(tuple((*row, *[Slot()] * (width - len(row))) for row in rows))
    depth = _header_depth(rows, width)
    body, doubt = _fitted_body(rows[depth:], width)
    header = rows[:depth]
    grid = (
        headed_grid([header], body)
        if any(len(row) < width for row in header)
        else Grid(tuple(map(tuple, [*header, *body])))
    )
    return replace(grid, doubt=grid.doubt or doubt)


def _given(row: Row) -> list[Slot]:
    return [slot for slot in row if slot.text]


def _header_depth(rows: Sequence[Row], width: int) -> int:
    top = rows[: MOST_HEADER_ROWS + 2]
    full = [n for n, row in enumerate(top) if len(row) == width and row[0].text]
    valued = [n for n in full if any(map(is_entry, texts(top[n][1:])))]
    depth = next(iter(valued or [n for n in full if n]), 1)
    # A first row of the body may be short too, or be the heading of a group.
    while depth > 1 and rows[depth - 1][0].text and _reach(rows[: depth - 1]) >= width:
        row = rows[depth - 1]
        if len(_given(row)) > 1 and not any(map(is_entry, texts(row)[1:])):
            break
        depth -= 1
    return depth + (0 < depth < len(rows) - 1 and _reach(rows[:depth]) < width - 1)


def _reach(header: Sequence[Row]) -> int:
    """The most columns that these rows could head."""
    return len(header[0]) + sum(len(_given(row)) - 1 for row in header[1:])


def _fitted_body(rows: Sequence[Row], width: int) -> tuple[list[Row], str]:
    full = [row for row in rows if len(row) == width and len(_given(row)) > 1][:20]

    @cache
    def misfit(text: str, column: int) -> float:
        costs = [unlikeness(text, row[column].text) for row in full if row[column].text] or [0.5]
        return (min(costs) + fmean(costs)) / 2

    body: list[Row] = []
    doubt = ""
    for row in rows:
        if len(row) < width:
            above = (
                body[-1] if body and len(_given(body[-1])) > 1 else [Slot() for _ in range(width)]
            )
            readings = sorted(
                (
                    (cost + sum(misfit(s.text, n) for n, s in placed.items() if s.text), placed)
                    for cost, placed in _placements(row, above)
                ),
                key=lambda reading: reading[0],
            )
            (least, best), *others = [(c, _filled(p, above)) for c, p in readings[:5]]
            if any(c < least + CLEAR_LEAD and texts(o) != texts(best) for c, o in others):
                doubt = doubt or f'the row "{_given(row)[0].text}" fits the columns in several ways'
            row = best
        body.append(row)
    return body, doubt


def _placements(row: Row, above: Row) -> Iterator[tuple[float, dict[int, Slot]]]:
    """Each way to give the cells their columns, with the cost of the cells that it takes as merged.

    Names are often merged downwards, and values seldom.
    """
    width = len(above)
    if len(_given(row)) == 1 and not is_entry(_given(row)[0].text):
        yield 0, {n: row[n] if n < len(row) else Slot() for n in range(width)}
        return
    names = next((n for n in range(1, width) if is_entry(above[n].text)), width - 1)
    row = row[row.index(_given(row)[0]) :]
    last = row[-1].text
    for columns in _column_choices(width, len(row)):
        missing = [n for n in range(width) if n not in columns]
        cost = sum(0 if n < columns[0] else 0.35 if n < names else 0.6 for n in missing)
        if columns[-1] == len(row) - 1 and last and not is_value(last):
            cost = 0.15  # words that run across the remaining columns
        yield cost, dict(zip(columns, row, strict=True))


def _column_choices(width: int, count: int) -> Iterable[tuple[int, ...]]:
    """All ways to choose columns; in a wide table, those with one gap beside any at the start."""
    if comb(width, count) <= _MOST_CHOICES:
        return combinations(range(width), count)
    return dict.fromkeys(
        (*range(first, first + cut), *range(width - count + cut, width))
        for first in range(width - count + 1)
        for cut in range(count + 1)
    )


def _filled(placed: dict[int, Slot], above: Row) -> Row:
    last = max(placed)
    across = placed[last] if not is_value(placed[last].text) else None
    return [
        placed.get(n) or (across if across and n > last else slot) for n, slot in enumerate(above)
    ]


@dataclass(frozen=True, slots=True)
class _Nesting:
    """Each column's headings, from the outermost."""

    cost: float
    columns: tuple[tuple[Slot, ...], ...]


def headed_grid(headers: Sequence[Sequence[Row]], body: Sequence[Row]) -> Grid:
    """The body under the best nesting of any of these readings of its header."""
    width, stubs = len(body[0]), stub_width(body, ())
    steps = [
        fmean(unlikeness(row[n].text, row[n + 1].text) for row in body[:30])
        for n in range(width - 1)
    ]
    nestings = sorted(
        (
            _against_body(nesting, steps, stubs)
            for header in headers
            for nesting in _nestings(header, width)
            if width - max(stubs, 1) <= len(nesting.columns) <= width
        ),
        key=lambda nesting: nesting.cost,
    )
    if not nestings:
        words = Slot(" ".join(slot.text for row in headers[0] for slot in _given(row)))
        rows = ((Slot(), *[words] * (width - 1)), *map(tuple, body))
        return Grid(rows, header_rows=1, doubt="the headings cannot be matched to the columns")
    best = nestings[0]
    is_tied = any(
        other.cost < best.cost + CLEAR_LEAD
        and list(map(texts, other.columns)) != list(map(texts, best.columns))
        for other in nestings[1:]
    )
    depth = max(map(len, best.columns))
    header = [tuple(path[min(n, len(path) - 1)] for path in best.columns) for n in range(depth)]
    doubt = "the headings fit the columns in several ways" if is_tied else ""
    return Grid((*header, *map(tuple, body)), header_rows=depth, doubt=doubt)


def _nestings(header: Sequence[Row], width: int) -> list[_Nesting]:
    first, *others = map(_given, header)
    nestings = [_Nesting(0, tuple((slot,) for slot in first))]
    parents = first
    for position, row in enumerate(others, 1):
        if len(row) == 1 and position == len(others):
            # A last lone heading runs under all the headings of the row above.
            return [
                replace(n, columns=tuple(c + (row[0],) * (c[-1] in parents) for c in n.columns))
                if position > 1
                else replace(n, columns=(*n.columns[:-1], (*n.columns[-1], row[0])))
                for n in nestings
            ]
        spare = sum(len(later) - 1 for later in others[position:])
        choices = combinations_with_replacement(range(len(parents))[::-1], len(row))
        families = [
            _families(parents, row, choice[::-1]) for choice in islice(choices, _MOST_TRIED)
        ]
        grown = (
            _Nesting(
                nesting.cost + cost,
                tuple(
                    longer
                    for path in nesting.columns
                    for longer in [(*path, slot) for slot in children.get(path[-1], ())] or [path]
                ),
            )
            for cost, children in sorted(families, key=lambda family: family[0])[: _MOST_KEPT * 4]
            for nesting in nestings
        )
        possible = (n for n in grown if width - spare - 2 <= len(n.columns) <= width)
        nestings, parents = sorted(possible, key=lambda n: n.cost)[:_MOST_KEPT], row
    return nestings


def _families(
    parents: Sequence[Slot], row: Sequence[Slot], choice: Sequence[int]
) -> tuple[float, dict[Slot, list[Slot]]]:
    """The cost of putting each heading of the row under its chosen parent, and the families."""
    children: dict[Slot, list[Slot]] = {}
    cost = 0.0
    for slot, chosen in zip(row, choice, strict=True):
        children.setdefault(parents[chosen], []).append(slot)
        shared = [len(_words(slot.text) & _words(parent.text)) for parent in parents]
        cost += 0.6 * (shared[chosen] < max(shared)) + 3 * (slot.text in texts(parents))
    for family in children.values():
        names = texts(family)
        has_catch_all = any(map(_CATCH_ALL.fullmatch, names))
        if len(names) == 1:
            cost += 0 if has_catch_all or _UNIT.fullmatch(names[0]) else 0.5
        else:
            cost += 3 * (len(names) - len(set(names))) + 2 * has_catch_all
    # Names come first and seldom have headings under them.
    return cost + 0.25 * (len(parents) - 1 - choice[-1]) * (len(row) > 1), children


@lru_cache(1024)
def _words(text: str) -> frozenset[str]:
    return frozenset(word.rstrip("s") for word in re.findall(r"[a-z]{4,}", text.lower()))


def _against_body(nesting: _Nesting, steps: Sequence[float], stubs: int) -> _Nesting:
    """Columns under one heading hold like cells, and no heading covers both names and values."""
    blank = len(steps) + 1 - len(nesting.columns)
    columns = (*((Slot(),) for _ in range(blank)), *nesting.columns)
    cost = nesting.cost + 2 * blank
    for n, (left, right) in enumerate(pairwise(columns)):
        shared = sum(a is b for a, b in zip(left, right, strict=False))
        cost += 3 * shared * steps[n] + 3 * (shared > 0 and n == stubs - 1)
    return _Nesting(cost + sum(len(path) > 1 for path in columns[:stubs]), columns)


def with_pictured_signs(row: Row) -> Row:
    """A picture where the heading before has "<" is the sign for the rest: "≥"."""
    opposites = {"<": "≥", "≤": ">", ">": "≤", "≥": "<"}
    slots = list(row)
    for n, (before, slot) in enumerate(pairwise(row), 1):
        for sign, opposite in opposites.items() if LOST_GLYPH in slot.text else ():
            if slot.text.replace(LOST_GLYPH, sign) == before.text:
                slots[n] = replace(slot, text=slot.text.replace(LOST_GLYPH, opposite))
    return slots
