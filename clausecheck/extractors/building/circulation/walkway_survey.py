"""Lists stairs, ramps and landings, and takes their measures."""

from itertools import pairwise

import numpy as np
import shapely

from clausecheck.extractors.building.circulation import landings, ramps, stairs
from clausecheck.extractors.building.circulation.flights import Flight
from clausecheck.extractors.building.circulation.headroom import least_headroom
from clausecheck.extractors.building.circulation.recording import record_all
from clausecheck.extractors.building.circulation.runs import Landing, Run, Walkway
from clausecheck.extractors.building.circulation.slopes import Slope
from clausecheck.extractors.building.circulation.stored_sizes import compare_stored
from clausecheck.extractors.building.circulation.surroundings import locate
from clausecheck.extractors.building.circulation.walkways import (
    find_walkways,
    flights_of,
    kind_of,
    wholes,
)
from clausecheck.extractors.building.fieldbook import Fieldbook, Surveyor
from clausecheck.extractors.building.files.products import Product
from clausecheck.extractors.building.geometry.frames import at_height
from clausecheck.extractors.building.geometry.plans import polyline, rings_of
from clausecheck.extractors.building.geometry.scene import STAIRS
from clausecheck.extractors.building.rooms.inventory import settle
from clausecheck.extractors.building.rooms.readings import lacks_shape
from clausecheck.reasoning.elements import Element, Polyline

_METHODS = {"stair": stairs.METHODS, "ramp": ramps.METHODS}
_NOTHING_FOUND = {"stair": "no steps were found in its shape", "ramp": "its shape has no slope"}
_NEARBY = 0.5


def _run(book: Fieldbook) -> None:
    for whole in wholes(book.catalogue):
        for flight in flights_of(book.catalogue, whole):
            book.add(flight, [kind_of(whole)])
    slabs = _landing_slabs(book)
    for slab in slabs:
        if slab.predefined_type == "LANDING":
            book.add(slab, ["landing"])
    if not book.wants_kind("stair", "ramp", "landing"):
        return
    walkways = book.shared(find_walkways)
    for walkway in walkways:
        for product, runs in walkway.flights.items():
            element = book.add(product, [walkway.kind])
            if book.wants_kind(walkway.kind):
                with book.attempt(product, _METHODS[walkway.kind]):
                    _measure(book, element, walkway, runs)
    if book.wants_kind("landing"):
        _measure_landings(book, slabs, walkways)


def _landing_slabs(book: Fieldbook) -> list[Product]:
    """Those that may be landings. A slab within a stair may also be a tread, or a ramp's run."""
    return [
        slab
        for slab in book.catalogue.products("IfcSlab")
        if slab.predefined_type == "LANDING"
        or ((whole := book.catalogue.whole(slab)) and whole.is_a(*STAIRS))
    ]


def _measure(book: Fieldbook, element: Element, walkway: Walkway, runs: tuple[Run, ...]) -> None:
    product, kind = book.products[element.guid], walkway.kind
    if not runs and (walkway.mesh is None or book.scene.failed(product)):
        lacks_shape(book, product, element, _METHODS[kind])
    elif not runs:
        for measure in _METHODS[kind]:
            book.gap(element, measure, _NOTHING_FOUND[kind])
    elif kind == "stair":
        stairs.measure_flights(book, element, walkway, [r for r in runs if isinstance(r, Flight)])
    else:
        ramps.measure_slopes(book, element, [run for run in runs if isinstance(run, Slope)])
    if runs:
        heights = least_headroom(book.scene, runs, book.drawings)
        record_all(book, element, f"{kind}.headroom", heights, "nothing is modelled above it")
        locate(
            book,
            element,
            [run.rungs_at(run.distances[-1:] / 2)[0].mean(axis=0) for run in runs],
            walkway.product,
        )
        if book.drawings:
            element.outline = tuple(ring for run in runs for ring in _outline(run))
    compare_stored(book, product, element, kind)


def _outline(run: Run) -> list[Polyline]:
    """A flight has a ring for each tread, so that a plan shows the steps."""
    if not isinstance(run, Flight):
        return list(rings_of(run.area))
    return [polyline(np.vstack([lower, upper[::-1]])) for lower, upper in pairwise(run.rungs)]


def _measure_landings(book: Fieldbook, slabs: list[Product], walkways: list[Walkway]) -> None:
    by_flight = {flight: walkway for walkway in walkways for flight in walkway.flights}
    carried = set()
    for slab in slabs:
        box = book.scene.box(slab)
        near = [] if box is None else book.scene.near(box[0] - _NEARBY, box[1] + _NEARBY, STAIRS)
        around = list(dict.fromkeys(by_flight[each] for each in near if each in by_flight))
        found = landings.slab_landing(book, slab, [each for w in around for each in w.landings])
        if found:
            carried.add(found)
            with book.attempt(slab, landings.METHODS):
                _measure_landing(book, slab, [found], around)
        elif slab.predefined_type == "LANDING" and book.scene.mesh(slab):
            landings.measure_landings(book, book.elements[slab.guid], [], [])
        elif slab.predefined_type == "LANDING":
            lacks_shape(book, slab, book.elements[slab.guid], landings.METHODS)
    for walkway in walkways:
        if built_in := [each for each in walkway.landings if each not in carried]:
            with book.attempt(walkway.product, landings.METHODS):
                _measure_landing(book, walkway.product, built_in, [walkway])


def _measure_landing(
    book: Fieldbook,
    product: Product,
    found: list[Landing],
    around: list[Walkway],
) -> None:
    element = book.add(product, ["landing"])
    landings.measure_landings(book, element, found, [run for w in around for run in w.runs])
    for walkway in around:
        for flight, runs in walkway.flights.items():
            if any(landings.entrances(each, run) for each in found for run in runs):
                book.relate(book.elements[flight.guid], "landing", [element.guid])
                book.relate(element, walkway.kind, [flight.guid])
    if served := {"stair", "ramp"} & element.related.keys():
        settle(element, on_stair="stair" in served, on_ramp="ramp" in served)
    middles = shapely.get_coordinates([each.area.point_on_surface() for each in found])
    locate(book, element, list(at_height(middles, np.array([each.z for each in found]))), product)


SURVEYOR = Surveyor("Stairs and ramps", stairs.METHODS | landings.METHODS | ramps.METHODS, _run)
