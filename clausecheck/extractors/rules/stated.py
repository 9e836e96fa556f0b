"""Every numeric limit that was read, whether or not it became a rule."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from clausecheck.extractors.language.frames.frame import Constraint, Role
from clausecheck.extractors.rules.cases import Cases
from clausecheck.extractors.rules.code import Code, Excerpt
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.limits import Bound, amount_of, bounds_of, printed_quantity
from clausecheck.reasoning.language.clauses import Any, Limit, Term, all_of, walk
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rule, StatedLimit

_ROLES: dict[Role, Literal["require", "condition", "exception"]] = {
    Role.LIMIT: "require",
    Role.CONDITION: "condition",
    Role.REPLACEMENT: "exception",
    Role.CAP: "exception",
}


def stated_limits(
    code: Code, excerpt: Excerpt, made: list[tuple[Draft, Rule]]
) -> Iterator[StatedLimit]:
    """`made` holds the drafts that the passage gave or shaped, with their rules."""
    for place, constraint in enumerate(excerpt.frame.constraints):
        amount = amount_of(excerpt, constraint)
        if not amount or not constraint.comparator or constraint.role not in _ROLES:
            continue
        bounds: list[Bound | None] = [
            b for b in bounds_of(code, excerpt, constraint) if _is_figure(b, constraint)
        ]
        breaks = excerpt.provision.place.breaks if excerpt.provision else ()
        page = max((n for start, n in breaks if start <= amount.start), default=excerpt.source.page)
        role = _ROLES[constraint.role]
        role = "exception" if role == "require" and excerpt.passage.form == "exception" else role
        for bound in bounds or [None]:
            draft, rule = next(
                (
                    (d, r)
                    for d, r in made
                    if constraint in d.constraints and bound and d.kind == bound.kind
                ),
                (None, None),
            )
            own = Cases(code, bound.kind if bound else "building").whole(excerpt, place).tree
            narrowing = all_of((draft.condition, own, *draft.exceptions)) if draft else own
            optional = draft is not None and isinstance(draft.bound.node, Any)
            quantity = printed_quantity(excerpt, amount)
            value, unit = quantity.value, quantity.dimension
            if bound and isinstance(bound.node, Limit) and isinstance(bound.node.bound, Quantity):
                unit = MEASURES[bound.measure].unit
                value = bound.node.bound.value_in(unit) or 0
            some = "some" in excerpt.frame.flags
            yield StatedLimit(
                source=replace(excerpt.source, page=page),
                role=role,
                measure=bound.measure if bound else None,
                comparator=bound.comparator if bound else constraint.comparator,
                value=round(value, 9),
                unit=unit,
                printed=excerpt.text[amount.start : amount.stop],
                conditional=narrowing is not None or optional or some or role != "require",
                subject=_subject(excerpt),
                qualifiers=tuple(
                    dict.fromkeys(n.phrase for n in walk(narrowing) if isinstance(n, Term))
                ),
                rule=rule.id if rule else None,
            )


def _is_figure(bound: Bound, constraint: Constraint) -> bool:
    """A plain figure on a measure that the reader chose, and no rate or increment."""
    plain = isinstance(bound.node, Limit) and isinstance(bound.node.bound, Quantity)
    return plain and not (bound.doubt and not constraint.measures) and constraint.joint != "plus"


def _subject(excerpt: Excerpt) -> str:
    named = (
        each.quote(condition.span)
        for each in excerpt.chain
        for condition in each.frame.conditions
        if condition.about == "element" and not condition.excepts
    )
    return next(named, "")
