"""A text as words, with its quantities and, where the networks were asked, its tags."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from clausecheck.extractors.language.tokens import Token, tokenize
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    FORCE,
    FUNCTION_WORDS,
    JOINTS,
    Phrases,
    stem,
)
from clausecheck.extractors.rules.syntax.amounts import Amount, find_amounts


@dataclass(frozen=True, slots=True)
class Words:
    """Positions count words. `pos` and `elements` are empty for a text that was not tagged.

    A table's cell reads "row | column | cell".
    """

    text: str
    tokens: tuple[Token, ...]
    stems: tuple[str, ...]
    amounts: tuple[Amount, ...]
    is_cell: bool = False
    pos: tuple[str, ...] = ()
    elements: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str, cell_unit: str | None = None) -> "Words":
        tokens = tuple(tokenize(text))
        stems = tuple(stem(token.text) for token in tokens)
        return cls(
            text, tokens, stems, find_amounts(text, tokens, stems, cell_unit), bool(cell_unit)
        )

    @property
    def whole(self) -> range:
        return range(len(self.stems))

    def at(self, index: int) -> str:
        """The stem at a position; empty beyond either end."""
        return self.stems[index] if 0 <= index < len(self.stems) else ""

    def tag(self, index: int) -> str:
        return self.pos[index] if 0 <= index < len(self.pos) else ""

    def printed(self, span: range) -> str:
        return self.text[self.tokens[span[0]].start : self.tokens[span[-1]].end] if span else ""

    def phrase(self, span: range) -> str:
        return " ".join(self.stems[span.start : span.stop])

    def starts(self, phrases: Phrases, index: int) -> int:
        """The length of the listed phrase that starts here, or 0."""
        return phrases.length_at(self.stems, index)

    def find(self, phrases: Phrases, within: range | None = None) -> list[range]:
        return list(phrases.spans(self.stems, within))

    def has(self, phrases: Phrases, within: range | None = None) -> bool:
        return phrases.occur(self.stems, within)

    def says(self, span: range, *stems: str) -> bool:
        """Whether any of these words stands in the span."""
        return any(self.at(index) in stems for index in span)

    def coordinates(self, index: int) -> bool:
        return self.at(index) in JOINTS["coordinating"]

    def amounts_in(self, span: range) -> list[Amount]:
        return [amount for amount in self.amounts if amount.span.start in span]

    def is_mark(self, index: int) -> bool:
        return not any(character.isalnum() for character in self.at(index))

    def is_noun(self, index: int) -> bool:
        """By the tagger; without tags, any word that is no function word may be one."""
        if self.is_mark(index) or self.at(index) in FUNCTION_WORDS:
            return False
        return not self.pos or self.tag(index).startswith("NN") or self.at(index) in ANY_KIND

    def is_plural(self, index: int) -> bool:
        return self.tokens[index].text.lower().endswith("s") and not self.at(index).endswith("s")

    def is_finite(self, index: int) -> bool:
        word = self.tokens[index].text.lower()
        if stem(word) in FORCE["finite"] and (word.endswith("s") or word == stem(word)):
            return word not in ("measure", "equal", "exceed", "contain")
        return self.tag(index) in ("VBZ", "VBP", "MD") and self.at(index) not in ANY_KIND

    def is_imperative(self, index: int) -> bool:
        if index >= len(self.tokens) or self.is_plural(index) or self.at(index + 1) in ("of", "|"):
            return False
        if self.starts(FORCE["reporting"], index) > 1:
            return True
        listed = self.starts(FORCE["imperative"], index) > 0
        before_object = self.at(index + 1) in JOINTS["determiner"] or self.at(index + 1) == "that"
        tagged = self.tag(index) == "VB" or (listed and self.tag(index) == "VBP")
        return listed + before_object + tagged >= 2 or (listed and not self.pos)

    def trimmed(self, span: range) -> range:
        """Without marks and conjunctions at either end."""

        def loose(index: int) -> bool:
            bracket = self.at(index) == ")" and "(" in self.stems[span.start + 1 : index]
            symbol = bracket or self.at(index) in ("%", "°", '"', "”")
            return (self.is_mark(index) and not symbol) or self.at(index) in JOINTS["coordinating"]

        start, stop = span.start, span.stop
        while start < stop and (self.is_mark(start) or loose(start)):
            start += 1
        while start < stop and loose(stop - 1):
            stop -= 1
        return range(start, stop)


def runs(span: range, omitted: set[int]) -> list[range]:
    """The unbroken stretches of the span that hold none of the omitted positions."""
    found, start = [], span.start
    for index in (*(i for i in span if i in omitted), span.stop):
        if index > start:
            found.append(range(start, index))
        start = index + 1
    return found


def positions(spans: Iterable[range]) -> set[int]:
    return {index for span in spans for index in span}


heading_words = lru_cache(maxsize=4096)(Words.of)
"""Headings recur under many sentences."""
