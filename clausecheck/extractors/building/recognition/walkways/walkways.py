"""Every stair and ramp of the model, with its runs shared out among its flights."""

from typing import Literal

import numpy as np

from clausecheck.extractors.building.geometry.meshes import Mesh
from clausecheck.extractors.building.geometry.scene import STAIRS, Scene
from clausecheck.extractors.building.ifc.products import Catalogue, Product
from clausecheck.extractors.building.ifc.words import find_words, words_of
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.walkways.flights import find_flights
from clausecheck.extractors.building.recognition.walkways.pieces import finishes_of, joined_stairs
from clausecheck.extractors.building.recognition.walkways.runs import Landing, Run, Walkway
from clausecheck.extractors.building.recognition.walkways.slopes import find_slopes

FLIGHTS = ("IfcStairFlight", "IfcRampFlight")
_DRAINING = 0.025
_UNDER_FINISH = 0.12
"""How far below the walking surface a flight's own structure may lie."""


def wholes(catalogue: Catalogue) -> list[Product]:
    """The stairs and ramps, and the flights that belong to none."""
    return [
        product
        for product in catalogue.products(*STAIRS)
        if not ((whole := catalogue.whole(product)) and whole.is_a(*STAIRS))
    ]


def kind_of(product: Product) -> Literal["stair", "ramp"]:
    if product.is_a(*STAIRS):
        return "ramp" if product.is_a("IfcRamp", "IfcRampFlight") else "stair"
    return "ramp" if _is_named(product, "ramp") else "stair"


def _is_named(product: Product, kind: str) -> bool:
    return bool(find_words("circulation_names", kind, words_of(product.name)))


def flights_of(catalogue: Catalogue, whole: Product) -> list[Product]:
    """The products that carry its readings."""
    return [part for part in catalogue.parts(whole) if part.is_a(*FLIGHTS)] or [whole]


def find_walkways(model: Model) -> list[Walkway]:
    """Call it through `shared`. A slab or proxy counts if it is both named and shaped as one."""
    named = [
        _walkway(model, [product])
        for product in model.catalogue.products("IfcSlab", "IfcBuildingElementProxy")
        if (_is_named(product, "ramp") or _is_named(product, "stair"))
        and not model.catalogue.whole(product)
    ]
    declared = [_walkway(model, pieces) for pieces in _in_pieces(model)]
    return declared + [each for each in named if any(r.gradient > _DRAINING for r in each.runs)]


def _in_pieces(model: Model) -> list[list[Product]]:
    """Each stair or ramp, in the model's order, with any stairs that carry on its flight."""
    groups = {whole: [whole] for whole in wholes(model.catalogue)}
    stairs = {
        each: _walking_mesh(model.scene, [each]) for each in groups if kind_of(each) == "stair"
    }
    with model.attempt(None):
        for first, *rest in joined_stairs(model.scene, {s: m for s, m in stairs.items() if m}):
            groups[first] += [groups.pop(each)[0] for each in rest]
    return list(groups.values())


def _walkway(model: Model, pieces: list[Product]) -> Walkway:
    scene, product = model.scene, pieces[0]
    own = {each for piece in pieces for each in (piece, *scene.catalogue.parts(piece))}
    mesh = _walking_mesh(scene, pieces)
    runs: list[Run] = []
    landings: list[Landing] = []
    with model.attempt(product):
        if mesh and kind_of(product) == "ramp":
            runs, landings = find_slopes(mesh)
        elif mesh:
            finishes = [each for each in finishes_of(scene, mesh) if each not in own]
            mesh = Mesh.joined([mesh, *filter(None, map(scene.mesh, finishes))])
            runs, landings = find_flights(scene, mesh, {*own, *finishes})
    flights = _share_out(scene, pieces, runs)
    return Walkway(product, kind_of(product), mesh, tuple(runs), tuple(landings), flights)


def _walking_mesh(scene: Scene, pieces: list[Product]) -> Mesh | None:
    """Treads may be parts of any class, beside a body of the stair's own."""
    parts = (part for each in pieces for part in (*scene.carriers(each), *scene.solid_parts(each)))
    meshes = [mesh for part in dict.fromkeys(parts) if (mesh := scene.mesh(part))]
    return Mesh.joined(meshes) if meshes else None


def _share_out(
    scene: Scene, pieces: list[Product], runs: list[Run]
) -> dict[Product, tuple[Run, ...]]:
    carriers = [flight for piece in pieces for flight in flights_of(scene.catalogue, piece)]
    if len(carriers) == 1:
        return {carriers[0]: tuple(runs)}
    shares = {each: tuple(run for run in runs if _carries(scene, each, run)) for each in carriers}
    stray = tuple(run for run in runs if not any(run in share for share in shares.values()))
    return shares | ({pieces[0]: shares.get(pieces[0], ()) + stray} if stray else {})


def _carries(scene: Scene, flight: Product, run: Run) -> bool:
    """Whether the flight lies just under the run's walking surface anywhere."""
    mesh = scene.mesh(flight)
    if mesh is None:
        return False
    if len(run.rungs) == 1:
        middle = run.middles[0]
        return bool(
            ((middle >= mesh.low - _UNDER_FINISH) & (middle <= mesh.high + _UNDER_FINISH)).all()
        )
    lower, upper = run.middles[:-1], run.middles[1:]
    spans = mesh.spans((lower + upper) / 2)
    under = (spans.top >= lower[spans.ray, 2] - _UNDER_FINISH) & (spans.top <= upper[spans.ray, 2])
    return bool(np.any(under))
