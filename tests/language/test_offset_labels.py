import json
from pathlib import Path

import pytest

from clausecheck.errors import InputError
from clausecheck.extractors.language.markup import LabelledLimit, LabelledSentence
from clausecheck.extractors.language.offset_labels import (
    fingerprint,
    read_offset_labels,
    source_text,
)

CODE = "## Hatches\n\n**Hatches** are\n[600mm](#size) wide."
SENTENCE = LabelledSentence(
    source="code",
    words=("Hatches", "are", "600", "mm", "wide", "."),
    headings=("Hatches",),
    limits=(LabelledLimit(2, "require", ">=", None, qualifiers=((0, 1),)),),
)


def write_labels(folder: Path, code: str) -> Path:
    (folder / "code.md").write_text(code, encoding="utf-8")
    record = {
        "document": "code.md",
        "text": [[8, 31]],
        "cell": False,
        "lengths": [len(word) for word in SENTENCE.words],
        "pos": "",
        "elements": "",
        "headings": [[[0, 7]]],
        "lead_in": [],
        "previous": [],
        "limits": [[2, "require", ">=", None, [[0, 1]], []]],
        "hash": fingerprint(SENTENCE),
    }
    path = folder / "code.jsonl"
    path.write_text(json.dumps(record), encoding="utf-8")
    return path


def test_a_sentence_is_rebuilt_from_its_offsets(tmp_path: Path) -> None:
    assert read_offset_labels(write_labels(tmp_path, CODE), tmp_path) == [SENTENCE]


def test_a_changed_document_is_refused(tmp_path: Path) -> None:
    labels = write_labels(tmp_path, CODE.replace("600", "700"))
    with pytest.raises(InputError, match="line 1"):
        read_offset_labels(labels, tmp_path)


def test_handbook_marks_and_addresses_are_dropped(tmp_path: Path) -> None:
    path = tmp_path / "handbook.json"
    section = {"url": "hatches.html", "1.1 Size": [["#Li1_1#a #DEFINED#hatch#TERM#\n opens"]]}
    path.write_text(json.dumps({"Hatches": section}), encoding="utf-8")
    assert source_text(path) == "Hatches 1.1 Size a hatch opens"
