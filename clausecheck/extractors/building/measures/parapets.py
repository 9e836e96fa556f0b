"""Lists parapets as guards, and takes their measures."""

import numpy as np

from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.ifc.words import names_a
from clausecheck.extractors.building.measures import railing_survey
from clausecheck.extractors.building.measures.readings import between, exactly
from clausecheck.extractors.building.measures.recording import record_all
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition.inventory import settle
from clausecheck.extractors.building.recognition.parapets import Station, parapet_stations
from clausecheck.extractors.building.recognition.spaces import Room, Rooms
from clausecheck.extractors.building.recognition.storeys import LOWEST_STOREY, ground_storey
from clausecheck.extractors.building.stages import Stage

_GAP = 0.01
_KNEE = np.array([0.0, 0.0, 0.5])


def _run(model: Model) -> None:
    for wall in model.catalogue.products("IfcWall") if model.wants_kind("guard", "edge") else ():
        with model.attempt(wall):
            if stations := parapet_stations(model.scene, wall):
                _measure(model, wall, stations)


def _measure(model: Model, wall: Product, stations: list[Station]) -> None:
    sure = _guarding(model, stations)
    stations = sure or stations
    element = model.add(wall, ["guard"] if sure else [], ["guard"])
    heights = (between(*each.heights, "its top above the floor") for each in stations)
    record_all(model, element, "guard.height", heights, "")
    drops = np.array([each.drop for each in stations])
    known = drops[~np.isnan(drops)]
    most = known.max() if len(known) == len(drops) else None
    drop = between(known.max(), most, "to the surface outside it") if len(known) else None
    record_all(model, element, "guard.drop", [drop], "no ground is modelled below it")
    opening = exactly(0, "it is solid") if _is_solid(model, wall, stations) else None
    record_all(model, element, "guard.opening", [opening], "the holes in a wall are not measured")
    settle(element, on_stair=any(each.on_stair for each in stations))


def _guarding(model: Model, stations: list[Station]) -> list[Station]:
    """Those at which people walk beside a fall. A roof may be for maintenance only."""
    rooms = model.shared(Rooms).at(np.array([each.floor for each in stations]) + _KNEE)
    ground = model.shared(ground_storey)
    upstairs = ground.z + LOWEST_STOREY if ground else np.inf
    return [
        station
        for station, room in zip(stations, rooms, strict=True)
        if (station.on_stair or (room and not _is_bare_roof(room)))
        and (station.drop > 0 or station.floor[2] > upstairs)
    ]


def _is_bare_roof(room: Room) -> bool:
    """Some authors draw a space over a roof that nobody uses."""
    return names_a("roof", room.element.name) and not names_a("garden_door", room.element.name)


def _is_solid(model: Model, wall: Product, stations: list[Station]) -> bool:
    """Whether it has no opening, and no underside, above the floor."""
    mesh, floor = model.scene.mesh(wall), min(each.floor[2] for each in stations)
    assert mesh
    middles = mesh.triangles[np.abs(mesh.normals[:, 2]) > 0.1].mean(axis=1)
    undersides = mesh.spans(middles).bottom > floor + _GAP
    return not undersides.any() and not any(void.high[2] > floor + _GAP for void in mesh.voids)


STAGE = Stage(_run, needs=(railing_survey.STAGE,))
