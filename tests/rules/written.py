"""Codes whose frames are written beside their words, so that no frame network is needed.

A frame follows its sentence, heading or cell in braces, in the labellers' notation with "; "
between the lines. A passage with no braces has the act `none`.
"""

import re
from dataclasses import replace
from functools import cache
from inspect import cleandoc

import pytest

from clausecheck.extractors.language.frames.descriptions import LINKED
from clausecheck.extractors.language.frames.frame import Frame
from clausecheck.extractors.language.frames.notation import parse_frame
from clausecheck.extractors.language.tagger import load_tagger
from clausecheck.reasoning.evaluation.bounds import allowance
from clausecheck.reasoning.language.printing import format_clause

ANY = (None, None)

_FRAME = re.compile(r"([^{}|\n]*?) \{([^}]*)\}")
_MARK = re.compile(r"<sup>.*?</sup>")


@cache
def tagger():
    return load_tagger("compact", "cpu")


class WrittenNetworks:
    """Stands in for `Networks`. `change` alters each frame, as an unsure reader would."""

    def __init__(self, marked, change=None):
        marked = cleandoc(marked)
        self.text = _FRAME.sub(r"\1", marked)
        self.unread = [
            (_MARK.sub("", words).strip(), re.split(r";\s+", frame))
            for words, frame in _FRAME.findall(marked)
        ]
        self._written, self._change = list(self.unread), change or (lambda frame: frame)

    def tag(self, sentences):
        return tagger().tag(sentences)

    def read(self, passages, progress):
        return [self._frame(passage) for passage in passages]

    def _frame(self, passage):
        for words, lines in self._written:
            is_cell = passage.form == "cell" and passage.text.endswith(f": {words}")
            if is_cell or f" {words}".endswith(f" {passage.text}"):
                self.unread = [each for each in self.unread if each != (words, lines)]
                return self._change(parse_frame(lines, passage.text, LINKED))
        return Frame()


def changing(parts, quoted=lambda part: True, **fields):
    """A change to the frame's "conditions" or "constraints" that `quoted` picks."""

    def change(frame):
        found = (replace(p, **fields) if quoted(p) else p for p in getattr(frame, parts))
        return replace(frame, **{parts: tuple(found)})

    return change


def clauses(book):
    return [" ".join(format_clause(rule.clause).split()) for rule in book.rules]


def asked(book, measure, case=""):
    """A case lists phrases and SI values: "hotel; stair.occupants=80"."""
    parts = [part.partition("=") for part in case.split("; ") if part]
    values = {name: float(value) for name, _, value in parts if value}
    return allowance(book, measure, [name for name, _, value in parts if not value], values)


def assert_allows(book, measure, cases):
    """`cases` give the least and the greatest value. None of them may be in doubt."""
    for case, bounds in cases.items():
        found = asked(book, measure, case)
        wanted = tuple(end and pytest.approx(end, rel=1e-4) for end in bounds)
        assert (found.low, found.high) == wanted, (case, clauses(book))
        assert found.permitted and not found.open, (case, clauses(book))
