"""Demands with no number that a model can answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from clausecheck.extractors.rules.comparisons import is_negated
from clausecheck.extractors.rules.cues import context_of
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.existence import holder_kind
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    FORCE,
    KIND_WORDS,
    MEASURE_WORDS,
    PREPOSITIONS,
    PRESENCE,
    Phrases,
)
from clausecheck.extractors.rules.moods import is_obliging, is_relaxing
from clausecheck.extractors.rules.outline import Statement
from clausecheck.extractors.rules.qualifiers import Bind, Qualifiers
from clausecheck.extractors.rules.relative import relative_limits
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.terms import TermReader
from clausecheck.extractors.rules.words import Words
from clausecheck.reasoning.clauses import Count, Limit, Node, Not, Term, all_of, any_of
from clausecheck.reasoning.measures import kind_of
from clausecheck.reasoning.quantities import Quantity
from clausecheck.reasoning.vocabulary import Trait, meaning, trait_words

_SAME_SIZE = Quantity(2, "mm")
"""Steps that differ by no more are the same, as far as a model's geometry can tell."""
_CONSTRUCTION_TOLERANCE = Quantity(10, "mm")
"""About the most that codes allow where they give "uniform" a number."""
_VARIATIONS = ("stair.riser_variation", "stair.tread_variation")
_CUES = (
    KIND_WORDS["handrail"].plain
    | KIND_WORDS["window"].plain
    | KIND_WORDS["door"].plain
    | PRESENCE["uniform"]
    | PRESENCE["matching"]
    | Phrases(trait_words())
)


@dataclass(frozen=True, slots=True)
class _Demand:
    kind: str
    requirement: Node
    stated: set[int]
    exception: Node | None = None


def may_demand_presence(words: Words) -> bool:
    """A quick test, so that only such sentences are tagged."""
    return words.has(ANY_KIND) and (words.has(_CUES) or "than" in words.stems)


def presence_drafts(sentence: Sentence, bind: Bind) -> list[Draft]:
    if not is_obliging(sentence) or sentence.is_cell:
        return []
    bound = [
        b.anchor
        for b in bind(sentence)
        if b.demanded and (b.limit or b.amount.quantity.unit != "count")
    ]
    drafts = []
    for statement in sentence.outline.statements:
        if is_relaxing(sentence, statement):
            continue
        for limb in statement.limbs:
            if any(anchor in limb.span or anchor in statement.subject for anchor in bound):
                continue
            for demand in _demands(sentence, statement, _shown(sentence, limb.span)):
                drafts.append(_draft(sentence, bind, demand, limb.span.stop - 1))
    return drafts


def _shown(sentence: Sentence, span: range) -> range:
    """Up to the first aside."""
    asides = [a.span.start for a in sentence.outline.asides if a.span.start in span[1:]]
    return sentence.words.trimmed(range(span.start, min(asides, default=span.stop)))


def _demands(sentence: Sentence, statement: Statement, limb: range) -> list[_Demand]:
    relative = [
        _Demand(kind_of(limit.measure), limit, stated)
        for limit, stated in relative_limits(sentence, statement, limb)
    ]
    if relative or not limb:
        return relative
    for finder in (_handrails, _uniform_steps, _openings, _traits):
        if found := list(finder(sentence, statement, limb)):
            return found
    return []


def _draft(sentence: Sentence, bind: Bind, demand: _Demand, place: int) -> Draft:
    measure = demand.requirement.measure if isinstance(demand.requirement, Limit) else None
    own = Qualifiers(sentence, bind, demand.kind, measure, stated=demand.stated).of(place).whole
    draft = Draft(sentence, demand.kind, demand.requirement, own, (place,))
    draft.exceptions += filter(None, [demand.exception])
    return draft


def _positions(spans: list[range]) -> set[int]:
    return {index for span in spans for index in span}


def _handrails(sentence: Sentence, statement: Statement, limb: range) -> Iterator[_Demand]:
    """ "Handrails shall be provided on both sides", "stairs shall have a handrail"."""
    words, nouns = sentence.words, KIND_WORDS["handrail"].plain
    rails = words.find(nouns, limb) or words.find(nouns, statement.subject)
    one, both = words.find(PRESENCE["one_side"], limb), words.find(PRESENCE["both_sides"], limb)
    carried = (
        both
        and sentence.lead_in
        and sentence.lead_in.words.has(nouns)
        and not words.has(PRESENCE["having"])
        and statement.verb is None
    )
    if (not carried and (not rails or not words.has(PRESENCE["having"], limb))) or is_negated(
        sentence, limb.stop
    ):
        return
    named = [
        kind for kind in ("stair", "ramp") if words.has(KIND_WORDS[kind].nouns, statement.span)
    ]
    has_them = (
        rails
        and rails[0].start in limb
        and any(words.has(KIND_WORDS[k].nouns, statement.subject) for k in named)
    )
    if not (one or both or has_them) or (
        not named and words.has(KIND_WORDS["landing"].plain, limb)
    ):
        return
    sides = Quantity(2 if both and not one else 1, "count")
    described = (
        set(range(words.find(PRESENCE["having"], limb)[0].stop, rails[0].stop))
        if rails and rails[0].start in limb
        else set()
    )
    for kind in named or _kinds_in_context(sentence, ("stair", "ramp")):
        limit = Limit(f"{kind}.handrail_sides", ">=", sides)
        yield _Demand(kind, limit, _positions([*rails, *one, *both]) | described)


def _kinds_in_context(sentence: Sentence, kinds: tuple[str, ...]) -> list[str]:
    for words in context_of(sentence):
        if found := [kind for kind in kinds if words.has(KIND_WORDS[kind].plain)]:
            return found
    return []


def _uniform_steps(sentence: Sentence, statement: Statement, limb: range) -> Iterator[_Demand]:
    words = sentence.words
    uniform = words.find(PRESENCE["uniform"], limb)
    if (
        not uniform
        or is_negated(sentence, uniform[0].start)
        or words.at(uniform[0].stop) in ("as", "to", "level")
    ):
        return
    for measure, size in zip(_VARIATIONS, ("stair.riser_height", "stair.tread_depth"), strict=True):
        near = range(statement.span.start, limb.stop)
        sized = words.has(MEASURE_WORDS[size].attributes, near) or words.has(
            Phrases.listed("size, dimension"), near
        )
        named = words.has(MEASURE_WORDS[size].names, near) or (
            sized and words.has(MEASURE_WORDS[size].bearers, near)
        )
        if (
            named
            and words.has(KIND_WORDS["stair"].plain | MEASURE_WORDS[size].bearers)
            and not words.has(KIND_WORDS["handrail"].plain | KIND_WORDS["ramp"].plain)
        ):
            tolerated = all_of(
                (
                    Limit(measure, "<=", _CONSTRUCTION_TOLERANCE),
                    Term("within construction tolerance"),
                )
            )
            yield _Demand("stair", Limit(measure, "<=", _SAME_SIZE), _positions(uniform), tolerated)


def _openings(sentence: Sentence, statement: Statement, limb: range) -> Iterator[_Demand]:
    """ "Every bedroom shall have at least one window"."""
    words = sentence.words
    having = words.find(PRESENCE["having"], limb)
    if (
        holder_kind(words, statement.subject) != "space"
        or not having
        or is_negated(sentence, limb.stop)
        or words.has(PRESENCE["uncounted"], statement.subject)
    ):
        return
    for kind in ("window", "door"):
        nouns = words.find(KIND_WORDS[kind].plain, range(having[0].stop, limb.stop))
        if (
            not nouns
            or words.has(KIND_WORDS[kind].plain, statement.subject)
            or words.is_noun(nouns[0].stop)
        ):
            continue
        amounts = [
            a
            for a in words.amounts_in(range(having[0].stop, nouns[0].start))
            if a.quantity.unit == "count"
        ]
        start = amounts[0].span.stop if amounts else having[0].stop
        if any(words.at(i) in PREPOSITIONS for i in range(start, nouns[0].start)) or words.has(
            Phrases.listed("more than, maximum, at most"), limb
        ):
            continue
        which = TermReader(words, kind).phrase(range(start, limb.stop))
        number = int(amounts[0].quantity.magnitude) if amounts else 1
        count = Count(kind, ">=", number, which)
        if "or" in words.stems[nouns[0].stop : limb.stop]:
            count = any_of(
                (
                    Count(kind, ">=", number),
                    Term(words.printed(range(nouns[0].stop + 1, limb.stop))),
                )
            )
        yield _Demand("space", count, set(range(having[0].stop, limb.stop)))


def _traits(sentence: Sentence, statement: Statement, limb: range) -> Iterator[_Demand]:
    """ "Fire doors shall be self-closing", "open risers are not permitted"."""
    words = sentence.words
    forbidden = words.find(FORCE["forbidding"], limb)
    copula = max(
        (i for i in limb if words.at(i) in ("be", "is", "are", "have", "has")), default=None
    )
    if forbidden:
        stated, head = statement.subject, ""
    elif copula is not None:
        stated = range(copula + 1 + (words.at(copula + 1) in ("not", "no")), limb.stop)
        stated = range(
            stated.start, next((i for i in stated if words.at(i) in PREPOSITIONS), stated.stop)
        )
        head = next(
            (
                words.printed(span)
                for span in reversed(words.find(ANY_KIND, range(statement.span.start, copula)))
            ),
            "",
        )
    else:
        return
    for kind, nouns in KIND_WORDS.items():
        if not stated or not words.has(
            nouns.plain | nouns.parts, range(statement.subject.start, limb.stop)
        ):
            continue
        phrase = words.printed(stated)
        for candidate in (phrase, f"{phrase} {head}"):
            trait = meaning(candidate, kind)
            if (
                isinstance(trait, Trait)
                and not trait.of_building
                and not trait.name.startswith("on_")
            ):
                negated = bool(forbidden) or is_negated(sentence, stated.start)
                term = Term(candidate.strip())
                yield _Demand(
                    kind,
                    Not(term) if negated else term,
                    {*stated, *(i for i in limb if words.at(i) == "not")},
                )
                return
