"""Turn paragraphs and grids into a document of provisions and tables."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from clausecheck.extractors.document.blocks import Block, Grid, Paragraph
from clausecheck.extractors.document.definitions import defined_term
from clausecheck.extractors.document.headings import (
    BODY_RANK,
    Outline,
    are_titles_customary,
    find_sections,
    reads_as_title,
    title_length,
)
from clausecheck.extractors.document.lists import UNLABELLED, Level, OpenLists
from clausecheck.extractors.document.numbering import Label, Number, list_label, standing_label
from clausecheck.extractors.document.provisions import Document, Heading, Provision, Standing, Table
from clausecheck.extractors.document.references import link_references, rehome_tables
from clausecheck.extractors.document.sentences import OBLIGATION, ends_sentence, sentence_spans
from clausecheck.extractors.document.spelling import Spelling
from clausecheck.extractors.document.tables.cells import interpret_grid

_MODIFIERS = (Standing.EXCEPTION, Standing.NOTE, Standing.ADVISORY)
_PROVISO = re.compile(r"Provided(?: further| also|, however,)? that\b")
_LOOKAHEAD = 6  # blocks


def build_document(
    name: str, blocks: Sequence[Block], title: str = "", unreadable_pages: Sequence[int] = ()
) -> Document:
    builder = _Builder(blocks)
    builder.run()
    provisions, references = link_references(
        builder.provisions, builder.tables, builder.outline.tree
    )
    return Document(
        name,
        provisions,
        rehome_tables(builder.tables, provisions),
        title,
        builder.outline.tree,
        references,
        tuple(unreadable_pages),
    )


class _Builder:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.provisions: list[Provision] = []
        self.tables: list[Table] = []
        self.outline = Outline()
        self._blocks = blocks
        self._numbers = find_sections(blocks)
        self._has_titles = are_titles_customary(blocks, self._numbers)
        self._position = 0
        self._consumed = -1
        self._lists = OpenLists()
        self._aside_lists = OpenLists()
        self._pending_reaches_on = False
        self._idle: list[
            tuple[tuple[Heading, ...], int, Paragraph]
        ] = []  # headings over nothing yet
        self._pending: Standing | None = None  # of a label that stood alone on its line

    def run(self) -> None:
        for position, block in enumerate(self._blocks):
            self._position = position
            if self._position == self._consumed:
                continue
            if isinstance(block, Grid):
                spelling = self._spelling if block.notes else Spelling(())
                table = interpret_grid(block, self.outline.section, len(self.provisions), spelling)
                self.tables.append(replace(table, headings=self.outline.headings))
                self._idle = []
            elif block.standing is not Standing.TEXT:
                self._take_aside(block)
            elif self._position in self._numbers:
                self._take_section(block, self._numbers[self._position])
            elif self._is_subheading(block):
                self.outline.open_subheading(
                    block.text.rstrip(": "), block.rank, self._heads_section()
                )
                self._after_heading(block)
            else:
                self._aside_lists = OpenLists()
                self._take_text(block, 0, self._lists)
        self._release_idle(())

    @cached_property
    def _spelling(self) -> Spelling:
        """The words of the prose, and those that tables repeat without a mark."""
        grids = [block for block in self._blocks if isinstance(block, Grid)]
        prose = [*self._blocks, *(note for grid in grids for note in grid.notes)]
        entries = Counter(slot.text for slot in {s for g in grids for row in g.rows for s in row})
        return Spelling(
            [block.text for block in prose if isinstance(block, Paragraph)]
            + [text for text, count in entries.items() if count > 2]
        )

    def _ahead(self) -> list[tuple[int, Paragraph]]:
        start = self._position + 1
        return [
            (position, block)
            for position, block in enumerate(self._blocks[start : start + _LOOKAHEAD], start)
            if isinstance(block, Paragraph) and block.standing is Standing.TEXT
        ]

    def _heads_section(self) -> bool:
        for position, block in self._ahead():
            if position in self._numbers or not block.rank:
                return position in self._numbers
        return False

    def _is_subheading(self, block: Paragraph) -> bool:
        if not block.rank or list_label(block.text) or not re.search(r"[^\W\d]{3}", block.text):
            return False
        label = standing_label(block.text)
        # "Exceptions" over numbered sections is their heading.
        return not label or (
            label[2] == len(block.text) and block.rank > BODY_RANK and self._heads_section()
        )

    def _after_heading(self, block: Paragraph) -> None:
        self._lists, self._aside_lists, self._pending = OpenLists(), OpenLists(), None
        self._release_idle(self.outline.headings)
        self._idle.append((self.outline.headings, self._position, block))

    def _release_idle(self, reaching: tuple[Heading, ...]) -> None:
        """What ended without heading anything may have been no heading, and is kept as text."""
        for headings, position, block in self._idle:
            number, text = headings[-1].number, headings[-1].text
            if headings[-1] in reaching[:-1] or (number and not re.search(r"\d", text)):
                continue
            section = next((h.number for h in reversed(headings) if h.number), "")
            index = len(self.provisions)
            self.provisions.append(
                Provision(
                    index, text, section, position, headings=headings[:-1], place=block.place()
                )
            )
        self._idle = [idle for idle in self._idle if idle[0][-1] in reaching[:-1]]

    def _take_section(self, block: Paragraph, number: Number) -> None:
        start = number.end + title_length(block, number.end, self._has_titles)
        title, rank = block.text[number.end : start], block.rank
        if number.end == len(block.text):
            title, rank = self._title_below(rank, number)
        self.outline.open_section(number, title.strip(" .:—–-*"), rank)
        self._after_heading(block)
        self._take_text(block, start, self._lists)

    def _title_below(self, rank: float, number: Number) -> tuple[str, float]:
        """A number alone on its line may have its title on the next."""
        for position, block in self._ahead()[:1]:
            is_title = block.rank or (reads_as_title(block.text) and not ends_sentence(block.text))
            if is_title and position not in self._numbers and not list_label(block.text):
                self._consumed = position
                return block.text, max(rank, block.rank)
        return "", rank if number.word else 0

    def _take_aside(self, block: Paragraph) -> None:
        """Figures, footnotes and marked advice interrupt no list."""
        if block.standing is Standing.FIGURE or block.mark:
            self._add(block, 0, block.standing, block.mark)
        else:
            self._take_text(block, 0, self._aside_lists)

    def _take_text(self, block: Paragraph, start: int, lists: OpenLists) -> None:
        start = _skip_space(block.text, start)
        if start == len(block.text):
            return
        standing, label, start = self._take_standing(block, start, lists)
        if start == len(block.text):
            return
        level, start = self._take_labels(block, start, lists)
        closes_list = False
        if level is None and not label:
            level, closes_list = self._place_unlabelled(block, start, standing, lists)
        elif self._pending_reaches_on:
            self._pending = None
        if level and not closes_list:
            label = level.label
        if level and level.standing is not Standing.TEXT:
            standing = level.standing
        if self._add(block, start, standing, label, level.lead_in if level else None, closes_list):
            last = self.provisions[-1]
            is_remark = last.text[0] in "([" and last.text[-1] in ")]"
            announced = not ends_sentence(last.text) or "following" in last.text
            lists.expect(None if is_remark else last.index, last.standing, announced)

    def _take_standing(
        self, block: Paragraph, start: int, lists: OpenLists
    ) -> tuple[Standing, str, int]:
        """The paragraph's standing, the label that gives it, and where its words begin."""
        marked = standing_label(block.text[start:])
        if not marked:
            standing = self._pending or block.standing
            if standing is Standing.TEXT and _PROVISO.match(block.text, start):
                standing = Standing.EXCEPTION
            self._pending = self._pending if self._pending_reaches_on else None
            return standing, "", start
        standing, label, length = marked
        standing = standing if block.standing is Standing.TEXT else block.standing
        lists.interrupt(block.indent, is_aside=True)
        lists.expect(None, standing, announced=True)
        stands_alone = start + length == len(block.text) and block.standing is Standing.TEXT
        self._pending = standing if stands_alone else None
        # Copying from a browser drops the numbers of the items under "Exceptions:".
        self._pending_reaches_on = stands_alone and label.lower() == "exceptions"
        return standing, label, start + length

    def _place_unlabelled(
        self, block: Paragraph, start: int, standing: Standing, lists: OpenLists
    ) -> tuple[Level | None, bool]:
        """The list that a paragraph without a label belongs to, and whether it closes it."""
        text = block.text[start:]
        last = self.provisions[-1] if self.provisions else None
        follows = last is not None and last.paragraph == self._position - 1 and not start
        if follows and last and standing is block.standing:
            is_next = lists.is_unlabelled and (text[0].islower() or not OBLIGATION.search(text))
            is_last = lists.is_unlabelled and text[0].isupper() and last.text[0].islower()
            if last.text.endswith(":") or (is_next and not is_last):
                return lists.add(UNLABELLED, block.indent, None), False
        if lists.levels and text[0].islower():
            return lists.close(block.indent, bool(OBLIGATION.search(text))), True
        return lists.interrupt(block.indent, is_aside=standing is not block.standing), False

    def _take_labels(
        self, block: Paragraph, start: int, lists: OpenLists
    ) -> tuple[Level | None, int]:
        """Open an item for each label in a run such as "(2) (a) ..."."""
        level = None
        while label := list_label(block.text[start:]):
            indent = None if level else block.indent
            level = lists.add(label, indent, self._next_label())
            lists.expect(level.lead_in, level.standing, announced=True)
            start = _skip_space(block.text, start + label.end)
        return level, start

    def _next_label(self) -> Label | None:
        return next((list_label(block.text) for _, block in self._ahead()), None)

    def _add(
        self,
        block: Paragraph,
        start: int,
        standing: Standing,
        label: str,
        lead_in: int | None = None,
        closes_list: bool = False,
    ) -> bool:
        text = block.text[start:]
        if not re.search(r"\w", text):
            return False
        term, self._idle = "", []
        if standing is Standing.TEXT and (
            lead_in is None or self.provisions[lead_in].text[-1] != ":"
        ):
            defined = defined_term(text, block.emphasis - start, self.outline.headings)
            if defined is not None:
                standing, term = Standing.DEFINITION, defined
        section = self.outline.section
        for first, last in sentence_spans(text):
            self.provisions.append(
                Provision(
                    index=len(self.provisions),
                    text=text[first:last],
                    section=section,
                    paragraph=self._position,
                    standing=standing,
                    label=label,
                    headings=self.outline.headings,
                    lead_in=lead_in,
                    modifies=section if standing in _MODIFIERS else None,
                    place=block.place(start + first, start + last),
                    closes_list=closes_list and first == 0,
                    term=term,
                )
            )
            lead_in = None if closes_list else lead_in
        return True


def _skip_space(text: str, start: int) -> int:
    return len(text) - len(text[start:].lstrip())
