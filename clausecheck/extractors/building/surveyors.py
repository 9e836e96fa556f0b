"""The surveyors, in the order in which they work."""

from clausecheck.extractors.building.circulation import walkway_survey
from clausecheck.extractors.building.fieldbook import Surveyor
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
