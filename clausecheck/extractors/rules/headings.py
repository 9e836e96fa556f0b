"""The condition that a heading or a caption states. Most only name a topic, and state none."""

import re
from functools import lru_cache

from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    HEADINGS,
    KIND_WORDS,
    plain_words,
)
from clausecheck.extractors.rules.outline import fragment_asides
from clausecheck.extractors.rules.terms import TermReader, fragment_condition
from clausecheck.extractors.rules.words import Words, runs
from clausecheck.reasoning.clauses import Node, all_of, any_of

_LABEL = re.compile(
    r"(?i)^(?:chapter|section|part|article|division|table|diagram|volume|requirement)\s+[A-Z]?[\d.]+\w?\b[\s:.–—-]*"
)
_ABSTRACT_ENDINGS = (
    "tion",
    "sion",
    "ity",
    "ance",
    "ence",
    "ment",
    "ness",
    "ing",
    "ics",
    "al",
    "ive",
)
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
    """ "Width of spiral stairs" narrows by what follows "of"; one topical item makes a list topical."""
    words = reader.words
    of = next(
        (
            i
            for i in span
            if words.at(i) == "of" and words.at(i - 1) not in ("mean", "change", "block")
        ),
        None,
    )
    if of is not None and _is_topical(reader, range(span.start, of)):
        return _subject(reader, range(of + 1, span.stop))
    joints = {i for i in span if words.at(i) in (",", "and", "or", "&", "/")}
    items = [item for run in runs(span, joints) if (item := words.trimmed(run))]
    own = [item for item in items if reader.kind and words.has(KIND_WORDS[reader.kind].nouns, item)]
    shares_head = len(items) > 1 and not words.is_plural(items[0][-1]) and len(items[-1]) > 1
    judged = items[-1:] if shares_head and own == items[-1:] else own or items
    if not items or any(_is_topical(reader, item) for item in judged):
        return None
    return reader.phrase(span)


def _names_class(reader: TermReader, span: range) -> bool:
    words = reader.words
    return any(not reader.is_plain(found) for found in words.find(HEADINGS["class"], span))


def _is_topical(reader: TermReader, item: range) -> bool:
    words = reader.words
    if reader.is_plain(item):
        return True
    if _names_class(reader, item):
        return False
    last = item[-1]
    if reader.kind and KIND_WORDS[reader.kind].plain.length_before(words.stems, last + 1):
        return all(
            reader.is_plain(range(i, i + 1)) or words.at(i) in HEADINGS["harmless"] for i in item
        )
    if any(len(found) == len(item) for found in words.find(_TOPICAL | ANY_PLAIN_KIND, item)):
        return True
    if reader.kind and KIND_WORDS[reader.kind].types.length_before(words.stems, last + 1):
        return False
    abstract = words.at(last).endswith(_ABSTRACT_ENDINGS) and not words.is_plural(last)
    known = (_TOPICAL | ANY_PLAIN_KIND).length_before(words.stems, last + 1) or words.at(
        last
    ) in plain_words(None)
    subtype = reader.kind and any(
        not reader.is_plain(range(item.start, noun.stop))
        for noun in words.find(KIND_WORDS[reader.kind].plain, item)
    )
    return bool(abstract or known) and not subtype
