"""The drafts of demands that are no plain limit: those with no number, and relative ones."""

from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.drafting.drafts import Demand, Draft
from clausecheck.extractors.rules.drafting.features import (
    handrails,
    openings,
    traits,
    uniform_steps,
)
from clausecheck.extractors.rules.drafting.relative import areas_per_occupant, relative_limits
from clausecheck.extractors.rules.lexicon import ANY_KIND, KIND_WORDS, PRESENCE, Phrases, union
from clausecheck.extractors.rules.meaning.bindings import Bind
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.moods import is_obliging, is_relaxing
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Limit
from clausecheck.reasoning.concepts.vocabulary import trait_words

_FINDERS = (relative_limits, handrails, uniform_steps, openings, traits)
_CUES = union(
    [
        *(KIND_WORDS[kind].plain for kind in ("handrail", "window", "door")),
        PRESENCE["uniform"],
        PRESENCE["matching"],
        Phrases(trait_words()),
    ]
)


def presence_drafts(sentence: Sentence, bind: Bind) -> list[Draft]:
    if not is_obliging(sentence) or sentence.is_cell:
        return []
    demanded = [binding for binding in bind(sentence) if binding.demanded]
    measured = [b.anchor for b in demanded if b.limit or b.amount.quantity.unit != BARE]
    drafts = []
    for statement in sentence.outline.statements:
        for limb in () if is_relaxing(sentence, statement) else statement.limbs:
            shown = _shown(sentence, limb.span)
            found = list(
                areas_per_occupant(sentence, statement, [b for b in demanded if b.anchor in shown])
            )
            if shown and not any(a in limb.span or a in statement.subject for a in measured):
                found = next(
                    filter(None, (list(find(sentence, statement, shown)) for find in _FINDERS)), []
                )
            drafts += [_draft(sentence, bind, demand, limb.span.stop - 1) for demand in found]
    return drafts


def may_demand_presence(words: Words) -> bool:
    """A quick test, so that only such sentences are tagged."""
    return words.has(ANY_KIND) and (words.has(_CUES) or "than" in words.stems)


def _shown(sentence: Sentence, span: range) -> range:
    """Up to the first aside."""
    asides = [a.span.start for a in sentence.outline.asides if a.span.start in span[1:]]
    return sentence.words.trimmed(range(span.start, min(asides, default=span.stop)))


def _draft(sentence: Sentence, bind: Bind, demand: Demand, place: int) -> Draft:
    measure = demand.requirement.measure if isinstance(demand.requirement, Limit) else None
    aside = sentence.outline.aside_at(place)
    place = aside.span.start - 1 if aside else place
    own = Qualifiers(sentence, bind, demand.kind, measure, stated=demand.stated).of(place).whole
    exceptions = [demand.exception] if demand.exception else []
    return Draft(
        sentence,
        demand.kind,
        demand.requirement,
        own,
        (place,),
        demand.bindings,
        exceptions=exceptions,
    )
