"""Measures a building: IFC files in, elements with readings out."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clausecheck.extractors.building.ifc.opening import open_source
from clausecheck.progress import Progress, silent
from clausecheck.reasoning.elements import Building


def measure_building(
    paths: Sequence[Path],
    wanted: Collection[str] | None = None,
    *,
    exits: frozenset[str] = frozenset(),
    drawings: bool = True,
    progress: Progress = silent,
) -> Building:
    """Reads the files as one building.

    `wanted` holds measure ids, and relations as "stair>handrail"; None is everything. `exits` are
    the guids of the stairs, stair rooms and doors that the user says are exits. With `drawings`,
    elements get outlines and readings get sketches.
    """
    # The parser releases the interpreter, so the other libraries load while it works.
    with ThreadPoolExecutor(1) as parser:
        opened = parser.map(open_source, paths)
        from clausecheck.extractors.building.all_stages import survey

        sources = list(opened)
    return survey(sources, wanted, exits, drawings, progress)
