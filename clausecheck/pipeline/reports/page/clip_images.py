"""Pictures of the passages that findings quote, cut from the codes' PDFs and kept in the cache."""

import base64
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TypeAlias

from clausecheck.pipeline import cache
from clausecheck.pipeline.files import content_hash, hashed_while_read
from clausecheck.pipeline.reports.accounts import BREACHES
from clausecheck.pipeline.reports.content import Report
from clausecheck.reading import legible
from clausecheck.reasoning.findings import Finding, Prospect
from clausecheck.reasoning.rules import Box, Rule, Rulebook

# Each costs the rendering of a page and some kilobytes, so a whole code cannot have them all.
MOST_CLIPS = 150
"""Breaches and rules in doubt get clips up to this number; others only up to `FEW_CLIPS` in all."""
FEW_CLIPS = 40
MOST_BYTES = 4_000_000

Region: TypeAlias = tuple[Box, ...]


def clip_images(report: Report) -> dict[tuple[str, str], str]:
    """Data URLs, by code and rule id."""
    books = report.assessment.rulebooks
    pdfs = {book.name: pdf for book in books if (pdf := _pdf_of(book, report.code_files))}
    chosen: dict[tuple[str, str], Rule] = {}
    for first in sorted((cause.first for cause in report.causes), key=_priority):
        room = MOST_CLIPS if _needs_an_eye(first) else FEW_CLIPS
        if first.code in pdfs and first.rule.source.boxes and len(chosen) < room:
            chosen[first.code, first.rule.id] = first.rule
    pngs: dict[tuple[str, str], bytes] = {}
    for book in books:
        regions = {key: _region(rule, book) for key, rule in chosen.items() if key[0] == book.name}
        clips = _clips(pdfs[book.name], book.sha256, regions.values()) if regions else {}
        pngs |= {key: clips[region] for key, region in regions.items()}
    totals = accumulate(len(pngs[key]) for key in chosen)
    return {
        key: f"data:image/png;base64,{base64.b64encode(pngs[key]).decode()}"
        for key, total in zip(chosen, totals, strict=True)
        if pngs[key] and total <= MOST_BYTES
    }


def _needs_an_eye(finding: Finding) -> bool:
    return finding.outcome in BREACHES or bool(finding.rule.doubt)


def _priority(finding: Finding) -> tuple[bool, bool]:
    return not _needs_an_eye(finding), finding.prospect is Prospect.UNLIKELY


def _region(rule: Rule, book: Rulebook) -> Region:
    """A cell means little without its table, whose box the ledger holds."""
    cell = rule.source.boxes[0]
    x, y = (cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2
    around = (
        box
        for entry in book.ledger
        if rule.id in entry.rules and entry.source.section == rule.source.section
        for box in entry.source.boxes
        if box.page == cell.page and box.left < x < box.right and box.top < y < box.bottom
    )
    return tuple(dict.fromkeys((*around, *rule.source.boxes)))


def _pdf_of(book: Rulebook, code_files: Sequence[Path]) -> Path | None:
    """The file given, or the one beside a rulebook, if it is the very file that was read."""
    name = Path(book.name).name
    if not name.lower().endswith(".pdf"):
        return None
    candidates = (c if legible(c.name) == book.name else c.with_name(name) for c in code_files)
    return next((c for c in candidates if c.is_file() and content_hash(c) == book.sha256), None)


def _clips(pdf: Path, sha256: str, regions: Iterable[Region]) -> dict[Region, bytes]:
    """A PNG for each region; empty where the PDF lacks its page."""
    program = cache.program_hash(("extractors/document",), ())
    names = {region: cache.key("clip", sha256, region, program) for region in regions}
    pngs = {region: cache.load(name) for region, name in names.items()}
    if uncut := [region for region, png in pngs.items() if png is None]:
        from clausecheck.extractors.document.clips import clip_regions

        with hashed_while_read([pdf]) as hashes:
            cut = list(clip_regions(pdf, uncut)) if hashes == [sha256] else []
        for region, png in zip(uncut, cut, strict=False):
            cache.store(names[region], png)
            pngs[region] = png
    return {region: png or b"" for region, png in pngs.items()}
