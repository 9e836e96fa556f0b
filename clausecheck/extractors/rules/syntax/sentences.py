"""Sentences in their context, with what the networks say of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.language.analyses import LimitGuess, Networks, Passage
from clausecheck.extractors.rules.lexicon import JOINTS
from clausecheck.extractors.rules.syntax.outline import Outline, outline
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.rules import Source

_MAY_BE_DEMANDED = 0.35
_STANDING_HEADINGS = {
    Standing.EXCEPTION: "Exception",
    Standing.NOTE: "Note",
    Standing.ADVISORY: "Note",
    Standing.DEFINITION: "Definitions",
}


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A text for the networks. `lead_in` and `previous` are the keys of earlier excerpts."""

    words: Words
    source: Source
    standing: Standing = Standing.TEXT
    lead_in: int | None = None
    previous: int | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    """`guesses` has one entry for each of the words' amounts."""

    words: Words
    outline: Outline
    guesses: tuple[LimitGuess, ...]
    source: Source
    standing: Standing
    lead_in: "Sentence | None"
    previous: "Sentence | None"

    @property
    def lead_ins(self) -> list["Sentence"]:
        """From the nearest outwards."""
        return [self.lead_in, *self.lead_in.lead_ins] if self.lead_in else []

    @property
    def is_cell(self) -> bool:
        return self.words.is_cell


def analyse(excerpts: Mapping[int, Excerpt], networks: Networks) -> dict[int, Sentence]:
    """Ask the networks about all the excerpts in two batches."""
    keys = sorted(excerpts)
    tags = networks.tag([[token.text for token in excerpts[key].words.tokens] for key in keys])
    asked = [key for key in keys if excerpts[key].words.amounts]
    answers = networks.guess_limits([_passage(excerpts[key], excerpts) for key in asked])
    guesses = dict(zip(asked, answers, strict=True))
    sentences: dict[int, Sentence] = {}
    for key, tagged in zip(keys, tags, strict=True):
        excerpt = excerpts[key]
        words = replace(excerpt.words, pos=tagged.pos, elements=tagged.elements)
        sentences[key] = Sentence(
            words,
            outline(words, _demanded(words, guesses.get(key, ()))),
            guesses.get(key, ()),
            replace(excerpt.source, elements=_element_spans(words)),
            excerpt.standing,
            None if excerpt.lead_in is None else sentences.get(excerpt.lead_in),
            None if excerpt.previous is None else sentences.get(excerpt.previous),
        )
    return sentences


def _passage(excerpt: Excerpt, excerpts: Mapping[int, Excerpt]) -> Passage:
    label = _STANDING_HEADINGS.get(excerpt.standing)
    previous = None if excerpt.previous is None else excerpts.get(excerpt.previous)
    return Passage(
        words=tuple(token.text for token in excerpt.words.tokens),
        anchors=tuple(_anchor(excerpt.words, amount.span) for amount in excerpt.words.amounts),
        headings=(*excerpt.source.headings, *([label] if label else [])),
        lead_in=excerpt.source.lead_in,
        previous=previous.words.text if previous else "",
    )


def _anchor(words: Words, span: range) -> int:
    """The heads know "REI 60" by its number."""
    is_class = words.at(span.start).isalpha() and words.at(span.start + 1)[:1].isdigit()
    return span.start + (is_class and len(span) > 1 and words.tokens[span.start].text.isupper())


def _demanded(words: Words, guesses: Sequence[LimitGuess]) -> set[int]:
    return {
        amount.span.start
        for amount, guess in zip(words.amounts, guesses, strict=True)
        if guess.roles["require"] + guess.roles["exception"] > _MAY_BE_DEMANDED
        or words.at(amount.span.start - 1) in JOINTS["remaining"]
    }


def _element_spans(words: Words) -> tuple[tuple[int, int, str], ...]:
    spans: list[tuple[int, int, str]] = []
    for token, label in zip(words.tokens, words.elements, strict=True):
        if label.startswith("I-") and spans and spans[-1][2] == label[2:]:
            spans[-1] = (spans[-1][0], token.end, label[2:])
        else:
            spans.append((token.start, token.end, label[2:]))
    return tuple(span for span in spans if span[2] != "SU")
