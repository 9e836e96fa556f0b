"""Everything that the frame network learns from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from clausecheck.extractors.language.frames.frame import Constraint, Frame, Passage, Role
from clausecheck.extractors.language.markup import CELL_SEPARATOR, LabelledSentence, read_markup
from clausecheck.extractors.language.offset_labels import read_offset_labels
from clausecheck.extractors.rules.syntax.numerals import NUMBER
from clausecheck.extractors.rules.syntax.units import unit_at

LABELS = Path(__file__).parents[1] / "labels"

_ROLES = {
    "require": Role.LIMIT,
    "condition": Role.CONDITION,
    "exception": Role.REPLACEMENT,
    "info": Role.INFORMATION,
}
_FORMS = {"Exception": "exception", "Note": "note", "Definitions": "definition"}
_NUMBER = re.compile(rf"{NUMBER}(?:(?::|\ in\ )\d+)?", re.VERBOSE)


@dataclass(frozen=True)
class Example:
    """Unless it is `whole`, only the frame's constraints and information elements are labelled."""

    source: str
    passage: Passage
    frame: Frame
    whole: bool = True


def sentence_examples(data: Path) -> Iterator[Example]:
    """From the taggers' labels, which give each quantity a role, a comparator and a measure."""
    for path in sorted(LABELS.glob("*.txt")):
        yield from (_example("invented", sentence) for sentence in read_markup(path))
    for path in sorted(LABELS.glob("real/*.jsonl")):
        yield from (_example(path.stem, sentence) for sentence in read_offset_labels(path, data))


def tag_spans(words: tuple[str, ...], tags: tuple[str, ...]) -> tuple[tuple[int, int, str], ...]:
    """The labelled stretches of the words joined by spaces."""
    spans: list[tuple[int, int, str]] = []
    for start, word, tag in zip(_starts(words), words, tags, strict=False):
        opened = spans.pop()[0] if tag.startswith("I-") and spans else start
        spans.append((opened, start + len(word), tag[2:]))
    return tuple(spans)


def _example(source: str, sentence: LabelledSentence) -> Example:
    text, starts = " ".join(sentence.words), _starts(sentence.words)
    constraints = []
    for limit in sentence.limits:
        start = starts[limit.anchor]
        number = _NUMBER.match(text, start)
        end = number.end() if number else start + len(sentence.words[limit.anchor])
        end = (unit_at(text, end) or ("", end))[1]
        if limit.role in _ROLES:
            measures = (limit.measure,) if limit.measure else ()
            constraints.append(
                Constraint((start, end), _ROLES[limit.role], limit.comparator, measures)
            )
    passage = Passage(text, "text", sentence.headings, sentence.lead_in, sentence.previous)
    if CELL_SEPARATOR in sentence.words:
        passage = replace(passage, form="cell")
    elif sentence.headings and sentence.headings[-1] in _FORMS:
        passage = replace(passage, form=_FORMS[passage.headings[-1]], headings=passage.headings[:-1])
    # In these labels the sentence before is any neighbour, so it is seldom worth its cost.
    previous = passage.previous if re.match(r"It|The[sy]|Such|Th[ia]", text[:4]) else ""
    passage = replace(passage, headings=passage.headings[-2:], previous=previous)
    elements = tag_spans(sentence.words, sentence.elements)
    return Example(source, passage, Frame(constraints=tuple(constraints), elements=elements), False)


def _starts(words: tuple[str, ...]) -> list[int]:
    return list(accumulate((len(word) + 1 for word in words), initial=0))
