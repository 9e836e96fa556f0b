"""Bytes and control codes in names reach no terminal, and break no file that we write."""

import json
import os
import sys
import tomllib
import zipfile

import pytest

import clausecheck
from clausecheck.pipeline.project.template import project_template
from clausecheck.pipeline.reports.questions import Asked
from clausecheck.reasoning.findings import Question


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_files_named_in_a_legacy_encoding_are_checked(command, samples, office, write, tmp_path):
    model, code = (tmp_path / os.fsdecode(name) for name in (b"caf\xe9.ifc", b"r\xe8gles.pdf"))
    model.write_bytes(office.read_bytes())
    code.write_bytes((samples / "code-2025.pdf").read_bytes())
    formats = "formats = ['html', 'json', 'csv', 'xlsx', 'xml', 'bcf', 'ids']"
    done = command("batch", write("jobs.toml", f"codes = '*.pdf'\nmodels = '*.ifc'\n{formats}"))
    assert (done.returncode, done.stderr) == (1, "")
    report = json.loads((tmp_path / "reports/buildings/caf%E9/r%E8gles.json").read_bytes())
    names = [file["name"] for file in report["models"] + report["codes"]]
    assert names == ["caf%E9.ifc", "r%E8gles.pdf"]
    assert command("check", model, "--code", code).returncode == 1


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_a_name_cannot_drive_the_terminal(command, office, write, form):
    text = office.read_text(encoding="utf-8").replace("Entrance ramp", r"\X\1B]0;\X\07\X\9BSlope")
    shown = command("measure", write("model.ifc", text), "--format", form).stdout
    assert "Slope" in shown
    assert not set(shown) & set("\x1b\x07\x9b")


def test_nor_can_a_name_in_an_error(command):
    assert command("measure", "a\x1b]0;b.ifc").stderr.startswith("clausecheck: a ]0;b.ifc: ")


def test_any_question_can_be_answered_in_the_file_that_init_writes():
    phrase = "".join(map(chr, range(0xA0)))
    question = Question(phrase=phrase, kinds=("door",), sections=("1\x01",), reviews=1, others=0)
    asked = Asked(question, phrase, (), phrase, phrase, phrase)
    answered = project_template([], [], [asked]).replace('\n# "\\u0000', '\n"\\u0000')
    assert tomllib.loads(answered)["answers"] == {phrase: True}


def test_ifcxml_is_named_zipped_or_not(write, tmp_path):
    plain = write("house.ifcxml", '<?xml version="1.0"?>\n<ifcXML/>')
    with zipfile.ZipFile(tmp_path / "house.ifczip", "w") as archive:
        archive.write(plain, plain.name)
    for path in (plain, tmp_path / "house.ifczip"):
        with pytest.raises(clausecheck.InputError, match="ifcXML is not read"):
            clausecheck.measure(path)
