"""Model files to one measured building."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from clausecheck.pipeline import cache
from clausecheck.pipeline.files import content_hash, hashed_while_read
from clausecheck.pipeline.unread import warn_of
from clausecheck.progress import Progress, silent
from clausecheck.reasoning.elements import Building

_BUILDING = TypeAdapter(Building)
_PACKAGES = ("extractors/building", "reasoning")
_LIBRARIES = ("ifcopenshell", "shapely", "numpy")


def measure_models(
    models: Sequence[Path],
    wanted: Collection[str] | None = None,
    *,
    exits: frozenset[str] = frozenset(),
    drawings: bool = True,
    progress: Progress = silent,
) -> Building:
    """`wanted` holds measures and relations; None asks for all.

    `exits` are the guids of the stairs, stair rooms and doors that the user says are exits.
    """
    building = read_building(models, wanted, exits=exits, drawings=drawings, progress=progress)
    warn_of(building.unread)
    return building


def read_building(
    models: Sequence[Path],
    wanted: Collection[str] | None = None,
    *,
    exits: frozenset[str] = frozenset(),
    drawings: bool = True,
    progress: Progress = silent,
) -> Building:
    """As `measure_models`, but it leaves the unread records to its caller."""
    asked = (None if wanted is None else sorted(wanted), drawings, sorted(exits))
    identity = _identity(models, list(map(content_hash, models)))
    for enough in (asked, (None, True, sorted(exits))):
        if stored := cache.load(cache.key("building", identity, *enough)):
            return load_building(stored)

    from clausecheck.extractors.building.survey import measure_building

    building = measure_building(models, wanted, exits=exits, drawings=drawings, progress=progress)
    if not building.provisional:
        # By the bytes that were measured: a model may have been saved again since it was hashed.
        identity = _identity(models, [file.sha256 for file in building.files])
        cache.store(cache.key("building", identity, *asked), dump_building(building))
    return building


def select_guids(models: Sequence[Path], selector: str) -> list[str]:
    """The elements that an IfcOpenShell selector finds. A faulty one raises ValueError."""
    with hashed_while_read(models) as hashes:
        name = cache.key("selection", _identity(models, hashes), selector)
        if stored := cache.load(name):
            return list(json.loads(stored))

        from clausecheck.extractors.building.selectors import select

        guids = select(models, selector)
    cache.store(name, json.dumps(guids).encode())
    return guids


def dump_building(building: Building) -> bytes:
    return _BUILDING.dump_json(building, exclude_defaults=True)


def load_building(content: bytes) -> Building:
    return _BUILDING.validate_json(content)


def measuring_identity() -> object:
    """All but the model that could change a reading."""
    return cache.program_hash(_PACKAGES, _LIBRARIES)


def _identity(models: Sequence[Path], hashes: list[str]) -> object:
    return [model.name for model in models], hashes, measuring_identity()
