"""The report as one self-contained page. Its scripts draw the long lists from embedded data."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup
from pydantic_core import to_json

from clausecheck.pipeline.project.template import answer_line
from clausecheck.pipeline.reports.changes import changes_of, how_it_ended
from clausecheck.pipeline.reports.content import Report, today
from clausecheck.pipeline.reports.page.drawing_data import drawing_data
from clausecheck.pipeline.reports.page.finding_data import finding_data
from clausecheck.pipeline.reports.page.rule_data import rule_data
from clausecheck.pipeline.reports.templating import render_page
from clausecheck.reasoning.concepts.senses import kind_term, term_key
from clausecheck.reasoning.findings import Assessment
from clausecheck.reasoning.language.clauses import Limit, Term, walk
from clausecheck.reasoning.rules import Rule


class _Fact(NamedTuple):
    """`sections` are those whose rules use the fact, and `bearing` counts what those rules gave."""

    subject: str
    answer: str
    why: str
    sections: list[str]
    bearing: Counter[str]


def render(report: Report) -> bytes:
    assessment = report.assessment
    elements = assessment.building.elements.values()
    data = {
        **rule_data(report),
        **drawing_data(report),
        **finding_data(report),
        "questions": [
            (question.phrase, answer_line(question), question.sections, question.kinds)
            for question in assessment.questions
        ],
    }
    return render_page(
        "report/report.html",
        assessment=assessment,
        unread=report.unread,
        counts=assessment.counts,
        building_name=next((e.name for e in elements if "building" in e.kinds), ""),
        date=today(),
        facts=list(_facts(assessment)),
        accepted=Counter(f.outcome.value for f in assessment.findings if f.accepted),
        lapsed=sum(bool(finding.lapsed) for finding in assessment.findings),
        changes=changes_of(assessment),
        how_it_ended=how_it_ended,
        # Inside a script only "<" is special, and JSON can spell it otherwise.
        data=Markup(to_json(data).decode().replace("<", "\\u003c")),
    )


def _facts(assessment: Assessment) -> Iterator[_Fact]:
    if not assessment.facts:
        return
    found = Counter((f.code, f.rule.id, f.outcome.value) for f in assessment.findings)
    results = {(code, rule): Counter[str]() for code, rule, _ in found}
    for (code, rule_id, outcome), number in found.items():
        results[code, rule_id][outcome] = number
    rules = [(book.name, r, _subjects(r)) for book in assessment.rulebooks for r in book.rules]
    for subject, answer, why in assessment.facts:
        users = [(code, rule) for code, rule, subjects in rules if term_key(subject) in subjects]
        bearing: Counter[str] = Counter()
        for code, rule in users:
            bearing.update(results.get((code, rule.id), {}))
            bearing["not_applicable"] += assessment.not_applicable.get((code, rule.id), 0)
        sections = list(dict.fromkeys(rule.source.section for _, rule in users))
        yield _Fact(subject, answer, why, sections, bearing)


def _subjects(rule: Rule) -> set[str]:
    """The keys of whatever a project file could say that bears on the rule."""
    nodes = list(walk(rule.clause))
    names = [rule.source.section, f"rule {rule.id}", kind_term(rule.clause.kind)]
    names += [node.phrase for node in nodes if isinstance(node, Term)]
    names += [node.measure for node in nodes if isinstance(node, Limit)]
    return set(map(term_key, names))
