"""A two-storey flat with a code of its own, small enough to know every finding by heart.

Doors D1 to D3 are too narrow, D4 is a near miss, and D5 has no reading. The stair's last riser is
too high, the bedroom is too small unless it is "for guests", and the hall's escape route passes.
"""

from dataclasses import replace

from clausecheck.pipeline.check import assess_project
from clausecheck.pipeline.project.file import read_project
from clausecheck.pipeline.reports.content import Report
from clausecheck.reasoning.elements import Building, Fault, ModelFile, Reading, Sketch
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.language.parsing import parse_definition
from clausecheck.reasoning.rules import Defined, LedgerEntry, Source
from tests.reasoning import tiny

CLAUSES = (
    "for every door require door.clear_width >= 32 in (815 mm)",
    "for every stair require stair.riser_height <= 190 mm",
    'for every space unless "for guests" require space.floor_area >= 9 m2',
    "for every space require space.travel_distance <= 18 m",
    "for every wall require wall.fire_rating >= 1 h",
    "for every ramp require ramp.slope <= 1:12",
)
STEPS = ((0, 0), (0, 0.18), (0.25, 0.18), (0.25, 0.36), (0.5, 0.36), (0.5, 0.57))


def guid(name):
    return name.ljust(22, "0")


def placed(name, kind, box, readings=None, storey="Ground", **fields):
    west, south, east, north = box
    floor = 0 if storey == "Ground" else 3
    made = tiny.element(guid(name), kind, readings, storey=guid(storey), **{"name": name} | fields)
    made.ifc_class = f"Ifc{kind.title()}"
    made.outline = (((west, south), (east, south), (east, north), (west, north)),)
    made.bounds = (west, south, floor, east, north, floor + 2)
    return made


def door(name, x, width, storey="Ground", type_name="Narrow"):
    readings = {"clear_width": width} if width else {}
    related = {"space": (guid("Hall" if storey == "Ground" else "Bedroom"),)}
    fields = {"mark": name, "type_name": type_name, "related": related}
    return placed(name, "door", (x, -0.2, x + 0.9, 0), readings, storey, **fields)


def flat(*more):
    """`more` elements are added, or replace those of the same name."""
    route = Reading(7, 7, sketch=Sketch("path", ((7, 4), (7, 1), (3, 1))))
    risers = [Reading(0.18, 0.18, sketch=Sketch("section", STEPS)), Reading(0.21, 0.21)]
    circle = Reading(4, 4, sketch=Sketch("circle", ((4, 2), (6, 2))))
    hall = {"floor_area": 40, "travel_distance": route, "turning_diameter": circle}
    elements = (
        tiny.element(guid("House"), "building", name="Test flat"),
        tiny.element(guid("Ground"), "storey", name="Ground"),
        tiny.element(guid("Upper"), "storey", name="Upper"),
        placed("Hall", "space", (0, 0, 8, 5), hall, mark="1"),
        placed("Bedroom", "space", (0, 0, 4, 2), {"floor_area": 8}, "Upper", mark="2"),
        door("D1", 0.5, 0.762),
        door("D2", 2.5, 0.762),
        door("D3", 0.5, (None, 0.7), "Upper", "Closet"),
        door("D4", 4.5, 0.82, type_name="Wide"),
        door("D5", 6.5, None, type_name="Wide"),
        placed("Stair", "stair", (0.5, 3, 2.5, 4), {"riser_height": risers}),
        placed("Party", "wall", (0, 5, 8, 5.3), gaps={"wall.fire_rating": "none is stored"}),
        *more,
    )
    faults = (Fault(guid("Stair"), "A stored size contradicts the geometry", "stored 0.6 m"),)
    return Building(
        (ModelFile("flat.ifc", "ab" * 32, "IFC4"),), {e.guid: e for e in elements}, faults
    )


def code(*clauses):
    book = tiny.rulebook(*clauses or CLAUSES, name="house.md")
    manual = LedgerEntry(Source("7", "Handles shall be easy to grip."), reason="it sets no limit")
    return replace(book, sha256="cd" * 32, ledger=(*book.ledger, manual))


def assessed(*more, clauses=(), facts=None):
    return assess([code(*clauses)], flat(*more), facts or Facts())


def reviewed(book, project=None, building=None):
    """As `check` assesses it, with the project file at that path."""
    building = building or flat()
    return assess_project(
        [book], building, [], read_project(project), project, lambda exits: building
    )


def entries_of(clause, *elements):
    """The worded findings of one clause on bare elements."""
    return Report(assess([tiny.rulebook(clause)], tiny.building(*elements), Facts())).entries


def egress_case(area_each="2 m2"):
    """The hall of 40 m² holds 20 people, who all leave by D1, which is 238 mm too narrow."""
    book = code(
        "for every storey if storey.occupant_load > 10 require storey.exit_count >= 2",
        "for every door if door.occupants > 0 require door.clear_width >= 50 mm * door.occupants",
        "for every space require space.travel_distance <= 18 m",
    )
    load = parse_definition(f"define space.occupant_load as space.floor_area / {area_each}")
    front = door("D1", 0.5, 0.762)
    front.related |= dict.fromkeys(("served", "may_serve"), (guid("Hall"),))
    ground = tiny.element(guid("Ground"), "storey", {"exit_count": 1}, name="Ground")
    return replace(book, definitions=(Defined(load, Source("9", "")),)), flat(front, ground)
