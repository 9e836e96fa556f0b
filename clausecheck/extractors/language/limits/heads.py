"""Trained limit heads: loading, saving and guessing."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from clausecheck.extractors.language.analyses import LimitGuess, Passage
from clausecheck.extractors.language.limits.inputs import Encoded, Encoder
from clausecheck.extractors.language.limits.network import (
    EXEMPTING,
    QUALIFYING,
    LimitNetwork,
    Scores,
)
from clausecheck.extractors.language.network.batches import map_on_cores

SHIPPED = Path(__file__).with_name("heads.safetensors")
_BATCH_WORDS = 4096
_VECTOR_STEP = 1 / 32
"""Word vectors have unit variance, and are stored as bytes of this size."""


@dataclass(frozen=True)
class Labels:
    vocabulary: Sequence[str]
    roles: Sequence[str]
    comparators: Sequence[str]
    measures: Sequence[str | None]

    def network(self, vector_size: int) -> LimitNetwork:
        return LimitNetwork(vector_size, len(self.roles), len(self.comparators), self.measures)


class LimitHeads:
    """Networks trained from different seeds; where they disagree, the mean is unsure."""

    def __init__(self, labels: Labels, vectors: Tensor, members: Sequence[LimitNetwork]) -> None:
        self.labels = labels
        self._vectors = vectors
        self._members = nn.ModuleList(members).to(vectors.device).eval()
        self._encoder = Encoder(labels.vocabulary)

    @classmethod
    def load(cls, path: Path = SHIPPED, device: torch.device | str = "cpu") -> "LimitHeads":
        with safe_open(path, "pt") as file:
            described = json.loads(file.metadata()["labels"])
            tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
        labels, vectors = Labels(**described), tensors.pop("vectors") * _VECTOR_STEP
        count = len({name.partition(".")[0] for name in tensors})
        members = [labels.network(vectors.shape[1]) for _ in range(count)]
        nn.ModuleList(members).load_state_dict(tensors)
        return cls(labels, vectors.to(device), members)

    def save(self, path: Path) -> None:
        tensors = {name: value.half() for name, value in self._members.state_dict().items()}
        tensors["vectors"] = (self._vectors / _VECTOR_STEP).round().clamp(-127, 127).to(torch.int8)
        save_file(tensors, path, {"labels": json.dumps(asdict(self.labels))})

    def guess(self, passages: Sequence[Passage]) -> list[tuple[LimitGuess, ...]]:
        encoded = {p: self._encoder.encode(p) for p in passages if p.anchors}
        guesses: dict[Passage, list[LimitGuess]] = defaultdict(list)
        batches = list(_batches(encoded))
        work = ([(encoded[passage], anchor) for passage, anchor in batch] for batch in batches)
        for batch, chances in zip(batches, map_on_cores(self._chances, work), strict=True):
            for (passage, _), *row in zip(batch, *chances, strict=True):
                start = encoded[passage].start
                guesses[passage].append(self._guess(row, slice(start, start + len(passage.words))))
        return [tuple(guesses[passage]) for passage in passages]

    @torch.inference_mode()
    def _chances(self, quantities: list[tuple[Encoded, int]]) -> list[np.ndarray]:
        distinct = {id(encoded): encoded for encoded, _ in quantities}
        rows = {key: row for row, key in enumerate(distinct)}
        features, passages, anchors = (
            torch.as_tensor(values, device=self._vectors.device)
            for values in (
                np.stack([encoded.features for encoded in distinct.values()]),
                [rows[id(encoded)] for encoded, _ in quantities],
                [encoded.start + anchor for encoded, anchor in quantities],
            )
        )
        scores: list[Scores] = [
            member(features, member.read(features, self._vectors), passages, anchors)  # type: ignore[operator]
            for member in self._members
        ]
        heads = zip(*scores, strict=True)
        means = (torch.stack(head).softmax(-1).mean(0).double() for head in heads)
        return [mean.cpu().numpy().round(4) for mean in means]

    def _guess(self, chances: list[np.ndarray], sentence: slice) -> LimitGuess:
        roles, comparators, measures, words = chances
        return LimitGuess(
            dict(zip(self.labels.roles, roles.tolist(), strict=True)),
            dict(zip(self.labels.comparators, comparators.tolist(), strict=True)),
            dict(zip(self.labels.measures, measures.tolist(), strict=True)),
            tuple(words[sentence, QUALIFYING].tolist()),
            tuple(words[sentence, EXEMPTING].tolist()),
        )


def _batches(encoded: dict[Passage, Encoded]) -> Iterator[list[tuple[Passage, int]]]:
    by_length: dict[int, list[tuple[Passage, int]]] = defaultdict(list)
    for passage, numbers in encoded.items():
        by_length[len(numbers.features)] += [(passage, anchor) for anchor in passage.anchors]
    for length, quantities in by_length.items():
        size = max(1, _BATCH_WORDS // length)
        yield from (quantities[start : start + size] for start in range(0, len(quantities), size))
