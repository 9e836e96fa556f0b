"""Plain practice sentences, put together from phrases.toml, with their labels.

Written sentences teach the hard cases; these make sure that every measure is seen with every
way of comparing, with and without a qualifier, and beside its near misses.
"""

import random
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clausecheck.extractors.language.markup import LabelledLimit, LabelledSentence
from clausecheck.extractors.language.tokens import words_of
from clausecheck.reasoning.measures import MEASURES, kind_of

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))

# Marks in a draft: «qualifier», ‹exemption›, and ¤ before each quantity.
_COMPARISONS = {
    ">=": "at least @|not less than @|no less than @|a minimum of @|@ minimum|@ or more|≥ @|@ min",
    "<=": "at most @|not more than @|no more than @|a maximum of @|@ maximum|@ or less|≤ @|"
    "not greater than @|no greater than @|up to @",
    ">": "more than @|greater than @|over @",
    "<": "less than @|under @|below @",
    ">= <=": "between @ and @|from @ to @|at least @ and at most @|@ minimum and @ maximum|"
    "not less than @ and not more than @|@ to @|in the range @ - @|at least @ but no more than @",
}
_DENIED = {">=": "less than @|under @|below @", "<=": "more than @|greater than @|over @"}
_COMPARATIVES = {
    "wide": ("narrower", "wider"),
    "high": ("lower", "higher"),
    "tall": ("shorter", "taller"),
    "long": ("shorter", "longer"),
    "deep": ("shallower", "deeper"),
    "thick": ("thinner", "thicker"),
    "steep": ("flatter", "steeper"),
}
_PLAIN_ATTRIBUTES = {"width": "wide", "height": "high", "length": "long", "thickness": "thick"}
_MODALS = ("shall", "shall", "must", "should", "is to")


@dataclass(frozen=True)
class _Draft:
    text: str
    comparators: str
    measure: str | None
    kind: str


class Composer:
    """`qualifiers` are phrases such as "in dwellings", from the written sentences."""

    def __init__(self, qualifiers: Sequence[str], seed: int) -> None:
        self._qualifiers = qualifiers
        self._random = random.Random(seed)
        self._pick = self._random.choice

    def sentence(self) -> LabelledSentence:
        draft, roll = self._draft(self._pick(list(PHRASES["measures"]))), self._random.random()
        if roll < 0.12 and " shall " in draft.text:
            return self._conditional(draft)
        headings, role, text = self._headings(draft), "require", self._qualified(draft.text)
        if roll > 0.95 and re.search(r" (shall|must) (?!not)", text) and text[:3] != "no ":
            headings, role = (*headings, "Exception"), "exception"
            text = re.sub(r" (shall|must) ", self._pick((" may ", " shall be permitted to ")), text)
        limits = [(role, comparator, draft.measure) for comparator in draft.comparators.split()]
        return self._labelled(text, limits, headings)

    def cell(self) -> LabelledSentence:
        measure = self._pick([m for m in PHRASES["measures"] if _names(m)])
        kind, name = kind_of(measure), self._pick(_names(measure))
        noun, comparator = self._pick(PHRASES["nouns"][kind]), self._pick((">=", "<="))
        bound = self._pick(("Minimum", "Min.") if comparator == ">=" else ("Maximum", "Max."))
        value, _, unit = self._quantity(measure).partition(" ")
        if self._chance(0.4) or not unit.isalnum():
            value, unit = f"{value} {unit}", ""
        unit = unit and f"({unit})"
        case = self._pick(self._qualifiers).partition(" ")[2]
        layouts = (
            (f"«{self._subtype(kind)}s»", f"{bound} {name} {unit}", f"{noun}s"),
            (f"«{case}»", f"{bound} {name} {unit}", f"{noun} dimensions"),
            (f"«{case}»", f"{bound} {noun} {name} {unit}", "Limits"),
            (f"«{case}»", f"{name} {unit}", f"{bound} {name} of {noun}s"),
            (noun, f"{bound} {name} {unit}", "Limiting values"),
            (f"{noun} {name} {unit}", bound, "Dimensions"),
        )
        row, column, caption = self._pick(layouts)
        headings = (f"Table {self._random.randint(1, 9)} {caption}",)
        return self._labelled(
            f"{row} | {column} | ¤ {value}", [("require", comparator, measure)], headings
        )

    def _draft(self, measure: str) -> _Draft:
        kind, entry = kind_of(measure), PHRASES["measures"][measure]
        noun = self._pick(PHRASES["nouns"][kind])
        if self._chance(0.25):
            noun = f"«{self._subtype(kind)}»"
        label: str | None = measure
        names = _names(measure)
        if MEASURES[measure].unit == "m" and self._chance(0.3):
            name, adjective = self._pick(list(_PLAIN_ATTRIBUTES.items()))
            label, noun, names, entry = (
                None,
                self._near_miss(kind),
                [name],
                {"adjectives": [adjective]},
            )
        ways = [way for way in ("adjectives", "subjects", "frames", "spheres") if way in entry]
        way = self._pick(ways + ["names"] * (2 if names else 0))
        phrase = self._pick(names if way == "names" else entry[way]).replace("{n}", noun)
        if way == "spheres":
            text, comparators = phrase.replace("{q}", "@").rstrip("."), "<"
        elif way == "frames":
            comparison, comparators = self._comparison()
            text = phrase.replace("{q}", comparison).rstrip(".")
        else:
            text, comparators = getattr(self, f"_with_{way}")(phrase, noun)
        text = re.sub("@", lambda _: f"¤ {self._quantity(measure)}", text.replace("»s", "s»"))
        return _Draft(text, comparators, label, kind)

    def _with_names(self, name: str, noun: str) -> tuple[str, str]:
        whole = self._pick(
            (f"{noun}s", f"a {noun}", f"every {noun}", f"each {noun}", f"all {noun}s")
        )
        if self._chance(0.5):
            subject = self._pick(
                (f"the {name} of {whole}", f"the {name} of {whole}", f"{noun} {name}")
            )
            return self._with_subjects(subject, noun)
        modal, verb = self._pick(_MODALS), self._pick(("have", "have", "provide", "achieve"))
        comparator = self._pick((">=", "<="))
        bound = "minimum" if comparator == ">=" else "maximum"
        comparison, comparators = self._comparison()
        denied = self._pick(_DENIED[comparator].split("|"))
        return self._pick(
            (
                (f"{whole} {modal} {verb} a {name} of {comparison}", comparators),
                (f"{whole} {modal} {verb} a {name} of {comparison}", comparators),
                (f"{whole} {modal} {verb} a {bound} {name} of @", comparator),
                (f"provide {whole} with a {name} of {comparison}", comparators),
                (f"no {noun} {self._pick((modal, 'may'))} have a {name} of {denied}", comparator),
                (f"{whole} {modal} not have a {name} {denied}", comparator),
                (f"a {name} of {denied} is not permitted for {whole}", comparator),
                (f"{noun}s with a {name} of {denied} are prohibited", comparator),
                (f"the {bound} {name} of {whole} {self._pick(('is', 'shall be'))} @", comparator),
            )
        )

    def _with_subjects(self, subject: str, noun: str) -> tuple[str, str]:
        modal, comparator = self._pick(_MODALS), self._pick((">=", "<="))
        comparison, comparators = self._comparison()
        denied = self._pick(_DENIED[comparator].split("|"))
        never = self._pick(("not", "not", "never", "in no case", "nowhere"))
        return self._pick(
            (
                (f"{subject} {modal} be {comparison}", comparators),
                (f"{subject} {modal} be {comparison}", comparators),
                (f"ensure that {subject} is {comparison}", comparators),
                (f"{subject} {self._pick((modal, 'may'))} {never} exceed @", "<="),
                (f"{subject} {modal} {never} be {denied}", comparator),
                (f"{subject} {self._pick(('is', 'shall be'))} limited to @", "<="),
            )
        )

    def _with_adjectives(self, adjective: str, noun: str) -> tuple[str, str]:
        whole = self._pick((f"{noun}s", f"a {noun}", f"every {noun}", f"each {noun}"))
        modal, side = self._pick(_MODALS), self._random.randrange(2)
        than, comparator = f"{_COMPARATIVES[adjective][side]} than @", (">=", "<=")[side]
        comparison, comparators = self._comparison()
        names = [name for name, plain in _PLAIN_ATTRIBUTES.items() if plain == adjective]
        measured = self._pick([adjective, adjective, *(f"in {name}" for name in names)])
        options = [
            (f"{whole} {self._pick((modal, 'may'))} not be {than}", comparator),
            (f"{whole} {modal} be no {than}", comparator),
            (f"no {noun} {self._pick((modal, 'may'))} be {than}", comparator),
            (f"{noun}s {than} are not allowed", comparator),
        ]
        if adjective != "steep":
            options += [(f"{whole} {modal} be {comparison} {measured}", comparators)] * 6
        return self._pick(options)

    def _conditional(self, draft: _Draft) -> LabelledSentence:
        """A requirement that another quantity switches on."""
        named = [m for m in PHRASES["measures"] if _names(m)]
        trigger = self._pick([m for m in named if kind_of(m) == draft.kind] or named)
        comparator = self._pick((">", ">", "<", ">=", "<="))
        comparison = self._pick(_COMPARISONS[comparator].split("|"))
        comparison = comparison.replace("@", f"¤ {self._quantity(trigger)}")
        name, noun = self._pick(_names(trigger)), self._pick(PHRASES["nouns"][kind_of(trigger)])
        limits = [("require", c, draft.measure) for c in draft.comparators.split()]
        condition = [("condition", comparator, trigger)]
        subject, _, rest = draft.text.partition(" shall ")
        if (
            kind_of(trigger) == draft.kind
            and draft.measure
            and "¤" not in subject
            and self._chance(0.5)
        ):
            text = f"{subject} «with a {name} of {comparison}» shall {rest}"
        else:
            opener = self._pick(("where", "if", "when"))
            text = f"«{opener} the {name} of a {noun} is {comparison}» , {draft.text}"
        return self._labelled(text, condition + limits, self._headings(draft))

    def _qualified(self, text: str) -> str:
        qualifier, roll = self._pick(self._qualifiers), self._random.random()
        if roll < 0.12:
            return f"«{qualifier}» , {text}"
        if roll < 0.24 and not qualifier.startswith(("if", "when")):
            return re.sub(r" (shall|must|should) ", rf" «{qualifier}» \1 ", text, count=1)
        if roll < 0.3:
            return f"{text} «{qualifier}»"
        return f"{text} , ‹except {qualifier}›" if roll < 0.35 else text

    def _headings(self, draft: _Draft) -> tuple[str, ...]:
        """Chapters often name several kinds, and the sentence decides between them."""
        own, other = (
            self._pick(PHRASES["nouns"][k])
            for k in (draft.kind, self._pick(list(PHRASES["nouns"])))
        )
        outer = self._pick(
            (f"{own}s", f"{own}s and {other}s", f"{other}s and {own}s", "General", "")
        )
        inner = self._pick(
            [*(_names(draft.measure) if draft.measure else ()), "Dimensions", "", ""]
        )
        return tuple(filter(None, (outer, inner)))

    def _comparison(self) -> tuple[str, str]:
        comparators = self._random.choices(list(_COMPARISONS), (8, 7, 1, 1, 3))[0]
        return self._pick(_COMPARISONS[comparators].split("|")), comparators

    def _quantity(self, measure: str) -> str:
        entry = PHRASES["measures"][measure]
        value = self._random.uniform(*entry["range"])
        feet, inches = divmod(max(1, round(value / 0.0254)), 12)
        millimetres, hours = round(value * 1000), max(1, round(value / 60))
        spellings = {
            "m": [f"{value:.1f} m", f"{value:.2f} metres", f"{feet} feet ( {millimetres} mm )"]
            if value > 4
            else [
                *[f"{millimetres} mm"] * 3,
                f"{value:.2f} m",
                f"{value * 100:.0f} cm",
                f"{feet * 12 + inches} inches ( {millimetres} mm )",
                f"{feet * 12 + inches} in.",
                f"{feet} feet {inches} inches" if feet else f"{inches} 1/2 inches",
            ],
            "m2": [
                f"{value:.1f} m2",
                f"{value:.1f} square metres",
                f"{value * 10.76:.0f} square feet",
            ],
            "min": [
                f"{value // 15 * 15:.0f} minutes",
                f"{hours} hours",
                f"{value // 15 * 15:.0f} min",
            ],
            "W/m2K": [f"{value:.2f} W/m2K", f"{value:.2f} W/(m2·K)", f"{value / 5.68:.3f}"],
            "deg": [f"{value:.0f} degrees", f"{value:.0f} °"],
            "count": [
                f"{value:.0f}",
                "one two three four".split()[min(3, round(value) - 1)]
                if 1 <= value < 4.5
                else f"{value:.0f}",
            ],
            "ratio": [
                f"1:{value:.0f}",
                f"1 in {value:.0f}",
                f"{100 / value:.1f} %",
                f"{100 / value:.0f} percent",
            ],
        }[MEASURES[measure].unit]
        if entry.get("percent"):
            spellings = [f"{value:.0f} %", f"{value:.0f} percent", f"1/{100 / value:.0f}"]
        return f"{value:.2f}" if entry.get("bare") else self._pick(spellings)

    def _subtype(self, kind: str) -> str:
        if kind in PHRASES["subtypes"] and self._chance(0.7 if kind == "space" else 0.1):
            return str(self._pick(PHRASES["subtypes"][kind]))
        modifier = self._pick(PHRASES["modifiers"].get(kind, []) + PHRASES["modifiers"]["any"])
        return f"{modifier} {self._pick(PHRASES['nouns'][kind])}"

    def _near_miss(self, kind: str) -> str:
        parts = PHRASES["other"]["parts"].get(kind)
        if parts and self._chance(0.6):
            return f"{PHRASES['nouns'][kind][0]} {self._pick(parts)}"
        return str(self._pick(PHRASES["other"]["things"]))

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _labelled(
        self, text: str, limits: Sequence[tuple[str, str, str | None]], headings: tuple[str, ...]
    ) -> LabelledSentence:
        words: list[str] = []
        marks: dict[str, list[int]] = {mark: [] for mark in "«»‹›¤"}
        for word in words_of(text if "|" in text else f"{text} ."):
            if word in marks:
                marks[word].append(len(words))
            else:
                words.append(word)
        qualifiers = tuple(zip(marks["«"], marks["»"], strict=True))
        exemptions = tuple(zip(marks["‹"], marks["›"], strict=True))
        labelled = tuple(
            LabelledLimit(anchor, role, comparator, measure, qualifiers, exemptions)
            for anchor, (role, comparator, measure) in zip(marks["¤"], limits, strict=True)
        )
        return LabelledSentence("composed", tuple(words), headings=headings, limits=labelled)


def _names(measure: str) -> list[str]:
    shared = PHRASES["attributes"].get(measure.partition(".")[2], [])
    return [*PHRASES["measures"][measure].get("names", ()), *shared]
