"""Elements and their outlines for the page, in millimetres from a corner, with y downwards."""

from collections.abc import Iterator

from clausecheck.pipeline.reports.content import Report
from clausecheck.pipeline.reports.phrases import kind_name
from clausecheck.pipeline.reports.places import name_of, storey_of
from clausecheck.pipeline.reports.plans import layer_of, storey_plans
from clausecheck.reasoning.elements import Element, Point, Polyline

_MILLIMETRES = 1000


def drawing_data(report: Report) -> dict[str, object]:
    building = report.assessment.building
    elements, plans = building.elements, storey_plans(building)
    number = {guid: place for place, guid in enumerate(elements)}
    storeys: list[str | None] = [g for g, element in elements.items() if "storey" in element.kinds]
    storeys = list(dict.fromkeys((*storeys, *plans)))
    level = {guid: place for place, guid in enumerate(storeys)}
    # Survey coordinates are too large for a browser's single-precision drawing.
    origin = next((plan[0].outline[0][0] for plan in plans.values()), (0, 0))
    return {
        "storeys": [
            (
                name_of(elements[guid]) if guid else "No storey",
                [number[element.guid] for element in plans.get(guid, ())],
            )
            for guid in storeys
        ],
        "elements": [
            (
                *(guid, name_of(element), element.type_name, element.mark),
                kind_name(next(iter(element.kinds + element.possible_kinds), "element")),
                *(level.get(storey_of(element)), report.places[guid].room, layer_of(element)),
                [_flat(ring, origin) for ring in element.outline],
                list(_sketches(element, origin)),
                [kind_name(kind) for kind in element.kinds + element.possible_kinds],
            )
            for guid, element in elements.items()
        ],
        "faults": [(f.cause, f.detail, number.get(f.guid or ""), f.guid) for f in building.faults],
    }


def _flat(points: Polyline, origin: Point) -> list[int]:
    west, north = origin
    return [round(_MILLIMETRES * offset) for x, y in points for offset in (x - west, north - y)]


def _sketches(element: Element, origin: Point) -> Iterator[tuple[str, str, object]]:
    """A section keeps its own metres, since its dimensions are read from it."""
    for measure, readings in element.readings.items():
        for sketch in dict.fromkeys(reading.sketch for reading in readings if reading.sketch):
            in_plan = sketch.shape != "section"
            yield measure, sketch.shape, _flat(sketch.points, origin) if in_plan else sketch.points
