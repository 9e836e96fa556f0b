"""What each figure of a wording does, and which figure of the other edition it is."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from clausecheck.extractors.rules.passages import CELL_BREAK
from clausecheck.pipeline.diff.edition import Wording, content_in, content_of
from clausecheck.pipeline.diff.likeness import best_pairs
from clausecheck.pipeline.diff.matching import Match
from clausecheck.pipeline.diff.tokens import Token, same_amount, standardised, values_of
from clausecheck.reasoning.language.clauses import Comparator
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import StatedLimit

_CUES = re.compile(
    r"(?i)\b(?:(?P<least>at least|minimum|min\b|or (?:more|greater|larger|higher))"
    r"|(?P<most>at most|maximum|max\b|up to|limited to|or (?:less|fewer|smaller|lower))"
    r"|(?P<under>(?:less|fewer|smaller|narrower|lower|shorter|closer|nearer|flatter) than)"
    r"|(?P<over>(?:more|greater|larger|wider|higher|longer|steeper|f[au]rther) than"
    r"|exceed\w*|in excess of))"
)
_TRAILING_CUE = re.compile(r"(?i) (?:\w+ )?(?:minimum|maximum|or \w+)\b(?! (?:\w+ )?of)")
_BEARING = re.compile(
    r"\b(?:to|shall|must|should) (?:support|resist|withstand|sustain|bear|carry)\b"
)
_DENIAL = re.compile(r"(?i)\b(?:not?|nor|never|neither)\b")
_OPENING_CONDITION = re.compile(
    r"(?i)\b(?:where|when|if|unless)\b(?:(?!\b(?:shall|must|should|may)\b)[^,;])*$"
)
_NEARBY_TOKENS, _BESIDE = 6, 12
_ENOUGH, _SAME_SUBJECT, _MOST_GROWTH = 0.3, 0.6, 1.5


@dataclass(frozen=True, eq=False)
class Figure:
    """`limit` is what the network read it as, if it read it."""

    wording: Wording
    token: Token
    quantity: Quantity
    limit: StatedLimit | None

    @property
    def place(self) -> tuple[Wording, int]:
        return self.wording, self.token.start

    @property
    def printed(self) -> str:
        """With the unit that a table's heading gives it."""
        text = self.wording.quote(self.token)
        bare = self.token.is_measured and re.fullmatch(r"[\d., ]+", text)
        return f"{text} {self.quantity.unit}" if bare else text

    @property
    def comparator(self) -> Comparator | None:
        read = self.limit.comparator if self.limit else None
        if self._is_borne:
            read = ">="
        column = self.wording.text[: self.wording.value_start].rpartition(CELL_BREAK)[2]
        ends = {_comparator(cue, "") for cue in _CUES.finditer(column) if cue[0][0] in "mM"}
        if len(ends) == 1 and not self.is_condition and ends <= {">=", "<="}:
            (read,) = ends
        return self.token.end or self.spelt_comparator or read or self._cue[0]

    @property
    def spelt_comparator(self) -> Comparator | None:
        """Where the words right beside it say so."""
        comparator, distance = self._cue
        return comparator if distance <= 1 and comparator in (">=", "<=") else None

    @property
    def is_condition(self) -> bool:
        if self.token.stop <= self.wording.value_start:
            return True
        if self.limit:
            return self.limit.role == "condition"
        opening = _OPENING_CONDITION.search(self.wording.text[: self.token.start])
        return bool(opening) or self._cue[0] in ("<", ">")

    @property
    def tells(self) -> bool:
        """A bare "one" or "two" may be mere grammar."""
        return self.token.is_measured or self.limit is not None or self.wording.is_cell

    @cached_property
    def nearby(self) -> set[str]:
        place = self.wording.tokens.index(self.token)
        near = self.wording.tokens[max(0, place - _NEARBY_TOKENS) : place + _NEARBY_TOKENS]
        return set(filter(None, map(content_of, near)))

    @property
    def _is_borne(self) -> bool:
        """A load to be carried is the least that must be, though no word says so."""
        is_load = standardised(self.quantity)[0] in ("N", "N/m", "Pa")
        return is_load and any(_BEARING.search(each.text) for each in self.wording.chain)

    @cached_property
    def _cue(self) -> tuple[Comparator | None, int]:
        """The nearest comparison in words, and how many characters away it is."""
        wording, text = self.wording, self.wording.text
        trailing = _TRAILING_CUE.match(text, self.token.stop)
        if trailing and (cue := _CUES.search(text, *trailing.span())):
            return _comparator(cue, ""), 0
        before = text[: self.token.start].rpartition(CELL_BREAK)[2]
        before = " ".join((*(w.text for w in list(wording.chain)[:0:-1]), before))
        if cues := list(_CUES.finditer(before)):
            denial = before[: cues[-1].start()]
            near = _DENIAL.search(denial[-_BESIDE:])
            sure = near or cues[-1].lastgroup in ("least", "most")
            return _comparator(cues[-1], denial), len(before) - cues[-1].end() + (not sure)
        cue = _CUES.search(f"{text} {wording.title}")
        return _comparator(cue, "") if cue and wording.is_cell else None, len(text)


def figures_of(wordings: Sequence[Wording]) -> list[Figure]:
    found = []
    for wording in wordings:
        unused = list(wording.limits)
        for token in wording.tokens:
            if token.quantity:
                printed = wording.quote(token)
                own = token.stop > wording.value_start
                limits = [each for each in unused if own and each.printed == printed]
                found.append(Figure(wording, token, token.quantity, next(iter(limits), None)))
                if limits:
                    unused.remove(limits[0])
    return found


def paired(
    old: Sequence[Figure], new: Sequence[Figure], in_place: bool
) -> list[tuple[Figure | None, Figure | None]]:
    """`in_place` says that the words round the figures are the same."""
    if in_place and len(old) == len(new):
        return list(zip(old, new, strict=True))
    scores = np.array([[_agreement(a, b) for b in new] for a in old]).reshape(len(old), len(new))
    origins = {j: i for i, j in best_pairs(scores, _ENOUGH)}
    return [
        *((old[origins[j]] if j in origins else None, each) for j, each in enumerate(new)),
        *((each, None) for i, each in enumerate(old) if i not in origins.values()),
    ]


def kept_figures(matches: Iterable[Match]) -> set[tuple[Wording, int]]:
    """Where the figures stand that have their like in the other edition."""
    kept = set()
    for match in matches:
        for old, new in product(figures_of(match.old), figures_of(match.new)):
            sides = {(each.comparator or "=")[0] for each in (old, new)}
            alike = sides != {"<", ">"} and old.wording.exempts == new.wording.exempts
            if alike and same_amount(old.quantity, new.quantity) and old.nearby & new.nearby:
                kept |= {old.place, new.place}
    return kept


def is_successor(old: Figure, new: Figure, kept: Container[tuple[Wording, int]]) -> bool:
    """Whether, after a rewrite, one figure surely took the other's place."""
    values = values_of(old.quantity, new.quantity)
    if not values or max(values) > _MOST_GROWTH * min(values) or old.comparator is None:
        return False
    if old.place in kept or new.place in kept or old.is_condition or new.is_condition:
        return False
    was, now = old.wording, new.wording
    if (old.comparator, was.exempts, was.is_cell) != (new.comparator, now.exempts, now.is_cell):
        return False
    shared = len(was.content.keys() & now.content.keys())
    topic = content_in(now.printed.headings[1:2])
    familiar = not topic or topic.keys() & (was.content | content_in(was.printed.headings)).keys()
    return bool(familiar) and shared >= _SAME_SUBJECT * min(len(was.content), len(now.content))


def _agreement(old: Figure, new: Figure) -> float:
    same = same_amount(old.quantity, new.quantity)
    if not same and not (values_of(old.quantity, new.quantity) and old.tells and new.tells):
        return 0
    words = len(old.nearby & new.nearby) / max(len(old.nearby | new.nearby), 1)
    sides = [each.comparator[0] if each.comparator else "" for each in (old, new)]
    alike = (sides[0] == sides[1]) + (old.is_condition == new.is_condition)
    return words + 0.6 * same + 0.15 * alike


def _comparator(cue: re.Match[str], before: str) -> Comparator:
    if cue["least"] or cue["most"]:
        return ">=" if cue["least"] else "<="
    denied = _DENIAL.search(re.split(r"(?i)\b(?:where|when|if|unless|that|which)\b", before)[-1])
    if denied or re.match(r"(?i)no\b.*\b(?:shall|may|must|should)\b", before):
        return ">=" if cue["under"] else "<="
    return "<" if cue["under"] else ">"
