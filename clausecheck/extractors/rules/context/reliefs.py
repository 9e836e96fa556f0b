"""Statements that waive or relax a requirement, and which limits each can touch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    ANY_MEASURE,
    FORCE,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
    Phrases,
)
from clausecheck.extractors.rules.meaning.bindings import Bind, Binding
from clausecheck.extractors.rules.meaning.cues import find_cues
from clausecheck.extractors.rules.meaning.support import quantity_for
from clausecheck.extractors.rules.syntax.moods import is_relaxing, is_waiving
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.reasoning.language.clauses import Limit


@dataclass(frozen=True, slots=True)
class Relief:
    """`limits` are those that it puts in place; `others` are its remaining quantities."""

    sentence: Sentence
    statement: Statement
    limits: tuple[Binding, ...]
    others: tuple[Binding, ...]

    def touches(self, draft: Draft) -> bool:
        """An exception that is about another measure leaves a limit alone."""
        sentence, words = self.sentence, self.sentence.words
        if self.limits:
            return self._bears_on(self.limits, draft)
        unread = [
            b
            for b in self.others
            if b.role in ("none", "info") and not sentence.outline.aside_at(b.anchor)
        ]
        if words.has(FORCE["permitting"]) and self._bears_on(unread, draft):
            return True
        labelled = sentence.standing is Standing.EXCEPTION
        if labelled and self.statement.verb is None:
            # A bare "Sloped ceilings." exempts them from everything.
            return True
        other = {"door": "window", "window": "door"}.get(draft.subject_kind)
        if (
            other
            and Plainness(words, other).names_all(self.statement.subject)
            and not words.has(KIND_WORDS[draft.subject_kind].nouns)
        ):
            return False
        topics = self._topics()
        named = any(
            topic in _words_for(limit.measure) for topic in topics for limit in draft.limits
        )
        if labelled or self._waives():
            return named or not topics
        return named and words.has(FORCE["changing"])

    def _bears_on(self, bindings: Iterable[Binding], draft: Draft) -> bool:
        return any(_may_change(self.sentence, b, limit) for b in bindings for limit in draft.limits)

    def _topics(self) -> list[str]:
        """The attributes that it speaks of, as opposed to those that pick out its elements."""
        words, statement = self.sentence.words, self.statement
        parts = [
            part for part in (statement.subject, statement.predicate) if not words.amounts_in(part)
        ]
        found = (
            s
            for part in parts
            for s in words.find(ANY_MEASURE, part[:4] if part is statement.subject else part)
        )
        phrases = (words.phrase(s) for s in found if not self.sentence.outline.aside_at(s.start))
        return [phrase for phrase in phrases if phrase not in ANY_KIND]

    def _waives(self) -> bool:
        above = (is_waiving(s, s.outline.statements[-1]) for s in self.sentence.lead_ins)
        return is_waiving(self.sentence, self.statement) or any(above)


def find_reliefs(sentence: Sentence, bind: Bind) -> Iterator[Relief]:
    for statement in sentence.outline.statements:
        relaxing = is_relaxing(sentence, statement)
        bindings = [binding for binding in bind(sentence) if binding.anchor in statement.span]
        limits = tuple(b for b in bindings if b.role == "exception" or (b.demanded and relaxing))
        if limits or relaxing:
            yield Relief(sentence, statement, limits, tuple(b for b in bindings if b not in limits))


def overrides(new: Limit, old: Limit) -> bool:
    """Whether both bound the same thing from the same side; clear and nominal sizes count alike."""
    opposed = {new.comparator[0], old.comparator[0]} == {"<", ">"}
    return new.measure.replace("clear_", "") == old.measure.replace("clear_", "") and not opposed


def _words_for(measure: str) -> Phrases:
    return MEASURE_WORDS[measure].names | MEASURE_WORDS[measure].attributes


def _may_change(sentence: Sentence, binding: Binding, limit: Limit) -> bool:
    """A quantity with no measure may be on this one, or its sentence may mention it."""
    if binding.limit:
        return overrides(binding.limit, limit)
    cues, own = find_cues(sentence, binding.amount, binding.span), _words_for(limit.measure)
    fits = quantity_for(limit.measure, binding.amount, sentence) is not None
    subject = sentence.outline.statement_at(binding.anchor).subject
    fits = fits and sentence.words.at(subject.stop - 1) not in PLAIN["fittings"]
    if fits and (not cues.attributes or any(attribute in own for attribute in cues.attributes)):
        return True
    adjacent = (binding.span.stop, binding.amount.span.stop)
    mentions = (span.start for span in sentence.words.find(own))
    return any(start not in adjacent and not sentence.outline.aside_at(start) for start in mentions)
