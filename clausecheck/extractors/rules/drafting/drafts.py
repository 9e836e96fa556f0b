"""A rule in the making: it gathers its scope and exceptions before it becomes a clause."""

from dataclasses import dataclass, field

from clausecheck.extractors.rules.meaning.bindings import Binding
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.reasoning.language.clauses import Limit, Node, all_of, walk
from clausecheck.reasoning.measures import kind_of
from clausecheck.reasoning.rules import ScopeLink


@dataclass(frozen=True, slots=True)
class Demand:
    """A requirement that is no plain limit. `stated` are the positions of its words."""

    kind: str
    requirement: Node
    stated: set[int]
    exception: Node | None = None
    bindings: tuple[Binding, ...] = ()


@dataclass(eq=False, slots=True)
class Draft:
    """`own` is the condition from the sentence or the table's row, `scope` all from further off.

    `places` are the positions of the words that it was made from. A `relaxing` draft stands in an
    exception, and is a rule only if there is another that it replaces.
    """

    sentence: Sentence
    kind: str
    requirement: Node
    own: Node | None
    places: tuple[int, ...]
    bindings: tuple[Binding, ...] = ()
    relaxing: bool = False
    scope: list[Node] = field(default_factory=list)
    exceptions: list[Node] = field(default_factory=list)
    far_exceptions: list[Node] = field(default_factory=list)
    links: list[ScopeLink] = field(default_factory=list)
    row: int | None = None
    alternatives: str | None = None
    exhaustive: bool = False

    @property
    def limits(self) -> list[Limit]:
        return [node for node in walk(self.requirement) if isinstance(node, Limit)]

    @property
    def measure(self) -> str | None:
        return next((limit.measure for limit in self.limits), None)

    @property
    def subject_kind(self) -> str:
        """The kind that the text speaks of; "at least one door" is a rule on the building."""
        return kind_of(self.measure) if self.measure else self.kind

    @property
    def condition(self) -> Node | None:
        return all_of((*self.scope, self.own))

    def narrow(self, condition: Node | None, link: ScopeLink) -> None:
        if condition is not None:
            self.scope.append(condition)
            self.links.append(link)

    def exempt(self, exception: Node | None, link: ScopeLink) -> None:
        if exception is not None:
            self.exceptions.append(exception)
            self.links.append(link)
