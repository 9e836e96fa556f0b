"""Learn correction rules from a network's errors, with Brill's algorithm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import eq

from nltk.tag.brill import Pos, Word
from nltk.tag.brill_trainer import BrillTaggerTrainer
from nltk.tbl import Template

from clausecheck.extractors.language.conll import Example, Layer
from clausecheck.extractors.language.corrections import Condition, Correction
from clausecheck.extractors.language.learning.recipes import Corrections
from clausecheck.extractors.language.network.assembly import Labels

MOST_RULES = 200
# The offsets of the words and of the labels that a rule may look at.
CONTEXTS = (
    ((0,), ()),
    ((0,), (-1,)),
    ((0,), (1,)),
    ((-1, 0), ()),
    ((0, 1), ()),
    ((-1,), ()),
    ((1,), ()),
    ((), (-1,)),
    ((), (1,)),
    ((), (-1, 1)),
    ((), (-2, -1)),
    ((), (1, 2)),
)

Row = tuple[str, ...]
Case = tuple[Row, Row, Row]  # words, their true labels, and their labels so far


class _Replay:
    """Hands nltk the network's labels, in the order in which it asks for the sentences."""

    def __init__(self, guesses: Sequence[Row]) -> None:
        self._guesses = iter(guesses)

    def tag(self, words: Sequence[str]) -> list[tuple[str, str]]:
        return list(zip(words, next(self._guesses), strict=True))


def learn_corrections(
    examples: Sequence[Example],
    guesses: Sequence[Labels],
    trained_on: Sequence[Example],
    settings: Corrections,
) -> tuple[Correction, ...]:
    """`guesses` are the labels that the network gave to examples it was not trained on.

    A rule is risky, and dropped, if it would spoil true labels of the training text. Each rule's
    gain is counted anew, since it may have rested on a rule that was dropped.
    """
    kept = []
    for layer in settings.layers:
        cases = _cases(layer, examples, guesses)
        known = _cases(layer, trained_on, [each.labels for each in trained_on])
        for rule in _proposed(layer, cases, settings):
            mended = _after(rule, cases)
            mends = _right(mended) - _right(cases)
            spoils = _right(known) - _right(_after(rule, known))
            if mends >= max(settings.least_gain, settings.least_accuracy * (mends + spoils)):
                kept.append(replace(rule, mends=mends))
                cases = mended
    return tuple(kept)


def _cases(
    layer: Layer, examples: Sequence[Example], guesses: Sequence[Mapping[Layer, Row]]
) -> list[Case]:
    return [
        (example.words, example.labels[layer], guess[layer])
        for example, guess in zip(examples, guesses, strict=True)
        if layer in example.labels and layer in guess
    ]


def _after(rule: Correction, cases: list[Case]) -> list[Case]:
    return [(words, true, rule.applied(words, said)) for words, true, said in cases]


def _right(cases: list[Case]) -> int:
    return sum(sum(map(eq, true, said)) for _, true, said in cases)


def _proposed(layer: Layer, cases: list[Case], settings: Corrections) -> Iterator[Correction]:
    if not cases:
        return
    templates = [
        Template(*(Word([at]) for at in words), *(Pos([at]) for at in labels))
        for words, labels in CONTEXTS
    ]
    trainer = BrillTaggerTrainer(
        _Replay([said for *_, said in cases]), templates, deterministic=True
    )
    truth = [list(zip(map(str.lower, words), true, strict=True)) for words, true, _ in cases]
    learned = trainer.train(truth, MOST_RULES, settings.least_gain, settings.least_accuracy)
    for rule in learned.rules():
        conditions = tuple(
            Condition("word" if isinstance(feature, Word) else "label", feature.positions[0], value)
            for feature, value in rule.encode_json_obj()["conditions"]
        )
        yield Correction(layer, rule.original_tag, rule.replacement_tag, conditions)
