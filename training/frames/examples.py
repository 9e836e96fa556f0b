"""Everything that the frame network learns from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from clausecheck.extractors.language.frames.frame import Constraint, Frame, Passage, Role, Span
from clausecheck.extractors.language.markup import CELL_SEPARATOR, LabelledSentence, read_markup
from clausecheck.extractors.language.offset_labels import read_offset_labels
from clausecheck.extractors.language.tagger import load_tagger
from clausecheck.extractors.language.tokens import tokenize
from clausecheck.extractors.rules.quantities.numerals import NUMBER
from clausecheck.extractors.rules.quantities.units import unit_at
from training.frames import stored
from training.frames.scored_text import tagged_key, untrained_codes
from training.frames.written import read_written

INVENTED = "invented"
LABELS = Path(__file__).parents[1] / "labels"
WRITTEN = Path(__file__).parent / "invented"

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


def all_examples(data: Path) -> list[Example]:
    """Less what is close to scored text. Whole frames get the tagger's information elements."""
    whole = [
        Example(path.stem, *labelled)
        for path in sorted(stored.FOLDER.glob("*.jsonl"))
        for labelled in stored.read_stored(path, data)
    ]
    whole += [
        Example(INVENTED, *labelled)
        for path in sorted(WRITTEN.glob("*.txt"))
        for labelled in read_written(path)
    ]
    key, untrained = tagged_key(data), untrained_codes(data)
    return [
        example
        for example in (*_with_elements(whole), *_sentence_examples(data))
        if not any(
            key.is_near(text) or (example.source == INVENTED and untrained.is_near(text))
            for text in (example.passage.text, example.passage.lead_in, example.passage.previous)
        )
    ]


def _with_elements(examples: list[Example]) -> Iterator[Example]:
    tokens = [tokenize(example.passage.text) for example in examples]
    tagged = load_tagger().tag([[token.text for token in sentence] for sentence in tokens])
    for example, sentence, tags in zip(examples, tokens, tagged, strict=True):
        elements = _tag_spans([token[1:] for token in sentence], tags.elements)
        yield replace(example, frame=replace(example.frame, elements=elements))


def _sentence_examples(data: Path) -> Iterator[Example]:
    """From the taggers' labels, which give each quantity a role, a comparator and a measure."""
    for path in sorted(LABELS.glob("*.txt")):
        yield from (_example(INVENTED, sentence) for sentence in read_markup(path))
    for path in sorted(LABELS.glob("real/*.jsonl")):
        yield from (_example(path.stem, sentence) for sentence in read_offset_labels(path, data))


def _tag_spans(words: list[Span], tags: tuple[str, ...]) -> tuple[tuple[int, int, str], ...]:
    spans: list[tuple[int, int, str]] = []
    for (start, end), tag in zip(words, tags, strict=False):
        opened = spans.pop()[0] if tag.startswith("I-") and spans else start
        spans.append((opened, end, tag[2:]))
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
        passage = replace(
            passage, form=_FORMS[passage.headings[-1]], headings=passage.headings[:-1]
        )
    # In these labels the sentence before is any neighbour, so it is seldom worth its cost.
    previous = passage.previous if re.match(r"It|The[sy]|Such|Th[ia]", text[:4]) else ""
    passage = replace(passage, headings=passage.headings[-2:], previous=previous)
    elements = _tag_spans([(start, end - 1) for start, end in pairwise(starts)], sentence.elements)
    return Example(source, passage, Frame(constraints=tuple(constraints), elements=elements), False)


def _starts(words: tuple[str, ...]) -> list[int]:
    return list(accumulate((len(word) + 1 for word in words), initial=0))
