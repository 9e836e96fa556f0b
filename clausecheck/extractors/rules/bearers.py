"""How well the words bear out a measure for a quantity: its attribute, and whose attribute it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache

from clausecheck.extractors.rules.amounts import BARE, Amount
from clausecheck.extractors.rules.lexicon import (
    ANY_ATTRIBUTE,
    ANY_MEASURE,
    ANY_NOUN,
    FORCE,
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
    PREPOSITIONS,
    Phrases,
    union,
)
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.words import Words
from clausecheck.reasoning.measures import MEASURES, kind_of
from clausecheck.reasoning.quantities import Quantity

_SELF_NAMING_UNITS = ("min", "W/m2K")
"""No other attribute of an element has these units, so none needs to be named."""
_HEIGHT_WORDS = ("above", "high")


class Support(Enum):
    NONE = "the unit, the size or the attribute rules it out"
    FOREIGN = "the words speak of another thing or attribute"
    SILENT = "the kind is named, and nothing speaks against it"
    PARTIAL = "either the attribute or its bearer is named"
    FULL = "the attribute and its bearer are both named"


@dataclass(frozen=True, slots=True)
class Cues:
    """The words that say what a quantity measures.

    `attributes` are `adjacent` where they touch it ("900 mm wide"). `owners` are the noun phrases
    that may bear the attribute, nearest first.
    """

    attributes: frozenset[str]
    adjacent: bool
    owners: tuple[tuple[Words, range], ...]
    near: range


def quantity_for(measure: str, amount: Amount, sentence: Sentence) -> Quantity | None:
    """The quantity in a unit that the measure can take, if its size is plausible there."""
    quantity, unit = amount.quantity, MEASURES[measure].unit
    if quantity.unit == BARE and unit == "W/m2K":
        texts = (sentence.words.text, sentence.source.lead_in, *sentence.source.headings)
        imperial = any("factor" in text.lower() for text in texts)
        quantity = Quantity(quantity.magnitude, "Btu/hft2F" if imperial else unit)
    elif quantity.unit == BARE and measure == "window.shgc":
        quantity = Quantity(quantity.magnitude, unit)
    elif quantity.unit == "deg" and unit == "ratio" and "slope" not in measure:
        return None
    value, words = quantity.value_in(unit), MEASURE_WORDS[measure]
    return quantity if value is not None and words.least <= value <= words.greatest else None


def find_cues(sentence: Sentence, amount: Amount, compared: range) -> Cues:
    words = sentence.words
    vocabulary = _attribute_words(amount.quantity.dimension)
    earlier = [a for a in words.amounts if a.span.stop <= amount.span.start and not a.end]
    since = earlier[-1].span.stop + 1 if earlier else 0
    aside = sentence.outline.aside_at(amount.span.start)
    since = max(since, aside.body.start) if aside else min(since, compared.start)
    adjacent = _adjacent_attributes(words, amount, compared, vocabulary)
    before = _visible(sentence, words.find(vocabulary, range(since, compared.start)), amount)
    spans = adjacent or before or _visible(sentence, words.find(vocabulary, range(since)), amount)
    attributes = {
        words.phrase(span) for span in (*spans, *(s for s in before if _is_name(words, s)))
    }
    if not adjacent and words.at(_past_fillers(words, compared.stop)) in _HEIGHT_WORDS:
        attributes.add("height")
    if not attributes and not aside:
        attributes = _inherited_attributes(sentence, vocabulary)
    owners = tuple(_owners(sentence, amount, compared, spans))
    near = range(0 if sentence.is_cell else since, compared.stop + 4)
    return Cues(frozenset(attributes), bool(adjacent), owners, near)


def support(measure: str, sentence: Sentence, amount: Amount, cues: Cues) -> Support:
    vocabulary = MEASURE_WORDS[measure]
    if not quantity_for(measure, amount, sentence) or sentence.words.has(
        vocabulary.unless, cues.near
    ):
        return Support.NONE
    if vocabulary.needs and not _in_context(sentence, vocabulary.needs):
        return Support.NONE
    named = any(attribute in vocabulary.names for attribute in cues.attributes)
    said = named or any(attribute in vocabulary.attributes for attribute in cues.attributes)
    unit = MEASURES[measure].unit
    said = said or (unit in _SELF_NAMING_UNITS and amount.quantity.unit != BARE)
    if not said and (cues.adjacent or amount.quantity.unit == BARE):
        return Support.NONE
    kind = KIND_WORDS[kind_of(measure)]
    if not (named or _in_context(sentence, kind.nouns | kind.parts | vocabulary.bearers)):
        return Support.NONE
    borne = _borne(measure, cues.owners, named)
    if borne is False or (cues.attributes and not said):
        return Support.FOREIGN
    own_bearer = vocabulary.bearers is not kind.nouns
    if borne and (said or own_bearer):
        return Support.FULL
    return Support.PARTIAL if borne or named else Support.SILENT


def owner_kinds(cues: Cues) -> list[str]:
    """The kinds that the nearest bearer names side by side: "stairs and ramps"."""
    for words, span in cues.owners:
        for link in _links(words, span):
            kinds = [
                kind
                for head in link
                for kind, nouns in KIND_WORDS.items()
                if nouns.plain.length_before(words.stems, head + 1)
            ]
            if kinds:
                return kinds
    return []


@cache
def _attribute_words(dimension: str) -> Phrases:
    angular = {"deg": "ratio", "ratio": "deg"}.get(dimension)
    fitting = [
        m
        for m in MEASURES.values()
        if m.unit in (dimension, angular) or (dimension == BARE and m.id == "window.shgc")
    ]
    return ANY_ATTRIBUTE | union(MEASURE_WORDS[measure.id].names for measure in fitting)


@lru_cache(maxsize=4096)
def context_words(text: str) -> Words:
    return Words.of(text)


def _is_name(words: Words, span: range) -> bool:
    return words.phrase(span) not in ANY_ATTRIBUTE


def _visible(sentence: Sentence, spans: list[range], amount: Amount) -> list[range]:
    own = sentence.outline.aside_at(amount.span.start)
    return [span for span in spans if sentence.outline.aside_at(span.start) is own]


def _past_fillers(words: Words, index: int) -> int:
    while words.at(index) in ("in", "of", "clear", "vertically", "net", "nominal", "unobstructed"):
        index += 1
    return index


def _adjacent_attributes(
    words: Words, amount: Amount, compared: range, vocabulary: Phrases
) -> list[range]:
    last = amount
    for other in words.amounts:
        if amount.end and other.end and other.span.start - last.span.stop in (0, 1):
            last = other
    for start in (last.span.stop, compared.stop):
        for index in (start, _past_fillers(words, start)):
            if length := words.starts(vocabulary, index):
                return [range(index, index + length)]
    if amount.quantity.unit == BARE:
        return words.find(vocabulary, range(compared.stop, compared.stop + 3))[:1]
    comparatives = words.find(vocabulary, range(compared.start, amount.span.start))
    return [span for span in comparatives if amount.quantity.dimension in ("m", "ratio", "deg")]


def context_of(sentence: Sentence) -> Iterator[Words]:
    yield from (lead_in.words for lead_in in sentence.lead_ins)
    if sentence.previous:
        yield sentence.previous.words
    yield from map(context_words, reversed(sentence.source.headings))


def _in_context(sentence: Sentence, phrases: Phrases) -> bool:
    return sentence.words.has(phrases) or any(words.has(phrases) for words in context_of(sentence))


def _inherited_attributes(sentence: Sentence, vocabulary: Phrases) -> set[str]:
    """Those of a lead-in or of a table's caption, which are part of the sentence."""
    texts = [lead_in.words for lead_in in sentence.lead_ins]
    if sentence.is_cell:
        texts += map(context_words, sentence.source.headings[-1:])
    for words in texts:
        if found := words.find(vocabulary):
            return {words.phrase(span) for span in found}
    return set()


def _owners(
    sentence: Sentence, amount: Amount, compared: range, attributes: list[range]
) -> Iterator[tuple[Words, range]]:
    words = sentence.words
    end = len(words.stems)
    if words.at(compared.start - 1) in ("a", "an", "by", "with", "of") or "-" in amount.printed:
        yield words, range(compared.stop, end)
    for attribute in reversed([span for span in attributes if span.start < amount.span.start]):
        start = attribute.start
        while words.is_noun(start - 1) and start > attribute.start - 3:
            start -= 1
        yield words, range(start, attribute.start)
        if (
            words.at(attribute.stop) in ("of", "for", "over", "above", "between")
            and attribute.stop < compared.start - 1
        ):
            yield words, range(attribute.stop + 1, compared.start)
    if aside := sentence.outline.aside_at(amount.span.start):
        yield words, range(aside.body.start, compared.start)
    yield from _subjects(sentence, compared.start)
    for other in (*sentence.lead_ins, *filter(None, [sentence.previous])):
        yield from _subjects(other, len(other.words.stems))
    for heading in map(context_words, sentence.source.headings[:-3:-1]):
        # A heading names a topic, so it can speak for a bearer but not against one.
        for noun in heading.find(ANY_NOUN):
            yield heading, noun


def _subjects(sentence: Sentence, stop: int) -> Iterator[tuple[Words, range]]:
    """The object of the verb, then the subject; for a cell, each of its headings."""
    words, outline = sentence.words, sentence.outline
    statement = outline.statement_at(stop - 1)
    if sentence.is_cell:
        bars = [-1, *(i for i in statement.subject if words.at(i) == "|")]
        parts = [range(a + 1, b) for a, b in zip(bars, bars[1:], strict=False)]
        yield from (
            (words, noun) for part in reversed(parts) for noun in words.find(_ANY_BEARER, part)
        )
        return
    for limb in dict.fromkeys((outline.limb_at(stop), statement.limbs[0])):
        start = words.trimmed(limb.span).start
        while start < stop and _is_verbal(words, start):
            start += 1
        if words.at(start) not in PREPOSITIONS:
            yield words, range(start, min(stop, limb.span.stop))
    yield words, range(statement.subject.start, min(stop, statement.subject.stop))


_ANY_BEARER = union(words.bearers for words in MEASURE_WORDS.values())


def _is_verbal(words: Words, index: int) -> bool:
    if words.starts(FORCE["modal"], index) or words.at(index) in (
        "not",
        "to",
        "be",
        "with",
        "there",
        "that",
    ):
        return True
    return (
        words.tag(index).startswith(("V", "RB")) and words.at(index) not in _ANY_BEARER
    ) or words.is_imperative(index)


def _links(words: Words, span: range) -> Iterator[list[int]]:
    """The heads of "the top and side of a stair or ramp": [top, side], then [stair, ramp]."""
    heads: list[int] = []
    quantities = {index for amount in words.amounts for index in amount.span}
    for index in span:
        word = words.at(index)
        if word == "of" and not _inside_name(words, index):
            yield heads
            heads = []
        elif (
            index in quantities
            or word in JOINTS["relative"]
            or word in (":", ";", "|", "(")
            or (
                (word in PREPOSITIONS and word != "of")
                or words.is_finite(index)
                or words.starts(JOINTS["exempting"] | JOINTS["conditional"], index)
            )
        ):
            break
        elif (
            words.is_noun(index)
            and (index + 1 == span.stop or not words.is_noun(index + 1))
            and not _inside_name(words, index + 1)
        ):
            heads.append(index)
    yield heads


def _inside_name(words: Words, index: int) -> bool:
    """The "of" of "means of egress" joins no two things."""
    return words.at(index) == "of" and words.starts(_ANY_BEARER | ANY_MEASURE, index - 1) >= 3


def _borne(measure: str, owners: tuple[tuple[Words, range], ...], named: bool) -> bool | None:
    """Whether the nearest thing that is named bears the measure; None where nothing is."""
    vocabulary, kind = MEASURE_WORDS[measure], KIND_WORDS[kind_of(measure)]
    bearers = vocabulary.bearers | kind.nouns if named else vocabulary.bearers
    transparent = _transparent(measure)
    for words, span in owners:
        for heads in _links(words, span):
            if any(bearers.length_before(words.stems, head + 1) for head in heads):
                return True
            if any(not transparent.length_before(words.stems, head + 1) for head in heads):
                return False
    return None


@cache
def _transparent(measure: str) -> Phrases:
    """Nouns that leave the bearer to what follows them: "the top of", "the width of"."""
    kind = KIND_WORDS[kind_of(measure)]
    return ANY_MEASURE | PLAIN["neutral"] | kind.parts | kind.plain | MEASURE_WORDS[measure].also
