"""Write the corpora that the recipes name into training/build/, as CoNLL.

Usage: python training/prepare_corpora.py [public] [labels] [text]
"""

import csv
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from held_out import HeldOut, data_folder
from treebanks import read_conllu, read_trees

from clausecheck.extractors.language.conll import Example, conll_text
from clausecheck.extractors.language.markup import CELL_SEPARATOR, LabelledSentence, read_markup
from clausecheck.extractors.language.offset_labels import read_offset_labels, source_text
from clausecheck.extractors.language.tokens import words_of

BUILD = Path(__file__).parent / "build"
LABELS = Path(__file__).parent / "labels"
# No shipped network trains on these styles and documents: they choose settings and teach rules.
DEVELOPMENT = ("canadian", "irc", "uk-approved-document-h-2015", "fi-decree-accessibility")
MASC_TEST_EVERY = 5  # documents
SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)][.:;]) (?=[A-Z(•]|\d+\.\d|[a-z]\. )| • ")
OPENING_NUMBER = re.compile(r"^(?:[A-Z]?\d+(?:\.\d+)+|\(\w{1,4}\)|[a-z]\.|•) ")
SENTENCE_WORDS = range(5, 81)
LEAST_PROSE = 0.5  # share of lower-case words; below it are tables, contents and indexes


def write(name: str, examples: Iterable[Example]) -> None:
    text = "".join(map(conll_text, examples))
    (BUILD / f"{name}.conll").write_text(text, encoding="utf-8")


def write_public(data: Path) -> None:
    corpora = data / "corpora"
    for part in ("train", "dev", "test"):
        gum = corpora / "gum" / f"en_gum-open-{part}"
        write(f"ewt-{part}", read_conllu(corpora / "ewt" / f"en_ewt-ud-{part}.conllu.gz"))
        write(f"gum-{part}", read_conllu(Path(f"{gum}.conllu.gz"), Path(f"{gum}.ptb.gz")))
    masc = list(read_trees(corpora / "masc" / "masc-ptb.tsv.gz"))
    tested = sorted({example.document for example in masc})[::MASC_TEST_EVERY]
    write("masc-train", (example for example in masc if example.document not in tested))
    write("masc-test", (example for example in masc if example.document in tested))
    for part in ("train", "test"):
        write(f"accord-{part}", _accord(corpora / "code-accord" / f"entities-{part}.csv"))
    shutil.copyfile(corpora / "glove" / "glove.6B.50d.top40k.txt.gz", BUILD / "glove.txt.gz")
    shutil.copyfile(corpora / "tokens.conll", BUILD / "tokens.conll")


def write_labels(data: Path) -> None:
    held_out = HeldOut(data)
    examples = {
        each.words: Example(
            each.words, {"pos": each.pos, "elements": each.elements}, {"source": each.source}
        )
        for each in _labelled(data)
        if each.pos and not held_out.is_held_out(" ".join(each.words))
    }.values()
    write("code-train", (each for each in examples if each.document not in DEVELOPMENT))
    write("code-dev", (each for each in examples if each.document in DEVELOPMENT))


def write_text(data: Path) -> None:
    """The sentences that the teacher labels, a line each."""
    held_out = HeldOut(data)
    documents = [*data.glob("codes/*.pdf"), *data.glob("codes/*.md"), *data.glob("corpora/*.json")]
    sentences = [
        words
        for path in sorted(documents)
        if path.stem not in DEVELOPMENT
        for words in _prose(source_text(path))
    ]
    for each in _labelled(data):
        if each.source not in DEVELOPMENT and CELL_SEPARATOR not in each.words:
            sentences += [list(each.words), words_of(each.lead_in)]
    lines = dict.fromkeys(" ".join(words) for words in sentences if words)
    kept = "".join(f"{line}\n" for line in lines if not held_out.is_held_out(line))
    (BUILD / "code-text.txt").write_text(kept, encoding="utf-8")


def _accord(path: Path) -> Iterator[Example]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            words, labels = tuple(row["processed_content"].split()), tuple(row["label"].split())
            yield Example(words, {"elements": labels}, {"source": "code-accord"})


def _labelled(data: Path) -> Iterator[LabelledSentence]:
    for path in sorted(LABELS.glob("*.txt")):
        yield from read_markup(path)
    for path in sorted(LABELS.glob("real/*.jsonl")):
        yield from read_offset_labels(path, data)


def _prose(text: str) -> Iterator[list[str]]:
    for sentence in SENTENCE_BREAK.split(text):
        words = words_of(OPENING_NUMBER.sub("", sentence))
        if len(words) in SENTENCE_WORDS and sum(map(str.islower, words)) > LEAST_PROSE * len(words):
            yield words


if __name__ == "__main__":
    jobs = {"public": write_public, "labels": write_labels, "text": write_text}
    BUILD.mkdir(exist_ok=True)
    for job in sys.argv[1:] or jobs:
        jobs[job](data_folder())
