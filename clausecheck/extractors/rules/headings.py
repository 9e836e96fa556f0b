"""The condition that a heading or a caption states. Most only name a topic, and state none."""

import re
from functools import lru_cache

from clausecheck.extractors.rules.lexicon import (
    ANY_BEARER,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    HEADINGS,
    KIND_WORDS,
    NO_PHRASES,
)
from clausecheck.extractors.rules.outline import fragment_asides
from clausecheck.extractors.rules.terms import TermReader, fragment_condition
from clausecheck.extractors.rules.words import Words, runs
from clausecheck.reasoning.clauses import Node, all_of, any_of

_LABEL = re.compile(
    r"(?i)^(?:chapter|section|part|article|division|table|diagram|volume|requirement)\s+[A-Z]?[\d.]+\w?\b[\s:.–—-]*"
)
_NAMES = HEADINGS["class"] | ANY_BEARER
_PLACING = (
    "for",
    "in",
    "within",
    "serving",
    "at",
    "on",
    "with",
    "without",
    "to",
    "between",
    "used",
)
_TOPICAL = HEADINGS["topic"] | ANY_MEASURE


@lru_cache(maxsize=8192)
def heading_condition(
    text: str, kind: str | None, measure: str | None, title: bool = False
) -> Node | None:
    """A code's `title` narrows only by a class of buildings, as in "Volume 1: Dwellings"."""
    parts = re.split(r"\s[-–—]\s|[:;—]", _LABEL.sub("", text))
    readers = [TermReader(Words.of(part.strip()), kind, measure) for part in parts]
    return all_of(_condition(r) for r in readers if not title or _names_class(r, r.words.whole))


def _condition(reader: TermReader) -> Node | None:
    words = reader.words
    asides = [
        aside for aside in fragment_asides(words) if words.phrase(aside.span) != "where required"
    ]
    breaks = [
        *(
            i
            for i in words.whole
            if words.at(i) in _PLACING and not words.starts(_TOPICAL, i - 1) > 1
        ),
        *(a.span.start for a in asides),
    ]
    start = min(breaks, default=len(words.stems))
    head, place = range(start), range(start, len(words.stems))
    subject = _subject(reader, head)
    if not place or (
        start > 0
        and not asides
        and _subject(reader, place[1:]) is None
        and not _names_host(reader, place)
    ):
        return subject
    exempting = next((a for a in asides if a.sense == "exempting"), None)
    if exempting and any(words.at(i) == "and" for i in exempting.body):
        # "Other than A and B" may or may not exempt B, unless B has its own "for".
        joint = next(
            (i for i in exempting.body if words.at(i) == "and" and words.at(i + 1) in _PLACING),
            None,
        )
        if joint is None:
            return all_of((subject, reader.term(place)))
        halves = [words.printed(half) for half in runs(place, {joint})]
        options = [heading_condition(half, reader.kind, reader.measure) for half in halves]
        return all_of((subject, None if None in options else any_of(options)))
    return all_of((subject, fragment_condition(reader, place, asides)))


def _names_host(reader: TermReader, span: range) -> bool:
    """ "Handrails for ramps"."""
    hosts = KIND_WORDS[reader.kind].hosts if reader.kind else ()
    return any(reader.words.has(KIND_WORDS[host].plain, span) for host in hosts)


def _subject(reader: TermReader, span: range) -> Node | None:
    """ "Width of spiral stairs" narrows by what follows "of"; a topical item makes a list topical."""
    words = reader.words
    of = next(
        (i for i in span[1:] if words.at(i) == "of" and words.starts(_NAMES, i - 1) < 3), None
    )
    if of is not None and _is_topical(reader, range(span.start, of)):
        return _subject(reader, range(of + 1, span.stop))
    joints = {i for i in span if words.at(i) in (",", "and", "or", "&", "/")}
    items = [item for run in runs(span, joints) if (item := words.trimmed(run))]
    nouns = KIND_WORDS[reader.kind].nouns if reader.kind else NO_PHRASES
    own = [item for item in items if words.has(nouns, item) and words.is_plural(item[-1])]
    classes = [item for item in items if _names_class(reader, item)]
    if not items or any(_is_topical(reader, item) for item in own or classes or items):
        return None
    return reader.phrase(span)


def _names_class(reader: TermReader, span: range) -> bool:
    words = reader.words
    return any(not reader.is_plain(found) for found in words.find(HEADINGS["class"], span))


def _is_topical(reader: TermReader, item: range) -> bool:
    """What narrows is a class of buildings, a subtype of the kind, or things of another name."""
    words, stop = reader.words, item.stop
    if reader.is_plain(item):
        return True
    if _names_class(reader, item):
        return False
    kind = KIND_WORDS[reader.kind] if reader.kind else None
    for noun in words.find(kind.plain, item) if kind else ():
        modifiers = range(item.start, noun.stop)
        return all(
            reader.is_plain(range(i, i + 1)) or words.at(i) in HEADINGS["harmless"]
            for i in modifiers
        )
    if (_TOPICAL | ANY_PLAIN_KIND).length_before(words.stems, stop) == len(item):
        return True
    if kind and kind.types.length_before(words.stems, stop):
        return False
    if (_TOPICAL | ANY_PLAIN_KIND).length_before(words.stems, stop):
        return not words.has(HEADINGS["rooms"], item)
    return not words.is_plural(stop - 1) and not words.has(HEADINGS["rooms"], item)
