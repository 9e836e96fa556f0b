"""Read plain text, as it is pasted from a website or saved from a word processor."""

import re
from collections.abc import Iterator, Sequence

from clausecheck.extractors.document.blocks import Block, Paragraph
from clausecheck.extractors.document.numbering import caption, opens_item, section_number
from clausecheck.extractors.document.pasted import tidy_blocks
from clausecheck.extractors.document.sentences import ends_clause, is_cut_short
from clausecheck.extractors.document.spelling import Spelling
from clausecheck.extractors.document.typed_tables import typed_table
from clausecheck.extractors.document.typography import SOFT_HYPHEN, set_plain

# Lines are taken as hard-wrapped only where the longest are within these lengths.
WRAP_WIDTHS = range(30, 141)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f]")
_CHARACTERS_PER_EM = 2


def plain_blocks(text: str) -> list[Block]:
    lines = _CONTROLS.sub("", text).splitlines()
    return tidy_blocks(list(_blocks(lines, Spelling(lines))))


def _blocks(lines: Sequence[str], spelling: Spelling) -> Iterator[Block]:
    width = _wrap_width(lines)
    position = 0
    while position < len(lines):
        if not lines[position].strip():
            position += 1
        elif table := typed_table(lines, position):
            grid, position = table
            yield grid
        else:
            paragraph, position = _paragraph(lines, position, width, spelling)
            if paragraph.text:
                yield paragraph


def _wrap_width(lines: Sequence[str]) -> int | None:
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    return width if width in WRAP_WIDTHS else None


def _paragraph(
    lines: Sequence[str], start: int, width: int | None, spelling: Spelling
) -> tuple[Paragraph, int]:
    text, end = set_plain(lines[start]), start + 1
    while end < len(lines):
        # Text copied from a PDF may have a blank line at each page break, or after every line.
        following = end + (not lines[end].strip() and end + 1 < len(lines))
        line = set_plain(lines[following])
        if not line or not text or typed_table(lines, following):
            break
        room = None if width is None or following > end else width - len(lines[end - 1].rstrip())
        if not _continues(text, line, room):
            break
        text, end = spelling.join(text, line) + line, following + 1
    margin = lines[start].expandtabs(4)
    indent = (len(margin) - len(margin.lstrip())) / _CHARACTERS_PER_EM
    return Paragraph(text.replace(SOFT_HYPHEN, ""), indent=indent or None), end


def _continues(text: str, line: str, room: int | None) -> bool:
    """Whether `line` is wrapped from `text`, which left `room` characters free."""
    was_full = room is not None and room <= len(line.split()[0]) + 6
    if opens_item(line):
        number = section_number(line)
        cites = bool(caption(line)) or (number is not None and not number.is_plain)
        is_bare = number is not None and number.end == len(line) and line.endswith(".")
        if ends_clause(text):
            return False
        # A reference or a value that happens to begin a line.
        return (is_cut_short(text) and (cites or was_full) and not text.endswith(",")) or is_bare
    if re.fullmatch(r"\(?\w{1,3}[.)]|[•·]", text):
        return True
    if ends_clause(text):
        return was_full if not line[0].islower() else was_full or text.endswith(".")
    return was_full or is_cut_short(text) or not line[0].isupper() and not section_number(line)
