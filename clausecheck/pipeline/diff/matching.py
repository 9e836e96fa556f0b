"""A match between two editions, and the evidence from which matches are found."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from clausecheck.pipeline.diff.edition import Wording, content_in
from clausecheck.pipeline.diff.likeness import Bag, likeness
from clausecheck.pipeline.diff.tokens import standardised

_FEW_WORDS = 3
_TITLE, _HEADINGS, _SUBJECT, _NUMBER = 0.25, 0.4, 0.5, 0.15


@dataclass(eq=False)
class Match:
    """One side is empty where nothing matches, and has several wordings after a split or merge.

    It is `loose` where a rewrite treats the same matter in words too unlike to compare.
    """

    old: list[Wording]
    new: list[Wording]
    loose: bool = False
    recut: bool = False
    """The same words, which line breaks made the reader cut up differently."""


class Affinity:
    """How surely each old section is each new one: by shared wordings, headings and subject."""

    def __init__(self, old: Sequence[Wording], new: Sequence[Wording], matches: Iterable[Match]):
        sides = [_by_section(old), _by_section(new)]
        self._places = [{section: n for n, section in enumerate(side)} for side in sides]

        def alike(bag: Callable[[list[Wording]], Bag]) -> np.ndarray:
            return likeness(*([bag(each) for each in side.values()] for side in sides))

        scores = _TITLE * alike(lambda section: content_in(section[0].printed.headings[-1:]))
        scores += _HEADINGS * alike(lambda section: content_in(section[0].printed.headings[-3:]))
        scores += _SUBJECT * alike(
            lambda section: dict(i for w in section for i in bag_of(w).items())
        )
        before, after = ([section[0] for section in side.values()] for side in sides)
        self._scores = (scores + _NUMBER * agree(before, after, lambda w: w.section)).clip(max=1)
        for match in matches:
            if match.old and match.new:
                self._scores[self._rows(match.old[:1], 0), self._rows(match.new[:1], 1)] = 1

    def between(self, old: Sequence[Wording], new: Sequence[Wording]) -> np.ndarray:
        return self._scores.astype(np.float32)[np.ix_(self._rows(old, 0), self._rows(new, 1))]

    def _rows(self, wordings: Sequence[Wording], side: int) -> list[int]:
        return [self._places[side][wording.section, wording.title] for wording in wordings]


def agree(
    old: Sequence[Wording], new: Sequence[Wording], feature: Callable[[Wording], object]
) -> np.ndarray:
    """Whether each old wording has the same feature as each new one."""
    codes: dict[object, int] = {}
    sides = ([codes.setdefault(feature(w), len(codes)) for w in side] for side in (old, new))
    return np.equal.outer(*sides)


def bag_of(wording: Wording) -> Bag:
    """Its words and figures, and for a short list item its lead-in's words too."""
    bag = dict(wording.content)
    if wording.lead_in and not wording.is_cell and len(bag) < _FEW_WORDS:
        bag |= wording.lead_in.content
    for token in wording.tokens:
        if token.quantity and (token.is_measured or wording.is_cell):
            dimension, value = standardised(token.quantity)
            bag |= {f"{value:.2g} {dimension}": "", f"in {dimension}": ""}
    return bag


def _by_section(wordings: Sequence[Wording]) -> dict[tuple[str, str], list[Wording]]:
    sections = defaultdict(list)
    for wording in wordings:
        sections[wording.section, wording.title].append(wording)
    return sections
