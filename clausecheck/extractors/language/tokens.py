"""Split a sentence into tokens that remember where they stood."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?![Cc]annot\b)[A-Za-z]+(?=[ ,;])                            # most words, found first
    | (?:e\.g\.|i\.e\.|etc\.(?!$)|[Nn]o\.(?=\ ?\d)|(?:[A-Z]\.){2,})
    | [A-Za-z]{1,3}/\((?:[\w·.⋅²³]{1,8}\ ?){1,3}\)                 # W/(m2·K)
    | (?:k?Wh?|Btu|[lL]|m[23²³]?|k?N|kg|lbf?|cfm)(?:/[\w·²³]{1,6}(?:\.[A-Za-z]\b)?){1,3}
    | [Cc]an(?=not\b)
    | \d+(?:[.,:/·]\d+)*(?=(?:mm|cm|km|m[23²³]?|ft2?|in|k?N|k?W|kg|Pa|lux|min|dB)\b(?!-))
    | °[CF]\b
    | ['’]s\b
    | [^\W\d_]+\(s\)
    | \d+(?:\.\d+)*(?:\(\w{1,4}\))+                                # 7(4)
    | \w+(?:(?:[-‑]|(?<=\d)[.,:/·](?=\d)|(?<=[A-Z])\.(?=\d)|(?<=\band)/(?=or\b))\w+)*
    | \S
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenize(sentence: str) -> list[Token]:
    """Hyphenated words, section numbers, fractions and compound units stay whole."""
    return [Token(match.group(), *match.span()) for match in _TOKEN.finditer(sentence)]


def words_of(sentence: str) -> list[str]:
    return _TOKEN.findall(sentence)
