"""Apply amendments that are printed with the deleted words in square brackets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from clausecheck.extractors.document.blocks import Block, Grid, Paragraph

LONGEST_DELETION = 40  # paragraphs
_AMOUNT = r"(?:\d[\d.,/: ]*?|(?:one|two|three|four|five|six|seven|eight|nine|ten|\w+ty|\w+teen) ?)"
# An old amount beside a new one in the same unit. A conversion has another unit.
_SUBSTITUTION = re.compile(
    rf"\[{_AMOUNT}([A-Za-z%°]+)[^\[\]]{{0,20}}\] ?{_AMOUNT}\1\b"
    rf"|\b{_AMOUNT}([A-Za-z]+) \[{_AMOUNT}\2\]"
    rf"|(?<=[a-z] )\[{_AMOUNT}\] ?{_AMOUNT}(?:mm|m|inch|feet|foot|percent|hour|min)"
)
_DECLARATION = re.compile(
    r"(?i)\bbracket(?:s|ed)\b[^.]{0,60}\b(?:delet|omit|repeal)"
    r"|\b(?:delet|omit|repeal)\w*[^.]{0,60}\bbracket(?:s|ed)\b"
)
_BRACKETED = re.compile(r" ?\[([^\[\]]*)\]")
_CONVERSION = re.compile(r"[\d.,/ ]+([A-Za-z²³]+)\.?")


def with_amendments_applied(blocks: Sequence[Block]) -> Sequence[Block]:
    """Brackets delete where the document says so, or sets an old amount beside a new one."""
    texts = [text for block in blocks for text in _texts(block) if "[" in text or "racket" in text]
    if not any(_SUBSTITUTION.search(text) or _DECLARATION.search(text) for text in texts):
        return blocks
    kept: list[Block] = []
    is_open = False
    for position, block in enumerate(blocks):
        if isinstance(block, Grid):
            amended = cache(lambda slot: replace(slot, text=_amended(Paragraph(slot.text)).text))
            rows = tuple(tuple(map(amended, row)) for row in block.rows)
            kept += [] if is_open else [replace(block, rows=rows)]
            continue
        text = "[" * is_open + block.text
        later = (t for b in blocks[position + 1 : position + LONGEST_DELETION] for t in _texts(b))
        is_open = text.rfind("[") > text.rfind("]") and _closes(later)
        paragraph = _amended(replace(block, text=text + "]" * is_open))
        kept += [paragraph] if paragraph.text else []
    return kept


def _texts(block: Block) -> list[str]:
    if isinstance(block, Paragraph):
        return [block.text]
    return [slot.text for row in block.rows for slot in row]


def _closes(texts: Iterator[str]) -> bool:
    return next((found[0] for text in texts if (found := re.search(r"[\[\]]", text))), "") == "]"


def _amended(paragraph: Paragraph) -> Paragraph:
    text, lines, emphasis = paragraph.text, paragraph.lines, paragraph.emphasis
    for match in reversed(list(_BRACKETED.finditer(text))):
        start, end = match.span()
        unit, before = (
            _CONVERSION.fullmatch(match[1]),
            re.search(r"\d ?([A-Za-z²³]+)\.?$", text[:start]),
        )
        if unit and before and unit[1] != before[1]:
            continue
        start += text[start] == " " and text[end : end + 1].isalnum()
        end += not start and text[end : end + 1] == " "
        text = text[:start] + text[end:]
        lines = tuple((min(offset, max(start, offset - end + start)), box) for offset, box in lines)
        emphasis = min(emphasis, max(start, emphasis - end + start))
    return replace(paragraph, text=text, lines=lines, emphasis=emphasis)
