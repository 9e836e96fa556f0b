import sys
from dataclasses import replace
from pathlib import Path

import pytest

from clausecheck.errors import InputError
from clausecheck.extractors.document.reader import read_document
from clausecheck.extractors.document.second_process import read_apart
from clausecheck.progress import silent

CODE = Path(__file__).parents[2] / "samples/code-2025.pdf"


def comparable(document):
    sections, references = document.sections, document.references
    return replace(document, sections=list(sections.adjacency()), references=list(references.edges))


def test_a_second_process_gives_the_same_document_and_progress():
    here, apart = [], []
    expected = read_document(CODE, lambda *step: here.append(step))
    document = read_apart(CODE, lambda *step: apart.append(step), lambda: apart.append("other"))
    assert comparable(document) == comparable(expected)
    assert apart == [here[0], "other", *here[1:]]


def test_a_refusal_does_not_wait_for_the_other_work(tmp_path):
    path = tmp_path / "条例 1.pdf"
    path.touch()
    with pytest.raises(InputError, match=r"条例 1\.pdf: the file is empty"):
        read_apart(path, silent, lambda: pytest.fail("the other work began"))


def test_an_error_of_the_other_work_is_passed_on(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_apart(CODE, silent, (tmp_path / "absent").read_bytes)


def test_without_an_interpreter_the_caller_is_left_to_read(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert read_apart(CODE, silent, list) is None
