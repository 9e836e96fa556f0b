"""The comparator that the wording gives a quantity. It checks the networks' choice."""

from dataclasses import dataclass

from clausecheck.extractors.rules.lexicon import (
    ANY_BEARER,
    ANY_COMPARING,
    ANY_MEASURE,
    COMPARING,
    DISTANT,
    FORCE,
    JOINTS,
    MEASURE_WORDS,
    TRAILING,
    Phrases,
)
from clausecheck.extractors.rules.syntax.amounts import Amount
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Comparator

NEGATED: dict[Comparator, Comparator] = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "="}
BY = ("by", "x", "×")
_FILLERS = ("a", "an", "of", "be", "by", "to", "is", "the", "class", ":", "(")
_PREPOSITIONAL = ("over", "above", "beyond", "under", "below", "within")
_AUXILIARIES = ("be", "have", "is", "are")

_SPHERE = MEASURE_WORDS["guard.opening"].names


@dataclass(frozen=True, slots=True)
class Wording:
    """`span` covers the quantity and the comparing words that touch it; others are `implied`."""

    comparator: Comparator | None
    span: range
    implied: bool = False


def read_comparison(sentence: Sentence, amount: Amount, demanded: bool) -> Wording:
    """A `demanded` limit takes its clause's negation; a condition only that of its own phrase."""
    words = sentence.words
    leading, start = _leading(words, amount.span.start)
    trailing, stop = _trailing(words, amount.span.stop)
    if demanded and _is_sphere(words, amount):
        return Wording("<", range(start, amount.span.stop))
    if amount.end:
        return Wording(amount.end, amount.span)
    if trailing and not (leading and words.amounts_in(range(stop, stop + 3))):
        open_ended = words.says(range(amount.span.stop, stop), "or")
        if demanded and open_ended and is_negated(sentence, amount.span.start):
            trailing = NEGATED[trailing]
        return Wording(trailing, range(amount.span.start, stop))
    if leading and not _belongs_to_earlier(words, start):
        return _with_negation(sentence, leading, range(start, amount.span.stop), demanded)
    implied = _shared_by_sides(sentence, amount, demanded) or _implied(sentence, amount, demanded)
    # What a lead-in leaves hanging is as good as stated.
    handed = _handed_down(sentence.lead_in) if demanded and not words.has(FORCE["modal"]) else None
    return Wording(implied, amount.span, implied=implied != handed)


def cited_comparator(sentence: Sentence) -> Comparator | None:
    """That of "shall not exceed the values in Table 3", where the sentence makes no other."""
    words = sentence.words
    found = [s for s in words.find(ANY_COMPARING) if words.at(s.start) not in _PREPOSITIONAL]
    if len(found) != 1 or words.amounts or sentence.outline.aside_at(found[0].start):
        return None
    stated = _listed(COMPARING, words.phrase(found[0]))
    return stated and _with_negation(sentence, stated, found[0], demanded=True).comparator


def _listed(lists: dict[str, Phrases], phrase: str) -> Comparator | None:
    return next((comparator for comparator in NEGATED if phrase in lists.get(comparator, ())), None)


def _leading(words: Words, anchor: int) -> tuple[Comparator | None, int]:
    for end in range(anchor, max(anchor - 4, 0), -1):
        for start in range(max(end - 5, 0), end):
            comparator = _listed(COMPARING, words.phrase(range(start, end)))
            if comparator and (end == anchor or words.at(start) not in _PREPOSITIONAL):
                return comparator, start
        if words.at(end - 1) not in _FILLERS:
            break
    return None, anchor


def _trailing(words: Words, after: int) -> tuple[Comparator | None, int]:
    start = after
    while start < after + 5:
        for stop in range(start + 3, start, -1):
            if comparator := _listed(TRAILING, words.phrase(range(start, stop))):
                opens_next = words.at(stop) == "than" or (
                    words.at(stop) == "of" and words.amounts_in(range(stop, stop + 2))
                )
                return (None, after) if opens_next else (comparator, min(stop, len(words.stems)))
        attribute = words.starts(ANY_MEASURE, start)
        if not attribute and words.at(start) not in ("in", "clear", "square", "(", "nominal"):
            break
        start += attribute or 1
    return None, after


def _belongs_to_earlier(words: Words, start: int) -> bool:
    """In "60 inches minimum by 48 inches", "minimum" is the first quantity's."""
    return words.at(start) in ("minimum", "maximum") and any(
        amount.span.stop <= start < _trailing(words, amount.span.stop)[1]
        for amount in words.amounts
    )


def _is_sphere(words: Words, amount: Amount) -> bool:
    near = range(max(amount.span.start - 8, 0), amount.span.stop + 4)
    others = words.amounts_in(range(near.start, amount.span.start))
    if others:
        near = range(others[-1].span.stop + 4, near.stop)
    return amount.quantity.dimension == "m" and words.has(_SPHERE, near)


def _with_negation(sentence: Sentence, stated: Comparator, span: range, demanded: bool) -> Wording:
    words = sentence.words
    start = span.start
    while words.at(start - 1) in ("be", "to", "a", "by"):
        start -= 1
    if words.at(start - 1) in JOINTS["negating"]:
        return Wording(NEGATED[stated], range(start - 1, span.stop))
    flips = demanded and (stated in (">", "<") or words.at(span.start) == "within")
    return Wording(NEGATED[stated] if flips and is_negated(sentence, span.start) else stated, span)


def is_negated(sentence: Sentence, index: int) -> bool:
    """Whether the statement forbids what it says at `index`: "no flight shall", "is prohibited"."""
    words, outline = sentence.words, sentence.outline
    statement, limb = outline.statement_at(index), outline.limb_at(index).span
    verb = statement.predicate.start
    places = {statement.subject.start, *range(limb.start, index)}
    places.update(
        i for i in statement.front if words.at(i) == "no" and i <= statement.front.start + 1
    )
    places.update(i for span in words.find(JOINTS["emphatic"]) for i in span)
    places.update(i for i in statement.span[:2] if words.at(i) == "nor")
    has_own_verb = limb.start > verb and words.at(words.trimmed(limb).start) in _AUXILIARIES
    if not has_own_verb or words.at(limb.start) in ("or", "nor"):
        places.update(range(verb, verb + 3))
    if any(
        words.at(i) in JOINTS["negating"]
        and i < index
        and not outline.aside_at(i)
        and not _negates_earlier(words, i, index)
        for i in places
    ):
        return True
    forbidding = words.find(FORCE["forbidding"], statement.predicate)
    if any(not outline.aside_at(span.start) for span in forbidding) or words.has(
        FORCE["preventing"], range(limb.start, index)
    ):
        return True
    lead_in = sentence.lead_in
    if lead_in is None or words.has(FORCE["modal"]):
        return False
    return is_negated(lead_in, len(lead_in.words.stems) - 1)


def _negates_earlier(words: Words, negation: int, index: int) -> bool:
    """The "not" of "be not less than 900 mm" is its own comparison's; only "or" carries it on."""
    own = words.starts(ANY_COMPARING, negation + 1) and words.at(negation - 1) not in FORCE["modal"]
    return bool(own) and words.at(index - 1) not in ("or", "nor")


def _shared_by_sides(sentence: Sentence, amount: Amount, demanded: bool) -> Comparator | None:
    """ "At least 900 by 1200 mm" and "900 by 1200 mm minimum" bound both sides."""
    words, span = sentence.words, amount.span
    for other in words.amounts:
        if words.at(span.stop) in BY and other.span.start == span.stop + 1:
            return _trailing(words, other.span.stop)[0]
    earlier = words.amounts_in(range(span.start))
    if earlier and words.at(span.start - 1) in BY:
        return read_comparison(sentence, earlier[-1], demanded).comparator
    return None


def _implied(sentence: Sentence, amount: Amount, demanded: bool) -> Comparator | None:
    """From a "minimum" said of the attribute, an earlier limit, a lead-in or a table's heading."""
    words = sentence.words
    earlier = words.amounts_in(range(amount.span.start))
    since = range(_trailing(words, earlier[-1].span.stop)[1] if earlier else 0, amount.span.start)
    if (found := _distant(words, since)) or not demanded:
        return found
    for other in reversed(earlier):
        alike = other.quantity.dimension == amount.quantity.dimension
        if alike and not sentence.outline.aside_at(other.span.start):
            carries_on = not other.end and not words.has(ANY_BEARER, since)
            return read_comparison(sentence, other, demanded).comparator if carries_on else None
    if found := _distant(words, range(since.start)):
        return found
    if sentence.is_cell:
        caption = Words.of(sentence.source.headings[-1])
        return _distant(caption, caption.whole)
    return _handed_down(sentence.lead_in)


def _distant(words: Words, span: range) -> Comparator | None:
    for index in reversed(span):
        if comparator := _listed(DISTANT, words.at(index)):
            return comparator
    return None


def _handed_down(lead_in: Sentence | None) -> Comparator | None:
    """The comparator that a lead-in leaves hanging: "shall not exceed the following:"."""
    if lead_in is None:
        return None
    words = lead_in.words
    tail = words.whole[words.amounts[-1].span.stop if words.amounts else 0 :]
    for last in reversed(tail[-6:]):
        comparator, start = _leading(words, last + 1)
        if comparator and words.at(start) not in _PREPOSITIONAL:
            return _with_negation(lead_in, comparator, range(start, last + 1), True).comparator
    return _distant(words, tail) or _handed_down(lead_in.lead_in)
