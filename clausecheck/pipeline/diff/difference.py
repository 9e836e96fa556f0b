"""The difference between two editions, as JSON, a page and a few lines for the terminal."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import get_args

from clausecheck.pipeline.diff.change import OF_DEMANDS, Change, Kind
from clausecheck.pipeline.diff.edition import Wording
from clausecheck.pipeline.diff.edits import marked
from clausecheck.pipeline.diff.effects import Effect
from clausecheck.pipeline.diff.entries import Demand, DemandChange, Entry, Part, Revision, Verdict
from clausecheck.pipeline.reports.phrases import counted
from clausecheck.pipeline.reports.templating import render_page
from clausecheck.reasoning.language.printing import format_node
from clausecheck.reasoning.rules import Rulebook

FORMAT = 1

_ENTRIES_IN_THE_TERMINAL = 40


@dataclass(frozen=True)
class Difference:
    """`effects` is None where no model was given."""

    old: Rulebook
    new: Rulebook
    revision: Revision
    effects: Sequence[Effect] | None
    unread: Sequence[str] = ()

    @property
    def counts(self) -> dict[str, int]:
        """Of limits."""
        found = Counter(demand.change for demand in self.revision.demands)
        return {verdict: found[verdict] for verdict in get_args(Verdict)}

    @property
    def kinds(self) -> dict[str, int]:
        """The number of entries of each kind that has any."""
        found = Counter(kind for entry in self.revision.entries for kind in entry.kinds)
        return {kind: found[kind] for kind in get_args(Kind) if found[kind]}

    def __str__(self) -> str:
        entries = self.revision.entries
        lines = [
            f"{entry.place}: {change.kind}: {change.words}"
            for entry in (entries if len(entries) <= _ENTRIES_IN_THE_TERMINAL else ())
            for change in entry.changes
        ]
        kinds = ", ".join(f"{count} {kind}" for kind, count in self.kinds.items())
        lines += [
            f"{counted(len(entries), 'provision')} changed: {kinds}" if kinds else "No changes",
            "Limits: " + ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items()),
        ]
        if self.effects is not None:
            lines.append(f"Findings that change: {len(self.effects)}")
        return "\n".join(lines)


def as_json(difference: Difference) -> bytes:
    revision, effects = difference.revision, difference.effects
    numbers = {entry: number for number, entry in enumerate(revision.entries)}
    content = {
        "kind": "clausecheck diff",
        "format": FORMAT,
        "unread": difference.unread,
        "old": _edition(difference.old),
        "new": _edition(difference.new),
        "rewrite": revision.rewrite,
        "requirements_only": not revision.whole,
        "counts": difference.counts,
        "entries": list(map(_entry, revision.entries)),
        "changes": list(map(_change, revision.demands)),
        "provisions": [row for entry in revision.entries for row in _provisions(entry)],
        "findings": None
        if effects is None
        else [_effect(e, numbers[e.entry] if e.entry else None) for e in effects],
    }
    return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n"


def as_html(difference: Difference) -> bytes:
    effects = defaultdict(list)
    for effect in difference.effects or ():
        effects[effect.entry].append(effect)
    return render_page("diff.html", difference=difference, effects=dict(effects), marked=marked)


def _edition(book: Rulebook) -> dict[str, object]:
    return {"name": book.name, "sha256": book.sha256, "unreadable_pages": book.unreadable_pages}


def _texts(old: Sequence[Wording], new: Sequence[Wording]) -> dict[str, object]:
    return {
        "old_section": old[0].section if old else None,
        "new_section": new[0].section if new else None,
        "old_text": " ".join(wording.text for wording in old) or None,
        "new_text": " ".join(wording.text for wording in new) or None,
    }


def _entry(entry: Entry) -> dict[str, object]:
    return _texts(entry.old, entry.new) | {
        "title": entry.title,
        "kinds": entry.kinds,
        "changes": [{"kind": change.kind, "words": change.words} for change in entry.changes],
        "touches": [rule.id for rule in entry.touches],
    }


def _change(change: DemandChange) -> dict[str, object]:
    old, new = change.old, change.new
    return {
        "old_section": old and old.wording.section,
        "new_section": new and new.wording.section,
        "change": change.change,
        "words": change.words,
        "scope_words": change.scope_words,
        "old": old and _demand(old),
        "new": new and _demand(new),
    }


def _demand(demand: Demand) -> dict[str, object]:
    wording, figure, rule = demand.wording, demand.figure, demand.rule
    limit = figure.limit if figure else None
    if figure:
        statement = f"{figure.comparator or ''} {figure.printed}".strip()
    else:
        statement = format_node(rule.clause.requirement) if rule else wording.text
    topic = (limit.measure or limit.subject) if limit else rule and rule.clause.kind
    return {
        "topic": topic or wording.title,
        "statement": statement,
        "role": limit.role if limit else "require",
        "measure": limit and limit.measure,
        "op": figure and figure.comparator,
        "value": limit.value if limit else figure and figure.quantity.value,
        "qualifiers": limit.qualifiers if limit else wording.phrases,
        "rule": rule and rule.id,
        "page": wording.printed.page,
        "text": wording.text,
    }


def _provisions(entry: Entry) -> Iterator[dict[str, object]]:
    """What `changes` does not tell of the entry."""
    told = {demand.words for part in entry.parts for demand in part.demands}
    rows: dict[str, list[tuple[Part, Change]]] = defaultdict(list)
    for part in entry.parts:
        old, new = part.match.old, part.match.new
        verdict = "reworded" if old and new else "added" if new else "removed"
        if (old and new) or not part.demands:
            own = (c for c in part.changes if c in entry.changes and c.kind not in OF_DEMANDS)
            rows[verdict] += [(part, change) for change in own if change.words not in told]
    for verdict, found in rows.items():
        if parts := list(dict.fromkeys(part for part, _ in found)):
            row = Entry(parts)
            yield _texts(row.old, row.new) | {
                "change": verdict,
                "kinds": list(dict.fromkeys(change.kind for _, change in found)),
                "words": "; ".join(dict.fromkeys(change.words for _, change in found)),
            }


def _effect(effect: Effect, entry: int | None) -> dict[str, object]:
    old, new = effect.old, effect.new
    return asdict(effect.particulars) | {
        "old_section": old and old.rule.source.section,
        "new_section": new and new.rule.source.section,
        "name": effect.latest.element.name,
        "old": old and old.outcome,
        "new": new and new.outcome,
        "text": effect.latest.rule.source.text,
        "entry": entry,
    }
