"""Changed cross-references, cited standards and dates."""

from collections.abc import Iterator, Mapping

from clausecheck.pipeline.diff.alignment import section_number
from clausecheck.pipeline.diff.change import Change, Kind
from clausecheck.pipeline.diff.edits import Placed, placed
from clausecheck.pipeline.diff.matching import Match
from clausecheck.pipeline.diff.tokens import Sort

_NAMES: dict[Sort, tuple[Kind, str]] = {
    "reference": ("citation", "cross-reference"),
    "standard": ("citation", "cited standard"),
    "date": ("amended", "date"),
}


def citation_changes(
    match: Match, renumbered: Mapping[str, set[str]], rewrite: bool
) -> Iterator[Change]:
    """A reference that follows its target to a new number is no change.

    A rewrite arranges its matter anew, so that its cross-references cannot be compared.
    """
    for sort, (kind, name) in _NAMES.items():
        old, new = ([p for p in placed(s) if p.token.sort == sort] for s in (match.old, match.new))
        if rewrite and (sort == "reference" or not (old and new)):
            continue
        same = [(a, b) for a in old for b in new if _is_same(a, b, renumbered)]
        lost = [each for each in old if all(each is not a for a, _ in same)]
        gained = [each for each in new if all(each is not b for _, b in same)]
        was, now = (", ".join(w.quote(token) for w, token in side) for side in (lost, gained))
        if was and now:
            yield Change(kind, f"{name} {was} becomes {now}")
        elif was or now:
            yield Change(kind, f"{'drops' if was else 'adds'} the {name} {was or now}")


def _is_same(old: Placed, new: Placed, renumbered: Mapping[str, set[str]]) -> bool:
    if old.token.key == new.token.key:
        return True
    if old.token.sort != "reference":
        return False
    return any(
        target in _followed(source, renumbered)
        for source in _targets(old)
        for target in _targets(new)
    )


def _targets(citation: Placed) -> list[str]:
    """ "(b)" and "Item 2" count from the citing text's own section, or from one of its items."""
    key, wording = citation.token.key, citation.wording
    if not key.startswith("(") and len(key) > 2:
        return [key]
    within = [section_number(wording.section)]
    for label in wording.printed.path:
        within.append(f"{within[-1]}({label.strip('().')})")
    return [key, *(above + (key if key[0] == "(" else f"({key})") for above in within)]


def _followed(number: str, renumbered: Mapping[str, set[str]]) -> set[str]:
    """Its new numbers, going by the longest start of it that both editions have."""
    for end in range(len(number), 0, -1):
        if number[end : end + 1] in ("", ".", "(") and number[:end] in renumbered:
            return {start + number[end:] for start in renumbered[number[:end]]}
    return set()
