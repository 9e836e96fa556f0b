"""Recurrent layers that put each word in its context."""

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from clausecheck.extractors.language.network import design

State = Tensor | tuple[Tensor, Tensor] | None


class Recurrent(nn.Module):
    """One LSTM or GRU layer over padded rows.

    The backward direction reads each row reversed within its own length. Padding then never
    reaches a word, and the fused CPU kernel runs, which packed sequences rule out.
    """

    def __init__(self, kind: str, inputs: int, size: int, recurrent_dropout: float = 0) -> None:
        super().__init__()
        cell = nn.GRU if kind.endswith("gru") else nn.LSTM
        self.onward = cell(inputs, size, batch_first=True)
        self.backward = cell(inputs, size, batch_first=True) if kind.startswith("bi") else None
        self.recurrent_dropout = recurrent_dropout
        self.width = size if self.backward is None else 2 * size

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        onward = self._run(self.onward, vectors)
        if self.backward is None:
            return onward
        backward = self._run(self.backward, _reversed(vectors, lengths))
        return torch.cat([onward, _reversed(backward, lengths)], -1)

    def _run(self, cell: nn.Module, vectors: Tensor) -> Tensor:
        if not (self.training and self.recurrent_dropout):
            return cell(vectors)[0]
        # Zeroing columns of the recurrent matrix drops the same units of the state at every step.
        matrix = cell.get_parameter("weight_hh_l0")
        kept = functional.dropout(torch.ones_like(matrix[0]), self.recurrent_dropout)
        return functional_call(cell, {"weight_hh_l0": matrix * kept}, (vectors,))[0]


class Encoder(nn.Module):
    def __init__(self, settings: design.Encoder, inputs: int) -> None:
        super().__init__()
        self.settings = settings
        self.width = inputs * (2 * settings.window + 1)
        self.layers = nn.ModuleList()
        for _ in range(0 if settings.kind == "none" else settings.layers):
            layer = Recurrent(settings.kind, self.width, settings.size, settings.recurrent_dropout)
            self.layers.append(layer)
            self.width = layer.width

    def forward(self, vectors: Tensor, lengths: Tensor, mask: Tensor) -> Tensor:
        if reach := self.settings.window:
            spaced = functional.pad(vectors * mask[..., None], (0, 0, reach, reach))
            vectors = spaced.unfold(1, 2 * reach + 1, 1).flatten(2)
        for layer in self.layers:
            vectors = layer(self._dropout(vectors), lengths)
        return self._dropout(vectors)

    def step(self, vector: Tensor, states: dict[int, State]) -> Tensor:
        """Read one more word with one-way layers, whose `states` are updated."""
        for depth, layer in enumerate(self.layers):
            vector, states[depth] = layer.get_submodule("onward")(vector, states.get(depth))
        return vector

    def _dropout(self, vectors: Tensor) -> Tensor:
        """One mask for each sentence: drawing one for each word costs a CPU as much as a layer."""
        if not (self.training and self.settings.dropout):
            return vectors
        return vectors * functional.dropout(torch.ones_like(vectors[:, :1]), self.settings.dropout)


def _reversed(vectors: Tensor, lengths: Tensor) -> Tensor:
    rows, steps, _ = vectors.shape
    places = (lengths[:, None] - 1 - torch.arange(steps, device=vectors.device)) % steps
    places += steps * torch.arange(rows, device=vectors.device)[:, None]
    return vectors.flatten(0, 1).index_select(0, places.flatten()).view(rows, steps, -1)
