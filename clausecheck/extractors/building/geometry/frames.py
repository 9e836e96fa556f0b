"""Directions in plan, and axes that follow them."""

import numpy as np

from clausecheck.extractors.building.geometry.meshes import Floats


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def leftwards(directions: Floats) -> Floats:
    """Plan directions turned a quarter turn anticlockwise."""
    return directions[..., ::-1] * (-1, 1)


def angle_between(first: Floats, second: Floats) -> Floats:
    """In degrees, between unit directions in plan."""
    sine, cosine = (leftwards(first) * second).sum(axis=-1), (first * second).sum(axis=-1)
    return np.degrees(np.abs(np.arctan2(sine, cosine)))


def elevation(origin: Floats, along: Floats) -> Floats:
    """The matrix from the world to an upright plane: x along it, y up, and z to its right.

    A mesh so turned gives its vertical sections and shadows as if they were plans.
    """
    axes = np.array([(*along, 0.0), (0.0, 0.0, 1.0), (*-leftwards(along), 0.0)])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes, -axes @ origin
    return matrix


def at_height(plan: Floats, z: Floats | float) -> Floats:
    """Points in plan, given a height."""
    return np.concatenate([plan, np.broadcast_to(z, plan.shape[:-1])[..., None]], axis=-1)
