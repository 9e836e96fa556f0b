"""Read any stretch of one sentence, with its asides, around the words of its demands."""

from collections.abc import Sequence
from dataclasses import replace

from clausecheck.extractors.language.analyses import LimitGuess
from clausecheck.extractors.rules.conditions.coordination import term_of
from clausecheck.extractors.rules.conditions.framing import (
    SURELY_QUALIFYING,
    framing_words,
    mean_chance,
)
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.terms import TermReader
from clausecheck.extractors.rules.lexicon import ANY_MEASURE, JOINTS, PREPOSITIONS
from clausecheck.extractors.rules.meaning.bindings import Binding
from clausecheck.extractors.rules.syntax.asides import Aside
from clausecheck.extractors.rules.syntax.moods import hanging_aside
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import positions, runs
from clausecheck.reasoning.language.clauses import Node, Not, Term, all_of


def listed_cases(section: str) -> Term:
    return Term(f"the cases listed in {section}".strip())


class Stretches:
    """`plain` excuses the words of the demands. `guess` is the networks' for the one in hand."""

    def __init__(
        self,
        sentence: Sentence,
        bindings: Sequence[Binding],
        plain: Plainness,
        guess: LimitGuess | None,
    ) -> None:
        self._sentence, self._words, self._bindings, self._guess = (
            sentence,
            sentence.words,
            bindings,
            guess,
        )
        self._compared = plain.excused
        framing = framing_words(sentence, plain, guess.qualifying if guess else ())
        self.plain = replace(plain, excused={*plain.excused, *framing})
        self._terms = TermReader(self.plain, [b for b in bindings if b.role == "condition"])

    def read(self, span: range, skipped: Aside | None = None) -> Node | None:
        asides = [aside for aside in self._sentence.outline.asides if aside.span.start in span]
        hidden = {*positions(aside.span for aside in asides), *self._compared}
        parts = [self._terms.phrase(self._content(run)) for run in runs(span, hidden)]
        return all_of([*parts, *(self._aside(aside) for aside in asides if aside is not skipped)])

    def is_flagged(self, span: range) -> bool:
        """Whether the networks are sure that these words narrow the limit."""
        return (
            self._guess is not None
            and mean_chance(self._guess.qualifying, span) > SURELY_QUALIFYING
        )

    def _content(self, run: range) -> range:
        """Without the framing and linking words at either end, which are no part of a term."""
        start = next((i for i in run if not self._is_loose_start(i)), run.stop)
        last = next(
            (i for i in reversed(range(start, run.stop)) if not self._is_loose_end(i)), start - 1
        )
        return range(start, last + 1)

    def _is_loose_start(self, index: int) -> bool:
        words = self._words
        # The "wide" of "900 mm wide".
        attribute = (
            index - 1 in self._compared
            and words.at(index) in ANY_MEASURE
            and not words.is_noun(index + 1)
        )
        return attribute or index in self.plain.excused or words.is_mark(index)

    def _is_loose_end(self, index: int) -> bool:
        word = self._words.at(index)
        linking = word in PREPOSITIONS | JOINTS["determiner"] | JOINTS["relative"] or word in (
            "is",
            "are",
            "be",
        )
        return index in self.plain.excused or (linking and self._words.tokens[index].text != "A")

    def _aside(self, aside: Aside) -> Node | None:
        if aside is hanging_aside(self._sentence):
            listed = listed_cases(self._sentence.source.section)
            return listed if aside.sense == "conditional" else Not(listed)
        if aside.sense in ("measuring", "remarking"):
            return self._overruled(aside)
        inner = [b for b in self._bindings if b.demanded and b.anchor in aside.span]
        if not inner or aside.sense != "exempting":
            return self._terms.aside(aside)
        if any(binding.role == "exception" and binding.limit for binding in inner):
            return None
        # "Except 2.1 m in bathrooms" exempts the bathrooms, if it is no rule of its own.
        return Not(self.read(aside.body) or term_of(self._words, aside.body))

    def _overruled(self, remark: Aside) -> Node | None:
        """What looks like a mere remark is a term after all, if the networks are sure of it."""
        if self._guess is None or not remark.body or self.plain.covers(remark.body):
            return None
        if mean_chance(self._guess.exempting, remark.span) > SURELY_QUALIFYING:
            return Not(term_of(self._words, remark.body))
        overruled = self.is_flagged(remark.span) and not self._words.starts(
            JOINTS["illustrating"], remark.span.start
        )
        return term_of(self._words, remark.span) if overruled else None
