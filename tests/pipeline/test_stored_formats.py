"""What users stored with a release opens, whole, in every later one. Never regenerate these."""

import json
from pathlib import Path

import pytest

import clausecheck
from clausecheck.pipeline.rulebook_file import dump_rulebooks, read_rulebooks

FORMATS = Path(__file__).with_name("formats")


def test_a_rulebook_of_format_1_loses_nothing():
    stored = FORMATS / "rulebook-1.json"
    assert json.loads(dump_rulebooks(read_rulebooks(stored))) == json.loads(stored.read_bytes())


def test_a_rulebook_and_a_project_file_of_format_1_give_their_findings(office):
    found = clausecheck.check(
        office, FORMATS / "rulebook-1.json", project=FORMATS / "project-1.toml"
    )
    assert {(f.rule.id, f.element.mark, f.outcome) for f in found.findings} == {
        ("1.1#1", "", "fail"),
        ("1.2#own1", "", "pass"),
        ("2.1#1", "DG10", "fail"),
        ("2.1#1", "D105", "pass"),
        ("2.1#1", "D109", "pass"),
    }


def test_a_newer_rulebook_is_refused(write):
    newer = json.loads((FORMATS / "rulebook-1.json").read_bytes()) | {"format": 2}
    with pytest.raises(clausecheck.InputError, match=r"has format 2.*upgrade"):
        clausecheck.extract(write("newer.json", json.dumps(newer)))
