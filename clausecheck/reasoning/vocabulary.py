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
_SERVING = re.compile(r"(?i)\bserv(?:e|es|ing)\b(?! as\b)")
"""A room that serves a kitchen is no kitchen."""


@dataclass(frozen=True, slots=True)
class Trait:
    """The term holds where the trait `name` of the element, or of the building, is `value`."""

    name: str
    value: bool
    of_building: bool = False


@dataclass(frozen=True, slots=True)
class Use:
    """The term holds for rooms of the `certain` uses, and is open for the `doubtful` ones.

    Of those, it holds for a room that is called by one of its `names`.
    """

    certain: frozenset[str]
    doubtful: frozenset[str]
    names: frozenset[str] = frozenset()

    def holds_for(self, uses: Sequence[str], name: str) -> bool | None:
        if self.certain.intersection(uses):
            return True
        if uses and not self.doubtful.intersection(uses):
            return False
        called = " ".join(word for word in term_key(name).split() if not word.isdigit())
        return True if called in self.names else None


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
    candidates = [key, *_without_noun(key, kind)]
    if kind in _DATA["links"]["kinds"]:
        candidates += [rest for candidate in candidates for rest in _without_link(candidate)]
    found = next(filter(None, (_meanings().get((each, kind)) for each in candidates)), None)
    if kind == "space" and isinstance(found, Use) and _SERVING.search(phrase):
        return None
    return found or _sprinklers(key)


def _without_link(key: str) -> list[str]:
    """ "opening into office" is "office"."""
    links = (f"{term_key(link)} " for link in _DATA["links"]["phrases"])
    return [" ".join(_trimmed(key.removeprefix(x).split())) for x in links if key.startswith(x)]


def _sprinklers(key: str) -> Trait | None:
    """Any wording that says no more than that the building has sprinklers, or has none."""
    named, denying, linking = (set(_DATA["sprinklers"][k]) for k in ("named", "denying", "linking"))
    words = key.split()
    if not named.intersection(words) or not set(words) <= named | denying | linking | _OPENERS:
        return None
    return Trait("sprinklered", sum(word in denying for word in words) % 2 == 0, of_building=True)


def trait_words() -> list[str]:
    """The keys of the phrases that name a trait of an element."""
    entries = _DATA["trait"]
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
        certain, doubtful = (frozenset(entry.get(key, ())) for key in ("certain", "doubtful"))
        use = Use(certain, doubtful, frozenset(map(term_key, entry["phrases"])))
        for phrase in entry["phrases"]:
            found.update({(term_key(phrase), kind): use for kind in _DATA["in_rooms"]["kinds"]})
    for entry in _DATA["trait"]:
        for value, phrases in ((True, entry["phrases"]), (False, entry.get("opposites", ()))):
            trait, kinds = Trait(entry["name"], value), entry["kinds"]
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
