"""CSV, XLSX and JUnit."""

import csv
import zipfile
from collections import Counter
from dataclasses import replace

import openpyxl
import pytest
from lxml import etree
from PIL import Image

from clausecheck.errors import InputError
from tests.reports.flat import assessed, egress_case, guid, reviewed

OUTCOMES = {"fail": 4, "review": 1, "unknown": 3, "pass": 3}


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sheet_rows(path, name="Findings"):
    headings, *rows = openpyxl.load_workbook(path)[name].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


@pytest.mark.parametrize(("suffix", "read"), [(".csv", csv_rows), (".XLSX", sheet_rows)])
def test_a_spreadsheet_has_a_row_for_each_finding_the_worst_first(written, suffix, read):
    rows = read(written(assessed(), suffix))
    assert Counter(row["outcome"] for row in rows) == OUTCOMES
    expected = {
        "section": "1",
        "guid": guid("D1"),
        "room": "1 Hall",
        "reading": "30 in (762 mm)",
        "limit": "at least 32 in (815 mm)",
        "margin": "2 in (50.8 mm) short",
        "kind": "door",
        "code": "house.md",
        "rule": "1#1",
    }
    assert {name: rows[0][name] for name in expected} == expected


def test_the_workbook_also_holds_the_questions_faults_and_ledger(written):
    path = written(assessed(), ".xlsx")
    assert sheet_rows(path, "Questions")[0]["line"] == '"for guests" = true'
    assert sheet_rows(path, "Faults")[0]["guid"] == guid("Stair")
    assert sheet_rows(path, "Ledger")[-1]["reason"] == "it sets no limit"
    assert {"item": "fail", "value": 4, "detail": None} in sheet_rows(path, "Summary")


def test_junit_fails_breaches_and_skips_what_is_unknown_or_unchecked(written):
    root = etree.parse(written(assessed(), ".xml")).getroot()
    totals = {name: int(root.get(name)) for name in ("tests", "failures", "skipped", "errors")}
    assert totals == {"tests": 12, "failures": 5, "skipped": 4, "errors": 0}
    assert "To comply: Increase the clear width by 2 in" in root.find(".//failure").text


def test_junit_skips_an_accepted_breach(written):
    assessment = assessed()
    first, *rest = assessment.findings
    accepted = replace(assessment, findings=(replace(first, accepted="a cupboard"), *rest))
    root = etree.parse(written(accepted, ".xml")).getroot()
    assert root.get("failures") == "4"
    assert root.find(".//skipped[@message='accepted: a cupboard']") is not None


def test_junit_is_not_green_when_nothing_was_checked(written):
    nothing = assessed(clauses=["for every ramp require ramp.slope <= 1:12"])
    assert etree.parse(written(nothing, ".xml")).getroot().get("errors") == "1"


def test_an_unknown_suffix_is_refused_with_the_choices(written):
    with pytest.raises(InputError, match=r"must end in \.html, \.json"):
        written(assessed(), ".pdf")


def test_the_workbook_has_the_checklist_and_the_egress_sheet_with_its_routes(written):
    book, building = egress_case()
    path = written(reviewed(book, building=building), ".xlsx")
    verdicts = [(row["section"], row["verdict"]) for row in sheet_rows(path, "Checklist")]
    assert verdicts == [("1", "fail"), ("2", "fail"), ("3", "unknown"), ("7", "check by eye")]
    storeys = sheet_rows(path, "Egress storeys")
    loads = [(row["name"], row["occupants"]) for row in storeys]
    assert loads == [("Ground", 20), ("Upper", 4), ("Test flat", 24)]
    assert (storeys[0]["exits"], storeys[0]["exits required"]) == (1, "at least 2")
    [way] = sheet_rows(path, "Egress ways out")
    assert (way["width"], way["width outcome"]) == ("762 mm", "fail")
    assert way["width required"].startswith("at least 1000 mm")
    with zipfile.ZipFile(path) as archive:
        plan = Image.open(archive.open("xl/media/image1.png")).convert("RGB")
    assert sum(n for n, (red, _, blue) in plan.getcolors(9999) if blue > red + 60) > 300
