"""Find the subordinate stretches of a sentence: conditions, exemptions and remarks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from clausecheck.extractors.rules.lexicon import (
    ASIDE_OPENERS,
    FORCE,
    HEADINGS,
    JOINTS,
    PLAIN,
    PREPOSITIONS,
)
from clausecheck.extractors.rules.syntax.limbs import joint_before
from clausecheck.extractors.rules.syntax.verbs import BREAKS, main_verb, starts_subject
from clausecheck.extractors.rules.syntax.words import Words

Sense: TypeAlias = Literal["conditional", "exempting", "measuring", "remarking"]
_SENSES: tuple[Sense, ...] = ("conditional", "exempting", "measuring", "remarking")


@dataclass(frozen=True, slots=True)
class Aside:
    """A subordinate stretch. `body` is what follows its opening words."""

    sense: Sense
    span: range
    body: range


def find_asides(
    words: Words, span: range, verb: int | None, demanded: Collection[int]
) -> Iterator[Aside]:
    """`demanded` are the anchors of the limits to be met, before which an aside must end."""
    index = span.start
    while index < span.stop:
        rest = range(index, span.stop)
        if words.at(index - 1) == "(" and words.at(index) in PLAIN["citing"]:
            citation = range(index, _closing_bracket(words, rest))
            yield Aside("remarking", citation, citation)
            index = citation.stop
            continue
        length = words.starts(ASIDE_OPENERS, index)
        sense = next((s for s in _SENSES if words.phrase(rest[:length]) in JOINTS[s]), None)
        if sense is None or _is_predicate(words, index, sense) or _opens_relief(words, index, verb):
            index += 1
            continue
        stop = _aside_end(words, rest, length, sense, verb, demanded)
        if stop is not None:
            yield Aside(sense, range(index, stop), range(index + length, stop))
        index = max(stop or 0, index + length)


def fragment_asides(words: Words) -> tuple[Aside, ...]:
    """The asides of a text with no main verb, such as a heading."""
    return tuple(find_asides(words, words.whole, -1, ()))


def _opens_relief(words: Words, index: int, verb: int | None) -> bool:
    """ "..., except that a store may be smaller" is a statement of its own."""
    if verb is None or index <= verb or words.at(index + 1) in JOINTS["conditional"]:
        return False
    rest = range(index, len(words.stems))
    if words.phrase(rest[:2]) == "provided that":
        return words.says(rest, "may", "need") and words.has(FORCE["obliging"], range(index))
    if words.at(index + 1) in PREPOSITIONS:
        # The modal of "except in flats, where 1 m will do" belongs to the aside.
        rest = range(index, next((i for i in rest if words.at(i) == "where"), rest.stop))
    return words.at(index) == "except" and words.has(FORCE["modal"], rest)


def _is_predicate(words: Words, index: int, sense: Sense) -> bool:
    """ "Shall be measured" and "shall be in accordance with" are what the sentence says."""
    return sense in ("measuring", "remarking") and words.at(index - 1) in ("be", "is", "are", "or")


def _aside_end(
    words: Words,
    rest: range,
    opener: int,
    sense: Sense,
    verb: int | None,
    demanded: Collection[int],
) -> int | None:
    """None where it cannot be told, so that the words stay in the sentence and become a term."""
    start, stop = rest.start + opener, _closing_bracket(words, rest)
    if sense in ("measuring", "remarking"):
        stop = next((i for i in range(start, stop) if _ends_remark(words, i)), stop)
    if _opens_statement(words, rest.start) and (verb is None or verb < rest.start):
        verb = main_verb(words, rest)
    if verb is not None and rest.start < verb < stop:
        return _end_before_verb(words, rest.start, range(start, verb))
    stop = next((i for i in range(start, stop) if words.at(i) in (";", ":", "—")), stop)
    resumed = next(
        (i for i in range(start, stop) if i in demanded or _is_main_modal(words, i)), None
    )
    if resumed is None:
        return stop
    if (joint := joint_before(words, range(start, resumed))) is not None:
        return joint
    follows_limit = any(anchor < rest.start for anchor in demanded)
    if sense == "conditional" or (sense == "exempting" and follows_limit):
        return stop
    if sense == "exempting":
        return None
    if sense == "remarking":
        return start
    # "A length measured along the route of at least 1 m" resumes at its last "of".
    return next((i for i in range(resumed, start, -1) if words.at(i) == "of"), start)


def _opens_statement(words: Words, index: int) -> bool:
    coordinated = words.at(index - 1) in ("and", "but") and words.at(index - 2) in (",", ";")
    return coordinated or words.at(index - 1) in (";", ":")


def _ends_remark(words: Words, index: int) -> bool:
    """At a condition, at a class of buildings, or at a comma that is not a list's."""
    if words.starts(JOINTS["conditional"] | JOINTS["exempting"], index):
        return not words.starts(JOINTS["measuring"], index)
    if words.at(index) in ("in", "within", "for") and words.is_noun(index - 1):
        return words.has(HEADINGS["class"], range(index + 1, index + 3))
    return words.at(index) == "," and not words.says(range(index + 1, index + 4), "and", "or")


def _is_main_modal(words: Words, index: int) -> bool:
    return words.at(index) in ("shall", "should", "must")


def _closing_bracket(words: Words, rest: range) -> int:
    depth = 0
    for index in rest:
        depth += (words.at(index) == "(") - (words.at(index) == ")")
        if depth < 0:
            return index
    return rest.stop


def _end_before_verb(words: Words, start: int, body: range) -> int:
    """The end of an aside that comes before the main verb."""
    breaks = [i for i in body if words.at(i) in BREAKS]
    if start > 0 and words.is_noun(start - 1):
        return breaks[-1] if breaks and words.is_imperative(body.stop) else body.stop
    for index in breaks:
        following = words.at(index + 1)
        resumes = following in JOINTS["determiner"] or following in JOINTS["anaphor"]
        in_list = any(words.at(i) in ("and", "or") for i in range(index, breaks[-1]))
        if resumes and not in_list:
            return index
    inner = [i for i in breaks if i + 1 < body.stop]
    medial = start > 0 and words.at(start - 1) == "," and words.at(0) not in PREPOSITIONS
    if breaks and (medial or not inner or words.is_imperative(body.stop)):
        return breaks[-1]
    if inner:
        return next((i for i in inner if _has_verb(words, range(body.start, i))), inner[0])
    subjects = [i for i in body[1:] if starts_subject(words, i)]
    return subjects[-1] if subjects else body.stop


def _has_verb(words: Words, span: range) -> bool:
    return any(words.is_finite(i) or words.tag(i) == "VBN" for i in span)
