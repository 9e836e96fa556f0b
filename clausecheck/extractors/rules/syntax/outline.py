"""The shallow structure of a sentence: its statements, their limbs, and the asides among them.

[Where a door serves a shop,] the door | shall be 900 mm wide | and 2 m high [, measured ...]
 aside                        subject    limb                   limb           aside
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from clausecheck.extractors.rules.lexicon import ANY_TRAILING, FORCE, JOINTS, PREPOSITIONS
from clausecheck.extractors.rules.syntax.asides import Aside, find_asides
from clausecheck.extractors.rules.syntax.limbs import Limb, find_limbs
from clausecheck.extractors.rules.syntax.verbs import after_reporting, main_verb, starts_subject
from clausecheck.extractors.rules.syntax.words import Words, positions

_LONGEST_LIST_ITEM = 4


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
    if words.is_cell:
        return _cell_outline(words, demanded)
    verb = main_verb(words, words.whole)
    asides = tuple(find_asides(words, words.whole, verb, demanded))
    hidden = {index for aside in asides for index in aside.span}
    statements: list[Statement] = []
    for span in _statement_spans(words, verb, hidden):
        statement = _statement(words, span, hidden, demanded, statements)
        statements.append(statement)
    return Outline(tuple(statements), asides)


def _cell_outline(words: Words, demanded: Collection[int]) -> Outline:
    """The headings of "row | column | cell" are its subject, and the cell its predicate."""
    start = len(words.stems) - words.stems[::-1].index("|")
    cell = range(start, len(words.stems))
    asides = tuple(find_asides(words, cell, start - 1, demanded))
    limbs = find_limbs(words, cell, {index for aside in asides for index in aside.span}, demanded)
    return Outline((Statement(words.whole, range(0), range(start), None, limbs),), asides)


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
        and (words.at(i) in (",", ";", ":") or words.coordinates(i))
        and not words.starts(ANY_TRAILING, i)
    ]
    openers = ("except", "provided that")
    shown = (i for i in between if i not in hidden)
    if reliefs := [
        i for i in shown if words.at(i) in openers or words.phrase(range(i, i + 2)) in openers
    ]:
        return reliefs[0]
    strong = [i for i in joints if words.at(i) == ";" or (words.at(i) == "," and i + 1 in joints)]
    if joints and joints[-1] == between.stop - 1 and not strong:
        return joints[-1]
    conjunctions = [i for i in joints if words.coordinates(i)]
    return next(iter(strong[-1:] or conjunctions[-1:] or joints[-1:]), None)


def _statement(
    words: Words, span: range, hidden: set[int], demanded: Collection[int], before: list[Statement]
) -> Statement:
    inner = words.trimmed(span) or span
    optional = bool(before) and words.says(range(span.start, inner.start), "or", "and/or")
    verb = main_verb(words, inner)
    if verb in hidden:
        verb = next((i for i in inner if i not in hidden and words.is_finite(i)), None)
    stop = _label_end(words, inner, hidden, demanded) if verb is None else verb
    start = _subject_start(words, range(inner.start, stop), hidden)
    if (
        verb is None
        and words.at(start - 1) == ","
        and _list_continues(words, range(start - 1, stop))
    ):
        start = stop
    if _lists_cases(words, range(start, stop), hidden, demanded):
        stop = start
    subject = range(start, stop)
    if before and not any(i not in hidden and words.is_noun(i) for i in subject):
        subject = before[-1].subject
    limbs = find_limbs(words, range(stop, span.stop), hidden, demanded)
    return Statement(span, range(inner.start, start), subject, verb, limbs, optional)


def _label_end(words: Words, span: range, hidden: set[int], demanded: Collection[int]) -> int:
    """ "Utility stairs: 16 risers" has its subject before the mark."""
    marks = (i for i in span if words.at(i) in (":", "–", "—", "-") and i not in hidden)
    quantities = positions(amount.span for amount in words.amounts)
    stop = next((i for i in marks if not {i - 1, i + 1} <= quantities), span.start)
    return span.start if any(anchor < stop for anchor in demanded) else stop


def _lists_cases(words: Words, subject: range, hidden: set[int], demanded: Collection[int]) -> bool:
    """ "A width of 1 m in flats and 2 m in shops shall be provided" lists its limbs first."""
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
        elif reported := after_reporting(words, start):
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
    subjects = (i for i in span[2:] if starts_subject(words, i) and not words.coordinates(i - 1))
    return next(subjects, span.stop)


def _list_continues(words: Words, span: range) -> bool:
    """Whether the comma that opens the span leads, through short items, to an "and" or an "or"."""
    length = 0
    for index in span[1:]:
        length = 0 if words.at(index) == "," else length + 1
        if words.coordinates(index):
            return True
        if length > _LONGEST_LIST_ITEM or words.at(index) in JOINTS["relative"]:
            break
    return False
