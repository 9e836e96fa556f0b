"""What narrows one demand: in its sentence, its lead-ins, and a sentence that it points back to."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property

from clausecheck.extractors.language.analyses import LimitGuess
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.simplify import conjuncts, terms_of
from clausecheck.extractors.rules.conditions.stretches import Stretches
from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    ANY_NOUN,
    ASIDE_OPENERS,
    FORCE,
    JOINTS,
    KIND_WORDS,
    NO_PHRASES,
    PREPOSITIONS,
    PRESENCE,
    Phrases,
)
from clausecheck.extractors.rules.meaning.bindings import Bind, Binding
from clausecheck.extractors.rules.syntax.asides import Aside
from clausecheck.extractors.rules.syntax.limbs import Limb
from clausecheck.extractors.rules.syntax.moods import hanging_aside
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import positions
from clausecheck.reasoning.language.clauses import Node, Term, all_of

_PLURAL_PRONOUNS = ("they", "their", "these", "such")
_PLACES = ("in", "within", "for", "inside", "serving")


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


@dataclass(frozen=True)
class Qualifiers:
    """Reads a sentence for a rule on `kind`. `stated` are the words of a demand with no number."""

    sentence: Sentence
    bind: Bind
    kind: str | None
    measure: str | None = None
    also: Phrases = NO_PHRASES
    stated: Set[int] = frozenset()

    def of(self, index: int) -> Narrowing:
        """For the demand whose quantity or verb stands at `index`."""
        outline = self.sentence.outline
        statement, limb, aside = (
            outline.statement_at(index),
            outline.limb_at(index),
            outline.aside_at(index),
        )
        reader = self._reader(next((b.guess for b in self._demands if b.anchor == index), None))
        own = [
            reader.read(limb.span, aside),
            reader.read(aside.body) if aside else None,
            *self._shared(reader, statement, limb),
        ]
        subject = self._subject(reader, statement)
        return Narrowing(
            None
            if self._opens_own_case(reader, statement, limb)
            else self._front(reader, statement),
            _places_of(subject) if self._has_own_subject(statement, limb) else subject,
            all_of(own),
            self._inherited(),
        )

    def says_more(self, limb: Limb) -> bool:
        """Whether a limb with no rule has any content."""
        return not self._reader().plain.covers(limb.span) or bool(
            self.sentence.words.amounts_in(limb.span)
        )

    @cached_property
    def _demands(self) -> list[Binding]:
        return [binding for binding in self.bind(self.sentence) if binding.demanded]

    @cached_property
    def _compared(self) -> set[int]:
        """The words of the demands.

        A quantity with no measure stays in the text, to become a term, where it stands in a subject
        or beside a limit: "half of the guards", "2.4 m over two thirds of the floor".
        """
        outline = self.sentence.outline
        bound = {outline.limb_at(binding.anchor) for binding in self._demands if binding.limit}

        def stands_apart(anchor: int) -> bool:
            return (
                anchor in outline.statement_at(anchor).predicate
                and outline.limb_at(anchor) not in bound
            )

        hidden = (
            b.span for b in self._demands if b.limit or self.kind is None or stands_apart(b.anchor)
        )
        return {*positions(hidden), *self.stated}

    def _reader(self, guess: LimitGuess | None = None) -> Stretches:
        plain = Plainness(self.sentence.words, self.kind, self.measure, self._compared, self.also)
        return Stretches(self.sentence, self.bind(self.sentence), plain, guess)

    def _opens_own_case(self, reader: Stretches, statement: Statement, limb: Limb) -> bool:
        """ "Where A, the width shall be 1 m, and where B, 2 m"."""
        words, first = self.sentence.words, statement.limbs[0]
        opening = words.trimmed(limb.span).start
        alike = words.at(opening) == words.at(statement.front.start) and bool(statement.front)
        return (
            limb is not first
            and alike
            and self._is_rival(limb, first)
            and bool(reader.read(self._before(limb)))
        )

    def _has_own_subject(self, statement: Statement, limb: Limb) -> bool:
        """ "Offices shall be 3 m high, and stores 2 m" leaves out the second verb."""
        words, first = self.sentence.words, statement.limbs[0]
        named = words.trimmed(self._before(limb))
        if limb is first or not named or self.kind is None or not self._is_rival(limb, first):
            return False
        nouns = KIND_WORDS[self.kind].nouns
        is_bare = not words.has(PREPOSITIONS | ASIDE_OPENERS | FORCE["modal"], named)
        ends_in_noun = nouns.length_before(words.stems, named.stop) > 0
        return is_bare and ends_in_noun and words.has(nouns, statement.subject[:3])

    def _front(
        self, reader: Stretches, statement: Statement, skipped: Aside | None = None
    ) -> Node | None:
        """Its own, or else that of the nearest statement before it that has one."""
        earlier = [
            s for s in self.sentence.outline.statements if s.span.start <= statement.span.start
        ]
        return next(filter(None, (reader.read(s.front, skipped) for s in reversed(earlier))), None)

    def _subject(
        self, reader: Stretches, statement: Statement, skipped: Aside | None = None
    ) -> Node | None:
        """A later statement speaks of the first one's subject too, unless it names its own case."""
        words, first = self.sentence.words, self.sentence.outline.statements[0]
        own = None if self.sentence.is_cell else reader.read(statement.subject, skipped)
        if statement.subject == first.subject:
            return own
        independent = own is not None or Plainness(words, None).covers(first.subject)
        if independent and not self._points_back(statement.subject):
            return own
        return all_of((reader.read(first.subject), own))

    def _shared(self, reader: Stretches, statement: Statement, limb: Limb) -> Iterator[Node | None]:
        """What the first limb says before its quantity, and the last after, may be said of all."""
        fellows = [s for s in self.sentence.outline.statements if s.subject == statement.subject]
        limbs = [other for fellow in fellows for other in fellow.limbs]
        first, last = statement.limbs[0], limbs[-1]
        if limb is not first and self._has_demand(first) and not reader.read(self._before(limb)):
            yield reader.read(self._before(first))
        if (
            limb is not last
            and not reader.read(self._after(limb))
            and not self._is_rival(limb, last)
        ):
            yield reader.read(self._closing(last, near=last in statement.limbs))
        for other in (
            other for other in limbs if other is not limb and not self._has_demand(other)
        ):
            if reader.is_flagged(other.span) or self._places(other, limb):
                yield reader.read(other.span)
            elif other in statement.limbs and other.span.start < limb.span.start:
                # "Shall, if it is outdoors, have ...".
                asides = self.sentence.outline.asides
                yield from (reader.read(a.span) for a in asides if a.span.start in other.span)

    def _has_demand(self, limb: Limb) -> bool:
        return any(index in self._compared for index in limb.span)

    def _before(self, limb: Limb) -> range:
        return range(
            limb.span.start, min(self._compared.intersection(limb.span), default=limb.span.stop)
        )

    def _after(self, limb: Limb) -> range:
        return range(
            max(self._compared.intersection(limb.span), default=limb.span.stop) + 1, limb.span.stop
        )

    def _closing(self, last: Limb, near: bool) -> range:
        """The words that end the sentence. Of a statement further on, only its asides count."""
        words, outline = self.sentence.words, self.sentence.outline
        if words.at(last.span.start) == "(":
            return range(0)
        if near and self._has_demand(last):
            return self._after(last)
        starts = (i for i in last.span if outline.aside_at(i) or (near and words.at(i) in _PLACES))
        return range(next(starts, last.span.stop), last.span.stop)

    def _places(self, earlier: Limb, limb: Limb) -> bool:
        """ "Guards shall be provided on balconies and be 1 m high" speaks of those guards only."""
        provided = self.sentence.words.has(PRESENCE["providing"], earlier.span[:4])
        return provided and earlier.span.start < limb.span.start

    def _is_rival(self, limb: Limb, other: Limb) -> bool:
        """Two values for one measure are two cases, each with its own qualifiers."""
        own, others = (
            {
                (b.limit and b.limit.measure, b.comparator[0])
                for b in self._demands
                if b.anchor in part.span
            }
            for part in (limb, other)
        )
        return bool(own & others)

    def _inherited(self) -> Node | None:
        sentence, words, first = (
            self.sentence,
            self.sentence.words,
            self.sentence.outline.statements[0],
        )
        handed = self._on(sentence.lead_in)._handed_down() if sentence.lead_in else None
        such = [i for i in first.span if words.at(i) == "such" and self._is_new_noun(i + 1)]
        refers = (
            such or words.has(JOINTS["anaphor"], first.front) or self._points_back(first.subject)
        )
        carried = (
            self._on(sentence.previous)._carried_on(words.at(0) not in _PLURAL_PRONOUNS)
            if sentence.previous and refers
            else None
        )
        if such and not (handed or carried or sentence.previous):
            # It points to another paragraph, which only the user can follow.
            return Term(
                f"{words.printed(range(such[0], such[0] + 2))} as in {sentence.source.section}"
            )
        return all_of((handed, carried))

    def _is_new_noun(self, index: int) -> bool:
        words = self.sentence.words
        return words.is_noun(index) and words.at(index) not in words.stems[:index]

    def _on(self, sentence: Sentence) -> "Qualifiers":
        return replace(self, sentence=sentence, stated=frozenset())

    def _handed_down(self) -> Node | None:
        """What a lead-in asks of each of its items."""
        statement = self.sentence.outline.statements[-1]
        reader, hanging = self._reader(), hanging_aside(self.sentence)
        limbs = [limb for limb in statement.limbs[:-1] if not self._has_demand(limb)]
        said = (reader.read(limb.span, hanging) for limb in (*limbs, statement.limbs[-1]))
        heads = (self._front(reader, statement, hanging), self._subject(reader, statement, hanging))
        return all_of((self._inherited(), *heads, *said))

    def _carried_on(self, with_object: bool) -> Node | None:
        """What a sentence passes to the next, which points back to its subject or its object."""
        words, statement, reader = (
            self.sentence.words,
            self.sentence.outline.statements[0],
            self._reader(),
        )
        # "The radius of curvature" is an attribute, and no thing to point back to.
        is_attribute = words.has(ANY_MEASURE, statement.subject[:2]) and not words.has(
            ANY_NOUN, statement.subject
        )
        subject = None if is_attribute else self._subject(reader, statement)
        brought = reader.read(self._introduced(statement)) if with_object else None
        return all_of((self._inherited(), self._front(reader, statement), subject, brought))

    def _introduced(self, statement: Statement) -> range:
        """The "an escape window" of "bedrooms shall have an escape window"."""
        words, limb = self.sentence.words, statement.limbs[0]
        for verb in words.find(PRESENCE["having"], limb.span[:3])[:1]:
            rest = range(verb.stop, limb.span.stop)
            thing = range(
                rest.start, next((i for i in rest if words.at(i) in PREPOSITIONS), rest.stop)
            )
            if (
                words.at(thing.start) in ("a", "an")
                and not words.has(ANY_MEASURE, thing[-2:])
                and not self._has_demand(limb)
            ):
                return thing
        return range(0)

    def _points_back(self, subject: range) -> bool:
        """A pronoun, "such", "the door", or a subject that names no thing of its own."""
        words = self.sentence.words
        if words.has(JOINTS["anaphor"], subject):
            return True
        if self.kind is None or not subject or words.at(subject.start) == "there":
            return False
        nouns = words.find(KIND_WORDS[self.kind].nouns, subject)
        return (
            words.at(nouns[0].start - 1) == "the" if nouns else self._reader().plain.covers(subject)
        )


def _places_of(subject: Node | None) -> Node | None:
    """The "in hotels" of "sliding doors in hotels"."""
    return all_of(
        part
        for part in conjuncts(subject)
        if all(term.phrase.split()[0].lower() in JOINTS["placing"] for term in terms_of(part)[:1])
    )
