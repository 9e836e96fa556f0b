"""Turn a stretch of words into the condition that it states.

The reading is residual: whatever is not known to be plain becomes a term. Terms are made atomic
only where the structure is certain; an ambiguous phrase stays whole, as one question.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from clausecheck.extractors.rules.bindings import Binding
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    FORCE,
    FUNCTION_WORDS,
    JOINTS,
    KIND_WORDS,
    NO_PHRASES,
    PLAIN,
    PREPOSITIONS,
    Phrases,
    plain_words,
)
from clausecheck.extractors.rules.outline import Aside
from clausecheck.extractors.rules.words import Words, runs
from clausecheck.reasoning.clauses import Limit, Node, Not, Term, all_of, any_of
from clausecheck.reasoning.measures import kind_of

_LONG_WORD = 10
_OPENING = JOINTS["placing"] | JOINTS["relative"]


@dataclass
class TermReader:
    """Reads conditions for a rule on `kind`. `excused` positions and `also` words are plain too."""

    words: Words
    kind: str | None
    measure: str | None = None
    conditions: Sequence[Binding] = ()
    excused: set[int] = field(default_factory=set)
    also: Phrases = NO_PHRASES

    def phrase(self, span: range) -> Node | None:
        """A noun phrase with its modifiers, or a phrase of place; None where it narrows nothing."""
        span = self.words.trimmed(span)
        if self.is_plain(span):
            return None
        branches = self._branches(span)
        if len(branches) > 1:
            return _either([self.phrase(branch) for branch in branches])
        rest = next((i for i in span[1:] if self._opens_modifier(i)), span.stop)
        head, tail = range(span.start, rest), range(rest, span.stop)
        if tail and self.is_plain(head):
            return self.phrase(tail)
        if self._is_measured(span) and not self.words.amounts_in(tail):
            return self.clause(span)
        if not tail or self.words.at(span.start) in _OPENING or self._lists_subjects(tail):
            return self._modifier(span)
        return all_of((self._listed(head), self.phrase(tail)))

    def aside(self, aside: Aside) -> Node | None:
        body = self.words.trimmed(aside.body)
        if aside.sense == "conditional":
            return self.clause(body)
        if aside.sense == "exempting" and body:
            is_clause = any(self.words.is_finite(index) for index in body)
            return Not((self.clause if is_clause else self.phrase)(body) or self.term(body))
        return None

    def clause(self, span: range) -> Node | None:
        """One term, unless it compares quantities that a model has."""
        span = self.words.trimmed(span)
        if self.is_plain(span):
            return None
        if not self._is_measured(span):
            return self._predication(span)
        compared = {index for binding in self.conditions for index in binding.span}
        joints = [i for i in span if self.words.at(i) in ("and", "or", "but") and i not in compared]
        kinds = {self.words.at(i) == "or" for i in joints}
        if len(kinds) > 1:
            return self.term(span)
        parts = [self._comparison(part) for part in runs(span, set(joints))]
        return _either(parts) or self.term(span) if True in kinds else all_of(parts)

    def _predication(self, span: range) -> Node:
        """ "That are not toilets" is the opposite of "toilets"; "it is a store" is "a store"."""
        words = self.words
        copula = next((i for i in span if words.at(i) in ("is", "are")), span.stop)
        negated = words.at(copula + 1) == "not"
        subject, said = range(span.start, copula), range(copula + 1 + negated, span.stop)
        joined = any(words.at(i) in JOINTS["coordinating"] or words.at(i) == "," for i in said)
        if (
            not said
            or not self.is_plain(subject)
            or (joined and (negated or words.has(FORCE["finite"], said)))
            or self._denies(said)
        ):
            return self.term(span)
        own = KIND_WORDS[self.kind].plain if self.kind else NO_PHRASES
        speaks_of_other = any(
            words.phrase(noun) not in own for noun in words.find(ANY_KIND | ANY_MEASURE, subject)
        )
        opening = (
            f"{words.printed(range(span.start, copula + 1))} "
            if speaks_of_other or self.is_plain(said)
            else ""
        )
        term = Term(opening + words.printed(said))
        if joined and not opening and not any(words.at(i) in PREPOSITIONS for i in said[2:]):
            return self._listed(said) or term
        return Not(term) if negated else term

    def term(self, span: range) -> Term:
        return Term(self.words.printed(self.words.trimmed(span) or span))

    def is_plain(self, span: range) -> bool:
        return all(self._plain[index] for index in span) and not self._denies(span)

    @cached_property
    def _plain(self) -> list[bool]:
        words = self.words
        plain = [
            words.is_mark(index)
            or index in self.excused
            or self._is_symbol(index)
            or self._is_misspelt(index)
            for index in words.whole
        ]
        for span in (*words.find(plain_words(self.kind, self.measure)), *words.find(self.also)):
            if not self._singles_out(span):
                plain[span.start : span.stop] = [True] * len(span)
        return plain

    def _is_symbol(self, index: int) -> bool:
        """The "h" of "Height (h)", as opposed to the "B" of "Group B"."""
        return (
            bool(re.fullmatch(r"[b-z]\d?", self.words.tokens[index].text))
            and self.words.at(index - 1) not in PLAIN["reference"]
        )

    def _is_misspelt(self, index: int) -> bool:
        """A long plain word with two letters swapped."""
        word, plain = self.words.at(index), plain_words(self.kind, self.measure)
        places = range(len(word) - 1) if len(word) >= _LONG_WORD and word not in plain else ()
        return any(
            word[:i] + word[i + 1] + word[i] + word[i + 2 :] in plain
            for i in places
            if word[i] != word[i + 1]
        )

    def _singles_out(self, span: range) -> bool:
        """Words that are plain elsewhere narrow in "steep ramps", "top floor", "walls between"."""
        words, phrase = self.words, self.words.phrase(span)
        if len(phrase) == 1 and words.tokens[span.start].text.isupper() and phrase != "u":
            # "Group A", but not "Riser (R)" or "A door".
            return words.at(span.start - 1) in PLAIN["reference"] or words.at(span.stop) in (
                ",",
                "or",
                "and",
            )
        if phrase == "required" and words.at(span.start - 1) in JOINTS["conditional"]:
            return True
        if self.kind is None or phrase in self.also:
            return False
        nouns = KIND_WORDS[self.kind].plain | KIND_WORDS["building"].plain
        if phrase in PLAIN["relating"]:
            return (
                bool(nouns.length_before(words.stems, span.start))
                and span.start not in self.excused
            )
        noun = words.starts(nouns | KIND_WORDS[self.kind].parts, span.stop)
        if (
            not noun
            or words.starts(ANY_MEASURE, span.stop + noun)
            or words.starts(ANY_MEASURE, span.stop) >= noun
        ):
            return False
        if not words.starts(nouns, span.stop):
            return phrase in PLAIN["narrowing"]
        is_verb = words.tag(span[-1]) in ("VB", "VBZ", "VBP", "VBG") or words.is_imperative(
            span.start
        )
        sized = any(amount.span.stop == span.start for amount in words.amounts)
        harmless = FUNCTION_WORDS | PLAIN["harmless"] | nouns | KIND_WORDS[self.kind].parts
        return phrase in PLAIN["narrowing"] or not (is_verb or sized or phrase in harmless)

    def _denies(self, span: range) -> bool:
        """ "Stairs without landings" and "that are not fixed" narrow, whatever their words."""
        return any(
            self.words.at(index) in ("not", "without") and index not in self.excused
            for index in span
        )

    def _branches(self, span: range) -> list[range]:
        """ "In shops and in offices"."""
        if self.words.at(span.start) not in JOINTS["placing"]:
            return [span]
        joints = {
            i
            for i in span
            if self.words.at(i) in ("and", "or")
            and self.words.at(i + 1) in ("in", "for", "at", "on", "within")
        }
        return runs(span, joints)

    def _opens_modifier(self, index: int) -> bool:
        words = self.words
        if any(binding.span.start == index for binding in self.conditions):
            return words.is_noun(index - 1) and words.at(index - 1) not in ANY_MEASURE
        follows_noun = words.is_noun(index - 1) or words.at(index - 1) == ","
        linking = words.at(index) in ("of", "to") and self.is_plain(range(index - 1, index))
        return follows_noun and (words.at(index) in _OPENING or linking)

    def _is_measured(self, span: range) -> bool:
        return any(self._readable(binding) for binding in self.conditions if binding.anchor in span)

    def _readable(self, binding: Binding) -> Limit | None:
        """The limit, if the rule's element or the one thing that holds it carries its measure."""
        if binding.limit is None or self.kind is None:
            return None
        carrier = kind_of(binding.limit.measure)
        holders = (self.kind, "building", *KIND_WORDS[self.kind].hosts)
        in_room = carrier == "space" and self.kind in ("door", "window")
        return binding.limit if carrier in holders or in_room else None

    def _comparison(self, span: range) -> Node | None:
        """The limits in the stretch; a term if it says any more, for then they may not be its own."""
        bindings = [b for b in self.conditions if b.anchor in span and self._readable(b)]
        limits = [binding.limit for binding in bindings if binding.limit]
        compared = {index for binding in bindings for index in binding.span}
        if not limits or self._denies_beyond(span, compared):
            return None if self.is_plain(span) else self.term(span)
        measure = limits[0].measure
        rest = TermReader(
            self.words,
            kind_of(measure),
            measure,
            (),
            self.excused | compared,
            plain_words(self.kind, self.measure),
        )
        return all_of(limits) if rest.is_plain(span) else self.term(span)

    def _denies_beyond(self, span: range, compared: set[int]) -> bool:
        negating = JOINTS["negating"]
        return any(
            self.words.at(i) in negating or self.words.at(i) == "without"
            for i in span
            if i not in compared
        )

    def _lists_subjects(self, tail: range) -> bool:
        """In "offices in shops and bedrooms in flats", the modifier is not the whole subject's."""
        joint = next((i for i in tail if self.words.at(i) in ("and", "or")), None)
        return joint is not None and any(self._opens_modifier(i) for i in range(joint, tail.stop))

    def _modifier(self, span: range) -> Node | None:
        words = self.words
        if self._is_measured(span):
            return self.clause(span)
        simple = not any(
            words.at(i) in PREPOSITIONS | JOINTS["relative"] and words.at(i) != "of"
            for i in span[1:]
        )
        if simple and words.at(span.start) == "without" and len(span) > 1:
            return Not(self._listed(span[1:]) or self.term(span[1:]))
        if simple and words.at(span.start) not in JOINTS["relative"] and not self._denies(span):
            return self._listed(span)
        return (
            self._predication(span)
            if words.at(span.start) in JOINTS["relative"]
            else self.term(span)
        )

    def _listed(self, span: range) -> Node | None:
        """ "Kitchens, bathrooms and stores" is any of the three."""
        words = self.words
        joints = {i for i in span if words.at(i) in (",", "and", "or", "and/or", "/")}
        items = [item for part in runs(span, joints) if (item := words.trimmed(part))]
        if len(items) < 2 or words.amounts_in(span) or "(" in words.stems[span.start : span.stop]:
            return None if self.is_plain(span) else self.term(span)
        opener = words.at(span.start)
        if (
            opener in ("with", "having", "containing")
            or "of" in words.stems[span.start + 1 : span.stop]
        ):
            return None if any(self._names_all(item) for item in items) else self.term(span)
        if any(self._names_all(item) for item in items) or self._names_all_hosts(items):
            return None
        if not all(self._stands_alone(item, following) for item, following in pairwise(items)):
            return self._with_shared_head(items) or self.term(span)
        kept = [item for item in items if not self.is_plain(item) and not self._is_other_kind(item)]
        kept = kept or [item for item in items if not self.is_plain(item)]
        lead = (
            "" if opener not in PREPOSITIONS | JOINTS["placing"] else f"{words.printed(span[:1])} "
        )
        return any_of(
            Term(("" if item.start == span.start else lead) + words.printed(item)) for item in kept
        )

    def _names_all(self, item: range) -> bool:
        plain = KIND_WORDS[self.kind].plain if self.kind else ANY_PLAIN_KIND
        return self.is_plain(item) and self.words.has(plain, item)

    def _names_all_hosts(self, items: list[range]) -> bool:
        hosts = KIND_WORDS[self.kind].hosts if self.kind else ()
        return bool(hosts) and all(
            any(
                TermReader(self.words, host, excused=self.excused)._names_all(item)
                for item in items
            )
            for host in hosts
        )

    def _is_other_kind(self, item: range) -> bool:
        """The "ramps" of "spiral stairs and ramps" has a rule of its own."""
        if self.kind is None or self.words.at(item.start) in PREPOSITIONS:
            return False
        related = (self.kind, *KIND_WORDS[self.kind].hosts)
        if any(self.words.has(KIND_WORDS[kind].nouns, item) for kind in related):
            return False
        return self.kind in ("stair", "ramp", "door", "window") and any(
            self.words.has(KIND_WORDS[kind].plain, item)
            for kind in ("stair", "ramp", "door", "window")
        )

    def _stands_alone(self, item: range, following: range) -> bool:
        words = self.words
        if words.is_plural(item[-1]) or words.at(following.start) in JOINTS["determiner"]:
            return True
        return len(following) == 1 or (
            words.is_noun(item[-1])
            and not words.is_plural(following[-1])
            and bool(words.pos)
            and words.at(item[-1]) in KIND_WORDS["space"].nouns
            and words.at(following[-1]) == "room"
        )

    def _with_shared_head(self, items: list[range]) -> Node | None:
        """ "Interior and exterior stairs" is "interior stairs" or "exterior stairs"."""
        last, words = items[-1], self.words
        if len(last) < 2 or any(len(item) > 1 for item in items[:-1]):
            return None
        head = words.printed(last[1:])
        return any_of(
            [*(Term(f"{words.printed(item)} {head}") for item in items[:-1]), self.term(last)]
        )


def _either(parts: list[Node | None]) -> Node | None:
    """One alternative that narrows nothing makes the whole plain."""
    return None if None in parts else any_of(parts)


def fragment_condition(reader: TermReader, span: range, asides: Sequence[Aside]) -> Node | None:
    """The condition in a stretch that may hold asides."""
    inside = [aside for aside in asides if aside.span.start in span]
    hidden = {index for aside in inside for index in aside.span}
    parts = [reader.phrase(run) for run in runs(span, hidden)]
    return all_of([*parts, *map(reader.aside, inside)])
