"""Store labelled real sentences as offsets, so that none of their text enters the repository.

Usage: python training/store_labels.py FILE...
Each FILE is markup kept outside the repository and named after its document, as NAME.txt.
"""

import json
import sys
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from typing import Any

from held_out import HeldOut, data_folder

from clausecheck.errors import InputError
from clausecheck.extractors.language.markup import CELL_SEPARATOR, LabelledSentence, read_markup
from clausecheck.extractors.language.offset_labels import fingerprint, rebuild, source_text

STORE = Path(__file__).parent / "labels" / "real"
SHORTEST_PIECE = 3  # words; anything shorter can be found in any document

Span = tuple[int, int]


class Finder:
    """Finds phrases in a text, ignoring white space and, where it has to, case."""

    def __init__(self, text: str) -> None:
        self._offsets = [offset for offset, letter in enumerate(text) if letter != " "]
        self._exact = text.replace(" ", "")
        self._lower = _lower(self._exact)

    def find(self, phrase: str) -> Span | None:
        wanted = "".join(phrase.split())
        start = self._exact.find(wanted)
        if start < 0:
            start = self._lower.find(_lower(wanted))
        if start < 0 or not wanted:
            return None
        return self._offsets[start], self._offsets[start + len(wanted) - 1] + 1

    def find_pieces(self, phrase: str) -> list[Span]:
        """The phrase in a few long runs, as when lead-ins are joined; empty if it is not there."""
        words, spans = phrase.split(), []
        while words:
            for count in range(len(words), min(SHORTEST_PIECE, len(words)) - 1, -1):
                if span := self.find(" ".join(words[:count])):
                    break
            else:
                return []
            spans.append(span)
            words = words[count:]
        return spans


def record_of(sentence: LabelledSentence, finder: Finder) -> dict[str, Any] | None:
    """None where the document does not hold the sentence."""
    parts = " ".join(sentence.words).split(CELL_SEPARATOR)
    spans = [finder.find(part) if part.strip() else (0, 0) for part in parts]
    if None in spans:
        return None
    return {
        "text": spans,
        "cell": len(parts) > 1,
        "lengths": [len("".join(word.split())) for word in sentence.words],
        "pos": " ".join(sentence.pos),
        "elements": " ".join(sentence.elements),
        "headings": [[span] for span in map(finder.find, sentence.headings) if span],
        "lead_in": finder.find_pieces(sentence.lead_in),
        "previous": finder.find_pieces(sentence.previous),
        "limits": [astuple(limit) for limit in sentence.limits],
    }


def store(markup: Path, data: Path, held_out: HeldOut) -> Counter[str]:
    document = next(data.glob(f"*/{markup.stem}.*"), None)
    if document is None:
        raise InputError(markup, f"{data} has no document of this name")
    text = source_text(document)
    finder = Finder(text)
    counts: Counter[str] = Counter()
    lines = []
    for sentence in read_markup(markup):
        wording = " ".join(sentence.words)
        if any(map(held_out.is_held_out, (wording, sentence.lead_in, sentence.previous))):
            counts["held out"] += 1
        elif record := record_of(sentence, finder):
            record = {"document": document.relative_to(data).as_posix(), **record}
            record["hash"] = fingerprint(rebuild(record, text))
            lines.append(json.dumps(record, separators=(",", ":")) + "\n")
            counts["tagged" if sentence.pos else "limits only"] += 1
        else:
            print(f"not found: {wording}", file=sys.stderr)
            counts["not found"] += 1
    STORE.mkdir(exist_ok=True)
    (STORE / f"{markup.stem}.jsonl").write_text("".join(lines), encoding="utf-8")
    return counts


def _lower(text: str) -> str:
    """Lower case of the same length, so that offsets hold."""
    return "".join(letter.lower()[0] for letter in text)


def main(paths: list[Path]) -> None:
    data = data_folder()
    try:
        held_out = HeldOut(data)
        for path in paths:
            print(path.stem, dict(store(path, data, held_out)))
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
