"""The heads that say what a quantity means: its role, comparator, measure and qualifiers."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from clausecheck.extractors.language.limits.inputs import NO_PART, PARTS, SHAPES, SUFFIXES

PLAIN, QUALIFYING, EXEMPTING = range(3)
LEARNED_WORDS = 2500
"""The commonest words get a vector of their own beside the fixed one."""

_HIDDEN = 128
_LOOKS = 4
_REACH = 24


class Scores(NamedTuple):
    """Logits, a row for each quantity; `words` has one for each word of its passage."""

    roles: Tensor
    comparators: Tensor
    measures: Tensor
    words: Tensor


class LimitNetwork(nn.Module):
    """One BiLSTM reads the passage; a second reads it again from each quantity's point of view."""

    def __init__(
        self, vector_size: int, roles: int, comparators: int, measures: Sequence[str | None]
    ) -> None:
        super().__init__()
        self.word = nn.Embedding(LEARNED_WORDS, 32)
        self.suffix = nn.Embedding(SUFFIXES, 8)
        self.shape = nn.Embedding(SHAPES, 8)
        self.part = nn.Embedding(PARTS, 16)
        self.distance = nn.Embedding(2 * _REACH + 1, 16)
        for table in (self.word, self.suffix):
            nn.init.normal_(table.weight, std=0.1)
        embedded = vector_size + 64
        self.reader = nn.LSTM(embedded, _HIDDEN, batch_first=True, bidirectional=True)
        self.narrow = nn.Linear(2 * _HIDDEN + embedded, _HIDDEN)
        self.rereader = nn.LSTM(_HIDDEN + 16, _HIDDEN, batch_first=True, bidirectional=True)
        self.key = nn.Linear(2 * _HIDDEN, 64)
        self.query = nn.Linear(2 * _HIDDEN, 64 * _LOOKS)
        self.summary = nn.Linear((2 + _LOOKS) * _HIDDEN, 256)
        self.role = nn.Linear(256, roles)
        self.comparator = nn.Linear(256, comparators)
        self.facets: Tensor
        self.register_buffer("facets", _facets(measures), persistent=False)
        self.measure = nn.Linear(256, len(self.facets))
        self.qualifier = nn.Linear(2 * _HIDDEN, 3)
        self.dropout = nn.Dropout(0.25)

    def read(self, features: Tensor, vectors: Tensor) -> Tensor:
        ids, suffixes, shapes, parts = features.unbind(-1)
        learned = self.word(ids.where(ids < LEARNED_WORDS, 1))
        pieces = (vectors[ids], learned, self.suffix(suffixes), self.shape(shapes))
        embedded = torch.cat((self.dropout(torch.cat(pieces, -1)), self.part(parts)), -1)
        return self.narrow(torch.cat((self.dropout(self.reader(embedded)[0]), embedded), -1))

    def forward(self, features: Tensor, read: Tensor, passages: Tensor, anchors: Tensor) -> Scores:
        """`passages` and `anchors` give each quantity's row and position in the batch."""
        read = read[passages]
        offsets = torch.arange(read.shape[1], device=read.device) - anchors[:, None]
        distances = self.distance(offsets.clamp(-_REACH, _REACH) + _REACH).to(read.dtype)
        states = self.dropout(self.rereader(torch.cat((read, distances), -1))[0])
        at_anchor = states[torch.arange(len(anchors)), anchors]
        queries = self.query(at_anchor).unflatten(-1, (_LOOKS, -1))
        attention = queries @ self.key(states).transpose(1, 2) / 8
        padding = features[passages, :, 3] == NO_PART
        looks = attention.masked_fill(padding[:, None], -1e4).softmax(-1) @ read
        summary = self.summary(torch.cat((at_anchor, self.dropout(looks.flatten(1))), -1))
        summary = self.dropout(nn.functional.gelu(summary))
        measures = self.measure(summary) @ self.facets
        return Scores(
            self.role(summary), self.comparator(summary), measures, self.qualifier(states)
        )


def _facets(measures: Sequence[str | None]) -> Tensor:
    """A measure scores as itself, its kind and its attribute, so rare ones learn from the rest."""
    names = [{str(m), *(m.split(".") if m else ()), f"listed {bool(m)}"} for m in measures]
    facets = sorted(set().union(*names))
    return torch.tensor([[float(facet in own) for own in names] for facet in facets])
