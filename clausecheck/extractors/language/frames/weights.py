"""The frame network on disk. Large matrices are kept in 8 bits, with a scale for each row."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from clausecheck.extractors.language.frames.encoder import EncoderSize
from clausecheck.extractors.language.frames.network import FrameNetwork

FOLDER = Path(__file__).parents[1] / "weights" / "frames"
WEIGHTS, VOCABULARY = "weights.safetensors", "vocabulary.txt"

_SCALE = ":scale"
_LARGE = 100_000


def save_network(network: FrameNetwork, folder: Path) -> None:
    stored: dict[str, torch.Tensor] = {}
    for name, weight in network.state_dict().items():
        if weight.dim() == 2 and weight.numel() > _LARGE:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored |= {name: (weight / scale).round().to(torch.int8), name + _SCALE: scale}
        else:
            stored[name] = weight
    size = json.dumps(asdict(network.encoder.size))
    save_file(
        {name: weight.cpu() for name, weight in stored.items()}, folder / WEIGHTS, {"size": size}
    )


def load_network(folder: Path = FOLDER) -> FrameNetwork:
    with safe_open(folder / WEIGHTS, "pt") as file:
        size = EncoderSize(**json.loads(file.metadata()["size"]))
        stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    weights = {
        name: weight * stored[name + _SCALE] if weight.dtype is torch.int8 else weight
        for name, weight in stored.items()
        if not name.endswith(_SCALE)
    }
    network = FrameNetwork(size)
    network.load_state_dict(weights, assign=True)
    return network.eval()
