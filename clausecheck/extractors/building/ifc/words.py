"""Word lists for the names that authors give to rooms, doors and properties."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+")
_GERMAN_SPELLINGS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@cache
def word_lists(name: str) -> dict[str, list[str]]:
    """The lists of a file in `data/`, each written there as one comma-separated text."""
    text = files(__package__).joinpath(f"data/{name}.toml").read_text(encoding="utf-8")
    return {
        key: [entry.strip() for entry in entries.split(",") if entry.strip()]
        for key, entries in tomllib.loads(text).items()
    }


@lru_cache(maxsize=1 << 14)
def words_of(name: str) -> str:
    """Lower-case words without digits or accents, one space apart: "2.Büro_Ost" is "buero ost"."""
    spaced = _CAMEL_CASE.sub(" ", unicodedata.normalize("NFC", name))
    letters = unicodedata.normalize("NFKD", spaced.casefold().translate(_GERMAN_SPELLINGS))
    return " ".join(_WORD.findall("".join(c for c in letters if not unicodedata.combining(c))))


@cache
def _pattern(file: str, key: str) -> re.Pattern[str]:
    """A star stands for the rest of a compound word: "*flur" finds "Fluchtflur"."""
    entries = sorted(word_lists(file)[key], key=len, reverse=True)
    choices = (
        r"\w*" * entry.startswith("*") + words_of(entry) + r"\w*" * entry.endswith("*")
        for entry in entries
    )
    return re.compile(rf"\b(?:{'|'.join(choices)})\b")


def find_words(file: str, key: str, words: str) -> list[tuple[int, int]]:
    """Where the entries of a list stand in the result of `words_of`."""
    return [match.span() for match in _pattern(file, key).finditer(words)]


@cache
def names_a(key: str, name: str) -> bool:
    """Whether an element's name holds a word of that list in `element_names.toml`."""
    return bool(find_words("element_names", key, words_of(name)))


def without_extras(name: str) -> str:
    """A "toilet with cistern" is a toilet, whatever comes with it."""
    words = words_of(name)
    extras = find_words("element_names", "with", words)
    return words[: extras[0][0]] if extras else words
