"""Labels of real text, kept as offsets into documents that we may not copy.

A file holds the passages of one document, a JSON object a line. Each text is a list of pieces:
[start, end] in the document's `source_text`, or a few characters that the reader put there.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from clausecheck.extractors.language.frames.descriptions import LINKED
from clausecheck.extractors.language.frames.frame import Frame, Passage
from clausecheck.extractors.language.frames.notation import format_frame, parse_frame
from clausecheck.extractors.language.offset_labels import source_text

FOLDER = Path(__file__).parent / "real"

_SHORTEST = 4


def read_stored(path: Path, data: Path) -> Iterator[tuple[Passage, Frame]]:
    text = source_text(_document(path.stem, data))

    def spelt(pieces: list[Any]) -> str:
        return "".join(p if isinstance(p, str) else text[slice(*p)] for p in pieces)

    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        record = json.loads(line)
        passage = Passage(
            spelt(record["text"]),
            record["form"],
            tuple(map(spelt, record.get("headings", ()))),
            spelt(record.get("lead_in", ())),
            spelt(record.get("previous", ())),
        )
        if _digest(passage) != record["hash"]:
            raise ValueError(f"{path}, line {number}: the document no longer holds this text")
        yield passage, parse_frame(record["frame"], passage.text, LINKED)


def store(name: str, labelled: Iterable[tuple[Passage, Frame]], data: Path) -> None:
    """`name` is the stem of a document in the data folder."""
    text = source_text(_document(name, data))

    @cache
    def pieces(words: str) -> list[Any]:
        return list(_pieces(words, text))

    with (FOLDER / f"{name}.jsonl").open("w", encoding="utf-8") as file:
        for passage, frame in labelled:
            record = {
                "form": passage.form,
                "text": pieces(passage.text),
                "headings": list(map(pieces, passage.headings)),
                "lead_in": pieces(passage.lead_in),
                "previous": pieces(passage.previous),
                "frame": format_frame(frame),
                "hash": _digest(passage),
            }
            kept = {key: value for key, value in record.items() if value}
            print(json.dumps(kept, separators=(",", ":"), ensure_ascii=False), file=file)


def _pieces(words: str, text: str) -> Iterator[str | list[int]]:
    """The longest runs that the text holds, and the characters between them."""
    while words:
        found, missing = 0, len(words) + 1
        size = len(words)
        while missing - found > 1:
            found, missing = (size, missing) if words[:size] in text else (found, size)
            size = (found + missing) // 2
        start = text.find(words[:found])
        yield [start, start + found] if found >= _SHORTEST else words[: found or 1]
        words = words[found or 1 :]


def _document(name: str, data: Path) -> Path:
    folders = ("codes", "text", "corpora")
    return next(path for folder in folders for path in (data / folder).glob(f"{name}.*"))


def _digest(passage: Passage) -> str:
    return hashlib.sha256(repr(passage).encode()).hexdigest()[:8]
