"""The shallow structure of a sentence: its statements, their limbs, and the asides among them.

[Where a door serves a shop,] the door | shall be 900 mm wide | and 2 m high [, measured ...]
 aside                        subject    limb                   limb           aside
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal, TypeAlias

from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    COMPARING,
    FORCE,
    JOINTS,
    PLAIN,
    PREPOSITIONS,
    TRAILING,
    union,
)
from clausecheck.extractors.rules.words import Words

Sense: TypeAlias = Literal["conditional", "exempting", "measuring", "remarking"]
_SENSES: tuple[Sense, ...] = ("conditional", "exempting", "measuring", "remarking")
_OPENERS = union(JOINTS[sense] for sense in _SENSES)
_COMPARING, _TRAILING = union(COMPARING.values()), union(TRAILING.values())
_CLAUSE_OPENERS = ("where", "when", "if", "unless", "that", "which", "who", "wherever", "whose")
_LONGEST_LIST_ITEM = 4
_BREAKS = (",", ";", ":", "then")


@dataclass(frozen=True, slots=True)
class Aside:
    """A subordinate stretch. `body` is what follows its opening words."""

    sense: Sense
    span: range
    body: range


@dataclass(frozen=True, slots=True)
class Limb:
    """One coordinated part of a predicate; `optional` where "or" joins it to the one before."""

    span: range
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """`front` is what stands before the subject. A fragment has no `verb`."""

    span: range
    front: range
    subject: range
    verb: int | None
    limbs: tuple[Limb, ...]
    optional: bool = False

    @property
    def predicate(self) -> range:
        return range(self.limbs[0].span.start, self.span.stop)


@dataclass(frozen=True, slots=True)
class Outline:
    statements: tuple[Statement, ...]
    asides: tuple[Aside, ...]

    def statement_at(self, index: int) -> Statement:
        return next((s for s in self.statements if index in s.span), self.statements[-1])

    def aside_at(self, index: int) -> Aside | None:
        return next((aside for aside in self.asides if index in aside.span), None)

    def limb_at(self, index: int) -> Limb:
        limbs = self.statement_at(index).limbs
        return next((limb for limb in limbs if index in limb.span), limbs[0])


def outline(words: Words, demanded: Collection[int]) -> Outline:
    """`demanded` are the anchors of the quantities that the networks take for limits to meet."""
    if "|" in words.stems:
        return _cell_outline(words, demanded)
    verb = _main_verb(words, words.whole)
    asides = tuple(_asides(words, words.whole, verb, demanded))
    hidden = {index for aside in asides for index in aside.span}
    statements: list[Statement] = []
    for span in _statement_spans(words, verb, hidden):
        statement = _statement(words, span, hidden, demanded, statements)
        statements.append(statement)
    return Outline(tuple(statements), asides)


def fragment_asides(words: Words) -> tuple[Aside, ...]:
    """The asides of a text with no main verb, such as a heading."""
    return tuple(_asides(words, words.whole, -1, ()))


def _cell_outline(words: Words, demanded: Collection[int]) -> Outline:
    """The headings of "row | column | cell" are its subject, and the cell its predicate."""
    start = len(words.stems) - words.stems[::-1].index("|")
    cell = range(start, len(words.stems))
    asides = tuple(_asides(words, cell, start - 1, demanded))
    limbs = _limbs(words, cell, {index for aside in asides for index in aside.span}, demanded)
    return Outline((Statement(words.whole, range(0), range(start), None, limbs),), asides)


def _main_verb(words: Words, span: range) -> int | None:
    modals = [i for i in span if words.starts(FORCE["modal"], i) and not _is_month(words, i)]
    verbs = modals or [i for i in span if words.is_finite(i)]
    verb = next((i for i in verbs if not _is_subordinate(words, span, i, verbs)), None)
    starts = (i for i in span if _opens_clause(words, span, i))
    imperative = next((i for i in starts if words.is_imperative(i)), None)
    if imperative is None:
        return verb if verb is not None else next(reversed(modals), None)
    if reported := _after_that(words, imperative):
        # "Ensure that the door is ..." is read as "the door is ...".
        inner = _main_verb(words, range(reported, span.stop))
        return imperative if inner is None else inner
    fronted = words.at(span.start) in PREPOSITIONS or words.starts(_OPENERS, span.start) > 0
    if verb is None or imperative == span.start or (fronted and not modals):
        return imperative
    return verb


def _is_month(words: Words, index: int) -> bool:
    return words.tokens[index].text == "May" and index > 0


def _opens_clause(words: Words, span: range, index: int) -> bool:
    return index == span.start or words.at(index - 1) in (*_BREAKS, "–", "—", "instance")


def _after_that(words: Words, imperative: int) -> int:
    """Where the clause after "ensure that" starts; 0 after any other verb."""
    length = words.starts(FORCE["reporting"], imperative)
    return imperative + length if length else 0


def _is_subordinate(words: Words, span: range, verb: int, verbs: list[int]) -> bool:
    """Whether the verb is the first since a "where" or a "that" opened a clause."""
    if verb == verbs[-1] and words.starts(FORCE["modal"], verb):
        return words.at(verb - 1) in JOINTS["relative"]
    for index in range(verb - 1, span.start - 1, -1):
        if words.at(index) in _BREAKS or words.is_finite(index):
            return False
        if words.at(index) in _CLAUSE_OPENERS:
            later_is_coordinated = any(
                words.at(v - 1) in JOINTS["coordinating"] for v in verbs if v > verb
            )
            reported = words.at(index - 1) in ("ensure", "sure", "check")
            return not (reported or (later_is_coordinated and words.starts(FORCE["modal"], verb)))
    return False


def _asides(
    words: Words, span: range, verb: int | None, demanded: Collection[int]
) -> Iterator[Aside]:
    compared = {i for found in words.find(_TRAILING) for i in found}
    index = span.start
    while index < span.stop:
        if words.at(index - 1) == "(" and words.at(index) in PLAIN["citing"]:
            stop = _closing_bracket(words, range(index, span.stop))
            yield Aside("remarking", range(index, stop), range(index, stop))
            index = stop
            continue
        length = words.starts(_OPENERS, index)
        opener = words.phrase(range(index, index + length))
        sense = next((s for s in _SENSES if opener in JOINTS[s]), None)
        if (
            sense is None
            or index in compared
            or _is_predicate(words, index, sense)
            or _opens_relief(words, index, verb)
        ):
            index += 1
            continue
        stop = _aside_end(words, range(index, span.stop), length, sense, verb, demanded)
        if stop is not None:
            yield Aside(sense, range(index, stop), range(index + length, stop))
        index = max(stop or 0, index + length)


def _opens_relief(words: Words, index: int, verb: int | None) -> bool:
    """ "..., except that a store may be smaller" is a statement of its own."""
    later = verb is not None and index > verb and words.at(index) == "except"
    return (
        later
        and words.at(index + 1) not in JOINTS["conditional"]
        and words.has(FORCE["modal"], range(index, len(words.stems)))
    )


def _is_predicate(words: Words, index: int, sense: Sense) -> bool:
    """ "Shall be measured" and "shall be in accordance with" are what the sentence says."""
    return sense in ("measuring", "remarking") and words.at(index - 1) in ("be", "is", "are")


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
        verb = _main_verb(words, rest)
    if verb is not None and rest.start < verb < stop:
        return _end_before_verb(words, rest.start, range(start, verb))
    stop = next((i for i in range(start, stop) if words.at(i) in (";", ":", "—")), stop)
    resumed = next(
        (i for i in range(start, stop) if i in demanded or _is_main_modal(words, i)), None
    )
    if resumed is None:
        return stop
    if (joint := _joint_before(words, range(start, resumed))) is not None:
        return joint
    follows_limit = any(anchor < rest.start for anchor in demanded)
    if sense == "conditional" or (sense == "exempting" and follows_limit):
        return stop
    if sense == "exempting":
        return None
    # "A length measured along the route of at least 1 m" resumes at its last "of".
    return (
        next((i for i in range(resumed, start, -1) if words.at(i) == "of"), start)
        if sense == "measuring"
        else start
    )


def _opens_statement(words: Words, index: int) -> bool:
    coordinated = words.at(index - 1) in ("and", "but") and words.at(index - 2) in (",", ";")
    return coordinated or words.at(index - 1) in (";", ":")


def _ends_remark(words: Words, index: int) -> bool:
    if words.starts(JOINTS["conditional"] | JOINTS["exempting"], index):
        return not words.starts(JOINTS["measuring"], index)
    return words.at(index) == "," and not any(
        words.at(i) in ("and", "or") for i in range(index + 1, index + 4)
    )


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
    breaks = [i for i in body if words.at(i) in _BREAKS]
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
    subjects = [i for i in body[1:] if _starts_subject(words, i)]
    return subjects[-1] if subjects else body.stop


def _has_verb(words: Words, span: range) -> bool:
    return any(words.is_finite(i) or words.tag(i) == "VBN" for i in span)


def _starts_subject(words: Words, index: int) -> bool:
    opens = words.at(index) in JOINTS["determiner"] or words.at(index) in ("it", "they", "there")
    return opens and words.at(index - 1) not in PREPOSITIONS and not words.is_finite(index - 1)


def _joint_before(words: Words, between: range) -> int | None:
    """Where a new limb or statement starts, among the words that lead up to its quantity or verb."""
    compared = {i for found in words.find(_TRAILING | _COMPARING, between) for i in found}
    joints = [
        i
        for i in between
        if (words.at(i) in (",", ";", "–", "otherwise", "elsewhere") or _coordinates(words, i))
        and i not in compared
    ]
    joints = joints or [i for i in between[:1] if words.at(i) == "("]
    semicolons = [i for i in joints if words.at(i) == ";"]
    marked = [i for i in joints if words.at(i) == "," and _coordinates(words, i + 1)]
    opening = [i for i in joints if _opens_limb(words, i + 1, between.stop)]
    chosen = semicolons[:1] or opening[:1] or marked[-1:] or joints[-1:]
    if not chosen:
        return None
    return chosen[0] - (words.at(chosen[0] - 1) == "," and chosen[0] > between.start)


def _coordinates(words: Words, index: int) -> bool:
    return words.at(index) in JOINTS["coordinating"]


def _opens_limb(words: Words, index: int, limit: int) -> bool:
    """Whether a verb, an attribute or a comparison comes next, rather than one more noun."""
    while index < limit and (
        words.at(index) in JOINTS["determiner"] or words.at(index) in ("clear", "not", "net")
    ):
        index += 1
    if index >= limit or words.starts(_COMPARING, index):
        return True
    measure = words.starts(ANY_MEASURE, index) and words.at(index + 1) in ("of", "shall", "is")
    return bool(measure) or _opens_predicate(words, index)


def _opens_predicate(words: Words, index: int) -> bool:
    if index >= len(words.stems):
        return False
    if words.at(index) in ("be", "have") or words.starts(FORCE["modal"], index):
        return True
    return words.tag(index) in ("VB", "VBZ", "VBP") and not words.is_noun(index)


def _statement_spans(words: Words, verb: int | None, hidden: set[int]) -> list[range]:
    """A later modal starts a statement at the joint before its subject; so does a new command."""
    if verb is None:
        return [words.whole]
    starts = [0]
    for index in (i for i in words.whole[verb + 1 :] if i not in hidden):
        if _starts_command(words, index):
            joint: int | None = index - 1
        elif words.starts(FORCE["modal"], index) and words.at(index - 1) not in JOINTS["relative"]:
            amounts = (
                a for a in words.amounts_in(range(verb, index)) if a.span.start not in hidden
            )
            after = next((amount.span.stop for amount in amounts), verb + 1)
            joint = _statement_joint(words, range(after, index), hidden)
        else:
            continue
        if joint is not None and joint > starts[-1]:
            starts.append(joint)
            verb = index
    return [range(start, stop) for start, stop in pairwise([*starts, len(words.stems)])]


def _starts_command(words: Words, index: int) -> bool:
    if words.at(index - 1) in (",", "and") and words.starts(FORCE["reporting"], index):
        return True
    return words.at(index - 1) in (":", ";") and words.is_imperative(index)


def _statement_joint(words: Words, between: range, hidden: set[int]) -> int | None:
    joints = [
        i
        for i in between
        if i not in hidden
        and (words.at(i) in (",", ";", ":") or _coordinates(words, i))
        and not words.starts(_TRAILING, i)
    ]
    if reliefs := [i for i in between if words.at(i) == "except" and i not in hidden]:
        return reliefs[0]
    strong = [i for i in joints if words.at(i) == ";" or (words.at(i) == "," and i + 1 in joints)]
    if joints and joints[-1] == between.stop - 1 and not strong:
        return joints[-1]
    conjunctions = [i for i in joints if _coordinates(words, i)]
    return next(iter(strong[-1:] or conjunctions[-1:] or joints[-1:]), None)


def _statement(
    words: Words, span: range, hidden: set[int], demanded: Collection[int], before: list[Statement]
) -> Statement:
    inner = words.trimmed(span) or span
    optional = bool(before) and "or" in words.stems[span.start : inner.start]
    verb = _main_verb(words, inner)
    if verb in hidden:
        verb = next((i for i in inner if i not in hidden and words.is_finite(i)), None)
    if verb is None:
        # "Utility stairs: 16 risers" has its subject before the mark.
        marks = (i for i in inner if words.at(i) in (":", "–", "—", "-") and i not in hidden)
        quantities = {i for amount in words.amounts for i in amount.span}
        stop = next((i for i in marks if not {i - 1, i + 1} <= quantities), inner.start)
        stop = inner.start if any(anchor < stop for anchor in demanded) else stop
    else:
        stop = verb
    start = _subject_start(words, range(inner.start, stop), hidden)
    if _lists_cases(words, range(start, stop), hidden, demanded):
        stop = start
    subject = range(start, stop)
    if before and not any(i not in hidden and words.is_noun(i) for i in subject):
        subject = before[-1].subject
    limbs = _limbs(words, range(stop, span.stop), hidden, demanded)
    return Statement(span, range(inner.start, start), subject, verb, limbs, optional)


def _lists_cases(words: Words, subject: range, hidden: set[int], demanded: Collection[int]) -> bool:
    """ "A width of 1 m in flats and 2 m in shops shall be provided" has its limbs before the verb."""
    anchors = [anchor for anchor in sorted(demanded) if anchor not in hidden]
    if len(anchors) < 2 or not all(anchor in subject for anchor in anchors):
        return False
    return not words.has(FORCE["waiving"] | FORCE["permitting"] | FORCE["forbidding"])


def _subject_start(words: Words, span: range, hidden: set[int]) -> int:
    """After any fronted asides and phrases of place."""
    start = span.start
    while start < span.stop:
        if start in hidden or words.is_mark(start) or words.at(start) == "then":
            start += 1
        elif contrast := words.starts(FORCE["contrasting"], start):
            if words.at(start) in ("notwithstanding", "despite"):
                contrast = _fronted_phrase_end(words, range(start, span.stop), hidden) - start
            start += contrast
        elif reported := _after_that(words, start):
            start = reported
        elif (
            words.at(start) in PREPOSITIONS
            and not words.amounts_in(range(start, start + 3))
            and words.at(start + 1) not in ("least", "most")
        ):
            start = _fronted_phrase_end(words, range(start, span.stop), hidden)
        else:
            break
    return min(start, span.stop)


def _fronted_phrase_end(words: Words, span: range, hidden: set[int]) -> int:
    breaks = [i for i in span if words.at(i) in (",", ":") and i not in hidden]
    for index in breaks:
        listed = _list_continues(words, range(index, breaks[-1]))
        if not listed or words.at(index + 1) in ("the", "each", "every", "no", "all"):
            return index
    subjects = (i for i in span[2:] if _starts_subject(words, i) and not _coordinates(words, i - 1))
    return next(subjects, span.stop)


def _list_continues(words: Words, span: range) -> bool:
    """Whether the comma that opens the span leads, through short items, to an "and" or an "or"."""
    length = 0
    for index in span[1:]:
        length = 0 if words.at(index) == "," else length + 1
        if _coordinates(words, index):
            return True
        if length > _LONGEST_LIST_ITEM or words.at(index) in JOINTS["relative"]:
            break
    return False


def _limbs(
    words: Words, predicate: range, hidden: set[int], demanded: Collection[int]
) -> tuple[Limb, ...]:
    amounts = [a for a in words.amounts_in(predicate) if a.span.start in demanded]
    starts = {predicate.start}
    for first, second in pairwise(amounts):
        if not (first.end and second.end and second.span.start - first.span.stop <= 1):
            starts.add(
                _joint_before(words, range(first.span.stop, second.span.start)) or predicate.start
            )
    visible = (i for i in predicate[1:] if i not in hidden and i + 1 not in hidden)
    starts.update(i for i in visible if _starts_other_demand(words, i, predicate))
    # A comma and the conjunction after it are one joint.
    starts -= {i for i in starts if i - 1 in starts and words.at(i - 1) in (",", ";")}
    return tuple(
        Limb(range(start, stop), start > predicate.start and "or" in words.stems[start : start + 2])
        for start, stop in pairwise([*sorted(starts), predicate.stop])
    )


def _starts_other_demand(words: Words, index: int, predicate: range) -> bool:
    """A conjunction before a verb, a predicate adjective or an attribute with its own value."""
    is_joint = _coordinates(words, index) or words.at(index) in (",", ";")
    if not is_joint or words.starts(_TRAILING, index):
        return False
    following, measured = index + 1, bool(words.amounts_in(range(predicate.start, index)))
    if words.at(index) == "or" and "whichever" in words.stems[index : predicate.stop]:
        return True
    if _opens_predicate(words, following):
        # "Shall be designed and built to ..." is one verb group.
        return not words.tag(index - 1).startswith("V")
    if words.tag(following) in ("JJ", "VBN") and not words.starts(_COMPARING, following):
        is_modifier = any(map(words.is_noun, _until_preposition(words, following)))
        return not is_modifier and (measured or words.tag(index - 1) not in ("JJ", "VBN"))
    ahead = words.amounts_in(range(following, following + 10))
    has_value = bool(ahead) and _opens_limb(words, following, ahead[0].span.start)
    return has_value and not measured and words.at(index - 1) not in ANY_MEASURE


def _until_preposition(words: Words, start: int) -> Iterator[int]:
    return takewhile(
        lambda i: words.at(i) not in PREPOSITIONS and not words.is_mark(i), range(start, start + 4)
    )
