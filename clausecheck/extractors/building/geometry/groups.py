"""Sorting triangles into groups that hang together."""

import numpy as np
from numpy.typing import NDArray

_SAME_CORNER = 1e-4


def groups_of(labels: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    """The indexes that share each label, from the lowest label up."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def corner_numbers(triangles: NDArray[np.float64]) -> NDArray[np.intp]:
    """(n, 3) numbers, equal for corners that coincide."""
    snapped = np.round(triangles.reshape(-1, 3) / _SAME_CORNER)
    order = np.lexsort(snapped.T)
    numbers = np.zeros(len(snapped), dtype=np.intp)
    numbers[order[1:]] = np.cumsum(np.diff(snapped[order], axis=0).any(axis=1))
    return numbers.reshape(-1, 3)


def linked(keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """A label for each row, the same for rows that are joined through keys that they share."""
    nodes = np.unique(keys, return_inverse=True)[1].reshape(keys.shape)
    root = np.arange(nodes.size)
    while ((roots := root[nodes]) != roots[:, :1]).any():
        np.minimum.at(root, roots, roots.min(axis=1, keepdims=True).repeat(keys.shape[1], axis=1))
        while (root[root] != root).any():
            root = root[root]
    return roots[:, 0]
