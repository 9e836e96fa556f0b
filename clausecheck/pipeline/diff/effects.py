"""The findings on one building that a new edition changes."""

from collections.abc import Sequence
from dataclasses import dataclass

from clausecheck.pipeline.diff.changes import Change
from clausecheck.reasoning.findings import Assessment, Finding, Outcome


@dataclass(frozen=True, slots=True)
class Effect:
    """None stands for no finding: the edition has no such rule, or it does not apply."""

    old: Finding | None
    new: Finding | None


def effects(changes: Sequence[Change], old: Assessment, new: Assessment) -> list[Effect]:
    """The worst new outcomes come first."""
    before, after = _by_rule(old), _by_rule(new)
    pairs = [
        tuple(demand.rule.id if demand and demand.rule else "" for demand in (c.old, c.new))
        for c in changes
    ]
    # A table's row that gains a limit is still the same rule.
    matched = [pair for pair in pairs if all(pair)]
    olds, news = {pair[0] for pair in matched}, {pair[1] for pair in matched}
    rule_pairs = [*matched, *((r, "") for r in before if r not in olds)]
    rule_pairs += [("", rule) for rule in after if rule not in news]
    found: dict[tuple[str, str], Effect] = {}
    for old_rule, new_rule in rule_pairs:
        was, now = before.get(old_rule, {}), after.get(new_rule, {})
        for guid in was | now:
            a, b = was.get(guid), now.get(guid)
            if (a and a.outcome) != (b and b.outcome):
                found[a.id if a else "", b.id if b else ""] = Effect(a, b)
    return sorted(found.values(), key=lambda effect: (_rank(effect.new), _rank(effect.old)))


def _by_rule(assessment: Assessment) -> dict[str, dict[str, Finding]]:
    findings: dict[str, dict[str, Finding]] = {}
    for finding in assessment.findings:
        for rule in (finding.rule.id, *finding.also_breaks):
            findings.setdefault(rule, {})[finding.element.guid] = finding
    return findings


def _rank(finding: Finding | None) -> int:
    return list(Outcome).index(finding.outcome) if finding else len(Outcome)
