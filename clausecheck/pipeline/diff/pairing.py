"""Find each demand of the old edition in the new one, by meaning and not by number."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from clausecheck.pipeline.diff.demands import Demand
from clausecheck.pipeline.diff.wording import best_pairs, content_words, likeness

# What each kind of agreement adds to the likelihood of a pair; their sum must reach _ENOUGH.
_SENTENCE, _NEARBY, _TITLE, _HEADINGS = 0.45, 0.3, 0.15, 0.25
_MEASURE, _OTHER_MEASURE, _VALUE, _ROLE, _SECTION = 0.35, -0.45, 0.2, 0.08, 0.05
_FAIR, _ENOUGH, _GOOD = 0.55, 0.6, 0.7
_FAR_APART, _MOST_GROWTH = -0.25, 2
_SAME_VALUE = 0.01
_NEARLY_AS_GOOD = 0.25


def paired(old: Sequence[Demand], new: Sequence[Demand], rewrite: bool) -> list[tuple[int, int]]:
    """Positions in `old` and in `new`. Only a rewrite may merge several demands into one."""
    families: dict[tuple[str, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, demands in enumerate((old, new)):
        for place, demand in enumerate(demands):
            families[demand.family][side].append(place)
    known = {
        w for d in old for text in (d.own_text, *d.source.headings) for w in content_words(text)
    }
    pairs = []
    for before, after in families.values():
        if before and after:
            olds, news = [old[i] for i in before], [new[j] for j in after]
            scores, same = _scores(olds, news)
            if rewrite:
                found = _after_rewrite(scores, same, _comparable(olds, news, known))
            else:
                found = best_pairs(scores, _ENOUGH)
            pairs += [(before[i], after[j]) for i, j in found]
    return pairs


def _comparable(old: Sequence[Demand], new: Sequence[Demand], known: set[str]) -> np.ndarray:
    """Whether two demands stand alike, under headings on matters that the old edition knew."""

    def standing(demand: Demand) -> str:
        return f"{demand.limit and demand.limit.role} {' | ' in demand.source.text}"

    familiar = [known.issuperset(content_words(" ".join(d.source.headings[1:]))) for d in new]
    return (np.array(list(map(standing, old)))[:, None] == list(map(standing, new))) & familiar


def _after_rewrite(
    scores: np.ndarray, same: np.ndarray, comparable: np.ndarray
) -> list[tuple[int, int]]:
    """Each old demand goes to its best match, so that none is left to pair with a special case.

    A new value is believed only between two demands that prefer each other, and only where the
    old value is not to be found in a good match.
    """
    pairs = []
    scores = np.where(comparable | same & (scores >= _GOOD), scores, 0)
    for row, candidates in enumerate(scores):
        best, kept = int(candidates.argmax()), int(np.where(same[row], candidates, 0).argmax())
        mutual = candidates[best] >= _ENOUGH and scores[:, best].argmax() == row
        needed = max(_GOOD if mutual else _FAIR, candidates[best] - _NEARLY_AS_GOOD)
        if same[row, kept] and candidates[kept] >= needed:
            pairs.append((row, kept))
        elif mutual:
            pairs.append((row, best))
    return pairs


def _scores(old: Sequence[Demand], new: Sequence[Demand]) -> tuple[np.ndarray, np.ndarray]:
    """How likely each pair is, and whether its values agree."""

    def alike(text: Callable[[Demand], str]) -> np.ndarray:
        return likeness(list(map(text, old)), list(map(text, new)))

    def across(value: Callable[[Demand], object]) -> tuple[np.ndarray, np.ndarray]:
        return np.array(list(map(value, old)))[:, None], np.array(list(map(value, new)))[None]

    scores = _SENTENCE * alike(lambda d: d.own_text) + _NEARBY * alike(lambda d: d.nearby_text)
    scores += _TITLE * alike(lambda d: " ".join(d.source.headings[-1:]))
    scores += _HEADINGS * alike(lambda d: " ".join((*d.source.headings[-4:], d.own_text)))
    before, after = across(lambda d: (d.limit.measure or "") if d.limit else d.statement)
    scores += np.where(before == after, _MEASURE, _OTHER_MEASURE) * ((before != "") & (after != ""))
    before, after = across(lambda d: abs(d.limit.value) if d.limit else 0)
    same = np.isclose(before, after, _SAME_VALUE)
    scores += _FAR_APART * (np.maximum(before, after) > _MOST_GROWTH * np.minimum(before, after))
    scores += _VALUE * same
    scores += _ROLE * np.equal(*across(lambda d: d.limit.role if d.limit else ""))
    scores += _SECTION * np.equal(*across(lambda d: d.source.section))
    return scores, same
