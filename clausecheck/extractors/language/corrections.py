"""Transformational rules that mend a network's labels, and their readable notation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.extractors.language.conll import LAYERS, Layer
from clausecheck.reading import read_text

_RULE = re.compile(rf"({'|'.join(LAYERS)}): (\S+) -> (\S+) if (.+?)(?:  # mends (\d+))?")
_CONDITION = re.compile(r"(word|label)\[([+-]?\d{1,2})\] = (\S+)")


@dataclass(frozen=True, slots=True)
class Condition:
    """The lower-case word, or the label, that stands `offset` words away."""

    feature: str
    offset: int
    value: str


@dataclass(frozen=True, slots=True)
class Correction:
    """`mends` counts the errors that it removed from the text that it was learned on."""

    layer: Layer
    old: str
    new: str
    conditions: tuple[Condition, ...]
    mends: int = 0

    def __str__(self) -> str:
        conditions = " & ".join(f"{c.feature}[{c.offset}] = {c.value}" for c in self.conditions)
        return f"{self.layer}: {self.old} -> {self.new} if {conditions}  # mends {self.mends}"

    def applied(self, words: Sequence[str], labels: tuple[str, ...]) -> tuple[str, ...]:
        """All places change at once, so that one change does not set off the next."""
        if self.old not in labels:
            return labels
        return tuple(
            self.new if label == self.old and self._holds(words, labels, place) else label
            for place, label in enumerate(labels)
        )

    def _holds(self, words: Sequence[str], labels: Sequence[str], place: int) -> bool:
        for condition in self.conditions:
            at = place + condition.offset
            if not 0 <= at < len(words):
                return False
            found = words[at].lower() if condition.feature == "word" else labels[at]
            if found != condition.value:
                return False
        return True


def corrections_text(corrections: Iterable[Correction]) -> str:
    return "".join(f"{correction}\n" for correction in corrections)


def read_corrections(path: Path) -> tuple[Correction, ...]:
    corrections = []
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if (correction := _parsed(line)) is None:
            raise InputError(path, f"line {number}: expected `pos: NN -> JJ if word[0] = clear`")
        corrections.append(correction)
    return tuple(corrections)


def _parsed(line: str) -> Correction | None:
    if not (rule := _RULE.fullmatch(line)):
        return None
    found = [_CONDITION.fullmatch(text) for text in re.split(r" & (?=word\[|label\[)", rule[4])]
    if not all(found):
        return None
    conditions = tuple(Condition(each[1], int(each[2]), each[3]) for each in found if each)
    layer = next(layer for layer in LAYERS if layer == rule[1])
    return Correction(layer, rule[2], rule[3], conditions, int(rule[5] or 0))
