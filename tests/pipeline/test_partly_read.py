"""A page or a record that could not be read is said everywhere, and is never remembered as read."""

import csv
import json
import os
import shutil
import zipfile
from dataclasses import replace

import openpyxl
import pypdfium2
import pytest
from lxml import etree
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import clausecheck
from clausecheck.extractors.building.ifc.shapes.kernel import Kernel
from clausecheck.pipeline import cache
from clausecheck.pipeline.extract import DEFAULT_NETWORKS, extract_code
from clausecheck.pipeline.measure import measure_models
from clausecheck.pipeline.rulebook_file import dump_rulebooks
from tests.reasoning import tiny

MET = "for every ramp require ramp.rise <= 1 m"
LAST_LINES = "ENDSEC;\nEND-ISO-10303-21;"


@pytest.fixture
def rulebook(write):
    def stored(**changes):
        return write("code.json", dump_rulebooks([replace(tiny.rulebook(MET), **changes)]).decode())

    return stored


@pytest.fixture
def office_with(office, write):
    """The sample office, with more at the end of its records."""

    def changed(records):
        head, _, _ = office.read_text(encoding="utf-8").rpartition("ENDSEC;")
        return write("model.ifc", f"{head}{records}\n{LAST_LINES}")

    return changed


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSECHECK_CACHE", str(tmp_path / "cache"))


def test_unread_pages_open_every_report_and_fail_the_check(command, office, rulebook, tmp_path):
    assert command("check", office, "--code", rulebook()).returncode == 0
    code, said = rulebook(unreadable_pages=(2, 3, 4, 9)), "pages 2-4, 9 could not be read"
    paths = {form: tmp_path / f"r.{form}" for form in "html json csv xlsx xml bcf ids".split()}
    done = command("check", office, "--code", code, *(f"-o{path}" for path in paths.values()))
    assert done.returncode == 1
    with zipfile.ZipFile(paths["bcf"]) as topics:
        first_topic = topics.read(topics.namelist()[1]).decode()
    openings = [
        done.stderr,
        done.stdout.splitlines()[0],
        paths["html"].read_text(encoding="utf-8").partition('<nav class="counts"')[0],
        json.loads(paths["json"].read_bytes())["unread"][0],
        next(csv.DictReader(paths["csv"].read_text(encoding="utf-8-sig").splitlines()))["cause"],
        openpyxl.load_workbook(paths["xlsx"])["Summary"]["B2"].value,
        etree.parse(paths["xml"]).xpath("string(testsuite[1][@errors=1]//error/@message)"),
        first_topic,
        etree.parse(paths["ids"]).findtext("{*}info/{*}description"),
    ]
    assert [text for text in openings if said not in text] == []
    assert command("check", office, "--code", code, "--fail-on", "fail").returncode == 0


@pytest.mark.parametrize(
    "records",
    [
        "#900001=IFCGIRDER('0a$0a$0a$0a$0a$0a$0a$0',$,'Low',$,$,$,$,$,$);",
        "#900001=IFCBEAM('0a$0a$0a$0a$0a$0a$0a$0',$,'Low',$,$,#900002,$,$,$);",
        "#900001=IFCBEAM('0a$0a",
    ],
)
def test_a_model_with_an_unread_record_passes_nothing(command, office_with, rulebook, records):
    done = command("check", office_with(records), "--code", rulebook())
    assert done.returncode == 1
    assert "model.ifc: records could not be read" in done.stderr
    assert "1 unknown, 0 pass" in done.stdout


def test_a_record_in_a_comment_is_not_missed(office_with):
    assert not clausecheck.measure(office_with("/*\n#900001=IFCBEAM('old');\n*/")).unread


def test_a_batch_says_what_was_not_read_on_every_run(command, office, rulebook, write):
    rulebook(unreadable_pages=(7,))
    jobs = write("jobs.toml", f"codes = 'code.json'\nmodels = '{office}'\nformats = 'json'")
    for done in (command("batch", jobs), command("batch", jobs)):
        assert (done.returncode, done.stderr.count("page 7 could not be read")) == (1, 1)
    for name in ("index.html", "summary.json", "summary.csv"):
        assert b"page 7 could not be read" in (jobs.parent / "reports" / name).read_bytes()


def typed_and_scanned(path):
    """Page 1 is text, and page 2 a picture of text."""

    def pages(*contents):
        canvas = Canvas(str(path))
        for content in contents:
            if isinstance(content, ImageReader):
                canvas.drawImage(content, 0, 0, 595, 842)
            else:
                canvas.drawString(72, 760, content[0])
                canvas.drawString(72, 730, content[1])
            canvas.showPage()
        canvas.save()

    pages(("2 Ramps", "Ramps shall have a width of at least 1100 mm."))
    scan = ImageReader(pypdfium2.PdfDocument(path.read_bytes())[0].render(scale=3).to_pil())
    pages(("1 Doors", "Doors shall have a width of at least 700 mm."), scan)
    return path


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_page_on_which_ocr_broke_down_is_read_in_the_next_run(command, write, tmp_path):
    typed_and_scanned(tmp_path / "code.pdf")
    jobs = write("jobs.toml", "codes = 'code.pdf'")
    broken = command("batch", jobs, env=os.environ | {"TESSDATA_PREFIX": str(tmp_path)})
    assert (broken.returncode, "page 2 could not be read" in broken.stderr) == (1, True)
    assert command("batch", jobs).returncode == 0
    assert b"1100 mm" in (tmp_path / "reports/rulebooks/code.json").read_bytes()


def test_a_building_whose_kernel_was_killed_is_not_cached(office, write, own_cache, monkeypatch):
    import ifcopenshell

    model = ifcopenshell.open(office)
    body = (
        model.by_type("IfcRamp")[0].Representation
        or model.by_type("IfcRampFlight")[0].Representation
    )
    centre = model.createIfcAxis2Placement3D(model.createIfcCartesianPoint((0.0, 0.0, 0.0)))
    body.Representations[0].Items = [model.createIfcCsgSolid(model.createIfcSphere(centre, 0.5))]
    path, start = write("ball.ifc", model.to_string()), Kernel.start

    def killed_at_once(kernel):
        process = start(kernel)
        process.kill()
        return process

    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "start", killed_at_once)
        assert any("crashed" in fault.detail for fault in measure_models([path]).faults)
    assert not any("crashed" in fault.detail for fault in measure_models([path]).faults)
    assert cache.contents()["building"][0] == 1


def test_a_code_that_is_saved_while_it_is_read_is_refused_and_not_cached(tmp_path, own_cache):
    code = typed_and_scanned(tmp_path / "code.pdf")
    content = code.read_bytes()

    def save_again(*_):
        with code.open("r+b") as file:
            file.write(content)

    with pytest.raises(clausecheck.InputError, match="changed while it was being read"):
        extract_code(code, DEFAULT_NETWORKS, save_again)
    assert not cache.contents()
