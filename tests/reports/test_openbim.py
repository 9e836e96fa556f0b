"""BCF and IDS, read back by the programs that a design team would use, and a model mended."""

import io
import json
import math
import zipfile

import ifcopenshell
import pytest
from hypothesis import given, strategies
from ifcopenshell.api import context, project, pset, root, unit
from lxml import etree
from PIL import Image

from clausecheck.extractors.building.ifc.fire_ratings import parse_fire_rating
from clausecheck.pipeline.reports.ids_report import FIRE_RATINGS
from tests.reasoning import tiny
from tests.reports.flat import assessed, door, guid, placed

NEEDS_EXTRA = "the openbim extra is not installed"


@pytest.fixture
def topics(written):
    bcfxml = pytest.importorskip("bcf.v2.bcfxml", reason=NEEDS_EXTRA)
    with bcfxml.BcfXml.load(written(assessed(), ".bcf")) as archive:
        yield sorted(archive.topics.values(), key=lambda handler: handler.topic.index)


def run_ids(path, model):
    """The names of the elements that fail each specification."""
    ids = pytest.importorskip("ifctester.ids", reason=NEEDS_EXTRA).open(str(path), validate=True)
    ids.validate(ifcopenshell.open(model))
    return {s.name: sorted(e.Name for e in s.failed_entities) for s in ids.specifications}


def test_bcf_has_a_topic_for_each_cause_with_its_elements_selected(topics):
    assert [(each.topic.title, each.topic.topic_type) for each in topics] == [
        ("1 Door: clear width under 32 in (815 mm) (2 doors)", "Error"),
        ("1 Door: clear width under 32 in (815 mm) (1 door)", "Error"),
        ("2 Stair: riser height over 190 mm (1 stair)", "Error"),
        ("3 Room: floor area under 9 m² (1 room)", "Warning"),
    ]
    view = topics[0].viewpoints["viewpoint.bcfv"]
    assert view.get_selected_guids() == [guid("D1"), guid("D2")]
    colours = Image.open(io.BytesIO(view.snapshot)).getcolors(maxcolors=100_000)
    assert (0xB8, 0x23, 0x1A) in {colour for _, colour in colours}


def test_the_camera_looks_down_at_the_element(topics):
    view = topics[2].viewpoints["viewpoint.bcfv"]
    camera = view.visualization_info.perspective_camera
    eye, ahead, up = (
        (v.x, v.y, v.z)
        for v in (camera.camera_view_point, camera.camera_direction, camera.camera_up_vector)
    )
    stair = (1.5, 3.5, 1)
    towards = [(b - a) / math.dist(eye, stair) for a, b in zip(eye, stair, strict=True)]
    assert ahead == pytest.approx(towards, abs=1e-5)
    assert sum(a * b for a, b in zip(ahead, up, strict=True)) == pytest.approx(0, abs=1e-5)
    assert ahead[2] < 0 < up[2]


def test_bcf_validates_even_with_a_faulty_globalid_and_no_shape(written, data):
    odd = door("D6", 0, 0.5, type_name="Odd")
    odd.guid, odd.outline, odd.bounds = "#1.42", (), None
    schemas = {".version": "version", ".bcf": "markup", ".bcfv": "visinfo"}
    with zipfile.ZipFile(written(assessed(odd), ".bcf")) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/snapshot.png")]
        assert len(names) == 1 + 2 * 5
        for name in names:
            schema = data / f"schemas/bcf-2.1/{schemas[name[name.rindex('.') :]]}.xsd"
            etree.XMLSchema(etree.parse(schema)).assertValid(etree.fromstring(archive.read(name)))


@pytest.mark.parametrize("clauses", [(), ["for every door require door.clear_width >= 1 m"]])
def test_ids_validates_whether_or_not_a_property_is_lacking(written, data, clauses):
    xmlschema = pytest.importorskip("xmlschema", reason=NEEDS_EXTRA)
    schema = xmlschema.XMLSchema(data / "schemas/ids-1.0/ids.xsd", allow="local")
    path = written(assessed(clauses=clauses), ".ids")
    schema.validate(path)
    assert "must be modelled: the door's clear width" in path.read_text(encoding="utf-8")


def test_ids_asks_for_a_rooms_name_only_where_it_has_none(written):
    rooms = [placed(n, "space", (0, 0, 1, 1), mark=mark) for n, mark in (("7", "7"), ("Sal", "8"))]
    clause = 'for every space if "bedroom" require space.ceiling_height >= 2 m'
    text = written(assessed(*rooms, clauses=[clause]), ".ids").read_text(encoding="utf-8")
    assert ("LongName" in text, guid("7") in text, guid("Sal") in text) == (True, True, False)


def walls(path, **properties):
    """A model of walls by name, each with its Pset_WallCommon."""
    model = project.create_file("IFC4")
    root.create_entity(model, "IfcProject")
    unit.assign_unit(model)
    context.add_context(model, "Model")
    for name, values in properties.items():
        wall = root.create_entity(model, "IfcWall", name=name)
        wall.GlobalId = guid(f"0{name}")
        pset.edit_pset(model, pset.add_pset(model, wall, "Pset_WallCommon"), properties=values)
    model.write(path)
    return path


def test_a_model_that_satisfies_the_ids_settles_the_findings(check, tmp_path):
    book = tiny.rulebook(
        "for every wall require wall.fire_rating >= 60 min",
        'for every wall if "load-bearing" require wall.u_value <= 0.3 W/m2K',
    )
    full = {"FireRating": "REI 90", "ThermalTransmittance": 0.2, "LoadBearing": True}
    placeholder = full | {"FireRating": "Fire Rating"}
    model = walls(tmp_path / "a.ifc", Full=full, Bare={"Reference": "W"}, Vague=placeholder)
    request, report = tmp_path / "request.ids", tmp_path / "report.json"
    check(model, book, "-o", request)
    assert run_ids(request, model) == {
        "FireRating of IfcWall": ["Bare", "Vague"],
        "ThermalTransmittance of IfcWall": ["Bare"],
        "LoadBearing of IfcWall": ["Bare"],
    }
    mended = walls(tmp_path / "b.ifc", Full=full, Bare=full, Vague=full)
    assert not any(run_ids(request, mended).values())
    check(mended, book, "-o", report)
    assert json.loads(report.read_bytes())["counts"]["pass"] == 6


def test_no_placeholder_satisfies_the_ids(check, tmp_path):
    book = tiny.rulebook(
        "for every wall require wall.fire_rating >= 60 min",
        "for every wall require wall.u_value <= 0.3 W/m2K",
    )
    placeholders = {"a": ("0", 0.0), "b": ("TBD 30", 99.0), "c": ("Class 1", 0.001)}
    stored = {n: {"FireRating": f, "ThermalTransmittance": u} for n, (f, u) in placeholders.items()}
    model = walls(tmp_path / "a.ifc", **stored)
    check(model, book, "-o", tmp_path / "request.ids")
    assert list(run_ids(tmp_path / "request.ids", model).values()) == [["a", "b", "c"]] * 2


@pytest.mark.parametrize(("stated", "failing"), [(False, ["D"]), (True, [])])
def test_the_ids_wants_more_than_a_default_of_false(written, tmp_path, stated, failing):
    request = written(
        assessed(door("D", 0, 0.9), clauses=['for every door require "self-closing"']), ".ids"
    )
    model = project.create_file("IFC4")
    root.create_entity(model, "IfcProject")
    leaf = root.create_entity(model, "IfcDoor", name="D")
    leaf.GlobalId = guid("D")
    group = pset.add_pset(model, leaf, "Pset_DoorCommon")
    pset.edit_pset(model, group, properties={"SelfClosing": stated})
    model.write(tmp_path / "door.ifc")
    assert run_ids(request, tmp_path / "door.ifc") == {"SelfClosing of IfcDoor": failing}


@given(strategies.from_regex(FIRE_RATINGS, fullmatch=True))
def test_every_fire_rating_that_the_ids_accepts_can_be_read(rating):
    assert parse_fire_rating(rating)


def test_a_baseline_can_be_the_report_that_it_replaces(check, tmp_path):
    book = tiny.rulebook("for every wall require wall.fire_rating >= 60 min")
    report = tmp_path / "report.json"
    assert (
        check(walls(tmp_path / "a.ifc", W={"FireRating": "30"}), book, "-o", report).exit_code == 1
    )
    mended = walls(tmp_path / "b.ifc", W={"FireRating": "90"})
    result = check(mended, book, "-o", report, "--baseline", report)
    assert result.exit_code == 0
    assert "0 new, 1 fixed" in result.stdout
