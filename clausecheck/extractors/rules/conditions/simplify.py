"""Tidy conditions, so that they ask as few questions as they can."""

import re
from collections import defaultdict
from collections.abc import Sequence

from clausecheck.reasoning.language.clauses import All, Any, Node, Not, Term, all_of, any_of, walk
from clausecheck.reasoning.concepts.vocabulary import Trait, Use, meaning, term_key

_LOOSE_ENDS = re.compile(r"(?i)^(?:only |of |to |the building['’]s )+|,? only$")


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
            kept = _distinct([simplified(part, kind) for part in parts])
            kept = [part for part in kept if not _is_overruled(part, kept)]
            return all_of(_without_clash(kept) if kind == "space" else kept)
        case Any(parts):
            options = _distinct([simplified(part, kind) for part in parts])
            return None if None in options or _covers_all(options, kind) else any_of(options)
    return node


def _distinct(parts: list[Node | None]) -> list[Node | None]:
    found: dict[object, Node | None] = {}
    for part in parts:
        nodes = (
            term_key(n.phrase)
            if isinstance(n, Term)
            else type(n)
            if isinstance(n, All | Any | Not)
            else n
            for n in walk(part)
        )
        found.setdefault(tuple(nodes), part)
    return list(found.values())


def _is_overruled(part: Node | None, parts: list[Node | None]) -> bool:
    """ "Ramps that are no exit", under the heading "Exits", would otherwise never apply."""
    negated = (p.part for p in parts if isinstance(p, Not))
    keys = {term_key(node.phrase) for node in negated if isinstance(node, Term)}
    return isinstance(part, Term) and term_key(part.phrase) in keys


def _without_clash(parts: list[Node | None]) -> list[Node | None]:
    """No room is both of "toilets" and "in offices", so together they are one question."""
    uses = {part: found for part in parts if (found := _uses_named(part))}
    if len(uses) < 2 or set.intersection(*uses.values()):
        return parts
    phrases = (" or ".join(term.phrase for term in terms_of(part)) for part in uses)
    return [*(part for part in parts if part not in uses), Term(" ".join(phrases))]


def _uses_named(node: Node | None) -> set[str]:
    options = node.parts if isinstance(node, Any) else (node,)
    senses = (meaning(option.phrase, "space") for option in options if isinstance(option, Term))
    return {use for s in senses if isinstance(s, Use) for use in s.certain | s.doubtful}


def _covers_all(options: list[Node | None], kind: str) -> bool:
    meanings = [meaning(option.phrase, kind) for option in options if isinstance(option, Term)]
    traits = {(found.name, found.value) for found in meanings if isinstance(found, Trait)}
    return any((name, not value) in traits for name, value in traits)


def merge_options(trees: Sequence[Node | None], kinds: Sequence[str]) -> list[Node | None]:
    """Ask "pools or spas" as one question where the code never names one without the other."""
    company: dict[str, set[frozenset[str]]] = defaultdict(set)
    for tree, kind in zip(trees, kinds, strict=True):
        _note_company(tree, kind, company)
    return [tree and _merged(tree, company) for tree in trees]


def _note_company(node: Node | None, kind: str, company: dict[str, set[frozenset[str]]]) -> None:
    match node:
        case Term(phrase):
            company[term_key(phrase)].add(frozenset())
        case Not(part):
            _note_company(part, kind, company)
        case All(parts):
            for part in parts:
                _note_company(part, kind, company)
        case Any(parts):
            asked = [p for p in parts if isinstance(p, Term) and not meaning(p.phrase, kind)]
            keys = frozenset(term_key(term.phrase) for term in asked)
            for key in keys:
                company[key].add(keys)
            for part in parts:
                _note_company(None if part in asked else part, kind, company)


def _merged(node: Node, company: dict[str, set[frozenset[str]]]) -> Node:
    match node:
        case Not(part):
            return Not(_merged(part, company))
        case All(parts):
            return All(tuple(_merged(part, company) for part in parts))
        case Any(parts):
            groups: dict[object, list[Node]] = defaultdict(list)
            for part in parts:
                met = (
                    company[term_key(part.phrase)] if isinstance(part, Term) else {frozenset[str]()}
                )
                groups[part if frozenset() in met else frozenset(met)].append(part)
            return any_of(_one_question(group, company) for group in groups.values()) or node
    return node


def _one_question(group: list[Node], company: dict[str, set[frozenset[str]]]) -> Node:
    phrases = [part.phrase for part in group if isinstance(part, Term)]
    return Term(" or ".join(phrases)) if phrases else _merged(group[0], company)
