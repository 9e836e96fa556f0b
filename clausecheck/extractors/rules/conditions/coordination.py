"""Read "kitchens, bathrooms and stores" as any of the three, where that is certain."""

from dataclasses import replace
from itertools import pairwise

from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.lexicon import ANY_PLAIN_KIND, JOINTS, KIND_WORDS, PREPOSITIONS
from clausecheck.extractors.rules.syntax.words import Words, runs
from clausecheck.reasoning.language.clauses import Node, Term, any_of

_SIDE_BY_SIDE = ("stair", "ramp", "door", "window")
"""Kinds that share sentences, in which each gets a rule of its own."""


def items_of(words: Words, span: range) -> list[range]:
    joints = {index for index in span if words.at(index) in (",", "and", "or", "and/or", "&", "/")}
    return [item for part in runs(span, joints) if (item := words.trimmed(part))]


def term_of(words: Words, span: range) -> Term:
    return Term(words.printed(words.trimmed(span) or span))


def any_listed(plain: Plainness, span: range) -> Node | None:
    """None where an item names every element of the kind."""
    words, items = plain.words, items_of(plain.words, span)
    if len(items) < 2 or words.amounts_in(span) or words.says(span, "("):
        return None if plain.covers(span) else term_of(words, span)
    if _is_doubtful(plain, span, items):
        return term_of(words, span)
    if any(map(plain.names_all, items)) or _names_all_hosts(plain, items):
        return None
    if words.at(span.start) in ("with", "having", "containing") or words.says(span[1:], "of"):
        return term_of(words, span)
    if not all(_stands_alone(words, *pair) for pair in pairwise(items)):
        return _with_shared_head(words, items) or term_of(words, span)
    named = [item for item in items if not plain.covers(item)]
    kept = [item for item in named if not _is_other_kind(plain, item)] or named
    opener = f"{words.printed(span[:1])} " if words.at(span.start) in PREPOSITIONS else ""
    return any_of(Term(("" if i.start == span.start else opener) + words.printed(i)) for i in kept)


def _is_doubtful(plain: Plainness, span: range, items: list[range]) -> bool:
    """ "Floors or ceilings of corridors", or a plain noun after a comma that closes no list."""
    words, last = plain.words, items[-1]
    of = next((index for index in last if words.at(index) == "of"), last.stop)
    closed = any(map(words.coordinates, range(items[-2].stop, last.start)))
    stray = not closed and plain.names_all(last) and not plain.covers(span)
    return stray or may_share_modifier(plain, span) or not plain.covers(range(of, last.stop))


def may_share_modifier(plain: Plainness, span: range) -> bool:
    """In "external doors and windows", the windows may or may not be external too."""
    words, items = plain.words, items_of(plain.words, span)
    if (
        len(items) < 2
        or plain.covers(items[0][:-1])
        or not words.has(ANY_PLAIN_KIND, items[0][-1:])
    ):
        return False
    bare = [item for item in items[1:] if words.at(item.start) not in JOINTS["determiner"]]
    return any(map(plain.names_all, bare))


def _names_all_hosts(plain: Plainness, items: list[range]) -> bool:
    """ "Handrails on stairs and ramps"."""
    hosts = KIND_WORDS[plain.kind].hosts if plain.kind else ()
    views = [replace(plain, kind=host, measure=None) for host in hosts]
    return bool(views) and all(any(map(view.names_all, items)) for view in views)


def _is_other_kind(plain: Plainness, item: range) -> bool:
    words, kind = plain.words, plain.kind
    if (
        kind not in _SIDE_BY_SIDE
        or words.at(item.start) in PREPOSITIONS
        or words.has(KIND_WORDS[kind].nouns, item)
    ):
        return False
    return any(words.has(KIND_WORDS[other].plain, item) for other in _SIDE_BY_SIDE)


def _stands_alone(words: Words, item: range, following: range) -> bool:
    """The "kitchen" of "a kitchen or living room" does, but not the "dining" of "dining or ..."."""
    if words.is_plural(item[-1]) or words.at(following.start) in JOINTS["determiner"]:
        return True
    is_room = words.at(item[-1]) in KIND_WORDS["space"].nouns
    return len(following) == 1 or (is_room and words.at(following[-1]) == "room")


def _with_shared_head(words: Words, items: list[range]) -> Node | None:
    """ "Interior and exterior stairs" is "interior stairs" or "exterior stairs"."""
    *modifiers, last = items
    if len(last) < 2 or any(len(item) > 1 for item in modifiers):
        return None
    head = words.printed(last[1:])
    return any_of([*(Term(f"{words.printed(i)} {head}") for i in modifiers), term_of(words, last)])
