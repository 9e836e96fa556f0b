"""The difference between two editions, as JSON, a page and a few lines for the terminal."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from clausecheck.pipeline.diff.changes import Change, ProvisionChange, Verdict
from clausecheck.pipeline.diff.demands import Demand
from clausecheck.pipeline.diff.effects import Effect
from clausecheck.pipeline.diff.wording import marked
from clausecheck.pipeline.reports.templating import render_page
from clausecheck.reasoning.findings import Finding
from clausecheck.reasoning.rules import Rulebook, Source

FORMAT = 1


@dataclass(frozen=True)
class Difference:
    """`effects` is None where no model was given."""

    old: Rulebook
    new: Rulebook
    rewrite: bool
    changes: Sequence[Change]
    provisions: Sequence[ProvisionChange]
    effects: Sequence[Effect] | None
    unread: Sequence[str] = ()

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(change.change for change in self.changes)
        return {verdict: found[verdict] for verdict in get_args(Verdict)}

    def __str__(self) -> str:
        lines = [
            "Limits: " + ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items()),
            f"Changed provisions for manual review: {len(self.provisions)}",
        ]
        if self.effects is not None:
            lines.append(f"Findings that change: {len(self.effects)}")
        return "\n".join(lines)


def as_json(difference: Difference) -> bytes:
    content = {
        "kind": "clausecheck diff",
        "format": FORMAT,
        "unread": difference.unread,
        "old": _edition(difference.old),
        "new": _edition(difference.new),
        "rewrite": difference.rewrite,
        "counts": difference.counts,
        "changes": [
            _sections(*(demand.source if demand else None for demand in (c.old, c.new)))
            | {"change": c.change, "scope_words": c.scope_words}
            | {"old": c.old and _demand(c.old), "new": c.new and _demand(c.new)}
            for c in difference.changes
        ],
        "provisions": [
            _sections(p.old, p.new)
            | {
                "change": p.change,
                "old_text": p.old and p.old.text,
                "new_text": p.new and p.new.text,
            }
            for p in difference.provisions
        ],
        "findings": None if difference.effects is None else list(map(_effect, difference.effects)),
    }
    return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n"


def as_html(difference: Difference) -> bytes:
    groups = defaultdict(list)
    for effect in map(_effect, difference.effects or ()):
        cause = tuple(effect[key] for key in ("old_section", "new_section", "old", "new", "text"))
        groups[cause].append(effect)
    return render_page("diff.html", difference=difference, effects=groups, marked=marked)


def _edition(book: Rulebook) -> dict[str, object]:
    return {"name": book.name, "sha256": book.sha256, "unreadable_pages": book.unreadable_pages}


def _sections(old: Source | None, new: Source | None) -> dict[str, object]:
    return {"old_section": old and old.section, "new_section": new and new.section}


def _demand(demand: Demand) -> dict[str, object]:
    limit = demand.limit
    return {
        "topic": demand.topic,
        "statement": demand.statement,
        "role": limit.role if limit else "require",
        "measure": limit and limit.measure,
        "op": limit and limit.comparator,
        "value": limit and limit.value,
        "qualifiers": demand.qualifiers,
        "rule": demand.rule and demand.rule.id,
        "page": demand.source.page,
        "text": demand.source.text,
    }


def _effect(effect: Effect) -> dict[str, object]:
    old, new = effect.old, effect.new
    latest: Finding = next(finding for finding in (new, old) if finding)
    return _sections(*(finding.rule.source if finding else None for finding in (old, new))) | {
        "guid": latest.element.guid,
        "name": latest.element.name,
        "old": old and old.outcome,
        "new": new and new.outcome,
        "text": latest.rule.source.text,
    }
