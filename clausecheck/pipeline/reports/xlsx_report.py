"""The report as a workbook: a summary, the findings, questions, faults and the ledger."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import TypeAlias

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from clausecheck import __version__
from clausecheck.pipeline.project.template import answer_line
from clausecheck.pipeline.reports.changes import changes_of
from clausecheck.pipeline.reports.content import Report, quotation, today
from clausecheck.pipeline.reports.rows import FINDING_COLUMNS, finding_rows
from clausecheck.pipeline.unread import HEADING
from clausecheck.reasoning.findings import Assessment

Row: TypeAlias = Sequence[str | int | None]

_ROWS_IN_A_SHEET = 1_000_000  # Excel drops what lies beyond row 1,048,576.
_SUMMARY = {"item": 22, "value": 48, "detail": 70}
_QUESTIONS = {"question": 60, "reviews": 10, "others": 10, "sections": 30, "line": 60}
_FAULTS = {"cause": 44, "detail": 70, "guid": 26}
_LEDGER = {
    "section": 12,
    "page": 7,
    "status": 10,
    "reason": 44,
    "text": 90,
    "rules": 16,
    "code": 24,
}


def render(report: Report) -> bytes:
    out = io.BytesIO()
    assessment = report.assessment
    with Workbook(out, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": today()})
        _add(workbook, "Summary", _SUMMARY, _summary(report))
        _add(workbook, "Findings", FINDING_COLUMNS, finding_rows(report))
        _add(workbook, "Questions", _QUESTIONS, _questions(assessment))
        faults = assessment.building.faults
        _add(workbook, "Faults", _FAULTS, ((f.cause, f.detail, f.guid) for f in faults))
        _add(workbook, "Ledger", _LEDGER, _ledger(assessment))
    return out.getvalue()


def _summary(report: Report) -> Iterator[Row]:
    assessment = report.assessment
    yield from ((HEADING.lower(), part) for part in report.unread)
    yield "checked with", f"clausecheck {__version__}"
    yield from (("model", file.name, file.sha256) for file in assessment.building.files)
    yield from (("code", book.name, book.sha256) for book in assessment.rulebooks)
    yield from ((name.replace("_", " "), number) for name, number in assessment.counts.items())
    if why := assessment.why_nothing_checked:
        yield "nothing was checked", why
    if changes := changes_of(assessment):
        yield "since the baseline", str(changes)
    yield from (("fact", f"{subject}: {answer}", why) for subject, answer, why in assessment.facts)


def _questions(assessment: Assessment) -> Iterator[Row]:
    for q in assessment.questions:
        yield q.phrase, q.reviews, q.others, ", ".join(q.sections), answer_line(q)


def _ledger(assessment: Assessment) -> Iterator[Row]:
    for book in assessment.rulebooks:
        for entry in book.ledger:
            source, rules = entry.source, ", ".join(entry.rules)
            where = (source.section, source.page)
            yield *where, entry.status, entry.reason, quotation(source), rules, book.name


def _add(workbook: Workbook, name: str, columns: Mapping[str, int], rows: Iterable[Row]) -> None:
    heading = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#EFEFEC"})
    left = workbook.add_format({"align": "left"})
    remaining = iter(rows)
    for number in count(1):
        part = list(islice(remaining, _ROWS_IN_A_SHEET))
        sheet = workbook.add_worksheet(name if number == 1 else f"{name} {number}")
        for column, (title, width) in enumerate(columns.items()):
            sheet.set_column(column, column, width, left)
            sheet.write_string(0, column, title, heading)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(part), len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        _fill(sheet, part)
        if len(part) < _ROWS_IN_A_SHEET:
            return


def _fill(sheet: Worksheet, rows: Iterable[Row]) -> None:
    """Text is written as text, so that "=1+1" is no formula and section 1.10 no number."""
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            if isinstance(value, int):
                sheet.write_number(line, column, value)
            elif value:
                # XlsxWriter takes "<r>…</r>" for its own rich text, and would not escape it.
                sheet.write_string(line, column, f"{value} " if value.endswith("</r>") else value)
