"""Start a frame network from a pretrained encoder of the Hugging Face hub."""

from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from clausecheck.extractors.language.frames.encoder import EncoderSize
from clausecheck.extractors.language.frames.network import FrameNetwork

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"

_RENAMED = {
    "mix": "attention.output.dense",
    "mixed_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


def pretrained_network(name: str = ENCODER) -> FrameNetwork:
    bert = AutoModel.from_pretrained(name)
    config, theirs = bert.config, bert.state_dict()
    size = EncoderSize(
        config.vocab_size, config.hidden_size, config.num_attention_heads, config.num_hidden_layers
    )
    ours = {
        "pieces.weight": theirs["embeddings.word_embeddings.weight"],
        "positions.weight": theirs["embeddings.position_embeddings.weight"]
        + theirs["embeddings.token_type_embeddings.weight"][0],
    }
    for part in ("weight", "bias"):
        ours[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for number in range(size.layers):
            source, target = f"encoder.layer.{number}", f"layers.{number}"
            ours[f"{target}.attend.{part}"] = torch.cat(
                [theirs[f"{source}.attention.self.{x}.{part}"] for x in ("query", "key", "value")]
            )
            for new, old in _RENAMED.items():
                ours[f"{target}.{new}.{part}"] = theirs[f"{source}.{old}.{part}"]
    network = FrameNetwork(size)
    network.encoder.load_state_dict(ours)
    return network


def write_vocabulary(path: Path, name: str = ENCODER) -> None:
    numbers = AutoTokenizer.from_pretrained(name).get_vocab()
    path.write_text("".join(f"{p}\n" for p in sorted(numbers, key=numbers.get)), encoding="utf-8")
