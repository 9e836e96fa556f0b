"""How likely each `review` is to be a breach. This orders the reviews, and changes no outcome."""

from dataclasses import replace

from clausecheck.reasoning.evaluation.assessment import judge_for
from clausecheck.reasoning.evaluation.evidence import Evidence
from clausecheck.reasoning.evaluation.judge import Judge
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.findings import Assessment, Finding, Outcome, Prospect
from clausecheck.reasoning.rules import Rule


def with_prospects(assessment: Assessment, facts: Facts) -> tuple[Finding, ...]:
    """Each review is judged again for an ordinary building of the use that the model suggests."""
    proposed = tuple(topic.proposed for topic in assessment.topics if topic.proposed)
    ordinary = replace(facts, assume="ordinary", description=facts.description or proposed)
    evidence, books = Evidence(assessment.building, ordinary), assessment.rulebooks
    judges = {book.name: judge_for(book, books, evidence) for book in books}
    rules = {(book.name, rule.id): rule for book in books for rule in book.rules}

    def with_prospect(finding: Finding) -> Finding:
        if finding.outcome is not Outcome.REVIEW:
            return finding
        broken = (finding.rule, *(rules[finding.code, other] for other in finding.also_breaks))
        prospects = (_prospect(rule, finding, judges[finding.code]) for rule in broken)
        return replace(finding, prospect=min(prospects))

    return tuple(map(with_prospect, assessment.findings))


def _prospect(rule: Rule, finding: Finding, judge: Judge) -> Prospect:
    applies = judge.applies(rule.clause, finding.element)
    if applies.fails:
        return Prospect.UNLIKELY
    met, _ = judge.requirement(rule.clause.requirement, finding.element, rule.clause.kind)
    if met.holds:
        return Prospect.UNLIKELY
    return Prospect.LIKELY if applies.holds and met.fails and not rule.doubt else Prospect.POSSIBLE
