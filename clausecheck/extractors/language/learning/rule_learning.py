"""Learn correction rules from a network's errors, with Brill's algorithm."""

from collections.abc import Iterator, Sequence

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


class _Replay:
    """Hands nltk the network's labels, in the order in which it asks for the sentences."""

    def __init__(self, guesses: Sequence[tuple[str, ...]]) -> None:
        self._guesses = iter(guesses)

    def tag(self, words: Sequence[str]) -> list[tuple[str, str]]:
        return list(zip(words, next(self._guesses), strict=True))


def learn_corrections(
    examples: Sequence[Example], guesses: Sequence[Labels], settings: Corrections
) -> tuple[Correction, ...]:
    """`guesses` are the labels that the network gave to examples it was not trained on."""
    return tuple(
        rule for layer in settings.layers for rule in _learn(layer, examples, guesses, settings)
    )


def _learn(
    layer: Layer, examples: Sequence[Example], guesses: Sequence[Labels], settings: Corrections
) -> Iterator[Correction]:
    pairs = [
        (list(zip(map(str.lower, example.words), example.labels[layer], strict=True)), guess[layer])
        for example, guess in zip(examples, guesses, strict=True)
        if layer in example.labels and layer in guess
    ]
    if not pairs:
        return
    templates = [
        Template(*(Word([at]) for at in words), *(Pos([at]) for at in labels))
        for words, labels in CONTEXTS
    ]
    trainer = BrillTaggerTrainer(_Replay([g for _, g in pairs]), templates, deterministic=True)
    learned = trainer.train(
        [truth for truth, _ in pairs], MOST_RULES, settings.least_gain, settings.least_accuracy
    )
    for rule, mends in zip(learned.rules(), learned.train_stats("rulescores"), strict=True):
        conditions = tuple(
            Condition("word" if isinstance(feature, Word) else "label", feature.positions[0], value)
            for feature, value in rule.encode_json_obj()["conditions"]
        )
        yield Correction(layer, rule.original_tag, rule.replacement_tag, conditions, mends)
