"""Resolve cross-references to the document's own sections and tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import networkx as nx

from clausecheck.extractors.document.numbering import CONTAINERS, NUMBER
from clausecheck.extractors.document.provisions import Figure, Provision, Standing, Table

Float = TypeVar("Float", Table, Figure)

FLOAT_REACH = 60  # provisions between a table and the text that cites it

_WORDS = (
    "section|subsection|paragraph|para|clause|article|sentence|regulation|rule|table|diagram|figure"
)
_CITED = rf"(?:{NUMBER})(?:\.[A-Z]\b)?(?:\.?\(\w{{1,3}}\))*(?:\.(?=,| (?:and|or|to) ))?"
_CITATION = re.compile(
    rf"(?<![\w.,/:-])(?:(?P<word>(?i:{_WORDS}|{'|'.join(CONTAINERS)}))[sS]? |(?P<sign>§+ ?))?"
    rf"(?P<numbers>{_CITED}(?:(?:,? (?:and|or|to|through) |, |–){_CITED}){{0,30}})"
)
_LINK = re.compile(rf"(?P<range> to | through |–)?(?<![\w(])(?P<number>{NUMBER})")
_CUE = re.compile(r"\b(?:with|see|in|of|by|to|under|and|or)\s$", re.IGNORECASE)
_QUANTITY = re.compile(
    r" ?(?:%|°|:\d|(?:[mck]?m|ft|inch|feet|foot|milli|met|per|deg|min|hour|sec|times|k?[NW]|"
    r"square|pound|lux|lit|l/|person|riser)(?:\b|[a-z²³]{1,7}\b(?<!must)(?<!may)))"
)
_OTHER_DOCUMENT = re.compile(
    r"\b(?:Document|Act|BS|EN|ISO|AS|NFPA|ASTM|ASME|ANSI|CFR)(?: [A-Z\d][\w.:-]*){0,4},? $"
)
_ELSEWHERE = re.compile(
    r"(?:\(\w+\))* (?:of|in|to) (?!this\b|these\b)(?:the )?(?!Table|Section)[A-Z]"
)


def link_references(
    provisions: Sequence[Provision], floats: Sequence[Table | Figure], sections: "nx.DiGraph[str]"
) -> "tuple[tuple[Provision, ...], nx.DiGraph[str]]":
    """The provisions with their references, and the graph from citing section to cited."""
    captions = {printed.number for printed in floats}
    graph: nx.DiGraph[str] = nx.DiGraph()
    linked = []
    for provision in provisions:
        cited = tuple(dict.fromkeys(_cited(provision.text, sections, captions)))
        linked.append(replace(provision, references=cited) if cited else provision)
        graph.add_edges_from((provision.section, n) for n in cited if n != provision.section)
    return tuple(linked), graph


def _cited(text: str, sections: "nx.DiGraph[str]", captions: set[str]) -> Iterator[str]:
    if not re.search(r"\d", text):
        return
    for citation in _CITATION.finditer(text):
        word = (citation["word"] or "").lower()
        is_bare = not word and not citation["sign"]
        if _ELSEWHERE.match(text, citation.end()) or (is_bare and not _is_cued(citation)):
            continue
        if _OTHER_DOCUMENT.search(text[max(citation.start() - 60, 0) : citation.start()]):
            continue
        if word in ("subsection", "paragraph") and "." not in citation["numbers"]:
            continue  # of the same section
        if word in ("table", "diagram", "figure"):
            for number in re.findall(_CITED, citation["numbers"]):
                names = (
                    f"{word.title()} {n}"
                    for n in (number.rstrip("."), number.partition("(")[0].rstrip("."))
                )
                yield from [name for name in names if name in captions][:1]
            continue
        prefix = f"{word.title()} " if word in CONTAINERS else ""
        previous = ""
        for link in _LINK.finditer(citation["numbers"]):
            number = prefix + link["number"]
            number = number if number in sections else number.rstrip("abcdefghijklmnopqrstuvwxyz")
            if number in sections:
                if link["range"]:
                    yield from _between(previous, number, sections)
                yield number
                previous = number


def _is_cued(citation: re.Match[str]) -> bool:
    """Without "Section", only a number of three or more characters after "with" or the like."""
    text, start = citation.string, citation.start()
    return (
        len(citation["numbers"].split()[0].rstrip(",")) > 2
        and bool(_CUE.search(text[max(start - 8, 0) : start]))
        and not _QUANTITY.match(text, citation.end() - citation[0].endswith("m"))
    )


def _between(first: str, last: str, sections: "nx.DiGraph[str]") -> list[str]:
    parents = list(sections.predecessors(last))
    siblings = list(sections.successors(parents[0])) if parents else list(sections)
    if first not in siblings:
        return []
    return siblings[siblings.index(first) + 1 : siblings.index(last)]


def rehome(tables: Sequence[Float], provisions: Sequence[Provision]) -> tuple[Float, ...]:
    """Give each table or figure the section and headings of the text that calls for it.

    Typesetters float a table past the end of its section, to wherever it fits.
    """
    citing = defaultdict(list)
    for provision in provisions:
        for number in provision.references if provision.standing is not Standing.FIGURE else ():
            citing[number].append(provision)
    homed = []
    for table in tables:
        near = [p for p in citing[table.number] if abs(p.index - table.position) < FLOAT_REACH]
        home = min(
            near,
            key=partial(_remoteness, table),
            default=None,
        )
        homed.append(
            replace(table, section=home.section, headings=home.headings)
            if home and home.section != table.section
            else table
        )
    return tuple(homed)


def _remoteness(table: Table | Figure, provision: Provision) -> tuple[bool, bool, bool, int]:
    """A section that shares the table's number comes first, then the one that it is printed in."""
    number = table.number.partition(" ")[2].partition("(")[0].rstrip(".")
    distance = provision.index - table.position
    return (
        provision.section != number,
        provision.section != table.section,
        distance >= 0,
        abs(distance),
    )
