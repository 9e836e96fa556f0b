"""Let one code amend another, section by section."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from clausecheck.pipeline.project.edits import keeping
from clausecheck.pipeline.project.file import ProjectError
from clausecheck.reasoning.language.clauses import Node, Term, all_of, conjuncts, walk
from clausecheck.reasoning.rules import Defined, Rule, Rulebook

Superseded = dict[tuple[str, str], str]


def amended(
    rulebooks: Sequence[Rulebook], amends: Mapping[str, str]
) -> tuple[list[Rulebook], Superseded]:
    """The texts that govern, and for each section that gave way, the code that overrode it.

    Amendments apply in the order written, so a later one overrides an earlier one too.
    """
    books = {book.name: book for book in rulebooks}
    superseded: Superseded = {}
    layers: dict[str, list[str]] = {}
    for name, base in amends.items():
        if name not in books and base not in books:
            continue  # for another check of this building
        if name == base or not {name, base} <= books.keys():
            raise ProjectError(f'amends: give both "{name}" and a different "{base}" with --code')
        layers[name] = layers.setdefault(base, [base])
        for older in layers[base]:
            old = books[older]
            gone = _overridden(old, books[name])
            superseded |= {(older, section): name for section in gone}
            kept = keeping(old, {e.source.section for e in old.ledger} - set(gone))
            books[older] = replace(kept, definitions=_definitions(old, books[name], gone))
            rules = tuple(_in_scope_of(rule, old) for rule in books[name].rules)
            books[name] = replace(books[name], rules=rules, asked=(*books[name].asked, *old.asked))
        layers[base].append(name)
    return list(books.values()), superseded


def _overridden(old: Rulebook, amendment: Rulebook) -> list[str]:
    """A number that the amendment prints only as a heading above others replaces nothing."""
    stated = {entry.source.section for entry in amendment.ledger} - set(amendment.adds_to)
    deleted = tuple(f"{section}." for section in amendment.deletes)
    sections = dict.fromkeys(entry.source.section for entry in old.ledger)
    return [s for s in sections if s and (s in stated or f"{s}.".startswith(deleted))]


def _definitions(old: Rulebook, amendment: Rulebook, gone: list[str]) -> tuple[Defined, ...]:
    """The old code's remaining rules go by the definitions as amended."""
    restated = {each.source.section for each in amendment.definitions} - set(amendment.adds_to)
    standing = (each for each in old.definitions if each.source.section not in {*gone, *restated})
    return (*standing, *amendment.definitions)


def _in_scope_of(rule: Rule, old: Rulebook) -> Rule:
    """An amended section still stands under the old code's headings and scope sentences."""
    place = (rule.source.section, rule.clause.kind)
    twins = [other for other in old.rules if (other.source.section, other.clause.kind) == place]
    if not twins:
        return rule
    inherited = [
        part
        for part in conjuncts(twins[0].clause.condition)
        if all(part in conjuncts(t.clause.condition) and _from_above(part, t) for t in twins)
    ]
    if not inherited:
        return rule
    clause = replace(rule.clause, condition=all_of((*inherited, rule.clause.condition)))
    links = (link for link in twins[0].scope if link.origin in ("heading", "scope", "reference"))
    return replace(rule, clause=clause, scope=(*links, *rule.scope))


def _from_above(condition: Node, rule: Rule) -> bool:
    own_words = f"{rule.source.lead_in} {rule.source.text}".casefold()
    phrases = [node.phrase.casefold() for node in walk(condition) if isinstance(node, Term)]
    return bool(phrases) and not any(phrase in own_words for phrase in phrases)
