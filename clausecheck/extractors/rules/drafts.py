"""A rule while it is being put together. Each bounds one measure in one direction."""

from dataclasses import dataclass, field

from clausecheck.extractors.language.frames.frame import Constraint
from clausecheck.extractors.rules.cases import Case
from clausecheck.extractors.rules.code import Excerpt
from clausecheck.extractors.rules.limits import Bound
from clausecheck.reasoning.language.clauses import Limit, Node, all_of
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Origin, ScopeLink


@dataclass(eq=False)
class Draft:
    """`case` comes from its own words and lead-ins, and `context` from headings and scope.

    One that `replaces` stands in an exception or a permission. `shaped_by` are the other passages
    that went into it, for the ledger.
    """

    origin: Excerpt
    bound: Bound
    case: Case
    constraints: list[Constraint]
    replaces: bool = False
    context: list[tuple[Excerpt, Node]] = field(default_factory=list)
    exceptions: list[Node] = field(default_factory=list)
    links: list[ScopeLink] = field(default_factory=list)
    shaped_by: list[Excerpt] = field(default_factory=list)
    doubt: str = ""

    @property
    def kind(self) -> str:
        return self.bound.kind

    @property
    def condition(self) -> Node | None:
        return all_of((*(node for _, node in self.context), self.case.condition))

    @property
    def value(self) -> float | None:
        """The limit in SI units, where it is a plain figure."""
        node = self.bound.node
        if isinstance(node, Limit) and isinstance(node.bound, Quantity):
            return node.bound.value_in(MEASURES[node.measure].unit)
        return None

    @property
    def any_doubt(self) -> str:
        return self.doubt or self.bound.doubt or self.case.doubt

    def shape(self, by: Excerpt, origin: Origin) -> None:
        if by not in self.shaped_by and by is not self.origin:
            self.shaped_by.append(by)
            self.links.append(ScopeLink(origin, by.source.section, by.text))

    def opposes(self, other: "Draft") -> bool:
        """Whether the two bound the same measure from the same side."""
        sides = {self.bound.comparator[0], other.bound.comparator[0]}
        return self.bound.measure == other.bound.measure and (len(sides) == 1 or "=" in sides)

    def is_looser_than(self, other: "Draft") -> bool | None:
        """None where either is a formula."""
        if self.bound.node is None or other.bound.node is None:
            return other.bound.node is None and self.bound.node is not None
        if self.value is None or other.value is None:
            return None
        side = other.bound.comparator[0]
        if side == "=":
            return self.value != other.value or self.bound.comparator != "="
        return self.value < other.value if side == ">" else self.value > other.value
