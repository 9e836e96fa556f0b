"""A BERT encoder in plain torch, because importing one from transformers takes seconds.

Its weights come from a transformers checkpoint: `training/frames/pretrained.py` renames them.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

_NORM_EPSILON = 1e-12
_DROPOUT = 0.1


@dataclass(frozen=True)
class EncoderSize:
    """The lowest `frozen` layers keep their pretrained weights."""

    vocabulary: int = 30522
    width: int = 384
    heads: int = 12
    layers: int = 12
    frozen: int = 4
    positions: int = 512


class Layer(nn.Module):
    def __init__(self, size: EncoderSize) -> None:
        super().__init__()
        self.heads = size.heads
        self.attend = nn.Linear(size.width, 3 * size.width)
        self.mix = nn.Linear(size.width, size.width)
        self.mixed_norm = nn.LayerNorm(size.width, _NORM_EPSILON)
        self.widen = nn.Linear(size.width, 4 * size.width)
        self.narrow = nn.Linear(4 * size.width, size.width)
        self.norm = nn.LayerNorm(size.width, _NORM_EPSILON)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        parts = self.attend(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(
            parts[0], parts[1], parts[2], attn_mask=present[:, None, None, :]
        )
        mixed = self.mix(attended.transpose(1, 2).flatten(2))
        states = self.mixed_norm(states + self.dropout(mixed))
        return self.norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))


class Encoder(nn.Module):
    """`lower` is fixed, so training computes it once for each passage."""

    def __init__(self, size: EncoderSize) -> None:
        super().__init__()
        self.size = size
        self.pieces = nn.Embedding.from_pretrained(torch.empty(size.vocabulary, size.width))
        self.positions = nn.Embedding.from_pretrained(torch.empty(size.positions, size.width))
        self.norm = nn.LayerNorm(size.width, _NORM_EPSILON).requires_grad_(False)
        self.layers = nn.ModuleList(Layer(size) for _ in range(size.layers))
        self.layers[: size.frozen].requires_grad_(False)

    def lower(self, ids: Tensor, present: Tensor) -> Tensor:
        states = self.norm(self.pieces(ids) + self.positions.weight[: ids.shape[1]])
        for layer in self.layers[: self.size.frozen]:
            states = layer(states, present)
        return states

    def upper(self, states: Tensor, present: Tensor) -> Tensor:
        for layer in self.layers[self.size.frozen :]:
            states = layer(states, present)
        return states
