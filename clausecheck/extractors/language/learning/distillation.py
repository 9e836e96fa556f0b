"""A teacher's probabilities over unlabelled text, for a student to learn from."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save, save_file
from torch import Tensor

from clausecheck.extractors.language.conll import Layer
from clausecheck.extractors.language.network.assembly import Network
from clausecheck.progress import Progress

TAUGHT = "taught"
SENTENCES_A_FILE = 4000


@dataclass(frozen=True)
class Teaching:
    """For each layer: the teacher's labels, and their probabilities for each sentence."""

    labels: Mapping[Layer, tuple[str, ...]]
    chances: Mapping[Layer, Sequence[Tensor]]


def teach(
    teacher: Network, sentences: Sequence[tuple[str, ...]], folder: Path, progress: Progress
) -> Teaching:
    """The work is kept in the folder in parts, named by the teacher's weights and the text."""
    identity = hashlib.sha256(save({k: v.cpu() for k, v in teacher.own_weights().items()}))
    chances: dict[Layer, list[Tensor]] = {layer: [] for layer in teacher.heads}
    (folder / TAUGHT).mkdir(exist_ok=True)
    for start in range(0, len(sentences), SENTENCES_A_FILE):
        progress("Asking the teacher", start, len(sentences))
        some = sentences[start : start + SENTENCES_A_FILE]
        identity.update(repr(some).encode())
        path = folder / TAUGHT / f"{identity.hexdigest()[:16]}.safetensors"
        if not path.is_file():
            save_file(_probabilities(teacher, some), path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
        stored = load_file(path)
        for layer, rows in chances.items():
            rows += stored[layer].split([len(words) for words in some])
    progress("Asking the teacher", len(sentences), len(sentences))
    return Teaching(teacher.blueprint.labels, chances)


@torch.no_grad()
def _probabilities(teacher: Network, sentences: Sequence[tuple[str, ...]]) -> dict[str, Tensor]:
    rows: dict[str, dict[int, Tensor]] = {layer: {} for layer in teacher.heads}
    for group, batch in teacher.batches(sentences):
        for layer, scores in teacher(batch).items():
            for index, row in zip(group, scores.softmax(-1).half().cpu(), strict=True):
                rows[layer][index] = row[: len(sentences[index])]
    return {layer: torch.cat([some[i] for i in sorted(some)]) for layer, some in rows.items()}
