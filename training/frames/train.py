"""Train the frame network. Usage: python -m training.frames.train OUTPUT [options]

OUTPUT gets `checkpoint.pt`, to go on from, and the weights as they ship.
"""

import argparse
import random
from pathlib import Path

import torch

from clausecheck.extractors.language.frames.frame import Act
from clausecheck.extractors.language.frames.inputs import Splitter
from clausecheck.extractors.language.frames.weights import FOLDER, VOCABULARY, save_network
from clausecheck.extractors.language.tagger import choose_device
from training.frames.examples import Example, all_examples
from training.frames.fitting import Schedule, fit
from training.frames.pretrained import pretrained_network
from training.held_out import data_folder


def chance_of(example: Example) -> float:
    """Of being drawn for a pass. Time goes to the passages that can change a rule."""
    frame = example.frame
    listed = any(constraint.measures for constraint in frame.constraints)
    if not example.whole:
        return 0.03 * listed
    if listed:
        return 1
    if frame.act in (Act.EXEMPT, Act.PERMIT, Act.SCOPE, Act.CASE) and "admin" not in frame.flags:
        return 0.55
    if example.passage.form == "heading" or frame.act is Act.DEFINE:
        return 0.35
    return 0.3 if frame.constraints or frame.mentions else 0.12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--start", type=Path, help="a checkpoint; else the pretrained encoder")
    parser.add_argument("--passes", type=int, default=6)
    parser.add_argument("--rate", type=float, default=Schedule.rate)
    parser.add_argument("--last-rate", type=float, default=0.0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--leave-out", nargs="*", default=[], help="starts of documents' names")
    options = parser.parse_args()
    network = pretrained_network().to(choose_device("auto"))
    if options.start:
        network.load_state_dict(torch.load(options.start))
    left_out = tuple(options.leave_out)
    examples = [e for e in all_examples(data_folder()) if not e.source.startswith(left_out)]
    chance = random.Random(options.seed)
    passes = [
        [e for e in examples if chance.random() < chance_of(e)] for _ in range(options.passes)
    ]
    print(f"{len(examples)} examples, {len(passes[0])} in a pass", flush=True)

    def checkpoint() -> None:
        torch.save(network.state_dict(), options.output / "checkpoint.pt")
        save_network(network, options.output)

    options.output.mkdir(parents=True, exist_ok=True)
    schedule = Schedule(options.rate, options.last_rate, seed=options.seed)
    fit(network, Splitter(FOLDER / VOCABULARY), passes, schedule, checkpoint)


if __name__ == "__main__":
    main()
