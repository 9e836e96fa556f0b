import csv
import json

import pytest

import clausecheck
from clausecheck.pipeline.diff.difference import as_html, as_json
from clausecheck.pipeline.diff.run import compare_editions
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.progress import silent
from samples.make_code import typeset
from samples.make_office import draw_office


def planted(path):
    with path.open(encoding="utf-8", newline="") as file:
        return sorted(tuple(row[:3]) for row in list(csv.reader(file))[1:])


@pytest.fixture(scope="module")
def assessment(samples, office):
    return clausecheck.check(office, samples / "code-2025.pdf", project=samples / "office.toml")


def test_the_office_has_exactly_its_planted_breaches(samples, assessment):
    found = [
        (f.outcome, f.rule.source.section, f.element.mark or f.element.name)
        for f in assessment.findings
        if f.outcome in ("fail", "review")
    ]
    assert sorted(found) == planted(samples / "breaches.csv")
    assert assessment.counts["pass"] > 150


def test_the_unguarded_edge_is_at_the_west_stair(assessment, office):
    failed = (f.element for f in assessment.findings if f.outcome == "fail")
    (edge,) = (element for element in failed if "edge" in element.kinds)
    west, south, _, east, north, _ = clausecheck.measure(office).elements[edge.guid].bounds
    assert 0 <= west < east <= 1.5  # over the lower flight
    assert (south + north) / 2 == pytest.approx(8.2, abs=0.05)


def test_a_rooms_load_is_its_area_over_the_factor_of_its_use(assessment):
    rooms = {element.mark: element.guid for element in assessment.building.elements.values()}
    # Every room is 5.1 m deep.
    for number, width, factor in (("G02", 5.9, 10), ("G03", 6.9, 2), ("G08", 3.4, 30)):
        load = assessment.occupants[rooms[number], "space.occupant_load"]
        assert (load.low, load.high) == pytest.approx((width * 5.1 / factor,) * 2, abs=0.01)


@pytest.fixture(scope="module")
def difference(samples, office):
    editions = samples / "code-2025.pdf", samples / "code-2028.pdf"
    return compare_editions(
        *editions, [office], samples / "office.toml", [], NetworkChoice(), silent
    )


def test_the_editions_differ_by_exactly_the_planted_changes(samples, difference):
    content = json.loads(as_json(difference))
    changes = [
        (c["change"], c["old_section"] or "", c["new_section"] or "") for c in content["changes"]
    ]
    assert sorted(c for c in changes if c[0] != "unchanged") == planted(samples / "changes.csv")
    assert ("unchanged", "5.1", "6.1") in changes
    provisions = [(p["change"], p["new_section"]) for p in content["provisions"]]
    assert provisions == [("reworded", "2.4"), ("added", "5.2"), ("reworded", "7.7")]
    assert "<ins>2500</ins>" in as_html(difference).decode()


def test_the_new_edition_turns_passes_into_fails(difference):
    worse = [e.new for e in difference.effects if e.new and e.new.outcome == "fail"]
    assert {(f.rule.source.section, f.element.name) for f in worse} == {
        ("2.1", "Meeting room"),  # 2450 mm
        ("Table 4.1", "West stair, lower flight"),  # 170 mm
        ("Table 4.1", "West stair, upper flight"),
        *(("8.1", f"{side} wall") for side in ("North", "South", "East", "West")),  # 0.24 W/m2K
    }


def test_the_scripts_make_the_committed_samples(samples, office, tmp_path):
    draw_office(tmp_path / "office.ifc")
    assert (
        clausecheck.measure(tmp_path / "office.ifc").elements
        == clausecheck.measure(office).elements
    )
    typeset(2025, tmp_path / "code.pdf")
    assert (
        clausecheck.extract(tmp_path / "code.pdf").rules
        == clausecheck.extract(samples / "code-2025.pdf").rules
    )
