"""Sentences by which one code deletes, or only adds to, the sections of another."""

import re

from clausecheck.extractors.document.provisions import Document

_NUMBER = r"[A-Z]{0,2}\d+(?:[.-]\d+)*"
_PART = "(?:sub)?(?:section|paragraph|clause|article|table)s?"
_NAMED = rf"{_PART} {_NUMBER}(?:,? (?:and )?{_NUMBER})*"
_WHOLLY = r"(?: in (?:its|their) entirety| without (?:substitution|replacement))*"
_GONE = "deleted|repealed|revoked|omitted|not adopted|struck|stricken"
_DELETES_NAMED = re.compile(
    rf"(?:(?:delete|omit|repeal|strike) (?P<after>{_NAMED})"
    rf"|(?P<before>{_NAMED})(?: of the [\w ]{{1,60}}?)? (?:is|are|shall be)(?: hereby)? "
    rf"(?:{_GONE})){_WHOLLY}\.?",
    re.IGNORECASE,
)
_DELETES_ITSELF = re.compile(
    rf"[(\[]?(?:(?:this \w+ )?(?:is )?(?:{_GONE}|reserved)|delete(?: this \w+)?)"
    rf"{_WHOLLY}\.?[)\]]?\.?",
    re.IGNORECASE,
)
_ADDS = re.compile(
    r"\b(?:^(?:add|insert)|amended (?:by (?:adding|inserting|the addition)|to add))\b",
    re.IGNORECASE,
)


def deleted_sections(document: Document) -> tuple[str, ...]:
    """Only plain deletions of whole sections count; any other leaves the old text standing."""
    found: list[str] = []
    texts = {(p.section, p.text): None for p in document.provisions}
    texts |= {(h.number, h.text): None for p in document.provisions for h in p.headings}
    for section, text in texts:
        if named := _DELETES_NAMED.fullmatch(text):
            found += _sections(named["after"] or named["before"])
        elif section and _DELETES_ITSELF.fullmatch(text):
            found.append(section)
    return tuple(dict.fromkeys(found))


def extended_sections(document: Document) -> tuple[str, ...]:
    """Sections that the document adds words to, leaving the rest of them in force."""
    found: list[str] = []
    for provision in document.provisions:
        if _ADDS.search(provision.text):
            named = re.search(_NAMED, provision.text, re.IGNORECASE)
            found += [provision.section, *(_sections(named[0]) if named else ())]
    return tuple(dict.fromkeys(filter(None, found)))


def _sections(named: str) -> list[str]:
    prefix = "Table " if named.lower().startswith("table") else ""
    return [prefix + number for number in re.findall(_NUMBER, named)]
