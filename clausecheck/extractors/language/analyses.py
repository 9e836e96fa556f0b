"""What the networks are asked and what they answer. Importing this loads no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Tagged:
    """One label of each layer for each word: "NN", "B-S", "B-NP"."""

    words: tuple[str, ...]
    pos: tuple[str, ...]
    elements: tuple[str, ...]
    phrases: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence in its context, with the position of the first word of each quantity in it.

    A table's cell is the words of "row heading | column heading | cell", under its caption.
    """

    words: tuple[str, ...]
    anchors: tuple[int, ...]
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    previous: str = ""


@dataclass(frozen=True, slots=True)
class LimitGuess:
    """The heads' probabilities for one quantity.

    Roles are require, condition, exception, info and none. The measure None is "no listed one".
    `qualifying` and `exempting` give, for each word, the chance that it narrows the limit.
    """

    roles: dict[str, float]
    comparators: dict[str, float]
    measures: dict[str | None, float]
    qualifying: tuple[float, ...]
    exempting: tuple[float, ...]


class Networks(Protocol):
    """What the clause builder needs of the language stage. Both calls batch by length."""

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Tagged]: ...

    def guess_limits(self, passages: Sequence[Passage]) -> list[tuple[LimitGuess, ...]]: ...
