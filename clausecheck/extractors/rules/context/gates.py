"""Sentences that say what a section or a table is for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.context.code import EVERYWHERE, Code
from clausecheck.extractors.rules.context.passages import confines_rule_before
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE, HEADINGS, JOINTS, KIND_WORDS
from clausecheck.extractors.rules.syntax.moods import is_relaxing
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import heading_words

_LONGEST_NAME = 10
"""In words: "The provisions of this section" is the subject of a scope sentence."""


class Reach(Enum):
    OWN = auto()  # it stands in the section, or cites the table
    BESIDE = auto()  # it introduces a section that follows it
    FAR = auto()  # it only cites the section


@dataclass(frozen=True, eq=False, slots=True)
class Gate:
    """`stated` are the words that name the target. It is `direct` where complying is its verb."""

    sentence: Sentence
    target: str
    reach: Reach
    place: int
    stated: range = range(0)
    direct: bool = True

    @property
    def opens(self) -> bool:
        """Whether it stands under a heading such as "General" or "Scope"."""
        return any(
            heading_words(h).has(HEADINGS["scoping"]) for h in self.sentence.source.headings[-1:]
        )

    def speaks_of(self, draft: Draft) -> bool:
        subject = self.sentence.outline.statement_at(self.place).subject
        return self.sentence.words.has(KIND_WORDS[draft.subject_kind].nouns, subject[:5])


def find_gates(code: Code) -> dict[str, list[Gate]]:
    gates = defaultdict(list)
    for index, sentence in code.sentences.items():
        provision = code.document.provisions[index]
        if provision.standing is not Standing.NOTE:
            for gate in (
                *_applying(code, provision, sentence),
                *_complying(code, provision, sentence),
            ):
                gates[gate.target].append(gate)
    return dict(gates)


def _applying(code: Code, provision: Provision, sentence: Sentence) -> Iterator[Gate]:
    """ "This section applies to external doors". Each item under such a lead-in is one way in."""
    if provision.index in code.survey.items:
        return
    speaker = sentence
    if (
        sentence.lead_in
        and provision.lead_in is not None
        and not sentence.words.has(FORCE["applying"])
    ):
        speaker, provision = sentence.lead_in, code.document.provisions[provision.lead_in]
    words = speaker.words
    for verb in words.find(FORCE["applying"])[:1]:
        start = speaker.outline.statement_at(verb.start).subject.start
        subject = range(start if start < verb.start else 0, verb.start)
        # "Also applies" and "only sections 2 to 4 apply to houses" take nothing from a section.
        adds = words.says(range(verb.stop), "also") or words.at(subject.start) == "only"
        is_division = (
            words.has(FORCE["division"], subject[:3]) or words.at(subject.start)[:1].isdigit()
        )
        is_division = is_division or confines_rule_before(words)
        if (
            adds
            or not is_division
            or len(subject) > _LONGEST_NAME
            or words.has(FORCE["waiving"] | JOINTS["negating"], range(verb.stop))
        ):
            return
        stated = range(subject.start, verb.start + 1) if speaker is sentence else range(0)
        for target in code.meant_by(provision, subject) or [provision.section]:
            if target != EVERYWHERE or words.at(verb.start).startswith("appl"):
                yield Gate(sentence, target, Reach.OWN, verb.start if stated else 0, stated)


def _complying(code: Code, provision: Provision, sentence: Sentence) -> Iterator[Gate]:
    """ "Stairs in a means of egress shall comply with 504", and any demand that cites a table."""
    words = sentence.words
    for statement in sentence.outline.statements:
        cited = code.cited_in(provision, statement.span)
        targets = [number for number in cited if number not in code.sections]
        verb = _complying_verb(sentence, statement)
        if verb and not is_relaxing(sentence, statement) and "following" not in words.stems:
            targets += code.meant_by(provision, range(verb.stop, statement.span.stop))
        start = statement.predicate.start
        direct = verb is not None and verb.start <= start + 3 and not words.is_imperative(start)
        for target in dict.fromkeys(targets):
            yield Gate(
                sentence, target, _reach(code, provision, target, direct), start, direct=direct
            )


def _complying_verb(sentence: Sentence, statement: Statement) -> range | None:
    for verb in sentence.words.find(FORCE["complying"], statement.predicate):
        aside = sentence.outline.aside_at(verb.start)
        relative = sentence.words.has(
            JOINTS["relative"] | JOINTS["negating"], range(statement.predicate.start, verb.start)
        )
        if (
            statement.verb is not None
            and not relative
            and (aside is None or aside.span.start == verb.start)
        ):
            return verb
    return None


def _reach(code: Code, provision: Provision, target: str, direct: bool) -> Reach:
    sections, home = code.sections, provision.section
    if target == EVERYWHERE or target not in sections or target in sections.lineage(home):
        return Reach.OWN
    leads_on = (
        sections.parent(target) == sections.parent(home)
        and sections.next_beside(home) in provision.references
    )
    return Reach.BESIDE if home in sections.lineage(target) or (direct and leads_on) else Reach.FAR
