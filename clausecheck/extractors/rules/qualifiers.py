"""What narrows one demand, in its own sentence, its lead-ins and the sentence that it points back to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from statistics import fmean

from clausecheck.extractors.rules.bindings import Binding
from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    FORCE,
    JOINTS,
    KIND_WORDS,
    NO_PHRASES,
    PLAIN,
    PREPOSITIONS,
    Phrases,
)
from clausecheck.extractors.rules.moods import hanging_aside
from clausecheck.extractors.rules.outline import Aside, Limb, Statement
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.terms import TermReader
from clausecheck.extractors.rules.words import runs
from clausecheck.reasoning.clauses import Node, Not, Term, all_of
from clausecheck.reasoning.measures import MEASURES

_SURELY_QUALIFYING = 0.85
_SURELY_NOT_QUALIFYING = 0.1
_PLACES = ("in", "within", "for", "inside", "serving")

Bind = Callable[[Sentence], list[Binding]]


@dataclass(frozen=True, slots=True)
class Narrowing:
    """The conditions on one demand, by where they stand."""

    front: Node | None = None
    subject: Node | None = None
    limb: Node | None = None
    inherited: Node | None = None

    @property
    def whole(self) -> Node | None:
        return all_of((self.inherited, self.front, self.subject, self.limb))


def listed_cases(section: str) -> Term:
    return Term(f"the cases listed in {section}".strip())


@dataclass
class Qualifiers:
    """Reads one sentence for a rule on `kind`. `stated` are the words of a demand with no number."""

    sentence: Sentence
    bind: Bind
    kind: str | None
    measure: str | None = None
    also: Phrases = NO_PHRASES
    stated: set[int] = field(default_factory=set)

    def of(self, index: int) -> Narrowing:
        """For the demand whose quantity or verb stands at `index`."""
        outline = self.sentence.outline
        statement, limb = outline.statement_at(index), outline.limb_at(index)
        guess = next((b.guess for b in self._demands if b.anchor == index), None)
        chances = guess.qualifying if guess else ()
        reader = self._reader(chances)
        aside = outline.aside_at(index)
        own = [
            self._stretch(reader, limb.span, aside),
            *self._shared(reader, statement, limb, chances),
        ]
        if aside:
            own.append(self._stretch(reader, aside.body))
        return Narrowing(
            self._front(reader, statement),
            self._subject(reader, statement),
            all_of(own),
            self._inherited(statement),
        )

    def handed_down(self) -> Node | None:
        """What a lead-in asks of each of its items."""
        statement = self.sentence.outline.statements[-1]
        reader, hanging = self._reader(()), hanging_aside(self.sentence)
        limbs = (
            self._stretch(reader, limb.span, hanging)
            for limb in statement.limbs
            if limb is statement.limbs[-1] or self._halves(limb)[0] == limb.span
        )
        heads = (self._front(reader, statement, hanging), self._subject(reader, statement, hanging))
        return all_of((self._inherited(statement), *heads, *limbs))

    def says_more(self, limb: Limb) -> bool:
        """Whether a limb with no rule has any content."""
        return not self._reader(()).is_plain(limb.span) or bool(
            self.sentence.words.amounts_in(limb.span)
        )

    @cached_property
    def _demands(self) -> list[Binding]:
        return [binding for binding in self.bind(self.sentence) if binding.demanded]

    @cached_property
    def _compared(self) -> set[int]:
        return {index for binding in self._demands for index in binding.span} | self.stated

    def _reader(self, chances: Sequence[float]) -> TermReader:
        conditions = [b for b in self.bind(self.sentence) if b.role == "condition"]
        excused = {*self._compared, *self._verbs(), *self._references(), *self._datums(chances)}
        return TermReader(
            self.sentence.words, self.kind, self.measure, conditions, excused, self.also
        )

    def _stretch(
        self, reader: TermReader, span: range, skipped: Aside | None = None
    ) -> Node | None:
        asides = [a for a in self.sentence.outline.asides if a.span.start in span]
        hidden = {index for aside in asides for index in aside.span} | self._compared
        parts = [reader.phrase(self._content(reader, run)) for run in runs(span, hidden)]
        return all_of([*parts, *(self._aside(reader, a) for a in asides if a is not skipped)])

    def _content(self, reader: TermReader, run: range) -> range:
        """Without the verbs and measuring phrases at either end, which are no part of a term."""
        words, start, stop = self.sentence.words, run.start, run.stop

        def loose(index: int) -> bool:
            return index in reader.excused or words.is_mark(index)

        while start < stop and (
            loose(start)
            or (
                words.starts(ANY_MEASURE, start) == 1
                and start - 1 in self._compared
                and not words.is_noun(start + 1)
            )
        ):
            start += 1
        while start < stop and (
            stop - 1 in reader.excused
            or (
                words.at(stop - 1) in PREPOSITIONS | JOINTS["determiner"]
                and words.tokens[stop - 1].text != "A"
            )
            or words.at(stop - 1) in ("is", "are", "be", "which", "that")
        ):
            stop -= 1
        return range(start, stop)

    def _aside(self, reader: TermReader, aside: Aside) -> Node | None:
        if aside is hanging_aside(self.sentence):
            listed = listed_cases(self.sentence.source.section)
            return listed if aside.sense == "conditional" else Not(listed)
        relaxed = [b for b in self._demands if b.anchor in aside.span]
        if relaxed and aside.sense == "exempting":
            if any(binding.role == "exception" and binding.limit for binding in relaxed):
                return None
            # "Except 2.1 m in bathrooms" exempts the bathrooms, if it is no rule of its own.
            inner = self._stretch(reader, aside.body)
            return Not(inner or reader.term(aside.body))
        return reader.aside(aside)

    def _front(
        self, reader: TermReader, statement: Statement, skipped: Aside | None = None
    ) -> Node | None:
        own = self._stretch(reader, statement.front, skipped)
        first = self.sentence.outline.statements[0]
        return own or (None if statement is first else self._stretch(reader, first.front))

    def _subject(
        self, reader: TermReader, statement: Statement, skipped: Aside | None = None
    ) -> Node | None:
        own = None if self.sentence.is_cell else self._stretch(reader, statement.subject, skipped)
        first = self.sentence.outline.statements[0]
        if statement.subject == first.subject or not self._points_back(statement.subject):
            return own
        return all_of((self._stretch(reader, first.subject), own))

    def _shared(
        self, reader: TermReader, statement: Statement, limb: Limb, chances: Sequence[float]
    ) -> Iterator[Node | None]:
        """What the first limb says before its quantity, and the last after, may be said of all."""
        before, after = self._halves(limb)
        first, last = statement.limbs[0], statement.limbs[-1]
        if (
            limb is not first
            and self._halves(first)[0] != first.span
            and not self._stretch(reader, before)
        ):
            yield self._stretch(reader, self._halves(first)[0])
        if limb is not last and not self._stretch(reader, after) and not self._is_rival(limb, last):
            yield self._closing(reader, last)
        for other in statement.limbs:
            if (
                other is not limb
                and self._halves(other)[0] == other.span
                and _mean(chances, other.span) > _SURELY_QUALIFYING
            ):
                yield self._stretch(reader, other.span)

    def _halves(self, limb: Limb) -> tuple[range, range]:
        """The words before and after the limb's demand; all are before where it has none."""
        compared = [index for index in limb.span if index in self._compared]
        if not compared:
            return limb.span, range(limb.span.stop, limb.span.stop)
        return range(limb.span.start, compared[0]), range(compared[-1] + 1, limb.span.stop)

    def _closing(self, reader: TermReader, last: Limb) -> Node | None:
        before, after = self._halves(last)
        if self.sentence.words.at(last.span.start) == "(":
            return None
        if before != last.span:
            return self._stretch(reader, after)
        words, outline = self.sentence.words, self.sentence.outline
        start = next(
            (i for i in last.span if words.at(i) in _PLACES or outline.aside_at(i)), last.span.stop
        )
        return self._stretch(reader, range(start, last.span.stop))

    def _is_rival(self, limb: Limb, other: Limb) -> bool:
        """Two values for one measure are two cases, each with its own qualifiers."""
        own, others = (
            {
                (b.limit.measure if b.limit else None, b.comparator[0])
                for b in self._demands
                if b.anchor in part.span
            }
            for part in (limb, other)
        )
        return bool(own & others)

    def _inherited(self, statement: Statement) -> Node | None:
        sentence = self.sentence
        lead_in = sentence.lead_in and self._for(sentence.lead_in).handed_down()
        first = sentence.outline.statements[0]
        if sentence.previous is None or not self._points_back(
            range(first.span.start, first.subject.stop), first.subject
        ):
            return lead_in
        earlier = self._for(sentence.previous)
        last = sentence.previous.outline.statements[0]
        reader = earlier._reader(())
        return all_of(
            (
                lead_in,
                earlier._inherited(last),
                earlier._front(reader, last),
                earlier._subject(reader, last),
            )
        )

    def _for(self, sentence: Sentence) -> "Qualifiers":
        return Qualifiers(sentence, self.bind, self.kind, self.measure, self.also)

    def _points_back(self, span: range, subject: range | None = None) -> bool:
        """A pronoun, "such", "in that case", or a subject that names no thing of its own."""
        words, subject = self.sentence.words, span if subject is None else subject
        if words.has(JOINTS["anaphor"], span):
            return True
        if self.kind is None or not subject or words.at(subject.start) == "there":
            return False
        nouns = words.find(KIND_WORDS[self.kind].nouns, subject)
        if not nouns:
            return self._reader(()).is_plain(subject)
        return words.at(nouns[0].start - 1) == "the"

    def _verbs(self) -> Iterator[int]:
        """The verb group of each limb, whatever its words, and the words that set the mood."""
        words, outline = self.sentence.words, self.sentence.outline
        for statement in outline.statements:
            for limb in statement.limbs:
                yield from takewhile(
                    self._is_verbal, range(words.trimmed(limb.span).start, limb.span.stop)
                )
            if words.at(statement.subject.start) in ("no", "neither", "only"):
                yield statement.subject.start
        for span in words.find(FORCE["contrasting"] | JOINTS["anaphor"] | FORCE["reporting"]):
            yield from span
        for span in words.find(FORCE["waiving"] | FORCE["forbidding"]):
            in_predicate = span.start >= outline.statement_at(span.start).predicate.start
            yield from span if in_predicate and not outline.aside_at(span.start) else ()
        if self.measure == "guard.opening":
            yield from (i for i in words.whole if words.at(i) == "not" and not outline.aside_at(i))

    def _is_verbal(self, index: int) -> bool:
        words = self.sentence.words
        if words.starts(FORCE["modal"], index) or words.at(index) in (
            "not",
            "be",
            "to",
            "do",
            "is",
            "are",
            "have",
            "has",
            "never",
        ):
            return True
        follows_verb = words.at(index - 1) in (
            "shall",
            "should",
            "must",
            "may",
            "not",
            "be",
            "to",
            "is",
            "are",
        )
        if (
            words.tag(index).startswith("V")
            and not words.is_noun(index)
            and words.tag(index) != "VBG"
        ):
            return (
                (follows_verb and words.at(index - 1) != "have")
                and not (words.tag(index) == "VBN" and words.is_noun(index + 1))
            ) or words.tag(index) in ("VB", "VBZ", "VBP")
        return (
            words.is_imperative(index) and index == self.sentence.outline.statement_at(index).verb
        )

    def _references(self) -> Iterator[int]:
        """What a predicate says is to be complied with is a demand, not a qualifier."""
        words, outline = self.sentence.words, self.sentence.outline
        for span in words.find(FORCE["complying"]):
            in_subject = span.start < outline.statement_at(span.start).predicate.start
            if (in_subject and words.at(span.start) != "compliance") or outline.aside_at(
                span.start
            ):
                continue
            yield from span
            for index in range(span.stop, len(words.stems)):
                if outline.aside_at(index) or (
                    words.at(index) in JOINTS["placing"]
                    and words.at(index + 1)
                    not in FORCE["division"] | PLAIN["reference"] | JOINTS["anaphor"]
                ):
                    break
                yield index

    def _datums(self, chances: Sequence[float]) -> Iterator[int]:
        """Phrases that say from where a length is measured: "above the pitch line"."""
        if self.measure and MEASURES[self.measure].unit not in ("m", "deg", "ratio"):
            return
        words, outline = self.sentence.words, self.sentence.outline
        known = TermReader(
            words, self.kind, self.measure, also=PLAIN["datum"], excused=self._compared
        )
        for start in (i for i in words.whole if self._may_open_datum(i)):
            limit = (
                outline.limb_at(start).span.stop
                if start >= outline.statement_at(start).predicate.start
                else outline.statement_at(start).predicate.start
            )
            ends = (i for i in range(start + 1, limit) if self._ends_datum(i))
            span = range(start, next(ends, limit))
            chance = _mean(chances, span)
            if (known.is_plain(span) and chance < _SURELY_QUALIFYING) or (
                chances
                and chance < _SURELY_NOT_QUALIFYING
                and words.at(start) in ("above", "from", "between", "beyond")
            ):
                yield from span

    def _may_open_datum(self, index: int) -> bool:
        words, outline = self.sentence.words, self.sentence.outline
        if words.at(index) not in JOINTS["datum"] or index in self._compared:
            return False
        statement = outline.statement_at(index)
        if index >= statement.predicate.start and not outline.aside_at(index):
            limb = outline.limb_at(index).span
            return index > min(
                (i for i in limb if i in self._compared), default=limb.stop
            ) or words.has(ANY_MEASURE, range(limb.start, index))
        opening = words.at(index) in ("above", "from", "between", "over")
        return opening and (
            words.has(ANY_MEASURE, range(statement.subject.start, index))
            or bool(words.amounts_in(range(index - 6, index)))
        )

    def _ends_datum(self, index: int) -> bool:
        words = self.sentence.words
        placing = (
            words.at(index) in JOINTS["placing"] | JOINTS["relative"]
            and words.at(index) != "leading"
        )
        return (
            placing
            or index in self._compared
            or self.sentence.outline.aside_at(index)
            is not self.sentence.outline.aside_at(index - 1)
        )


def _mean(chances: Sequence[float], span: range) -> float:
    return fmean(chances[span.start : span.stop] or [0.0])
