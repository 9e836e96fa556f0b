"""Small buildings and rulebooks, written in a line or two."""

from clausecheck.reasoning.elements import Building, Element, Reading
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Answer, Facts
from clausecheck.reasoning.language.parsing import parse_clause, parse_definition
from clausecheck.reasoning.rules import Defined, LedgerEntry, Rule, Rulebook, Source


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
    """Clauses and definitions in the notation, each in a section of its own number."""
    rules, definitions = [], []
    for number, clause in enumerate(clauses, 1):
        source = Source(section or str(number), clause)
        if clause.startswith("define"):
            definitions.append(Defined(parse_definition(clause), source))
        else:
            rules.append(Rule(f"{source.section}#{number}", parse_clause(clause), source, **fields))
    ledger = tuple(LedgerEntry(rule.source, (rule.id,)) for rule in rules)
    return Rulebook(name, rules=tuple(rules), ledger=ledger, definitions=tuple(definitions))


def answers(truths, **fields):
    return Facts({phrase: Answer(truth) for phrase, truth in truths.items()}, **fields)


def outcomes(clause, *elements, facts=None, given=()):
    """`given` are the definitions that the clause goes by."""
    findings = assess([rulebook(clause, *given)], building(*elements), facts or Facts()).findings
    return {finding.element.guid: finding.outcome for finding in findings}
