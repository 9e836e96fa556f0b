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
    drawings: bool = True,
    progress: Progress = silent,
) -> Building:
    """Reads the files as one building.

    `wanted` holds measure ids, and relations as "stair>handrail"; None is everything. With
    `drawings`, elements get outlines and readings get sketches.
    """
    # The parser releases the interpreter, so the surveyors' libraries load while it works.
    with ThreadPoolExecutor(1) as parser:
        opened = parser.map(open_source, paths)
        from clausecheck.extractors.building.surveyors import survey

        sources = list(opened)
    return survey(sources, wanted, drawings, progress)
