"""The sizes of windows, and their sills above the floor inside."""

from dataclasses import replace

import numpy as np

from clausecheck.extractors.building.geometry.floors import BUILD_UP, with_missing_screed
from clausecheck.extractors.building.geometry.holes import AGREEING, HEIGHT, WIDTH
from clausecheck.extractors.building.geometry.meshes import Floats
from clausecheck.extractors.building.geometry.scene import FLOORS
from clausecheck.extractors.building.geometry.storey_levels import storey_levels
from clausecheck.extractors.building.ifc.products import Product
from clausecheck.extractors.building.measures.nominal_sizes import check_stored_size, nominal_size
from clausecheck.extractors.building.measures.readings import between, lacks_shape
from clausecheck.extractors.building.model import Model
from clausecheck.extractors.building.recognition import inventory
from clausecheck.extractors.building.recognition.apertures import PROBES, Aperture, find_windows
from clausecheck.extractors.building.recognition.barriers import Levels
from clausecheck.extractors.building.recognition.inventory import listed
from clausecheck.extractors.building.recognition.sashes import Sash, sashes_of
from clausecheck.extractors.building.stages import Declaration, Stage, declare
from clausecheck.reasoning.elements import Reading

_HIGHEST_SILL = 12.0
_SKY = 50.0
_SILL_BOARD = 0.1
FRAME = 0.12
"""The most that a frame and an open sash take of the opening, on each side."""
_CLEAR = (
    "At most the nominal {}, and nothing for a fixed window. Where all its panels are declared "
    f"side-hung, at least one panel's share less {FRAME * 1000:.0f} mm a side. Stays and "
    "restrictors are not modelled."
)

MEASURES = declare(
    Declaration(
        "window.width",
        "m",
        "width",
        meaning="The nominal width of a window, not of what opens.",
        plausible=(0.2, 5),
        words="window width; nominal width",
        method="The opening, along the wall, where the stored size or the body confirms it. "
        "Without an opening element, the hole in the wall's own shape. Where that too is missing, "
        "or the opening is shared, the stored size if the body fits it.",
    ),
    Declaration(
        "window.height",
        "m",
        "height",
        meaning="The nominal height of a window from its sill to its head, not of what opens.",
        plausible=(0.2, 5),
        words="window height; nominal height",
        method="As the width; up the slope for a skylight.",
    ),
    Declaration(
        "window.sill_height",
        "m",
        "sill height",
        meaning="The height from the finished floor to the bottom of a window's opening.",
        plausible=(0.1, 2.5),
        words="sill height; cill height; bottom of the opening; bottom of the openable area; "
        "above the floor",
        method="The bottom of the opening over the finished floor, found by ray on the side that "
        "has a room or, without rooms, walls round it and a roof. From the room's base where no "
        "slab is modelled. An interval where the two sides differ or the window is over a void.",
    ),
    Declaration(
        "window.clear_width",
        "m",
        "clear width",
        meaning="The net clear width of a window or an escape and rescue opening when it is open.",
        plausible=(0.08, 2),
        words="net clear opening width; clear width; openable width; escape window",
        method=_CLEAR.format("width"),
    ),
    Declaration(
        "window.clear_height",
        "m",
        "clear height",
        meaning="The net clear height of a window or an escape and rescue opening when it is open.",
        plausible=(0.08, 2),
        words="net clear opening height; clear height; openable height; escape window",
        method=_CLEAR.format("height"),
    ),
    Declaration(
        "window.clear_area",
        "m2",
        "clear opening area",
        meaning="The net clear area of one window or escape and rescue opening when it is open.",
        plausible=(0.05, 5),
        words="net clear opening; openable area; unobstructed openable area; clear opening area; "
        "escape window",
        method=_CLEAR.format("area"),
    ),
)


def _run(model: Model) -> None:
    if not model.wants(*MEASURES):
        return
    windows = model.shared(find_windows)
    for product, element in listed(model, "window"):
        width, height = (
            nominal_size(product, windows.get(product), axis) for axis in (WIDTH, HEIGHT)
        )
        if product not in windows:
            lacks_shape(
                model,
                product,
                element,
                MEASURES if not (width and height) else ["window.sill_height"],
            )
        if width and height:
            check_stored_size(model, product, WIDTH, width)
            check_stored_size(model, product, HEIGHT, height)
            _record_sizes(model, product, width, height)
    if model.wants("window.sill_height") and windows:
        _measure_sills(model, list(windows.values()))


def _record_sizes(model: Model, product: Product, width: Reading, height: Reading) -> None:
    element = model.elements[product.guid]
    model.record(element, "window.width", width)
    model.record(element, "window.height", height)
    clear = clear_sizes(product, width, height)
    for measure, size in zip(("width", "height", "area"), clear, strict=True):
        model.record(element, f"window.clear_{measure}", replace(size, source=width.source))


def clear_sizes(window: Product, width: Reading, height: Reading) -> list[Reading]:
    """The width, height and area of the largest opening that it gives."""
    assert width.high is not None and height.high is not None
    sashes = sashes_of(window)
    most = (width.high, height.high, width.high * height.high)
    if set(sashes) == {Sash.FIXED}:
        return [between(0, 0, "it is fixed")] * 3
    if set(sashes) != {Sash.SWINGING} or not (width.low and height.low):
        note = "the nominal size; how far it opens is not modelled"
        return [between(None, size, note) for size in most]
    # Several panels lie side by side or over each other, so the largest has its share either way.
    shapes = [
        (max(width.low / across - 2 * FRAME, 0), max(height.low / up - 2 * FRAME, 0))
        for across, up in ((len(sashes), 1), (1, len(sashes)))
    ]
    least = np.min([(*shape, shape[0] * shape[1]) for shape in shapes], axis=0)
    note = "a side-hung panel within its frame, and the nominal size"
    return [between(low, high, note) for low, high in zip(least, most, strict=True)]


def _measure_sills(model: Model, windows: list[Aperture]) -> None:
    upright = [window for window in windows if window.upright]
    for window in windows:
        if not window.upright:
            model.gap(window.element, "window.sill_height", "it lies in a roof, not in a wall")
    if not upright:
        return
    starts = [min(window.box[0, 2] + BUILD_UP, window.box[:, 2].mean()) for window in upright]
    points = np.concatenate([w.beside(PROBES[1], z) for w, z in zip(upright, starts, strict=True)])
    below = model.scene.cast(points, -_HIGHEST_SILL, FLOORS)
    floors = with_missing_screed(model.scene, below)
    floors[below.doubtful | (below.z == points[:, 2])] = np.nan
    covered = ~np.isnan(model.scene.cast(points, _SKY, FLOORS).z)
    sides = zip(floors.reshape(-1, 2, 2), covered.reshape(-1, 2), strict=True)
    for window, (heights, roofed) in zip(upright, sides, strict=True):
        levels, note = _floors_inside(model, window, heights[:, 0], roofed)
        levels += [high for low, high in heights if low in levels]
        if not levels:
            model.gap(window.element, "window.sill_height", "no floor was found beside it")
            continue
        lowest, highest = _sill_levels(window)
        reading = between(lowest - max(levels), highest - min(levels), note)
        model.record(window.element, "window.sill_height", reading)


def _sill_levels(window: Aperture) -> tuple[float, float]:
    """Without an opening of its own, the body may hang below the sill by its trim."""
    foot, top = window.box[:, 2]
    if window.hole is not None and foot - window.hole[0, 2] < _SILL_BOARD:
        return window.hole[0, 2], window.hole[0, 2]
    height = nominal_size(window.product, window, HEIGHT)
    trim = top - foot - (height.low or 0) if height else _SILL_BOARD
    return foot, foot + (trim if trim > AGREEING else 0)


def _floors_inside(
    model: Model, window: Aperture, heights: Floats, roofed: np.ndarray
) -> tuple[list[float], str]:
    """The levels that the floor inside may have, and how they were found."""
    note = "the bottom of its opening over "
    rooms = [
        (room, z)
        for room, z in zip(window.rooms, heights, strict=True)
        if room and not room.outdoor
    ]
    if rooms:
        levels = []
        for room, z in rooms:
            if z >= room.floor - BUILD_UP:
                levels.append(z)
            else:  # Over a stairwell either may count; without a slab only the room's base does.
                levels += [room.floor, z] if room.on_slab and not np.isnan(z) else [room.floor]
        on_slab = all(room.on_slab for room, _ in rooms)
        return levels, note + ("the finished floor" if on_slab else "the base of the room")
    found = ~np.isnan(heights)
    if found.all() and np.ptp(heights) > AGREEING:  # Paving under the eaves is roofed too.
        walled = model.shared(Levels).at(heights.max()).encloses(window.beside(PROBES[1], 0))
        found = walled if walled.any() else found
    inside = heights[found & roofed] if (found & roofed).any() else heights[found]
    storey = model.catalogue.storey(window.product)
    level = model.scene.shared(storey_levels).get(storey, np.nan) if storey else np.nan
    if len(at_storey := inside[np.abs(inside - level) <= BUILD_UP]):
        return at_storey.tolist(), note + "the finished floor"
    # A storey without a slab lets the ray fall through to the one below.
    nominal = [level, level + BUILD_UP] if level <= window.box[0, 2] else []
    if len(inside) and not (nominal and inside.max() < level - 1):
        return inside.tolist(), note + "the finished floor"
    return inside.tolist() + nominal, note + "the storey's level, with any finish"


STAGE = Stage(_run, MEASURES, needs=(inventory.STAGE,))
