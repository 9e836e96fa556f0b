"""The word lists in `data/`, and how a phrase of them is found among a sentence's words."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import accumulate
from typing import Any

from clausecheck.extractors.language.tokens import words_of
from clausecheck.reasoning.measures import MEASURES, kind_of

_NOT_PLURAL = ("ss", "us", "is")


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Lower case and singular, with a space for each hyphen."""
    word = word.lower().removesuffix("(s)")
    if len(word) > 1:
        word = word.replace("-", " ").replace("‑", " ")
    if len(word) <= 3 or not word.endswith("s") or word.endswith(_NOT_PLURAL):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


class Phrases:
    """A set of phrases, matched longest first against stems."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._phrases = frozenset(phrases)
        self._unions: dict[Phrases, Phrases] = {}

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        return frozenset(
            prefix
            for phrase in self._phrases
            for prefix in accumulate(phrase.split(), "{} {}".format)
        )

    @classmethod
    def listed(cls, text: str) -> "Phrases":
        return cls(" ".join(map(stem, words_of(phrase))) for phrase in split_list(text))

    def __or__(self, other: "Phrases") -> "Phrases":
        if other not in self._unions:
            self._unions[other] = Phrases(self._phrases | other._phrases)
        return self._unions[other]

    def __contains__(self, phrase: str) -> bool:
        return phrase in self._phrases

    def __iter__(self) -> Iterator[str]:
        return iter(self._phrases)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def length_at(self, stems: Sequence[str], start: int) -> int:
        """How many words the phrase that starts here has; 0 where none does."""
        if not 0 <= start < len(stems):
            return 0
        longest, stop, said = 0, start + 1, stems[start]
        while said in self._prefixes:
            if said in self._phrases:
                longest = stop - start
            if stop == len(stems):
                break
            said, stop = f"{said} {stems[stop]}", stop + 1
        return longest

    def length_before(self, stems: Sequence[str], end: int, longest: int = 6) -> int:
        """How many words the phrase that ends just before `end` has."""
        for length in range(min(longest, end), 0, -1):
            if " ".join(stems[end - length : end]) in self._phrases:
                return length
        return 0

    def spans(self, stems: Sequence[str], within: range | None = None) -> Iterator[range]:
        """The phrases that start in `within`, from the left and without overlap."""
        prefixes, reached = self._prefixes, 0 if within is None else max(within.start, 0)
        for start, word in enumerate(
            stems[reached : None if within is None else max(within.stop, 0)], reached
        ):
            if word in prefixes and start >= reached and (length := self.length_at(stems, start)):
                reached = start + length
                yield range(start, reached)

    def occur(self, stems: Sequence[str], within: range | None = None) -> bool:
        return next(self.spans(stems, within), None) is not None


@dataclass(frozen=True)
class KindWords:
    """The nouns of one kind of element; `data/subjects.toml` explains the fields."""

    plain: Phrases
    types: Phrases
    parts: Phrases
    hosts: tuple[str, ...]
    nouns: Phrases


@dataclass(frozen=True)
class MeasureWords:
    """How codes speak of one measure; `data/measures.toml` explains the fields."""

    names: Phrases
    attributes: Phrases
    bearers: Phrases
    needs: Phrases
    unless: Phrases
    also: Phrases
    least: float
    greatest: float


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(", ") if item.strip()]


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"data/{name}.toml").read_text("utf-8"))


def union(lists: Iterable[Phrases]) -> Phrases:
    return Phrases(phrase for phrases in lists for phrase in phrases)


def _kind_words(entry: dict[str, str]) -> KindWords:
    plain, types, parts = (Phrases.listed(entry.get(k, "")) for k in ("plain", "types", "parts"))
    return KindWords(plain, types, parts, tuple(split_list(entry.get("hosts", ""))), plain | types)


def _measure_words(measure: str, entry: dict[str, Any]) -> MeasureWords:
    names, bearers, needs, unless, also = (
        Phrases.listed(entry.get(key, ""))
        for key in ("names", "bearers", "needs", "unless", "also")
    )
    attributes = union(ATTRIBUTES[family] for family in split_list(entry.get("attribute", "")))
    bearers = bearers or KIND_WORDS[kind_of(measure)].nouns
    return MeasureWords(names, attributes, bearers, needs, unless, also, *entry["range"])


NO_PHRASES = Phrases()
_MEASURE_DATA = read_data("measures")
_WORDING = {
    group: {name: Phrases.listed(text) for name, text in lists.items()}
    for group, lists in read_data("wording").items()
}
FORCE, JOINTS, PLAIN, HEADINGS = (_WORDING[k] for k in ("force", "joints", "plain", "headings"))
PRESENCE = _WORDING["presence"]
COMPARING, TRAILING, DISTANT = (_WORDING[k] for k in ("comparing", "trailing", "distant"))

ATTRIBUTES = {name: Phrases.listed(text) for name, text in _MEASURE_DATA["attributes"].items()}
KIND_WORDS = {kind: _kind_words(entry) for kind, entry in read_data("subjects").items()}
MEASURE_WORDS = {m: _measure_words(m, entry) for m, entry in _MEASURE_DATA["measures"].items()}

USUAL_SIDES = {m: side for side, text in _MEASURE_DATA["sides"].items() for m in split_list(text)}

ANY_COMPARING, ANY_TRAILING = union(COMPARING.values()), union(TRAILING.values())
ANY_ATTRIBUTE = union(ATTRIBUTES.values())
ANY_MEASURE = ANY_ATTRIBUTE | union(words.names for words in MEASURE_WORDS.values())
ANY_PLAIN_KIND = union(words.plain for words in KIND_WORDS.values())
ANY_NOUN = union(words.nouns for words in KIND_WORDS.values())
ANY_BEARER = union(words.bearers for words in MEASURE_WORDS.values())
ANY_KIND = union(words.nouns | words.parts for words in KIND_WORDS.values())
ASIDE_OPENERS = union(JOINTS[n] for n in ("conditional", "exempting", "measuring", "remarking"))
PREPOSITIONS = union(JOINTS[name] for name in ("placing", "datum", "preposition"))
FUNCTION_WORDS = (
    PREPOSITIONS
    | FORCE["modal"]
    | union(JOINTS[name] for name in ("coordinating", "negating", "relative", "determiner"))
)


@cache
def plain_words(kind: str | None, measure: str | None = None) -> Phrases:
    """What a limit on the measure may be said with and still hold for every element of the kind."""
    plain = FUNCTION_WORDS | PLAIN["neutral"] | ANY_ATTRIBUTE
    if kind is None:
        return plain | ANY_MEASURE | ANY_PLAIN_KIND
    plain |= KIND_WORDS[kind].plain | KIND_WORDS[kind].parts
    plain |= union(
        words.names
        for m, words in MEASURE_WORDS.items()
        if kind_of(m) == kind and MEASURES[m].unit != "count"
    )
    if measure:
        words = MEASURE_WORDS[measure]
        plain |= words.also | words.names
        if words.bearers is not KIND_WORDS[kind_of(measure)].nouns:
            plain |= words.bearers
    return plain
