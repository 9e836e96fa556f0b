"""What every format is written from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cached_property
from pathlib import Path

from clausecheck.pipeline.reports.accounts import BREACHES, Narrator
from clausecheck.pipeline.reports.causes import Cause, Entry, group_by_cause
from clausecheck.pipeline.reports.checklist import Item, checklist_of
from clausecheck.pipeline.reports.places import Place, place_of
from clausecheck.pipeline.reports.questions import Asked, word_questions
from clausecheck.pipeline.unread import unread_parts
from clausecheck.reasoning.findings import Assessment, Finding
from clausecheck.reasoning.rules import Source


@dataclass(frozen=True)
class Run:
    """The files and `options` as they were given, from which the page spells the next command."""

    models: Sequence[Path] = ()
    project: Path | None = None
    reports: Sequence[Path] = ()
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    """An assessment in words. `code_files` are the codes as given, for clips of their pages."""

    assessment: Assessment
    code_files: Sequence[Path] = ()
    run: Run = field(default_factory=Run)

    @cached_property
    def unread(self) -> list[str]:
        """Every format opens with these."""
        return unread_parts(self.assessment)

    @cached_property
    def entries(self) -> list[Entry]:
        """One for each finding, in the assessment's order."""
        return self._entries(self.assessment.findings)

    @cached_property
    def causes(self) -> list[Cause]:
        return group_by_cause(self.entries)

    @cached_property
    def breaches(self) -> list[Cause]:
        """The causes of `fail` and `review`, without the cost of wording the rest."""
        findings = [f for f in self.assessment.findings if f.outcome in BREACHES]
        return group_by_cause(self._entries(findings))

    @cached_property
    def checklist(self) -> list[Item]:
        return checklist_of(self.assessment)

    @cached_property
    def questions(self) -> list[Asked]:
        return word_questions(self.assessment)

    @cached_property
    def cause_ids(self) -> dict[str, str]:
        """By finding id."""
        return {entry.finding.id: cause.id for cause in self.causes for entry in cause.entries}

    @cached_property
    def places(self) -> dict[str, Place]:
        building = self.assessment.building
        return {guid: place_of(element, building) for guid, element in building.elements.items()}

    def _entries(self, findings: Sequence[Finding]) -> list[Entry]:
        account, places = Narrator(self.assessment).account, self.places
        return [Entry(f, account(f), places[f.element.guid]) for f in findings]


def quotation(source: Source) -> str:
    """The code's words; a list's item follows its lead-in."""
    return f"{source.lead_in} {source.text}".strip()


def page_text(source: Source) -> str:
    if source.page is None:
        return ""
    if source.printed_page in (None, str(source.page)):
        return f"page {source.page}"
    return f"page {source.printed_page} (PDF page {source.page})"


def today() -> datetime:
    """The start of the day, so that one day's runs give the same bytes."""
    return datetime.combine(date.today(), time())
