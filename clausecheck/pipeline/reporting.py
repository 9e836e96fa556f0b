"""Check a building and write its reports."""

from collections.abc import Sequence
from pathlib import Path

from clausecheck.pipeline.check import check_models
from clausecheck.pipeline.extract import DEFAULT_NETWORKS, NetworkChoice
from clausecheck.pipeline.outputs import refuse_overwriting
from clausecheck.pipeline.reports.baseline import compared, read_baseline
from clausecheck.pipeline.reports.content import Run
from clausecheck.pipeline.reports.formats import format_of, write_reports
from clausecheck.progress import Progress
from clausecheck.reasoning.findings import Assessment


def check_and_report(
    models: Sequence[Path],
    codes: Sequence[Path],
    project: Path | None,
    reports: Sequence[Path],
    baseline: Path | None,
    choice: NetworkChoice,
    progress: Progress,
) -> Assessment:
    """The baseline may also be one of the reports: it is read first, and then replaced."""
    formats = [format_of(report) for report in reports]
    refuse_overwriting(reports, (*models, *codes, *filter(None, [project])), "report")
    earlier = read_baseline(baseline) if baseline else None
    drawings = any(form.needs_drawings for form in formats)
    assessment = check_models(
        models, codes, project, choice=choice, drawings=drawings, progress=progress
    )
    if earlier is not None:
        assessment = compared(assessment, earlier)
    options = ["--baseline", baseline.as_posix()] if baseline else []
    options += ["--tagger", choice.tagger] * (choice.tagger != DEFAULT_NETWORKS.tagger)
    write_reports(assessment, reports, codes, Run(models, project, reports, options))
    return assessment
