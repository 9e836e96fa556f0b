"""The report as a workbook: summary, findings, checklist, egress, questions, faults and ledger."""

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
from clausecheck.pipeline.reports.egress import Schedule, egress_sheet, routes_of
from clausecheck.pipeline.reports.grounds import effects_of, match_text, match_texts
from clausecheck.pipeline.reports.places import name_of
from clausecheck.pipeline.reports.plans import storey_plans
from clausecheck.pipeline.reports.rows import FINDING_COLUMNS, finding_rows
from clausecheck.pipeline.reports.snapshots import PlanPicture
from clausecheck.pipeline.unread import HEADING
from clausecheck.reasoning.elements import Building
from clausecheck.reasoning.findings import Assessment

Row: TypeAlias = Sequence[str | int | None]

_ROWS_IN_A_SHEET = 1_000_000  # Excel drops what lies beyond row 1,048,576.
_SUMMARY = {"item": 22, "value": 48, "detail": 70}
_QUESTIONS = {
    "question": 40,
    "reviews": 10,
    "others": 10,
    "sections": 30,
    "line": 40,
    "in full": 70,
    "provision": 90,
}
_CHECKLIST = {"section": 12, "heading": 36, "verdict": 18, "findings": 30, "why": 80, "code": 24}
_EGRESS = {"name": 36, "storey": 16, "room": 24, "occupants": 12, "basis": 40}
_PLAN_ROWS = 32  # of a sheet, which one picture covers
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
        _add(workbook, "Checklist", _CHECKLIST, _checklist(report))
        if schedules := egress_sheet(report):
            for schedule in schedules:
                _add_schedule(workbook, schedule, report)
            _add_routes(workbook, assessment.building)
        _add(workbook, "Questions", _QUESTIONS, _questions(report))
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
    yield "passes that may not apply", sum(f.is_open_pass for f in assessment.findings)
    if why := assessment.why_nothing_checked:
        yield "nothing was checked", why
    if changes := changes_of(assessment):
        yield "since the baseline", str(changes)
    yield from (("fact", f"{subject}: {answer}", why) for subject, answer, why in assessment.facts)
    for phrase, grounds in assessment.matches.items():
        yield "match", phrase, "; ".join(match_texts(grounds)) or "nothing"
    yield from (("warning", warning) for warning in assessment.warnings)
    for ground, effect in effects_of(assessment)[1].items():
        off = ", ".join(effect.switched_off)
        yield "assumed", match_text(ground), off and f"switches off {off}"


def _questions(report: Report) -> Iterator[Row]:
    for asked in report.questions:
        q, cited = asked.question, f"{asked.section}: {asked.provision}"
        waiting = (q.reviews, q.others, ", ".join(q.sections))
        yield q.phrase, *waiting, answer_line(q), asked.sentence, cited


def _checklist(report: Report) -> Iterator[Row]:
    for item in report.checklist:
        tally = ", ".join(f"{number} {verdict}" for verdict, number in item.tally.items())
        yield item.section, item.heading, item.verdict.value, tally, item.why, item.code


def _add_schedule(workbook: Workbook, schedule: Schedule, report: Report) -> None:
    columns = dict(_EGRESS)
    limited = [
        any(line.cells[n].required for line in schedule.lines) for n in range(len(schedule.columns))
    ]
    for name, has_limits in zip(map(str.lower, schedule.columns), limited, strict=True):
        columns[name] = 22
        if has_limits:
            columns |= {f"{name} required": 28, f"{name} section": 14, f"{name} outcome": 16}
    rows = []
    for line in schedule.lines:
        place = report.places[line.element.guid]
        row: list[str | int] = [name_of(line.element), place.storey, place.room]
        row += [_as_number(line.occupants), line.basis]
        for cell, has_limits in zip(line.cells, limited, strict=True):
            row += [_as_number(cell.provided)]
            row += [cell.required, cell.section, cell.outcome] * has_limits
        rows.append([*row, line.element.guid])
    _add(workbook, f"Egress {schedule.title.lower()}", columns | {"guid": 26}, rows)


def _as_number(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def _add_routes(workbook: Workbook, building: Building) -> None:
    """A plan of each storey from which a route was measured."""
    plans = {
        guid: (drawn, routes)
        for guid, drawn in storey_plans(building).items()
        if guid and (routes := [route for element in drawn for route in routes_of(element)])
    }
    if not plans:
        return
    sheet = workbook.add_worksheet("Egress routes")
    for number, (guid, (drawn, routes)) in enumerate(plans.items()):
        picture = io.BytesIO(PlanPicture(drawn).with_routes(routes))
        sheet.write_string(
            number * _PLAN_ROWS, 0, f"Routes from {name_of(building.elements[guid])}."
        )
        sheet.insert_image(number * _PLAN_ROWS + 1, 0, "plan.png", {"image_data": picture})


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
