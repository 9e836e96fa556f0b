"""Attach each exception to the rules that it can touch, and no others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.bindings import Binding
from clausecheck.extractors.rules.code import Code
from clausecheck.extractors.rules.cues import find_cues
from clausecheck.extractors.rules.demands import complete_cases, rival_groups
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    ANY_MEASURE,
    FORCE,
    HEADINGS,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
    Phrases,
)
from clausecheck.extractors.rules.moods import hanging_aside, is_relaxing, is_waiving
from clausecheck.extractors.rules.outline import Statement
from clausecheck.extractors.rules.passages import heading_texts
from clausecheck.extractors.rules.qualifiers import Qualifiers
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.simplify import conjuncts, terms_of
from clausecheck.extractors.rules.support import Support, support
from clausecheck.reasoning.clauses import Limit, Node, Term, all_of, any_of, walk
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.quantities import Quantity
from clausecheck.reasoning.rules import ScopeLink
from clausecheck.reasoning.vocabulary import meaning

_MOST_FAR_TERMS = 2
"""Exceptions from other chapters that take more terms than this are asked as one question."""


@dataclass(frozen=True, slots=True)
class Relief:
    """One statement that waives or relaxes, with the limits that it puts in place."""

    sentence: Sentence
    statement: Statement
    limits: tuple[Binding, ...]
    others: tuple[Binding, ...]


def reliefs(code: Code, sentence: Sentence) -> Iterator[Relief]:
    for statement in sentence.outline.statements:
        bindings = [b for b in code.bind(sentence) if b.anchor in statement.span]
        limits = tuple(
            b
            for b in bindings
            if b.role == "exception" or (b.demanded and is_relaxing(sentence, statement))
        )
        if limits or is_relaxing(sentence, statement):
            yield Relief(sentence, statement, limits, tuple(b for b in bindings if b not in limits))


def apply_exceptions(code: Code) -> None:
    for index, sentence in code.sentences.items():
        provision = code.document.provisions[index]
        for relief in reliefs(code, sentence):
            if relief.limits or _speaks_for_itself(code, index, sentence):
                relieve(code, relief, _targets(code, provision, relief))
    _let_special_cases_prevail(code)
    for draft in code.drafts:
        if len(terms_of(far := any_of(draft.far_exceptions))) > _MOST_FAR_TERMS:
            far = Term("exempted in another part of the code")
        draft.exceptions += filter(None, [far])


def _speaks_for_itself(code: Code, index: int, sentence: Sentence) -> bool:
    """The items of "does not apply to:" are each exempt; those of "provided that:" are conditions."""
    if index in code.survey.items:
        return hanging_aside(sentence) is not None
    lead_in = sentence.lead_in
    return not (
        lead_in and hanging_aside(lead_in) and is_relaxing(lead_in, lead_in.outline.statements[-1])
    )


def _targets(code: Code, provision: Provision, relief: Relief) -> list[Draft]:
    speaker = relief.sentence
    if (
        speaker.lead_in
        and provision.lead_in is not None
        and not speaker.words.has(FORCE["waiving"])
    ):
        speaker, provision = speaker.lead_in, code.document.provisions[provision.lead_in]
    sections = _named_sections(code, provision, speaker) or [
        provision.modifies or provision.section
    ]
    found = list(dict.fromkeys(draft for section in sections for draft in code.under(section)))
    if (
        sections != [provision.section]
        or not _opens_section(code, provision)
        or any(not d.relaxing for d in found)
    ):
        return found
    replaces = any(binding.limit for binding in relief.limits)
    exempts = speaker.words.has(FORCE["exempting"]) or provision.standing is Standing.EXCEPTION
    return _neighbours(code, provision) if replaces or exempts else found


def _opens_section(code: Code, provision: Provision) -> bool:
    return (
        provision.index == 0
        or code.document.provisions[provision.index - 1].section != provision.section
    )


def _neighbours(code: Code, provision: Provision) -> list[Draft]:
    """An exception with a number of its own relaxes the rules beside it."""
    shared = heading_texts(
        tuple(h for h in provision.headings if h.number and h.number != provision.section)
    )
    drafts = code.under(code.sections.parent(provision.section) or provision.section)
    return [d for d in drafts if set(shared) <= set(d.sentence.source.headings)]


def _named_sections(code: Code, provision: Provision, sentence: Sentence) -> list[str]:
    """What "need not comply with ..." or "... does not apply" names."""
    words = sentence.words
    for waiver in words.find(FORCE["waiving"]):
        statement = sentence.outline.statement_at(waiver.start)
        after = range(
            waiver.stop,
            min(
                (a.span.start for a in sentence.outline.asides if a.span.start > waiver.start),
                default=statement.span.stop,
            ),
        )
        verbs = words.find(FORCE["complying"], after[:3]) or [
            range(i, i + 1) for i in after[:1] if words.at(i) == "from"
        ]
        named = code.meant_by(
            provision, range(verbs[0].stop, after.stop) if verbs else statement.subject
        )
        if (
            provision.modifies
            and not provision.references
            and words.has(FORCE["division"])
            and not words.has(FORCE["whole_code"])
        ):
            return []
        return named
    return []


def relieve(code: Code, relief: Relief, targets: Iterable[Draft]) -> None:
    sentence, home = relief.sentence, relief.sentence.source.section
    offered = [d for d in code.under(home) if d.sentence is sentence and d.relaxing]
    nearby = code.under(code.sections.lineage(home)[-1])
    for draft in targets:
        is_own = draft.sentence is sentence and (
            draft.relaxing
            or (
                draft.places[0] in relief.statement.span
                and not any(b.role == "exception" for b in relief.limits)
            )
        )
        is_own = is_own or any(b in draft.bindings for b in relief.limits)
        if is_own or not _touches(relief, draft):
            continue
        replacements = [other for other in offered if _replaces(other, draft)]
        if draft.relaxing and not all(_is_looser(other, draft) for other in replacements):
            continue
        case = any_of(_replaced(d, draft) for d in replacements) or _case(code, relief, draft)
        (draft.exceptions if draft in nearby else draft.far_exceptions).append(case)
        draft.links.append(ScopeLink("exception", home, sentence.source.text))
        code.used[sentence] += [draft, *([] if draft.relaxing else replacements)]


def _same_measure(first: str, second: str) -> bool:
    return first.replace("clear_", "") == second.replace("clear_", "")


def _overrides(new: Limit, old: Limit) -> bool:
    opposed = {new.comparator[0], old.comparator[0]} == {"<", ">"}
    return _same_measure(new.measure, old.measure) and not opposed


def _replaces(replacement: Draft, draft: Draft) -> bool:
    return any(_overrides(new, old) for new in replacement.limits for old in draft.limits)


def _is_looser(first: Draft, second: Draft) -> bool:
    new, old = first.limits[0], second.limits[0]
    if not (isinstance(new.bound, Quantity) and isinstance(old.bound, Quantity)):
        return True
    unit = MEASURES[new.measure].unit
    margin = (new.bound.value_in(unit) or 0) - (old.bound.value_in(unit) or 0)
    return margin < 0 if old.comparator[0] == ">" else margin > 0


def _replaced(replacement: Draft, draft: Draft) -> Node:
    """Where a model cannot tell the case, an element that breaks both limits still fails."""
    case = all_of(p for p in conjuncts(replacement.own) if p not in conjuncts(draft.own))
    if case is None:
        case = Term(f"the exception in {replacement.sentence.source.section}".strip())
        replacement.own = all_of((replacement.own, case))
    settled = all(meaning(n.phrase, draft.kind) for n in walk(case) if isinstance(n, Term))
    return (
        case
        if settled or replacement.kind != draft.kind
        else all_of((case, replacement.requirement)) or case
    )


def _case(code: Code, relief: Relief, draft: Draft) -> Node:
    sentence, statement = relief.sentence, relief.statement
    words = sentence.words
    named = (
        words.has(FORCE["division"] | PLAIN["reference"], statement.subject[:3])
        and words.has(FORCE["waiving"], statement.predicate)
        and not words.has(
            KIND_WORDS[draft.subject_kind].nouns | HEADINGS["class"], statement.subject
        )
    )
    stated = set(statement.subject) if named else set()
    qualifiers = Qualifiers(
        sentence, code.bind, draft.subject_kind, draft.measure, PLAIN["waiver"], stated
    )
    place = relief.limits[0].anchor if relief.limits else statement.predicate.start
    return qualifiers.of(place).whole or Term(f"the exception in {sentence.source.section}".strip())


def _touches(relief: Relief, draft: Draft) -> bool:
    """An exception that is about another measure leaves a limit alone."""
    sentence, statement = relief.sentence, relief.statement
    if relief.limits:
        return any(
            _limit_touches(sentence, binding, limit)
            for binding in relief.limits
            for limit in draft.limits
        )
    words = sentence.words
    unread = [
        b
        for b in relief.others
        if b.role in ("none", "info") and not sentence.outline.aside_at(b.anchor)
    ]
    if any(
        _limit_touches(sentence, b, limit) for b in unread for limit in draft.limits
    ) and words.has(FORCE["permitting"]):
        return True
    opening = [
        s
        for s in words.find(ANY_MEASURE, statement.subject[:4])
        if not words.amounts_in(statement.subject)
    ]
    if statement.verb is None and sentence.standing is Standing.EXCEPTION:
        # A bare "Sloped ceilings." exempts them from everything.
        return True
    predicate = [
        s
        for s in words.find(ANY_MEASURE, statement.predicate)
        if not sentence.outline.aside_at(s.start) and not words.amounts_in(statement.predicate)
    ]
    topics = [
        words.phrase(span) for span in (*opening, *predicate) if words.phrase(span) not in ANY_KIND
    ]
    named = any(topic in _words_for(limit.measure) for topic in topics for limit in draft.limits)
    blanket = sentence.standing is Standing.EXCEPTION or any(
        is_waiving(
            s,
            s.outline.statement_at(statement.span.start)
            if s is sentence
            else s.outline.statements[-1],
        )
        for s in (sentence, *sentence.lead_ins)
    )
    return (named or not topics) if blanket else named and words.has(FORCE["changing"])


def _words_for(measure: str) -> Phrases:
    return MEASURE_WORDS[measure].names | MEASURE_WORDS[measure].attributes


def _limit_touches(sentence: Sentence, binding: Binding, limit: Limit) -> bool:
    if binding.limit:
        return _overrides(binding.limit, limit)
    cues = find_cues(sentence, binding.amount, binding.span)
    if support(limit.measure, sentence, binding.amount, cues) is not Support.NONE and (
        not cues.attributes or any(a in _words_for(limit.measure) for a in cues.attributes)
    ):
        return True
    mentions = sentence.words.find(_words_for(limit.measure))
    return any(
        span.start not in (binding.span.stop, binding.amount.span.stop)
        and not sentence.outline.aside_at(span.start)
        for span in mentions
    )


def _let_special_cases_prevail(code: Code) -> None:
    """A looser limit for fewer elements, in the same section, is an exception by another name."""
    for section in dict.fromkeys(draft.sentence.source.section for draft in code.drafts):
        own = [
            d
            for d in code.under(section)
            if d.sentence.source.section == section and not d.relaxing
        ]
        for rivals in rival_groups(own):
            complete_cases([draft for draft in rivals if draft.row is None])
            for general, special in permutations(rivals, 2):
                broad, narrow = set(conjuncts(general.condition)), conjuncts(special.condition)
                case = all_of(part for part in narrow if part not in broad)
                if case and broad < set(narrow) and _is_looser(special, general):
                    source = special.sentence.source
                    general.exempt(case, ScopeLink("exception", source.section, source.text))
