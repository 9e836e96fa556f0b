"""The words that say what a quantity measures: its attribute, and whose attribute it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from clausecheck.extractors.rules.lexicon import (
    ANY_ATTRIBUTE,
    ANY_BEARER,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    ATTRIBUTES,
    FORCE,
    JOINTS,
    MEASURE_WORDS,
    PLAIN,
    PREPOSITIONS,
    PRESENCE,
    Phrases,
    union,
)
from clausecheck.extractors.rules.syntax.amounts import BARE, Amount
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words, heading_words, runs
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.language.quantities import Quantity

_COEFFICIENT = "coefficient"
_FAMILIES = {
    "m": "width height depth length thickness diameter "
    "distance clearance projection dimension other",
    "ratio": "slope area other",
    "deg": "slope other",
    BARE: "heat",
    _COEFFICIENT: "heat",
}
"""The attributes that a quantity of each dimension can be the value of."""
_UNITS_OF = {"ratio": ("ratio", "deg"), "deg": ("ratio", "deg"), _COEFFICIENT: ("ratio",)}
_ENDS_PHRASE = union(JOINTS[name] for name in ("relative", "exempting", "conditional"))


@dataclass(frozen=True, slots=True)
class Owner:
    """The heads of one noun phrase, as the positions of their last words.

    One that is not `decisive` can speak for a bearer, but not against one.
    """

    words: Words
    heads: tuple[int, ...]
    decisive: bool = True

    def is_among(self, phrases: Phrases) -> bool:
        return any(phrases.length_before(self.words.stems, head + 1) for head in self.heads)


@dataclass(frozen=True, slots=True)
class Cues:
    """`attributes` are `adjacent` where they touch the quantity. `owners` run from the nearest."""

    attributes: frozenset[str]
    adjacent: bool
    owners: tuple[Owner, ...]
    near: range


def find_cues(sentence: Sentence, amount: Amount, compared: range) -> Cues:
    """`compared` covers the quantity and its comparing words."""
    words, outline, vocabulary = sentence.words, sentence.outline, _vocabulary_for(amount.quantity)
    aside = outline.aside_at(amount.span.start)
    since = max(_since(words, compared), aside.body.start if aside else 0)
    adjacent = _adjacent_attributes(words, amount, compared, vocabulary)
    earlier = [
        s
        for s in words.find(vocabulary, range(compared.start))
        if outline.aside_at(s.start) is aside
    ]
    before = [span for span in earlier if span.start >= since]
    spans = adjacent or before or earlier
    names = (span for span in before if words.phrase(span) not in ANY_ATTRIBUTE)
    attributes = {words.phrase(span) for span in (*spans, *names)}
    if not adjacent and amount.quantity.dimension == "m":
        attributes |= _attributes_of_datum(words, _pair_end(words, amount, compared))
    if not spans and not aside:
        attributes |= _inherited_attributes(sentence, vocabulary)
    later = words.amounts_in(range(compared.stop, compared.stop + 4))
    near = range(
        0 if sentence.is_cell else since, later[0].span.start if later else compared.stop + 3
    )
    owners = tuple(_owners(sentence, amount, compared, spans))
    return Cues(frozenset(attributes), bool(adjacent), owners, near)


def _vocabulary_for(quantity: Quantity) -> Phrases:
    is_coefficient = quantity.unit == BARE and quantity.magnitude % 0.5 != 0
    return _attribute_words(_COEFFICIENT if is_coefficient else quantity.dimension)


def _attributes_of_datum(words: Words, after: int) -> set[str]:
    """ "900 mm above the floor" is a height, though it never says so."""
    datum = _past_fillers(words, after)
    if words.at(datum) == "from":
        return (
            {"distance", "height"}
            if words.has(PLAIN["floors"], range(datum, datum + 8))
            else {"distance"}
        )
    return {"above": {"height"}, "beyond": {"extension"}}.get(words.at(datum), set())


def context_of(sentence: Sentence) -> Iterator[Words]:
    """The texts that a sentence leans on, from the nearest."""
    yield from (lead_in.words for lead_in in sentence.lead_ins)
    if sentence.previous:
        yield sentence.previous.words
    yield from map(heading_words, reversed(sentence.source.headings))


@cache
def _attribute_words(dimension: str) -> Phrases:
    units = _UNITS_OF.get(dimension, (dimension,))
    names = [words.names for m, words in MEASURE_WORDS.items() if MEASURES[m].unit in units]
    return union([*names, *(ATTRIBUTES[family] for family in _FAMILIES.get(dimension, "").split())])


def _since(words: Words, compared: range) -> int:
    """Where the words that lead up to this quantity, rather than an earlier one, start."""
    earlier = [a for a in words.amounts if a.span.stop < compared.start - 2]
    return earlier[-1].span.stop + 1 if earlier else 0


def _past_fillers(words: Words, index: int) -> int:
    while words.at(index) in PLAIN["fillers"]:
        index += 1
    return index


def _pair_end(words: Words, amount: Amount, compared: range) -> int:
    """After the second end of "900 mm minimum and 1000 mm maximum", which share what follows."""
    stop = compared.stop
    following = words.amounts_in(range(stop, stop + 5))
    between = range(stop, following[0].span.start if following else stop)
    if (
        not following
        or any(words.at(i) not in PLAIN["pairing"] for i in between)
        or following[0].quantity.dimension != amount.quantity.dimension
    ):
        return stop
    stop = following[0].span.stop
    return stop + (words.at(stop) in ("minimum", "maximum"))


def _adjacent_attributes(
    words: Words, amount: Amount, compared: range, vocabulary: Phrases
) -> list[range]:
    for start in (amount.span.stop, compared.stop, _pair_end(words, amount, compared)):
        for index in (start, _past_fillers(words, start)):
            if length := words.starts(vocabulary, index):
                return [range(index, index + length)]
    if amount.quantity.unit == BARE:
        ahead = takewhile(
            lambda i: words.at(i) not in PREPOSITIONS and not words.is_mark(i),
            range(compared.stop, compared.stop + 5),
        )
        found = [
            span
            for span in words.find(
                vocabulary, range(compared.stop, compared.stop + len(list(ahead)))
            )
            if words.at(span.start - 1) not in JOINTS["determiner"]
            and not words.amounts_in(range(span.stop, span.stop + 3))
        ]
        return found[:1]
    comparatives = words.find(vocabulary, range(compared.start, amount.span.start))
    return [span for span in comparatives if words.at(span.start) not in ("higher", "lower")]


def _inherited_attributes(sentence: Sentence, vocabulary: Phrases) -> set[str]:
    """Those of a lead-in or of a table's caption, which are part of the sentence."""
    texts = [lead_in.words for lead_in in sentence.lead_ins]
    if sentence.is_cell:
        texts += map(heading_words, sentence.source.headings[-1:])
    for words in texts:
        if found := words.find(vocabulary):
            return {words.phrase(span) for span in found}
    return set()


def _owners(
    sentence: Sentence, amount: Amount, compared: range, attributes: list[range]
) -> Iterator[Owner]:
    words = sentence.words
    if words.at(compared.start - 1) in ("a", "an", "by", "with") or "-" in amount.printed:
        yield from _chain(words, range(compared.stop, len(words.stems)), decisive=False, links=1)
    if words.at(compared.stop) == "for" and words.starts(ANY_PLAIN_KIND, compared.stop + 1):
        yield from _chain(words, range(compared.stop + 1, compared.stop + 3), decisive=False)
    for pronoun in range(compared.start - 3, _since(words, compared) - 2, -1):
        if words.at(pronoun) in ("that", "those") and words.at(pronoun + 1) == "of":
            yield from _chain(words, range(pronoun + 2, compared.start))
    for attribute in reversed([span for span in attributes if span.start < amount.span.start]):
        if words.is_noun(attribute.start - 1):
            yield Owner(words, (attribute.start - 1,), words.at(attribute.start - 1) in ANY_BEARER)
        if words.at(attribute.stop) in ("of", "for", "over", "above", "between"):
            of = words.at(attribute.stop) == "of"
            yield from _chain(words, range(attribute.stop + 1, compared.start), decisive=of)
    if aside := sentence.outline.aside_at(amount.span.start):
        yield from _chain(words, range(aside.body.start, compared.start))
    if sentence.is_cell:
        bars = {index for index in words.whole if words.at(index) == "|"}
        yield from (
            owner for part in reversed(runs(words.whole, bars)) for owner in _named(words, part)
        )
    else:
        yield from _subjects(sentence, compared.start)
    for other in (*sentence.lead_ins, *filter(None, [sentence.previous])):
        yield from _subjects(other, len(other.words.stems))
    for heading in map(heading_words, sentence.source.headings[:-3:-1]):
        yield from _named(heading, heading.whole)


def _named(words: Words, span: range) -> Iterator[Owner]:
    if nouns := words.find(ANY_BEARER, span):
        yield Owner(words, tuple(noun[-1] for noun in nouns), decisive=False)


def _subjects(sentence: Sentence, stop: int) -> Iterator[Owner]:
    """The object of the verb, then the subject."""
    words, outline = sentence.words, sentence.outline
    statement = outline.statement_at(stop - 1)
    for limb in dict.fromkeys((outline.limb_at(stop), statement.limbs[0])):
        span = range(words.trimmed(limb.span).start, min(stop, limb.span.stop))
        start = next((i for i in span if not _is_verbal(words, i)), span.stop)
        # "Separated from the garage by walls of 60 minutes" is said of the walls.
        agents = [
            i
            for i in range(start, span.stop)
            if words.at(i) in ("by", "with", "into") and not outline.aside_at(i)
        ]
        for agent in reversed(agents):
            yield from _chain(
                words, range(agent + 1, span.stop), decisive=words.at(agent) == "into"
            )
        start = _past_count(words, range(start, span.stop))
        if words.at(start) not in PREPOSITIONS:
            yield from _chain(words, range(start, span.stop))
    yield from _chain(words, range(statement.subject.start, min(stop, statement.subject.stop)))


def _past_count(words: Words, span: range) -> int:
    """The noun of "at least one door with ..." starts after its number."""
    for amount in words.amounts_in(span)[:1]:
        ahead = range(span.start, amount.span.start)
        if amount.quantity.unit == BARE and all(
            words.at(i) in PRESENCE["numbering"] for i in ahead
        ):
            return amount.span.stop
    return span.start


def _is_verbal(words: Words, index: int) -> bool:
    if words.starts(FORCE["modal"], index) or words.at(index) in PLAIN["linking"]:
        return True
    tagged = words.tag(index).startswith(("V", "RB")) and words.at(index) not in ANY_BEARER
    return tagged or words.is_imperative(index)


def _chain(words: Words, span: range, decisive: bool = True, links: int = 4) -> Iterator[Owner]:
    """ "The top and side of a stair or ramp" gives (top, side), then (stair, ramp)."""
    heads: list[int] = []
    for index in span:
        word = words.at(index)
        if _inside_name(words, index):
            continue
        if word == "of" and links > 1:
            yield Owner(words, tuple(heads), decisive)
            heads, links = [], links - 1
        elif _ends_noun_phrase(words, index):
            break
        elif words.is_noun(index) and not _continues(words, index + 1, span):
            heads.append(index)
    yield Owner(words, tuple(heads), decisive)


def _continues(words: Words, index: int, span: range) -> bool:
    return _inside_name(words, index) or (index in span and words.is_noun(index))


def _ends_noun_phrase(words: Words, index: int) -> bool:
    if words.at(index) in PREPOSITIONS or words.at(index) in (":", ";", "|", "("):
        return True
    participle = (
        words.tag(index) in ("VBG", "VBN")
        and words.is_noun(index - 1)
        and not words.is_noun(index + 1)
    )
    starts_amount = bool(words.amounts_in(range(index, index + 1)))
    return (
        participle
        or starts_amount
        or words.is_finite(index)
        or words.starts(_ENDS_PHRASE, index) > 0
    )


def _inside_name(words: Words, index: int) -> bool:
    """The "of" of "means of egress" joins no two things."""
    return words.at(index) == "of" and words.starts(ANY_BEARER | ANY_MEASURE, index - 1) >= 3
