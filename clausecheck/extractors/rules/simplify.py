"""Tidy a condition without changing what it means."""

import re

from clausecheck.reasoning.clauses import All, Any, Node, Not, Term, all_of, any_of, walk
from clausecheck.reasoning.vocabulary import Trait, meaning, term_key

_LOOSE_ENDS = re.compile(r"^(?:only |of |to )+|,? only$")


def conjuncts(node: Node | None) -> tuple[Node, ...]:
    return node.parts if isinstance(node, All) else () if node is None else (node,)


def terms_of(node: Node | None) -> list[Term]:
    """The different terms of a tree."""
    terms = (part for part in walk(node) if isinstance(part, Term))
    return list({term_key(term.phrase): term for term in terms}.values())


def simplified(node: Node | None, kind: str) -> Node | None:
    """Each term once; None for what always holds, such as "internal or external"."""
    match node:
        case Term(phrase):
            return Term(_LOOSE_ENDS.sub("", phrase) or phrase)
        case Not(Not(part)):
            return simplified(part, kind)
        case Not(part):
            return Not(simplified(part, kind) or part)
        case All(parts):
            return all_of(_distinct([simplified(part, kind) for part in parts]))
        case Any(parts):
            options = _distinct([simplified(part, kind) for part in parts])
            return None if None in options or _covers_all(options, kind) else any_of(options)
    return node


def _distinct(parts: list[Node | None]) -> list[Node | None]:
    found: dict[object, Node | None] = {}
    for part in parts:
        found.setdefault(term_key(part.phrase) if isinstance(part, Term) else part, part)
    return list(found.values())


def _covers_all(options: list[Node | None], kind: str) -> bool:
    meanings = [meaning(option.phrase, kind) for option in options if isinstance(option, Term)]
    traits = {(found.name, found.value) for found in meanings if isinstance(found, Trait)}
    return any((name, not value) in traits for name, value in traits)
