"""What checking gives. Reports render this and compute nothing of their own about outcomes."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Literal

from clausecheck.reasoning.elements import Building, Element, Reading
from clausecheck.reasoning.language.clauses import Limit
from clausecheck.reasoning.rules import Rule, Rulebook


class Outcome(StrEnum):
    """Worst first."""

    FAIL = "fail"
    REVIEW = "review"
    UNKNOWN = "unknown"
    PASS = "pass"


class Prospect(IntEnum):
    """Whether a `review` would be a breach in an ordinary building of this use."""

    LIKELY = 0
    POSSIBLE = 1
    UNLIKELY = 2


@dataclass(frozen=True, slots=True)
class Comparison:
    """One limit of a requirement against one element's readings.

    `decisive` is the reading nearest to breaking it, or furthest beyond it. `bound` and `margin`
    are in the measure's unit; a negative margin is a shortfall. `unit` is the code's own.
    """

    limit: Limit
    guid: str
    met: bool | None
    readings: tuple[Reading, ...]
    decisive: Reading | None
    bound: float | None
    margin: float | None
    unit: str


@dataclass(frozen=True, slots=True)
class Ground:
    """Why a part of a clause holds or does not. `said` is the user's phrase that settles it."""

    subject: str
    holds: bool
    source: Literal["model", "stated", "assumed"]
    said: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """`id` stays the same for one rule and element; `fingerprint` changes with reading or rule.

    `missing` names the measures, terms and relations that leave the requirement unsettled, and
    `open_terms` those that leave it open whether the rule applies.
    """

    id: str
    code: str
    rule: Rule
    element: Element
    outcome: Outcome
    comparisons: tuple[Comparison, ...] = ()
    open_terms: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    note: str = ""
    fingerprint: str = ""
    also_breaks: tuple[str, ...] = ()
    """The ids of the other alternatives that this one finding stands for."""
    accepted: str | None = None
    """The reason that the project file gives for accepting it."""
    lapsed: str | None = None
    """The reason of a decision that no longer holds."""
    history: Literal["new", "unchanged"] | None = None
    assumed: tuple[Ground, ...] = ()
    """The assumptions by which the rule applies."""
    prospect: Prospect = Prospect.POSSIBLE

    @property
    def is_open_pass(self) -> bool:
        """It meets a rule that may not apply to it."""
        return self.outcome is Outcome.PASS and bool(self.open_terms)


@dataclass(frozen=True, slots=True)
class Question:
    """An open term, with the number of `review` and other findings that wait on it."""

    phrase: str
    kinds: tuple[str, ...]
    sections: tuple[str, ...]
    reviews: int
    others: int
    partly_shown: bool = False
    """The model settles it for other elements, which an answer should leave as they are."""


@dataclass(frozen=True, slots=True)
class Topic:
    """A part of the building's description. The model's `evidence` suggests the `proposed` choice.

    Several of the choices may be true at once, unless they are `exclusive`.
    """

    title: str
    choices: tuple[str, ...]
    proposed: str = ""
    evidence: str = ""
    exclusive: bool = False


@dataclass(frozen=True, slots=True)
class FixedFinding:
    """A `fail` or `review` of the baseline that is one no longer."""

    id: str
    code: str
    section: str
    guid: str
    name: str
    was: Outcome
    now: Outcome | None


@dataclass(frozen=True, slots=True)
class Assessment:
    """One building against its codes.

    `not_applicable` counts elements by (code, rule id). `facts` are what the project file
    supplied, as (subject, answer, reason). `superseded` maps (code, section) to the amending code.
    `switched_off` counts the same elements by the reason why the rule does not apply to them.
    `matches` gives each of the user's phrases with the phrases of the codes that it settles.
    `occupants` holds the occupant loads, and those of the ways out, by (guid, measure).
    """

    building: Building
    rulebooks: tuple[Rulebook, ...]
    findings: tuple[Finding, ...]
    not_applicable: dict[tuple[str, str], int] = field(default_factory=dict)
    questions: tuple[Question, ...] = ()
    facts: tuple[tuple[str, str, str], ...] = ()
    superseded: dict[tuple[str, str], str] = field(default_factory=dict)
    fixed: tuple[FixedFinding, ...] = ()
    switched_off: dict[tuple[str, str], Counter[Ground]] = field(default_factory=dict)
    matches: dict[str, tuple[Ground, ...]] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()
    occupants: dict[tuple[str, str], Reading] = field(default_factory=dict)
    project_text: str = ""
    """The project file as it was typed."""

    @property
    def counts(self) -> dict[str, int]:
        """Findings by outcome, elements that a rule does not apply to, and unchecked provisions."""
        found = Counter(finding.outcome for finding in self.findings)
        unchecked = sum(bool(entry.reason) for book in self.rulebooks for entry in book.ledger)
        return {outcome.value: found[outcome] for outcome in Outcome} | {
            "not_applicable": sum(self.not_applicable.values()),
            "not_checked": unchecked,
        }

    @property
    def why_nothing_checked(self) -> str | None:
        if any(finding.outcome is not Outcome.UNKNOWN for finding in self.findings):
            return None
        if self.findings:
            return "the model does not settle any rule that may apply to it"
        if any(book.rules for book in self.rulebooks):
            return "no rule applies to an element of this model"
        return "the code gave no rule that a model can answer"
