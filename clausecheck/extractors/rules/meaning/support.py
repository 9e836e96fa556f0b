"""How well the words bear out a measure for a quantity."""

from enum import IntEnum, auto
from functools import cache

from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
    Phrases,
)
from clausecheck.extractors.rules.meaning.cues import Cues, Owner, context_of
from clausecheck.extractors.rules.syntax.amounts import BARE, Amount
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.measures import MEASURES, kind_of
from clausecheck.reasoning.language.quantities import Quantity

_SELF_NAMING_UNITS = ("min", "W/m2K", "m2")
"""An element has only one attribute in these units, so none needs to be named."""


class Support(IntEnum):
    NONE = auto()  # the unit, the size or the attribute beside the number rules it out
    FOREIGN = auto()  # the words speak of another thing
    MIXED = auto()  # some words are for it, some against
    SILENT = auto()  # its kind is named somewhere, and nothing speaks against it
    PARTIAL = auto()  # its attribute or its bearer is named
    FULL = auto()  # both are
    EXACT = auto()  # both are, in the sentence, by the plain noun of the kind


def quantity_for(measure: str, amount: Amount, sentence: Sentence) -> Quantity | None:
    """The quantity in a unit that the measure can take, if its size is plausible there."""
    quantity, unit = amount.quantity, MEASURES[measure].unit
    if quantity.unit == BARE and unit == "W/m2K":
        texts = (sentence.words.text, sentence.source.lead_in, *sentence.source.headings)
        imperial = any("factor" in text.lower() for text in texts)
        quantity = Quantity(quantity.magnitude, "Btu/hft2F" if imperial else unit)
    elif quantity.unit == BARE and unit == "ratio":
        quantity = Quantity(quantity.magnitude, unit)
    elif quantity.unit == "deg" and unit == "ratio" and "slope" not in measure:
        return None
    value, words = quantity.value_in(unit), MEASURE_WORDS[measure]
    return quantity if value is not None and words.least <= value <= words.greatest else None


def support(measure: str, sentence: Sentence, amount: Amount, cues: Cues) -> Support:
    if not quantity_for(measure, amount, sentence):
        return Support.NONE
    vocabulary, kind = MEASURE_WORDS[measure], KIND_WORDS[kind_of(measure)]
    named = any(attribute in vocabulary.names for attribute in cues.attributes)
    self_naming = MEASURES[measure].unit in _SELF_NAMING_UNITS and amount.quantity.unit != BARE
    said = (
        named
        or self_naming
        or any(attribute in vocabulary.attributes for attribute in cues.attributes)
    )
    if (cues.adjacent and not said) or _is_vetoed(measure, sentence.words, cues):
        return Support.NONE
    if _counts_another_thing(measure, sentence.words, amount):
        return Support.NONE
    # Any noun may be the name of a room.
    named = named or (said and measure in ("space.floor_area", "building.floor_area"))
    if not _is_present(measure, sentence, named):
        return Support.FOREIGN if said else Support.NONE
    borne = _borne(measure, cues.owners, named)
    if not said and (cues.attributes or amount.quantity.unit == BARE):
        return Support.MIXED if borne is Support.FULL else Support.FOREIGN
    if borne is not Support.FULL:
        return _without_bearer(measure, cues, borne) if named else borne
    # "Space" is said of too many things to vouch for a mere width or distance.
    sure = named if kind_of(measure) == "space" else said and in_context(sentence, kind.plain)
    if sure and _is_plainly_borne(measure, sentence, cues):
        return Support.EXACT
    return Support.FULL if said or vocabulary.bearers is not kind.nouns else Support.PARTIAL


def _counts_another_thing(measure: str, words: Words, amount: Amount) -> bool:
    """ "Two staircases" are neither storeys nor exits."""
    noun, own = amount.span.stop, MEASURE_WORDS[measure].names | MEASURE_WORDS[measure].also
    counted = amount.quantity.unit == BARE and words.starts(ANY_PLAIN_KIND, noun) > 0
    return counted and MEASURES[measure].unit == "count" and not words.starts(own, noun)


def _is_vetoed(measure: str, words: Words, cues: Cues) -> bool:
    """ "Nominal" rules out a clear width, unless the sentence also calls it clear."""
    called_clear = "clear" in measure and words.says(cues.near, "clear")
    return any(
        not (called_clear and words.phrase(span) == "nominal")
        for span in words.find(MEASURE_WORDS[measure].unless, cues.near)
    )


def _is_present(measure: str, sentence: Sentence, named: bool) -> bool:
    """Whether anything near speaks of the kind. "Headroom" and "going" need nothing to."""
    vocabulary, kind = MEASURE_WORDS[measure], kind_of(measure)
    if vocabulary.needs and not in_context(sentence, vocabulary.needs):
        return False
    nouns = KIND_WORDS[kind].nouns
    if named and kind in ("space", "stair", "building", "window", "corridor"):
        return True
    return in_context(
        sentence, nouns if named else nouns | KIND_WORDS[kind].parts | vocabulary.bearers
    )


def _without_bearer(measure: str, cues: Cues, borne: Support) -> Support:
    """A measure that is called by its own name needs no bearer, but must not be another kind's."""
    if borne is Support.SILENT:
        return Support.PARTIAL
    kinds = owner_kinds(cues)
    anothers = bool(kinds) and kind_of(measure) not in ("space", *kinds)
    return Support.FOREIGN if anothers else Support.MIXED


def owner_kinds(cues: Cues, decisive: bool = True) -> list[str]:
    """The kinds that the nearest bearer names side by side: "stairs and ramps"."""
    for owner in cues.owners:
        if kinds := [kind for kind, nouns in KIND_WORDS.items() if owner.is_among(nouns.plain)]:
            return kinds if owner.decisive or not decisive else []
    return []


def in_context(sentence: Sentence, phrases: Phrases) -> bool:
    return sentence.words.has(phrases) or any(words.has(phrases) for words in context_of(sentence))


def _borne(measure: str, owners: tuple[Owner, ...], named: bool) -> Support:
    """FULL where the nearest thing named bears the measure, MIXED where a further one does."""
    vocabulary, kind = MEASURE_WORDS[measure], KIND_WORDS[kind_of(measure)]
    bearers = vocabulary.bearers | kind.nouns | kind.parts if named else vocabulary.bearers
    found = Support.SILENT
    for owner in owners:
        if owner.is_among(bearers):
            return Support.FULL if found is Support.SILENT else Support.MIXED
        if owner.decisive and not _is_transparent(owner, measure):
            if found is Support.FOREIGN:
                break
            found = Support.FOREIGN
    return found


def _is_plainly_borne(measure: str, sentence: Sentence, cues: Cues) -> bool:
    vocabulary, kind = MEASURE_WORDS[measure], KIND_WORDS[kind_of(measure)]
    nouns = kind.plain if vocabulary.bearers is kind.nouns else vocabulary.bearers
    first = next(
        (o for o in cues.owners if o.is_among(nouns) or not _is_transparent(o, measure)), None
    )
    return first is not None and first.words is sentence.words and first.is_among(nouns)


def _is_transparent(owner: Owner, measure: str) -> bool:
    """Whether the phrase leaves the bearer to what follows it: "the top of", "the width of"."""
    words = owner.words
    return all(
        _transparent_nouns(measure).length_before(words.stems, head + 1)
        or (words.elements and words.elements[head][2:] in ("A", "CR", "QU", "Ref"))
        for head in owner.heads
    )


@cache
def _transparent_nouns(measure: str) -> Phrases:
    kind = KIND_WORDS[kind_of(measure)]
    return ANY_MEASURE | PLAIN["neutral"] | kind.parts | kind.plain | MEASURE_WORDS[measure].also
