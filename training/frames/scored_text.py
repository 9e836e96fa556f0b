"""Keep out of training whatever is close to scored text."""

import re
from pathlib import Path

from clausecheck.extractors.language.offset_labels import source_text

NEAR = 0.7
SET_ASIDE = (
    "text/us-nyc-housing-maintenance-code-subchapter-3-2020.txt",
    "text/us-nyc-1968-subchapter-08-places-of-assembly.txt",
)
"""No label comes from these, so that questions on them are a fair test."""


class ScoredText:
    """Compares runs of four words, with every number masked."""

    def __init__(self, texts: list[str]) -> None:
        self._grams = set().union(*map(_grams, texts))

    def is_near(self, text: str) -> bool:
        grams = _grams(text)
        return len(grams) > 3 and len(grams & self._grams) >= NEAR * len(grams)


def tagged_key(data: Path) -> ScoredText:
    """The sentences of the taggers' key, which no passage may repeat."""
    lines = (data / "corpora/tokens.conll").read_text(encoding="utf-8").splitlines()
    return ScoredText([" ".join(line.split("\t")[0] for line in lines if "\t" in line)])


def untrained_codes(data: Path) -> ScoredText:
    """The codes that are only for scoring, which no invented passage may repeat."""
    paths = [*data.glob("untrained/*"), *data.glob("cases/wording/*"), *data.glob("cases/*/*.md")]
    paths += [data / name for name in SET_ASIDE]
    return ScoredText([source_text(path) for path in paths if path.suffix != ".jsonl"])


def _grams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[a-z]+|#", re.sub(r"\d[\d.,/ ]*", " # ", text.lower()))
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))
