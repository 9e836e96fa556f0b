"""What is said beside a rule and was not understood, yet may limit it, holds the rule open."""

from collections import defaultdict
from collections.abc import Iterable

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    FORCE,
    HEADINGS,
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
)
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.clauses import Term
from clausecheck.reasoning.rules import ScopeLink

_NEAR = 2
"""In sentences: how far after a rule a remark may stand and still be about it."""
_OPENING = 8
"""In words: a section that is cited later is seldom what the remark is about."""
_NAMING_RULE = FORCE["this_rule"] | FORCE["naming_rule"]


def apply_caveats(code: Code) -> None:
    stated: dict[int, list[Draft]] = defaultdict(list)
    indexes = {sentence: index for index, sentence in code.sentences.items()}
    for draft in code.drafts:
        stated[indexes.get(draft.sentence, -1)].append(draft)
    for index, excerpt in code.survey.excerpts.items():
        provision, words = code.document.provisions[index], excerpt.words
        sentence = code.sentences.get(index)
        if index in stated or (sentence and code.used.get(sentence)):
            continue
        if provision.standing is Standing.EXCEPTION or index in code.survey.items:
            continue
        link = ScopeLink("exception", provision.section, provision.text)
        if _introduces_case(words):
            later = (
                d
                for d in code.under(provision.section)
                if indexes.get(d.sentence, index + 1) > index
            )
            for draft in later:
                draft.narrow(Term(f"the case that {provision.section} describes"), link)
                code.cautioned[index].append(draft)
        elif _may_limit(code, provision, words):
            for draft in _addressed(code, provision, words, stated):
                draft.exempt(Term(f"relieved by the remark in {provision.section}".strip()), link)
                code.cautioned[index].append(draft)


def may_concern(words: Words, draft: Draft) -> bool:
    """Whether the words speak of the draft's measure, or of no other."""
    topics = [p for p in map(words.phrase, words.find(ANY_MEASURE)) if p not in ANY_KIND]
    own = [MEASURE_WORDS[limit.measure] for limit in draft.limits]
    return not topics or any(t in w.names or t in w.attributes for t in topics for w in own)


def _introduces_case(words: Words) -> bool:
    """ "Where there is no lift, the following apply.", with no list under it."""
    has_case = words.starts(JOINTS["conditional"], 0) or words.has(HEADINGS["class"])
    return bool(has_case) and words.has(JOINTS["announcing"]) and not words.amounts


def _may_limit(code: Code, provision: Provision, words: Words) -> bool:
    """A demand adds to the rules, and a sentence with a size of its own was read for it."""
    sized = any(amount.quantity.dimension != "count" for amount in words.amounts)
    demands = provision.index in code.survey.obliging and not words.has(_NAMING_RULE)
    return not (sized or demands) and provision.lead_in is None


def _addressed(
    code: Code, provision: Provision, words: Words, stated: dict[int, list[Draft]]
) -> list[Draft]:
    """Plain words of relief reach the sections cited; weaker ones only the rule just before."""
    speaks_of_rule = words.has(FORCE["division"] | _NAMING_RULE) or words.at(0) == "this"
    found: Iterable[Draft] = (
        draft
        for index in range(provision.index - _NEAR, provision.index)
        for draft in stated.get(index, ())
        if draft.sentence.source.section == provision.section
    )
    if not words.has(FORCE["relieving"]):
        compares = words.has(FORCE["changing"] | PLAIN["comparative"])
        scopes = speaks_of_rule and words.has(FORCE["confining"])
        if not (scopes or (compares and words.has(FORCE["tolerating"]))):
            return []
    elif cited := [t.text for t in words.tokens[:_OPENING] if code.is_section(t.text)]:
        found = (draft for number in cited for draft in code.under(number))
    elif words.has(FORCE["division"]) and not provision.references:
        found = code.under(code.nearest_with_rules(provision.section))
    return [d for d in dict.fromkeys(found) if may_concern(words, d) and _fits_kind(words, d)]


def _fits_kind(words: Words, draft: Draft) -> bool:
    """A remark on windows alone is none on doors. Rooms and buildings hold every kind."""
    places = KIND_WORDS["space"].nouns | KIND_WORDS["building"].nouns
    named = [
        p for p in map(words.phrase, words.find(ANY_PLAIN_KIND, words.whole[:4])) if p not in places
    ]
    return not named or words.has(KIND_WORDS[draft.subject_kind].nouns)
