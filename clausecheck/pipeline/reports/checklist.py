"""Each section of the codes, in their order, with what the check made of it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from clausecheck.pipeline.reports.grounds import ground_text
from clausecheck.pipeline.reports.phrases import kind_name
from clausecheck.reasoning.findings import Assessment, Outcome
from clausecheck.reasoning.rules import LedgerEntry, Rule

_REASONS_GIVEN = 3


class Verdict(StrEnum):
    """A section has the first that any of its requirements has, so its `pass` is of them all."""

    FAIL = "fail"
    REVIEW = "review"
    BY_EYE = "check by eye"
    UNKNOWN = "unknown"
    ACCEPTED = "accepted"
    PASS = "pass"
    OPEN_PASS = "pass if it applies"
    NO_ELEMENT = "not in the model"
    NOT_APPLICABLE = "does not apply"
    ELSEWHERE = "checked elsewhere"


@dataclass(frozen=True, slots=True)
class RuleResult:
    """`why_not` says why the rule does not apply to the `exempt` elements, the commonest first."""

    rule: Rule
    verdict: Verdict
    tally: Counter[Verdict]
    exempt: int
    why_not: tuple[str, ...]

    @property
    def why(self) -> str:
        match self.verdict:
            case Verdict.BY_EYE:
                return self.rule.doubt
            case Verdict.NO_ELEMENT:
                return f"no {kind_name(self.rule.clause.kind)} in the model"
            case Verdict.NOT_APPLICABLE:
                return "; ".join(self.why_not)
        return ""


@dataclass(slots=True)
class Item:
    """One section of one code, with the `results` of its own rules.

    A scope sentence or a pointer has none: it is a part of the rules of the sections `elsewhere`.
    """

    code: str
    section: str
    entries: list[LedgerEntry] = field(default_factory=list)
    results: dict[str, RuleResult] = field(default_factory=dict)
    elsewhere: dict[str, None] = field(default_factory=dict)
    superseded_by: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.superseded_by:
            return Verdict.NOT_APPLICABLE
        found = {result.verdict for result in self.results.values()}
        if not (found or self.elsewhere) or any(entry.reason for entry in self.entries):
            found.add(Verdict.BY_EYE)
        return next((verdict for verdict in Verdict if verdict in found), Verdict.ELSEWHERE)

    @property
    def heading(self) -> str:
        return next((h for entry in self.entries[:1] for h in entry.source.headings[-1:]), "")

    @property
    def tally(self) -> Counter[Verdict]:
        return sum((result.tally for result in self.results.values()), Counter())

    @property
    def why(self) -> str:
        verdict = self.verdict
        if self.superseded_by:
            return f"superseded by {self.superseded_by}"
        if verdict is Verdict.ELSEWHERE:
            return f"in the rules of {', '.join(self.elsewhere)}"
        told = (verdict, Verdict.NO_ELEMENT) if verdict is Verdict.PASS else (verdict,)
        reasons = [result.why for result in self.results.values() if result.verdict in told]
        if verdict is Verdict.BY_EYE:
            reasons += [entry.reason or "" for entry in self.entries]
            if {result.verdict for result in self.results.values()} == {Verdict.NOT_APPLICABLE}:
                first = next(iter(self.results.values()))
                reasons.insert(0, f"what was read does not apply: {first.why}")
        distinct = dict.fromkeys(reason.removesuffix(".") for reason in reasons if reason)
        return "; ".join(list(distinct)[:_REASONS_GIVEN])


def checklist_of(assessment: Assessment) -> list[Item]:
    tallies = _tallies(assessment)
    items: list[Item] = []
    for book in assessment.rulebooks:
        own: dict[str, Item] = {}
        rules = {rule.id: rule for rule in book.rules}
        listed = {(entry.source.section, rule) for entry in book.ledger for rule in entry.rules}
        unlisted = (rule for rule in book.rules if (rule.source.section, rule.id) not in listed)
        strays = (LedgerEntry(rule.source, (rule.id,)) for rule in unlisted)
        for entry in (*book.ledger, *strays):
            item = own.setdefault(entry.source.section, Item(book.name, entry.source.section))
            item.entries.append(entry)
            for rule in filter(None, map(rules.get, entry.rules)):
                if rule.source.section == item.section:
                    tally = tallies[book.name, rule.id]
                    item.results[rule.id] = _result(book.name, rule, tally, assessment)
                else:
                    item.elsewhere[rule.source.section] = None
        for (code, section), amendment in assessment.superseded.items():
            if code == book.name:
                own.setdefault(section, Item(code, section)).superseded_by = amendment
        items += own.values()
    return items


def _tallies(assessment: Assessment) -> dict[tuple[str, str], Counter[Verdict]]:
    tallies: dict[tuple[str, str], Counter[Verdict]] = defaultdict(Counter)
    for finding in assessment.findings:
        verdict = Verdict.OPEN_PASS if finding.is_open_pass else Verdict(finding.outcome.value)
        if finding.accepted and finding.outcome is not Outcome.PASS:
            verdict = Verdict.ACCEPTED
        for rule in (finding.rule.id, *finding.also_breaks):
            tallies[finding.code, rule][verdict] += 1
    return tallies


def _result(code: str, rule: Rule, tally: Counter[Verdict], assessment: Assessment) -> RuleResult:
    exempt = assessment.not_applicable.get((code, rule.id), 0)
    grounds = assessment.switched_off.get((code, rule.id), Counter())
    why_not = tuple(ground_text(ground, rule) for ground, _ in grounds.most_common(_REASONS_GIVEN))
    nothing = Verdict.NOT_APPLICABLE if exempt else Verdict.NO_ELEMENT
    verdict = next((each for each in Verdict if tally[each]), nothing)
    if rule.doubt and verdict in (Verdict.UNKNOWN, Verdict.NO_ELEMENT):
        verdict = Verdict.BY_EYE
    return RuleResult(rule, verdict, tally, exempt, why_not)
