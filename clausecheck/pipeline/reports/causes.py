"""Findings grouped by cause, so that one door type used a hundred times is one entry."""

import hashlib
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from clausecheck.pipeline.reports import phrases
from clausecheck.pipeline.reports.accounts import BREACHES, Account
from clausecheck.pipeline.reports.places import Place
from clausecheck.reasoning.findings import Finding, Outcome

_LIMITS_IN_A_TITLE = 2
_FIXED_BY_TYPE = re.compile(
    r"(door|window)\.(clear_)?(width|height|area)|\w+\.(thickness|fire_rating|u_value|shgc)"
)
_SEVERITY = {outcome: place for place, outcome in enumerate(Outcome)}


class Entry(NamedTuple):
    finding: Finding
    account: Account
    place: Place


class _Grounds(NamedTuple):
    """What the findings of one cause share, beside their rule."""

    broken: tuple[str, ...]
    needs: tuple[str, ...]
    near_miss: bool
    lies_in_type: bool


@dataclass(frozen=True, slots=True)
class Cause:
    """Findings of one rule with one outcome on the same grounds, the worst first.

    A `fail` in something that an element's type fixes is split by type, since each type is mended
    apart. Accepted findings stand apart from open ones. `id` stays the same from run to run.
    """

    id: str
    title: str
    type_name: str
    entries: tuple[Entry, ...]

    @property
    def first(self) -> Finding:
        return self.entries[0].finding

    @property
    def extent(self) -> str:
        """Such as "12 doors"."""
        return phrases.counted(len(self.entries), phrases.kind_name(self.first.rule.clause.kind))


def group_by_cause(entries: Iterable[Entry]) -> list[Cause]:
    """The most urgent come first, and equals in the order of their code."""
    grounds_of = cache(_grounds)
    groups = defaultdict(list)
    for entry in entries:
        finding = entry.finding
        grounds = grounds_of(entry.account, finding.outcome)
        type_name = finding.element.type_name if grounds.lies_in_type else ""
        rule = (finding.code, finding.rule.id, *finding.also_breaks)
        groups[rule, finding.outcome, bool(finding.accepted), type_name, grounds].append(entry)
    causes = [
        Cause(
            id=hashlib.sha256(json.dumps(key).encode()).hexdigest()[:12],
            title=_title(members[0].finding, key[-1]),
            type_name=key[-2],
            entries=tuple(sorted(members, key=_tightness)),
        )
        for key, members in groups.items()
    ]
    return sorted(causes, key=_urgency)


def _urgency(cause: Cause) -> tuple[int, int, str, int]:
    """A `review` that hangs on one question is likelier a breach than one that hangs on five."""
    first = cause.first
    doubts = len(first.open_terms) if first.outcome in BREACHES else 0
    return _SEVERITY[first.outcome], doubts, first.code, first.rule.source.page or 0


def _grounds(account: Account, outcome: Outcome) -> _Grounds:
    broken = (
        f"{check.label} {phrases.limit_text(check.limit, not check.negated)}"
        for check in account.checks
        if check.broken and outcome in BREACHES
    )
    typed = outcome is Outcome.FAIL and any(
        check.broken and not check.owner and _FIXED_BY_TYPE.fullmatch(check.limit.measure)
        for check in account.checks
    )
    return _Grounds(tuple(dict.fromkeys(broken)), account.needs, account.near_miss, typed)


def _title(finding: Finding, grounds: _Grounds) -> str:
    clause = finding.rule.clause
    kind = phrases.capitalised(phrases.kind_name(clause.kind))
    if grounds.broken:
        more = ", …" if len(grounds.broken) > _LIMITS_IN_A_TITLE else ""
        return f"{kind}: {', '.join(grounds.broken[:_LIMITS_IN_A_TITLE])}{more}"
    wanted = phrases.requirement_text(clause.requirement, clause.kind)
    return f"{kind}: {'requires ' if finding.outcome in BREACHES else ''}{wanted}"


def _tightness(entry: Entry) -> float:
    check = entry.account.governing
    return math.inf if check is None or check.slack is None else check.slack
