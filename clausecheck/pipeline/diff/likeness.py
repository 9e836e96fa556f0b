"""How alike texts are, by the words that they share and by the meaning of the others."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import TypeAlias

import numpy as np

from clausecheck.extractors.language.word_vectors import word_vectors

Bag: TypeAlias = Mapping[str, str]
"""Concepts, stems and figures, each with a word that stands for it, or with none."""

_RELATED_WORDS = 0.35
_SYNONYMS = 0.5
_SHARED_START = 4
_UNSEEN_TEXTS = 40
"""Among a handful of texts, a word is not common because two of them share it."""


def likeness(old: Sequence[Bag], new: Sequence[Bag]) -> np.ndarray:
    """The cosine of each old bag with each new one. Rare words weigh most; related ones count."""
    counts = Counter(atom for bag in (*old, *new) for atom in bag)
    size = len(old) + len(new) + _UNSEEN_TEXTS
    weights = {atom: math.log(1 + size / (n + 1)) for atom, n in counts.items()}
    before, after = ({a: word for bag in side for a, word in bag.items()} for side in (old, new))
    related = word_vectors(list(before.values())) @ word_vectors(list(after.values())).T
    related = np.where(related >= _RELATED_WORDS, related, 0)
    columns = {atom: column for column, atom in enumerate(after)}
    for row, atom in enumerate(before):
        if atom in columns:
            related[row, columns[atom]] = 1
    # Each old word counts once, towards the new word that is most like it.
    rows = {atom: row for row, atom in enumerate(before)}
    spread = np.zeros((len(old), len(after)), dtype=np.float32)
    for place, bag in enumerate(old):
        if bag:
            own = _unit([weights[atom] for atom in bag])
            spread[place] = (related[[rows[atom] for atom in bag]] ** 2 * own[:, None]).max(0)
    held = np.zeros((len(new), len(after)), dtype=np.float32)
    for place, bag in enumerate(new):
        held[place, [columns[atom] for atom in bag]] = _unit([weights[atom] for atom in bag])
    return (spread @ held.T).clip(max=1)


def without_synonyms(bag: Bag, others: Bag) -> dict[str, str]:
    """The words of `bag` that `others` has in no form: "sphere" is there as "spherical"."""
    own = {atom: word for atom, word in bag.items() if atom not in others}
    free = {atom: word for atom, word in others.items() if atom not in bag}
    alike = word_vectors(list(own.values())) @ word_vectors(list(free.values())).T >= _SYNONYMS
    return {
        atom: word
        for (atom, word), row in zip(own.items(), alike, strict=True)
        if atom[0] in "#@!"
        or not (row.any() or any(_is_derived(word, other) for other in free.values()))
    }


def best_pairs(scores: np.ndarray, least: float) -> list[tuple[int, int]]:
    """One to one, the likeliest first; ties go in printed order."""
    rows, columns = np.nonzero(scores >= least)
    order = np.argsort(-scores[rows, columns].round(4), kind="stable")
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if row not in pairs and column not in taken:
            pairs[row] = column
            taken.add(column)
    return list(pairs.items())


def steps(old: Sequence[str], new: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    """The equal, replaced, inserted and deleted stretches, with their bounds on each side."""
    return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()


def _is_derived(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) >= _SHARED_START and long.startswith(short.rstrip("e"))


def _unit(weights: list[float]) -> np.ndarray:
    vector = np.array(weights, dtype=np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
