"""The surveyors, who fill the fieldbook in turn."""

from collections.abc import Collection, Sequence
from contextlib import closing

import numpy as np

from clausecheck.extractors.building.circulation import walkway_survey
from clausecheck.extractors.building.fieldbook import Fieldbook, Surveyor
from clausecheck.extractors.building.files.opening import Source
from clausecheck.extractors.building.outlines import draw_outlines
from clausecheck.extractors.building.railings import railing_survey
from clausecheck.extractors.building.rooms import (
    ceilings,
    clearances,
    doors,
    exposure,
    fabric,
    fixtures,
    glazing,
    inventory,
    massing,
    relations,
    room_plans,
    storeys,
    windows,
)
from clausecheck.extractors.building.routes import dead_ends, exits, travel
from clausecheck.extractors.building.stored import ratings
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
    book = Fieldbook(sources, wanted, drawings)
    # GEOS divides by zero on its way to a right answer, which numpy would print as a warning.
    with closing(book.scene.bodies.kernel), np.errstate(divide="ignore", invalid="ignore"):
        if (drawings or wanted is None) and sum(each.size for each in sources) > _LARGE_BYTES:
            book.scene.bodies.kernel.start()
        for done, surveyor in enumerate(SURVEYORS):
            progress("Measuring", done, len(SURVEYORS))
            with book.attempt(None):
                surveyor.run(book)
        if drawings:
            draw_outlines(book)
    progress("Measuring", len(SURVEYORS), len(SURVEYORS))
    _report_losses(book)
    return Building(tuple(source.identity for source in sources), book.elements, tuple(book.faults))


def _report_losses(book: Fieldbook) -> None:
    for source in book.catalogue.sources:
        if source.errors:
            count, first = len(source.errors), source.errors[0]
            detail = f"{source.identity.name}: {first} (the first of {count})"
            book.fault(None, "Part of a file could not be read, so elements may be missing", detail)
    for product, cause in book.scene.bodies.failures.items():
        book.fault(product.guid, "The shape could not be built", cause)
