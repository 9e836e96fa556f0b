"""Report formats, chosen by a file's suffix."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.pipeline.files import write_atomically
from clausecheck.pipeline.reports.content import Report, Run
from clausecheck.reasoning.findings import Assessment


@dataclass(frozen=True)
class Format:
    """`module` has a `render(report)`. It is imported on use, since each brings a library."""

    module: str
    needs_drawings: bool = False

    def render(self, report: Report) -> bytes:
        content: bytes = import_module(f"{__package__}.{self.module}").render(report)
        return content


_FORMATS = {
    ".html": Format("page.html_report", needs_drawings=True),
    ".json": Format("json_report"),
    ".csv": Format("csv_report"),
    ".xlsx": Format("xlsx_report", needs_drawings=True),
    ".xml": Format("junit_report"),
    ".bcf": Format("bcf_report", needs_drawings=True),
    ".ids": Format("ids_report"),
}


def format_of(report: Path) -> Format:
    if report.suffix.lower() not in _FORMATS:
        raise InputError(report, f"a report's name must end in {', '.join(_FORMATS)}")
    return _FORMATS[report.suffix.lower()]


def write_reports(
    assessment: Assessment, reports: Sequence[Path], codes: Sequence[Path], run: Run | None = None
) -> None:
    """`codes` are the files that were given; the page shows clips of those that are PDFs."""
    report = Report(assessment, codes, run or Run())
    for path in reports:
        write_atomically(path, format_of(path).render(report))
