"""Corpora as a network learns from them: batches in a seeded order, and their loss."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from clausecheck.extractors.language.conll import Example
from clausecheck.extractors.language.learning.distillation import Teaching
from clausecheck.extractors.language.learning.recipes import Stage
from clausecheck.extractors.language.network.assembly import Network
from clausecheck.extractors.language.network.batches import Batch, like_lengths, padded


@dataclass(frozen=True)
class Lesson:
    """Sentences with their own labels, or with a teacher's probabilities."""

    examples: Sequence[Example]
    teaching: Teaching | None = None

    def shuffled(self, room: int, chance: random.Random) -> list[list[int]]:
        lengths = [len(example.words) for example in self.examples]
        groups = list(like_lengths(lengths, chance.sample(range(len(lengths)), len(lengths)), room))
        chance.shuffle(groups)
        return groups

    def loss(self, network: Network, group: list[int]) -> Tensor:
        """Summed over the words of these sentences and over the layers that they teach."""
        batch = Batch([self.examples[index].words for index in group], network.device)
        total = torch.zeros((), device=batch.device)
        for layer, scores in network(batch).items():
            rows = {label: row for row, label in enumerate(network.blueprint.labels[layer])}
            if self.teaching and layer in self.teaching.chances:
                wanted = torch.cat([self.teaching.chances[layer][index] for index in group])
                columns = [rows[label] for label in self.teaching.labels[layer]]
                said = scores[batch.mask].log_softmax(-1)[:, columns]
                total = total - (wanted.to(said) * said).sum()
            elif known := [k for k, i in enumerate(group) if layer in self.examples[i].labels]:
                gold = [[rows[x] for x in self.examples[group[k]].labels[layer]] for k in known]
                labels = padded(gold, batch.device)
                part = (known, slice(labels.shape[1]))
                total = total + network.heads[layer].loss(scores[part], labels, batch.mask[part])
        return total


def epoch_steps(
    stage: Stage, lessons: Mapping[str, Lesson], chance: random.Random
) -> Iterator[tuple[Lesson, list[int]]]:
    """Each step draws a corpus by its weight, until the first one has been read through."""
    names, weights = list(stage.corpora), list(stage.corpora.values())
    waiting = {name: lessons[name].shuffled(stage.batch_words, chance) for name in names}
    while waiting[names[0]]:
        (name,) = chance.choices(names, weights)
        if not waiting[name]:
            waiting[name] = lessons[name].shuffled(stage.batch_words, chance)
        yield lessons[name], waiting[name].pop()
