"""The few lines that the terminal gets."""

from collections import Counter
from collections.abc import Iterator

from clausecheck.pipeline.reports.causes import group_by_defect
from clausecheck.pipeline.reports.changes import changes_of
from clausecheck.pipeline.reports.content import Report
from clausecheck.pipeline.reports.phrases import counted
from clausecheck.pipeline.terminal import one_line
from clausecheck.pipeline.unread import HEADING
from clausecheck.reasoning.findings import Assessment

_LINES_SHOWN = 10
_LONGEST_TITLE = 120


def summary(assessment: Assessment) -> str:
    report = Report(assessment)
    lines = [f"{HEADING}: {part}." for part in report.unread]
    lines += [*_breaches(report), count_line(assessment), *_remarks(assessment)]
    return "\n".join(map(one_line, lines))


def count_line(assessment: Assessment) -> str:
    return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in assessment.counts.items())


def _breaches(report: Report) -> Iterator[str]:
    """Causes that differ only in their elements' type, or in their section, share a line."""
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for cause, *twins in group_by_defect(report.breaches):
        first = cause.first
        if not first.accepted:
            section = first.rule.source.section
            others = {twin.first.rule.source.section: None for twin in twins}.keys() - {section, ""}
            also = f" (also {', '.join(sorted(others))})" if others else ""
            line = (first.code, first.outcome.value, section, cause.title + also)
            counts[line] += len(cause.entries)
    shown = list(counts.items())[:_LINES_SHOWN]
    width = max((len(section) for (_, _, section, _), _ in shown), default=0)
    for (_, outcome, section, title), number in shown:
        yield f"{outcome:<6} {number:>5,}  {section:<{width}}  {title[:_LONGEST_TITLE]}"
    if rest := counts.total() - sum(number for _, number in shown):
        yield f"{'more':<6} {rest:>5,}"
    if shown:
        yield ""


def _remarks(assessment: Assessment) -> Iterator[str]:
    if why := assessment.why_nothing_checked:
        yield f"Nothing could be checked: {why}."
    if waiting := sum(finding.is_open_pass for finding in assessment.findings):
        yield f"Of the passes, {waiting:,} meet a rule that may not apply."
    if accepted := sum(bool(finding.accepted) for finding in assessment.findings):
        yield f"{counted(accepted, 'finding')} accepted in the project file."
    if lapsed := sum(bool(finding.lapsed) for finding in assessment.findings):
        yield f"{counted(lapsed, 'decision')} lapsed: the reading or the rule has changed."
    if changes := changes_of(assessment):
        yield f"Breaches since the baseline: {changes}."
    if assessment.questions:
        questions = counted(len(assessment.questions), "open question")
        yield f"{questions}; answer in the HTML report, or start with `clausecheck init`."
