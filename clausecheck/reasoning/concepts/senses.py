"""A phrase as atoms: concepts of our vocabulary, classes of a code, and the words left over.

"exterior stairs serving Group R-2" is {@external, @stair, #group:r.2}. Phrases with one sense are
one question.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from typing import TypeAlias

from clausecheck.reasoning.concepts.classes import find_classes
from clausecheck.reasoning.concepts.vocabulary import (
    CONCEPTS,
    WORDING,
    lexicon,
    lookup_key,
    opposite,
    stem,
)

Atoms: TypeAlias = frozenset[str]

_LONGEST_WORDING = 7
_MOST_OPTIONS = 24
_OR = "<or>"
_CITED = "|".join(WORDING["cited"])
_CITATION = re.compile(
    rf"\b(?:(?i:(?:this |that )(?:{_CITED}|code|part))\b"
    rf"|(?:(?i:{_CITED})s? \(?[A-Z]?\d|\d{{3,}}\.\d|\d{{3,}}$)[\w.()-]*"
    r"(?:(?:,| or| and| through| to) \(?\d[\w.()-]*)*)"
)
_NUMBER_OF = re.compile(r"(?i)\bno\.? of\b")
_CHOICE = re.compile(r"(?i),? (?:and/)?or (?!more|less|fewer|greater)|[,;/] ?(?:and )?(?!\d)")


@dataclass(frozen=True, slots=True)
class Sense:
    """The phrase holds if all atoms of one of its `options` do, and not all that it `denies`.

    `head` are the atoms that say what a thing is, before any that say where it is.
    """

    options: tuple[Atoms, ...]
    denies: Atoms = frozenset()
    head: tuple[str, ...] = ()

    @property
    def atoms(self) -> Atoms:
        return frozenset().union(*self.options)

    @property
    def is_empty(self) -> bool:
        return not self.atoms and not self.denies

    @property
    def kind(self) -> str:
        """The kind of element that the phrase names, if it names one."""
        last = CONCEPTS.get(self.head[-1][1:]) if self.head else None
        implied = (CONCEPTS[name].kind for name in last.implies if name[0] != "!") if last else ()
        return (last.kind or next(filter(None, implied), "")) if last else ""


def is_word(atom: str) -> bool:
    return atom[0] not in "@!#"


def concept_name(atom: str) -> str | None:
    """Of "@name" or "!@name"."""
    return atom.partition("@")[2] or None


@cache
def sense_of(phrase: str) -> Sense:
    slots: list[list[str]] = []
    denied: list[str] = []
    head: list[str] = []
    denying = flipping = choosing = placed = False
    joint, between = "", "between" in phrase.lower()
    for atom in _atoms(_NUMBER_OF.sub("number of", phrase)):
        if atom == "<not>":
            denying = True
        elif atom == "<non>":
            flipping = True
        elif atom == "<place>":
            placed = placed or not denying
        elif atom in (_OR, "<and>"):
            joint = atom
            choosing = bool(slots)
        elif flipping and concept_name(atom):
            slots.append([opposite(atom)])
            flipping = choosing = False
        elif flipping or (denying and not _ends_denial(atom, denied)):
            denied.append(atom)
            flipping = False
        else:
            # "Stairs and ramps" means either, but "a closer and a latch" both.
            choosing &= (
                joint == _OR or not (is_word(atom) or is_word(slots[-1][-1])) if slots else False
            )
            choosing &= joint == _OR or not between  # a door "between a house and a garage"
            slots.append([*(slots.pop() if choosing else ()), atom])
            head += [] if placed else [atom]
            choosing = False
    if denying and not denied:  # "Sprinklers: no"
        denied, slots, head = [atom for slot in slots for atom in slot], [], []
    if denied and not any(map(is_word, denied)) and _is_one_thing(denied, phrase):
        slots += [[opposite(atom)] for atom in denied]
        denied = []
    slots = [slot for slot in slots if not any(opposite(atom) in slot for atom in slot)]
    options = tuple(map(frozenset, islice(product(*slots), _MOST_OPTIONS)))
    return Sense(options, frozenset(denied), tuple(head))


@cache
def term_key(phrase: str) -> str:
    """The same for all wordings of one question."""
    sense = sense_of(phrase)
    options = " | ".join(sorted({" ".join(sorted(option)) for option in sense.options}))
    return " -".join((options, *sorted(sense.denies))) if not sense.is_empty else phrase.casefold()


def kind_term(kind: str) -> str:
    """The question for an element whose kind the model leaves open."""
    return f"counts as {kind}"


def _ends_denial(atom: str, denied: list[str]) -> bool:
    """In "not open to the public in Group H", the class is not denied."""
    return atom.startswith("#") and bool(denied) and not denied[-1].startswith("#")


def _is_one_thing(denied: list[str], phrase: str) -> bool:
    """ "not a kitchen or a bathroom" denies each; "not an exit stair" only the two together."""
    return len(set(denied)) == 1 or bool(_CHOICE.search(phrase) or " and " in phrase)


def _atoms(phrase: str) -> Iterator[str]:
    cited = _CITATION.findall(phrase)
    phrase = _CITATION.sub(" ", phrase).strip(" .:;,")
    atoms: list[str] = []
    end = 0
    for start, stop, classes in find_classes(phrase):
        atoms += _worded(phrase[end:start])
        atoms += [atom for name in classes for atom in (_OR, name)][1:]
        end = stop
    atoms += _worded(phrase[end:])
    told = [atom for atom in atoms if atom != "<citing>"]
    # "Stairs complying with Section 8" are only told from other stairs by the citation.
    if cited and "<citing>" in atoms and all(_is_plain(atom) for atom in told):
        told += [f"§{number}" for number in re.findall(r"\d[\w.]*\w|\d", " ".join(cited))]
    yield from told


def _is_plain(atom: str) -> bool:
    name = concept_name(atom)
    return bool(CONCEPTS[name].kind) if name else atom[0] == "<"


def _worded(text: str) -> Iterator[str]:
    known = lexicon()
    for number, stretch in enumerate(_stretches(text)):
        yield from [_OR] * bool(number)
        words, place = lookup_key(stretch), 0
        while place < len(words):
            sizes = range(min(_LONGEST_WORDING, len(words) - place), 0, -1)
            size = next((n for n in sizes if words[place : place + n] in known), 0)
            if atom := known[words[place : place + size]] if size else stem(words[place]):
                yield atom
            place += size or 1


def _stretches(text: str) -> list[str]:
    return [text] if lookup_key(text) in lexicon() else _CHOICE.split(text)
