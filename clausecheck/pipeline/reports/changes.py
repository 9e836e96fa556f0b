"""What has changed since the baseline, in words."""

from dataclasses import dataclass

from clausecheck.pipeline.reports.accounts import BREACHES
from clausecheck.reasoning.findings import Assessment, FixedFinding, Outcome


@dataclass(frozen=True, slots=True)
class Changes:
    """Of breaches only. An `unsettled` one has become `unknown`, which is not the same as fixed."""

    new: int
    unchanged: int
    fixed: tuple[FixedFinding, ...]
    unsettled: tuple[FixedFinding, ...]

    def __str__(self) -> str:
        text = f"{self.new:,} new, {len(self.fixed):,} fixed, {self.unchanged:,} unchanged"
        return text + (f", {len(self.unsettled):,} now unknown" if self.unsettled else "")


def changes_of(assessment: Assessment) -> Changes | None:
    """None where no baseline was given."""
    if not assessment.fixed and not any(finding.history for finding in assessment.findings[:1]):
        return None
    histories = [f.history for f in assessment.findings if f.outcome in BREACHES]
    return Changes(
        histories.count("new"),
        histories.count("unchanged"),
        fixed=tuple(ended for ended in assessment.fixed if ended.now is not Outcome.UNKNOWN),
        unsettled=tuple(ended for ended in assessment.fixed if ended.now is Outcome.UNKNOWN),
    )


def how_it_ended(ended: FixedFinding, assessment: Assessment) -> str:
    if ended.now is Outcome.PASS:
        return "it passes"
    if ended.now is Outcome.UNKNOWN:
        return "the model no longer settles it"
    if ended.guid in assessment.building.elements:
        return "the rule no longer applies to it"
    return "the element is no longer in the model"
