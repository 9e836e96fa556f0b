"""A passage as the numbers that the limit heads read."""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from clausecheck.extractors.language.analyses import Passage
from clausecheck.extractors.language.markup import CELL_SEPARATOR
from clausecheck.extractors.language.tokens import words_of

PADDING, UNKNOWN, NUMBER, BREAK = SPECIAL_WORDS = ("<pad>", "<unknown>", "<number>", "<break>")
NO_PART, OUTER_HEADING, HEADING, PREVIOUS, LEAD_IN, SENTENCE, ROW, COLUMN, CELL = range(9)
PARTS = 9
SUFFIXES = 1024
FIRST_MAGNITUDE = 8
SHAPES = FIRST_MAGNITUDE + 16

# Only the context is shortened, never the sentence.
_HEADINGS, _HEADING_WORDS, _PREVIOUS_WORDS, _LEAD_IN_WORDS = 4, 16, 20, 70
_LENGTH_STEP = 8
_NUMBER = re.compile(r"\d[\d.,:/]*|[¼½¾⅛⅜⅝⅞]")
_PLAIN = str.maketrans("²³‑–—’‘“”·⋅", "23---''\"\"..")


@dataclass(frozen=True, slots=True)
class Encoded:
    """`features` has a row for each word: its id, suffix, shape and part of the passage.

    The rows are padded to a length of their own, so batch mates cannot change a result.
    The sentence lies at `start`.
    """

    features: np.ndarray
    start: int


class Encoder:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {word: place for place, word in enumerate(vocabulary)}
        self._word = lru_cache(maxsize=100_000)(self._features_of)

    def encode(self, passage: Passage) -> Encoded:
        rows = [(*self._word(word), part) for word, part in _context(passage)]
        start = len(rows)
        parts = _sentence_parts(passage.words)
        rows += [(*self._word(word), part) for word, part in zip(passage.words, parts, strict=True)]
        rows += [(0, 0, 0, NO_PART)] * (-len(rows) % _LENGTH_STEP)
        return Encoded(np.array(rows, dtype=np.int64), start)

    def _features_of(self, word: str) -> tuple[int, int, int]:
        form = plain_form(word)
        head = form.rpartition("-")[2]
        known = (self._ids[f] for f in (form, head, head.removesuffix("s")) if f in self._ids)
        suffix = zlib.crc32(form[-3:].encode(errors="replace")) % (SUFFIXES - 1) + 1
        return next(known, self._ids[UNKNOWN]), suffix, _shape(word)


def plain_form(word: str) -> str:
    return NUMBER if _NUMBER.fullmatch(word) else word.translate(_PLAIN).lower()


def _context(passage: Passage) -> Iterator[tuple[str, int]]:
    headings = [words_of(heading)[:_HEADING_WORDS] for heading in passage.headings[-_HEADINGS:]]
    lead_in = words_of(passage.lead_in)
    if len(lead_in) > _LEAD_IN_WORDS:
        lead_in = lead_in[: _LEAD_IN_WORDS // 2] + lead_in[-_LEAD_IN_WORDS // 2 :]
    stretches = [
        *((words, OUTER_HEADING) for words in headings[:-1]),
        *((words, HEADING) for words in headings[-1:]),
        (words_of(passage.previous)[:_PREVIOUS_WORDS], PREVIOUS),
        (lead_in, LEAD_IN),
    ]
    for words, part in stretches:
        if words:
            yield from ((word, part) for word in (*words, BREAK))


def _sentence_parts(words: Sequence[str]) -> list[int]:
    bars = [place for place, word in enumerate(words) if word == CELL_SEPARATOR]
    if not bars:
        return [SENTENCE] * len(words)
    return [ROW if i < bars[0] else COLUMN if i <= bars[-1] else CELL for i in range(len(words))]


def _shape(word: str) -> int:
    """How the word is written or, for a plain number, how large it is."""
    if re.fullmatch(r"\d{1,9}(?:,\d{3})*(?:\.\d+)?", word, re.ASCII):
        size = math.log10(min(max(float(word.replace(",", "")), 0.1), 2e4))
        return FIRST_MAGNITUDE + int(3 * (size + 1))
    if _NUMBER.fullmatch(word):
        return 2 if ":" in word else 3
    if any(character.isdigit() for character in word):
        return 4
    return 5 if "-" in word else 6 if word.isupper() and len(word) < 4 else 7
