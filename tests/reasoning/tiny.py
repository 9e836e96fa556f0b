"""Small buildings and rulebooks, written in a line or two."""

from clausecheck.reasoning.concepts.senses import term_key
from clausecheck.reasoning.elements import Building, Element, Reading
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Answer, Facts
from clausecheck.reasoning.language.parsing import parse_clause
from clausecheck.reasoning.rules import LedgerEntry, Rule, Rulebook, Source


def reading(value):
    if isinstance(value, Reading):
        return value
    return Reading(*value) if isinstance(value, tuple) else Reading(value, value)


def element(guid, kind, readings=None, **fields):
    """A reading is a number or a (low, high) pair; a list holds several."""
    found = {
        f"{kind}.{name}": tuple(map(reading, value if isinstance(value, list) else [value]))
        for name, value in (readings or {}).items()
    }
    return Element(guid, "IfcProduct", **{"kinds": (kind,), "readings": found} | fields)


def building(*elements):
    return Building((), {e.guid: e for e in elements})


def rulebook(*clauses, name="code", section=None, **fields):
    rules = []
    for number, clause in enumerate(clauses, 1):
        source = Source(section or str(number), clause)
        rules.append(Rule(f"{source.section}#{number}", parse_clause(clause), source, **fields))
    ledger = tuple(LedgerEntry(rule.source, (rule.id,)) for rule in rules)
    return Rulebook(name, rules=tuple(rules), ledger=ledger)


def answers(truths, **fields):
    return Facts({term_key(phrase): Answer(truth) for phrase, truth in truths.items()}, **fields)


def outcomes(clause, *elements, facts=None):
    findings = assess([rulebook(clause)], building(*elements), facts or Facts()).findings
    return {finding.element.guid: finding.outcome for finding in findings}
