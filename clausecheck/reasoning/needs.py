"""What a set of rules needs from a model, so that nothing else is measured."""

from collections.abc import Iterable, Iterator

from clausecheck.reasoning.clauses import (
    All,
    Any,
    Clause,
    Count,
    Every,
    Limit,
    Node,
    Not,
    Scaled,
    Term,
)
from clausecheck.reasoning.measures import kind_of, relation_name
from clausecheck.reasoning.vocabulary import Use, meaning


def needs_of(clauses: Iterable[Clause]) -> set[str]:
    """Measure ids, and relations as `relation_name` spells them."""
    return {
        need
        for clause in clauses
        for tree in (clause.condition, clause.exception, clause.requirement)
        for need in _needs(tree, clause.kind)
    }


def _needs(node: Node | None, kind: str) -> Iterator[str]:
    match node:
        case Limit(measure, _, bound):
            for needed in (measure, bound.measure) if isinstance(bound, Scaled) else (measure,):
                yield needed
                if kind_of(needed) != kind:
                    yield relation_name(kind, kind_of(needed))
        case Term(phrase) if kind != "space" and isinstance(meaning(phrase, kind), Use):
            yield relation_name(kind, "space")
        case All(parts) | Any(parts):
            for part in parts:
                yield from _needs(part, kind)
        case Not(part):
            yield from _needs(part, kind)
        case Count() | Every():
            yield relation_name(kind, node.kind)
            yield from _needs(node.part, node.kind)
