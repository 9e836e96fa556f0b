"""Labelled sentences as CoNLL text: TOKEN, PENN, ELEMENT and PHRASE, split by tabs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

from clausecheck.errors import InputError
from clausecheck.reading import read_text

Layer = Literal["pos", "elements", "phrases"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
ABSENT = "_"


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence with the layers that it was labelled in; `notes` are its `# name = value`."""

    words: tuple[str, ...]
    labels: Mapping[Layer, tuple[str, ...]] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)

    @property
    def document(self) -> str:
        return self.notes.get("source", "").partition(" ")[0]


def read_conll(path: Path) -> list[Example]:
    """Columns on the right may be left out. A sentence's source defaults to the file's name."""
    lines = enumerate(read_text(path).split("\n"), 1)
    blocks = (block for filled, block in groupby(lines, lambda x: bool(x[1].strip())) if filled)
    examples = [example for block in blocks if (example := _example(path, block))]
    if not examples:
        raise InputError(path, "holds no sentence")
    return examples


def conll_text(example: Example) -> str:
    notes = [f"# {name} = {value}\n" for name, value in example.notes.items()]
    columns = [example.labels.get(layer, [ABSENT] * len(example.words)) for layer in LAYERS]
    rows = ["\t".join(row) + "\n" for row in zip(example.words, *columns, strict=True)]
    return "".join([*notes, *rows, "\n"])


def spans(labels: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """The kind, start and exclusive end of each run of B- and I- labels."""
    for start, label in enumerate(labels):
        if opened(label, labels[start - 1] if start else "").startswith("B-"):
            end = start + 1
            while end < len(labels) and labels[end] == f"I-{label[2:]}":
                end += 1
            yield label[2:], start, end


@lru_cache(maxsize=1 << 14)
def opened(label: str, previous: str) -> str:
    """An I- label that continues nothing becomes B-."""
    return f"B-{label[2:]}" if label.startswith("I-") and previous[2:] != label[2:] else label


def kind_of(label: str) -> str:
    return label[2:] if label.startswith(("B-", "I-")) else label


def _example(path: Path, block: Iterable[tuple[int, str]]) -> Example | None:
    notes = {"source": path.stem}
    rows: list[list[str]] = []
    for number, line in block:
        cells = [cell.strip() for cell in line.strip().split("\t")]
        if line.startswith("#") and cells[0] != "#" and not rows and len(cells) == 1:
            name, _, value = cells[0][1:].partition("=")
            notes[name.strip()] = value.strip()
        elif fault := _fault(cells, rows[0] if rows else cells):
            raise InputError(path, f"line {number}: {fault}")
        else:
            rows.append(cells)
    if not rows:
        return None
    words, *columns = zip(*rows, strict=True)
    labelled = zip(LAYERS, columns, strict=False)
    return Example(words, {layer: tags for layer, tags in labelled if tags[0] != ABSENT}, notes)


def _fault(cells: list[str], first: list[str]) -> str:
    if not 2 <= len(cells) <= 1 + len(LAYERS) or not all(cells):
        return "expected TOKEN, PENN and at most ELEMENT and PHRASE, split by tabs"
    if [cell == ABSENT for cell in cells[1:]] != [cell == ABSENT for cell in first[1:]]:
        return "every word of a sentence must fill the same columns"
    if any(" " in cell for cell in cells[1:]):
        return "a label holds a space"
    return ""
