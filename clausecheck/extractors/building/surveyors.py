"""The surveyors, who fill the model in turn."""

from collections.abc import Collection, Sequence
from contextlib import closing

import numpy as np

from clausecheck.extractors.building.ifc.opening import Source
from clausecheck.extractors.building.measures import (
    ceilings,
    clearances,
    dead_ends,
    doors,
    exits,
    fabric,
    fixtures,
    glazing,
    massing,
    railing_survey,
    ratings,
    room_plans,
    travel,
    walkway_survey,
    windows,
)
from clausecheck.extractors.building.model import Model, Surveyor
from clausecheck.extractors.building.outlines import draw_outlines
from clausecheck.extractors.building.recognition import exposure, inventory, relations, storeys
from clausecheck.progress import Progress
from clausecheck.reasoning.elements import Building

SURVEYORS: tuple[Surveyor, ...] = (
    inventory.SURVEYOR,
    walkway_survey.SURVEYOR,
    railing_survey.SURVEYOR,
    exposure.SURVEYOR,
    doors.SURVEYOR,
    clearances.SURVEYOR,
    windows.SURVEYOR,
    room_plans.SURVEYOR,
    ceilings.SURVEYOR,
    glazing.SURVEYOR,
    travel.SURVEYOR,
    exits.SURVEYOR,
    dead_ends.SURVEYOR,
    fabric.SURVEYOR,
    fixtures.SURVEYOR,
    massing.SURVEYOR,
    ratings.SURVEYOR,
    relations.SURVEYOR,
    storeys.SURVEYOR,  # Last: it moves every element to its storey in the first file.
)
_LARGE_BYTES = 5_000_000
"""A larger model is likely to have a shape that needs the kernel."""


def survey(
    sources: Sequence[Source], wanted: Collection[str] | None, drawings: bool, progress: Progress
) -> Building:
    model = Model(sources, wanted, drawings)
    # GEOS divides by zero on its way to a right answer, which numpy would print as a warning.
    with closing(model.scene.bodies.kernel), np.errstate(divide="ignore", invalid="ignore"):
        if (drawings or wanted is None) and sum(each.size for each in sources) > _LARGE_BYTES:
            model.scene.bodies.kernel.start()
        for done, surveyor in enumerate(SURVEYORS):
            progress("Measuring", done, len(SURVEYORS))
            with model.attempt(None):
                surveyor.run(model)
        if drawings:
            draw_outlines(model)
    progress("Measuring", len(SURVEYORS), len(SURVEYORS))
    _report_losses(model)
    return Building(
        tuple(source.identity for source in sources), model.elements, tuple(model.faults)
    )


def _report_losses(model: Model) -> None:
    for source in model.catalogue.sources:
        if source.errors:
            count, first = len(source.errors), source.errors[0]
            detail = f"{source.identity.name}: {first} (the first of {count})"
            model.fault(
                None, "Part of a file could not be read, so elements may be missing", detail
            )
    for product, cause in model.scene.bodies.failures.items():
        model.fault(product.guid, "The shape could not be built", cause)
