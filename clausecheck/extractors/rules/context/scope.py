"""Scope from outside a rule's sentence: headings, scope sentences and chains of references."""

from dataclasses import replace
from typing import Literal

from clausecheck.extractors.rules.conditions.headings import heading_condition
from clausecheck.extractors.rules.conditions.qualifiers import Narrowing, Qualifiers
from clausecheck.extractors.rules.conditions.simplify import conjuncts, terms_of
from clausecheck.extractors.rules.conditions.terms import either
from clausecheck.extractors.rules.context.code import EVERYWHERE, Code
from clausecheck.extractors.rules.context.gates import Gate, Reach, find_gates
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import HEADINGS, JOINTS, KIND_WORDS, PLAIN
from clausecheck.extractors.rules.syntax.words import Words, heading_words
from clausecheck.reasoning.language.clauses import Node, Not, Term, all_of, any_of
from clausecheck.reasoning.rules import ScopeLink

_MOST_TERMS = 5
"""A scope that takes more terms than this is asked as one question."""
_MOST_TERMS_OF_CODE = 2
_LONGEST_CHAIN = 3


def apply_scope(code: Code) -> None:
    chains = _Chains(code)
    for section in chains.gates:
        for draft in code.under(section):
            chains.narrow(draft, section)
    for draft in code.drafts:
        for heading in draft.sentence.source.headings:
            if (draft, heading) not in chains.superseded:
                title = heading == code.document.title
                link = ScopeLink("heading", draft.sentence.source.section, heading)
                draft.narrow(
                    heading_condition(heading, draft.subject_kind, draft.measure, title), link
                )


class _Chains:
    """A rule applies where any of its section's gates lets it."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.gates = find_gates(code)
        self.superseded: set[tuple[Draft, str]] = set()

        self._titles = {
            h.number: h.text for p in code.document.provisions for h in p.headings if h.number
        }
        self._ways: dict[tuple[Gate, str, str | None], Node | None] = {}

    def narrow(self, draft: Draft, section: str) -> None:
        chosen = own = self._reaching(section, Reach.OWN, draft)
        condition = self._any_way_in(draft, section, own, {section})
        if condition is not None:
            self._supersede(draft, section, own)
        elif own and not self._is_scoped_above(section, below_top=True):
            chosen = self._reaching(section, Reach.FAR, draft)
            condition = self._cited(draft, section, chosen)
        elif not own and not self._is_scoped_above(section):
            chosen = self._reaching(section, Reach.BESIDE, draft)
            condition = self._introduced(draft, section, chosen)
        for gate in dict.fromkeys((*own, *chosen)):
            self._code.used[gate.sentence].append(draft)
        for gate in chosen:
            source = gate.sentence.source
            origin: Literal["scope", "reference"] = (
                "scope" if gate.reach is Reach.OWN else "reference"
            )
            draft.narrow(condition, ScopeLink(origin, source.section, source.text))

    def _supersede(self, draft: Draft, section: str, gates: list[Gate]) -> None:
        """A title or a caption gives way to the sentence that says what it is for.

        One that names a class of buildings does not.
        """
        inside = all(
            g.direct and section in self._code.sections.lineage(g.sentence.source.section)
            for g in gates
        )
        titles = [self._titles.get(section, "")] if inside else []
        captions = [h for h in draft.sentence.source.headings[-1:] if h.startswith(section)]
        for heading in (*titles, *captions):
            if not heading_words(heading).has(HEADINGS["class"]):
                self.superseded.add((draft, heading))

    def _cited(self, draft: Draft, section: str, gates: list[Gate]) -> Node | None:
        """A section that opens with a bare "stairs shall comply with it" waits to be cited."""
        ways = [
            self._any_way_in(draft, section, [g], {section}) for g in gates if g.speaks_of(draft)
        ]
        if not gates or None in ways:
            return None
        return ways[0] if len(gates) == len(ways) == 1 else Term(f"subject to {section}")

    def _introduced(self, draft: Draft, section: str, gates: list[Gate]) -> Node | None:
        condition = self._any_way_in(draft, section, gates, {section})
        if condition is None or not _stands_alone(draft) or any(gate.opens for gate in gates):
            return condition
        return any_of((condition, Term(f"otherwise subject to {section}")))

    def _reaching(self, section: str, reach: Reach, draft: Draft) -> list[Gate]:
        found = self.gates.get(section, ())
        return [g for g in found if g.reach is reach and g.sentence is not draft.sentence]

    def _is_scoped_above(self, section: str, below_top: bool = False) -> bool:
        """Then a sentence that cites the section only adds to what it covers."""
        above = self._code.sections.lineage(section)[1 : -1 if below_top else None][:1]
        return any(
            gate.reach is Reach.OWN for parent in above for gate in self.gates.get(parent, ())
        )

    def _any_way_in(
        self, draft: Draft, section: str, gates: list[Gate], seen: set[str]
    ) -> Node | None:
        if gates and len(seen) > _LONGEST_CHAIN:
            return Term(f"subject to {section}")
        ways = [all_of((self._way(g, draft), self._scope_of(g, draft, seen))) for g in gates]
        condition = either(ways)
        if section == EVERYWHERE and len(terms_of(condition)) > _MOST_TERMS_OF_CODE:
            return Term("within the scope of this code")
        return (
            Term(f"subject to {section}") if len(terms_of(condition)) > _MOST_TERMS else condition
        )

    def _way(self, gate: Gate, draft: Draft) -> Node | None:
        key = (gate, draft.subject_kind, draft.measure)
        if key not in self._ways:
            reader = Qualifiers(
                gate.sentence, self._code.bind, *key[1:], PLAIN["scope"], set(gate.stated)
            )
            found = reader.of(gate.place)
            if not gate.direct:
                # The rest of "shall have clearances that comply with ..." is a demand, not scope.
                found = replace(
                    found, limb=all_of(p for p in conjuncts(found.limb) if _names_place(p))
                )
            if gate.stated:
                # "In houses, this section applies only to halls" leaves other buildings in.
                found = Narrowing(
                    limb=either([Not(found.front), found.limb]) if found.front else found.limb
                )
            self._ways[key] = found.whole
        return self._ways[key]

    def _scope_of(self, gate: Gate, draft: Draft, seen: set[str]) -> Node | None:
        """A sentence that cites a section from elsewhere passes on its own scope."""
        source = gate.sentence.source
        headings = [h for h in source.headings if h not in draft.sentence.source.headings]
        if gate.stated or gate.target in self._code.sections.lineage(source.section):
            return None
        parts = [heading_condition(h, draft.subject_kind, draft.measure) for h in headings]
        for section in self._code.sections.lineage(source.section):
            # `seen` ends cycles of references.
            if section not in seen and draft not in self._code.under(section):
                above = [
                    g
                    for g in self.gates.get(section, ())
                    if g.reach is not Reach.FAR and g is not gate
                ]
                parts.append(self._any_way_in(draft, section, above, seen | {section}))
        return all_of(parts)


def _names_place(node: Node) -> bool:
    known = HEADINGS["class"] | KIND_WORDS["space"].types
    phrases = [Words.of(term.phrase) for term in terms_of(node)]
    return any(words.at(0) in JOINTS["placing"] and words.has(known) for words in phrases)


def _stands_alone(draft: Draft) -> bool:
    """ "Doors shall ..." may hold for all doors, whoever cites it; "the width shall" cannot."""
    words = draft.sentence.words
    subject = draft.sentence.outline.statement_at(draft.places[0]).subject
    nouns = words.find(KIND_WORDS[draft.subject_kind].plain, subject)
    return bool(nouns) and words.at(nouns[0].start - 1) not in ("the", "such", "these", "those")
