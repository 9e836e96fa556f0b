"""Report formats, chosen by a file's suffix."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.pipeline.files import write_atomically
from clausecheck.reasoning.findings import Assessment


@dataclass(frozen=True)
class Format:
    render: Callable[[Assessment], bytes]
    needs_drawings: bool = False


def _json(assessment: Assessment) -> bytes:
    findings = [
        {"section": f.rule.source.section, "guid": f.element.guid, "outcome": f.outcome}
        for f in assessment.findings
    ]
    return json.dumps({"findings": findings}).encode()


_FORMATS = {".json": Format(_json)}


def format_of(report: Path) -> Format:
    if report.suffix.lower() not in _FORMATS:
        raise InputError(report, f"a report's name must end in {', '.join(_FORMATS)}")
    return _FORMATS[report.suffix.lower()]


def write_reports(assessment: Assessment, reports: Sequence[Path], codes: Sequence[Path]) -> None:
    for report in reports:
        write_atomically(report, format_of(report).render(assessment))
