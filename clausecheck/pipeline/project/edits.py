"""Apply a project file's corrections and choice of sections to rulebooks, and its decisions."""

import json
import logging
import re
from collections.abc import Container, Sequence
from dataclasses import replace

from clausecheck.pipeline.project.file import Correction, Decision, ProjectError
from clausecheck.reasoning.findings import Finding, Outcome
from clausecheck.reasoning.language.clauses import Clause, Limit, walk
from clausecheck.reasoning.language.printing import format_clause
from clausecheck.reasoning.rules import LedgerEntry, Rule, Rulebook, Source

_log = logging.getLogger(__name__)


def corrected(rulebooks: Sequence[Rulebook], corrections: Sequence[Correction]) -> list[Rulebook]:
    books = list(rulebooks)
    for correction in corrections:
        if not correction.is_for([book.name for book in books]):
            continue  # for another edition
        try:
            place = _place_of(correction, books)
            books[place] = _applied(_aimed(correction, books[place]), books[place])
        except ProjectError as error:
            raise ProjectError(": ".join(filter(None, (correction.library, str(error))))) from None
    return books


def _place_of(correction: Correction, books: Sequence[Rulebook]) -> int:
    places = [place for place, book in enumerate(books) if _concerns(correction, book)]
    if len(places) != 1:
        fault = "is in several codes; add `code`" if places else "is in none of the codes"
        raise ProjectError(f'correction: "{correction.rule or correction.section}" {fault}')
    return places[0]


def limited_to(
    rulebooks: Sequence[Rulebook], sections: Sequence[str], *, every_one: bool = True
) -> list[Rulebook]:
    """A section covers its subsections and, by number, its tables.

    `every_one` of them, or else at least one, must hold a requirement.
    """
    if not sections:
        return list(rulebooks)
    printed = {entry.source.section for book in rulebooks for entry in book.ledger}
    empty = [s for s in sections if not any(_covers(s, number) for number in printed)]
    if empty and (every_one or len(empty) == len(sections)):
        raise ProjectError(f'sections: no code has a requirement in "{empty[0]}"')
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
        section = correction.rule.rpartition("#")[0]
        return any(rule.id.rpartition("#")[0] == section for rule in book.rules)
    return any(entry.source.section == correction.section for entry in book.ledger)


def _aimed(correction: Correction, book: Rulebook) -> Correction:
    """Ids can move between releases and editions, so a correction must fit the rule that it names.

    One that fits exactly one other rule of the section goes to that. The user is told of that, and
    of one that would fit several.
    """
    if not correction.rule:
        return correction
    section = correction.rule.rpartition("#")[0]
    nearby = [rule for rule in book.rules if rule.id.rpartition("#")[0] == section]
    named = next((rule for rule in nearby if rule.id == correction.rule), None)
    fitting = [rule for rule in nearby if _fits(correction, rule.clause)]
    if named and (named in fitting or not (fitting or correction.was)):
        if fitting != [named] and not correction.was:
            _log.warning(
                'correction: "%s" falls on this rule; if that is right, add was = %s',
                named.id,
                json.dumps(format_clause(named.clause), ensure_ascii=False),
            )
        return correction
    if len(fitting) != 1 or not (correction.clause or correction.was):
        choices = "; ".join(
            f"{rule.id}: {format_clause(rule.clause)}" for rule in fitting or nearby
        )
        raise ProjectError(
            f'correction: "{correction.rule}" is not that rule now; name one of {choices}'
        )
    _log.warning('correction: "%s" is now "%s"', correction.rule, fitting[0].id)
    return correction.model_copy(update={"rule": fitting[0].id})


def _fits(correction: Correction, clause: Clause) -> bool:
    if correction.was:
        return format_clause(correction.was) == format_clause(clause)
    return not correction.clause or bool(_bounded(clause) & _bounded(correction.clause))


def _bounded(clause: Clause) -> set[str]:
    limits = (node for node in walk(clause.requirement) if isinstance(node, Limit))
    return {limit.measure for limit in limits} or {clause.kind}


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
            replace(rule, clause=correction.clause, doubt="", code_says="")
            if rule.id == correction.rule
            else rule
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
