"""Runs of words, from the chances of their B-, I- and O tags."""

from collections.abc import Sequence

import numpy as np

Run = tuple[int, int, str, float]
"""The first and last word, the label, and the mean chance that the words bear it."""


def labelled_runs(log_chances: np.ndarray, tags: Sequence[str]) -> tuple[list[Run], float]:
    """The runs, and how sure it is that no other two neighbouring words belong to one.

    A word's label is chosen first, over B- and I- together, so doubt about where a run starts does
    not lose the word.
    """
    chances = np.exp(log_chances)
    labels = list(dict.fromkeys(tag[2:] for tag in tags))
    by_label = chances @ np.array([[tag[2:] == label for label in labels] for tag in tags])
    best = by_label.argmax(1).tolist()
    runs: list[list[int]] = []
    for place, number in enumerate(best):
        if not (label := labels[number]):
            continue
        opens = chances[place, tags.index(f"B-{label}")] > chances[place, tags.index(f"I-{label}")]
        if place and best[place - 1] == number and not opens:
            runs[-1][1] = place
        else:
            runs.append([place, place, number])
    outside = np.where(np.array(best) == 0, 1 - by_label[:, 0], 0)
    missed = float(np.minimum(outside[1:], outside[:-1]).max(initial=0))
    found = [(a, b, labels[n], float(by_label[a : b + 1, n].mean())) for a, b, n in runs]
    return found, 1 - missed
