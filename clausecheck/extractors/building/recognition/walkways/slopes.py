"""A ramp's runs and landings, read from its exposed upward faces."""

from dataclasses import dataclass

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height, leftwards, unit
from clausecheck.extractors.building.geometry.groups import corner_numbers, groups_of, linked
from clausecheck.extractors.building.geometry.meshes import Floats, Mesh
from clausecheck.extractors.building.geometry.plans import (
    cut_segments,
    edges_of,
    polygons_of,
    projection,
)
from clausecheck.extractors.building.recognition.walkways.runs import Landing, Run

_STEEPEST = 0.8
"""The least z of the normal of a face that may be a ramp."""
_LEVEL = 0.002
_DRAINAGE = 0.0215
"""Beside steeper faces, one that falls no more than this is a landing."""
_COVER = 0.6
"""A face with anything this close above it is an underside. Rails are higher."""
_NARROWEST = 0.3
_SAME_GRADIENT = 0.001
_SQUARE = 0.002
_CONTOURS = 25
_KERB = np.array([0, 0, 0.02])


@dataclass(frozen=True, eq=False)
class Slope(Run):
    """`gradients` holds the rise per metre in x and y of each sizeable face."""

    gradients: Floats


def find_slopes(mesh: Mesh) -> tuple[list[Run], list[Landing]]:
    top = _walking_faces(mesh)
    if top is None:
        return [], []
    steepness = np.linalg.norm(_gradients(top), axis=1)
    steeper = top.areas[steepness > _DRAINAGE].sum() > top.areas.sum() / 10
    flat = steepness <= (_DRAINAGE if steeper else _LEVEL)
    runs = [_slope(mesh, patch, area) for patch, area in _patches(top.triangles[~flat])]
    landings = [
        Landing(area, float(np.average(patch.triangles[:, :, 2].mean(axis=1), weights=patch.areas)))
        for patch, area in _patches(top.triangles[flat])
    ]
    return sorted(runs, key=lambda run: run.foot), landings


def _walking_faces(mesh: Mesh) -> Mesh | None:
    candidates = mesh.triangles[np.abs(mesh.normals[:, 2]) >= _STEEPEST]
    middles = candidates.mean(axis=1)
    spans = mesh.spans(middles)
    z = middles[spans.ray, 2]
    covered = spans.ray[(spans.top > z + 1e-4) & (spans.bottom < z + _COVER)]
    exposed = np.delete(candidates, covered, axis=0)
    return Mesh.of(exposed) if len(exposed) else None


def _gradients(mesh: Mesh) -> Floats:
    return -mesh.normals[:, :2] / mesh.normals[:, 2:]


def _patches(triangles: Floats) -> list[tuple[Mesh, shapely.Polygon]]:
    """Groups of triangles that share edges, wide enough to walk on."""
    start = corner_numbers(triangles)
    end = start[:, (1, 2, 0)]
    patches = []
    for group in groups_of(linked(np.minimum(start, end) * start.size + np.maximum(start, end))):
        area = max(polygons_of(projection(triangles[group])), key=shapely.area, default=None)
        if area and not area.buffer(-_NARROWEST / 2).is_empty:
            patches.append((Mesh.of(triangles[group]), area))
    return patches


def _slope(mesh: Mesh, patch: Mesh, area: shapely.Polygon) -> Slope:
    gradients = _gradients(patch)[patch.areas >= patch.areas.max() / 50]
    if np.ptp(gradients, axis=0).max() > _SAME_GRADIENT:
        rungs = _contours(patch)
        return Slope(rungs, area, float(rungs[0, :, 2].mean()), gradients)
    gradients = _gradients(patch)[[patch.areas.argmax()]]
    kerbs = mesh.section_through(patch.triangles[patch.areas.argmax(), 0] + _KERB, gradients[0])
    free = max(polygons_of(area.difference(kerbs)), key=shapely.area, default=area)
    rungs = _end_rungs(patch, free, _way_up(area, gradients[0]), gradients[0])
    return Slope(rungs, free, float(rungs[0, :, 2].mean()), gradients)


def _end_rungs(patch: Mesh, area: shapely.Polygon, ahead: Floats, gradient: Floats) -> Floats:
    axes = np.array([ahead, leftwards(ahead)])
    origin = patch.triangles[patch.areas.argmax(), 0]
    local = (shapely.get_coordinates(area) - origin[:2]) @ axes.T
    (start, right), (end, left) = local.min(axis=0), local.max(axis=0)
    plan = np.array([[(start, left), (start, right)], [(end, left), (end, right)]]) @ axes
    return at_height(plan + origin[:2], origin[2] + plan @ gradient)


def _way_up(area: shapely.Polygon, gradient: Floats) -> Floats:
    """The steepest line, unless that is askew to every side: then the ramp also falls sideways."""
    steepest = unit(gradient)
    sides = np.diff(edges_of(area), axis=1)[:, 0]
    slant = np.abs(unit(sides[np.linalg.norm(sides, axis=1) >= _NARROWEST]) @ steepest)
    if not len(slant) or (np.minimum(slant, np.sqrt(np.abs(1 - slant**2))) <= _SQUARE).any():
        return steepest
    sides = np.diff(edges_of(area.minimum_rotated_rectangle), axis=1)[:, 0]
    return unit(sides[(sides @ gradient).argmax()])


def _contours(patch: Mesh) -> Floats:
    """Level lines across a ramp that curves or changes its slope."""
    gradients, rungs = _gradients(patch), []
    for z in np.linspace(patch.low[2] + 1e-5, patch.high[2] - 1e-5, _CONTOURS):
        segments, faces = cut_segments(patch.triangles, z)
        if len(faces):
            lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
            points = segments.reshape(-1, 2)
            across = points @ leftwards(lengths @ unit(gradients[faces]))
            rungs.append(at_height(points[[across.argmax(), across.argmin()]], z))
    return np.array(rungs)
