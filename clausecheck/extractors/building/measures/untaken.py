"""Measures that rules may name, but that no stage takes from a model yet."""

from clausecheck.extractors.building.stages import Declaration, Stage, declare

MEASURES = declare(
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
)
STAGE = Stage(lambda _: None, MEASURES)
