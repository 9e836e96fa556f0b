"""Turn a stretch of words into the condition that it states.

The reading is residual: whatever is not known to be plain becomes a term. Terms are made atomic
only where the structure is certain; an ambiguous phrase stays whole, as one question.
"""

from collections.abc import Sequence

from clausecheck.extractors.rules.conditions.coordination import (
    any_listed,
    items_of,
    may_share_modifier,
    term_of,
)
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.lexicon import (
    ANY_ATTRIBUTE,
    ANY_KIND,
    ANY_MEASURE,
    FORCE,
    JOINTS,
    KIND_WORDS,
    NO_PHRASES,
    PLAIN,
    PREPOSITIONS,
    plain_words,
)
from clausecheck.extractors.rules.meaning.bindings import Binding
from clausecheck.extractors.rules.syntax.asides import Aside, fragment_asides
from clausecheck.extractors.rules.syntax.words import positions, runs
from clausecheck.reasoning.language.clauses import Limit, Node, Not, Term, all_of, any_of
from clausecheck.reasoning.measures import kind_of
from clausecheck.reasoning.concepts.vocabulary import Use, meaning

_OPENING = JOINTS["placing"] | JOINTS["relative"]


class TermReader:
    """`conditions` are the quantities that say when the rule applies. None means "always"."""

    def __init__(self, plain: Plainness, conditions: Sequence[Binding] = ()) -> None:
        self.plain = plain
        self._words = plain.words
        self._conditions = conditions

    def fragment(self, span: range | None = None) -> Node | None:
        """A heading or a label, with any asides in it."""
        span = self._words.whole if span is None else span
        asides = [aside for aside in fragment_asides(self._words) if aside.span.start in span]
        rest = runs(span, positions(aside.span for aside in asides))
        return all_of([*map(self.phrase, rest), *map(self.aside, asides)])

    def phrase(self, span: range) -> Node | None:
        """A noun phrase with its modifiers, or a phrase of place."""
        words, span = self._words, self._words.trimmed(span)
        if self.plain.covers(span):
            return None
        if len(branches := self._branches(span)) > 1:
            return either([self.phrase(branch) for branch in branches])
        rest = next((i for i in span[1:] if self._opens_modifier(i)), span.stop)
        head, tail = range(span.start, rest), range(rest, span.stop)
        sized_room = self._is_measured(tail) and Plainness(words, "space").names_all(head)
        if tail and (sized_room or self.plain.covers(head)):
            return self.phrase(tail)
        listed = self._is_measured(head) and words.says(head[-5:], "and", "or")
        if self._is_measured(span) and (listed or not words.amounts_in(tail)):
            return self.clause(span)
        if not tail or words.at(span.start) in _OPENING or self._lists_subjects(tail):
            return self._modifier(span)
        if may_share_modifier(self.plain, head):
            return term_of(words, span)
        return all_of((any_listed(self.plain, head), self.phrase(tail)))

    def aside(self, aside: Aside) -> Node | None:
        body = self._words.trimmed(aside.body)
        if aside.sense == "conditional":
            # "Where it is higher" has only plain words, and yet is a case.
            compares = self._words.has(ANY_ATTRIBUTE | PLAIN["comparative"], body)
            return self.clause(body) or (term_of(self._words, body) if compares else None)
        if aside.sense == "exempting" and body:
            read = self.clause if any(map(self._words.is_finite, body)) else self.phrase
            return Not(read(body) or term_of(self._words, body))
        return None

    def clause(self, span: range) -> Node | None:
        """One term, unless it compares quantities that a model has."""
        words, span = self._words, self._words.trimmed(span)
        if self.plain.covers(span):
            return None
        if not self._is_measured(span):
            return self._predication(span)
        compared = positions(binding.span for binding in self._conditions)
        joints = {i for i in span if words.at(i) in ("and", "or", "but") and i not in compared}
        options = {index for index in joints if words.at(index) == "or"}
        parts = [self._comparison(part) for part in runs(span, joints)]
        if not options:
            return all_of(parts)
        return (either(parts) if options == joints else None) or term_of(words, span)

    def _predication(self, span: range) -> Node:
        """ "That are not toilets" is the opposite of "toilets"; "it is a store" is "a store"."""
        words, plain = self._words, self.plain
        copula = next((i for i in span if words.at(i) in ("is", "are")), span.stop)
        negated = words.at(copula + 1) == "not"
        subject, said = range(span.start, copula), range(copula + 1 + negated, span.stop)
        if words.at(said.start) == "neither" and not negated and plain.covers(subject):
            names = runs(said[1:], {index for index in said if words.at(index) == "nor"})
            return Not(any_of(term_of(words, name) for name in names) or term_of(words, said))
        joined = len(items_of(words, said)) > 1
        tangled = plain.denies(said) or (joined and (negated or words.has(FORCE["finite"], said)))
        if not said or tangled or not plain.covers(subject):
            return term_of(words, span)
        own = KIND_WORDS[plain.kind].plain if plain.kind else NO_PHRASES
        things = map(words.phrase, words.find(ANY_KIND | ANY_MEASURE, subject))
        term = term_of(words, said)
        if plain.covers(said) or any(thing not in own for thing in things):
            term = Term(f"{words.printed(range(span.start, copula + 1))} {term.phrase}")
        elif joined and not words.has(PREPOSITIONS, said[2:]):
            return any_listed(plain, said) or term
        return Not(term) if negated else term

    def _modifier(self, span: range) -> Node | None:
        words = self._words
        if self._is_measured(span):
            return self.clause(span)
        if words.at(span.start) in JOINTS["relative"]:
            return self._predication(span)
        nested = words.find(PREPOSITIONS | JOINTS["relative"], span[1:])
        if any(words.phrase(found) != "of" for found in nested):
            return term_of(words, span)
        if words.at(span.start) == "without" and len(span) > 1:
            return Not(any_listed(self.plain, span[1:]) or term_of(words, span[1:]))
        return term_of(words, span) if self.plain.denies(span) else any_listed(self.plain, span)

    def _branches(self, span: range) -> list[range]:
        """ "In shops and in offices"."""
        words = self._words
        if words.at(span.start) not in JOINTS["placing"]:
            return [span]
        places = ("in", "for", "at", "on", "within")
        return runs(
            span,
            {i for i in span if words.at(i) in ("and", "or", ";") and words.at(i + 1) in places},
        )

    def _opens_modifier(self, index: int) -> bool:
        words = self._words
        if any(binding.span.start == index for binding in self._conditions):
            return words.is_noun(index - 1) and words.at(index - 1) not in ANY_MEASURE
        follows_noun = words.is_noun(index - 1) or words.at(index - 1) == ","
        sized = words.at(index) == "of" and any(b.span.start == index + 1 for b in self._conditions)
        linking = words.at(index) in ("of", "to") and (
            sized or self.plain.covers(range(index - 1, index))
        )
        return follows_noun and (words.at(index) in _OPENING or linking)

    def _lists_subjects(self, tail: range) -> bool:
        """In "offices in shops and bedrooms in flats", the modifier is not the whole subject's."""
        joint = next((i for i in tail if self._words.at(i) in ("and", "or")), tail.stop)
        return any(map(self._opens_modifier, range(joint, tail.stop)))

    def _is_measured(self, span: range) -> bool:
        return bool(self._readable(span))

    def _readable(self, span: range) -> list[tuple[Binding, Limit]]:
        """The limits whose measure the rule's element, or the one thing that holds it, carries."""
        kind = self.plain.kind
        if kind is None:
            return []
        room = ("space",) if kind in ("door", "window") else ()
        carriers = (kind, "building", *room, *KIND_WORDS[kind].hosts)
        limits = ((b, b.limit) for b in self._conditions if b.limit and b.anchor in span)
        return [(binding, limit) for binding, limit in limits if kind_of(limit.measure) in carriers]

    def _comparison(self, span: range) -> Node | None:
        """The limits in the stretch; a term if it says more, for then they may be another's."""
        words, plain, readable = self._words, self.plain, self._readable(span)
        if not readable:
            return None if plain.covers(span) else term_of(words, span)
        compared, measure = positions(b.span for b, _ in readable), readable[0][1].measure
        also = plain_words(plain.kind, plain.measure)
        rest = Plainness(words, kind_of(measure), measure, {*plain.excused, *compared}, also)
        negated = any(words.at(i) in JOINTS["negating"] for i in span if i not in compared)
        room = None if negated else self._own_room(span, rest)
        if negated or not (room or rest.covers(span)):
            return term_of(words, span)
        return all_of((room, *(limit for _, limit in readable)))

    def _own_room(self, span: range, rest: Plainness) -> Term | None:
        """The "office" of "where an office is larger than 30 m2, it shall ..."."""
        words = self._words
        others = [index for index in span if not rest.covers(range(index, index + 1))]
        resumed = words.says(range(span.stop, span.stop + 2), "it", "its")
        if not (others and resumed and rest.kind == self.plain.kind == "space"):
            return None
        stop = others[-1] + 1 + (words.at(others[-1] + 1) == "room")
        term = term_of(words, range(others[0], stop))
        return term if isinstance(meaning(term.phrase, "space"), Use) else None


def either(parts: Sequence[Node | None]) -> Node | None:
    """Any of the parts; one that narrows nothing makes the whole plain."""
    return None if None in parts else any_of(parts)
