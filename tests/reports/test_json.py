import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from clausecheck.errors import InputError
from clausecheck.pipeline.reports.baseline import compared, read_baseline
from clausecheck.pipeline.reports.summary import summary
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from tests.reasoning import tiny
from tests.reports.flat import CLAUSES, assessed, door, guid

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text(encoding="utf-8"))
STORED = Path(__file__).with_name("format-1.json")


def loaded(path):
    return json.loads(path.read_text(encoding="utf-8"))


def closed(schema):
    """The schema, but refusing the fields that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    strict = {"additionalProperties": False} if "required" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | strict


def since_stored(assessment):
    return compared(assessment, read_baseline(STORED))


def test_the_report_is_what_its_schema_describes(written):
    assessment = since_stored(assessed(door("D1", 0, 0.9), door("D2", 0, None)))
    report = loaded(written(replace(assessment, facts=(("a", "true", "b"),)), ".json"))
    empty = ("nothing_checked", "unread", "matches", "warnings")
    assert all(report[name] for name in report if name not in empty)
    jsonschema.validate(report, closed(SCHEMA))


def test_a_stored_report_of_format_1_is_still_valid():
    jsonschema.validate(loaded(STORED), SCHEMA)


def test_a_finding_holds_its_numbers_and_its_place(written):
    first = loaded(written(assessed(), ".json"))["findings"][0]
    [comparison] = first["comparisons"]
    assert (first["section"], first["guid"], first["outcome"]) == ("1", guid("D1"), "fail")
    assert (first["storey"], first["room"], first["mark"]) == ("Ground", "1 Hall", "D1")
    assert [comparison[name] for name in ("low", "bound", "margin")] == [0.762, 0.8128, -0.0508]


def test_two_processes_write_the_same_bytes(tmp_path):
    suffixes = (".json", ".html", ".csv", ".xlsx", ".xml", ".bcf", ".ids")
    script = (
        "import sys, pathlib; from tests.reports.flat import assessed;"
        "from clausecheck.pipeline.reports.formats import write_reports;"
        "write_reports(assessed(), [pathlib.Path(name) for name in sys.argv[1:]], [])"
    )
    for seed in "12":
        reports = [tmp_path / f"{seed}{suffix}" for suffix in suffixes]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run(
            [sys.executable, "-c", script, *reports], cwd=ROOT, env=environment, check=True
        )
    for suffix in suffixes:
        assert (tmp_path / f"1{suffix}").read_bytes() == (tmp_path / f"2{suffix}").read_bytes()


def test_against_its_own_report_every_finding_is_unchanged():
    assessment = since_stored(assessed())
    assert {finding.history for finding in assessment.findings} == {"unchanged"}
    assert assessment.fixed == ()


def test_a_baseline_tells_new_from_fixed_from_merely_unknown(written):
    assessment = since_stored(assessed(door("D1", 0, 0.9), door("D2", 0, None), door("D4", 0, 0.7)))
    report = loaded(written(assessment, ".json"))
    fails = {f["name"]: f["history"] for f in report["findings"] if f["outcome"] == "fail"}
    assert fails == {"D3": "unchanged", "D4": "new", "Stair": "unchanged"}
    assert [(f["name"], f["why"]) for f in report["fixed"]] == [("D1", "it passes")]
    assert [f["name"] for f in report["unsettled"]] == ["D2"]
    assert "1 new, 1 fixed, 3 unchanged, 1 now unknown" in summary(assessment)


def test_a_breach_ends_when_its_rule_stops_applying(written):
    assessment = since_stored(assessed(facts=tiny.answers({"for guests": True})))
    [fixed] = loaded(written(assessment, ".json"))["fixed"]
    assert (fixed["name"], fixed["why"]) == ("Bedroom", "the rule no longer applies to it")


def test_a_breach_of_a_rule_that_was_not_checked_is_not_fixed(caplog):
    assert since_stored(assessed(clauses=CLAUSES[:1])).fixed == ()
    assert "2 of its breaches were not checked" in caplog.text


def test_choosing_a_tables_row_does_not_fix_a_breach_of_that_row(written):
    rows = (
        'for every stair if "private" require stair.riser_height <= 220 mm',
        'for every stair if "public" require stair.riser_height <= 170 mm',
    )
    book = tiny.rulebook(*rows, section="Table 1", alternatives="rows")
    building = tiny.building(tiny.element("S", "stair", {"riser_height": 0.23}))
    baseline = read_baseline(written(assess([book], building, Facts()), ".json"))
    chosen = assess([book], building, tiny.answers({"private": False, "public": True}))
    assert compared(chosen, baseline).fixed == ()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"kind": "clausecheck report", "format": 2}', "has format 2"),
        ("a.json", '{"kind": "clausecheck rulebook", "format": 1}', "is not a report"),
        ("a.json", '{"kind": "clausecheck report", "format": 1}', "findings: Field required"),
        ("a.json", '{"kind": "clausecheck rep', "is not valid JSON"),
        ("a.html", "<!doctype html>", "a baseline is the .json report"),
    ],
)
def test_a_wrong_baseline_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_baseline(tmp_path / name)
