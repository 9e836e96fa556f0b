"""Show, step by step, what a sentence became."""

from collections.abc import Iterator

from clausecheck.reasoning.language.printing import format_clause
from clausecheck.reasoning.rules import LedgerEntry, Rulebook, Source


def explanation(rulebook: Rulebook) -> str:
    blocks = ["\n".join(_lines(entry, rulebook)) for entry in rulebook.ledger]
    return "\n\n".join(blocks) or "This states no requirement."


def _lines(entry: LedgerEntry, rulebook: Rulebook) -> Iterator[str]:
    yield f"Elements  {_bracketed(entry.source)}"
    for limit in rulebook.limits:
        if limit.source.text == entry.source.text:
            what = limit.measure or f"{limit.subject or 'something'} (not measured)"
            yield f"Limit     {limit.role}: {what} {limit.comparator} {limit.printed}"
    for rule in rulebook.rules:
        if rule.id in entry.rules:
            yield f"Clause    {format_clause(rule.clause)}"
    if entry.reason:
        yield f"Manual    {entry.reason}"


def _bracketed(source: Source) -> str:
    pieces, done = [], 0
    for start, end, label in source.elements:
        if label != "SU":
            pieces += [source.text[done:start], f"[{source.text[start:end]} {label}]"]
            done = end
    return "".join(pieces) + source.text[done:]
