"""The words that frame a demand and narrow nothing: its verbs, citations and datums."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from statistics import fmean

from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    ASIDE_OPENERS,
    FORCE,
    HEADINGS,
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
)
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words, positions
from clausecheck.reasoning.measures import MEASURES

SURELY_QUALIFYING = 0.85
_SURELY_NOT_QUALIFYING = 0.1
_SURE_DATUMS = ("above", "from", "between", "beyond")


def framing_words(sentence: Sentence, plain: Plainness, chances: Sequence[float]) -> set[int]:
    """`plain` excuses the demand's own words. `chances` are the networks' for each word."""
    found = {*_verbs(sentence), *_mood_words(sentence), *_citations(sentence)}
    if plain.measure is None or MEASURES[plain.measure].unit in ("m", "deg", "ratio"):
        found |= positions(_datums(sentence, plain, chances))
    if plain.measure == "guard.opening":
        # The "not" of "a sphere cannot pass" is its comparator.
        passing = MEASURE_WORDS[plain.measure].also
        nots = (i for i in plain.words.whole if plain.words.at(i) == "not")
        found |= {i for i in nots if plain.words.has(passing, range(i + 1, i + 4))}
    return found


def mean_chance(chances: Sequence[float], span: range) -> float:
    return fmean(chances[span.start : span.stop] or [0.0])


def _verbs(sentence: Sentence) -> Iterator[int]:
    """The verb group of each limb, whatever its words."""
    words = sentence.words
    for statement in sentence.outline.statements:
        for limb in statement.limbs:
            for index in range(words.trimmed(limb.span).start, limb.span.stop):
                if index != statement.verb and not _is_verbal(words, index):
                    break
                yield index


def _is_verbal(words: Words, index: int) -> bool:
    if words.starts(FORCE["modal"], index) or words.at(index) in PLAIN["auxiliary"]:
        return True
    if words.is_noun(index) or words.tag(index) not in ("VB", "VBZ", "VBP", "VBN", "VBD"):
        return False
    # A participle is the verb of "shall be fixed", but a modifier in "shall have fixed seats".
    passive = words.at(index - 1) in ("be", "is", "are", "not") and not words.is_noun(index + 1)
    return passive or words.tag(index) not in ("VBN", "VBD")


def _mood_words(sentence: Sentence) -> Iterator[int]:
    words, outline = sentence.words, sentence.outline
    starts = (statement.subject.start for statement in outline.statements)
    yield from (start for start in starts if words.at(start) in ("no", "neither", "only"))
    yield from positions(words.find(FORCE["contrasting"] | JOINTS["anaphor"] | FORCE["reporting"]))
    for span in words.find(FORCE["waiving"] | FORCE["forbidding"]):
        if span.start in outline.statement_at(span.start).predicate and not outline.aside_at(
            span.start
        ):
            yield from span


def _citations(sentence: Sentence) -> Iterator[int]:
    """What a predicate says is to be complied with is a demand, not a qualifier."""
    words, outline = sentence.words, sentence.outline
    for opener in words.find(JOINTS["overriding"]):
        yield from takewhile(lambda index: _cites(words, index), words.whole[opener.stop :])
    for verb in words.find(FORCE["complying"]):
        in_predicate = verb.start in outline.statement_at(verb.start).predicate
        if (in_predicate or words.at(verb.start) == "compliance") and not outline.aside_at(
            verb.start
        ):
            cited = list(takewhile(lambda index: _cites(words, index), words.whole[verb.stop :]))
            yield from (*verb, *cited) if cited else ()


def _cites(words: Words, index: int) -> bool:
    word = words.at(index)
    if word in JOINTS["placing"]:
        return words.at(index + 1) in FORCE["division"] | PLAIN["reference"] | JOINTS["anaphor"]
    is_name = (
        (word == "," and words.at(index + 1)[:1].isdigit())
        or words.tag(index).startswith("NNP")
        or any(c.isdigit() for c in word)
    )
    labelled = words.elements[index][2:] == "Ref" and not words.starts(ASIDE_OPENERS, index)
    return is_name or labelled or word in PLAIN["citation"] | FORCE["division"] | PLAIN["reference"]


def _datums(sentence: Sentence, plain: Plainness, chances: Sequence[float]) -> Iterator[range]:
    """Phrases that say from where a length is measured: "above the pitch line"."""
    words, known = sentence.words, replace(plain, also=PLAIN["datum"] | JOINTS["datum"])
    for start in words.whole:
        if words.at(start) not in JOINTS["datum"] or not _may_open_datum(sentence, plain, start):
            continue
        span = _datum_from(sentence, plain, start)
        chance = mean_chance(chances, span)
        if _names_a_case(plain, span):
            continue
        dismissed = (
            bool(chances) and chance < _SURELY_NOT_QUALIFYING and words.at(start) in _SURE_DATUMS
        )
        if dismissed or (known.covers(span) and chance < SURELY_QUALIFYING):
            yield span


def _names_a_case(plain: Plainness, span: range) -> bool:
    """ "Above a balcony", and for a rail "above landings", say which elements are meant."""
    words = plain.words
    places = words.find(HEADINGS["class"] | HEADINGS["rooms"], span)
    if any(not plain.covers(place) for place in places):
        return True
    level = words.has(KIND_WORDS["landing"].plain, span) and not words.has(
        PLAIN["floors"] | KIND_WORDS["stair"].plain, span
    )
    return level and plain.measure in ("guard.height", "handrail.height")


def _may_open_datum(sentence: Sentence, plain: Plainness, index: int) -> bool:
    """Only after the quantity or its attribute: "doors to stairs" has no datum."""
    words, outline = sentence.words, sentence.outline
    statement = outline.statement_at(index)
    if index in plain.excused:
        return False
    if index in statement.predicate and not outline.aside_at(index):
        before = range(outline.limb_at(index).span.start, index)
        return any(i in plain.excused for i in before) or words.has(ANY_MEASURE, before)
    measured = words.has(ANY_MEASURE, range(statement.subject.start, index)) or words.amounts_in(
        range(index - 6, index)
    )
    return bool(measured) and words.at(index) in ("above", "from", "between", "over")


def _datum_from(sentence: Sentence, plain: Plainness, start: int) -> range:
    words, outline = sentence.words, sentence.outline
    predicate, aside = outline.statement_at(start).predicate, outline.aside_at(start)
    limit = outline.limb_at(start).span.stop if start in predicate else predicate.start
    for index in range(start + 1, limit):
        placing = words.at(index) in JOINTS["placing"] | JOINTS["relative"]
        if (
            (placing and words.at(index) != "leading")
            or index in plain.excused
            or outline.aside_at(index) is not aside
        ):
            return range(start, index)
    return range(start, limit)
