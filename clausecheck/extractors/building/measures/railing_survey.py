"""Lists guards and handrails, takes their measures, and ties them to their flights."""

from collections import defaultdict

from clausecheck.extractors.building.geometry.plans import rings_of
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures import guards, handrails, walkway_survey
from clausecheck.extractors.building.measures.readings import between, lacks_shape
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.measures.stored_sizes import compare_stored
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.inventory import settle
from clausecheck.extractors.building.recognition.railings.roles import (
    Railing,
    find_railings,
    railing_products,
)
from clausecheck.extractors.building.recognition.railings.segments import STATIONS, Segment
from clausecheck.extractors.building.recognition.walkways.flights import Flight
from clausecheck.extractors.building.recognition.walkways.runs import Run
from clausecheck.extractors.building.recognition.walkways.surroundings import locate
from clausecheck.extractors.building.recognition.walkways.walkways import find_walkways
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Element, Reading

_SIDES = (
    "The sides, of two, that have a handrail along the whole {0}. A rail that covers only part of "
    "it, or may be no handrail, counts only towards the high end. No reading in a model that has "
    "no railings."
)
_SIDE_MEASURES = declare(
    Declaration(
        "stair.handrail_sides",
        "count",
        "sides with a handrail",
        meaning="The number of sides of a stair that have a handrail.",
        plausible=(0, 2),
        words="handrail on both sides; handrail on one side; each side",
        method=_SIDES.format("flight"),
    ),
    Declaration(
        "ramp.handrail_sides",
        "count",
        "sides with a handrail",
        meaning="The number of sides of a ramp that have a handrail.",
        plausible=(0, 2),
        words="handrail on both sides; handrail on one side; each side",
        method=_SIDES.format("run"),
    ),
)
_KINDS = {"guard": guards.MEASURES, "handrail": handrails.MEASURES}
_AT_THE_SIDE = 0.4
_INSIDE = 0.3

Beside = dict[Run, list[tuple[Railing, Segment]]]


def _run(model: Model) -> None:
    for product in railing_products(model.catalogue):
        model.add(product, [], list(_KINDS))
    if not model.wants_kind(*_KINDS) and not model.wants(*_SIDE_MEASURES):
        return
    railings = model.shared(find_railings)
    beside: Beside = defaultdict(list)
    for railing in railings:
        with model.attempt(railing.product):
            _measure(model, railing)
        for segment in railing.climbing:
            beside[segment.run].append((railing, segment))
    unread = {railing.product for railing in railings if not railing.segments}
    unplaced = any(model.scene.box(product) is None for product in unread)
    for walkway in model.shared(find_walkways):
        for flight, runs in walkway.flights.items():
            element = model.add(flight, [walkway.kind])
            doubtful = unplaced or _near_any(model, flight, unread)
            sides = [
                _sides(beside[run], doubtful) for run in runs if railings and len(run.rungs) > 1
            ]
            why = "no steps or slope were found" if railings else "the model has no railings"
            record_all(model, element, f"{walkway.kind}.handrail_sides", sides, why)
            if railings and runs and not doubtful:
                _relate(
                    model, element, walkway.kind, [pair for run in runs for pair in beside[run]]
                )


def _measure(model: Model, railing: Railing) -> None:
    answers = {"guard": railing.is_guard, "handrail": railing.is_handrail}
    kinds = [kind for kind, answer in answers.items() if answer is not False]
    element = model.add(railing.product, [kind for kind in kinds if answers[kind]])
    element.possible_kinds = tuple(kind for kind in kinds if answers[kind] is None)
    for kind in kinds:
        with model.attempt(railing.product, _KINDS[kind]):
            if railing.mesh is None:
                lacks_shape(model, railing.product, element, _KINDS[kind])
            elif kind == "guard":
                guards.measure_guard(model, element, railing)
            else:
                handrails.measure_handrail(model, element, railing)
    if railing.segments:
        stepped = {isinstance(segment.run, Flight) for segment in railing.climbing}
        settle(element, on_stair=True in stepped, on_ramp=False in stepped)
    if railing.product.is_a("IfcRailing"):
        _describe(model, element, railing, kinds)


def _describe(model: Model, element: Element, railing: Railing, kinds: list[str]) -> None:
    measured = any(element.readings.values())
    for kind in kinds[:1] if measured else kinds:
        compare_stored(model, railing.product, element, kind)
    if railing.segments:
        places = [
            segment.path(segment.top.x + _INSIDE).mean(axis=0) for segment in railing.segments
        ]
        locate(model, element, places, railing.product)
    if model.drawings and railing.mesh:
        element.outline = rings_of(railing.mesh.footprint)


def _near_any(model: Model, flight: Product, unread: set[Product]) -> bool:
    """Whether a railing that could not be measured may be this flight's."""
    box = model.scene.box(flight)
    if box is None:
        return False
    near = unread.intersection(model.scene.near(box[0] - _INSIDE, box[1] + _INSIDE, ["IfcRailing"]))
    plan = model.scene.rough_plan(flight)
    return any(plan.dwithin(model.scene.rough_plan(each), _INSIDE) for each in near)


def _sides(beside: list[tuple[Railing, Segment]], doubtful: bool) -> Reading:
    sure: dict[bool, set[int]] = {True: set(), False: set()}
    possible = set()
    for railing, segment in beside:
        answer = railing.offers_grip(segment)
        if answer is not False and segment.grip.x <= _AT_THE_SIDE:
            possible.add(segment.left)
            sure[segment.left] |= {cut.station for cut in segment.grip.cuts if answer}
    whole = sum(len(stations) == len(STATIONS) for stations in sure.values())
    return between(whole, 2 if doubtful else len(possible), "railings that follow the run")


def _relate(
    model: Model, flight: Element, kind: str, beside: list[tuple[Railing, Segment]]
) -> None:
    found = {
        "guard": [railing for railing, segment in beside if segment in railing.standing],
        "handrail": [
            railing for railing, segment in beside if railing.offers_grip(segment) is not False
        ],
    }
    for role, railings in found.items():
        model.relate(flight, role, [railing.product.guid for railing in railings])
        for railing in railings:
            model.relate(model.elements[railing.product.guid], kind, [flight.guid])


STAGE = Stage(
    _run, handrails.MEASURES | _SIDE_MEASURES | guards.MEASURES, needs=(walkway_survey.STAGE,)
)
