"""Limits that follow another measure: "at least as wide as the stair", "one tread depth"."""

from collections.abc import Iterator

from clausecheck.extractors.rules.drafting.drafts import Demand
from clausecheck.extractors.rules.drafting.existence import holder_kind
from clausecheck.extractors.rules.lexicon import (
    COMPARING,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
    PRESENCE,
)
from clausecheck.extractors.rules.meaning.bindings import Binding
from clausecheck.extractors.rules.meaning.comparisons import is_negated
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Limit, Scaled
from clausecheck.reasoning.measures import kind_of
from clausecheck.reasoning.language.quantities import Quantity

# Each measure, with those that may bound it: only these pairs have one related element to read.
_FOLLOWS = {
    "landing.width": ("stair.width", "ramp.width"),
    "landing.length": ("stair.width", "ramp.width"),
    "handrail.bottom_extension": ("stair.tread_depth",),
}


def relative_limits(sentence: Sentence, statement: Statement, limb: range) -> Iterator[Demand]:
    words = sentence.words
    span = _at_least(sentence, limb)
    if span is None:
        return
    left, right = range(statement.span.start, span.stop), range(span.start, limb.stop)
    for measure, bounds in _FOLLOWS.items():
        vocabulary = MEASURE_WORDS[measure]
        if not (
            words.has(KIND_WORDS[kind_of(measure)].plain, left)
            and words.has(vocabulary.attributes, left)
        ):
            continue
        if vocabulary.needs and not words.has(vocabulary.needs, left):
            continue
        for bound in bounds:
            if (stop := _mention_end(words, bound, right)) is not None:
                limit = Limit(measure, ">=", Scaled(bound))
                yield Demand(kind_of(measure), limit, set(range(span.start, stop)))


def areas_per_occupant(
    sentence: Sentence, statement: Statement, bindings: list[Binding]
) -> Iterator[Demand]:
    """ "4 m2 per person". A width per person is left alone: a model does not say who it serves."""
    words, people = sentence.words, MEASURE_WORDS["space.occupant_load"].names
    for binding in bindings if holder_kind(words, statement.subject) == "space" else ():
        quantity, after = binding.amount.quantity, range(binding.span.stop, binding.span.stop + 5)
        rates = words.find(PLAIN["rating"], after)
        counted = words.starts(people, rates[0].stop) if rates else 0
        added = words.has(PLAIN["adding"]) or words.says(words.whole, "excess")
        if (
            counted
            and not added
            and quantity.dimension == "m2"
            and binding.comparator == ">="
            and words.has(MEASURE_WORDS["space.floor_area"].names)
        ):
            limit = Limit("space.floor_area", ">=", Scaled("space.occupant_load", quantity.value))
            yield Demand(
                "space",
                limit,
                set(range(after.start, rates[0].stop + counted)),
                bindings=(binding,),
            )


def _at_least(sentence: Sentence, limb: range) -> range | None:
    """The words of "at least", "not less than" or "as wide as", where they set a lower bound."""
    words = sentence.words
    for span in words.find(PRESENCE["matching"] | COMPARING[">="] | COMPARING["<"], limb)[-1:]:
        falls_short = words.phrase(span) in COMPARING["<"]
        if (falls_short and words.at(span[-1]) != "than") or words.at(span.start - 1) == "most":
            return None
        if falls_short == is_negated(sentence, span.start):
            return range(span.start - (words.at(span.start - 1) in ("not", "no")), span.stop)
    return None


def _mention_end(words: Words, measure: str, span: range) -> int | None:
    """Where "the width of the stair" or "one tread depth" ends, if the stretch opens with it."""
    vocabulary, near = MEASURE_WORDS[measure], span[:14]
    bearers = words.find(vocabulary.bearers, near)
    attributes = words.find(vocabulary.attributes | vocabulary.names, near)
    scaled = any(
        word in ("half", "twice", "time", "plus", "percent", "%")
        for word in words.stems[near.start : near.stop]
    )
    if (
        not bearers
        or not attributes
        or scaled
        or any(a.quantity != Quantity(1, BARE) for a in words.amounts_in(near))
    ):
        return None
    stop = max(bearers[0].stop, attributes[0].stop)
    return span.stop if words.has(PRESENCE["served"], range(stop, stop + 3)) else stop
