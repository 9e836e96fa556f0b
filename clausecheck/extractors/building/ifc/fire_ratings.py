"""Fire ratings in minutes, from the notations of several countries."""

import re
import unicodedata

from clausecheck.extractors.building.ifc.words import find_words, word_lists, words_of

LONGEST_RATING = 360
SHORTEST_RATING = 10
MOST_BARE_HOURS = 4  # a bare "2" means hours: no product is rated for two minutes
_LONGEST_TEXT = 120

_NUMBER = r"(?<![\d.,/])(?:(?:\d[ -])?\d/\d|\d{1,3}(?:[.,]\d{1,3})?|[.,]\d{1,2})(?![\d/])"
_HOURS = r"(?:h|hrs?|hours?|std|stunden?|uur|heures?|horas?)"
_MINUTES = r"(?:m|mn|mins?|minut[a-z]{1,3})"
_IN_HOURS = re.compile(
    rf"({_NUMBER})[ -]{{0,3}}{_HOURS}(?![a-z])(?: ?([1-5][05])(?!\d) ?{_MINUTES}?)?"
)
_IN_MINUTES = re.compile(rf"({_NUMBER})[ -]{{0,3}}(?:{_MINUTES}(?![a-z])|['′])")
# European classes (REI 60, EI2 30-C), German (F90, T30), British (FD30S), Spanish and French.
_PERIODS = r"(?:15|20|30|45|60|90|120|180|240|360)"
_CLASSED = re.compile(
    rf"(?<![a-z])(?:r?ei(?: ?[12])??|rei-?[mw]|r?ew|re?|e|fd|frr?|frl|[ftgw]|[rcpe]f|sf|wbdbo)"
    rf"[ _-]{{0,2}}({_PERIODS})(?!\d|[.,]\d| ?mm)"
)
# Australian and New Zealand levels: adequacy / integrity / insulation.
_LEVEL = rf"(-{{1,2}}|0|{_PERIODS})"
_THREE_LEVELS = re.compile(rf"(?<![\d/]){_LEVEL} ?/ ?{_LEVEL} ?/ ?{_LEVEL}(?![\d/])")
_BEARING_ONLY = re.compile(rf"(?:r|sf)[ _-]{{0,2}}{_PERIODS}")


def parse_fire_rating(text: str, separating: bool = True) -> tuple[float, float] | None:
    """The least and greatest period that the text names; None for a placeholder.

    They differ where the criteria do: "-/60/30" holds back flames for 60 minutes but heat for 30.
    A `separating` element that only stands up for 90 minutes ("90/-/-", "R 90") holds back nothing.
    """
    if len(text) > _LONGEST_TEXT or find_words("rating_words", "denial", words_of(text)):
        return None
    text = _plain(text)
    periods = _named_periods(text) or _bare_period(text)
    if not periods or not SHORTEST_RATING <= min(periods) <= max(periods) <= LONGEST_RATING:
        return None
    return 0 if separating and _lacks_a_criterion(text) else min(periods), max(periods)


def _lacks_a_criterion(text: str) -> bool:
    """Adequacy may be absent, as for a wall that bears no load; integrity and insulation not."""
    if levels := _THREE_LEVELS.search(text):
        return not all(level.strip("-0") for level in levels.groups()[1:])
    return bool(_BEARING_ONLY.fullmatch(text))


def _plain(text: str) -> str:
    text = re.sub("(?=[¼½¾])", " ", text)
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(text.translate(str.maketrans("⁄–—−", "/---")).split())


def _named_periods(text: str) -> list[float]:
    if levels := _THREE_LEVELS.search(text):
        return [float(level) for level in levels.groups() if level.strip("-0")]
    periods = [60 * _number(h) + float(minutes or 0) for h, minutes in _IN_HOURS.findall(text)]
    text = _IN_HOURS.sub(" ", text)
    periods += map(_number, _IN_MINUTES.findall(text) + _CLASSED.findall(text))
    if periods:
        # "EI 30/60" and "60-90 min" name a second period without repeating its class or unit.
        pairs = re.findall(rf"(?<!\d)({_PERIODS}) ?[/-] ?({_PERIODS})(?!\d)", text)
        return periods + [float(period) for pair in pairs for period in pair]
    words = words_of(text)
    return [
        float(period)
        for period in word_lists("rating_words")
        if period.isdigit() and words in map(words_of, word_lists("rating_words")[period])
    ]


def _bare_period(text: str) -> list[float]:
    if not re.fullmatch(_NUMBER, text):
        return []
    number = _number(text)
    minutes = 60 * number if number <= MOST_BARE_HOURS else number
    return [minutes] if minutes % 5 == 0 else []


def _number(text: str) -> float:
    if fraction := re.fullmatch(r"(?:(\d)[ -])?(\d)/(\d)", text):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return whole + above / below if below else 0
    return float(text.replace(",", "."))
