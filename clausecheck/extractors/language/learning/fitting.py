"""Gradient descent through a recipe's stages, resumable after any epoch."""

import json
import math
import random
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from clausecheck.errors import InputError
from clausecheck.extractors.language.learning.lessons import Lesson, epoch_steps
from clausecheck.extractors.language.learning.recipes import Recipe, Stage
from clausecheck.extractors.language.network.assembly import Network
from clausecheck.progress import Progress

WARM_UP = 0.04  # share of a stage
LARGEST_GRADIENT = 1.0
WEIGHT_DECAY = 0.01
MOMENTS = "moments"


@dataclass
class History:
    """`losses` has, for each stage begun, each epoch's mean loss of a sentence."""

    fingerprint: str
    losses: list[list[float]] = field(default_factory=list)
    words: int = 0
    cpu_seconds: float = 0


@dataclass
class Fitting:
    network: Network
    recipe: Recipe
    lessons: Mapping[str, Lesson]
    checkpoint: Path
    history: History
    progress: Progress

    def run(self) -> History:
        """A checkpoint is taken up only if it has the same fingerprint."""
        moments = self._resume()
        trainable = [weight for weight in self.network.parameters() if weight.requires_grad]
        in_heads = {weight for head in self.network.heads.values() for weight in head.parameters()}
        for number in range(max(0, len(self.history.losses) - 1), len(self.recipe.stages)):
            stage = self.recipe.stages[number]
            for weight in trainable:
                weight.requires_grad_(stage.train == "all" or weight in in_heads)
            optimizer = torch.optim.AdamW(trainable, weight_decay=WEIGHT_DECAY, fused=True)
            if number < len(self.history.losses):
                optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
            else:
                self.history.losses.append([])
            while not _finished(stage, self.history.losses[number]):
                self._epoch(number, optimizer)
                self._save(optimizer)
        self.network.eval()
        return self.history

    def _epoch(self, number: int, optimizer: torch.optim.Optimizer) -> None:
        stage, losses = self.recipe.stages[number], self.history.losses[number]
        began = time.process_time()
        chance = random.Random(f"{self.recipe.seed} {number} {len(losses)}")
        torch.manual_seed(chance.getrandbits(32))
        self.network.train()
        steps = list(epoch_steps(stage, self.lessons, chance))
        title = f"Stage {number + 1} of {len(self.recipe.stages)}"
        total = 0.0
        for step, (lesson, group) in enumerate(steps, 1):
            done = (len(losses) + (step - 0.5) / len(steps)) / stage.epochs
            optimizer.param_groups[0]["lr"] = stage.rate * _rate_share(stage, done)
            loss = lesson.loss(self.network, group)
            if not loss.isfinite():
                raise InputError(f"stage {number + 1}", "training diverged; lower its `rate`")
            (loss / stage.batch_words).backward()
            torch.nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], LARGEST_GRADIENT)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
            self.history.words += sum(len(lesson.examples[index].words) for index in group)
            self.progress(title, round(100 * done), 100)
        losses.append(total / sum(len(group) for _, group in steps))
        self.history.cpu_seconds += time.process_time() - began

    def _save(self, optimizer: torch.optim.Optimizer) -> None:
        tensors = self.network.own_weights()
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{MOMENTS} {index} {name}": value for name, value in state.items()}
        draft = self.checkpoint.with_suffix(".part")
        notes = {"history": json.dumps(asdict(self.history))}
        save_file({name: value.cpu() for name, value in tensors.items()}, draft, notes)
        draft.replace(self.checkpoint)

    def _resume(self) -> dict[int, dict[str, Tensor]]:
        if not self.checkpoint.is_file():
            return {}
        with safe_open(self.checkpoint, "pt") as file:
            history = History(**json.loads(file.metadata()["history"]))
        if history.fingerprint != self.history.fingerprint:
            return {}
        self.history = history
        tensors = load_file(self.checkpoint)
        self.network.load_state_dict(tensors, strict=False)
        moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, value in tensors.items():
            if key.startswith(MOMENTS):
                _, index, name = key.split()
                moments[int(index)][name] = value.clone()
        return moments


def _finished(stage: Stage, losses: list[float]) -> bool:
    change = abs(losses[-1] - losses[-2]) if len(losses) > 1 else math.inf
    return len(losses) >= stage.epochs or change < stage.stop_below


def _rate_share(stage: Stage, done: float) -> float:
    return min(done / WARM_UP, (1 - done) / (1 - WARM_UP)) if stage.decay else 1
