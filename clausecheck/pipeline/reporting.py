"""Check a building and write its reports."""

from collections.abc import Sequence
from pathlib import Path

from clausecheck.pipeline.check import check_models
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.pipeline.files import refuse_overwriting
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
    refuse_overwriting(reports, (*models, *codes))
    drawings = any([format_of(report).needs_drawings for report in reports])  # noqa: C419
    assessment = check_models(
        models, codes, project, choice=choice, drawings=drawings, progress=progress
    )
    write_reports(assessment, reports, codes)
    return assessment
