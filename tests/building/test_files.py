import re
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from clausecheck.errors import InputError
from clausecheck.extractors.building.ifc import opening
from clausecheck.extractors.building.selectors import select
from clausecheck.extractors.building.survey import measure_building
from tests.building.plan_builder import Measured
from tests.building.stair_builder import Works, treads, values


@pytest.fixture
def model(tmp_path):
    works = Works("IFC2X3")
    works.floor((-2, -2, 8, 4))
    flight = works.add("IfcStairFlight", "Treppe Süd", treads(5, 0.18, 0.28, 1))
    works.assemble("IfcStair", "stair", [flight])
    works.block("IfcWall", "wall", (0, 1, 4, 1.2))
    return works.write(tmp_path / "model.ifc")


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return path


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"'IFC2X3'", b"'IFC2X_FINAL'"),
        lambda text: text.replace(b"'IFC2X3'", b"'ifc2x3'"),
        lambda text: text.replace(b"(.AREA.,$", b"(.AREA.,*"),
        lambda text: text + b"\n\n",
        lambda text: text.replace(b"\\X2\\00FC\\X0\\", "ü".encode()),
        lambda text: text.replace(b"\\X2\\00FC\\X0\\", "ü".encode("cp1252")),
        lambda text: text.replace(b"'building',$", rb"'building','C:\Users\plan'"),
    ],
    ids=["Windows", "Allplan", "lower case", "Renga", "blank lines", "UTF-8", "ANSI", "backslash"],
)
def test_a_file_as_tools_save_it_reads_as_the_clean_one(model, resave):
    other = model.with_name("Модель 1.IFC")
    other.write_bytes(resave(model.read_bytes()))
    assert other.read_bytes() != model.read_bytes()
    assert measure_building([other]).elements == measure_building([model]).elements


def test_an_archive_reads_as_the_model_in_it(model):
    archive = zipped(model.with_suffix(".IfcZip"), MODEL_IFC=model.read_bytes(), notes_txt="notes")
    assert measure_building([archive]).elements == measure_building([model]).elements


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: b"", "empty"),
        (lambda text: b"%PDF-1.7\n", "not an IFC file"),
        (lambda text: text[: text.rindex(b"\n#")], "truncated"),
        (lambda text: text.replace(b"IFC2X3", b"IFC9"), "unknown schema IFC9"),
        (lambda text: text.replace(b"IFC2X3", b"CONFIG_CONTROL_DESIGN"), "unknown schema"),
        (lambda text: text.replace(b"LENGTHUNIT", b"TIMEUNIT"), "no unit of length"),
        (lambda text: re.sub(rb"#\d+=IFCPROJECT.*", b"", text), "no project"),
        (lambda text: text[:900] + bytes(512) + text[1412:], "overwritten"),
        (lambda text: b"PK\x03\x04" + text, "cannot be unpacked"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(model, spoil, cause):
    model.write_bytes(spoil(model.read_bytes()))
    with pytest.raises(InputError, match=f"model.ifc: .*{cause}"):
        measure_building([model])


def test_records_that_cannot_be_read_are_reported(model):
    model.write_bytes(model.read_bytes().replace(b"IFCWALL(", b"IFCWAL("))
    (fault,) = measure_building([model]).faults
    assert "elements may be missing" in fault.cause
    assert "IFCWAL" in fault.detail


def test_missing_files_and_ambiguous_archives_are_refused(model):
    with pytest.raises(InputError, match="cannot be read"):
        measure_building([model.with_name("absent.ifc")])
    with pytest.raises(InputError, match=r"holds 2 \.ifc files"):
        measure_building([zipped(model.with_suffix(".ifczip"), a_ifc="", b_ifc="")])


def test_an_archive_that_unpacks_beyond_the_limit_is_refused(model, monkeypatch):
    monkeypatch.setattr(opening, "MAX_BYTES", 100_000)
    with pytest.raises(InputError, match="larger than"):
        measure_building([zipped(model.with_suffix(".ifczip"), a_ifc=b" " * 1_000_000)])


def test_files_in_different_units_are_one_building(model, tmp_path):
    services = Works(millimetres=True)
    services.count = 1000
    services.block("IfcDuctSegment", "duct", (-1, -1, 3, 2), 3.0, 3.3)
    found = Measured(measure_building([model, services.write(tmp_path / "ducts.ifc")]))
    assert found.ends("Treppe Süd", "stair.headroom") == pytest.approx((2.1, 2.1), abs=0.002)


def test_a_model_given_twice_counts_once(model):
    assert measure_building([model, model]).elements == measure_building([model]).elements


def test_elements_that_share_a_global_id_are_both_measured(tmp_path):
    works = Works()
    first = works.add("IfcStair", "low", treads(5, 0.15, 0.28, 1))
    works.add("IfcStair", "high", treads(5, 0.2, 0.28, 1, y=3)).GlobalId = first.GlobalId
    found = works.measure(tmp_path)
    assert values(found, "low", "stair.riser_height") == [0.15]
    assert values(found, "high", "stair.riser_height") == [0.2]


def test_a_selected_stair_brings_its_flights(model):
    flight = Measured(measure_building([model]))["Treppe Süd"]
    assert len(select([model], "IfcStair")) == 2
    assert flight.guid in select([model], "IfcStair")
    with pytest.raises(ValueError, match="not an IfcOpenShell selector"):
        select([model], "IfcStair, (")


def test_a_worker_process_gets_the_same_building(model):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(measure_building, [model]).result() == measure_building([model])
