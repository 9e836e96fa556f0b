"""Demands that a thing be there or be so: handrails, windows, uniform steps, stated traits."""

from collections.abc import Iterator
from itertools import product

from clausecheck.extractors.rules.conditions.coordination import term_of
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.terms import TermReader
from clausecheck.extractors.rules.drafting.drafts import Demand
from clausecheck.extractors.rules.drafting.existence import holder_kind
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    FORCE,
    KIND_WORDS,
    MEASURE_WORDS,
    PREPOSITIONS,
    PRESENCE,
)
from clausecheck.extractors.rules.meaning.comparisons import is_negated
from clausecheck.extractors.rules.meaning.cues import context_of
from clausecheck.extractors.rules.meaning.siblings import VARIATIONS
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words, positions
from clausecheck.reasoning.language.clauses import Any, Count, Limit, Node, Not, Term, all_of
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.concepts.vocabulary import Trait, meaning

_SAME_SIZE = Quantity(2, "mm")
"""Steps that differ by no more are the same, as far as a model's geometry can tell."""
_CONSTRUCTION_TOLERANCE = Quantity(10, "mm")
"""About the most that codes allow where they give "uniform" a number."""
_STEP_SIZES = ("stair.riser_height", "stair.tread_depth")
_RAILED = ("stair", "ramp")


def handrails(sentence: Sentence, statement: Statement, limb: range) -> Iterator[Demand]:
    """ "Handrails shall be provided on both sides", "stairs shall have a handrail"."""
    words, nouns = sentence.words, KIND_WORDS["handrail"].plain
    rails, having = words.find(nouns, limb), words.find(PRESENCE["having"], limb)
    one, both = words.find(PRESENCE["one_side"], limb), words.find(PRESENCE["both_sides"], limb)
    if statement.verb is None and sentence.lead_in:
        asked = sentence.lead_in.words.has(nouns) or bool(rails)
    else:
        asked = bool(having) and (bool(rails) or words.has(nouns, statement.subject))
    named = [kind for kind in _RAILED if words.has(KIND_WORDS[kind].nouns, statement.span)]
    owned = rails and any(words.has(KIND_WORDS[kind].nouns, statement.subject) for kind in named)
    of_landing = not named and words.has(KIND_WORDS["landing"].plain, limb)
    if not asked or not (one or both or owned) or of_landing or is_negated(sentence, limb[-1]):
        return
    sides = Quantity(2 if both and not one else 1, "count")
    described = [range(having[0].stop, rails[0].stop)] if having and rails else []
    stated = positions([*words.find(nouns), *one, *both, *described])
    for kind in named or _kinds_in_context(sentence, _RAILED):
        yield Demand(kind, Limit(f"{kind}.handrail_sides", ">=", sides), stated)


def _kinds_in_context(sentence: Sentence, kinds: tuple[str, ...]) -> list[str]:
    for words in context_of(sentence):
        if found := [kind for kind in kinds if words.has(KIND_WORDS[kind].plain)]:
            return found
    return []


def uniform_steps(sentence: Sentence, statement: Statement, limb: range) -> Iterator[Demand]:
    """ "The rise and going shall be consistent"."""
    words, near = sentence.words, range(statement.subject.start, limb.stop)
    uniform = words.find(PRESENCE["uniform"], limb)
    compares = not uniform or words.at(uniform[0].stop) in ("as", "to", "level")
    if (
        compares
        or is_negated(sentence, uniform[0].start)
        or words.has(KIND_WORDS["handrail"].plain | KIND_WORDS["ramp"].plain)
    ):
        return
    sized = words.has(PRESENCE["sizing"], near) or any(
        words.has(MEASURE_WORDS[m].names, near) for m in _STEP_SIZES
    )
    for measure, size in zip(VARIATIONS, _STEP_SIZES, strict=True):
        said = MEASURE_WORDS[size]
        borne = words.find(said.bearers, near)
        # "The rise of each step" says nothing of its going.
        specific = any(words.phrase(noun) != "step" for noun in borne) and sized
        if words.has(said.names, near) or specific or (borne and words.has(said.attributes, near)):
            tolerated = (
                Limit(measure, "<=", _CONSTRUCTION_TOLERANCE),
                Term("within construction tolerance"),
            )
            yield Demand(
                "stair", Limit(measure, "<=", _SAME_SIZE), positions(uniform), all_of(tolerated)
            )


def openings(sentence: Sentence, statement: Statement, limb: range) -> Iterator[Demand]:
    """ "Every bedroom shall have at least one window"."""
    words, subject = sentence.words, statement.subject
    having = words.find(PRESENCE["having"], limb)
    is_room = holder_kind(words, subject) == "space" and not words.has(
        PRESENCE["uncounted"], subject
    )
    if (
        not having
        or not is_room
        or words.has(PRESENCE["capping"], limb)
        or is_negated(sentence, limb[-1])
    ):
        return
    had = range(having[0].stop, limb.stop)
    for kind in ("window", "door"):
        nouns = words.find(KIND_WORDS[kind].plain, had)
        if (
            nouns
            and not words.has(KIND_WORDS[kind].plain, subject)
            and not words.is_noun(nouns[0].stop)
        ):
            yield from (
                Demand("space", count, set(had)) for count in _count(words, kind, had, nouns[0])
            )


def _count(words: Words, kind: str, had: range, noun: range) -> Iterator[Node]:
    counts = [a for a in words.amounts_in(range(had.start, noun.start)) if a.quantity.unit == BARE]
    start, number = (
        (counts[0].span.stop, int(counts[0].quantity.magnitude)) if counts else (had.start, 1)
    )
    if words.has(PREPOSITIONS, range(start, noun.start)):
        return
    option = next((i for i in range(noun.stop, had.stop) if words.at(i) == "or"), had.stop)
    count = Count(
        kind, ">=", number, TermReader(Plainness(words, kind)).phrase(range(start, option))
    )
    yield count if option == had.stop else Any((count, term_of(words, range(option, had.stop))))


def traits(sentence: Sentence, statement: Statement, limb: range) -> Iterator[Demand]:
    """ "Fire doors shall be self-closing", "open risers are not permitted"."""
    words = sentence.words
    forbidden = words.has(FORCE["forbidding"], limb)
    stated = statement.subject if forbidden else _complement(words, limb)
    said = range(statement.subject.start, limb.stop)
    heads = words.find(ANY_KIND, range(said.start, stated.start))
    # "Risers that are not open" is about open risers.
    phrases = [
        words.printed(stated),
        *(f"{words.printed(stated)} {words.printed(h)}" for h in heads[-1:]),
    ]
    kinds = [
        kind for kind, nouns in KIND_WORDS.items() if words.has(nouns.plain | nouns.parts, said)
    ]
    for kind, phrase in product(kinds, phrases) if stated else ():
        trait = meaning(phrase, kind)
        if isinstance(trait, Trait) and not trait.of_building and not trait.name.startswith("on_"):
            negated = forbidden or is_negated(sentence, stated.start)
            own = {*stated, *(index for index in limb if words.at(index) == "not")}
            yield Demand(kind, Not(Term(phrase)) if negated else Term(phrase), own)
            return


def _complement(words: Words, limb: range) -> range:
    """What follows the last "be" or "have", up to a preposition."""
    verbs = [index for index in limb if words.at(index) in ("be", "is", "are", "have", "has")]
    if not verbs:
        return range(0)
    start = verbs[-1] + 1 + (words.at(verbs[-1] + 1) in ("not", "no"))
    rest = range(start, limb.stop)
    return range(start, next((i for i in rest if words.at(i) in PREPOSITIONS), rest.stop))
