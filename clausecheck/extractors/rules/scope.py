"""Scope from outside a rule's sentence: headings, scope sentences and "shall comply with" chains."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.code import EVERYWHERE, Code
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.headings import heading_condition
from clausecheck.extractors.rules.lexicon import ANY_KIND, FORCE, KIND_WORDS, PLAIN
from clausecheck.extractors.rules.moods import is_relaxing
from clausecheck.extractors.rules.qualifiers import Qualifiers
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.reasoning.clauses import Node, Term, all_of, any_of
from clausecheck.reasoning.rules import ScopeLink

_MOST_OPTIONS = 3
"""More ways into a section than this are asked as one question."""


@dataclass(frozen=True, slots=True)
class _Gate:
    """A sentence that says what a section is for. `stated` are its words that name the section.

    Its `reach` is "own" where it stands in that section, "beside" where it introduces it, and
    "far" where it only cites it.
    """

    provision: Provision
    sentence: Sentence
    place: int
    stated: frozenset[int]
    reach: Literal["own", "beside", "far"]


def apply_scope(code: Code) -> None:
    for draft in code.drafts:
        for heading in draft.sentence.source.headings:
            title = heading == code.document.title
            link = ScopeLink("heading", draft.sentence.source.section, heading)
            draft.narrow(heading_condition(heading, draft.subject_kind, draft.measure, title), link)
    gates = _gates(code)
    for section, found in gates.items():
        for draft in code.under(section):
            _pass_gates(code, draft, section, found, gates)


def _gates(code: Code) -> dict[str, list[_Gate]]:
    gates = defaultdict(list)
    for index, sentence in code.sentences.items():
        provision = code.document.provisions[index]
        if (
            provision.standing is Standing.NOTE
            or (index in code.survey.items
            and _applies(code, provision, sentence))
        ):
            continue
        for section, gate in _applies(code, provision, sentence) or _complies(
            code, provision, sentence
        ):
            gates[section].append(gate)
    return gates


def _applies(code: Code, provision: Provision, sentence: Sentence) -> list[tuple[str, _Gate]]:
    """ "This section applies to external doors"; each item of such a lead-in is one way in."""
    speaker = (
        sentence.lead_in
        if sentence.lead_in and not sentence.words.has(FORCE["applying"])
        else sentence
    )
    words, statement = speaker.words, speaker.outline.statements[0]
    verbs = words.find(FORCE["applying"], statement.span)
    if (
        not verbs
        or words.has(FORCE["waiving"], range(verbs[0].stop))
        or speaker.outline.aside_at(verbs[0].start)
    ):
        return []
    subject = range(
        statement.subject.start if statement.subject.start < verbs[0].start else 0, verbs[0].start
    )
    origin = provision if speaker is sentence else code.document.provisions[provision.lead_in or 0]
    if (
        words.at(subject.start) == "only"
        or (words.has(ANY_KIND, subject)
        and not words.has(FORCE["division"], subject))
    ):
        return []
    place = (
        len(sentence.words.stems) - 1
        if speaker is not sentence
        else min(verbs[0].stop, len(words.stems) - 1)
    )
    stated = (
        frozenset(range(subject.start, verbs[0].start + 1)) if speaker is sentence else frozenset()
    )
    return [
        (section, _Gate(provision, sentence, place, stated, "own"))
        for section in code.meant_by(origin, subject)
    ]


def _complies(code: Code, provision: Provision, sentence: Sentence) -> list[tuple[str, _Gate]]:
    """ "Stairs in a means of egress shall comply with 504", and any sentence that cites a table."""
    words, outline = sentence.words, sentence.outline
    tables = [number for number in provision.references if number not in code.sections]
    found = []
    for statement in outline.statements:
        relaxing = is_relaxing(sentence, statement)
        verbs = [
            v
            for v in words.find(FORCE["complying"], statement.predicate)
            if not outline.aside_at(v.start) or words.at(v.start) == "in"
        ]
        place = verbs[0].start if verbs else statement.predicate.start
        cited = (
            code.meant_by(provision, range(verbs[0].stop, statement.span.stop))
            if verbs and not relaxing
            else []
        )
        if "following" in words.stems[place:]:
            cited = []
        for section in dict.fromkeys((*cited, *tables)):
            if (
                len(outline.statements) == 1
                or section in words.printed(statement.span)
                or not provision.references
            ):
                found.append(
                    (
                        section,
                        _Gate(
                            provision,
                            sentence,
                            place,
                            frozenset(),
                            _reach(code, provision, section),
                        ),
                    )
                )
    return found


def _reach(code: Code, provision: Provision, section: str) -> Literal["own", "beside", "far"]:
    if (
        section == EVERYWHERE
        or section in code.sections.lineage(provision.section)
        or section not in code.sections
    ):
        return "own"
    if provision.section in code.sections.lineage(section) or code.sections.follows_beside(
        section, provision.section
    ):
        return "beside"
    return "far"


def _pass_gates(
    code: Code, draft: Draft, section: str, found: list[_Gate], gates: dict[str, list[_Gate]]
) -> None:
    """The draft applies where any of the nearest gates lets it."""
    found = [gate for gate in found if gate.sentence is not draft.sentence]
    own = [gate for gate in found if gate.reach == "own"]
    condition = _any_way_in(code, draft, section, own, gates, {section})
    chosen = own
    if condition is None and section in code.sections:
        # A section that opens with a bare "stairs shall comply with this section" waits to be cited.
        chosen = [
            gate
            for gate in found
            if gate.reach == ("far" if own else "beside") and _speaks_of(gate, draft)
        ]
        condition = _any_way_in(code, draft, section, chosen, gates, {section})
        if condition is not None and not own and _stands_alone(draft):
            condition = any_of((condition, Term(f"otherwise subject to {section}")))
    for gate in dict.fromkeys((*own, *chosen)):
        code.used[gate.sentence].append(draft)
    for gate in chosen:
        origin: Literal["scope", "reference"] = "scope" if gate.reach == "own" else "reference"
        draft.narrow(condition, ScopeLink(origin, gate.provision.section, gate.provision.text))


def _speaks_of(gate: _Gate, draft: Draft) -> bool:
    nouns = KIND_WORDS[draft.subject_kind].nouns
    return gate.reach != "far" or gate.sentence.words.has(nouns)


def _stands_alone(draft: Draft) -> bool:
    """ "Doors shall ..." may hold for all doors, whoever else cites it; "the width shall" cannot."""
    words = draft.sentence.words
    subject = draft.sentence.outline.statement_at(draft.places[0]).subject
    nouns = words.find(KIND_WORDS[draft.subject_kind].plain, subject)
    return bool(nouns) and words.at(nouns[0].start - 1) not in ("the", "such", "these", "those")


def _any_way_in(
    code: Code,
    draft: Draft,
    section: str,
    found: list[_Gate],
    gates: dict[str, list[_Gate]],
    seen: set[str],
) -> Node | None:
    ways = []
    for gate in found:
        qualifiers = Qualifiers(
            gate.sentence,
            code.bind,
            draft.subject_kind,
            draft.measure,
            PLAIN["scope"],
            set(gate.stated),
        )
        way = all_of(
            (qualifiers.of(gate.place).whole, _scope_of_gate(code, draft, gate, gates, seen))
        )
        if way is None:
            return None
        ways.append(way)
    if len(set(ways)) > _MOST_OPTIONS:
        return Term(f"subject to {'this code' if section == EVERYWHERE else section}")
    return any_of(ways)


def _scope_of_gate(
    code: Code, draft: Draft, gate: _Gate, gates: dict[str, list[_Gate]], seen: set[str]
) -> Node | None:
    """A sentence that cites a section from elsewhere passes on its own scope. `seen` ends cycles."""
    shared = draft.sentence.source.headings
    parts = [
        heading_condition(h, draft.subject_kind, draft.measure)
        for h in gate.sentence.source.headings
        if h not in shared
    ]
    for section in code.sections.lineage(gate.provision.section):
        if section not in seen and draft not in code.under(section):
            above = [
                g
                for g in gates.get(section, ())
                if g.reach != "far" and g.sentence is not gate.sentence
            ]
            parts.append(_any_way_in(code, draft, section, above, gates, seen | {section}))
    return all_of(parts)
