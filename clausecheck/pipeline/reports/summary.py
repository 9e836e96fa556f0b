"""The few lines that the terminal gets."""

from collections.abc import Iterator

from clausecheck.pipeline.reports.causes import Cause
from clausecheck.pipeline.reports.changes import changes_of
from clausecheck.pipeline.reports.content import Report
from clausecheck.pipeline.reports.phrases import counted
from clausecheck.reasoning.findings import Assessment

_CAUSES_SHOWN = 8


def summary(assessment: Assessment) -> str:
    lines = [*_breaches(Report(assessment)), count_line(assessment), *_remarks(assessment)]
    # A name in a model may hold line breaks, or codes that a terminal would obey.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def count_line(assessment: Assessment) -> str:
    return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in assessment.counts.items())


def _breaches(report: Report) -> Iterator[str]:
    causes = [cause for cause in report.breaches if not cause.first.accepted]
    shown = causes[:_CAUSES_SHOWN]
    width = max((len(cause.first.rule.source.section) for cause in shown), default=0)
    for cause in shown:
        section = cause.first.rule.source.section
        yield f"{cause.first.outcome:<6}  {section:<{width}}  {cause.title}  [{_extent(cause)}]"
    if len(causes) > len(shown):
        yield f"and {counted(len(causes) - len(shown), 'more cause')}"
    if shown:
        yield ""


def _extent(cause: Cause) -> str:
    check = cause.entries[0].account.governing
    if not check or not check.reading:
        return cause.extent
    return f"{cause.extent}, {'worst ' if len(cause.entries) > 1 else ''}{check.reading}"


def _remarks(assessment: Assessment) -> Iterator[str]:
    if why := assessment.why_nothing_checked:
        yield f"Nothing could be checked: {why}."
    if accepted := sum(bool(finding.accepted) for finding in assessment.findings):
        yield f"{counted(accepted, 'finding')} accepted in the project file."
    if lapsed := sum(bool(finding.lapsed) for finding in assessment.findings):
        yield f"{counted(lapsed, 'decision')} lapsed: the reading or the rule has changed."
    if changes := changes_of(assessment):
        yield f"Breaches since the baseline: {changes}."
    if assessment.questions:
        questions = counted(len(assessment.questions), "open question")
        yield f"{questions}; `clausecheck init` lists them in a project file for you to answer."
