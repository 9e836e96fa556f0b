"""Find the main verb of a sentence, and where its subject may start."""

from clausecheck.extractors.rules.lexicon import ASIDE_OPENERS, FORCE, JOINTS, PREPOSITIONS
from clausecheck.extractors.rules.syntax.words import Words

BREAKS = (",", ";", ":", "then")
_CLAUSE_OPENERS = ("where", "when", "if", "unless", "that", "which", "who", "wherever", "whose")


def main_verb(words: Words, span: range) -> int | None:
    modals = [i for i in span if words.starts(FORCE["modal"], i) and not _is_month(words, i)]
    verbs = modals or [i for i in span if words.is_finite(i)]
    verb = next((i for i in verbs if not _is_subordinate(words, span, i, verbs)), None)
    starts = (i for i in span if _opens_clause(words, span, i))
    imperative = next((i for i in starts if words.is_imperative(i)), None)
    if imperative is None:
        return verb if verb is not None else next(reversed(modals), None)
    if reported := after_reporting(words, imperative):
        # "Ensure that the door is ..." is read as "the door is ...".
        inner = main_verb(words, range(reported, span.stop))
        return imperative if inner is None else inner
    fronted = words.at(span.start) in PREPOSITIONS or words.starts(ASIDE_OPENERS, span.start) > 0
    if verb is None or imperative == span.start or (fronted and not modals):
        return imperative
    return verb


def after_reporting(words: Words, imperative: int) -> int:
    """Where the clause after "ensure that" starts; 0 after any other verb."""
    length = words.starts(FORCE["reporting"], imperative)
    return imperative + length if length else 0


def starts_subject(words: Words, index: int) -> bool:
    opens = words.at(index) in JOINTS["determiner"] or words.at(index) in ("it", "they", "there")
    return opens and words.at(index - 1) not in PREPOSITIONS and not words.is_finite(index - 1)


def _is_month(words: Words, index: int) -> bool:
    return words.tokens[index].text == "May" and index > 0


def _opens_clause(words: Words, span: range, index: int) -> bool:
    return index == span.start or words.at(index - 1) in (*BREAKS, "–", "—", "instance")


def _is_subordinate(words: Words, span: range, verb: int, verbs: list[int]) -> bool:
    """Whether the verb is the first since a "where" or a "that" opened a clause."""
    if verb == verbs[-1] and words.starts(FORCE["modal"], verb):
        return words.at(verb - 1) in JOINTS["relative"]
    for index in range(verb - 1, span.start - 1, -1):
        if words.at(index) in BREAKS or words.is_finite(index):
            return False
        if words.at(index) in _CLAUSE_OPENERS:
            later_is_coordinated = any(
                words.at(v - 1) in JOINTS["coordinating"] for v in verbs if v > verb
            )
            reported = words.at(index - 1) in ("ensure", "sure", "check")
            return not (reported or (later_is_coordinated and words.starts(FORCE["modal"], verb)))
    return False
