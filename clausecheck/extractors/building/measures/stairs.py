"""The measures of a flight of stairs."""

from collections.abc import Callable, Iterable

from clausecheck.extractors.building.geometry.plans import polyline
from clausecheck.extractors.building.measures import headroom
from clausecheck.extractors.building.measures.narrowing import narrowed
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.measures.steps import (
    LIP,
    MISSING_FINISH,
    Range,
    Steps,
    variation,
)
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.inventory import settle
from clausecheck.extractors.building.recognition.walkways.flights import Flight
from clausecheck.extractors.building.recognition.walkways.runs import PARALLEL, Walkway
from clausecheck.extractors.building.stages import Declaration, declare
from clausecheck.reasoning.elements import Element, Reading, Sketch

MEASURES = declare(
    Declaration(
        "stair.riser_height",
        "m",
        "riser height",
        meaning="The vertical rise of each single step of a stair.",
        plausible=(0.05, 0.3),
        words="riser height; rise; riser; step height",
        method="Between the exposed level faces of successive treads, finishes included; the "
        "first and last from the finished floors, found by ray. Where no floor is modelled, the "
        "storey's level or the flight's own end stands in. An end riser more than 60 mm from the "
        "rest may only mean that screed is not modelled, so it is an interval up to the usual "
        "riser.",
    ),
    Declaration(
        "stair.tread_depth",
        "m",
        "tread depth (going)",
        meaning="The horizontal depth of each step of a stair, from nosing to nosing.",
        plausible=(0.05, 0.7),
        words="tread depth; going; run; tread width; tread",
        method="Nosing to nosing, horizontally. A winder's is an interval, from the going 270 mm "
        "from its narrow end to the going on the centre line, since codes differ on the walking "
        "line.",
    ),
    Declaration(
        "stair.step_formula",
        "m",
        "2R + G",
        meaning="Twice the rise of a step plus its going.",
        plausible=(0.4, 0.8),
        words="2R + G; twice the rise plus the going; two risers plus one tread; slope "
        "relationship",
        method="Twice each riser, plus the going of the tread that it leads onto.",
    ),
    Declaration(
        "stair.riser_variation",
        "m",
        "riser variation",
        meaning="The difference between the largest and the smallest riser in one flight.",
        plausible=(0, 0.03),
        words="riser variation; uniform risers; dimensional uniformity; tolerance between risers",
        method="The largest riser of a flight less its smallest.",
    ),
    Declaration(
        "stair.tread_variation",
        "m",
        "tread variation",
        meaning="The difference between the largest and the smallest tread in one flight.",
        plausible=(0, 0.03),
        words="tread variation; uniform treads; dimensional uniformity; tolerance between goings",
        method="The largest going of a flight less its smallest: one reading for its straight "
        "treads, and one for its winders.",
    ),
    Declaration(
        "stair.nosing",
        "m",
        "nosing projection",
        meaning="How far a tread projects over the tread below it.",
        plausible=(0.005, 0.06),
        words="nosing projection; nosing; overlap of treads; overhang",
        method="From the nose to the back of the riser under it, with finishes, rounding and "
        "rake. Under an open riser, how far the tread runs on under the nose.",
    ),
    Declaration(
        "stair.width",
        "m",
        "width",
        meaning="The width of a stairway or flight between its walls or stringers, with handrails "
        "ignored.",
        plausible=(0.4, 6),
        words="stair width; width of stairway; flight width; width above the handrails",
        method="The exposed width of the treads, so between stringers, with handrails ignored; on "
        "a spiral, the length of the nosings. Where walls or other structure take more than "
        "50 mm of them, up to eye height, the low end is the widest way past.",
    ),
    Declaration(
        "stair.headroom",
        "m",
        "headroom",
        meaning="The least clear height above the nosing line of a stair.",
        plausible=(1.5, 3),
        words="headroom; head clearance; vertical clearance; clear height above the pitch line",
        method=headroom.METHOD.format("nosing line"),
    ),
    Declaration(
        "stair.riser_count",
        "count",
        "number of risers",
        meaning="The number of risers or steps in one flight, between landings.",
        plausible=(1, 50),
        words="number of risers; number of steps; risers in a flight; consecutive risers",
        method="The risers between two landings or floors. A tread is a landing if it turns 75° "
        "or more, or is over 600 mm and nearly two goings long. A body with several flights has a "
        "reading for each. A single tread is measured only between two floors.",
    ),
    Declaration(
        "stair.flight_rise",
        "m",
        "rise of the flight",
        meaning="The total vertical rise of one flight of stairs between landings or floors.",
        plausible=(0.15, 8),
        words="vertical rise; total rise; height between landings; rise of a flight",
        method="The sum of a flight's risers.",
    ),
    Declaration(
        "stair.pitch",
        "deg",
        "pitch",
        meaning="The angle of a stair's nosing line from the horizontal.",
        plausible=(10, 80),
        words="pitch; angle; slope of the stair; steepness",
        method="The angle of the usual riser over the usual going.",
    ),
)

_SIZES: dict[str, tuple[str, Callable[[Steps], list[Range]]]] = {
    "stair.riser_height": ("between tread levels", lambda steps: steps.risers),
    "stair.tread_depth": ("nosing to nosing", lambda steps: steps.goings),
    "stair.step_formula": ("two risers and a going", lambda steps: steps.formulas),
    "stair.riser_variation": (
        "largest riser less smallest",
        lambda steps: [variation(steps.risers)],
    ),
    "stair.tread_variation": ("largest going less smallest", lambda steps: steps.tread_variations),
    "stair.riser_count": (
        "counted in one flight",
        lambda steps: [(len(steps.risers), len(steps.risers))],
    ),
    "stair.flight_rise": ("sum of the risers", lambda steps: [steps.rise]),
    "stair.pitch": ("usual riser over usual going", lambda steps: steps.pitches),
}
_FROM_FLOORS = ("stair.riser_height", "stair.riser_variation", "stair.flight_rise")
_SPIRAL_TURN = 90.0
_SPIRAL_WELL = 0.35
"""The largest going at the narrow end, as a share of that at the wide end, in a spiral."""


def measure_flights(
    model: Model, element: Element, walkway: Walkway, flights: list[Flight]
) -> None:
    all_steps = [Steps(flight) for flight in flights]
    floored = all(all(flight.floors) for flight in flights)
    for measure, (note, sizes_of) in _SIZES.items():
        if measure in _FROM_FLOORS and not floored:
            note += "; no floor is modelled at one end"
        readings = (
            between(*size, note, steps.section if model.drawings else None)
            for steps in all_steps
            for size in sizes_of(steps)
        )
        record_all(model, element, measure, readings, "the flight has too few treads")
    nosings = (
        exactly(nosing, "from the nose to the riser", steps.section if model.drawings else None)
        for steps in all_steps
        for nosing in steps.nosings(walkway.mesh)
    )
    record_all(model, element, "stair.nosing", nosings, "the flight has too few treads")
    widths = (_width(model, steps) for steps in all_steps)
    record_all(model, element, "stair.width", widths, "the flight has too few treads")
    _set_traits(element, walkway, all_steps)
    for steps in all_steps:
        _report_ends(model, element, steps)


def _width(model: Model, steps: Steps) -> Reading:
    (low, high), rungs = steps.width, steps.flight.rungs
    sketch = Sketch("path", polyline(rungs[len(rungs) // 2])) if model.drawings else None
    reading = between(low, high, "exposed width of the treads", sketch)
    return narrowed(model.scene, steps.flight, reading)


def _set_traits(element: Element, walkway: Walkway, all_steps: list[Steps]) -> None:
    def agreed(values: Iterable[bool | None]) -> bool | None:
        answers = set(values)
        return answers.pop() if len(answers) == 1 else None

    flights = [steps.flight for steps in all_steps]
    spiral = agreed(map(_is_spiral, flights))
    straight = all(flight.straight for flight in flights)
    mesh = walkway.mesh
    settle(
        element,
        spiral=spiral,
        straight=straight,
        winder=None if spiral else not straight,
        open_risers=agreed(steps.open_risers(mesh) for steps in all_steps) if mesh else None,
    )


def _is_spiral(flight: Flight) -> bool | None:
    """Open for a flight that curves round a wide well, which only some codes call helical."""
    if flight.straight or (flight.turns[1:-1] <= PARALLEL).any():
        return False
    ends = abs(flight.rungs[1:, :, :2] - flight.rungs[:-1, :, :2]).sum(axis=(0, 2))
    even = flight.turns[1:-1].size and flight.turns[1:-1].std() < 0.1 * flight.turns.mean()
    tight = flight.turns.sum() >= _SPIRAL_TURN and ends.min() <= _SPIRAL_WELL * ends.max()
    return True if even and tight else None


def _report_ends(model: Model, element: Element, steps: Steps) -> None:
    risers, usual = steps.flight.risers, steps.usual_riser
    for name, riser in (("first", risers[0]), ("last", risers[-1])):
        if abs(riser - usual) > MISSING_FINISH:
            detail = f"its {name} riser is {riser * 1000:.0f} mm and the rest {usual * 1000:.0f} mm"
            model.fault(element.guid, "A flight does not meet the floor", detail)
    if abs(lip := steps.flight.lip) > LIP:
        detail = (
            f"the floor is {abs(lip) * 1000:.0f} mm {'above' if lip > 0 else 'below'} its top tread"
        )
        model.fault(element.guid, "A flight does not meet the floor", detail)
