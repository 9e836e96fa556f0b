"""Match editions that share hardly a sentence, provision by provision."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from clausecheck.pipeline.diff.edition import Wording, content_in
from clausecheck.pipeline.diff.likeness import Bag, best_pairs, likeness
from clausecheck.pipeline.diff.matching import Affinity, Match, agree, bag_of

# What each kind of agreement adds to the likelihood of a pair.
_TEXT, _IN_CONTEXT, _SECTION, _TOPIC, _NEIGHBOURHOOD, _TERM = 0.3, 0.4, 0.2, 0.1, 0.28, 0.5
_OTHER_SORT, _ASIDE, _FOREIGN_TOPIC = -0.05, -0.08, -0.2
_ANCHOR, _SURE, _SURE_TEXT, _NEARLY_AS_GOOD, _SAME_MATTER = 0.44, 0.68, 0.6, 0.05, 0.55
_REACH = 12
"""How many wordings away a sure pair still speaks for another."""
_RIVALS, _RIVALRY, _COMPANY = 5, 0.7, 0.4
_TOPIC_DEPTH, _TELLING_WORDS, _SPARE_WORDINGS = 2, 5, 2


def rewrite_matches(old: Sequence[Wording], new: Sequence[Wording]) -> list[Match]:
    """Sure pairs of sentences, and then loose pairs of provisions.

    Advice and drawings may hold what a requirement was or became, and are otherwise left out.
    """
    old, new = (
        [w for w in side if not w.says_nothing and not w.points_to_itself] for side in (old, new)
    )
    text, scores = _scores(old, new)
    good = (text >= _SURE_TEXT) & (scores >= _best_of_either(scores) - _NEARLY_AS_GOOD)
    pairs = ((old[i], new[j]) for i, j in best_pairs(scores * good, _SURE))
    matches = [Match([a], [b]) for a, b in pairs if _is_normative(a) or _is_normative(b)]
    done = {wording for match in matches for wording in (*match.old, *match.new)}
    for left, found in _counterparts(new, old, scores.T, done):
        matches += [Match(found, left, loose=True)] if found else [Match([], [w]) for w in left]
    done.update(wording for match in matches for wording in match.old)
    for left, found in _counterparts(old, new, scores, done):
        matches += [Match(left, found, loose=True)] if found else [Match([w], []) for w in left]
    return matches


def _is_normative(wording: Wording) -> bool:
    if wording.printed.form in ("advisory", "figure"):
        return False
    return any(each.in_ledger or each.printed.term for each in wording.chain)


def _counterparts(
    own: Sequence[Wording], others: Sequence[Wording], scores: np.ndarray, done: set[Wording]
) -> Iterator[tuple[list[Wording], list[Wording]]]:
    """What is left of each provision, with the provision of the other edition on its matter."""
    theirs = _provisions(others)
    scores = _weighed(scores)
    for places in _provisions(own).values():
        places = [place for place in places if _is_normative(own[place])]
        if not (left := [own[place] for place in places if own[place] not in done]):
            continue
        votes: dict[object, float] = defaultdict(float)
        for row in scores[places]:
            if row.max() >= _SAME_MATTER:
                votes[others[row.argmax()].provision] += row.max() ** 3
        found = theirs[max(votes, key=votes.__getitem__)] if votes else []
        found = [place for place in found if _is_normative(others[place])] or found
        if left[0].printed.term:  # no other term's definition is this one's
            found = [place for place in found if _term(others[place]) == _term(left[0])]
        nearest = sorted(found, key=lambda place: -scores[places, place].max())
        yield left, [others[place] for place in sorted(nearest[: len(left) + _SPARE_WORDINGS])]


def _term(wording: Wording) -> str:
    return wording.printed.term.casefold().removesuffix("s")


def _weighed(scores: np.ndarray) -> np.ndarray:
    """A candidate that suits others better counts for less; so does any, among new provisions."""
    rivals = np.partition(scores, -_RIVALS, axis=0)[-_RIVALS:].mean(0)
    scores = scores + _RIVALRY * (scores - rivals)
    window = np.exp(-abs(np.arange(-2 * _REACH, 2 * _REACH + 1)) / (_REACH / 2))
    company = np.convolve(scores.max(1).clip(max=1), window / window.sum(), "same")
    return scores + _COMPANY * company[:, None]


def _provisions(wordings: Sequence[Wording]) -> dict[object, list[int]]:
    places: dict[object, list[int]] = defaultdict(list)
    for place, wording in enumerate(wordings):
        places[wording.provision].append(place)
    return places


def _scores(old: Sequence[Wording], new: Sequence[Wording]) -> tuple[np.ndarray, np.ndarray]:
    """How alike the texts of each pair are, and how likely the pair is."""
    before, after = list(map(bag_of, old)), list(map(bag_of, new))
    text = likeness(before, after)
    # A sentence of two or three words is like too many others.
    sizes = (np.array([len(bag) for bag in side], dtype=np.float32) for side in (before, after))
    scores = _TEXT * text * np.sqrt((np.minimum.outer(*sizes) / _TELLING_WORDS).clip(max=1))
    scores += _IN_CONTEXT * likeness(list(map(_in_context, old)), list(map(_in_context, new)))
    scores += _SECTION * Affinity(old, new, ()).between(old, new)
    scores += _OTHER_SORT * ~agree(old, new, lambda w: w.exempts)
    scores += _ASIDE * ~agree(old, new, _is_normative)
    anchors = best_pairs(scores * (scores >= _best_of_either(scores)), _ANCHOR)
    scores += _NEIGHBOURHOOD * _support(anchors, scores.shape)
    scores += _topic_scores(old, new)
    defined = np.add.outer(*([bool(w.printed.term) for w in side] for side in (old, new)))
    same_term = agree(old, new, _term)
    return text, scores + _TERM * defined * (same_term.astype(np.float32) * 1.5 - 0.5)


def _best_of_either(scores: np.ndarray) -> np.ndarray:
    return np.maximum.outer(scores.max(1), scores.max(0))


def _in_context(wording: Wording) -> Bag:
    return content_in(wording.printed.headings[1:]) | dict(bag_of(wording))


def _support(anchors: Sequence[tuple[int, int]], shape: tuple[int, ...]) -> np.ndarray:
    """From 0 to 1, how many sure pairs lie near each pair in both editions."""
    rows, columns = (
        np.exp(-abs(np.subtract.outer(np.arange(size), [a[side] for a in anchors])) / _REACH)
        for side, size in enumerate(shape)
    )
    support = rows.astype(np.float32) @ columns.T.astype(np.float32)
    for pair in anchors:
        support[pair] -= 1  # a pair is no evidence for itself
    return np.tanh(support)


def _topic_scores(old: Sequence[Wording], new: Sequence[Wording]) -> np.ndarray:
    """A ramp in a play area is not the old edition's ramp, if that knew of no play areas."""
    topics = [[w.printed.headings[:_TOPIC_DEPTH] for w in side] for side in (old, new)]
    distinct = [list(dict.fromkeys(side)) for side in topics]
    names = [[content_in(topic[-1:]) for topic in side] for side in distinct]
    scores = _TOPIC * likeness(*names)
    for side, others in enumerate((new, old)):
        known = {atom for w in others if _is_normative(w) for atom in _in_context(w)}
        foreign = [len(name.keys() - known) / max(len(name), 1) for name in names[side]]
        scores += _FOREIGN_TOPIC * np.expand_dims(np.sqrt(foreign), 1 - side)
    places = ([d.index(topic) for topic in side] for side, d in zip(topics, distinct, strict=True))
    return scores[np.ix_(*places)]
