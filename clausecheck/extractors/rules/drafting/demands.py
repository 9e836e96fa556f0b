"""The drafts that one sentence's limits give, each with its own case."""

from collections import defaultdict
from dataclasses import replace

from clausecheck.extractors.rules.conditions.coordination import term_of
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.conditions.simplify import conjuncts
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.drafting.existence import counted
from clausecheck.extractors.rules.lexicon import (
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    NO_PHRASES,
    PLAIN,
)
from clausecheck.extractors.rules.meaning.bindings import Bind, Binding
from clausecheck.extractors.rules.meaning.support import in_context
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Limit, Node, Not, Term, all_of, any_of
from clausecheck.reasoning.measures import kind_of

_TOLD_BY_PARTS = ("stair", "space", "door", "window")
"""A riser, a ceiling, a threshold or a sill can be of nothing else."""


def limit_drafts(sentence: Sentence, bind: Bind) -> list[Draft]:
    drafts = [
        limit_draft(sentence, bind, binding, binding.limit)
        for binding in bind(sentence)
        if binding.demanded and binding.limit
    ]
    _tell_rivals_apart(drafts)
    return drafts


def limit_draft(sentence: Sentence, bind: Bind, binding: Binding, limit: Limit) -> Draft:
    kind = kind_of(limit.measure)
    qualifiers = Qualifiers(sentence, bind, kind, limit.measure)
    relaxing = binding.role == "exception"
    if relaxing:
        qualifiers = replace(qualifiers, also=PLAIN["waiver"])
    draft = Draft(sentence, kind, limit, None, (binding.anchor,), (binding,), relaxing)
    # An exception speaks of the elements of the rule that it relaxes.
    unnamed = None if relaxing else _unnamed(sentence, limit.measure)
    own = all_of((qualifiers.of(binding.anchor).whole, unnamed))
    return counted(draft, qualifiers) or replace(draft, own=own)


def _unnamed(sentence: Sentence, measure: str) -> Term | None:
    """ "The seat shall be ..." may be about any seat, if nothing near it names the kind."""
    kind = kind_of(measure)
    telling = KIND_WORDS[kind].parts if kind in _TOLD_BY_PARTS else NO_PHRASES
    if in_context(sentence, KIND_WORDS[kind].nouns | telling | MEASURE_WORDS[measure].names):
        return None
    return Term(f"a {kind} that {sentence.source.section or 'the sentence'} speaks of")


def means_the_rest(node: Node) -> bool:
    """ "Other doors", "otherwise", "in all other cases"."""
    if not isinstance(node, Term):
        return False
    words = Words.of(node.phrase)
    return len(words.stems) <= 5 and words.has(JOINTS["remaining"]) and "than" not in words.stems


def complete_cases(rivals: list[Draft]) -> None:
    """Give "other" its meaning: none of the cases that the rivals name."""
    rest = [d for d in rivals if any(map(means_the_rest, conjuncts(d.own)))]
    for draft in rest:
        kept = [part for part in conjuncts(draft.own) if not means_the_rest(part)]
        cases = [
            all_of(part for part in conjuncts(rival.own) if part not in kept)
            for rival in rivals
            if rival not in rest and set(kept) <= set(conjuncts(rival.own))
        ]
        if None in cases or (named := any_of(cases)) is None:
            continue
        kept += filter(
            None, (_besides_other(p, draft) for p in conjuncts(draft.own) if p not in kept)
        )
        draft.own = all_of((*kept, Not(named)))
        for rival in rivals:
            rival.exhaustive = not kept


def _besides_other(node: Node, draft: Draft) -> Node | None:
    """The "habitable rooms" of "other habitable rooms"."""
    words = Words.of(node.phrase if isinstance(node, Term) else "")
    other = words.find(JOINTS["remaining"])[-1]
    plain = Plainness(words, draft.subject_kind, draft.measure, set(other), PLAIN["cases"])
    return (
        None
        if plain.covers(words.whole)
        else term_of(words, words.whole[other.stop :] or words.whole[: other.start])
    )


def rival_groups(drafts: list[Draft]) -> list[list[Draft]]:
    """The drafts that bound one measure from one side, where there are several."""
    groups = defaultdict(list)
    for draft in drafts:
        if isinstance(limit := draft.requirement, Limit):
            groups[limit.measure, limit.comparator[0]].append(draft)
    return [group for group in groups.values() if len(group) > 1]


def _tell_rivals_apart(drafts: list[Draft]) -> None:
    """Two values for one measure cannot both hold everywhere, so something tells them apart."""
    for rivals in rival_groups(drafts):
        sentence = rivals[0].sentence
        limbs = [sentence.outline.limb_at(draft.places[0]) for draft in rivals]
        if len({draft.own for draft in rivals}) == 1 and not any(limb.optional for limb in limbs):
            for draft, limb in zip(rivals, limbs, strict=True):
                draft.own = all_of((draft.own, term_of(sentence.words, limb.span)))
        complete_cases(rivals)
