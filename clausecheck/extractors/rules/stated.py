"""Every numeric limit that was read, whether or not it became a rule."""

from collections.abc import Iterator
from dataclasses import replace

from clausecheck.extractors.document.provisions import Place
from clausecheck.extractors.rules.conditions.headings import heading_condition
from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.meaning.bindings import Bind, Binding
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.reasoning.language.clauses import Limit, Node, Not, Term, all_of, walk
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import Rule, StatedLimit


def stated_limits(
    sentence: Sentence, place: Place, bind: Bind, made: dict[int, tuple[Draft, Rule]]
) -> Iterator[StatedLimit]:
    """`made` gives the draft and rule of each binding that has them, by its `id`."""
    words = sentence.words
    for binding in bind(sentence):
        role = binding.role
        if role == "info" or role == "none":
            continue
        draft, rule = made.get(id(binding), (None, None))
        narrowing = _narrowing(sentence, bind, binding, rule)
        value, unit = _value(binding)
        offset = words.tokens[binding.anchor].start
        page = max(
            (page for start, page in place.breaks if start <= offset), default=sentence.source.page
        )
        partial = (
            rule is not None
            and draft is not None
            and (rule.alternatives is not None or not isinstance(draft.requirement, Limit))
        )
        yield StatedLimit(
            source=replace(sentence.source, page=page),
            role=role,
            measure=binding.limit.measure if binding.limit else None,
            comparator=binding.comparator,
            value=value,
            unit=unit,
            printed=binding.amount.printed,
            conditional=narrowing is not None or partial or role != "require",
            subject=words.printed(
                words.trimmed(sentence.outline.statement_at(binding.anchor).subject)
            ),
            qualifiers=tuple(
                dict.fromkeys(n.phrase for n in walk(narrowing) if isinstance(n, Term))
            ),
            rule=rule.id if rule else None,
        )


def _narrowing(sentence: Sentence, bind: Bind, binding: Binding, rule: Rule | None) -> Node | None:
    if rule:
        return all_of((rule.clause.condition, rule.clause.exception and Not(rule.clause.exception)))
    if not binding.demanded:
        return None
    own = Qualifiers(sentence, bind, None).of(binding.anchor).whole
    row = Term(sentence.words.text.partition(" | ")[0]) if sentence.is_cell else None
    return all_of(
        (*(heading_condition(h, None, None) for h in sentence.source.headings[-2:]), row, own)
    )


def _value(binding: Binding) -> tuple[float, str]:
    limit, quantity = binding.limit, binding.amount.quantity
    if limit and isinstance(limit.bound, Quantity):
        unit = MEASURES[limit.measure].unit
        return round(limit.bound.value_in(unit) or 0, 9), unit
    return round(quantity.value, 9), quantity.dimension
