"""Link provisions to single list items: those that they cite, and those that they modify."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from clausecheck.extractors.document.numbering import NUMBER
from clausecheck.extractors.document.provisions import Provision, Standing

Path: TypeAlias = tuple[str, ...]
"""A section's number, and the labels from its outermost list inwards."""

_EXCEPTION = "exception"
_WORD = (
    r"(?i:(?:sub-?)?(?:sentence|clause|paragraph|section|division|regulation|rule)|item|article)"
)
_CHAIN = r"(?:\.?\(\w{1,4}\))+"
_BARE = r"(?:\d{1,2}(?:\.\d{1,2})?|[a-z])\b(?!\.\d|-)"
_JOINT = r"(?:,? (?:and|or|to|through) |, |–)"
_OPENING = rf"(?:\b{_WORD}s? |§ |(?:\b(?:by|in|with|to|of|under) |^)(?=\S*\())"
_CUE = re.compile(r"\(\w{1,4}\)|\d[a-z]\b|[Ii]tems? |Exceptions? |[Ss]ub")
_CITATION = re.compile(
    rf"(?:{_OPENING}(?P<section>{NUMBER})??(?P<letter>(?<=\d)[a-z](?![a-z]))?"
    rf"(?P<chains>(?:{_CHAIN}|(?(letter)|(?!)))(?:{_JOINT}{_CHAIN})*)"
    rf"|(?:(?P<before>{NUMBER}), )?\b(?P<word>[Ii]tem|Exception|[Ss]ubparagraph|[Ss]ubdivision)s? "
    rf"(?P<bare>{_BARE}(?:{_JOINT}{_BARE})*))"
    rf"(?P<of> (?:of|in|to) (?:(?:{_WORD}|§) (?P<after>{NUMBER})|(?!this\b)(?=the |[A-Z])))?"
)


class Items(dict[Path, list[int]]):
    """The provisions of each list item and its sub-items. `children` are in printed order."""

    def __init__(self, provisions: Sequence[Provision]) -> None:
        self.children: dict[Path, list[Path]] = defaultdict(list)
        for provision in provisions:
            path = _path(provision)
            for depth in range(2, len(path) + 1):
                if path[:depth] not in self:
                    self.children[path[: depth - 1]].append(path[:depth])
                self.setdefault(path[:depth], []).append(provision.index)


def link_items(provisions: Sequence[Provision]) -> tuple[Provision, ...]:
    items = Items(provisions)
    linked = list(provisions)
    for provision in provisions if items else ():
        paths = _cited(provision, items) if provision.standing is not Standing.FIGURE else ()
        if cited := sorted({n for path in paths for n in items[path]} - {provision.index}):
            linked[provision.index] = replace(provision, cited_items=tuple(cited))
    for index, path in _modified(provisions):
        own = _latest([provisions[n] for n in items.get(path, ()) if n < index], path, provisions)
        linked[index] = replace(linked[index], modified_items=own)
    return tuple(linked)


def _latest(
    alike: Sequence[Provision], path: Path, everything: Sequence[Provision]
) -> tuple[int, ...]:
    """The last of the items that have one path, as bullets and the items of two lists do."""
    start = max(len(alike) - 1, 0)
    while start:
        before, first = alike[start - 1], alike[start]
        is_opening = len(_path(first)) == len(path) and first.paragraph != before.paragraph
        between = everything[before.index + 1 : first.index]
        if (is_opening and not path[-1].isalnum()) or not all(p.is_aside for p in between):
            break
        start -= 1
    return tuple(provision.index for provision in alike[start:])


def _token(label: str) -> str:
    return label.strip("().[] ")


def _path(provision: Provision) -> Path:
    labels = tuple(map(_token, provision.path))
    if provision.standing is Standing.EXCEPTION and provision.is_aside:
        numbered = re.findall(r"^\w+ (\d+)", provision.label)
        return (provision.section, _EXCEPTION, *numbered, *labels)
    return (provision.section,) if provision.is_aside else (provision.section, *labels)


def _cited(provision: Provision, items: Items) -> Iterator[Path]:
    for match in _CITATION.finditer(provision.text) if _CUE.search(provision.text) else ():
        if match["of"] and not match["after"] and not match["section"]:
            continue  # of another document
        section = match["section"] or match["before"] or match["after"]
        context = (section,) if section else _path(provision)[:-1] or (provision.section,)
        if match["word"] == "Exception":
            context = (context[0], _EXCEPTION)
        chains = (match["letter"] or "") + (match["chains"] or match["bare"] or "")
        previous: Path = ()
        for joint, chain in re.findall(rf"(^|{_JOINT})((?:(?!{_JOINT}).)+)", chains):
            labels = tuple(re.findall(r"\w+(?:\.\d+)?", chain))
            if "." in labels[0]:
                labels = (labels[0].partition(".")[0], *labels)
            nearest = (context[:depth] + labels for depth in range(len(context), 0, -1))
            if path := next((path for path in nearest if path in items), None):
                if previous and re.search("to|through|–", joint):
                    yield from _between(previous, path, items)
                yield path
                context, previous = path[:-1], path


def _between(first: Path, last: Path, items: Items) -> list[Path]:
    siblings = items.children[last[:-1]]
    return siblings[siblings.index(first) + 1 : siblings.index(last)] if first in siblings else []


def _modified(provisions: Sequence[Provision]) -> Iterator[tuple[int, Path]]:
    """An exception or note belongs to the item that it is indented under, or whose list goes on."""
    main = [p for p in provisions if p.standing is not Standing.FIGURE]
    runs = [list(run) for _, run in groupby(main, key=lambda p: (p.section, p.is_aside))]
    for before, asides, after in zip(runs, runs[1:], [*runs[2:], []], strict=False):
        item = before[-1]
        if not asides[0].is_aside or asides[0].section != item.section or not item.path:
            continue
        following = after[0].path if after and after[0].section == item.section else ()
        is_next = following[:-1] == item.path[: len(following) - 1] and following != item.path
        for aside in asides:
            if depth := aside.under or (len(following) if is_next else 0):
                yield aside.index, _path(item)[: depth + 1]
