"""Which words narrow nothing, for a rule on one kind and measure. All others become terms."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from clausecheck.extractors.rules.lexicon import (
    ANY_ATTRIBUTE,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    FUNCTION_WORDS,
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    NO_PHRASES,
    PLAIN,
    Phrases,
    plain_words,
)
from clausecheck.extractors.rules.syntax.words import Words, positions

_LONG_WORD = 10


@dataclass(frozen=True)
class Plainness:
    """The `excused` positions and the phrases in `also` are plain too."""

    words: Words
    kind: str | None
    measure: str | None = None
    excused: Set[int] = frozenset()
    also: Phrases = NO_PHRASES

    def covers(self, span: range) -> bool:
        return all(self._plain[index] for index in span) and not self.denies(span)

    def denies(self, span: range) -> bool:
        """ "Stairs without landings" and "that are not fixed" narrow, whatever their words."""
        return any(self.words.at(i) in ("not", "without") and i not in self.excused for i in span)

    def names_all(self, span: range) -> bool:
        """Whether the words mean every element of the kind."""
        nouns = KIND_WORDS[self.kind].plain if self.kind else ANY_PLAIN_KIND
        return self.covers(span) and self.words.has(nouns, span)

    @cached_property
    def _plain(self) -> list[bool]:
        words = self.words
        listed = (*words.find(plain_words(self.kind, self.measure)), *words.find(self.also))
        known = positions(span for span in listed if not self._singles_out(span))
        known.update(self.excused)
        return [
            i in known or words.is_mark(i) or self._is_symbol(i) or self._is_misspelt(i)
            for i in words.whole
        ]

    def _is_symbol(self, index: int) -> bool:
        """The "h" of "Height (h)", as opposed to the "b" of "type b"."""
        is_letter = re.fullmatch(r"[b-z]\d?", self.words.tokens[index].text) is not None
        return is_letter and self.words.at(index - 1) not in PLAIN["reference"]

    def _is_misspelt(self, index: int) -> bool:
        """A long plain word with two letters swapped."""
        word, plain = self.words.at(index), plain_words(self.kind, self.measure)
        if len(word) < _LONG_WORD or word in plain:
            return False
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
        return any(swapped in plain for swapped in swaps)

    def _singles_out(self, span: range) -> bool:
        """Words that are plain elsewhere narrow in "Group A", "where required", "walls between"."""
        words, phrase = self.words, self.words.phrase(span)
        before = words.at(span.start - 1)
        if len(phrase) == 1 and words.tokens[span.start].text.isupper() and phrase != "u":
            return before in PLAIN["reference"] or words.at(span.stop) in (",", "or", "and")
        if phrase == "required" and (before in JOINTS["conditional"] or before in ANY_PLAIN_KIND):
            return True
        if before in ("a", "an") and words.at(span.start - 2) == "in" and phrase in ANY_ATTRIBUTE:
            return True
        if self.kind is None or phrase in self.also:
            return False
        nouns = KIND_WORDS[self.kind].plain | KIND_WORDS["building"].plain
        if phrase in PLAIN["relating"]:
            following = span.stop + (words.at(span.stop) in JOINTS["determiner"])
            follows_kind = nouns.length_before(words.stems, span.start) > 0
            return follows_kind or not words.starts(KIND_WORDS[self.kind].plain, following)
        return self._modifies(span, nouns, KIND_WORDS[self.kind].parts)

    def _modifies(self, span: range, nouns: Phrases, parts: Phrases) -> bool:
        """ "Steep ramps", "fire doors" and "top floor", but not "minimum stair width"."""
        words, phrase = self.words, self.words.phrase(span)
        length = words.starts(nouns | parts, span.stop)
        in_attribute = (
            words.starts(ANY_MEASURE, span.stop + length)
            or words.starts(ANY_MEASURE, span.stop) > length
        )
        if not length or in_attribute:
            return False
        if phrase in PLAIN["narrowing"] or not words.starts(nouns, span.stop):
            return phrase in PLAIN["narrowing"]
        is_verb = words.tag(span[-1]) in ("VB", "VBZ", "VBP", "VBG") or words.is_imperative(
            span.start
        )
        sized = any(amount.span.stop == span.start for amount in words.amounts)
        is_name = self.measure is not None and phrase in MEASURE_WORDS[self.measure].names
        return not (
            is_verb or sized or is_name or phrase in FUNCTION_WORDS | PLAIN["harmless"] | nouns
        )
