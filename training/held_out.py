"""What must stay out of all training: the scored text, and text kept fresh for later tests."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from clausecheck.extractors.language.offset_labels import handbook_text, markdown_text, page_texts

FRESH_PAGES = {
    "uk-approved-document-m-vol2-2015.pdf": range(34, 1000),
    "uk-approved-document-k-2013.pdf": range(35, 1000),
    "uk-approved-document-b-vol1-2019-body.pdf": range(23, 41),
}
FRESH_HANDBOOK_SECTIONS = {
    "scotland-technical-handbook-2020-non-domestic.json": ("4.",),
    "scotland-technical-handbook-2020-domestic.json": ("4.3 ", "4.4 "),
}
GRAM_LENGTH = 16
NEAR_SHARE = 0.6


class HeldOut:
    """Compares letters and digits only, so a sentence is caught wherever it is printed."""

    def __init__(self, data: Path) -> None:
        sentences = [_letters(sentence) for sentence in _scored_sentences(data)]
        passages = [_letters(passage) for passage in _passages(data)]
        self._text = " ".join(sentences + passages)
        self._grams = set().union(*map(_grams, sentences + passages))
        self._sizes = [len(_grams(sentence)) for sentence in sentences]
        self._owners: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(sentences):
            for gram in _grams(sentence):
                self._owners[gram].append(index)

    def is_held_out(self, sentence: str) -> bool:
        """True if most of the sentence is held-out text, or it holds most of a scored sentence."""
        letters = _letters(sentence)
        grams = _grams(letters)
        if not grams:
            return bool(letters) and letters in self._text
        shared = grams & self._grams
        if len(shared) >= NEAR_SHARE * len(grams):
            return True
        hits = Counter(index for gram in shared for index in self._owners.get(gram, ()))
        return any(count >= NEAR_SHARE * self._sizes[index] for index, count in hits.items())


def data_folder() -> Path:
    return Path(os.environ.get("CLAUSECHECK_DATA", "../shared"))


def _scored_sentences(data: Path) -> Iterator[str]:
    for block in (data / "corpora/tokens.conll").read_text(encoding="utf-8").split("\n\n"):
        yield " ".join(line.split("\t")[0] for line in block.splitlines() if "\t" in line)


def _passages(data: Path) -> Iterator[str]:
    for line in (data / "codes/limits-scope.jsonl").read_text(encoding="utf-8").splitlines():
        scope = json.loads(line)
        path = data / "codes" / scope["doc"]
        if "pages" in scope:
            yield from _pages(path, [*scope["pages"], *FRESH_PAGES.get(path.name, ())])
        else:
            yield from _sections(path, scope["sections"])
    for name, prefixes in FRESH_HANDBOOK_SECTIONS.items():
        handbook = json.loads((data / "corpora" / name).read_text(encoding="utf-8"))
        for chapter in handbook.values():
            yield from (handbook_text(chapter[key]) for key in chapter if key.startswith(prefixes))


def _pages(path: Path, numbers: Iterable[int]) -> list[str]:
    wanted = set(numbers)
    return [text for number, text in enumerate(page_texts(path), 1) if number in wanted]


def _sections(path: Path, numbers: list[str]) -> Iterator[str]:
    """Each section runs to the next heading of its level, with its figures' descriptions."""
    for section in re.split(r"(?m)^#{1,3} ", path.read_text(encoding="utf-8")):
        if section.partition(" ")[0] in numbers:
            yield markdown_text(section)
            yield from re.findall(r'alt="([^"]*)"', section)


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _grams(letters: str) -> set[str]:
    return {letters[i : i + GRAM_LENGTH] for i in range(len(letters) - GRAM_LENGTH + 1)}
