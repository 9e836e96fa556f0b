"""The meaning of single words, from the frame network's piece vectors. It needs no torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from clausecheck.extractors.language.frames.inputs import Splitter

_FOLDER = Path(__file__).parent / "weights" / "frames"
_PIECES = "encoder.pieces.weight"


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """A row of unit length for each word; words of like meaning have a large dot product."""
    splitter, pieces = _pieces()
    vectors = np.zeros((len(words), pieces.shape[1]), dtype=np.float32)
    for row, word in enumerate(words):
        vectors[row] = pieces[splitter.ids(word)].sum(0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


@cache
def _pieces() -> tuple[Splitter, np.ndarray]:
    with safe_open(_FOLDER / "weights.safetensors", "numpy") as file:
        pieces = file.get_tensor(_PIECES) * file.get_tensor(f"{_PIECES}:scale")
    return Splitter(_FOLDER / "vocabulary.txt"), pieces - pieces.mean(0)
