"""What kind of thing a cell holds."""

import re
from functools import lru_cache

_QUANTITY = re.compile(
    r"(?:(?:[<>≤≥±+-]|(?i:min|max)(?:imum|\.)?|(?i:not? (?:less|more) than|at least)|R?EI?) ?)?"
    r"\.?\d(?!\d*(?:st|nd|rd|th)\b)(?!\d?[a-z]?[.)] [A-Za-z]{2})"
)
STAND_IN = (
    r"(?:[-–—]+|\.\.|N[/.]?[APLR]\.?|UL|n/a|(?i:none|nil|unlimited|no (?:limit|requirement)s?"
    r"|not? (?:permitted|allowed|applicable|limited|required|restricted|minimum|maximum)))"
)
_STAND_IN = re.compile(rf"{STAND_IN}(?:[a-z*]| ?[\x02(].{{1,8}})?|(?:[A-Z]{{1,3}} )?[Ss]ee .*\d.*")
_BAND = re.compile(
    r"(?i:(?:over|above|under|below|up to|(?:not? )?(?:more|less|fewer|greater) than) |[<>≤≥] ?)\d"
    r"|\d[\d,. ]*[a-z]{0,2} ?(?:[-–]|to) ?\d(?!/)|\d.* (?:or|and) (?:more|less|fewer|over|above)"
)


def is_value(text: str) -> bool:
    """Whether a cell reads as a quantity."""
    return bool(_QUANTITY.match(text))


def is_stand_in(text: str) -> bool:
    """Whether it stands where a quantity could: a dash, "No limit", "See Section 4"."""
    return bool(_STAND_IN.fullmatch(text))


def ends_in_stand_in(text: str) -> bool:
    return bool(re.search(rf"(?:^| ){STAND_IN}[a-z*]?$", text[-30:]))


def is_band(text: str) -> bool:
    """Whether it is a range such as "1 to 500" or "over 20 m"."""
    return bool(_BAND.match(text))


def is_entry(text: str) -> bool:
    """Whether it could fill a column of quantities."""
    return is_value(text) or is_stand_in(text)


@lru_cache(4096)
def unlikeness(one: str, other: str) -> float:
    """From 0 for two cells that could well share a column, to 1 for a number beside words."""
    if one == other:
        return 0
    if not one or not other:
        return 0.5
    if is_stand_in(one) or is_stand_in(other):
        return 0.25 if is_entry(one) and is_entry(other) else 0.75
    if (is_value(one) or is_band(one)) != (is_value(other) or is_band(other)):
        return 1
    if _shape(one) == _shape(other):
        return 0.1
    return 0.25 if _shape(one).replace("0", "") == _shape(other).replace("0", "") else 0.45


@lru_cache(4096)
def _shape(text: str) -> str:
    if is_value(text):
        return re.sub(r"\d", "0", re.sub(r"(?<=\d)[ ,.](?=\d)", "", text))
    return "code" if all(len(word) < 4 for word in re.findall(r"[A-Za-z]+", text)) else "words"
