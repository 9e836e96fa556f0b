"""Attach each exception to the rules that it can touch, and no others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.conditions.simplify import conjuncts, terms_of
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.reliefs import Relief, find_reliefs, overrides
from clausecheck.extractors.rules.context.targets import targets_of
from clausecheck.extractors.rules.drafting.demands import complete_cases, rival_groups
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE, HEADINGS, KIND_WORDS, PLAIN
from clausecheck.extractors.rules.syntax.moods import hanging_aside, is_relaxing
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import positions
from clausecheck.reasoning.language.clauses import Node, Term, all_of, any_of
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import ScopeLink
from clausecheck.reasoning.concepts.vocabulary import meaning

_NEIGHBOURS = 2
"""How many sections away a special case may stand from the general limit."""
_MOST_FAR_TERMS = 2
"""Exceptions from other chapters that take more terms than this are asked as one question."""


def apply_exceptions(code: Code) -> None:
    for index, sentence in code.sentences.items():
        for relief in () if index in code.offers else find_reliefs(sentence, code.bind):
            if relief.limits or _speaks_for_itself(code, index, sentence):
                relieve(code, relief, targets_of(code, code.document.provisions[index], relief))
    own = defaultdict(list)
    for draft in code.drafts:
        if not draft.relaxing:
            own[draft.sentence.source.section].append(draft)
    for drafts in own.values():
        for rivals in rival_groups(drafts):
            complete_cases([draft for draft in rivals if draft.row is None])
            _let_special_cases_prevail(rivals)
    for section, drafts in own.items():
        for neighbour in _following(code, section):
            for rivals in rival_groups([*drafts, *own.get(neighbour, ())]):
                _let_neighbours_prevail([draft for draft in rivals if draft.row is None])
    for draft in code.drafts:
        if len(terms_of(far := any_of(draft.far_exceptions))) > _MOST_FAR_TERMS:
            far = Term("exempted in another part of the code")
        draft.exceptions += filter(None, [far])


def relieve(code: Code, relief: Relief, targets: Iterable[Draft]) -> None:
    sentence, home = relief.sentence, relief.sentence.source.section
    offered = [draft for draft in code.under(home) if draft.sentence is sentence and draft.relaxing]
    nearby = code.under(code.sections.lineage(home)[-1])
    for draft in targets:
        if _is_own(relief, draft) or not relief.touches(draft):
            continue
        replacements = [other for other in offered if _replaces(other, draft)]
        if draft.relaxing and not all(_is_looser(other, draft) for other in replacements):
            continue
        case = any_of(_replaced(d, draft) for d in replacements) or _case(code, relief, draft)
        (draft.exceptions if draft in nearby else draft.far_exceptions).append(case)
        draft.links.append(ScopeLink("exception", home, sentence.source.text))
        code.used[sentence] += [draft, *([] if draft.relaxing else replacements)]


def _speaks_for_itself(code: Code, index: int, sentence: Sentence) -> bool:
    """The items of "does not apply to:" are each exempt; those of "provided that:" are terms."""
    if index in code.survey.items:
        return hanging_aside(sentence) is not None
    lead_in = sentence.lead_in
    if lead_in is None or (hanging := hanging_aside(lead_in)) is None:
        return True
    return hanging.sense == "conditional" and not is_relaxing(
        lead_in, lead_in.outline.statements[-1]
    )


def _is_own(relief: Relief, draft: Draft) -> bool:
    """A statement does not relax itself, unless it holds both a limit and its exception."""
    if draft.sentence is not relief.sentence:
        return False
    if draft.relaxing or any(binding in draft.bindings for binding in relief.limits):
        return True
    return draft.places[0] in relief.statement.span and not relief.limits


def _replaces(replacement: Draft, draft: Draft) -> bool:
    return any(overrides(new, old) for new in replacement.limits for old in draft.limits)


def _is_looser(first: Draft, second: Draft) -> bool:
    new, old = first.limits[0], second.limits[0]
    if not (isinstance(new.bound, Quantity) and isinstance(old.bound, Quantity)):
        return True
    unit = MEASURES[new.measure].unit
    margin = (new.bound.value_in(unit) or 0) - (old.bound.value_in(unit) or 0)
    return margin < 0 if old.comparator[0] == ">" else margin > 0


def _replaced(replacement: Draft, draft: Draft) -> Node | None:
    """Where a model cannot tell the case, an element that breaks both limits still fails."""
    case = all_of(part for part in conjuncts(replacement.own) if part not in conjuncts(draft.own))
    if case is None:
        case = _unexplained(replacement.sentence)
        replacement.own = all_of((replacement.own, case))
    settled = all(meaning(term.phrase, draft.kind) for term in terms_of(case))
    return (
        case
        if settled or replacement.kind != draft.kind
        else all_of((case, replacement.requirement))
    )


def _case(code: Code, relief: Relief, draft: Draft) -> Node:
    """Which elements the statement relieves."""
    sentence, statement = relief.sentence, relief.statement
    words, subject, kind = sentence.words, statement.subject, draft.subject_kind
    names_section = (
        words.has(FORCE["division"] | PLAIN["reference"], subject[:3])
        and words.has(FORCE["waiving"], statement.predicate)
        and not words.has(KIND_WORDS[kind].nouns | HEADINGS["class"], subject)
    )
    stated = positions([*(b.span for b in relief.limits), *([subject] if names_section else [])])
    qualifiers = Qualifiers(sentence, code.bind, kind, draft.measure, PLAIN["waiver"], stated)
    place = relief.limits[0].anchor if relief.limits else statement.predicate.start
    return qualifiers.of(place).whole or _unexplained(sentence)


def _unexplained(sentence: Sentence) -> Term:
    return Term(f"the exception in {sentence.source.section}".strip())


def _following(code: Code, section: str) -> Iterator[str]:
    for _ in range(_NEIGHBOURS):
        if (beside := code.sections.next_beside(section)) is None:
            return
        yield (section := beside)


def _let_special_cases_prevail(rivals: list[Draft]) -> None:
    """A looser limit for fewer elements, in the same section, is an exception by another name."""
    for general, special, case in _special_cases(rivals):
        source = special.sentence.source
        general.exempt(case, ScopeLink("exception", source.section, source.text))


def _let_neighbours_prevail(rivals: list[Draft]) -> None:
    """From another section it relieves only the elements that meet it."""
    for general, special, case in _special_cases(rivals):
        source = special.sentence.source
        if source.section != general.sentence.source.section and case not in general.exceptions:
            link = ScopeLink("exception", source.section, source.text)
            general.exempt(all_of((case, special.requirement)), link)


def _special_cases(rivals: list[Draft]) -> Iterator[tuple[Draft, Draft, Node | None]]:
    """Each general limit, a looser one for fewer elements, and what singles those out."""
    conditions = {draft: conjuncts(draft.condition) for draft in rivals}
    for general, broad in conditions.items():
        for special, narrow in conditions.items():
            if (
                len(broad) < len(narrow)
                and set(broad) < set(narrow)
                and _is_looser(special, general)
            ):
                yield general, special, all_of(part for part in narrow if part not in broad)
