"""Measures that rules may name, but that no stage takes from a model yet."""

from clausecheck.extractors.building.stages import Declaration, Stage, declare

MEASURES = declare(
    Declaration(
        "space.ventilation_ratio",
        "ratio",
        "ventilation ratio",
        meaning="The area of a room's windows and doors that opens to the outside, as a share of "
        "its floor area.",
        plausible=(0.005, 0.5),
        words="openable area; natural ventilation; percent of the floor area; ventilating area; "
        "purge ventilation",
        method="Not taken from the model.",
    ),
    Declaration(
        "space.glazed_area",
        "m2",
        "glazed area",
        meaning="The total window or glazed area of a room, as an area and not a share.",
        plausible=(0.05, 100),
        words="glazing area; aggregate glazing area; window area; area of glass",
        method="Not taken from the model.",
    ),
    Declaration(
        "space.diagonal",
        "m",
        "diagonal",
        meaning="The longest overall diagonal of a room or of the area served.",
        plausible=(1, 400),
        words="maximum overall diagonal dimension; diagonal",
        method="Not taken from the model.",
    ),
    Declaration(
        "building.footprint_area",
        "m2",
        "footprint area",
        meaning="The area of ground that a building covers, within its outer walls.",
        plausible=(5, 500_000),
        words="building area; footprint; ground floor area; site coverage",
        method="Not taken from the model.",
    ),
    Declaration(
        "dwelling.floor_area",
        "m2",
        "floor area",
        meaning="The floor area of one dwelling, flat, sleeping unit or suite.",
        plausible=(5, 2000),
        words="floor area of a dwelling; gross internal area; dwelling unit size; area of the flat",
        method="Not taken from the model.",
    ),
    Declaration(
        "dwelling.storey_count",
        "count",
        "number of storeys",
        meaning="The number of storeys within one dwelling.",
        plausible=(1, 8),
        words="storeys in a dwelling; multistory dwelling unit; two-storey house; maisonette",
        method="Not taken from the model.",
    ),
    Declaration(
        "stair.clear_width",
        "m",
        "clear width between handrails",
        meaning="The clear width of a stair between its handrails.",
        plausible=(0.4, 6),
        words="clear width between handrails; width at and below the handrails; unobstructed width",
        method="Not taken from the model.",
    ),
    Declaration(
        "ramp.clear_width",
        "m",
        "clear width between handrails",
        meaning="The clear width of a ramp between its handrails.",
        plausible=(0.5, 6),
        words="clear width between handrails; unobstructed width",
        method="Not taken from the model.",
    ),
    Declaration(
        "stair.riser_gap",
        "m",
        "gap of open risers",
        meaning="The size of the opening between the treads of a stair with open risers.",
        plausible=(0, 0.25),
        words="open risers; opening between treads; passage of a sphere; riser opening",
        method="Not taken from the model.",
    ),
    Declaration(
        "door.floor_step",
        "m",
        "step between its floors",
        meaning="The difference between the floor levels on the two sides of a door.",
        plausible=(0, 0.6),
        words="floor elevation on each side of a door; change in level; landing lower than the "
        "threshold; step down",
        method="Not taken from the model.",
    ),
    Declaration(
        "door.pull_hinge_clearance",
        "m",
        "clearance beyond the hinge on the pull side",
        meaning="The clear space along the wall beyond a door's hinge edge, on the side that it "
        "swings towards.",
        plausible=(0, 1.5),
        words="hinge side clearance; beyond the hinge; pull side; parallel to doorway",
        method="Not taken from the model.",
    ),
    Declaration(
        "door.push_hinge_clearance",
        "m",
        "clearance beyond the hinge on the push side",
        meaning="The clear space along the wall beyond a door's hinge edge, on the side that it "
        "swings away from.",
        plausible=(0, 1.5),
        words="hinge side clearance; beyond the hinge; push side; parallel to doorway",
        method="Not taken from the model.",
    ),
    Declaration(
        "door.series_distance",
        "m",
        "distance to the next door in series",
        meaning="The clear distance between two doors in series, as in a vestibule, beyond the "
        "swing of their leaves.",
        plausible=(0.3, 4),
        words="doors in series; space between two doors; vestibule; lobby length clear of door "
        "swings; successive doorways",
        method="Not taken from the model.",
    ),
    Declaration(
        "stall.width",
        "m",
        "width",
        meaning="The inside width of a toilet compartment, stall or cubicle.",
        plausible=(0.5, 3),
        words="compartment width; stall width; cubicle width; toilet compartment",
        method="Not taken from the model.",
    ),
    Declaration(
        "stall.depth",
        "m",
        "depth",
        meaning="The inside depth of a toilet compartment, stall or cubicle, from the wall behind "
        "the water closet.",
        plausible=(0.8, 3.5),
        words="compartment depth; stall depth; cubicle length; toilet compartment",
        method="Not taken from the model.",
    ),
    Declaration(
        "fitting.top",
        "m",
        "height of its top",
        meaning="The height above the floor of the top of a fitting, such as a grab bar, counter, "
        "fountain, shelf or switch.",
        plausible=(0.05, 3),
        words="mounting height; top above the finish floor; height of the surface; grab bar; "
        "counter; control; operable part",
        method="Not taken from the model.",
    ),
    Declaration(
        "fitting.bottom",
        "m",
        "height of its bottom",
        meaning="The height above the floor of the bottom edge or underside of a fitting, such as "
        "a mirror, sign or socket.",
        plausible=(0, 3),
        words="bottom edge above the finish floor; underside; lowest edge; knee clearance; "
        "mirror; sign",
        method="Not taken from the model.",
    ),
    Declaration(
        "fitting.length",
        "m",
        "length",
        meaning="The longer size in plan of a fitting, such as a grab bar, counter or bench.",
        plausible=(0.02, 10),
        words="length; long; wide; grab bar; counter; bench",
        method="Not taken from the model.",
    ),
    Declaration(
        "fitting.depth",
        "m",
        "depth",
        meaning="The shorter size in plan of a fitting, such as a shelf, bench or seat, from its "
        "front to its back.",
        plausible=(0.005, 3),
        words="depth; deep; projection from the wall; protrude; shelf; seat",
        method="Not taken from the model.",
    ),
    Declaration(
        "edge.drop",
        "m",
        "drop",
        meaning="The height of the fall at the open edge of a floor, balcony, landing, stair or "
        "ramp, which decides whether it needs a guard.",
        plausible=(0.1, 20),
        words="open-sided walking surface; above the floor or grade below; drop; difference in "
        "level; guards shall be provided",
        method="Not taken from the model.",
    ),
)
STAGE = Stage(lambda _: None, MEASURES)
