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
from clausecheck.reasoning.vocabulary import Trait, Use, meaning


def needs_of(clauses: Iterable[Clause]) -> set[str]:
    """Measure ids, relations as `relation_name` spells them, and traits as "door.external"."""
    needs: set[str] = set()
    for clause in clauses:
        for tree in (clause.condition, clause.exception, clause.requirement):
            needs.update(_needs(tree, clause.kind))
    return needs


def _needs(node: Node | None, kind: str) -> Iterator[str]:
    if kind == "corridor":
        yield "corridor.width"  # an unnamed room is told for a corridor by its shape
    match node:
        case Limit(measure, _, bound):
            for needed in (measure, bound.measure) if isinstance(bound, Scaled) else (measure,):
                yield needed
                if kind_of(needed) != kind:
                    yield relation_name(kind, kind_of(needed))
        case Term(phrase):
            sense = meaning(phrase, kind)
            if isinstance(sense, Trait):
                yield f"{'building' if sense.of_building else kind}.{sense.name}"
            elif isinstance(sense, Use) and kind != "space":
                yield relation_name(kind, "space")
        case All(parts) | Any(parts):
            for part in parts:
                yield from _needs(part, kind)
        case Not(part):
            yield from _needs(part, kind)
        case Count() | Every():
            yield relation_name(kind, node.kind)
            yield from _needs(node.part, node.kind)
