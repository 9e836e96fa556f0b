"""The terms of a code that a model can answer. Every other term is a question for the user."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_DATA = tomllib.loads(files(__package__).joinpath("data/terms.toml").read_text(encoding="utf-8"))
_ARTICLES = frozenset(_DATA["words"]["articles"])
_OPENERS = frozenset(_DATA["words"]["openers"])


@dataclass(frozen=True, slots=True)
class Trait:
    """The term holds where the trait `name` of the element, or of the building, is `value`."""

    name: str
    value: bool
    of_building: bool = False


@dataclass(frozen=True, slots=True)
class Use:
    """The term holds for rooms of the `certain` uses, and is open for the `doubtful` ones."""

    certain: frozenset[str]
    doubtful: frozenset[str]

    def holds_for(self, uses: Sequence[str]) -> bool | None:
        if self.certain.intersection(uses):
            return True
        return None if not uses or self.doubtful.intersection(uses) else False


@cache
def term_key(phrase: str) -> str:
    """What is left when case, plurals and linking words are dropped: one key, one question."""
    words = re.findall(r"\w+(?:\.\d+)*|[<>=%]", phrase.casefold())
    return " ".join(_trimmed([_singular(word) for word in words])) or phrase


def kind_term(kind: str) -> str:
    """The question for an element whose kind the model leaves open."""
    return f"counts as {kind}"


@cache
def meaning(phrase: str, kind: str) -> Trait | Use | None:
    """How a model answers the term for an element of this kind, if it can."""
    key = term_key(phrase)
    for candidate in (key, *_without_noun(key, kind)):
        if found := _meanings().get((candidate, kind)):
            return found
    return None


def trait_words() -> list[str]:
    """The keys of the phrases that name a trait of an element."""
    entries = (entry for entry in _DATA["trait"] if "kinds" in entry)
    return [term_key(p) for e in entries for p in (*e["phrases"], *e.get("opposites", ()))]


def _without_noun(key: str, kind: str) -> list[str]:
    """ "door in office" is "office", and "external door" is "external"."""
    rests = []
    for noun in map(term_key, _DATA["nouns"].get(kind, [kind])):
        if key.startswith(f"{noun} "):
            rests.append(" ".join(_trimmed(key.removeprefix(noun).split())))
        elif key.endswith(f" {noun}"):
            rests.append(key.removesuffix(f" {noun}"))
    return rests


@cache
def _meanings() -> dict[tuple[str, str], Trait | Use]:
    found: dict[tuple[str, str], Trait | Use] = {}
    for entry in _DATA["use"]:
        use = Use(frozenset(entry["certain"]), frozenset(entry.get("doubtful", ())))
        for phrase in entry["phrases"]:
            found.update({(term_key(phrase), kind): use for kind in _DATA["in_rooms"]["kinds"]})
    for entry in _DATA["trait"]:
        for value, phrases in ((True, entry["phrases"]), (False, entry.get("opposites", ()))):
            trait = Trait(entry["name"], value, "kinds" not in entry)
            kinds = entry.get("kinds", _DATA["nouns"])
            found.update({(term_key(p), kind): trait for p in phrases for kind in kinds})
    return found


def _trimmed(words: list[str]) -> list[str]:
    # The last word stays, because the "a" of "Group A" is a name.
    words = [word for word in words[:-1] if word not in _ARTICLES or word == "a"] + words[-1:]
    while len(words) > 1 and (words[0] in _OPENERS or words[0] in _ARTICLES):
        words = words[1:]
    return [
        word
        for place, word in enumerate(words)
        if word != "a" or place == len(words) - 1 or words[place - 1] in _DATA["words"]["classes"]
    ]


def _singular(word: str) -> str:
    if word == "wcs" or (len(word) > 3 and not word.endswith(("ss", "us", "is"))):
        return re.sub(r"(?<=ss|ch|sh)es$|s$", "", re.sub(r"ies$", "y", word))
    return word
