"""Sentences of like length, padded into tensors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor


class Batch:
    """Sentences, none of them empty. What depends on a word alone is computed once for it."""

    def __init__(self, sentences: Sequence[Sequence[str]], device: torch.device) -> None:
        self.sentences = sentences
        self.device = device
        self.lengths = torch.tensor([len(words) for words in sentences], device=device)
        self.mask = torch.arange(max(map(len, sentences)), device=device) < self.lengths[:, None]

    @cached_property
    def distinct(self) -> dict[str, int]:
        words = dict.fromkeys(word for words in self.sentences for word in words)
        return {word: index for index, word in enumerate(words)}

    @cached_property
    def places(self) -> Tensor:
        """For each position, the row of its word among the distinct words."""
        rows = self.distinct
        return padded([[rows[word] for word in words] for words in self.sentences], self.device)


def padded(rows: Sequence[Sequence[int]], device: torch.device, filler: int = 0) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table).to(device)


def like_lengths(lengths: Sequence[int], order: Iterable[int], room: int) -> Iterator[list[int]]:
    """Group indices so that a padded group fills `room` at most; a longer item stands alone."""
    group: list[int] = []
    for index in sorted(order, key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > room:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
