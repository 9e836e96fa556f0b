"""What a sentence does: oblige, or relax what another sentence obliges."""

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.rules.lexicon import ANY_ATTRIBUTE, FORCE, JOINTS
from clausecheck.extractors.rules.syntax.asides import Aside
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words

_CAPPING = ("not", "only", "no", "neither", "never")


def words_oblige(words: Words) -> bool:
    if words.has(FORCE["obliging"]) or (words.at(0) == "no" and "may" in words.stems):
        return True
    if any(words.at(amount.span.start - 1) == "need" for amount in words.amounts):
        return True
    starts = [0, *(i + 1 for i, word in enumerate(words.stems) if word in (",", ":", "then"))]
    return words.is_imperative(0) or (
        words.at(0) in ("if", "where", "when", "for", "in", "on", "at", "to")
        and any(words.is_imperative(start) for start in starts)
    )


def is_obliging(sentence: Sentence) -> bool:
    """By its own words or its lead-in's."""
    return any(words_oblige(other.words) for other in (sentence, *sentence.lead_ins))


def is_waiving(sentence: Sentence, statement: Statement) -> bool:
    """ "Need not", "does not apply"."""
    return _says(sentence, statement, "waiving")


def is_relaxing(sentence: Sentence, statement: Statement) -> bool:
    """An exception by its label, a waiver, a permission, a "however", or an item under one."""
    words = sentence.words
    if sentence.standing is Standing.EXCEPTION or is_waiving(sentence, statement):
        return True
    contrasts = words.find(
        FORCE["contrasting"], range(statement.span.start, statement.predicate.start + 4)
    )
    if any(not sentence.outline.aside_at(span.start) for span in contrasts):
        return True
    if _says(sentence, statement, "permitting"):
        return not _is_capped(words, statement)
    lead_in = sentence.lead_in
    if lead_in is None:
        return False
    hanging = hanging_aside(lead_in)
    # What a permission is granted on is a requirement, unless it relaxes a measure itself.
    if hanging and (hanging.sense == "exempting" or not lead_in.words.has(ANY_ATTRIBUTE)):
        return hanging.sense == "exempting"
    return not words.has(FORCE["modal"]) and is_relaxing(lead_in, lead_in.outline.statements[-1])


def hanging_aside(sentence: Sentence) -> Aside | None:
    """A closing "where:" or "if all of the following apply", whose body is the list below."""
    words = sentence.words
    for aside in sentence.outline.asides[-1:]:
        body = words.trimmed(aside.body)
        at_end = not words.trimmed(range(aside.span.stop, len(words.stems)))
        listing = not body or (words.has(JOINTS["listing"], body) and not words.amounts_in(body))
        if at_end and listing and aside.sense in ("conditional", "exempting"):
            return aside
    return None


def lists_conditions(lead_in: Sentence) -> bool:
    """ "Guards shall be provided where:", as opposed to "a ramp is acceptable if:"."""
    hanging = hanging_aside(lead_in)
    obliges = any(word in ("shall", "must", "should") for word in lead_in.words.stems)
    return (
        hanging is not None
        and hanging.sense == "conditional"
        and obliges
        and not lead_in.words.has(FORCE["complying"] | FORCE["permitting"])
    )


def _says(sentence: Sentence, statement: Statement, mood: str) -> bool:
    start = statement.predicate.start
    found = sentence.words.find(FORCE[mood], range(max(start - 1, 0), start + 5))
    return any(not sentence.outline.aside_at(span.start) for span in found)


def _is_capped(words: Words, statement: Statement) -> bool:
    """ "May not exceed", "no door may" and "may be at most" oblige."""
    start = statement.predicate.start
    verb = words.stems[start : start + 4]
    capped = words.phrase(range(start + 1, start + 4)) in ("be at most", "be a maximum")
    return (
        capped or words.at(statement.subject.start) in _CAPPING or any(w in _CAPPING for w in verb)
    )
