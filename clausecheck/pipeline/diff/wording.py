"""How alike two texts are, and which words differ."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from clausecheck.reasoning.concepts.senses import term_key

_UNTELLING = frozenset(
    """a an the of in on at to for by from with within and or be is are been shall must should
    may it its they their this that these those such which where when if as any all each every
    than not no less more least most minimum maximum greater exceed have has provide provided
    mm cm m inch inche ft foot feet metre meter millimetre millimeter percent square section
    table fig figure paragraph located""".split()
)


@lru_cache(maxsize=50_000)
def content_words(text: str) -> tuple[str, ...]:
    """Without numbers, units, comparisons and grammar, which rewording changes freely."""
    names = re.findall(r"(?<=[a-z] )[A-Z](?:-\d)?\b", text)  # Group B, Class R-2
    words = map(term_key, re.findall(r"[^\W\d_]{2,}", text))
    return (*(word for word in words if word not in _UNTELLING), *names)


def likeness(old: Sequence[str], new: Sequence[str]) -> np.ndarray:
    """The cosine of each old text with each new one; rare words weigh most."""
    sides = [[set(content_words(text)) for text in texts] for texts in (old, new)]
    counts = Counter(word for side in sides for words in side for word in words)
    weights = {word: math.log(1 + (len(old) + len(new)) / n) for word, n in counts.items()}
    shared = sorted(set().union(*sides[0]) & set().union(*sides[1]))
    columns = {word: column for column, word in enumerate(shared)}
    matrices = []
    for side in sides:
        matrix = np.zeros((len(side), len(shared)), dtype=np.float32)
        for row, words in enumerate(side):
            length = math.sqrt(math.fsum(weights[word] ** 2 for word in words))
            for word in words & columns.keys():
                matrix[row, columns[word]] = weights[word] / length
        matrices.append(matrix)
    return matrices[0] @ matrices[1].T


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


def marked(old: str, new: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Each text in stretches, with whether the stretch is missing from the other."""
    before, after = old.split(), new.split()
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return (
        [(" ".join(before[a:b]), edit != "equal") for edit, a, b, _, _ in edits if a < b],
        [(" ".join(after[c:d]), edit != "equal") for edit, _, _, c, d in edits if c < d],
    )
