"""Measures a building: IFC files in, elements with readings out."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from clausecheck.extractors.building.fieldbook import Fieldbook
from clausecheck.extractors.building.files.opening import open_source
from clausecheck.extractors.building.outlines import draw_outlines
from clausecheck.progress import Progress, silent
from clausecheck.reasoning.elements import Building

_LARGE_BYTES = 5_000_000
"""A larger model is likely to have a shape that needs the kernel."""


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
        from clausecheck.extractors.building.surveyors import SURVEYORS

        sources = list(opened)
    book = Fieldbook(sources, wanted, drawings)
    # GEOS divides by zero on its way to a right answer, which numpy would print as a warning.
    with closing(book.scene.bodies.kernel), np.errstate(divide="ignore", invalid="ignore"):
        if (drawings or wanted is None) and sum(p.stat().st_size for p in paths) > _LARGE_BYTES:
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
