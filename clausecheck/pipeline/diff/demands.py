"""The units that editions are compared in: each limit, and each rule without a number."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from clausecheck.pipeline.diff.wording import content_words
from clausecheck.reasoning.language.clauses import All, Any, Count, Every, Limit, Node, Not, Term
from clausecheck.reasoning.language.printing import format_node
from clausecheck.reasoning.rules import Rule, Rulebook, Source, StatedLimit

_NEARBY_CHARACTERS = 45


@dataclass(frozen=True, slots=True)
class Demand:
    """`triggers` are the limits that its sentence gives as conditions."""

    source: Source
    limit: StatedLimit | None
    rule: Rule | None
    triggers: tuple[StatedLimit, ...] = ()

    @property
    def topic(self) -> str:
        if self.limit:
            return self.limit.measure or self.limit.subject
        return self.rule.clause.kind if self.rule else ""

    @property
    def statement(self) -> str:
        if self.limit:
            return f"{self.limit.comparator} {self.limit.printed}"
        return format_node(self.rule.clause.requirement) if self.rule else ""

    @property
    def family(self) -> tuple[str, str]:
        """Demands of different families are never the same demand."""
        if self.limit:
            return self.limit.unit, self.limit.comparator[0]
        return "rule", self.topic

    @property
    def own_text(self) -> str:
        return f"{self.source.lead_in} {self.source.text}"

    @property
    def nearby_text(self) -> str:
        """The words around the number, which tell one limit of a sentence from another."""
        text = self.source.text
        start = text.find(self.limit.printed) if self.limit else -1
        if not self.limit or start < 0:
            return self.statement
        end = start + len(self.limit.printed) + _NEARBY_CHARACTERS // 3
        around = text[max(0, start - _NEARBY_CHARACTERS) : end]
        return f"{self.limit.subject} {around}"

    @property
    def qualifiers(self) -> tuple[str, ...]:
        phrases = [phrase for phrase, _ in self._signed_phrases()]
        return tuple(dict.fromkeys((*(self.limit.qualifiers if self.limit else ()), *phrases)))

    def senses(self) -> dict[str, set[bool]]:
        """For each word of the scope, whether it includes or excludes."""
        senses = defaultdict(set)
        for phrase, includes in self._signed_phrases():
            for word in content_words(phrase):
                senses[word].add(includes)
        return senses

    def _signed_phrases(self) -> Iterator[tuple[str, bool]]:
        if self.rule:
            yield from _signed(self.rule.clause.condition, True)
            yield from _signed(self.rule.clause.exception, False)


def demands_of(book: Rulebook) -> list[Demand]:
    rules = {rule.id: rule for rule in book.rules}
    triggers = defaultdict(list)
    for limit in book.limits:
        if limit.role == "condition":
            triggers[limit.source.section, limit.source.text].append(limit)
    stated = [limit for limit in book.limits if limit.role != "condition"]
    demands = [
        Demand(
            limit.source,
            limit,
            rules.get(limit.rule or ""),
            tuple(triggers[limit.source.section, limit.source.text]),
        )
        for limit in stated
    ]
    numbered = {limit.rule for limit in stated}
    return demands + [Demand(r.source, None, r) for r in book.rules if r.id not in numbered]


def is_imperial(limit: StatedLimit) -> bool:
    first_printed = limit.printed.partition("(")[0]
    return bool(
        re.search(r"\b(?:in\b(?! \d)|inch|ft|f[eo]{2}t|Btu|pound|lb)|[\"'′″]", first_printed)
    )


def _signed(node: Node | None, includes: bool) -> Iterator[tuple[str, bool]]:
    match node:
        case Term(phrase):
            yield phrase, includes
        case Limit() | Count() | Every():
            yield format_node(node), includes
        case Not(part):
            yield from _signed(part, not includes)
        case All(parts) | Any(parts):
            for part in parts:
                yield from _signed(part, includes)
