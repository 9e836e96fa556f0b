"""Labelled sentences, varied a little each time, as batches for the limit heads."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from clausecheck.extractors.language.analyses import Passage
from clausecheck.extractors.language.limits.heads import Labels
from clausecheck.extractors.language.limits.inputs import FIRST_MAGNITUDE, Encoded, Encoder
from clausecheck.extractors.language.limits.network import EXEMPTING, PLAIN, QUALIFYING
from clausecheck.extractors.language.markup import (
    ELEMENTS,
    LabelledLimit,
    LabelledSentence,
    read_markup,
)
from clausecheck.extractors.language.offset_labels import read_offset_labels
from training.held_out import HeldOut
from training.limits.variation import varied

IGNORED = -100
_LABELS = Path(__file__).parents[1] / "labels"
_BATCH = 32
_PLACES = ("in", "within", "serving", "at", "for", "where", "if", "when", "on")


@dataclass(frozen=True)
class Batch:
    features: Tensor
    elements: Tensor
    passages: Tensor
    anchors: Tensor
    roles: Tensor
    comparators: Tensor
    measures: Tensor
    words: Tensor


def labelled_sentences(data: Path) -> list[LabelledSentence]:
    written = [s for path in sorted(_LABELS.rglob("*.txt")) for s in read_markup(path)]
    held_out = HeldOut(data)
    written = [s for s in written if not held_out.is_held_out(" ".join(s.words))]
    real = [s for path in sorted(_LABELS.rglob("*.jsonl")) for s in read_offset_labels(path, data)]
    return [sentence for sentence in written + real if sentence.limits]


def qualifying_phrases(sentences: Sequence[LabelledSentence]) -> list[str]:
    """Short qualifiers with no number in them, which fit into any sentence."""
    phrases = {
        " ".join(sentence.words[start:end]).lower()
        for sentence in sentences
        for limit in sentence.limits
        for start, end in limit.qualifiers
        if 1 < end - start < 10
        and sentence.words[start].lower() in _PLACES
        and all(word.replace("-", "").isalpha() for word in sentence.words[start:end])
        and not any(start <= other.anchor < end for other in sentence.limits)
    }
    return sorted(phrases)


def passage_of(sentence: LabelledSentence) -> Passage:
    anchors = tuple(limit.anchor for limit in sentence.limits)
    return Passage(sentence.words, anchors, sentence.headings, sentence.lead_in, sentence.previous)


def batches(
    sentences: Sequence[LabelledSentence], labels: Labels, encoder: Encoder, chance: random.Random
) -> list[Batch]:
    by_length = defaultdict(list)
    for sentence in chance.sample(sentences, len(sentences)):
        encoded = encoder.encode(passage_of(varied(sentence, sentences, chance)))
        by_length[len(encoded.features)].append((sentence, encoded))
    made = [
        _batch(group[start : start + _BATCH], labels)
        for group in by_length.values()
        for start in range(0, len(group), _BATCH)
    ]
    return chance.sample(made, len(made))


def _batch(group: list[tuple[LabelledSentence, Encoded]], labels: Labels) -> Batch:
    features = torch.from_numpy(np.stack([encoded.features for _, encoded in group]))
    ids, _, shapes, _ = features.unbind(-1)
    ids[(torch.rand(ids.shape) < 0.04) & (ids > 40)] = 1
    shapes[(torch.rand(shapes.shape) < 0.4) & (shapes >= FIRST_MAGNITUDE)] = 1
    elements = torch.full(ids.shape, IGNORED)
    for row, (sentence, encoded) in enumerate(group):
        tags = [ELEMENTS.index(element[2:]) for element in sentence.elements]
        elements[row, encoded.start : encoded.start + len(tags)] = torch.tensor(tags)
    rows = [
        (
            row,
            encoded.start + limit.anchor,
            *_choices(limit, labels),
            list(_marks(limit, sentence, encoded)),
        )
        for row, (sentence, encoded) in enumerate(group)
        for limit in sentence.limits
    ]
    return Batch(features, elements, *map(torch.tensor, zip(*rows, strict=True)))


def _choices(limit: LabelledLimit, labels: Labels) -> tuple[int, int, int]:
    comparator = labels.comparators.index(limit.comparator) if limit.comparator else IGNORED
    unsaid = limit.role == "info" and not limit.comparator
    measure = IGNORED if unsaid else labels.measures.index(limit.measure)
    return labels.roles.index(limit.role), comparator, measure


def _marks(limit: LabelledLimit, sentence: LabelledSentence, encoded: Encoded) -> Iterator[int]:
    for place in range(-encoded.start, len(encoded.features) - encoded.start):
        if limit.role not in ("require", "exception") or not 0 <= place < len(sentence.words):
            yield IGNORED
        elif any(start <= place < end for start, end in limit.exemptions):
            yield EXEMPTING
        else:
            yield QUALIFYING if any(a <= place < b for a, b in limit.qualifiers) else PLAIN
