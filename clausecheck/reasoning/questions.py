"""The open terms of a check, in the order worth answering."""

from collections import defaultdict
from collections.abc import Iterable

from clausecheck.reasoning.findings import Finding, Outcome, Question
from clausecheck.reasoning.measures import MEASURES, RELATIONS, kind_of
from clausecheck.reasoning.vocabulary import term_key


def rank_questions(findings: Iterable[Finding]) -> tuple[Question, ...]:
    """Those that hold the most breaches open come first. A phrase may be a measure's id."""
    waiting: dict[str, dict[str, Finding]] = defaultdict(dict)
    phrases: dict[str, str] = {}
    for finding in findings:
        unmeasured = [name for name in finding.missing if name not in MEASURES]
        for name in (*finding.open_terms, *unmeasured):
            if name not in RELATIONS:
                phrases.setdefault(term_key(name), name)
                waiting[term_key(name)][finding.id] = finding
    questions = [_question(phrases[key], list(group.values())) for key, group in waiting.items()]
    return tuple(sorted(questions, key=lambda q: (-q.reviews, -q.others, q.phrase)))


def describe_missing(name: str) -> str:
    """A name from a finding's `missing` or `open_terms`, in plain words."""
    if name in MEASURES:
        return f"the {kind_of(name)}'s {MEASURES[name].label}"
    if name in RELATIONS:
        kind, other = RELATIONS[name]
        return f"which {other} elements belong to the {kind}"
    return f"whether “{name}” holds"


def _question(phrase: str, findings: list[Finding]) -> Question:
    reviews = sum(finding.outcome is Outcome.REVIEW for finding in findings)
    return Question(
        phrase,
        kinds=tuple(dict.fromkeys(finding.rule.clause.kind for finding in findings)),
        sections=tuple(dict.fromkeys(finding.rule.source.section for finding in findings)),
        reviews=reviews,
        others=len(findings) - reviews,
    )
