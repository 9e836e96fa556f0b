"""Small changes to a labelled sentence that keep its labels true, or change them in step."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from clausecheck.extractors.language.markup import CELL_SEPARATOR, LabelledSentence
from clausecheck.reasoning.measures import MEASURES, kind_of
from training.limits.composed import PHRASES

_SYNONYMS = {word: group for group in PHRASES["variation"]["synonyms"] for word in group}
_NOUNS = PHRASES["variation"]["nouns"]
_THINGS = [thing for thing in PHRASES["other"]["things"] if thing.isalpha()]
_ANY_KIND_MAY_HAVE = ("width", "height", "length", "thickness", "fire_rating", "u_value")


def varied(
    sentence: LabelledSentence, others: Sequence[LabelledSentence], chance: random.Random
) -> LabelledSentence:
    if chance.random() < 0.25:
        sentence = _about_another_thing(sentence, chance)
    if chance.random() < 0.4:
        sentence = _respelt(sentence, {w: chance.choice(group) for w, group in _SYNONYMS.items()})
    return _in_other_context(sentence, others, chance)


def _in_other_context(
    sentence: LabelledSentence, others: Sequence[LabelledSentence], chance: random.Random
) -> LabelledSentence:
    """Publishers differ in what stands above a sentence, so the heads must not lean on it."""
    headings, previous = sentence.headings, sentence.previous
    if chance.random() < 0.4:
        headings = headings[-chance.randint(1, 2) :]
    if chance.random() < 0.15:
        headings = (*chance.choice(others).headings[:1], *headings)
    stands_alone = not (previous or sentence.lead_in or CELL_SEPARATOR in sentence.words)
    if chance.random() < 0.3:
        previous = ""
    elif stands_alone and chance.random() < 0.2:
        previous = chance.choice(others).previous
    return replace(sentence, headings=headings, previous=previous)


def _about_another_thing(sentence: LabelledSentence, chance: random.Random) -> LabelledSentence:
    """A corridor's width becomes a ramp's, or a duct's: only the noun tells them apart."""
    measures = [limit.measure for limit in sentence.limits if limit.measure]
    kinds, attributes = {kind_of(m) for m in measures}, {m.partition(".")[2] for m in measures}
    if len(kinds) != 1 or not kinds <= _NOUNS.keys() or attributes.difference(_ANY_KIND_MAY_HAVE):
        return sentence
    kind = kinds.pop()
    words = {word.lower().removesuffix("s") for word in sentence.words}
    others = [
        other
        for other, nouns in _NOUNS.items()
        if words.isdisjoint(nouns) and all(f"{other}.{name}" in MEASURES for name in attributes)
    ]
    new_kind = chance.choice([*others, None])
    if words.isdisjoint(_NOUNS[kind]) or ("door" in (kind, new_kind) and "width" in attributes):
        return sentence
    noun = chance.choice(_NOUNS[new_kind] if new_kind else _THINGS)
    limits = tuple(
        replace(limit, measure=new_kind and limit.measure and limit.measure.replace(kind, new_kind))
        for limit in sentence.limits
    )
    return _respelt(replace(sentence, limits=limits), dict.fromkeys(_NOUNS[kind], noun))


def _respelt(sentence: LabelledSentence, swaps: Mapping[str, str]) -> LabelledSentence:
    def swapped(word: str) -> str:
        plain = word.lower()
        if plain.endswith("s") and plain[:-1] in swaps:
            return f"{swaps[plain[:-1]]}s"
        return swaps.get(plain, word)

    def in_text(text: str) -> str:
        return re.sub(r"[\w-]+", lambda word: swapped(word[0]), text)

    return replace(
        sentence,
        words=tuple(map(swapped, sentence.words)),
        headings=tuple(map(in_text, sentence.headings)),
        lead_in=in_text(sentence.lead_in),
        previous=in_text(sentence.previous),
    )
