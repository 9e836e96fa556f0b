"""The stretches in which the two sides of a match differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from clausecheck.pipeline.diff.edition import Wording
from clausecheck.pipeline.diff.likeness import steps
from clausecheck.pipeline.diff.tokens import Token

_LONGEST_QUOTE = 140


class Placed(NamedTuple):
    wording: Wording
    token: Token


@dataclass(frozen=True, slots=True)
class Edit:
    old: Sequence[Placed]
    new: Sequence[Placed]


def placed(wordings: Sequence[Wording]) -> list[Placed]:
    return [Placed(wording, token) for wording in wordings for token in wording.tokens]


def edits_of(old: Sequence[Wording], new: Sequence[Wording]) -> list[Edit]:
    """In the words alone: one figure or number in place of another is no edit."""
    before, after = placed(old), placed(new)
    keys = (
        [t.key if t.sort in ("word", "class") else t.sort for _, t in side]
        for side in (before, after)
    )
    found = [Edit(before[a:b], after[c:d]) for step, a, b, c, d in steps(*keys) if step != "equal"]
    return [edit for edit in found if _letters(edit.old) != _letters(edit.new)]


def quoted(stretch: Sequence[Placed]) -> str:
    parts = []
    for wording, group in groupby(stretch, lambda each: each.wording):
        tokens = [each.token for each in group]
        alone = len(tokens) == 1
        parts.append(
            wording.quote(tokens[0]) if alone else wording.text[tokens[0].start : tokens[-1].stop]
        )
    return in_quotes(" ".join(parts))


def in_quotes(text: str) -> str:
    cut = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"
    return f"“{cut.rstrip('.,;:')}”"


def said(edit: Edit) -> str:
    if edit.old and edit.new:
        return f"{quoted(edit.old)} becomes {quoted(edit.new)}"
    return f"adds {quoted(edit.new)}" if edit.new else f"drops {quoted(edit.old)}"


def marked(old: str, new: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Each text in stretches, with whether the stretch is missing from the other."""
    before, after = old.split(), new.split()
    edits = steps(before, after)
    return (
        [(" ".join(before[a:b]), edit != "equal") for edit, a, b, _, _ in edits if a < b],
        [(" ".join(after[c:d]), edit != "equal") for edit, _, _, c, d in edits if c < d],
    )


def _letters(stretch: Sequence[Placed]) -> str:
    """ "fire-resisting" is "fireresisting"."""
    return "".join(token.key for _, token in stretch)
