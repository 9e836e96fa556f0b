"""What one meets at a door: a step in the floor, and the next door."""

from itertools import permutations

import numpy as np
import shapely

from clausecheck.extractors.building.geometry.floors import BUILD_UP, with_missing_screed
from clausecheck.extractors.building.geometry.scene import FLOORS, STAIRS
from clausecheck.extractors.building.measures.clearances import FAR, handing
from clausecheck.extractors.building.measures.doors import door_joinery
from clausecheck.extractors.building.measures.readings import between
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import exposure
from clausecheck.extractors.building.recognition.apertures import PROBES, Aperture, find_doors
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.routes.network import Network
from clausecheck.extractors.building.recognition.routes.places import Cell, Place, Portal, doorways
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Reading

STEP, SERIES = "door.floor_step", "door.series_distance"
_GROUND = (*FLOORS, *STAIRS, "IfcSite", "IfcGeographicElement")
_DEEPEST_STEP = 1.5
_FACING = 0.95
_LARGEST_VESTIBULE = 25.0  # m²

MEASURES = declare(
    Declaration(
        STEP,
        "m",
        "step between its floors",
        meaning="The difference between the floor levels on the two sides of a door.",
        plausible=(0, 0.6),
        words="floor elevation on each side of a door; change in level; landing lower than the "
        "threshold; step down",
        method=f"Between the floors, steps or terrain found by ray {PROBES[1]} m from each face of "
        "the wall. No reading where one side has none.",
    ),
    Declaration(
        SERIES,
        "m",
        "distance to the next door in series",
        meaning="The clear distance between two doors in series, as in a vestibule, beyond the "
        "swing of their leaves.",
        plausible=(0.3, 4),
        words="doors in series; space between two doors; vestibule; lobby length clear of door "
        "swings; successive doorways",
        method="To another door of a vestibule, or of a corridor or unnamed room with only two "
        "doorways: from wall face to wall face, less the leaves that swing in. Where the doors do "
        "not face each other, up to the distance between their middles. A door in series with "
        f"none reads as at least {FAR:g} m.",
    ),
)


def _run(model: Model) -> None:
    if model.wants(STEP):
        _measure_steps(model)
    if model.wants(SERIES):
        _measure_series(model)


def _measure_steps(model: Model) -> None:
    doors = [door for door in model.shared(find_doors).values() if door.upright]
    starts = [door.beside(PROBES[1], door.box[0, 2] + BUILD_UP) for door in doors]
    points = np.array(starts).reshape(-1, 3)
    hits = model.scene.cast(points, -BUILD_UP - _DEEPEST_STEP, _GROUND)
    floors = with_missing_screed(model.scene, hits)
    outside = [not room or room.outdoor for door in doors for room in door.rooms]
    floors[outside] = hits.z[outside, None]  # Paving has no screed.
    floors[hits.doubtful | (hits.z == points[:, 2])] = np.nan
    for door, (first, second) in zip(doors, floors.reshape(-1, 2, 2), strict=True):
        # One slab on both sides has one finish.
        steps = np.zeros(1) if (first == second).all() else np.abs(first[:, None] - second)
        if not np.isnan(steps).any():
            reading = between(steps.min(), steps.max(), "between the floors on its two sides")
            model.record(door.element, STEP, reading)
    for _, element in listed(model, "door"):
        if STEP not in element.readings:
            model.gap(element, STEP, "no floor or ground is modelled on one of its sides")


def _measure_series(model: Model) -> None:
    network = model.shared(Network)
    found: dict[Aperture, list[Reading]] = {p.door: [] for p in network.portals if p.door}
    for cell in network.cells.all:
        for first, second in permutations(_doors_in_series(network, cell), 2):
            ways = network.possible_ways.get(cell, [first])
            if first.door and not first.adjoins(second) and (first in ways or second in ways):
                found[first.door].append(_distance(model, cell, first, second))
    for portal in network.portals:
        if not (door := portal.door):
            continue
        if readings := found[door]:
            model.record(door.element, SERIES, min(readings, key=lambda each: each.low or 0))
        elif len(portal.sides) == 2 or door.element.traits.get("external"):
            model.record(door.element, SERIES, between(FAR, None, "no door follows it closely"))
    for _, element in listed(model, "door"):
        if SERIES not in element.readings:
            model.gap(element, SERIES, "it does not join two rooms of the model")


def _doors_in_series(network: Network, cell: Cell) -> list[Portal]:
    """Doors across a corridor face each other too, but one does not pass from one to the next."""
    portals, uses = network.portals_of[cell], set(cell.room.element.uses)
    if not uses <= {"lobby", "corridor"} or not all(portal.door for portal in portals):
        return []
    vestibule = uses == {"lobby"} and cell.area.area <= _LARGEST_VESTIBULE
    if not vestibule and len(doorways(portals)) != 2:
        return []
    return [portal for portal in portals if not _into_a_store(portal.beyond(cell))]


def _into_a_store(beyond: Place | None) -> bool:
    return isinstance(beyond, Cell) and bool({"storage", "plant"} & set(beyond.room.element.uses))


def _distance(model: Model, cell: Cell, first: Portal, second: Portal) -> Reading:
    doors = [portal.door for portal in (first, second) if portal.door]
    swings = np.sum([_swing_into(model, door, cell) for door in doors], axis=0)
    faces = [_face(door, cell) for door in doors]
    nearest = faces[0].distance(faces[1])
    facing = abs(doors[0].to_local[1, :3] @ doors[1].to_local[1, :3]) > _FACING
    offset = np.subtract(*(face.centroid.coords[0] for face in faces))
    # Some codes measure from leaf to leaf, which may hang on the far faces of the walls.
    walls = sum(np.ptp(door.faces) for door in doors)
    if facing and nearest <= abs(offset @ doors[0].to_local[1, :2]) + 0.01:
        high = nearest + walls - swings[0]
    else:
        high = float(np.linalg.norm(offset)) + walls
    # A room of unknown use may be no passage at all.
    bound = max(high, 0) if cell.circulation else None
    return between(max(nearest - swings[1], 0), bound, "to the next door, less the swings")


def _face(door: Aperture, cell: Cell) -> shapely.LineString:
    y = door.faces[door.rooms.index(cell.room)]
    return shapely.LineString(door.to_world(np.array([[x, y, 0] for x in door.box[:, 0]]))[:, :2])


def _swing_into(model: Model, door: Aperture, cell: Cell) -> tuple[float, float]:
    """The least and the most that its leaf reaches into the room."""
    traits, joinery = door.element.traits, model.shared(door_joinery).get(door.product)
    sides, _ = handing(door, joinery)
    inwards = 2 * door.rooms.index(cell.room) - 1
    if traits.get("swinging") is False or inwards not in sides:
        return 0.0, 0.0
    leaves = [end - start for start, end in joinery.leaves] if joinery else []
    if len(leaves) == 1 and traits.get("double_leaf"):
        leaves = [leaves[0] / 2]
    most = max(leaves, default=float(np.ptp(door.box[:, 0])))
    return (min(leaves) if leaves and len(sides) == 1 else 0.0), most


STAGE = Stage(_run, MEASURES, needs=(exposure.STAGE,))
