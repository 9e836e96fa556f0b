""" "At least one" is not "every": such a demand is a count on the room or the building."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.conditions.terms import TermReader
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import KIND_WORDS, PREPOSITIONS, PRESENCE
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Count, Node, Term, all_of

_HELD_BY_ROOMS = ("door", "window", "toilet", "basin")
_HOLDERS = (
    ("building", KIND_WORDS["building"].plain),
    ("storey", KIND_WORDS["storey"].plain),
    ("space", KIND_WORDS["space"].nouns),
    ("building", KIND_WORDS["building"].types),
)
_EACH = ("each", "every", "per")
_LONGEST_MODIFIER = 6


class _Some(NamedTuple):
    number: int
    spelt: range


def counted(draft: Draft, qualifiers: Qualifiers) -> Draft | None:
    """The draft as a count, where its sentence asks it of only some elements of the kind."""
    sentence = draft.sentence
    words, anchor = sentence.words, draft.places[0]
    statement = sentence.outline.statement_at(anchor)
    if sentence.is_cell or draft.kind == "building":
        return None
    subject = range(statement.subject.start, min(statement.subject.stop, anchor))
    some = _number_of(words, subject, draft.kind, ("one",))
    if some and (some.spelt.start == subject.start or words.at(some.spelt.start) == "of"):
        return _counted_subject(draft, qualifiers, some)
    if some := _some_of_front(words, statement, draft.kind):
        found = replace(qualifiers, stated=set(some.spelt)).of(anchor)
        return _count(
            draft, "building", some.number, found.front, all_of((found.inherited, found.limb))
        )
    # "Bedrooms shall have a window" asks for one window; "stairs shall have a handrail" for all.
    held = draft.kind in _HELD_BY_ROOMS and not words.has(KIND_WORDS[draft.kind].plain, subject)
    held = held and holder_kind(words, statement.subject) is not None
    ahead = range(statement.predicate.start, anchor + 4 * held)
    some = _number_of(words, ahead, draft.kind, ("one", "a", "an") if held else ("one",))
    if some is None or anchor in some.spelt:
        return None
    return _counted_object(draft, replace(qualifiers, stated=set(some.spelt)), some, held)


def _some_of_front(words: Words, statement: Statement, kind: str) -> _Some | None:
    """ "Of the outer doors, at least one shall ..."."""
    front, subject = statement.front, statement.subject
    among = words.at(front.start) == "of" and words.has(KIND_WORDS[kind].plain, front[-3:])
    for amount in words.amounts_in(subject) if among else ():
        if amount.span.stop == subject.stop and amount.quantity.unit == BARE:
            return _Some(int(amount.quantity.magnitude), subject)
    return None


def _counted_object(draft: Draft, qualifiers: Qualifiers, some: _Some, held: bool) -> Draft:
    """ "Every bedroom shall have a window that ...", "there shall be one door that ..."."""
    words, anchor = draft.sentence.words, draft.places[0]
    subject = draft.sentence.outline.statement_at(anchor).subject
    holder, inner = holder_kind(words, subject), qualifiers.of(anchor)
    if holder is None:
        placed = words.has(KIND_WORDS["space"].nouns) or words.says(words.whole, *_EACH)
        if placed or inner.whole != inner.limb:
            return _chosen_by_user(draft, inner.whole, subject[:4] or some.spelt)
        return _count(draft, "building", some.number, inner.limb, None)
    if words.has(PRESENCE["uncounted"], subject) or (holder == "space" and not held):
        return _chosen_by_user(draft, inner.whole, subject[:4])
    outer = replace(qualifiers, kind=holder, measure=None).of(anchor)
    return _count(draft, holder, some.number, inner.limb, replace(outer, limb=None).whole)


def holder_kind(words: Words, span: range) -> str | None:
    """The kind of place that the stretch names first."""
    return next((kind for i in span for kind, nouns in _HOLDERS if words.starts(nouns, i)), None)


def _number_of(words: Words, span: range, kind: str, ones: tuple[str, ...]) -> _Some | None:
    """The "at least two" or the "one of the" before a noun of the kind."""
    counts = {
        a.span.start: int(a.quantity.magnitude) for a in words.amounts if a.quantity.unit == BARE
    }
    for noun in words.find(KIND_WORDS[kind].nouns, span):
        for index in reversed(range(span.start, noun.start)[-_LONGEST_MODIFIER:]):
            if index in counts or words.at(index) in ones:
                leading = takewhile(
                    lambda i: words.at(i) in PRESENCE["numbering"], range(index - 1, -1, -1)
                )
                stop = index + (3 if words.phrase(range(index + 1, index + 3)) == "or more" else 1)
                return _Some(counts.get(index, 1), range(min(leading, default=index), stop))
            if words.at(index) == ":" or (
                words.at(index) in PREPOSITIONS and words.at(index) != "of"
            ):
                break
    return None


def _counted_subject(draft: Draft, qualifiers: Qualifiers, some: _Some) -> Draft:
    """ "At least one window in each bedroom shall ..."."""
    words, anchor = draft.sentence.words, draft.places[0]
    statement, (number, spelt) = draft.sentence.outline.statement_at(anchor), some
    head = range(statement.span.start, statement.subject.stop)
    each = next((i for i in head if words.at(i) in _EACH), None)
    stop = statement.front.stop if each in statement.front else head.stop
    place = range(0) if each is None else range(each, stop)
    holder = "building" if each is None else holder_kind(words, place)
    found = replace(qualifiers, stated={*spelt, *place}).of(anchor)
    is_part = words.has(KIND_WORDS[draft.kind].parts, range(spelt.stop, spelt.stop + 4))
    if holder is None or is_part or words.has(PRESENCE["uncounted"], place):
        return _chosen_by_user(draft, found.whole, place or statement.subject)
    among = TermReader(Plainness(words, holder)).phrase(place)
    own = all_of((found.inherited, found.front, among, found.limb))
    return _count(draft, holder, number, found.subject, own)


def _count(draft: Draft, holder: str, number: int, which: Node | None, own: Node | None) -> Draft:
    count = Count(draft.kind, ">=", number, all_of((which, draft.requirement)))
    return replace(draft, kind=holder, requirement=count, own=own)


def _chosen_by_user(draft: Draft, own: Node | None, place: range) -> Draft:
    holder = draft.sentence.words.printed(place).lower()
    return replace(draft, own=all_of((own, Term(f"the {draft.kind} relied on for {holder}"))))
