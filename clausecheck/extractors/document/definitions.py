"""Recognise definitions."""

import re
from collections.abc import Sequence

from clausecheck.extractors.document.headings import reads_as_title
from clausecheck.extractors.document.provisions import Heading
from clausecheck.extractors.document.sentences import sentence_spans

LONGEST_TERM = 6  # words
_HEADING = re.compile(
    r"(?:general |standard )?(?:definitions?|defined terms|key terms|glossary|terminology)"
    r"(?: of terms| and abbreviations)?|terms and definitions|interpretation",
    re.IGNORECASE,
)
_SCOPE = (
    r"(?:(?:In|For the purposes? of|As used in) th[^,]{1,60}, )?(?:[Tt]he (?:term|word)s? |An? )?"
)
_TERM = r"[\"“‘']?(?P<term>[\w/()'’—-]+(?: [\w/()'’—-]+){0,6}?),?[\"”’']?(?:, [^,]{3,80},|,)? "
_MEANS = re.compile(
    rf"{_SCOPE}{_TERM}(?:means(?! (?:of|for|to|that|shall|must|should|is|are|by)\b)"
    r"|shall mean|has the (?:same )?meaning)\b"
)
_INCLUDES = re.compile(rf"{_TERM}(?:includes|refers to|is defined as)\b")
_NAMED = re.compile(r"(?P<term>[A-Za-z][\w ,/()'’-]{1,60}?)(?:[:—] ?| [-–] )(?=\S)")
_NO_TERM = re.compile(r"(?i)\b(?:this|that|it|which|such|other|any|by|the|no|suitable|approved)$")
_OBLIGATION = re.compile(
    r"\b(?:shall|must|should)\b(?! mean| have the meaning| be (?:taken|deemed))"
)


def is_glossary(headings: Sequence[Heading]) -> bool:
    return any(_HEADING.fullmatch(heading.text) for heading in headings)


def states_requirement(text: str) -> bool:
    """Such a paragraph is left as text, so that no requirement hides in a glossary."""
    return bool(_OBLIGATION.search(text))


def is_term(text: str) -> bool:
    return text.count(" ") < LONGEST_TERM and reads_as_title(text)


def defined_term(text: str, emphasis: int, headings: Sequence[Heading]) -> str:
    """The term that a paragraph defines, if it names one or stands under one as its heading."""
    means = _MEANS.match(text)
    if means and not _NO_TERM.search(means["term"]):
        return means["term"]
    if not is_glossary(headings):
        return ""
    if 0 < emphasis < len(text):
        return text[:emphasis].strip(" .:,—–-*")
    if included := _INCLUDES.match(text):
        return included["term"]
    first = text[: sentence_spans(text)[0][1]]
    if first != text and is_term(first):
        return first.rstrip(".")
    under = headings[-1].text
    if is_term(under) and not is_glossary(headings[-1:]) and not headings[-1].number:
        return under
    named = _NAMED.match(text)
    return named["term"] if named and is_term(named["term"]) and named["term"][:4] != "For " else ""
