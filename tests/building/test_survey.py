"""The whole survey, on made and on real models."""

import json
from pathlib import Path

import pytest

from clausecheck.extractors.building import all_stages
from clausecheck.extractors.building.reference import CATALOGUE, PAGE, catalogue, reference_page
from clausecheck.extractors.building.survey import measure_building
from clausecheck.reasoning.measures import kind_of
from tests.building.stair_builder import Works, treads

KINDS = ("stair", "ramp", "landing", "guard", "handrail")


@pytest.mark.parametrize(
    "model",
    [
        "cases/ifc/stairs.ifc",
        "cases/ifc/ramps.ifc",
        "models/digitalhub-revit-ifc4.ifc",
        "models/duplex-revit-ifc4.ifc",
        "models/fzk-haus-archicad-ifc4.ifc",
        "models/kit-institute-archicad-ifc4.ifc",
        "models/lantern-hollow-revit-ifc2x3-feet.ifc",
        "models/nibs-office-revit-ifc2x3.ifc",
        "models/small-office-archicad-ifc2x3.ifc",
    ],
)
def test_stairs_and_railings_meet_the_answer_key(data, model):
    path = data / model
    key = map(json.loads, (path.parent / "measures.jsonl").read_text(encoding="utf-8").splitlines())
    truths = [row for row in key if row["model"] == path.name and kind_of(row["measure"]) in KINDS]
    assert truths
    building = measure_building([path], {truth["measure"] for truth in truths}, drawings=False)
    for truth in truths:
        element = building.elements[truth["guids"][0]]
        assert kind_of(truth["measure"]) in element.kinds, truth
        assert any(
            max(abs(each.low - truth["value"]), abs(each.high - truth["value"]))
            <= truth["tolerance"]
            for each in element.readings[truth["measure"]]
        ), truth


def test_a_reading_does_not_depend_on_what_else_is_wanted(data):
    path = data / "models/duplex-revit-ifc2x3.ifc"
    everything = measure_building([path]).elements
    measures = {measure for element in everything.values() for measure in element.readings}
    for measure in sorted(each for each in measures if kind_of(each) in KINDS):
        alone = measure_building([path], {measure}).elements
        for guid, element in everything.items():
            readings = alone[guid].readings if guid in alone else {}
            assert readings.get(measure) == element.readings.get(measure)


def test_no_shape_is_built_for_stored_values(tmp_path):
    works = Works()
    works.block("IfcWall", "broken", (0, 0, 4, 0.2), 0, 0)
    works.add("IfcStair", "stair", treads(5, 0, 0.28, 1))
    path = works.write(tmp_path / "model.ifc")
    assert len(measure_building([path], drawings=False).faults) == 2
    assert not measure_building([path], {"wall.fire_rating"}, drawings=False).faults


def test_the_catalogue_and_the_reference_page_are_up_to_date():
    root = Path(__file__).parents[2]
    assert (root / CATALOGUE).read_text(encoding="utf-8") == catalogue()
    assert (root / PAGE).read_text(encoding="utf-8") == reference_page()


def test_the_order_of_the_stages_changes_nothing(monkeypatch):
    office = [Path(__file__).parents[2] / "samples" / "office.ifc"]
    expected = measure_building(office).elements
    monkeypatch.setattr(all_stages, "STAGES", all_stages.STAGES[::-1])
    assert measure_building(office).elements == expected
