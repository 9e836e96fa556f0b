"""A finding in words: what was compared, what would mend it, and what is still needed."""

import math
from dataclasses import dataclass

from clausecheck.pipeline.reports.checks import Check, word_check
from clausecheck.pipeline.reports.phrases import signed_limits
from clausecheck.pipeline.reports.places import name_of
from clausecheck.pipeline.reports.remedies import remedy
from clausecheck.reasoning.evaluation.questions import describe_missing
from clausecheck.reasoning.findings import Assessment, Comparison, Finding, Outcome
from clausecheck.reasoning.rules import Rule

BREACHES = (Outcome.FAIL, Outcome.REVIEW)


@dataclass(frozen=True, slots=True, eq=False)
class Account:
    """`checks` are in the finding's order; `ranked` holds their places, the most telling first.

    `needs` is what would settle the requirement, and `open_terms` whether the rule applies.
    """

    checks: tuple[Check, ...]
    ranked: tuple[int, ...]
    remedy: str
    needs: tuple[str, ...]
    open_terms: tuple[str, ...]
    note: str
    near_miss: bool

    @property
    def governing(self) -> Check | None:
        return self.checks[self.ranked[0]] if self.checks else None

    def sentences(self) -> list[str]:
        """All of it, for the formats that hold plain text."""
        lines = [str(self.checks[place]) for place in self.ranked]
        lines += [self.note, self.remedy and f"To comply: {self.remedy}"]
        lines += [f"Needed: {need}" for need in self.needs]
        lines += [f"Open: {term}" for term in self.open_terms]
        return [line for line in lines if line]


class Narrator:
    """Words each distinct finding once: most of a large report's findings repeat a few."""

    def __init__(self, assessment: Assessment) -> None:
        self._elements = assessment.building.elements
        self._checks: dict[object, Check] = {}
        self._accounts: dict[object, Account] = {}
        self._rules = {(book.name, r.id): r for book in assessment.rulebooks for r in book.rules}

    def account(self, finding: Finding) -> Account:
        checks = tuple([self._check(finding, comparison) for comparison in finding.comparisons])
        key = (id(finding.rule), finding.outcome, checks, finding.missing, finding.open_terms)
        if (account := self._accounts.get((key, finding.note))) is None:
            account = self._accounts[key, finding.note] = self._worded(finding, checks)
        return account

    def _check(self, finding: Finding, comparison: Comparison) -> Check:
        carrier = self._elements[comparison.guid]
        owner = "" if comparison.guid == finding.element.guid else name_of(carrier)
        why_unread = carrier.gaps.get(comparison.limit.measure, "")
        readings = tuple([(r.low, r.high, r.source, r.note) for r in comparison.readings])
        limit = (comparison.limit.measure, comparison.limit.comparator, id(comparison.limit.bound))
        key = (id(finding.rule), limit, comparison.limit.share, comparison.met, comparison.bound)
        if (check := self._checks.get((key, readings, owner, why_unread))) is None:
            negated = any(
                (comparison.limit, True) in signed_limits(rule.clause.requirement)
                for rule in self._rules_of(finding)
            )
            check = self._checks[key, readings, owner, why_unread] = word_check(
                comparison,
                finding.rule,
                negated=negated,
                owner=owner,
                why_unread=why_unread,
            )
        return check

    def _rules_of(self, finding: Finding) -> list[Rule]:
        return [finding.rule, *(self._rules[finding.code, other] for other in finding.also_breaks)]

    def _worded(self, finding: Finding, checks: tuple[Check, ...]) -> Account:
        breach = finding.outcome in BREACHES
        ranked = sorted(range(len(checks)), key=lambda i: _rank(checks[i], finding.outcome))
        return Account(
            checks,
            tuple(ranked),
            remedy(self._rules_of(finding), checks) if breach else "",
            needs=tuple(map(describe_missing, finding.missing)),
            open_terms=tuple(map(describe_missing, finding.open_terms)),
            note=finding.note,
            near_miss=finding.outcome is Outcome.PASS and any(check.near for check in checks),
        )


def _rank(check: Check, outcome: Outcome) -> tuple[bool, float]:
    """First come the checks that agree with the outcome, and of those the tightest."""
    if outcome in BREACHES:
        agrees = check.broken
    else:
        agrees = check.met is (True if outcome is Outcome.PASS else None)
    return not agrees, math.inf if check.slack is None else check.slack
