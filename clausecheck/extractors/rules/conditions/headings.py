"""The condition that a heading or a caption states. Most only name a topic, and state none."""

import re
from dataclasses import replace
from functools import lru_cache

from clausecheck.extractors.rules.conditions.coordination import (
    items_of,
    may_share_modifier,
    term_of,
)
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.terms import TermReader, either
from clausecheck.extractors.rules.lexicon import (
    ANY_BEARER,
    ANY_COMPARING,
    ANY_KIND,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    HEADINGS,
    KIND_WORDS,
    NO_PHRASES,
    plain_words,
)
from clausecheck.extractors.rules.syntax.asides import Aside, fragment_asides
from clausecheck.extractors.rules.syntax.words import Words, runs
from clausecheck.reasoning.language.clauses import Node, all_of

_LABEL = re.compile(
    r"(?i)^(?:chapter|section|part|article|division|table|diagram|volume|requirement)"
    r"\s+[A-Z]?[\d.]+\w?\b[\s:.–—-]*"
    r"|^(?-i:[A-H] (?=[A-Z]))(?!occupanc|group|class|type|use|zone)"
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
    "into",
    "between",
    "used",
)
_LEADING = ("stair", "ramp", "door", "corridor")
"""Kinds that lead somewhere: "Stairs to the roof" are not all stairs."""
_PLACE_ENDINGS = ("house", "room", "hall", "shop", "yard", "orium", "arium", "atory", "ery")
_TOPIC_ENDINGS = ("ion", "ing", "ment", "ty", "cy", "nce", "ness", "al", "ure", "age", "th", "ed")
"""An unknown singular is a place or a topic by its ending. With neither, a short one is a place."""
_SHORT_HEADING = 2
_NAMES = HEADINGS["class"] | ANY_BEARER
_TOPICS = HEADINGS["topic"] | ANY_MEASURE | ANY_PLAIN_KIND


@lru_cache(maxsize=8192)
def heading_condition(
    text: str, kind: str | None, measure: str | None, title: bool = False
) -> Node | None:
    """A code's `title` narrows only by a class of buildings, as in "Volume 1: Dwellings"."""
    parts = re.split(r"\s[-–—]\s|[:;—]", _LABEL.sub("", text))
    views = [Plainness(Words.of(part.strip()), kind, measure) for part in parts]
    read = (v for v in views if not title or _names_class(v, v.words.whole))
    return all_of(_condition(view) or _threshold(view.words) for view in read)


def _threshold(words: Words) -> Node | None:
    """ "Occupant load over 50" is a case, though its words are a topic's."""
    compared = (ANY_COMPARING.length_before(words.stems, a.span.start) for a in words.amounts)
    return term_of(words, words.whole) if any(compared) else None


def _condition(plain: Plainness) -> Node | None:
    """A heading is a subject, then perhaps a place: "Spiral stairs | in dwellings"."""
    words = plain.words
    asides = [a for a in fragment_asides(words) if words.phrase(a.span) != "where required"]
    places = [
        i for i in words.whole if words.at(i) in _PLACING and words.starts(_TOPICS, i - 1) < 2
    ]
    start = min([*places, *(aside.span.start for aside in asides)], default=len(words.stems))
    subject, place = _subject(plain, range(start)), words.whole[start:]
    topical = start > 0 and not asides and not _subject(plain, place[1:])
    leads = words.at(start) in ("to", "serving") and Plainness(words, plain.kind).names_all(
        range(start)
    )
    if leads and topical and plain.kind in _LEADING and not plain.covers(place):
        return term_of(words, words.whole)
    return subject if topical or not place else all_of((subject, _place(plain, place, asides)))


def _place(plain: Plainness, place: range, asides: list[Aside]) -> Node | None:
    words = plain.words
    joints = [
        i
        for aside in asides
        if aside.sense == "exempting"
        for i in aside.body
        if words.at(i) == "and"
    ]
    if not joints:
        return TermReader(plain).fragment(place)
    # "Other than A and B" may or may not exempt B, unless B has its own "for".
    halves = runs(place, {joint for joint in joints if words.at(joint + 1) in _PLACING})
    if len(halves) == 1:
        return term_of(words, place)
    return either([heading_condition(words.printed(h), plain.kind, plain.measure) for h in halves])


def _names_host(plain: Plainness, span: range) -> bool:
    """ "Handrails for ramps"."""
    hosts = KIND_WORDS[plain.kind].hosts if plain.kind else ()
    return any(plain.words.has(KIND_WORDS[host].plain, span) for host in hosts)


def _subject(plain: Plainness, span: range) -> Node | None:
    """ "Width of spiral stairs" narrows by what follows "of". A topical item makes a list so."""
    words = plain.words
    of = next(
        (i for i in span[1:] if words.at(i) == "of" and words.starts(_NAMES, i - 1) < 3), None
    )
    if of is not None and _is_topical(plain, range(span.start, of)):
        return _subject(plain, range(of + 1, span.stop))
    items = items_of(words, span)
    nouns = KIND_WORDS[plain.kind].nouns if plain.kind else NO_PHRASES
    own = [item for item in items if words.has(nouns, item) and words.is_plural(item[-1])]
    hosts = [item for item in items if _names_host(plain, item)]
    if len(hosts) == 1 and not own:
        # "Ramps", above a rule on landings.
        return term_of(words, hosts[0])
    judged = own or [item for item in items if _names_class(plain, item)] or items
    if not may_share_modifier(plain, span) and any(_is_topical(plain, item) for item in judged):
        return None
    return TermReader(plain).phrase(span)


def _names_class(plain: Plainness, span: range) -> bool:
    return any(not plain.covers(found) for found in plain.words.find(HEADINGS["class"], span))


def _is_topical(plain: Plainness, item: range) -> bool:
    """What narrows is a class of buildings, a subtype of any kind, or things of another name."""
    words, kind = plain.words, KIND_WORDS[plain.kind] if plain.kind else None
    if plain.covers(item) or _names_class(plain, item):
        return plain.covers(item)
    if words.has(HEADINGS["marking"], item):
        return False
    own = words.find(kind.plain, item) if kind else []
    other = ANY_PLAIN_KIND.length_before(words.stems, item.stop)
    if own or 0 < other < len(item):
        noun = own[0] if own else item[-other:]
        modifiers = replace(plain, also=HEADINGS["harmless"], excused=set(noun))
        return modifiers.covers(range(item.start, noun.stop))
    topic = _TOPICS.length_before(words.stems, item.stop)
    if topic == len(item):
        return True
    if words.has(HEADINGS["rooms"], item) or (
        kind and kind.types.length_before(words.stems, item.stop)
    ):
        return False
    is_thing = words.is_plural(item[-1]) or words.at(item[-1]).endswith(_PLACE_ENDINGS)
    return topic > 0 or not (is_thing or _is_unknown_name(words))


def _is_unknown_name(words: Words) -> bool:
    """ "Kiosk", as opposed to "Ventilation" or "Sill"."""
    last = words.stems[-1]
    is_word = len(last) > 2 and all(word.isalpha() for word in words.stems)
    is_known = words.has(_TOPICS) or last in ANY_KIND | plain_words(None)
    is_short = len(words.stems) <= _SHORT_HEADING
    return is_short and is_word and not is_known and not last.endswith(_TOPIC_ENDINGS)
