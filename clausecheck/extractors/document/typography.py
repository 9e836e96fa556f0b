"""Raised and lowered text, fractions, ligatures and odd spaces, as plain words.

Readers wrap raised and lowered text with `raised` and `lowered`. `set_plain` resolves fractions and
powers, and leaves only footnote marks wrapped, for `take_marks`.
"""

import re
import unicodedata

RAISE, END_RAISE, LOWER, END_LOWER = "\x02\x03\x0e\x0f"
SOFT_HYPHEN = "\xad"
LOST_GLYPH = "\ufffd"

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN_DIGITS = str.maketrans(_SUPERSCRIPTS + "₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_RAISED_DIGITS = str.maketrans("0123456789-–−", _SUPERSCRIPTS + "⁻⁻⁻")
SYMBOL_AREA = 0xF000
_SYMBOL_FONT = {sign: sign for sign in " !#%&()+,./0123456789:;<=>?[]°±"} | dict(
    zip("-×£³´¢²¸¹»¤ÖåabdflmpqrDFSW", "–·≤≥×′″÷≠≈/√∑αβδφλμπθρΔΦΣΩ", strict=True)
)
_LETTERS = str.maketrans(
    {chr(code): LOST_GLYPH for code in range(SYMBOL_AREA, SYMBOL_AREA + 256)}
    | {letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆ"}
    | {glyph: " " + unicodedata.normalize("NFKC", glyph) for glyph in "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {"\uf001": "fi", "\uf002": "fl"}
    | dict.fromkeys("\u2010\u2011", "-")
    # Word processors leave the Symbol and Wingdings fonts in the private use area.
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf06e\uf0fc\uf076", "•")
    | {chr(SYMBOL_AREA + ord(code)): sign for code, sign in _SYMBOL_FONT.items()}
)
_FRACTIONS = (
    re.compile(r"\x02(\d{1,2})\x03 ?\x02?[/⁄∕]\x03? ?\x0e?(\d{1,2})(?!\d)\x0f?"),
    re.compile(r"\x02(\d{1,2})[/⁄∕]\x03 ?\x0e?(\d{1,2})(?!\d)\x0f?"),
    re.compile(r"\x02(\d{1,2})\x03 ?\x0e[/⁄∕]?(\d{1,2})\x0f"),
    re.compile(r"\x02(\d{1,2})[/⁄∕](\d{1,2})\x03"),
)
_DENOMINATOR_FIRST = re.compile(r"\x0e(\d{1,2})\x0f ?\x02(\d{1,2})\x03")
_UNIT = r"(?<![A-Za-z])(?:[mcdk]?m|ft|in|yd)\.?"
_POWER = re.compile(rf"({_UNIT}|/s)\x02([23])(?:\x03|[ ,]*(\(.*?)\x03)")
_INVERSE = re.compile(r"(?<=[A-Za-z0-9])\x02([-–−]\d)\x03")
_EXPONENT = re.compile(r"\x02(\d\.\d+|(?<=[x×] 10\x02)\d)\x03")
_DEGREE = re.compile(r"(?<=\d)\x02[oº°]\x03|(?<=\d) ?\x02[o0]\x03(?=[CF]\b)")
_NO_MARK = re.compile(r"\x02(st|nd|rd|th|[^\w*†‡§#+]*|TM|[^\x03]*[A-Za-z]{3}[^\x03]*)\x03")
_MARK = re.compile(r" ?\x02([^\x03]*)\x03")
_ONE_MARK = re.compile(r"\w+|([*†‡§#+])\1*")
_RAISED_POINT = re.compile(r"(?<=\d)[·⋅∙•](?=\d)")
_FLAT_FRACTION = re.compile(
    r"(?<![\d./])(\d{2,4})/(2|4|8|16)(?=[ -]?(?:inch|in\b|feet|foot|hour|[\"″]))"
)
# Typewritten codes put what would be raised in braces: "ft{2}", "Tread{a,b}".
_BRACED = re.compile(r"\{(\w{1,2}(?:, ?\w{1,2})*)\}")
_WRAPPERS = re.compile("[\x02\x03\x0e\x0f]")


def raised(text: str) -> str:
    return f"{RAISE}{text}{END_RAISE}"


def lowered(text: str) -> str:
    return f"{LOWER}{text}{END_LOWER}"


def set_plain(text: str) -> str:
    """The text with single spaces, "1 1/2" for a fraction and "m²" for a power."""
    if "{" in text:
        text = _BRACED.sub(lambda m: raised(m[1]), text)
    if not text.isascii():
        text = text.translate(_LETTERS)
        text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda m: raised(m[0].translate(_PLAIN_DIGITS)), text)
        text = re.sub("[₀-₉]+", lambda m: lowered(m[0].translate(_PLAIN_DIGITS)), text)
        text = text.replace("⁻" + RAISE, RAISE + "-").replace("⁄", "/")
    if RAISE in text or LOWER in text:
        text = _resolve_scripts(text)
    if not text.isascii():
        text = _RAISED_POINT.sub(".", text)
    if "/" in text:
        text = _FLAT_FRACTION.sub(_mixed_number, text)
    return " ".join(text.split()).replace("( ", "(")


def _mixed_number(match: re.Match[str]) -> str:
    """Copying flattens 7¾ to "73/4"; nobody writes inches as an improper fraction."""
    digits, denominator = match[1], int(match[2])
    for length in (len(digits), 2, 1):
        numerator = digits[-length:]
        if int(numerator) < denominator and int(numerator) % 2 and numerator[0] != "0":
            return f"{digits[:-length]} {numerator}/{denominator}".lstrip()
    return match[0]


def _resolve_scripts(text: str) -> str:
    text = text.replace(END_RAISE + RAISE, "").replace(END_LOWER + LOWER, "")
    text = text.replace(f"{END_RAISE} {RAISE}", " ")
    for fraction in _FRACTIONS:
        text = fraction.sub(lambda m: f" {m[1]}/{m[2]}" if int(m[1]) < int(m[2]) else m[0], text)
    text = _DENOMINATOR_FIRST.sub(r" \2/\1", text)
    text = _POWER.sub(
        lambda m: m[1] + m[2].translate(_RAISED_DIGITS) + (raised(m[3]) if m[3] else ""), text
    )
    text = _INVERSE.sub(lambda m: m[1].translate(_RAISED_DIGITS), text)
    text = _EXPONENT.sub(r"^\1", text)
    text = _NO_MARK.sub(r"\1", _DEGREE.sub("°", text))
    return text.replace(LOWER, "").replace(END_LOWER, "")


def take_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its footnote marks, and the marks: "1, 2" and "(1)(2)" are two each."""
    if RAISE not in text and END_RAISE not in text:
        return text, ()
    marks = tuple(mark[0] for run in _MARK.findall(text) for mark in _ONE_MARK.finditer(run))
    # A mark between two numbers must not fuse them.
    bare = _MARK.sub(lambda m: " " * text[m.end() : m.end() + 1].isalnum(), text)
    return _WRAPPERS.sub("", bare).strip(), marks


def leading_mark(text: str) -> tuple[str, str] | None:
    """The raised mark that opens a footnote, and the rest."""
    match = _MARK.match(text)
    return (match[1].strip("()[]. "), text[match.end() :].strip()) if match else None
