"""The answer keys of made and of real models, for all but stairs, ramps and railings."""

import json

import pytest

from clausecheck.extractors.building.survey import measure_building

NOT_ROOMS = ("stair", "ramp", "landing", "guard", "handrail")


@pytest.mark.parametrize(
    "model",
    [
        "cases/ifc/floor-plan.ifc",
        "cases/ifc/properties.ifc",
        "models/duplex-revit-ifc2x3.ifc",
        "models/fzk-haus-archicad-ifc4.ifc",
        "models/lantern-hollow-revit-ifc2x3-feet.ifc",
        "models/nibs-office-revit-ifc2x3.ifc",
        "models/small-office-archicad-ifc2x3.ifc",
    ],
)
def test_each_reading_holds_the_true_value_tightly(data, model):
    path = data / model
    lines = (path.parent / "measures.jsonl").read_text(encoding="utf-8").splitlines()
    truths = [
        truth
        for truth in map(json.loads, lines)
        if truth["model"] == path.name and not truth["measure"].startswith(NOT_ROOMS)
    ]
    assert truths
    building = measure_building([path], {truth["measure"] for truth in truths}, drawings=False)
    for truth in truths:
        readings = building.elements[truth["guids"][0]].readings.get(truth["measure"], ())
        if truth["value"] is None:
            assert not readings, truth
            continue
        (reading,), slack = readings, truth["tolerance"] + 1e-9
        assert reading.low - slack <= truth["value"] <= reading.high + slack, truth
        assert reading.high - reading.low <= 2 * slack, truth
