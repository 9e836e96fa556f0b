"""Convert English treebanks to our tokens and Penn tags, with a phrase tag for each word."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from nltk import Tree

from clausecheck.extractors.language.conll import Example, Layer

OUR_TAG = {"HYPH": ":", "NFP": "SYM", "ADD": "NN", "AFX": "JJ", "GW": "NN", "XX": "SYM"}
OUR_TAG |= {"-LSB-": "-LRB-", "-RSB-": "-RRB-"}
NOT_WORDS = ("-NONE-", "CODE", "SU")
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


@dataclass(frozen=True)
class Word:
    """`place` is the way from the tree's root to the word's phrase."""

    text: str
    tag: str
    glued: bool = True
    place: tuple[int, ...] = ()


def read_conllu(path: Path, trees: Path | None = None) -> Iterator[Example]:
    blocks = _unzip(path).strip().split("\n\n")
    parses = map(Tree.fromstring, _unzip(trees).splitlines()) if trees else [None] * len(blocks)
    for block, tree in zip(blocks, parses, strict=True):
        rows = [line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line)]
        places = [word.place for word in _leaves(tree)] if tree else [()] * len(rows)
        words = [
            Word(row[1], row[4], "SpaceAfter=No" in row[9], place)
            for row, place in zip(rows, places, strict=True)
        ]
        yield _example(words, tree, path.name.partition("-")[0])


def read_trees(path: Path) -> Iterator[Example]:
    """Each line is a document's name, a tab and a tree."""
    for line in _unzip(path).splitlines():
        document, _, brackets = line.partition("\t")
        tree = Tree.fromstring(brackets)
        if words := list(_leaves(tree)):
            yield _example(words, tree, document)


def _unzip(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode("utf-8")


def _leaves(tree: Tree) -> Iterator[Word]:
    for position, (text, tag) in zip(tree.treepositions("leaves"), tree.pos(), strict=True):
        if tag not in NOT_WORDS:
            yield Word(BRACKETS.get(text, text), tag, place=position[:-2])


def _example(pieces: list[Word], tree: Tree | None, source: str) -> Example:
    groups = _hyphenated(pieces)
    following = [group[-1].tag for group in groups[1:]] + [""]
    labels: dict[Layer, tuple[str, ...]] = {"pos": tuple(map(_tag, groups, following))}
    if tree:
        places = [None] + [_place(group, tree) for group in groups]
        labels["phrases"] = tuple(_phrase(tree, *pair) for pair in pairwise(places))
    words = tuple("".join(piece.text for piece in group) for group in groups)
    return Example(words, labels, {"source": source})


def _hyphenated(pieces: list[Word]) -> list[list[Word]]:
    """The pieces of each of our words: a hyphen with no space around it joins its neighbours."""
    joins = {
        index
        for index, piece in enumerate(pieces[1:-1], 1)
        if (piece.text, piece.tag) == ("-", "HYPH") and piece.glued and pieces[index - 1].glued
    }
    groups: list[list[Word]] = []
    for index, piece in enumerate(pieces):
        if index in joins or index - 1 in joins:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _tag(group: list[Word], following: str) -> str:
    last = group[-1]
    if len(group) == 1:
        return "TO" if last.text.lower() == "to" else OUR_TAG.get(last.tag, last.tag)
    if group[0].tag == last.tag and last.tag in ("NNP", "CD"):
        return last.tag
    if following.startswith(("NN", "JJ")):
        return "JJ"
    if last.tag.startswith("NN") or last.tag in ("VB", "VBD", "VBP", "VBZ"):
        return last.tag
    return "NN" if last.tag == "RP" else "JJ"


def _place(group: list[Word], tree: Tree) -> tuple[int, ...]:
    """The lowest phrase over all pieces, less a modifier that only held them together."""
    place = group[0].place
    while any(piece.place[: len(place)] != place for piece in group):
        place = place[:-1]
    only_the_word = 1 < len(group) == len(tree[place].leaves())
    return place[:-1] if only_the_word and tree[place].label() in ("NML", "ADJP") else place


def _phrase(tree: Tree, previous: tuple[int, ...] | None, place: tuple[int, ...]) -> str:
    name = re.split("[-=]", tree[place].label())[0]
    if name in ("", "ROOT"):
        return "O"
    return f"{'I' if place == previous else 'B'}-{name}"
