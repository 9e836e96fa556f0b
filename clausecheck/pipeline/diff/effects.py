"""The findings on one building that a new edition changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from clausecheck.pipeline.diff.entries import Entry
from clausecheck.pipeline.diff.lineage import Line
from clausecheck.pipeline.reports.accounts import Narrator
from clausecheck.pipeline.reports.places import name_of, place_of
from clausecheck.reasoning.elements import Building
from clausecheck.reasoning.findings import Assessment, Finding, Outcome


@dataclass(frozen=True, slots=True)
class Particulars:
    """An element, and how it stands against a limit, in words."""

    guid: str
    name: str
    mark: str
    storey: str
    value: str
    limit: str
    margin: str


@dataclass(frozen=True, slots=True)
class Effect:
    """None stands for no finding: the edition has no such rule, or it does not apply.

    `particulars` are those of the newer finding. `entry` is the change that causes it, if known.
    """

    old: Finding | None
    new: Finding | None
    particulars: Particulars
    entry: Entry | None

    @property
    def latest(self) -> Finding:
        return next(finding for finding in (self.new, self.old) if finding)


def effects(lines: Sequence[Line], old: Assessment, new: Assessment) -> list[Effect]:
    """The worst new outcomes come first."""
    before, after = _by_rule(old), _by_rule(new)
    narrators = Narrator(old), Narrator(new)
    found: dict[tuple[str, str], Effect] = {}
    # No finding is lost because its rule's text was not found among the code's.
    placed = [
        {rule for line in lines for rule in ids(line)} for ids in map(attrgetter, ("old", "new"))
    ]
    strays = sorted((before.keys() - placed[0]) | (after.keys() - placed[1]))
    loose = (Line((r,) * (r not in placed[0]), (r,) * (r not in placed[1]), None) for r in strays)
    for line in (*lines, *loose):
        was = _worst(f for rule in line.old for f in before[rule])
        now = _worst(f for rule in line.new for f in after[rule])
        for guid, latest in (was | now).items():
            a, b = was.get(guid), now.get(guid)
            if (a and a.outcome) != (b and b.outcome):
                shown = particulars(latest, narrators[bool(b)], new.building)
                found[a.id if a else "", b.id if b else ""] = Effect(a, b, shown, line.entry)
    return sorted(found.values(), key=lambda effect: (_rank(effect.new), _rank(effect.old)))


def particulars(finding: Finding, narrator: Narrator, building: Building) -> Particulars:
    element, check = finding.element, narrator.account(finding).governing
    compared = (check.reading, check.required, check.margin) if check else ("", "", "")
    storey = place_of(element, building).storey
    return Particulars(element.guid, name_of(element), element.mark, storey, *compared)


def _by_rule(assessment: Assessment) -> dict[str, list[Finding]]:
    findings = defaultdict(list)
    for finding in assessment.findings:
        for rule in (finding.rule.id, *finding.also_breaks):
            findings[rule].append(finding)
    return findings


def _worst(findings: Iterable[Finding]) -> dict[str, Finding]:
    worst: dict[str, Finding] = {}
    for finding in findings:
        guid = finding.element.guid
        worst[guid] = min(worst.get(guid, finding), finding, key=_rank)
    return worst


def _rank(finding: Finding | None) -> int:
    return list(Outcome).index(finding.outcome) if finding else len(Outcome)
