"""The history of each limit, and of each breach, over three or more editions of one code."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from clausecheck.pipeline.diff.effects import Particulars
from clausecheck.pipeline.diff.entries import Demand, Revision, compare_rulebooks
from clausecheck.pipeline.diff.limits import statement, topic
from clausecheck.pipeline.diff.lineage import rule_lines
from clausecheck.pipeline.reports.phrases import requirement_text
from clausecheck.reasoning.findings import Outcome
from clausecheck.reasoning.rules import Rulebook

Code = TypeVar("Code")

FEWEST_EDITIONS = 3

_SAMPLE_SIZE, _SHARED_BY_EDITIONS = 128, 0.4


@dataclass(frozen=True)
class Breach:
    """A `fail` or `review`, as a batch remembers it."""

    rule: str
    section: str
    outcome: Outcome
    element: Particulars


@dataclass(frozen=True)
class LimitInEdition:
    """`change` is what became of the limit in this edition; None in the first."""

    section: str | None
    limit: str | None
    change: str | None
    words: str = ""


@dataclass(frozen=True)
class LimitHistory:
    """One item for each edition; None where the limit is not in it and was not just removed."""

    topic: str
    editions: list[LimitInEdition | None]

    @property
    def changes(self) -> bool:
        return any(each and each.change not in (None, "unchanged") for each in self.editions)


@dataclass(frozen=True)
class BreachHistory:
    """`outcomes` has, for each edition, "fail", "review", "none", or "not checked".

    It is `first` a `fail` in that edition, and `element` gives its value and margin there.
    """

    building: str
    first: str
    section: str
    element: Particulars
    outcomes: list[str]


@dataclass(frozen=True)
class History:
    editions: list[str]
    limits: list[LimitHistory]
    breaches: list[BreachHistory]


def text_sample(books: Sequence[Rulebook]) -> tuple[int, ...]:
    """The least hashes of a code's requirements: its editions share many, and other codes few."""
    texts = (
        (entry.source.text for book in books for entry in book.ledger) if len(books) == 1 else ()
    )
    letters = ("".join(filter(str.isalpha, text)).casefold() for text in texts)
    return tuple(sorted({zlib.crc32(each.encode()) for each in letters})[:_SAMPLE_SIZE])


def find_editions(samples: Mapping[Code, Sequence[int]]) -> list[list[Code]]:
    """The codes that are editions of one, in the order given."""
    families: list[list[Code]] = []
    for code, sample in samples.items():
        akin = (f for f in families if any(_are_editions(sample, samples[other]) for other in f))
        if family := next(akin, None):
            family.append(code)
        else:
            families.append([code])
    return [family for family in families if len(family) >= FEWEST_EDITIONS]


def history_of(
    books: Mapping[str, Rulebook], breaches: Mapping[str, Mapping[str, Sequence[Breach]]]
) -> History:
    """`books` are by name, oldest first; `breaches` by building, and then by edition checked."""
    whole = all(book.texts for book in books.values())
    revisions = [compare_rulebooks(*pair, whole) for pair in pairwise(books.values())]
    lines = _rule_ancestry(revisions)
    found = (
        breach
        for building, checks in breaches.items()
        for breach in _breach_histories(building, list(books), checks, lines)
    )
    return History(list(books), _limit_histories(revisions), list(found))


def _are_editions(one: Sequence[int], other: Sequence[int]) -> bool:
    least = sorted({*one, *other})[:_SAMPLE_SIZE]
    shared = set(one) & set(other) & set(least)
    return bool(shared) and len(shared) >= _SHARED_BY_EDITIONS * len(least)


def _limit_histories(revisions: Sequence[Revision]) -> list[LimitHistory]:
    """In the order of the newest edition; what it lacks stands after its old neighbour."""
    rows: list[LimitHistory] = []
    latest: dict[object, LimitHistory] = {}
    for step, revision in enumerate(revisions, 1):
        ordered: dict[int, LimitHistory] = {}
        following: dict[object, LimitHistory] = {}
        for change in revision.demands:
            old, new = change.old, change.new
            if not (demand := new or old) or not (demand.figure or demand.rule):
                continue
            row = latest.pop(_identity(old), None) if old else None
            if row is None:
                row = LimitHistory(_topic(demand), [None] * (len(revisions) + 1))
                row.editions[step - 1] = _in_edition(old, None) if old else None
            row.editions[step] = _in_edition(new, change.change, change.words)
            ordered[id(row)] = row
            following |= {_identity(new): row} if new else {}
        rows, latest = _merged(rows, list(ordered.values())), following
    return rows


def _merged(earlier: list[LimitHistory], current: list[LimitHistory]) -> list[LimitHistory]:
    places = {id(row): place for place, row in enumerate(current)}
    ranked, last = [(place, 0, row) for place, row in enumerate(current)], -1
    for row in earlier:
        last = places.get(id(row), last)
        ranked += [] if id(row) in places else [(last, 1, row)]
    return [row for *_, row in sorted(ranked, key=lambda each: each[:2])]


def _identity(demand: Demand) -> object:
    own = demand.figure.token.start if demand.figure else demand.rule and demand.rule.id
    return demand.wording.position, own


def _topic(demand: Demand) -> str:
    return topic(demand.figure) if demand.figure else demand.wording.title


def _in_edition(demand: Demand | None, change: str | None, words: str = "") -> LimitInEdition:
    if demand is None:
        return LimitInEdition(None, None, change)
    clause = demand.rule.clause if demand.rule else None
    asked = requirement_text(clause.requirement, clause.kind) if clause else demand.wording.text
    limit = statement(demand.figure) if demand.figure else asked
    return LimitInEdition(demand.wording.section, limit, change, words)


def _rule_ancestry(revisions: Sequence[Revision]) -> dict[tuple[int, str], tuple[int, str]]:
    """For each edition's rule, the earliest rule that it descends from."""
    origins: dict[tuple[int, str], tuple[int, str]] = {}
    for step, revision in enumerate(revisions):
        for line in rule_lines(revision):
            rules = [*((step, rule) for rule in line.old), *((step + 1, rule) for rule in line.new)]
            origin = origins.get(rules[0], rules[0])
            for rule in rules:
                origins.setdefault(rule, origin)
    return origins


def _breach_histories(
    building: str,
    editions: Sequence[str],
    checks: Mapping[str, Sequence[Breach]],
    origins: Mapping[tuple[int, str], tuple[int, str]],
) -> Iterator[BreachHistory]:
    """Those that an earlier edition already found come first."""
    found: dict[object, dict[str, Breach]] = defaultdict(dict)
    for step, edition in enumerate(editions):
        for breach in checks.get(edition, ()):
            seen = found[origins.get((step, breach.rule), (step, breach.rule)), breach.element.guid]
            if breach.outcome is Outcome.FAIL or edition not in seen:
                seen[edition] = breach
    for edition in editions:
        for seen in found.values():
            fails = (name for name, breach in seen.items() if breach.outcome is Outcome.FAIL)
            if next(fails, None) == edition:
                outcomes = [
                    seen[name].outcome.value
                    if name in seen
                    else "none"
                    if name in checks
                    else "not checked"
                    for name in editions
                ]
                first = seen[edition]
                yield BreachHistory(building, edition, first.section, first.element, outcomes)
