"""A text as words, figures, cross-references, cited standards and dates."""

import math
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

from clausecheck.extractors.rules.quantities.amounts import BARE, find_amounts
from clausecheck.reasoning.concepts.classes import class_name, find_classes
from clausecheck.reasoning.concepts.vocabulary import lexicon, lookup_key, stem
from clausecheck.reasoning.language.clauses import Comparator
from clausecheck.reasoning.language.quantities import Quantity

Sort: TypeAlias = Literal["word", "class", "figure", "reference", "standard", "date"]

_ROUNDING_BETWEEN_UNITS = 0.01
# The units that no measure has, so that a Quantity leaves them as printed.
_OTHER_UNITS = {
    "kN": ("N", 1e3),
    "lb": ("N", 4.44822),
    "kPa": ("Pa", 1e3),
    "MPa": ("Pa", 1e6),
    "psf": ("Pa", 47.8803),
    "psi": ("Pa", 6894.76),
    "kN/m": ("N/m", 1e3),
    "plf": ("N/m", 14.5939),
    "kW": ("W", 1e3),
    "fc": ("lux", 10.7639),
    "km": ("m", 1e3),
    "ft3": ("m3", 0.0283168),
    "l": ("m3", 1e-3),
    "s": ("min", 1 / 60),
    "days": ("min", 1440),
    "weeks": ("min", 10080),
    "years": ("months", 12),
}
_IMPERIAL = {"in", "ft", "in2", "ft2", "ft3", "lb", "psf", "psi", "plf", "fc", "Btu/hft2F"}
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d\b"
_DATE = re.compile(
    rf"\b\d\d?(?:st|nd|rd|th)? {_MONTH}(?:,? {_YEAR})?|\b{_MONTH} \d\d?\b(?:,? {_YEAR})?"
    rf"|\b{_MONTH},? {_YEAR}|\b\d\d?/\d\d?/(?:{_YEAR}|\d\d\b)|\b{_YEAR}-\d\d-\d\d\b"
    rf"|\b{_MONTH} [a-z-]+(?:st|nd|rd|th), (?:nineteen hundred|two thousand)(?: and)? [a-z-]+"
    rf"|(?:(?<=\bbefore )|(?<=\bafter )|(?<=\bsince )){_YEAR}(?=[,.;:]|$| (?:and|or|shall)\b)"
    r"|\bnineteen hundred [a-z]+ty(?:-[a-z]+)?\b(?=[,.;])"
)
_STANDARD = re.compile(
    r"\b(?:[A-Z]{2,6}[ /-]){1,4}(?:Standard |No\. )?[A-Z]{0,2} ?\d(?:[.:/–-]?[\dA-Z])*"
    rf"(?:\+A\d:{_YEAR})?(?: No\. \d[\w.-]*\w)?(?:,? \(?{_YEAR}(?: [Ee]dition)?\)?)?(?!\w)"
)
_CUE = (
    r"(?i:(?:sub-?)?(?:section|paragraph|clause|article|chapter|division)s?|sentences?|parts?"
    r"|tables?|diagrams?|figures?|figs?\.|regulations?|rules?|items?|exceptions?|notes?"
    r"|appendix|annex|schedule)"
)
_LABEL = r"\((?:\d{1,2}(?:\.\d)?|[a-z]|[ivx]{2,4})\)"
_SECTION = r"(?:[A-Z]{1,2}-?)?\d+[A-Za-z]?(?:[.-](?:\d+[A-Za-z]?|[A-Z]\b))*"
_NUMBER = rf"(?:{_SECTION}(?:\.?{_LABEL})*|(?:{_LABEL})+)"
_NUMBERS = re.compile(_NUMBER)
_CITATION = re.compile(
    rf"(?:\b{_CUE} |§+ ?)"
    rf"(?P<numbers>{_NUMBER}(?:\.?(?:,? (?:and|or|to|through) |, ){_NUMBER})*)"
    rf"|(?<![\w.,/:-])(?P<bare>{_NUMBER})(?![\w/:])"
)
_SPELT_CUE = r"\b(?i:(?:sub)?(?:section|paragraph|division|clause|article|chapter|item)s?) "
_CUED = re.compile(_SPELT_CUE)
_LETTERED = re.compile(rf"{_SPELT_CUE}[a-z](?:(?:,? and|,? or|,) [a-z])*(?= of\b|[,.;:]|$)")
_WORD = re.compile(r"[^\W_]+")
DIMENSIONS = {
    word: words.split()[0]
    for words in ("width wide", "height high tall", "length long", "depth deep", "thickness thick")
    for word in words.split()
}
_UNTELLING = frozenset(
    """least most less more fewer greater smaller larger exceed exceeding exceeds
    across measure measured measuring need required permitted allowed comply complying
    conform conforming accordance meet except unless or out one see made make""".split()
)


@dataclass(frozen=True, slots=True)
class Token:
    """`key` is the same for all spellings. `end` is a figure's comparator in a range."""

    sort: Sort
    key: str
    start: int
    stop: int
    quantity: Quantity | None = None
    end: Comparator | None = None

    @property
    def is_measured(self) -> bool:
        return self.quantity is not None and self.quantity.unit != BARE


def tokens_of(text: str, sections: Container[str] = ()) -> list[Token]:
    """A number with no unit is a cross-reference where it is one of the `sections`."""
    amounts = find_amounts(text)
    figures = [figure(a.quantity, a.start, a.stop, a.end) for a in amounts]
    measured = [token for token in figures if token.is_measured]
    candidates = (
        *(Token("date", _plain(m[0]), *m.span()) for m in _DATE.finditer(text)),
        *_classes(text),
        *_references(text, sections, measured),
        *_spelt_references(text, figures),
        *_standards(text, measured),
        *figures,
        *(Token("word", m[0].casefold(), *m.span()) for m in _WORD.finditer(text)),
    )
    taken, found = bytearray(len(text)), []
    for token in candidates:
        if not any(taken[token.start : token.stop]):
            taken[token.start : token.stop] = b"\1" * (token.stop - token.start)
            found.append(token)
    return sorted(found, key=lambda token: token.start)


def figure(quantity: Quantity, start: int, stop: int, end: Comparator | None = None) -> Token:
    dimension, value = standardised(quantity)
    return Token("figure", f"{value:.6g} {dimension}", start, stop, quantity, end)


def standardised(quantity: Quantity) -> tuple[str, float]:
    dimension, factor = _OTHER_UNITS.get(quantity.unit, (quantity.dimension, 1))
    return dimension, quantity.value * factor


def same_amount(one: Quantity, other: Quantity) -> bool:
    """A figure restated in another system of units is rounded, or is the old bracketed figure."""
    if BARE in (one.unit, other.unit) and one.magnitude == other.magnitude:
        return True  # a unit was left to a heading, or to the next line
    pairs = [(one, other)]
    if (one.unit in _IMPERIAL) != (other.unit in _IMPERIAL):
        pairs += [(a, b) for a, b in ((one.restated, other), (one, other.restated)) if a and b]
    return any(_agree(*pair) for pair in pairs)


def values_of(one: Quantity, other: Quantity) -> tuple[float, float] | None:
    """Both in one unit, or None where they are different kinds of quantity."""
    (dimension, value), (other_dimension, other_value) = standardised(one), standardised(other)
    converted = other_value if dimension == other_dimension else other.value_in(dimension)
    return None if converted is None else (value, converted)


@cache
def content_word(word: str) -> str:
    """The word's concept or stem, or nothing for grammar, which rewording changes freely."""
    if word in DIMENSIONS:
        return DIMENSIONS[word]
    key = lookup_key(word)
    atom = lexicon().get(key, stem(word)) if key and word not in _UNTELLING else ""
    return "" if atom.startswith("<") else atom


def _agree(one: Quantity, other: Quantity) -> bool:
    rounded = (one.unit in _IMPERIAL) != (other.unit in _IMPERIAL) or (
        one.unit != other.unit and "ratio" in (one.dimension, other.dimension)
    )
    values = values_of(one, other)
    tolerance = _ROUNDING_BETWEEN_UNITS if rounded else 1e-6
    return values is not None and math.isclose(*values, rel_tol=tolerance)


def _classes(text: str) -> Iterator[Token]:
    for start, stop, atoms in find_classes(text):
        for place, atom in enumerate(atoms):
            # Each class of "Groups A, B or E" gets a share of the characters.
            edges = (start + (stop - start) * n // len(atoms) for n in (place, place + 1))
            yield Token("class", class_name(atom), next(edges), next(edges))


def _standards(text: str, measured: list[Token]) -> Iterator[Token]:
    for match in _STANDARD.finditer(text):
        # Neither "REI 60" nor "MAX 900 mm" is one.
        if not any(
            t.start <= match.start() < t.stop or t.start < match.end() < t.stop for t in measured
        ):
            yield Token("standard", _plain(match[0]), *match.span())


def _references(text: str, sections: Container[str], measured: list[Token]) -> Iterator[Token]:
    for citation in _CITATION.finditer(text):
        if bare := citation["bare"]:
            number = bare.partition("(")[0].rstrip(".")
            known = len(number) > 2 and number in sections
            if not known and number.count(".") < 2 and not re.fullmatch(r"\d{3,}\.\d+", number):
                continue
        group = "bare" if bare else "numbers"
        for place, match in enumerate(_NUMBERS.finditer(text, *citation.span(group))):
            cued = not bare and not place
            if not cued and any(t.start <= match.start() < t.stop for t in measured):
                break
            start = citation.start() if cued else match.start()
            yield Token("reference", match[0].replace(".(", "("), start, match.end())


def _spelt_references(text: str, figures: list[Token]) -> Iterator[Token]:
    """Such as "subdivisions a and b", and "paragraph one"."""
    for match in _LETTERED.finditer(text):
        for place, letter in enumerate(re.finditer(r"\b[a-z]\b", match[0])):
            start, stop = (match.start() + edge for edge in letter.span())
            yield Token("reference", f"({letter[0]})", start if place else match.start(), stop)
    cues = {match.end(): match.start() for match in _CUED.finditer(text)}
    for token in figures:
        if token.start in cues and token.quantity and not token.is_measured:
            yield Token("reference", f"{token.quantity.magnitude:g}", cues[token.start], token.stop)


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold().replace("edition", "")))
