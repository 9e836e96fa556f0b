"""The other measures that one quantity bounds: "stairs and ramps", "width and length"."""

from collections.abc import Iterator, Mapping

from clausecheck.extractors.rules.lexicon import ANY_MEASURE, MEASURE_WORDS, PLAIN
from clausecheck.extractors.rules.meaning.cues import Cues
from clausecheck.extractors.rules.meaning.support import Support, owner_kinds
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.measures import kind_of

RECTANGLES = (
    ("landing.width", "landing.length"),
    ("parking.width", "parking.length"),
    ("lift.car_width", "lift.car_depth"),
)
_OPENING = ("window.clear_width", "window.clear_height")
VARIATIONS = ("stair.riser_variation", "stair.tread_variation")


def sibling_measures(
    measure: str, words: Words, cues: Cues, supports: Mapping[str, Support]
) -> list[str]:
    if measure in VARIATIONS:
        alone = sum(amount.quantity.dimension == "m" for amount in words.amounts) == 1
        both = alone and all(words.has(MEASURE_WORDS[m].needs) for m in VARIATIONS)
        return [other for other in VARIATIONS if both and other != measure]
    kind, _, attribute = measure.partition(".")
    # A rating is also borne by what does the separating: "by walls and floors of 60 minutes".
    kinds = owner_kinds(cues, decisive=not measure.endswith("fire_rating"))
    found = [f"{other}.{attribute}" for other in kinds if kind in kinds]
    if words.says(cues.near[-3:-1], "square"):
        found += [side for pair in RECTANGLES if measure in pair for side in pair]
    if words.has(PLAIN["every_side"], range(cues.near.start - 2, cues.near.stop)):
        found += [side for pair in (*RECTANGLES, _OPENING) if measure in pair for side in pair]
    for word in _coordinated_attributes(measure, words, cues):
        fitting = (
            m for m in MEASURE_WORDS if kind_of(m) == kind and word in MEASURE_WORDS[m].attributes
        )
        alike = [m for m in fitting if ("clear" in m) == ("clear" in measure)]
        found += [m for m in alike if supports[m] >= Support.FULL][:1]
    others = (other for other in dict.fromkeys(found) if other != measure)
    return [other for other in others if supports.get(other, Support.NONE) >= Support.PARTIAL]


def _coordinated_attributes(measure: str, words: Words, cues: Cues) -> Iterator[str]:
    for joint in (i for i in cues.near if words.at(i) == "and" and not cues.adjacent):
        pair = (words.at(joint - 1), words.at(joint + 1 + (words.at(joint + 1) in ("a", "the"))))
        others = [word for word in pair if word not in MEASURE_WORDS[measure].attributes]
        if len(others) == 1 and others[0] in ANY_MEASURE:
            yield others[0]
