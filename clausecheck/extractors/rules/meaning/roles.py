"""How likely each role is for a quantity, by its place in the sentence and the sentence's mood."""

from typing import Literal, TypeAlias

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.rules.lexicon import ANY_NOUN, FORCE, JOINTS, MEASURE_WORDS
from clausecheck.extractors.rules.meaning.comparisons import read_comparison
from clausecheck.extractors.rules.syntax.amounts import BARE, Amount
from clausecheck.extractors.rules.syntax.asides import Aside
from clausecheck.extractors.rules.syntax.moods import (
    is_obliging,
    is_relaxing,
    is_waiving,
    lists_conditions,
)
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence

Role: TypeAlias = Literal["require", "condition", "exception", "info", "none"]

_ROLES: tuple[Role, ...] = ("require", "condition", "exception", "info", "none")
_LIKELY, _MORE_LIKELY, _LESS_LIKELY, _UNLIKELY = 12.0, 4.0, 0.25, 0.08


def role_weights(sentence: Sentence, amount: Amount) -> dict[Role, float]:
    statement = sentence.outline.statement_at(amount.span.start)
    relaxing = is_relaxing(sentence, statement)
    if _follows_exemption(sentence, statement, amount.span.start):
        return dict.fromkeys(_ROLES, _UNLIKELY) | {
            "condition": 1.0,
            "require": 0.0,
            "exception": 0.0,
        }
    weights = dict.fromkeys(_ROLES, 1.0) | _by_place(
        sentence, amount, "exception" if relaxing else "require"
    )
    aside = sentence.outline.aside_at(amount.span.start)
    if _is_strict(sentence, amount):
        weights["require"] *= _LESS_LIKELY
    if sentence.standing is Standing.EXCEPTION:
        weights["require"] *= _UNLIKELY**3
    elif not relaxing and not (aside and aside.sense == "exempting"):
        # "With the exception of stores" is the limit's own exception, and does not make it one.
        has_own = any(other.sense == "exempting" for other in sentence.outline.asides)
        weights["exception"] *= _UNLIKELY**2 if has_own else _LESS_LIKELY
    return weights


def _follows_exemption(sentence: Sentence, statement: Statement, anchor: int) -> bool:
    """What follows "does not apply to" says who is exempt, and puts no limit in place."""
    words, start = sentence.words, statement.predicate.start
    verbs = words.find(FORCE["exempting"], range(start, min(start + 4, anchor)))
    resumed = words.says(range(start, anchor), "but", ";", ":", "provided", "instead")
    return (
        bool(verbs) and not resumed and not words.has(FORCE["modal"], range(verbs[0].stop, anchor))
    )


def _by_place(sentence: Sentence, amount: Amount, demand: Role) -> dict[Role, float]:
    """`demand` is the role of a limit that the statement asks to be met."""
    words, anchor = sentence.words, amount.span.start
    aside, statement = sentence.outline.aside_at(anchor), sentence.outline.statement_at(anchor)
    in_subject = anchor < statement.predicate.start
    if sentence.lead_in and lists_conditions(sentence.lead_in) and not words.has(FORCE["modal"]):
        return {"condition": _LIKELY}
    if aside and demand == "exception" and _is_proviso(sentence, statement, aside):
        return {"require": _LIKELY**2}
    if aside and aside.sense in ("measuring", "remarking"):
        return {"require": _UNLIKELY, "exception": _UNLIKELY}
    if (aside and aside.sense == "conditional") or _picks_out_exempt(sentence, statement, anchor):
        return {"condition": _LIKELY, "require": _UNLIKELY, "exception": _UNLIKELY}
    if aside or _says_when(sentence, statement, amount):
        return {"condition": _LIKELY, "require": _UNLIKELY}
    if in_subject and statement.verb is not None and _compares(sentence, statement.predicate):
        if _describes_subject(sentence, statement, anchor):
            return {"condition": _LIKELY, "require": _UNLIKELY**2, "exception": _UNLIKELY**2}
        return {"condition": _MORE_LIKELY}
    if in_subject and _classifies(sentence, statement):
        return {"condition": _LIKELY, "require": _UNLIKELY**2}
    if words.has(FORCE["advising"], range(statement.span.start, anchor)):
        return {"info": _LIKELY}
    if in_subject:
        return {"exception": _LIKELY} if demand == "exception" else {}
    if words.at(anchor - 1) in JOINTS["remaining"]:
        return {demand: _LIKELY, "condition": _UNLIKELY}
    if sentence.is_cell:
        return {demand: _MORE_LIKELY}
    compared = read_comparison(sentence, amount, demanded=True).comparator is not None
    if demand == "exception" or (compared and is_obliging(sentence)):
        return {demand: _MORE_LIKELY if _is_attributive(sentence, anchor) else _LIKELY}
    if compared and len(words.amounts) == 1 and not _is_attributive(sentence, anchor):
        return {"require": _MORE_LIKELY}
    return {} if compared or is_obliging(sentence) else {"require": _UNLIKELY}


def _is_proviso(sentence: Sentence, statement: Statement, aside: Aside) -> bool:
    """ "A ramp is permitted provided it is ..." asks that of every ramp."""
    words = sentence.words
    verb = words.phrase(words.trimmed(range(statement.predicate.start, aside.span.start)))
    opener = words.stems[aside.span.start : aside.body.start + 1]
    return (
        sentence.standing is Standing.TEXT
        and aside.sense == "conditional"
        and verb in FORCE["permitting"]
        and ("it" in opener or "they" in opener)
    )


def _describes_subject(sentence: Sentence, statement: Statement, anchor: int) -> bool:
    """ "Rooms with an area of at least 30 m2 shall ..." says which rooms."""
    words, start = sentence.words, statement.subject.start
    nouns = words.find(ANY_NOUN, range(start, min(start + 3, anchor)))
    linked = any(
        words.at(noun.stop) in ("with", "having", "whose", "that", "which") for noun in nouns
    )
    return linked and words.at(statement.predicate.start) in ("shall", "must", "should")


def _classifies(sentence: Sentence, statement: Statement) -> bool:
    """ "A slope under 1:20 is not considered a ramp" names things, and asks nothing of them."""
    words = sentence.words
    approves = words.has(FORCE["complying"] | FORCE["approving"], statement.predicate)
    return words.has(FORCE["classifying"], statement.predicate[:4]) and not approves


def _says_when(sentence: Sentence, statement: Statement, amount: Amount) -> bool:
    """Before the subject, or in the "for a going of ..." that follows a limit."""
    words, anchor = sentence.words, amount.span.start
    if anchor in statement.front or (
        anchor in statement.subject and words.is_imperative(statement.predicate.start)
    ):
        return True
    earlier = words.amounts_in(range(statement.predicate.start, anchor))
    between = range(earlier[-1].span.stop, anchor) if earlier else range(0)
    if earlier and words.phrase(between) in ("for a", "for an"):
        return True
    return (
        words.says(between, "for")
        and words.says(between, "of")
        and not any(map(words.coordinates, between))
    )


def _is_strict(sentence: Sentence, amount: Amount) -> bool:
    """Codes require "at most"; an unnegated "less than" mostly says when."""
    wording = read_comparison(sentence, amount, demanded=True)
    return wording.comparator in (">", "<") and not sentence.words.has(
        MEASURE_WORDS["guard.opening"].names
    )


def _compares(sentence: Sentence, span: range) -> bool:
    amounts = sentence.words.amounts_in(span)
    return any(
        not sentence.outline.aside_at(amount.span.start) and amount.quantity.unit != BARE
        for amount in amounts
    )


def _picks_out_exempt(sentence: Sentence, statement: Statement, anchor: int) -> bool:
    """In "rooms under 5 m2 need not comply", or as a bare exception, the size says which rooms."""
    if is_waiving(sentence, statement):
        return anchor < statement.predicate.start
    bare = statement.verb is None and not sentence.is_cell and sentence.lead_in is None
    named = any(sentence.words.at(i) in ANY_NOUN for i in range(statement.span.start, anchor))
    return bare and named and sentence.standing is Standing.EXCEPTION


def _is_attributive(sentence: Sentence, anchor: int) -> bool:
    """In "shall be provided on ramps that rise over 150 mm", the quantity picks out the ramps."""
    limb = sentence.outline.limb_at(anchor).span
    before = sentence.words.stems[limb.start : anchor]
    return any(
        word in ("that", "which", "in", "on", "for", "at", "serving")
        and before[i + 1 : i + 2] != ("least",)
        for i, word in enumerate(before)
    )
