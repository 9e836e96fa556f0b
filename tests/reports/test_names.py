"""Whatever a model calls its elements stays text in every format."""

import json
import zipfile

import openpyxl
import pytest
from lxml import etree

from clausecheck.pipeline.measure import measure_models
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from tests.reasoning import tiny
from tests.reports.flat import assessed, door
from tests.reports.test_tables import csv_rows

NAMES = (
    "</script><script>alert(1)</script>",
    "<!--<script>",
    '<img src=x onerror="alert(1)">',
    "=1+1",
    "@SUM(A1)",
    "The \"big\", 'old' door & {{ more }}",
    "Дверь № 1 防火門 🚪",
)


@pytest.fixture(params=["made", "real"])
def named(request):
    """An assessment in which every element with an odd name fails, and those names."""
    if request.param == "made":
        doors = [door(f"N{n}x", n, 0.5, type_name=name) for n, name in enumerate(NAMES)]
        for each, name in zip(doors, NAMES, strict=True):
            each.name = each.mark = name
        return assessed(*doors), set(NAMES)
    building = measure_models([request.getfixturevalue("data") / "cases/ifc/properties.ifc"])
    book = tiny.rulebook("for every wall require wall.thickness >= 5 m")
    assessment = assess([book], building, Facts())
    names = {finding.element.name for finding in assessment.findings if finding.outcome == "fail"}
    assert "=1+1" in names
    return assessment, names


def test_in_json(written, named):
    assessment, names = named
    assert names <= {
        f["name"] for f in json.loads(written(assessment, ".json").read_bytes())["findings"]
    }


def test_in_csv_a_formula_gets_an_apostrophe(written, named):
    assessment, names = named
    rows = csv_rows(written(assessment, ".csv"))
    assert {f"'{name}" if name[0] in "=@+-" else name for name in names} <= {
        r["name"] for r in rows
    }
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())


def test_in_xlsx_no_cell_is_a_formula(written, named):
    assessment, names = named
    cells = [
        c
        for sheet in openpyxl.load_workbook(written(assessment, ".xlsx"))
        for r in sheet
        for c in r
    ]
    assert names <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}


def test_in_junit(written, named):
    assessment, names = named
    cases = etree.parse(written(assessment, ".xml")).iter("testcase")
    assert names <= {case.get("name").rpartition(" [")[0] for case in cases}


def test_in_bcf(written, named):
    assessment, names = named
    with zipfile.ZipFile(written(assessment, ".bcf")) as archive:
        markups = [archive.read(name) for name in archive.namelist() if name.endswith(".bcf")]
    text = "".join(etree.fromstring(markup).findtext(".//Description") for markup in markups)
    assert all(name in text for name in names)


def test_on_the_page(written, named, visit):
    assessment, names = named
    page = visit(written(assessment, ".html"))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert names <= set(page.locator(".sheet h3, .members td button").all_text_contents())
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


@pytest.mark.parametrize("name", ["bell\x07 \x1b[31m", "<r>a & b</r>"])
def test_names_that_xml_cannot_hold_as_they_are_leave_the_files_readable(written, name):
    odd = door("D1", 0, 0.5)
    odd.name = name
    assert etree.parse(written(assessed(odd), ".xml")).find(".//failure") is not None
    findings = openpyxl.load_workbook(written(assessed(odd), ".xlsx"))["Findings"]
    assert findings["D2"].value.startswith(name[:4])
