"""What the networks are asked and what they answer. Importing this loads no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from clausecheck.extractors.language.frames.frame import Frame, Passage
from clausecheck.progress import Progress


@dataclass(frozen=True, slots=True)
class Tagged:
    """One label of each layer for each word: "NN", "B-S", "B-NP"."""

    words: tuple[str, ...]
    pos: tuple[str, ...]
    elements: tuple[str, ...]
    phrases: tuple[str, ...]


class Networks(Protocol):
    """What the composer needs of the language stage. Both calls batch by length."""

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Tagged]: ...

    def read(self, passages: Sequence[Passage], progress: Progress) -> list[Frame]: ...
