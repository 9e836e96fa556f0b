"""Draw the two-storey sample office: python -m samples.make_office

Its planted breaches are listed in breaches.csv. Rooms lie south and north of a corridor that runs
along x, with a stair at each end of the north side.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from samples.modeller import Entity, Modeller

LENGTH, DEPTH, STOREY, SLAB = 24.0, 12.0, 3.4, 0.25
OUTER, INNER, LINING, LEAF = 0.3, 0.1, 0.03, 0.04
CORRIDOR = (5.2, 6.8)
GOING, FLIGHT_WIDTH, FIRST_RISER = 0.28, 1.4, 8.2


@dataclass(frozen=True)
class Room:
    name: str
    width: float
    ceiling: float = 2.7
    door: float = 1.0
    sill: float | None = 0.9
    glazing: float = 1.2
    door_rating: str | None = None


def _stair(name: str, door_rating: str | None = "EI 60") -> Room:
    return Room(name, 3.1, sill=None, door_rating=door_rating)


SOUTH = (
    [
        Room("Office", 5.9),
        Room("Meeting room", 6.9, ceiling=2.3),
        Room("Office", 4.9),
        Room("Office", 6.0),
    ],
    [
        Room("Office", 7.9, glazing=2.1),
        Room("Office", 1.3, sill=None),
        Room("Office", 6.5, sill=1.25),
        Room("Meeting room", 8.0, ceiling=2.45),
    ],
)
NORTH = (
    [
        _stair("Stair west"),
        Room("WC", 2.9, sill=1.5),
        Room("Store", 3.4, ceiling=2.2, door=0.8, sill=None),
        Room("Kitchen", 4.9),
        Room("Office", 6.1),
        _stair("Stair east", "EI 30"),
    ],
    [
        _stair("Stair west"),
        Room("WC", 2.9, sill=1.5),
        Room("Office", 8.4),
        Room("Office", 6.1),
        _stair("Stair east", None),
    ],
)


@dataclass(frozen=True)
class Wall:
    """It runs along x, or along y if `turned`; `faces` are its two sides across that."""

    product: Entity
    faces: tuple[float, float]
    turned: bool


class Storey:
    def __init__(self, model: Modeller, level: int) -> None:
        self.model, self.level, self.z = model, level, level * STOREY
        name = ("Ground floor", "First floor")[level]
        self.product = model.add("IfcBuildingStorey", name, model.building, Elevation=self.z)
        self._counts = {"room": 0, "door": 0, "window": 0}

    def draw(self) -> None:
        ends = (-OUTER, LENGTH + OUTER)
        south = self._wall("South wall", ends, (-OUTER, 0), external=True)
        north = self._wall("North wall", ends, (DEPTH, DEPTH + OUTER), external=True)
        west = self._wall("West wall", (0, DEPTH), (-OUTER, 0), turned=True, external=True)
        self._wall("East wall", (0, DEPTH), (LENGTH, LENGTH + OUTER), turned=True, external=True)
        self._space("Corridor", (0, LENGTH), CORRIDOR, 2.7)
        self._row(SOUTH[self.level], (0, CORRIDOR[0] - INNER), south, CORRIDOR[0] - INNER)
        self._row(NORTH[self.level], (CORRIDOR[1] + INNER, DEPTH), north, CORRIDOR[1])
        if self.level == 0:
            self._door(west, 5.4, 1.2, "Entrance door", IsExternal=True)

    def _row(self, rooms: list[Room], ys: tuple[float, float], facade: Wall, front: float) -> None:
        x = 0.0
        for before, room in pairwise([None, *rooms]):
            is_stair = room.name.startswith("Stair")
            if before:
                encloses = is_stair or before.name.startswith("Stair")
                self._wall(
                    "Stair wall" if encloses else "Partition", ys, (x - INNER, x), turned=True
                )
            span = (max(0, x - INNER), x + room.width)
            wall = self._wall(
                "Stair wall" if is_stair else "Partition", span, (front, front + INNER)
            )
            self._space(room.name, (x, x + room.width), ys, None if is_stair else room.ceiling)
            kind = "Fire door" if is_stair else "Office door" if room.door > 0.9 else "Store door"
            self._door(
                wall, x + 0.15, room.door, kind, IsExternal=False, FireRating=room.door_rating
            )
            count = max(1, int(room.width // 2.4))
            for place in range(count if room.sill else 0):
                self._window(facade, x + (place + 0.5) * room.width / count - 0.75, room)
            x += room.width + INNER

    def _space(
        self, name: str, xs: tuple[float, float], ys: tuple[float, float], ceiling: float | None
    ) -> None:
        top = self.z + (ceiling or STOREY - SLAB)
        solid = self.model.box((xs[0], ys[0], self.z), (xs[1], ys[1], top))
        self.model.add("IfcSpace", self._number("room"), self.product, solid, LongName=name)
        if ceiling:
            tiles = self.model.box((xs[0], ys[0], top), (xs[1], ys[1], top + 0.03))
            self.model.add("IfcCovering", "Ceiling", self.product, tiles, PredefinedType="CEILING")

    def _wall(
        self,
        name: str,
        span: tuple[float, float],
        faces: tuple[float, float],
        turned: bool = False,
        external: bool = False,
    ) -> Wall:
        solid = self._box(turned, span, faces, (0, STOREY - SLAB))
        product = self.model.add("IfcWall", name, self.product, solid)
        self.model.give_type(
            product, "Cavity wall" if external else name, PredefinedType="STANDARD"
        )
        rating = "REI 90" if name == "Stair wall" else None
        u_value = 0.24 if external else None
        self.model.describe(
            product, IsExternal=external, FireRating=rating, ThermalTransmittance=u_value
        )
        return Wall(product, faces, turned)

    def _door(
        self, wall: Wall, start: float, width: float, kind: str, **properties: object
    ) -> None:
        door = self._filling("IfcDoor", kind, wall, (start, start + width), (0, 2.1))
        self.model.give_type(door, kind, PredefinedType="DOOR", OperationType="SINGLE_SWING_LEFT")
        self.model.describe(door, **properties)

    def _window(self, wall: Wall, start: float, room: Room) -> None:
        kind = "Casement" if room.glazing < 2 else "Steel casement"
        window = self._filling(
            "IfcWindow", kind, wall, (start, start + 1.5), (room.sill or 0, 2.15)
        )
        self.model.give_type(window, kind, PredefinedType="WINDOW", PartitioningType="SINGLE_PANEL")
        self.model.describe(window, IsExternal=True, ThermalTransmittance=room.glazing)

    def _filling(
        self,
        ifc_class: str,
        name: str,
        wall: Wall,
        span: tuple[float, float],
        heights: tuple[float, float],
    ) -> Entity:
        (left, right), (foot, head), (front, back) = span, heights, wall.faces
        inner = (left + LINING, right - LINING)
        solids = (
            self._box(wall.turned, (left, inner[0]), wall.faces, heights),
            self._box(wall.turned, (inner[1], right), wall.faces, heights),
            self._box(wall.turned, inner, wall.faces, (head - LINING, head)),
            self._box(wall.turned, inner, (front, front + LEAF), (foot, head - LINING)),
        )
        kind = ifc_class.removeprefix("Ifc")
        size = {"OverallWidth": round(right - left, 3), "OverallHeight": round(head - foot, 3)}
        mark = kind[0] + self._number(kind.lower())
        product = self.model.add(ifc_class, name, self.product, *solids, Tag=mark, **size)
        self.model.cut(
            wall.product,
            self._box(wall.turned, span, (front - 0.05, back + 0.05), heights),
            product,
        )
        return product

    def _box(
        self,
        turned: bool,
        along: tuple[float, float],
        across: tuple[float, float],
        heights: tuple[float, float],
    ) -> Entity:
        xs, ys = (across, along) if turned else (along, across)
        return self.model.box(*((xs[end], ys[end], self.z + heights[end]) for end in (0, 1)))

    def _number(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{'G1'[self.level]}{self._counts[kind]:02}"


def draw_stair(
    model: Modeller,
    storeys: list[Entity],
    name: str,
    x: float,
    risers: int,
    rail: float,
    guard: float | None,
) -> None:
    """Two flights of `risers` steps and a half landing; `rail` is the first handrail's height."""
    stair = model.add("IfcStair", name, storeys[0], PredefinedType="HALF_TURN_STAIR")
    rise, run = STOREY / 2 / risers, (risers - 1) * GOING
    steps = [
        point
        for step in range(risers - 1)
        for point in ((step * GOING, (step + 1) * rise), ((step + 1) * GOING, (step + 1) * rise))
    ]
    profile = [(0, 0), *steps, (run, (risers - 2.2) * rise), (1.2 * GOING, 0)]
    flights = (
        ("lower", x + 0.05, FIRST_RISER, 0, 1),
        ("upper", x + 3.05, FIRST_RISER + run, STOREY / 2, -1),
    )
    for label, edge, y, z, way in flights:
        solid = model.prism(profile, (edge, y, z), (way * FLIGHT_WIDTH, 0, 0), (0, way, 0))
        model.add("IfcStairFlight", f"{name}, {label} flight", stair, solid)
        for side, offset in (("outer", 0.04), ("inner", FLIGHT_WIDTH - 0.04)):
            height = rail if (label, side) == ("lower", "outer") else 0.92
            axis = z + rise + height - 0.02 * (1 + (rise / GOING) ** 2) ** 0.5
            start, end = (
                (edge + way * offset, y, axis),
                (edge + way * offset, y + way * run, axis + (risers - 1) * rise),
            )
            model.add(
                "IfcRailing",
                f"{name}, {label} {side} handrail",
                storeys[0],
                model.tube(start, end, 0.04),
                PredefinedType="HANDRAIL",
            )
    landing = model.box((x, FIRST_RISER + run, STOREY / 2 - 0.15), (x + 3.1, DEPTH, STOREY / 2))
    model.add("IfcSlab", f"{name}, landing", stair, landing, PredefinedType="LANDING")
    if guard is None:  # The first floor is then open to the lower flight.
        return
    y, top = FIRST_RISER - 0.05, STOREY + guard
    bars = [
        model.box((x + 0.1 * i, y, STOREY), (x + 0.1 * i + 0.02, y + 0.02, top - 0.04))
        for i in range(16)
    ]
    capping = model.box((x, y - 0.01, top - 0.04), (x + 1.52, y + 0.03, top))
    model.add(
        "IfcRailing", f"{name}, guard", storeys[1], capping, *bars, PredefinedType="GUARDRAIL"
    )


def draw_slabs(model: Modeller, storeys: list[Entity]) -> None:
    west, east, south, north = -OUTER, LENGTH + OUTER, -OUTER, DEPTH + OUTER
    whole = [(west, south), (east, south), (east, north), (west, north)]
    wells = [
        (east, FIRST_RISER),
        (LENGTH - 3.1, FIRST_RISER),
        (LENGTH - 3.1, north),
        (3.1, north),
        (3.1, FIRST_RISER),
        (west, FIRST_RISER),
    ]
    slabs = (
        ("Ground slab", whole, 0, "FLOOR"),
        ("First floor slab", whole[:2] + wells, 1, "FLOOR"),
        ("Roof", whole, 2, "ROOF"),
    )
    for name, outline, level, kind in slabs:
        solid = model.prism(outline, (0, 0, level * STOREY - SLAB), (0, 0, SLAB))
        model.add("IfcSlab", name, storeys[min(level, 1)], solid, PredefinedType=kind)
    porch = model.box((-2.1, 5.1, -0.3), (west, 6.9, 0))
    model.add("IfcSlab", "Porch", storeys[0], porch, PredefinedType="LANDING")
    wedge = model.prism([(0, 0), (3, 0), (3, 0.3)], (-2.0, 2.1, -0.3), (1.5, 0, 0), (0, 1, 0))
    model.add("IfcRamp", "Entrance ramp", storeys[0], wedge, PredefinedType="STRAIGHT_RUN_RAMP")


def draw_office(path: Path) -> None:
    model = Modeller("Sample office")
    floors = [Storey(model, level) for level in (0, 1)]
    for floor in floors:
        floor.draw()
    storeys = [floor.product for floor in floors]
    draw_slabs(model, storeys)
    draw_stair(model, storeys, "West stair", 0, risers=10, rail=0.92, guard=None)
    draw_stair(model, storeys, "East stair", LENGTH - 3.1, risers=9, rail=0.78, guard=0.95)
    model.write(path)


if __name__ == "__main__":
    draw_office(Path(__file__).with_name("office.ifc"))
