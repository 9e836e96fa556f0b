"""Precision, recall and F1 of a tagger's labels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from clausecheck.extractors.language.conll import LAYERS, Example, Layer, kind_of, spans
from clausecheck.extractors.language.network.assembly import Labels

CLAUSE_TAGS = ("WDT", "WP", "WP$", "WRB")
CLAUSE_WORDS = ("if", "unless", "except")
COMPUTABILITY = ("moderately high", "moderately low", "low")


@dataclass(frozen=True)
class Score:
    """`count` is the number of true words or spans."""

    precision: float
    recall: float
    f1: float
    count: int


@dataclass(frozen=True)
class LayerScores:
    """Words are compared without B- and I-, except in `exact`; spans must match at both ends.

    `weighted` is the mean over labels by their counts. `confusion` is by true, then given label.
    """

    accuracy: float
    exact: float
    weighted: Score
    macro_f1: float
    span_micro: Score | None
    span_macro_f1: float | None
    by_label: dict[str, Score]
    by_document: dict[str, Score]
    by_computability: dict[str, Score]
    confusion: dict[str, dict[str, int]]


Scores = dict[Layer, LayerScores]
Pair = tuple[Example, tuple[str, ...], tuple[str, ...]]


def score(examples: Sequence[Example], guesses: Sequence[Labels]) -> Scores:
    """Each layer that both the examples and the guesses have."""
    scores = {}
    for layer in LAYERS:
        pairs = [
            (example, example.labels[layer], guess[layer])
            for example, guess in zip(examples, guesses, strict=True)
            if layer in example.labels and layer in guess
        ]
        if pairs:
            scores[layer] = _layer_scores(pairs)
    return scores


def computability(example: Example) -> str:
    """As noted, or else by the number of restricting clauses: none, one, or several."""
    if noted := example.notes.get("computability"):
        return noted
    if "pos" not in example.labels:
        return "unknown"
    clauses = sum(
        tag in CLAUSE_TAGS or word.lower() in CLAUSE_WORDS
        for word, tag in zip(example.words, example.labels["pos"], strict=True)
    )
    return COMPUTABILITY[min(clauses, len(COMPUTABILITY) - 1)]


def _layer_scores(pairs: list[Pair]) -> LayerScores:
    cells = _confusion(pairs)
    by_label = _by_label(cells)
    weighted = _weighted(by_label)
    confusion: dict[str, dict[str, int]] = defaultdict(dict)
    for (true, said), count in sorted(cells.items()):
        confusion[true][said] = count
    span_micro, span_macro = _span_scores(pairs)
    return LayerScores(
        accuracy=weighted.recall,
        exact=fmean(a == b for _, true, said in pairs for a, b in zip(true, said, strict=True)),
        weighted=weighted,
        macro_f1=fmean(each.f1 for each in by_label.values() if each.count),
        span_micro=span_micro,
        span_macro_f1=span_macro,
        by_label=by_label,
        by_document=_grouped(pairs, lambda example: example.document),
        by_computability=_grouped(pairs, computability),
        confusion=dict(confusion),
    )


def _confusion(pairs: list[Pair]) -> Counter[tuple[str, str]]:
    return Counter(
        (kind_of(a), kind_of(b)) for _, true, said in pairs for a, b in zip(true, said, strict=True)
    )


def _by_label(cells: Counter[tuple[str, str]]) -> dict[str, Score]:
    true: Counter[str] = Counter()
    said: Counter[str] = Counter()
    for (label, guess), count in cells.items():
        true[label] += count
        said[guess] += count
    return {x: _score(cells[x, x], said[x], true[x]) for x in sorted(true | said)}


def _weighted(by_label: dict[str, Score]) -> Score:
    counts = [each.count for each in by_label.values()]
    columns = zip(*((s.precision, s.recall, s.f1) for s in by_label.values()), strict=True)
    precision, recall, f1 = (fmean(column, counts) for column in columns)
    return Score(precision, recall, f1, sum(counts))


def _grouped(pairs: list[Pair], group_of: Callable[[Example], str]) -> dict[str, Score]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[group_of(pair[0])].append(pair)
    return {name: _weighted(_by_label(_confusion(groups[name]))) for name in sorted(groups)}


def _span_scores(pairs: list[Pair]) -> tuple[Score | None, float | None]:
    true = {(*span, index) for index, pair in enumerate(pairs) for span in spans(pair[1])}
    said = {(*span, index) for index, pair in enumerate(pairs) for span in spans(pair[2])}
    if not true:
        return None, None
    hits, given, wanted = (Counter(span[0] for span in some) for some in (true & said, said, true))
    macro = fmean(_score(hits[kind], given[kind], wanted[kind]).f1 for kind in sorted(wanted))
    return _score(hits.total(), len(said), len(true)), macro


def _score(hits: int, said: int, true: int) -> Score:
    return Score(hits / max(said, 1), hits / max(true, 1), 2 * hits / max(said + true, 1), true)
