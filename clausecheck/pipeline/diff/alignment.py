"""Find each wording of the old edition in the new one, wherever it has moved."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausecheck.pipeline.diff.edition import Wording, content_of
from clausecheck.pipeline.diff.likeness import best_pairs, likeness, steps
from clausecheck.pipeline.diff.matching import Affinity, Match, agree, bag_of
from clausecheck.pipeline.diff.rewrites import rewrite_matches

_SHARED_TEXTS_OF_A_REVISION, _FEWEST_TEXTS_OF_A_REWRITE = 0.2, 100
_TRUSTED_RUN = 3
"""So many identical wordings in a row are the same ones, whatever their headings."""

# What each kind of agreement adds to the likelihood of a pair.
_TEXT, _SECTION, _OUTLINE, _NEIGHBOURS, _LABEL = 0.7, 0.3, 0.1, 0.12, 0.03
_OTHER_SORT, _OTHER_LEAD_IN = -0.25, -0.15
_ALIKE, _LEAST_TEXT, _ENOUGH = 0.85, 0.25, 0.58
_COVERED = 0.7
"""The share of a split or merged wording's words that must be found on the other side."""


@dataclass(frozen=True)
class Alignment:
    """`matches` are in the new edition's order, with what it removed where that stood."""

    matches: list[Match]
    rewrite: bool

    @cached_property
    def renumbered(self) -> dict[str, set[str]]:
        """The new numbers of each old section and numbered item."""
        numbers = defaultdict(set)
        for match in self.matches:
            for old, new in ((old, new) for old in match.old for new in match.new):
                before, after = _numbers(old), _numbers(new)
                for one, other in zip(before, after, strict=False):
                    numbers[one].add(other)
                numbers[before[-1]].add(after[-1])
                above = [before[0], after[0]]
                while all(above := [number.rpartition(".")[0] for number in above]):
                    numbers[above[0]].add(above[1])
        return dict(numbers)


def section_number(section: str) -> str:
    """As a cross-reference spells it: "4.1" for "Table 4.1"."""
    return section.rpartition(" ")[2]


def is_rewrite(old: Sequence[Wording], new: Sequence[Wording]) -> bool:
    before, after = ({w.outline for w in side if not w.says_nothing} for side in (old, new))
    fewest = min(len(before), len(after))
    shared = len(before & after)
    return fewest > _FEWEST_TEXTS_OF_A_REWRITE and shared < _SHARED_TEXTS_OF_A_REVISION * fewest


def align(old: Sequence[Wording], new: Sequence[Wording]) -> Alignment:
    rewrite = is_rewrite(old, new)
    matches = rewrite_matches(old, new) if rewrite else _revision_matches(old, new)
    return Alignment(_in_order(matches, old), rewrite)


def _revision_matches(old: Sequence[Wording], new: Sequence[Wording]) -> list[Match]:
    matches = list(_in_place(old, new))
    before, after = _left(old, new, matches)
    if before and after:
        scores = _scores(before, after, Affinity(old, new, matches), matches)
        matches += [Match([before[i]], [after[j]]) for i, j in best_pairs(scores, _ENOUGH)]
    _join_pieces(old, new, matches)
    for match in matches:
        match.recut |= _is_cut_short(match)
    before, after = _left(old, new, matches)
    return [*matches, *(Match([w], []) for w in before), *(Match([], [w]) for w in after)]


def _left(
    old: Sequence[Wording], new: Sequence[Wording], matches: Iterable[Match]
) -> tuple[list[Wording], list[Wording]]:
    done = {wording for match in matches for wording in (*match.old, *match.new)}
    return [w for w in old if w not in done], [w for w in new if w not in done]


def _in_place(old: Sequence[Wording], new: Sequence[Wording]) -> Iterator[Match]:
    """Identical wordings in the same order, and stretches that were only cut up differently."""
    for edit, a, b, c, d in steps([w.key for w in old], [w.key for w in new]):
        if edit == "equal":
            for one, other in zip(old[a:b], new[c:d], strict=True):
                if b - a >= _TRUSTED_RUN or one.title == other.title:
                    yield Match([one], [other])
        elif _is_recut(old, new, slice(a, b), slice(c, d)):
            yield Match(list(old[a:b]), list(new[c:d]), recut=True)


def _is_recut(old: Sequence[Wording], new: Sequence[Wording], before: slice, after: slice) -> bool:
    """A word that opens a wrapped line may be taken for a number, label or heading."""
    words = [_words(w.text for w in side) for side in (old[before], new[after])]
    frames = [_frame(old, before), _frame(new, after)]
    edits = steps(words[0], words[1])
    lost, gained = Counter(words[0]) - Counter(words[1]), Counter(words[1]) - Counter(words[0])
    moved = sum(b - a + d - c for edit, a, b, c, d in edits if edit != "equal")
    return (
        all(edit != "replace" for edit, *_ in edits)
        and moved == lost.total() + gained.total()
        and lost <= frames[1] - frames[0]
        and gained <= frames[0] - frames[1]
    )


def _is_cut_short(match: Match) -> bool:
    """A sentence that loses its full stop with its last words was not amended."""
    short, long = sorted((" ".join(w.text for w in s) for s in (match.old, match.new)), key=len)
    prose = not any(wording.in_table or wording.lead_in for wording in (*match.old, *match.new))
    ends_open = short[-1:].isalnum() and long.endswith(".") and long.startswith(f"{short} ")
    return prose and ends_open


def _frame(wordings: Sequence[Wording], stretch: slice) -> Counter[str]:
    """The words of the numbers, labels, headings and stamps in and round the stretch."""
    near = wordings[max(stretch.start - 1, 0) : stretch.stop + 1]
    parts = (
        (w.section, w.printed.term, *w.printed.headings, *w.printed.path, *w.stamps) for w in near
    )
    return Counter(_words(dict.fromkeys(part for each in parts for part in each)))


def _words(texts: Iterable[str]) -> list[str]:
    return re.findall(r"[^\W_]+", " ".join(texts).casefold())


def _scores(
    old: Sequence[Wording], new: Sequence[Wording], affinity: Affinity, matches: list[Match]
) -> np.ndarray:
    """How likely each pair is."""
    outlines = agree(old, new, lambda w: w.outline)
    text = np.maximum(likeness(list(map(bag_of, old)), list(map(bag_of, new))), _ALIKE * outlines)
    sections = affinity.between(old, new)
    scores = _TEXT * text + _SECTION * sections + _OUTLINE * outlines
    scores += _LABEL * agree(old, new, lambda w: w.label)
    scores += _OTHER_SORT * ~agree(old, new, lambda w: w.is_cell)
    scores += _OTHER_SORT / 2 * ~agree(old, new, lambda w: w.exempts)
    before, after = ([w.lead_in.content if w.lead_in else {} for w in side] for side in (old, new))
    listed = np.outer(list(map(bool, before)), list(map(bool, after)))
    scores += _OTHER_LEAD_IN * listed * (1 - likeness(before, after))
    # Between the same neighbours, a sentence may have been put in quite other words.
    places = {m.old[0].position: m.new[0].position for m in matches if m.old and m.new}
    for step in (-1, 1):
        expected = [places.get(wording.position + step, -2) for wording in old]
        beside = np.equal.outer(expected, [wording.position + step for wording in new])
        scores += _NEIGHBOURS * beside * sections
    return scores * (text >= _LEAST_TEXT)


def _join_pieces(old: Sequence[Wording], new: Sequence[Wording], matches: list[Match]) -> None:
    """Give a wording with no match to its neighbour's, where that holds its words to spare."""
    for side, wordings in enumerate((old, new)):
        owners = {w: match for match in matches for w in (match.old, match.new)[side]}
        for step, order in ((-1, wordings), (1, wordings[::-1])):
            for wording in order:
                beside = wording.position + step
                match = owners.get(wordings[beside]) if 0 <= beside < len(wordings) else None
                if wording in owners or not match or wording.is_cell:
                    continue
                own, other = (match.old, match.new) if side == 0 else (match.new, match.old)
                if wordings[beside].section == wording.section and _is_piece(wording, own, other):
                    own.append(wording)
                    own.sort(key=lambda each: each.position)
                    owners[wording] = match


def _is_piece(wording: Wording, own: list[Wording], other: list[Wording]) -> bool:
    def atoms(wordings: Iterable[Wording]) -> Counter[str]:
        tokens = (token for each in wordings for token in each.tokens)
        return Counter(
            filter(None, (t.quantity.dimension if t.quantity else content_of(t) for t in tokens))
        )

    piece, whole = atoms([wording]), atoms(other)
    spare = whole - atoms(own)
    found = sum(atom in whole for atom in piece)
    return bool(piece.keys() & spare.keys()) and found >= _COVERED * len(piece)


def _in_order(matches: list[Match], old: Sequence[Wording]) -> list[Match]:
    owners = {wording: match for match in reversed(matches) for wording in match.old}
    places = {match: (match.new[0].position, -1) for match in matches if match.new}
    last = -1
    for wording in old:
        if match := owners.get(wording):
            last = match.new[-1].position if match.new else last
            places.setdefault(match, (last, wording.position))
    return sorted(matches, key=places.__getitem__)


def _numbers(wording: Wording) -> list[str]:
    """Its section's number, and that with each of its list labels in turn."""
    numbers = [section_number(wording.section)]
    for label in () if wording.in_table else wording.printed.path:
        numbers.append(f"{numbers[-1]}({label.strip('().')})")
    return numbers
