"""Turn paragraphs and grids into a document of provisions and tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import networkx as nx

from clausecheck.extractors.document.amendments import with_amendments_applied
from clausecheck.extractors.document.blocks import Block, Paragraph
from clausecheck.extractors.document.builder import Builder
from clausecheck.extractors.document.items import link_items
from clausecheck.extractors.document.numbering import (
    section_number,
)
from clausecheck.extractors.document.provisions import (
    Document,
    Table,
)
from clausecheck.extractors.document.references import link_references, rehome


def build_document(
    name: str, blocks: Sequence[Block], title: str = "", unreadable_pages: Sequence[int] = ()
) -> Document:
    builder = Builder(_without_title(with_amendments_applied(blocks), title))
    builder.run()
    sections = builder.outline.tree
    tables = [table for table in builder.tables if not _lists_sections(table, sections)]
    figures = [f for f in builder.figures.values() if not f.number.startswith("Table")]
    provisions, references = link_references(builder.provisions, [*tables, *figures], sections)
    homed = rehome(figures, provisions)
    headings = {figure.number: figure.headings for figure in homed}
    provisions = tuple(
        replace(p, headings=headings[p.section]) if p.section in headings else p for p in provisions
    )
    return Document(
        name,
        link_items(provisions),
        rehome(tables, provisions),
        title,
        sections,
        references,
        tuple(unreadable_pages),
        homed,
    )


def _without_title(blocks: Sequence[Block], title: str) -> Sequence[Block]:
    """The document's name, printed above all its other headings, heads nothing in particular."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    named = next((block for block in paragraphs[:12] if block.text == title), None)
    if named is None or len(paragraphs) == 1 or section_number(title):
        return blocks
    rivals = (b for b in paragraphs if b.rank >= named.rank and not section_number(b.text))
    is_alone = all(rival is named for rival in rivals)
    return [block for block in blocks if block is not named] if is_alone else blocks


def _lists_sections(table: Table, sections: "nx.DiGraph[str]") -> bool:
    """Whether it is a table of contents."""
    rows: dict[int, set[str]] = defaultdict(set)
    for cell in table.cells if not table.number else ():
        rows[cell.row].update(text.rstrip(".") for text in (cell.text, *cell.row_headings))
    listed = sum(
        any(text in sections and sections.nodes[text]["title"] in row - {""} for text in row)
        for row in rows.values()
    )
    return listed > max(len(rows) / 2, 2)
