"""The parts of the inputs that could not be read. A result without them proves nothing."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from clausecheck.reasoning.findings import Assessment, Finding, Outcome
from clausecheck.reasoning.rules import Rulebook

HEADING = "Only partly read"

_log = logging.getLogger(__name__)


def unread_parts(assessment: Assessment) -> list[str]:
    """A sentence for each code or model that was only partly read."""
    return [*unread_pages(assessment.rulebooks), *assessment.building.unread]


def unread_pages(rulebooks: Iterable[Rulebook]) -> list[str]:
    return [
        f"{book.name}: {_pages(book.unreadable_pages)} could not be read, "
        "so requirements may be missing"
        for book in rulebooks
        if book.unreadable_pages
    ]


def without_unproven_passes(assessment: Assessment) -> tuple[Finding, ...]:
    """A record that was not read may be anything anywhere, such as the beam over a stair."""
    if not assessment.building.unread:
        return assessment.findings
    note = "What was read meets the rule, but part of the model could not be read."
    return tuple(
        replace(f, outcome=Outcome.UNKNOWN, note=note) if f.outcome is Outcome.PASS else f
        for f in assessment.findings
    )


def warn_of(unread: Iterable[str]) -> None:
    for part in unread:
        _log.warning("%s", part)


def _pages(numbers: tuple[int, ...]) -> str:
    """As "page 2" or "pages 2-5, 9"."""
    neighbours = groupby(enumerate(numbers), lambda placed: placed[1] - placed[0])
    runs = ([number for _, number in run] for _, run in neighbours)
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {listed}" if numbers[1:] else f"page {listed}"
