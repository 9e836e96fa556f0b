"""A room's use, from the names that the model gives it."""

from collections.abc import Iterable
from functools import cache

from clausecheck.extractors.building.ifc.words import find_words, word_lists, words_of

_NO_USE = "none"
_OTHER_USE = "other"
# These words also say where another room lies: "Flur Treppe", "Roof Plant", "Entrance WC".
_PLACES = ("outdoor", "lobby", "stair", "lift", "attic", "garage")
# These rooms are often named after the one that they serve: "Bedroom 2 Balcony", "Lab Store".
_SERVING = ("corridor", "storage", "toilet", "bathroom", "shaft")
_LISTING_MARKS = "/+&,"


def uses_of(names: Iterable[str], english: bool = True) -> tuple[str, ...]:
    """The uses told by the first name that tells any; several for a mixed room.

    Unless the model is in `english`, short English words tell nothing: "vest" is also west.
    """
    told = (_uses_named(name if english else _without_false_friends(name)) for name in names)
    return next(filter(None, told), ())


def is_english(names: Iterable[str]) -> bool:
    return any(find_words("languages", "english", words_of(name)) for name in names)


def _without_false_friends(name: str) -> str:
    parts = (words_of(part).split() for part in _listed_parts(name))
    false_friends = word_lists("languages")["false_friends"]
    return "/".join(" ".join(word for word in part if word not in false_friends) for part in parts)


def _listed_parts(name: str) -> list[str]:
    return name.translate(dict.fromkeys(map(ord, _LISTING_MARKS), "\n")).splitlines()


def mentions_use(name: str, use: str) -> bool:
    """Even in passing: a "Flur Treppe" is a corridor, but has a stair in it."""
    return any(found == use for _, found in _mentions(words_of(name)))


@cache
def _uses_named(name: str) -> tuple[str, ...]:
    if words_of(name) in _uses_by_entry():
        return _uses_by_entry()[words_of(name)]
    parts = _listed_parts(name)
    return tuple(dict.fromkeys(use for part in parts for use in _main_uses(words_of(part))))


@cache
def _uses_by_entry() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for use, entries in word_lists("room_uses").items():
        for words in dict.fromkeys(map(words_of, entries)):
            table[words] = table.get(words, ()) + (() if use == _NO_USE else (use,))
    return table


def _mentions(words: str) -> list[tuple[tuple[int, int], str]]:
    """The uses that the words mention, in order, less those inside a longer phrase."""
    found = sorted(
        (span, use)
        for use in word_lists("room_uses")
        for span in find_words("room_uses", use, words)
    )
    return [
        (span, use)
        for span, use in found
        if use != _NO_USE
        and not any(
            other != span and other[0] <= span[0] and span[1] <= other[1] for other, _ in found
        )
    ]


def _main_uses(words: str) -> list[str]:
    uses = list(dict.fromkeys(use for _, use in _mentions(words)))
    uses = [use for use in uses if use != _OTHER_USE] or uses
    if serving := [use for use in uses if use in _SERVING]:
        return serving
    if len(uses) > 1 and any(use in _PLACES for use in uses):
        # "Bedroom Balcony" or "Garden Office": word order differs by language, so it stays open.
        return [] if not set(uses) <= {"lobby", "stair"} else uses
    return uses
