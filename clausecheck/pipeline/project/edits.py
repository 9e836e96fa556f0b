"""Apply a project file's corrections and choice of sections to rulebooks, and its decisions."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from clausecheck.pipeline.project.file import Correction, Decision, ProjectError
from clausecheck.reasoning.findings import Finding, Outcome
from clausecheck.reasoning.rules import LedgerEntry, Rule, Rulebook, Source


def corrected(rulebooks: Sequence[Rulebook], corrections: Sequence[Correction]) -> list[Rulebook]:
    books = list(rulebooks)
    for correction in corrections:
        if correction.code and all(book.name != correction.code for book in books):
            continue  # for another edition
        places = [place for place, book in enumerate(books) if _concerns(correction, book)]
        if len(places) != 1:
            fault = "is in several codes; add `code`" if places else "is in none of the codes"
            raise ProjectError(f'correction: "{correction.rule or correction.section}" {fault}')
        books[places[0]] = _applied(correction, books[places[0]])
    return books


def limited_to(rulebooks: Sequence[Rulebook], sections: Sequence[str]) -> list[Rulebook]:
    """A section covers its subsections and, by number, its tables."""
    if not sections:
        return list(rulebooks)
    printed = {entry.source.section for book in rulebooks for entry in book.ledger}
    for section in sections:
        if not any(_covers(section, number) for number in printed):
            raise ProjectError(f'sections: no code has a requirement in "{section}"')
    kept = {number for number in printed if any(_covers(s, number) for s in sections)}
    return [keeping(book, kept) for book in rulebooks]


def keeping(book: Rulebook, sections: Container[str]) -> Rulebook:
    return replace(
        book,
        rules=tuple(rule for rule in book.rules if rule.source.section in sections),
        limits=tuple(limit for limit in book.limits if limit.source.section in sections),
        ledger=tuple(entry for entry in book.ledger if entry.source.section in sections),
    )


def decided(findings: Sequence[Finding], decisions: Sequence[Decision]) -> tuple[Finding, ...]:
    """A decision lapses when the reading or the rule is no longer the one decided on."""
    current = {(decision.finding, decision.fingerprint): decision.why for decision in decisions}
    earlier = {decision.finding: decision.why for decision in decisions}

    def with_decision(finding: Finding) -> Finding:
        if finding.id not in earlier or finding.outcome is Outcome.PASS:
            return finding
        why = current.get((finding.id, finding.fingerprint))
        return replace(finding, accepted=why, lapsed=None if why else earlier[finding.id])

    return tuple(map(with_decision, findings))


def _covers(section: str, number: str) -> bool:
    pattern = rf"(?:[a-z]+ )?{re.escape(section)}(?!\d)"
    return bool(re.match(pattern, number, re.IGNORECASE))


def _concerns(correction: Correction, book: Rulebook) -> bool:
    if correction.code not in (None, book.name):
        return False
    if correction.rule:
        return any(rule.id == correction.rule for rule in book.rules)
    return any(entry.source.section == correction.section for entry in book.ledger)


def _applied(correction: Correction, book: Rulebook) -> Rulebook:
    if correction.clause is None:
        reason = f"dropped by the project file: {correction.why}"
        return replace(
            book,
            rules=tuple(rule for rule in book.rules if rule.id != correction.rule),
            ledger=tuple(_without(entry, correction.rule, reason) for entry in book.ledger),
        )
    if correction.rule:
        rules = (
            replace(rule, clause=correction.clause) if rule.id == correction.rule else rule
            for rule in book.rules
        )
        return replace(book, rules=tuple(rules))
    section = str(correction.section)
    added = sum(rule.id.startswith(f"{section}#own") for rule in book.rules)
    source = Source(section, f"Added by the project file: {correction.why}")
    rule = Rule(f"{section}#own{added + 1}", correction.clause, source)
    entry = LedgerEntry(source, (rule.id,))
    return replace(book, rules=(*book.rules, rule), ledger=(*book.ledger, entry))


def _without(entry: LedgerEntry, rule: str | None, reason: str) -> LedgerEntry:
    if rule not in entry.rules:
        return entry
    rest = tuple(other for other in entry.rules if other != rule)
    return replace(entry, rules=rest, reason="; ".join(filter(None, (entry.reason, reason))))
