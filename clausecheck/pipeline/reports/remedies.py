"""The change that would make a breaching element comply."""

from collections.abc import Sequence

from clausecheck.pipeline.reports.checks import Check
from clausecheck.pipeline.reports.phrases import capitalised, kind_name, requirement_text
from clausecheck.reasoning.language.clauses import (
    All,
    Any,
    Count,
    Every,
    Limit,
    Lookup,
    Node,
    Not,
    SpecialCase,
    Term,
)
from clausecheck.reasoning.rules import Rule


def remedy(rules: Sequence[Rule], checks: Sequence[Check]) -> str:
    """A finding that breaks several alternative `rules` gets a sentence for each."""
    if len(rules) == 1:
        return f"{capitalised(_change_for(rules[0], checks))}."
    return " ".join(f"{_case(rule)}: {_change_for(rule, checks)}." for rule in rules)


def _case(rule: Rule) -> str:
    condition = rule.clause.condition
    return f"If {requirement_text(condition, rule.clause.kind)}" if condition else "Otherwise"


def _change_for(rule: Rule, checks: Sequence[Check]) -> str:
    requirement, kind = rule.clause.requirement, rule.clause.kind
    return _change(requirement, kind, checks) or f"provide {requirement_text(requirement, kind)}"


def _change(node: Node, kind: str, checks: Sequence[Check]) -> str:
    """Empty for a part that is known to be met."""
    match node:
        case (Limit() as limit) | Not(Limit() as limit):
            unmet = [check for check in checks if _is_of(check, limit) and not check.met]
            return _move(min(unmet, key=lambda check: check.slack or 0)) if unmet else ""
        case All(parts):
            return ", and ".join(filter(None, (_change(part, kind, checks) for part in parts)))
        case Any(parts):
            changes = [_change(part, kind, checks) for part in parts]
            return "either " + "; or ".join(changes) if all(changes) else ""
        case Term() | Not() | SpecialCase():
            return f"ensure that the {kind_name(kind)} is {requirement_text(node, kind)}"
        case Count() | Every():
            return f"ensure that it has {requirement_text(node, kind)}"


def _is_of(check: Check, limit: Limit) -> bool:
    """A table's limit is checked a row at a time."""
    bounds = [row.value for row in limit.bound.rows] if isinstance(limit.bound, Lookup) else []
    return check.limit == limit or (
        check.limit.measure == limit.measure and check.limit.bound in bounds
    )


def _move(check: Check) -> str:
    subject = f"the {check.label}" + (f" of {check.owner}" if check.owner else "")
    if check.code_says or not check.gap or check.limit.comparator == "=":
        return f"make {subject} {check.required}"
    strict = (check.limit.comparator in ("<", ">")) != check.negated
    by = "more than " if strict else "" if check.exact else "at least "
    verb = "increase" if check.wants_more else "reduce"
    return f"{verb} {subject} by {by}{check.gap}, to {check.required}"
