""" "At least one" is not "every": such a demand is a count on the room or the building."""

from dataclasses import replace

from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.conditions.terms import TermReader
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import KIND_WORDS, PREPOSITIONS, PRESENCE
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.clauses import Count, Node, Term, all_of

_HELD_BY_ROOMS = ("door", "window", "toilet", "basin")


def counted(draft: Draft, qualifiers: Qualifiers) -> Draft | None:
    """The draft as a count, where its sentence asks it of only some elements of the kind."""
    sentence = draft.sentence
    words, anchor = sentence.words, draft.places[0]
    statement = sentence.outline.statement_at(anchor)
    if sentence.is_cell or draft.kind == "building":
        return None
    subject = range(statement.subject.start, min(statement.subject.stop, anchor))
    if some := _number_of(words, subject, draft.kind):
        return _counted_subject(draft, qualifiers, *some)
    holder = holder_kind(words, statement.subject)
    held = draft.kind in _HELD_BY_ROOMS and not words.has(KIND_WORDS[draft.kind].plain, subject)
    ahead = range(statement.predicate.start, anchor + 4 * held)
    some = _number_of(words, ahead, draft.kind, ("one", "a", "an") if held else ("one",))
    if holder is None or some is None or anchor in some[1]:
        return None
    number, spelt = some
    inner = replace(qualifiers, stated=set(spelt)).of(anchor)
    outer = replace(qualifiers, kind=holder, measure=None, stated=set(spelt)).of(anchor)
    own = all_of((outer.inherited, outer.front, outer.subject))
    if words.has(PRESENCE["uncounted"], statement.subject) or not (held or holder != "space"):
        return _chosen_by_user(draft, inner.whole, statement.subject[:4])
    return _count(draft, holder, number, inner.limb, own)


def holder_kind(words: Words, span: range) -> str | None:
    """The kind of place that the stretch names first."""
    found = [
        (nouns[0].start, rank, kind)
        for rank, (kind, phrases) in enumerate(
            (
                ("building", KIND_WORDS["building"].plain),
                ("storey", KIND_WORDS["storey"].plain),
                ("space", KIND_WORDS["space"].nouns),
                ("building", KIND_WORDS["building"].types),
            )
        )
        if (nouns := words.find(phrases, span))
    ]
    return min(found)[2] if found else None


def _number_of(
    words: Words, span: range, kind: str, articles: tuple[str, ...] = ()
) -> tuple[int, range] | None:
    """How many of the kind "at least one" or "one of the" asks for, and those words."""
    for noun in words.find(KIND_WORDS[kind].nouns, span):
        for index in range(noun.start - 1, max(noun.start - 7, span.start - 1), -1):
            amount = next(
                (a for a in words.amounts if a.span.start == index and a.quantity.unit == "count"),
                None,
            )
            if amount or words.at(index) in ("one", *articles):
                start = index
                while words.at(start - 1) in (
                    "at",
                    "least",
                    "not",
                    "no",
                    "less",
                    "fewer",
                    "than",
                    "minimum",
                    "of",
                    "a",
                ):
                    start -= 1
                stop = index + 1 + 2 * (words.phrase(range(index + 1, index + 3)) == "or more")
                if (
                    not articles
                    and start > span.start
                    and words.at(start - 1) not in ("of",)
                    and words.at(start) != "of"
                ):
                    return None
                return int(amount.quantity.magnitude) if amount else 1, range(start, stop)
            if words.at(index) in PREPOSITIONS and words.at(index) != "of":
                break
    return None


def _counted_subject(draft: Draft, qualifiers: Qualifiers, number: int, spelt: range) -> Draft:
    """ "At least one window in each bedroom shall ..."."""
    words, anchor = draft.sentence.words, draft.places[0]
    statement = draft.sentence.outline.statement_at(anchor)
    head = range(statement.span.start, statement.subject.stop)
    each = next((i for i in head if words.at(i) in ("each", "every", "per")), None)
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
