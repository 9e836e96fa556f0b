"""Lists stairs, ramps and landings, and takes their measures."""

from itertools import pairwise

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.plans import polyline, rings_of
from clausecheck.extractors.building.geometry.scene import STAIRS
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures import landings, ramps, stairs
from clausecheck.extractors.building.measures.headroom import least_headroom
from clausecheck.extractors.building.measures.readings import lacks_shape
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.measures.stored_sizes import compare_stored
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.inventory import settle
from clausecheck.extractors.building.recognition.walkways.flights import Flight
from clausecheck.extractors.building.recognition.walkways.runs import Landing, Run, Walkway
from clausecheck.extractors.building.recognition.walkways.slopes import Slope
from clausecheck.extractors.building.recognition.walkways.surroundings import locate
from clausecheck.extractors.building.recognition.walkways.walkways import (
    find_walkways,
    flights_of,
    kind_of,
    wholes,
)
from clausecheck.extractors.building.stages import Stage
from clausecheck.reasoning.elements import Element, Polyline

_MEASURES = {"stair": stairs.MEASURES, "ramp": ramps.MEASURES}
_NOTHING_FOUND = {"stair": "no steps were found in its shape", "ramp": "its shape has no slope"}
_NEARBY = 0.5


def _run(model: Model) -> None:
    for whole in wholes(model.catalogue):
        for flight in flights_of(model.catalogue, whole):
            model.add(flight, [kind_of(whole)])
    slabs = _landing_slabs(model)
    for slab in slabs:
        if slab.predefined_type == "LANDING":
            model.add(slab, ["landing"])
    if not model.wants_kind("stair", "ramp", "landing"):
        return
    walkways = model.shared(find_walkways)
    for walkway in walkways:
        for product, runs in walkway.flights.items():
            element = model.add(product, [walkway.kind])
            if model.wants_kind(walkway.kind):
                with model.attempt(product, _MEASURES[walkway.kind]):
                    _measure(model, element, walkway, runs)
    if model.wants_kind("landing"):
        _measure_landings(model, slabs, walkways)


def _landing_slabs(model: Model) -> list[Product]:
    """Those that may be landings. A slab within a stair may also be a tread, or a ramp's run."""
    return [
        slab
        for slab in model.catalogue.products("IfcSlab")
        if slab.predefined_type == "LANDING"
        or ((whole := model.catalogue.whole(slab)) and whole.is_a(*STAIRS))
    ]


def _measure(model: Model, element: Element, walkway: Walkway, runs: tuple[Run, ...]) -> None:
    product, kind = model.products[element.guid], walkway.kind
    if not runs and (walkway.mesh is None or model.scene.failed(product)):
        lacks_shape(model, product, element, _MEASURES[kind])
    elif not runs:
        for measure in _MEASURES[kind]:
            model.gap(element, measure, _NOTHING_FOUND[kind])
    elif kind == "stair":
        stairs.measure_flights(model, element, walkway, [r for r in runs if isinstance(r, Flight)])
    else:
        ramps.measure_slopes(model, element, [run for run in runs if isinstance(run, Slope)])
    if runs:
        heights = least_headroom(model.scene, runs, model.drawings)
        record_all(model, element, f"{kind}.headroom", heights, "nothing is modelled above it")
        locate(
            model,
            element,
            [run.rungs_at(run.distances[-1:] / 2)[0].mean(axis=0) for run in runs],
            walkway.product,
        )
        if model.drawings:
            element.outline = tuple(ring for run in runs for ring in _outline(run))
    compare_stored(model, product, element, kind)


def _outline(run: Run) -> list[Polyline]:
    """A flight has a ring for each tread, so that a plan shows the steps."""
    if not isinstance(run, Flight):
        return list(rings_of(run.area))
    return [polyline(np.vstack([lower, upper[::-1]])) for lower, upper in pairwise(run.rungs)]


def _measure_landings(model: Model, slabs: list[Product], walkways: list[Walkway]) -> None:
    by_flight = {flight: walkway for walkway in walkways for flight in walkway.flights}
    carried = set()
    for slab in slabs:
        box = model.scene.box(slab)
        near = [] if box is None else model.scene.near(box[0] - _NEARBY, box[1] + _NEARBY, STAIRS)
        around = list(dict.fromkeys(by_flight[each] for each in near if each in by_flight))
        found = landings.slab_landing(model, slab, [each for w in around for each in w.landings])
        if found:
            carried.add(found)
            with model.attempt(slab, landings.MEASURES):
                _measure_landing(model, slab, [found], around)
        elif slab.predefined_type == "LANDING" and model.scene.mesh(slab):
            landings.measure_landings(model, model.elements[slab.guid], [], [])
        elif slab.predefined_type == "LANDING":
            lacks_shape(model, slab, model.elements[slab.guid], landings.MEASURES)
    for walkway in walkways:
        if built_in := [each for each in walkway.landings if each not in carried]:
            with model.attempt(walkway.product, landings.MEASURES):
                _measure_landing(model, walkway.product, built_in, [walkway])


def _measure_landing(
    model: Model,
    product: Product,
    found: list[Landing],
    around: list[Walkway],
) -> None:
    element = model.add(product, ["landing"])
    landings.measure_landings(model, element, found, [run for w in around for run in w.runs])
    for walkway in around:
        for flight, runs in walkway.flights.items():
            if any(landings.entrances(each, run) for each in found for run in runs):
                model.relate(model.elements[flight.guid], "landing", [element.guid])
                model.relate(element, walkway.kind, [flight.guid])
    if served := {"stair", "ramp"} & element.related.keys():
        settle(element, on_stair="stair" in served, on_ramp="ramp" in served)
    middles = shapely.get_coordinates([each.area.point_on_surface() for each in found])
    locate(model, element, list(at_height(middles, np.array([each.z for each in found]))), product)


STAGE = Stage(_run, stairs.MEASURES | landings.MEASURES | ramps.MEASURES, needs=(inventory.STAGE,))
