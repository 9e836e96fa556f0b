"""The open terms of a check, in the order worth answering."""

from collections import defaultdict
from collections.abc import Iterable, Set

from clausecheck.reasoning.concepts.senses import term_key
from clausecheck.reasoning.findings import Finding, Outcome, Question
from clausecheck.reasoning.measures import MEASURES, RELATIONS, kind_of

_NEARLY = 0.75


def rank_questions(findings: Iterable[Finding], shown: Set[str]) -> tuple[Question, ...]:
    """Those that hold the most breaches open come first. A phrase may be a measure's id.

    One that holds nearly the same findings as a better one goes to the back: once that is
    answered, it is often moot.
    """
    waiting: dict[str, dict[str, Finding]] = defaultdict(dict)
    phrases: dict[str, str] = {}
    for finding in findings:
        unmeasured = [name for name in finding.missing if name not in MEASURES]
        for name in (*finding.open_terms, *unmeasured):
            if name not in RELATIONS:
                phrases.setdefault(term_key(name), name)
                waiting[term_key(name)][finding.id] = finding
    questions = {
        key: _question(phrases[key], list(group.values()), key in shown)
        for key, group in waiting.items()
    }
    leading: list[str] = []
    echoes: list[str] = []
    worth = {key: (-q.reviews, -q.others, q.phrase.casefold()) for key, q in questions.items()}
    for key in sorted(questions, key=worth.__getitem__):
        is_echo = any(_nearly_same(waiting[key].keys(), waiting[other].keys()) for other in leading)
        (echoes if is_echo else leading).append(key)
    ranked = (questions[key] for key in (*leading, *echoes))
    return tuple(sorted(ranked, key=lambda question: not question.reviews))


def _nearly_same(one: Set[str], other: Set[str]) -> bool:
    enough = _NEARLY * max(len(one), len(other))
    return min(len(one), len(other)) >= enough and len(one & other) >= enough


def describe_missing(name: str) -> str:
    """A name from a finding's `missing` or `open_terms`, in plain words."""
    if name in MEASURES:
        return f"the {kind_of(name)}'s {MEASURES[name].label}"
    if name in RELATIONS:
        kind, other = RELATIONS[name]
        return f"which {other} elements belong to the {kind}"
    return f"whether “{name}” holds"


def _question(phrase: str, findings: list[Finding], partly_shown: bool) -> Question:
    reviews = sum(finding.outcome is Outcome.REVIEW for finding in findings)
    return Question(
        phrase,
        kinds=tuple(dict.fromkeys(finding.rule.clause.kind for finding in findings)),
        sections=tuple(dict.fromkeys(finding.rule.source.section for finding in findings)),
        reviews=reviews,
        others=len(findings) - reviews,
        partly_shown=partly_shown,
    )
