"""Checking: a pure function from rules, readings and facts to findings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from clausecheck.reasoning import truth
from clausecheck.reasoning.clauses import Clause, Node, Term, all_of, conjuncts, walk
from clausecheck.reasoning.elements import Building, Element
from clausecheck.reasoning.evidence import Evidence
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.findings import Assessment, Finding, Outcome
from clausecheck.reasoning.judge import Judge, Stance
from clausecheck.reasoning.notation import format_clause, format_node
from clausecheck.reasoning.questions import rank_questions
from clausecheck.reasoning.rules import Rule, Rulebook
from clausecheck.reasoning.truth import NO, YES, Judgement, Truth
from clausecheck.reasoning.vocabulary import term_key


@dataclass(frozen=True, slots=True)
class _Result:
    finding: Finding
    broken: bool


def assess(rulebooks: Sequence[Rulebook], building: Building, facts: Facts) -> Assessment:
    evidence = Evidence(building, facts)
    findings: list[Finding] = []
    not_applicable: Counter[tuple[str, str]] = Counter()
    for rulebook in rulebooks:
        for rules in _alternatives(rulebook):
            chosen = _chosen(rules, facts)
            for element in evidence.of_kind(rules[0].clause.kind):
                results = []
                for rule in rules:
                    result = rule.id in chosen and _check(rulebook.name, rule, element, evidence)
                    if result:
                        results.append(result)
                    else:
                        not_applicable[rulebook.name, rule.id] += 1
                findings.extend(_reconciled(results, rules, evidence))
    return Assessment(
        building, tuple(rulebooks), tuple(findings), dict(not_applicable), rank_questions(findings)
    )


def _alternatives(rulebook: Rulebook) -> Iterator[list[Rule]]:
    """The rules in groups of alternatives; most groups hold one."""
    groups = defaultdict(list)
    for rule in rulebook.rules:
        groups[rule.alternatives or (rule.id,), rule.clause.kind].append(rule)
    return iter(groups.values())


def _chosen(rules: list[Rule], facts: Facts) -> set[str]:
    """The ids of the alternatives that the user's choice of a row leaves standing."""
    choice = facts.choices.get(rules[0].source.section)
    naming = {
        rule.id
        for rule in rules
        for node in walk(rule.clause.condition)
        if isinstance(node, Term) and term_key(node.phrase) == choice
    }
    return naming or {rule.id for rule in rules}


def _applies(clause: Clause, element: Element, evidence: Evidence) -> Judgement:
    def judge(node: Node) -> Judgement:
        return Judge(evidence).judge(node, element, clause.kind, Stance.CONDITION)

    return truth.conjunction(
        (
            evidence.is_kind(element, clause.kind),
            judge(clause.condition) if clause.condition else YES,
            truth.negation(judge(clause.exception)) if clause.exception else YES,
        )
    )


def _check(code: str, rule: Rule, element: Element, evidence: Evidence) -> _Result | None:
    applies = _applies(rule.clause, element, evidence)
    if applies == NO:
        return None
    judge = Judge(evidence)
    met = judge.judge(rule.clause.requirement, element, rule.clause.kind, Stance.REQUIRED)
    outcome = {
        Truth.TRUE: Outcome.PASS,
        Truth.OPEN: Outcome.UNKNOWN,
        Truth.ON_THE_LIMIT: Outcome.REVIEW,
        Truth.FALSE: Outcome.FAIL if applies == YES else Outcome.REVIEW,
    }[met.truth]
    finding = Finding(
        id=_digest(code, rule.id, element.guid),
        code=code,
        rule=rule,
        element=element,
        outcome=outcome,
        comparisons=tuple(judge.comparisons),
        open_terms=applies.waiting,
        missing=met.waiting if outcome is Outcome.UNKNOWN else (),
        note="Exactly at a strict limit." if met.truth is Truth.ON_THE_LIMIT else "",
        fingerprint=_fingerprint(rule.clause, judge) if outcome is not Outcome.PASS else "",
    )
    return _Result(finding, broken=met == NO)


def _reconciled(results: list[_Result], rules: list[Rule], evidence: Evidence) -> list[Finding]:
    """One finding for an element that breaks every alternative that may apply to it."""
    findings = [result.finding for result in results]
    if len(rules) == 1 or not results:
        return findings
    if not all(result.broken and result.finding.outcome is Outcome.REVIEW for result in results):
        return findings
    first = findings[0]
    exhaustive = first.rule.exhaustive or first.rule.source.section in evidence.facts.exhaustive
    shared = _shared_condition(rules)
    certain = exhaustive and all(
        _applies(replace(finding.rule.clause, condition=shared), first.element, evidence) == YES
        for finding in findings
    )
    if len(findings) == 1 and not certain:
        return findings
    cases = "; ".join(format_node(c) for f in findings if (c := f.rule.clause.condition))
    coverage = "They cover every case." if certain else "It fails if one of them applies."
    merged = replace(
        first,
        outcome=Outcome.FAIL if certain else Outcome.REVIEW,
        comparisons=tuple(c for finding in findings for c in finding.comparisons),
        open_terms=()
        if certain
        else tuple(dict.fromkeys(t for f in findings for t in f.open_terms)),
        also_breaks=tuple(finding.rule.id for finding in findings[1:]),
        note=f"Breaks every alternative: {cases}. {coverage}",
        fingerprint=_digest(*(finding.fingerprint for finding in findings)),
    )
    return [merged]


def _shared_condition(rules: list[Rule]) -> Node | None:
    """What every alternative asks: the scope of the whole table."""
    parts = [conjuncts(rule.clause.condition) for rule in rules]
    return all_of(part for part in parts[0] if all(part in others for others in parts))


def _fingerprint(clause: Clause, judge: Judge) -> str:
    # Rounded, so that a re-export with other floating-point noise keeps its decisions.
    ends = (
        "" if end is None else f"{end:.4f}"
        for comparison in judge.comparisons
        for reading in comparison.readings
        for end in (comparison.bound, reading.low, reading.high)
    )
    return _digest(_printed(clause), *ends)


_printed = lru_cache(maxsize=256)(format_clause)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]
