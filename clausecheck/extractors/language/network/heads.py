"""Heads turn a word's state into a label."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from clausecheck.extractors.language.network.design import HeadKind

PERCEPTRON_SIZE = 256


class Head(nn.Module):
    """Labels each word by itself."""

    def __init__(self, scorer: nn.Module) -> None:
        super().__init__()
        self.scorer = scorer

    def forward(self, states: Tensor) -> Tensor:
        return self.scorer(states).float()

    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of the labels, summed over the batch."""
        return functional.cross_entropy(scores[mask], labels[mask], reduction="sum")

    def decode(self, scores: Tensor, mask: Tensor) -> list[list[int]]:
        """The best labels of each row; those of its padding mean nothing."""
        return scores.argmax(-1).tolist()


class Crf(Head):
    """A linear-chain conditional random field: labels the sentence as a whole."""

    def __init__(self, scorer: nn.Module, count: int) -> None:
        super().__init__(scorer)
        self.opening = nn.Parameter(torch.zeros(count))
        self.transitions = nn.Parameter(torch.zeros(count, count))

    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        own = scores.gather(2, labels[..., None])[mask].sum() + self.opening[labels[:, 0]].sum()
        moves = self.transitions[labels[:, :-1], labels[:, 1:]][mask[:, 1:]].sum()
        return self._log_partition(scores, mask) - own - moves

    def _log_partition(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The forward algorithm, rescaled at each word so that a step is one matrix product."""
        peaks = scores.detach().amax(-1, keepdim=True)
        moves = self.transitions.exp()
        reach = self.opening.exp()
        totals = []
        for odds in (scores - peaks).exp().unbind(1):
            paths = reach * odds
            totals.append(paths.sum(-1, keepdim=True))
            reach = (paths / totals[-1]) @ moves
        return (torch.stack(totals, 1).log() + peaks)[mask].sum()

    def decode(self, scores: Tensor, mask: Tensor) -> list[list[int]]:
        """Viterbi. The way back is worked out only along the best path, which halves the cost."""
        best = [scores[:, 0] + self.opening]
        for step in scores.unbind(1)[1:]:
            best.append((best[-1][:, :, None] + self.transitions).amax(1) + step)
        totals, going = torch.stack(best).cpu().numpy(), mask.cpu().numpy()
        arrivals = self.transitions.detach().T.cpu().numpy()
        path: np.ndarray = np.empty(going.shape, dtype=np.int64)
        path[:, -1] = totals[-1].argmax(-1)
        for place in range(len(best) - 2, -1, -1):
            onward = arrivals[path[:, place + 1]] * going[:, place + 1, None]
            path[:, place] = (totals[place] + onward).argmax(-1)
        return path.tolist()


def make_head(kind: HeadKind, inputs: int, count: int) -> Head:
    if kind == "perceptron":
        hidden = nn.Linear(inputs, PERCEPTRON_SIZE)
        return Head(nn.Sequential(hidden, nn.ReLU(), nn.Linear(PERCEPTRON_SIZE, count)))
    scorer = nn.Linear(inputs, count)
    return Crf(scorer, count) if kind == "crf" else Head(scorer)
