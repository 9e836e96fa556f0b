"""Split a predicate into its coordinated demands."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from clausecheck.extractors.rules.lexicon import (
    ANY_COMPARING,
    ANY_MEASURE,
    ANY_TRAILING,
    FORCE,
    JOINTS,
    PREPOSITIONS,
)
from clausecheck.extractors.rules.syntax.words import Words, positions


@dataclass(frozen=True, slots=True)
class Limb:
    """One coordinated part of a predicate; `optional` where "or" joins it to the one before."""

    span: range
    optional: bool = False


def find_limbs(
    words: Words, predicate: range, hidden: set[int], demanded: Collection[int]
) -> tuple[Limb, ...]:
    amounts = [a for a in words.amounts_in(predicate) if a.span.start in demanded]
    starts = {predicate.start}
    for first, second in pairwise(amounts):
        if not (first.end and second.end and second.span.start - first.span.stop <= 1):
            starts.add(
                joint_before(words, range(first.span.stop, second.span.start)) or predicate.start
            )
    visible = (i for i in predicate[1:] if i not in hidden and i + 1 not in hidden)
    starts.update(i for i in visible if _starts_other_demand(words, i, predicate))
    # A comma and the conjunction after it are one joint.
    starts -= {i for i in starts if i - 1 in starts and words.at(i - 1) in (",", ";")}
    return tuple(
        Limb(
            range(start, stop),
            start > predicate.start and words.says(range(start, start + 2), "or", "and/or"),
        )
        for start, stop in pairwise([*sorted(starts), predicate.stop])
    )


def joint_before(words: Words, between: range) -> int | None:
    """Where a new limb or statement starts, among the words before its quantity or verb."""
    closing = (range(i, i + trails(words, i)) for i in between)
    compared = positions((*closing, *words.find(ANY_COMPARING, between)))
    joints = [
        i
        for i in between
        if (words.at(i) in (",", ";", "–", "otherwise", "elsewhere") or words.coordinates(i))
        and i not in compared
    ]
    joints = joints or [i for i in between[:1] if words.at(i) == "("]
    semicolons = [i for i in joints if words.at(i) == ";"]
    marked = [i for i in joints if words.at(i) == "," and words.coordinates(i + 1)]
    opening = [i for i in joints if _opens_limb(words, i + 1, between.stop)]
    cased = [
        i
        for i in joints
        if words.coordinates(i)
        and words.starts(JOINTS["conditional"], i + 1 + (words.at(i + 1) == ","))
    ]
    chosen = semicolons[:1] or cased[-1:] or opening[:1] or marked[-1:] or joints[-1:]
    if not chosen:
        return None
    return chosen[0] - (words.at(chosen[0] - 1) == "," and chosen[0] > between.start)


def _opens_limb(words: Words, index: int, limit: int) -> bool:
    """Whether a verb, an attribute or a comparison comes next, rather than one more noun."""
    while index < limit and (
        words.at(index) in JOINTS["determiner"] or words.at(index) in ("clear", "not", "net")
    ):
        index += 1
    if index >= limit or words.starts(ANY_COMPARING, index):
        return True
    measure = words.starts(ANY_MEASURE, index) and words.at(index + 1) in ("of", "shall", "is")
    return bool(measure) or _opens_predicate(words, index)


def _opens_predicate(words: Words, index: int) -> bool:
    if index >= len(words.stems):
        return False
    if words.at(index) in ("be", "have") or words.starts(FORCE["modal"], index):
        return True
    return words.tag(index) in ("VB", "VBZ", "VBP") and not words.is_noun(index)


def _starts_other_demand(words: Words, index: int, predicate: range) -> bool:
    """A conjunction before a verb, a predicate adjective or an attribute with its own value."""
    is_joint = words.coordinates(index) or words.at(index) in (",", ";")
    if not is_joint or trails(words, index):
        return False
    following, measured = index + 1, bool(words.amounts_in(range(predicate.start, index)))
    if words.at(index) == "or" and "whichever" in words.stems[index : predicate.stop]:
        return True
    if words.at(index) == "or" and measured and _names_other_way(words, following):
        return True
    if _opens_predicate(words, following):
        # "Shall be designed and built to ..." is one verb group.
        return not words.tag(index - 1).startswith("V")
    if words.tag(following) in ("JJ", "VBN") and not words.starts(ANY_COMPARING, following):
        is_modifier = any(map(words.is_noun, _until_preposition(words, following)))
        return not is_modifier and (measured or words.tag(index - 1) not in ("JJ", "VBN"))
    ahead = words.amounts_in(range(following, following + 10))
    has_value = bool(ahead) and _opens_limb(words, following, ahead[0].span.start)
    return has_value and not measured and words.at(index - 1) not in ANY_MEASURE


def _names_other_way(words: Words, index: int) -> bool:
    """ "Or as the authority directs", "or in accordance with the standard"."""
    stops = {amount.span.stop for amount in words.amounts}
    if words.at(index) in ("a", "an") and not words.amounts_in(range(index, len(words.stems))):
        return index - 1 in stops or (index - 2 in stops and words.at(index - 2) in ANY_MEASURE)
    return words.at(index) in ("as", "such") or words.starts(FORCE["complying"], index) > 0


def trails(words: Words, index: int) -> int:
    """The length of a closing "or more" here. "Or more than" opens the next limit instead."""
    length = words.starts(ANY_TRAILING, index)
    return 0 if words.at(index + length) == "than" else length


def _until_preposition(words: Words, start: int) -> Iterator[int]:
    return takewhile(
        lambda i: words.at(i) not in PREPOSITIONS and not words.is_mark(i), range(start, start + 4)
    )
