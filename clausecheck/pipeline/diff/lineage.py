"""Which rule of the new edition each rule of the old one became."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from clausecheck.pipeline.diff.edition import Wording
from clausecheck.pipeline.diff.entries import Entry, Revision
from clausecheck.pipeline.reports.phrases import signed_limits
from clausecheck.reasoning.rules import Rule


@dataclass(frozen=True, eq=False)
class Line:
    """The ids of the rules that ask one thing, in each edition, and the entry that changes it."""

    old: tuple[str, ...]
    new: tuple[str, ...]
    entry: Entry | None


def rule_lines(revision: Revision) -> list[Line]:
    """A table's rules go together whatever its rows, since each holds a whole column."""
    tables = {
        old.section: part.match.new[0].section
        for part in revision.parts
        if part.match.new
        for old in part.match.old
        if old.is_cell
    }
    groups: dict[Hashable, tuple[list[tuple[Wording, Rule]], ...]] = defaultdict(lambda: ([], []))
    for part in revision.parts:
        for side, wordings in enumerate((part.match.old, part.match.new)):
            for wording in wordings:
                table = wording.section if side else tables.get(wording.section, (wording.section,))
                group = groups[table if wording.is_cell else part]
                group[side].extend((wording, rule) for rule in wording.rules)
    causes = _causes(revision)
    lines = []
    for old, new in groups.values():
        shared = {_matter(rule) for _, rule in old} & {_matter(rule) for _, rule in new}
        for matter in (*sorted(shared), None):
            before, after = (
                [
                    (w, r)
                    for w, r in side
                    if (_matter(r) if _matter(r) in shared else None) == matter
                ]
                for side in (old, new)
            )
            keys = (key for w, rule in (*after, *before) for key in (*w.chain, id(rule)))
            entry = next((causes[key] for key in keys if key in causes), None)
            if before or after:
                was, now = (tuple({rule.id: 0 for _, rule in side}) for side in (before, after))
                lines.append(Line(was, now, entry))
    return lines


def _matter(rule: Rule) -> tuple[str, ...]:
    limits = (limit for limit, _ in signed_limits(rule.clause.requirement))
    return rule.clause.kind, *sorted({limit.measure + limit.comparator[0] for limit in limits})


def _causes(revision: Revision) -> dict[object, Entry]:
    """The entry that bears on each wording and rule; that of its own words comes first."""
    causes: dict[object, Entry] = {}
    for entry in revision.entries:
        wordings = (*entry.old, *entry.new)
        near = (other for w in wordings for above in w.chain for other in (above, *above.items))
        rules = (*entry.touches, *(rule for wording in wordings for rule in wording.shapes))
        causes = dict.fromkeys((*near, *map(id, rules)), entry) | causes
    return causes | {w: entry for entry in revision.entries for w in (*entry.old, *entry.new)}
