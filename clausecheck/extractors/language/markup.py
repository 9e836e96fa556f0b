"""Read labelled code sentences in the markup that `training/labels/README.md` describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.extractors.language.tokens import words_of
from clausecheck.reading import read_text
from clausecheck.reasoning.measures import MEASURES

ELEMENTS = ("S", "A", "D", "CR", "QV", "QU", "Rel", "Ref", "LO", "SU")
ROLES = {"r": "require", "c": "condition", "x": "exception", "i": "info", "n": "none"}
COMPARATORS = (">=", "<=", ">", "<", "=")
CELL_SEPARATOR = "|"

_PENN = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"
).split()
_UNIT_SYMBOLS = "mm cm m m2 m3 ft ft2 % percent kN N kW kg Pa kPa lux lx °C °F W/m2K"
_UNIT_PLURALS = "inches feet metres meters millimetres millimeters degrees minutes hours pounds"
_USUAL_TAG = {
    word: tag
    for tag, words in {
        "DT": "the a an each every any all this these those no",
        "IN": "of in at on for with from by than if unless between within into per through except",
        "CC": "and or but nor and/or",
        "MD": "shall should must may can",
        "VB": "be exceed comply",
        "VBZ": "is has does",
        "VBP": "are",
        "RB": "not",
        "TO": "to",
        "WRB": "where when",
        "WDT": "which",
        "JJS": "least",
        "JJR": "less more greater fewer",
        "CD": "one two three four five six seven eight nine ten",
        "NN": f"width height depth length area inch foot {_UNIT_SYMBOLS}",
        "NNS": _UNIT_PLURALS,
        ",": ",",
        ".": ".",
        ":": ": ; - – —",
        "-LRB-": "(",
        "-RRB-": ")",
        "``": "“ ‘",
        "''": '” ’ "',
    }.items()
    for word in words.split()
}
_USUAL_ELEMENT = {
    word: element
    for element, words in {
        "D": "shall should must may",
        "LO": "and or but nor not no and/or",
        "QU": f"inch foot {_UNIT_SYMBOLS} {_UNIT_PLURALS}",
    }.items()
    for word in words.split()
}
_PIECE = re.compile(r"\[([^\[\]]+)\](\w*)|(\S+)")


@dataclass(frozen=True)
class LabelledLimit:
    """What one quantity means. Positions count the sentence's words; ends are exclusive."""

    anchor: int
    role: str
    comparator: str | None
    measure: str | None
    qualifiers: tuple[tuple[int, int], ...] = ()
    exemptions: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class LabelledSentence:
    """`pos` and `elements` are empty where only the limits were labelled."""

    source: str
    words: tuple[str, ...]
    pos: tuple[str, ...] = ()
    elements: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    previous: str = ""
    limits: tuple[LabelledLimit, ...] = ()


def read_markup(path: Path) -> list[LabelledSentence]:
    """Every sentence of the file; all faulty lines are named in one error."""
    sentences: list[LabelledSentence] = []
    faults: list[str] = []
    context = LabelledSentence(path.stem, ())
    parsed = False
    for number, line in enumerate(read_text(path).splitlines(), 1):
        sign, _, rest = line.strip().partition(" ")
        try:
            if not sign or sign == "#":
                continue
            if sign == "@":
                headings = tuple(part.strip() for part in rest.split(" > ") if part.strip())
                context = LabelledSentence(path.stem, (), headings=headings)
            elif sign == ">":
                context = replace(context, lead_in=rest.strip(), previous="")
            elif sign == "=":
                if parsed:
                    sentences[-1] = _with_limit(sentences[-1], rest)
            else:
                parsed = False
                sentences.append(_sentence(context, sign, rest, line))
                parsed = True
                if sign != "T":
                    context = replace(context, previous=" ".join(sentences[-1].words))
        except ValueError as fault:
            faults.append(f"line {number}: {fault}")
    if faults:
        raise InputError(path, "\n".join(faults))
    return sentences


def _sentence(context: LabelledSentence, sign: str, rest: str, line: str) -> LabelledSentence:
    if sign in ("~", "T"):
        return replace(context, words=tuple(words_of(rest)))
    words, pos, elements = zip(*_tagged_words(line), strict=True)
    return replace(context, words=words, pos=pos, elements=elements)


def _tagged_words(line: str) -> Iterator[tuple[str, str, str]]:
    for span, element, lone in _PIECE.findall(line):
        if span and element not in ELEMENTS:
            raise ValueError(f"[{span}]{element} needs one of {', '.join(ELEMENTS)}")
        for place, item in enumerate((span or lone).split()):
            word, tag = _word_and_tag(item)
            yield word, tag, ("I-" if place else "B-") + (element or _usual_element(word, tag))


def _word_and_tag(item: str) -> tuple[str, str]:
    word, _, tag = item.rpartition("/")
    if word and tag in _PENN:
        return word, tag
    if re.fullmatch(r"\d[\d.,:/]*(?<=\d)|[¼½¾]", item):
        return item, "CD"
    if usual := _USUAL_TAG.get(item) or _USUAL_TAG.get(item.lower()):
        return item, usual
    raise ValueError(f"{item!r} needs a Penn tag")


def _usual_element(word: str, tag: str) -> str:
    if tag == "CD":
        return "QV"
    if usual := _USUAL_ELEMENT.get(word) or _USUAL_ELEMENT.get(word.lower()):
        return usual
    if tag.startswith("NN"):
        raise ValueError(f"the noun {word!r} needs brackets and an element")
    return "SU"


def _with_limit(sentence: LabelledSentence, line: str) -> LabelledSentence:
    value, role, comparator, measure, spans = [p.strip() for p in (line + "||||").split("|")][:5]
    if role not in ROLES or comparator not in (*COMPARATORS, ""):
        raise ValueError(f"expected VALUE|ROLE|COMPARATOR|MEASURE|QUALIFIERS, not {line!r}")
    if measure not in MEASURES and measure not in ("", "o"):
        raise ValueError(f"{measure!r} is no measure")
    after = sentence.limits[-1].anchor + 1 if sentence.limits else _cell_start(sentence.words)
    phrases = [phrase.strip() for phrase in spans.split(";") if phrase.strip()]
    limit = LabelledLimit(
        anchor=_locate(value, sentence.words, after)[0],
        role=ROLES[role],
        comparator=comparator or None,
        measure=measure if measure in MEASURES else None,
        qualifiers=tuple(_locate(p, sentence.words) for p in phrases if p[0] != "!"),
        exemptions=tuple(_locate(p[1:], sentence.words) for p in phrases if p[0] == "!"),
    )
    return replace(sentence, limits=(*sentence.limits, limit))


def _cell_start(words: tuple[str, ...]) -> int:
    return max((i + 1 for i, word in enumerate(words) if word == CELL_SEPARATOR), default=0)


def _locate(phrase: str, words: tuple[str, ...], after: int = 0) -> tuple[int, int]:
    """The first run of words that spells the phrase; `first .. last` leaves out the middle."""
    first, gap, last = phrase.partition(" .. ")
    if gap:
        start, end = _locate(first, words, after)
        return start, _locate(last, words, end)[1]
    wanted = phrase.replace(" ", "").lower()
    for start in range(after, len(words)):
        spelt = ""
        for end in range(start, len(words)):
            spelt += words[end].lower()
            if spelt == wanted:
                return start, end + 1
            if not wanted.startswith(spelt):
                break
    raise ValueError(f"{phrase!r} is not in the sentence, or is out of order")
