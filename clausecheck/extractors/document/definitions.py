"""Recognise definitions."""

import re
from collections.abc import Sequence

from clausecheck.extractors.document.provisions import Heading

_HEADING = re.compile(
    r"(?:general |standard )?(?:definitions?|defined terms|key terms|glossary|terminology)"
    r"(?: of terms| and abbreviations)?|terms and definitions|interpretation",
    re.IGNORECASE,
)
_MEANS = re.compile(
    r"[\"“‘']?(?P<term>[\w/()-]+(?: [\w/()-]+){0,5}?)[\"”’']?,? "
    r"(?:means(?! (?:of|for|to|that|shall|must|should|is|are|by)\b)"
    r"|shall mean|has the (?:same )?meaning)\b"
)
_CAPITALS = re.compile(r"(?P<term>[A-Z][A-Z ,/()-]{2,60})\. [A-Z]")
_OBLIGATION = re.compile(
    r"\b(?:shall|must|should)\b(?! mean| have the meaning| be (?:taken|deemed))"
)


def defined_term(text: str, emphasis: int, headings: Sequence[Heading]) -> str | None:
    """The term that a paragraph defines ("" if unmarked), or None if it is no definition.

    A paragraph that says "shall" is left as text, so that no requirement hides in a glossary.
    """
    if _OBLIGATION.search(text):
        return None
    means = _MEANS.match(text)
    if not any(_HEADING.fullmatch(heading.text) for heading in headings):
        is_marked = emphasis > 0 or text[0] in "\"“‘'" or text[0].islower()
        return means["term"] if means and is_marked else None
    named = means or _CAPITALS.match(text)
    if named:
        return named["term"]
    return text[:emphasis].strip(" .:—–-") if 0 < emphasis < len(text) else ""
