"""Whether one case lies within another, going by the trees alone."""

from clausecheck.reasoning.concepts.knowledge import Knowledge, Statement, content
from clausecheck.reasoning.concepts.senses import sense_of, term_key
from clausecheck.reasoning.language.clauses import (
    All,
    Any,
    Limit,
    Node,
    Not,
    Term,
    all_of,
    conjuncts,
    with_likelihood,
)
from clausecheck.reasoning.language.quantities import Quantity


def implies(narrow: Node | None, wide: Node | None) -> bool:
    """None is the case of every element. A term that ordinarily holds narrows nothing."""
    if wide is None or wide == narrow:
        return True
    if isinstance(wide, All):
        return all(implies(narrow, part) for part in wide.parts)
    if isinstance(wide, Term) and wide.likelihood != "special":
        return True
    parts = conjuncts(narrow)
    if any(isinstance(p, Any) and all(implies(q, wide) for q in p.parts) for p in parts):
        return True
    if isinstance(wide, Any):
        return any(implies(narrow, part) for part in wide.parts)
    if isinstance(wide, Limit):
        return any(isinstance(part, Limit) and _is_tighter(part, wide) for part in parts)
    if isinstance(wide, Not) and isinstance(wide.part, Term):
        return wide in parts or _settled(parts, wide.part) is False
    return wide in parts or (isinstance(wide, Term) and _settled(parts, wide) is True)


def _settled(parts: tuple[Node, ...], term: Term) -> bool | None:
    stated = [Statement(part.phrase) for part in parts if isinstance(part, Term)]
    if any(term_key(statement.phrase) == term_key(term.phrase) for statement in stated):
        return True
    sense, knowledge = sense_of(term.phrase), Knowledge(stated)
    options = [
        {(knowledge.atom(atom) or (None,))[0] for atom in content(option) or option}
        for option in sense.options
    ]
    if sense.denies:
        return None
    return True if {True} in options else False if all(False in o for o in options) else None


def _is_tighter(one: Limit, other: Limit) -> bool:
    if one.measure != other.measure or one.comparator[0] not in (other.comparator[0], "="):
        return False
    if not (isinstance(one.bound, Quantity) and isinstance(other.bound, Quantity)):
        return one == other
    gap = one.bound.value - other.bound.value
    return (
        gap >= 0
        if other.comparator[0] == ">"
        else gap <= 0
        if other.comparator[0] == "<"
        else not gap
    )


def simplified(tree: Node | None) -> Node | None:
    """Without the parts that another part already says: "house" needs no "dwelling"."""
    kept = list(conjuncts(tree))
    for part in conjuncts(tree):
        others = [other for other in kept if other != part]
        firm = all_of(other for other in others if not implies(None, other))
        if firm and implies(firm, with_likelihood(part, "special")):
            kept = others
    return all_of(kept)
