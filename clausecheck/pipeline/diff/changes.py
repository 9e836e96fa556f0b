"""Say what became of each demand and of each provision for manual review."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from clausecheck.pipeline.diff.demands import Demand, demands_of, is_imperial
from clausecheck.pipeline.diff.pairing import paired
from clausecheck.pipeline.diff.wording import best_pairs, content_words, likeness
from clausecheck.reasoning.rules import Rulebook, Source, StatedLimit

Verdict: TypeAlias = Literal["tightened", "relaxed", "rescoped", "added", "removed", "unchanged"]

_ROUNDING_BETWEEN_UNITS = 0.01
_SHARED_SENTENCES_OF_A_REVISION = 0.2
_SAME_PROVISION, _SAME_TITLE = 0.55, 0.25
_CITATION = re.compile(
    r"\b(sections?|tables?|paragraphs?|clauses?|with) [a-z]?\d+(\.\d+)+\b(?! ?m)"
)


@dataclass(frozen=True, slots=True)
class Change:
    """`scope_words` are those that only one of the two scopes has, or has in its sense."""

    change: Verdict
    old: Demand | None
    new: Demand | None
    scope_words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ProvisionChange:
    change: Literal["reworded", "added", "removed"]
    old: Source | None
    new: Source | None


def is_rewrite(old: Rulebook, new: Rulebook) -> bool:
    """Between editions that share hardly a sentence, scope clauses cannot be matched by words."""
    before, after = ({entry.source.text for entry in book.ledger} for book in (old, new))
    fewest = min(len(before), len(after))
    return fewest > 100 and len(before & after) < _SHARED_SENTENCES_OF_A_REVISION * fewest


def demand_changes(old: Rulebook, new: Rulebook) -> list[Change]:
    """In the order of the new edition, and then what it removed."""
    before, after, rewrite = demands_of(old), demands_of(new), is_rewrite(old, new)
    origins = defaultdict(list)
    for i, j in (pairs := paired(before, after, rewrite)):
        origins[j].append(before[i])
    changes = []
    for j, demand in enumerate(after):
        compared = [_compared(origin, demand, rewrite) for origin in origins[j]]
        changes += compared or [Change("added", None, demand)]
    kept = {i for i, _ in pairs}
    return changes + [Change("removed", d, None) for i, d in enumerate(before) if i not in kept]


def provision_changes(old: Rulebook, new: Rulebook) -> list[ProvisionChange]:
    """The provisions for manual review whose words changed, limits and cross-references aside."""
    before, after = _only_in(old, new), _only_in(new, old)
    texts = ([f"{' '.join(s.headings[-1:])} {s.text}" for s in side] for side in (before, after))
    titles = ([" ".join(source.headings[-1:]) for source in side] for side in (before, after))
    pairs = dict(best_pairs(likeness(*texts) + _SAME_TITLE * likeness(*titles), _SAME_PROVISION))
    origins = {j: before[i] for i, j in pairs.items()}
    changes = [
        ProvisionChange("reworded" if j in origins else "added", origins.get(j), source)
        for j, source in enumerate(after)
    ]
    gone = (source for i, source in enumerate(before) if i not in pairs)
    return changes + [ProvisionChange("removed", source, None) for source in gone]


def _only_in(book: Rulebook, other: Rulebook) -> list[Source]:
    unmatched = Counter(_wordings(other))
    found = []
    for entry, wording in zip(book.ledger, _wordings(book), strict=True):
        unmatched[wording] -= 1
        if entry.reason and unmatched[wording] < 0:
            found.append(entry.source)
    return found


def _wordings(book: Rulebook) -> Iterator[str]:
    """Each provision's words, less the figures that are compared as limits."""
    figures = defaultdict(list)
    for limit in book.limits:
        if limit.role != "condition":
            figures[limit.source.text].append(limit.printed)
    for source in (entry.source for entry in book.ledger):
        text = source.text
        for figure in figures[source.text]:
            text = text.replace(figure, "#", 1)
        yield _CITATION.sub(r"\1", " ".join(f"{source.lead_in} {text}".lower().split()))


def _compared(old: Demand, new: Demand, rewrite: bool) -> Change:
    words = _scope_difference(old, new, rewrite)
    if old.limit and new.limit:
        if verdict := _strictness(old.limit, new.limit):
            return Change(verdict, old, new, words)
        words += _trigger_difference(old.triggers, new.triggers)
    elif old.statement != new.statement:
        words += (new.statement,)
    return Change("rescoped" if words else "unchanged", old, new, words)


def _strictness(old: StatedLimit, new: StatedLimit) -> Verdict | None:
    if _same_value(old, new):
        if old.comparator == new.comparator:
            return None
        return "tightened" if new.comparator in ("<", ">") else "relaxed"
    if new.comparator == "=":
        return "tightened"  # what complied no longer does
    return "tightened" if (new.value > old.value) == (new.comparator[0] == ">") else "relaxed"


def _same_value(old: StatedLimit, new: StatedLimit) -> bool:
    """A limit restated in another system of units is rounded, or is the old bracketed figure."""
    if math.isclose(old.value, new.value, rel_tol=1e-6):
        return True
    spellings = [{p.strip(" )") for p in limit.printed.split("(")} for limit in (old, new)]
    if is_imperial(old) != is_imperial(new):
        close = math.isclose(old.value, new.value, rel_tol=_ROUNDING_BETWEEN_UNITS)
        return close or bool(spellings[0] & spellings[1])
    as_ratio = ["%" not in limit.printed and "percent" not in limit.printed for limit in (old, new)]
    restated = old.unit == "ratio" and as_ratio[0] != as_ratio[1]
    return restated and math.isclose(old.value, new.value, rel_tol=_ROUNDING_BETWEEN_UNITS)


def _scope_difference(old: Demand, new: Demand, rewrite: bool) -> tuple[str, ...]:
    """A word counts only if the other edition lacks it altogether, wherever the reader put it."""
    words: list[str] = []
    # A rewrite sheds words that never narrowed anything, so only what it adds is telling.
    for one, other in [(new, old)] if rewrite else [(new, old), (old, new)]:
        own = [phrase for phrase in one.qualifiers if not rewrite or phrase in one.own_text]
        context = " ".join((other.own_text, *other.source.headings, *other.qualifiers))
        known = set(content_words(context))
        for phrase in map(content_words, own):
            unknown = [word for word in phrase if word not in known]
            # A rewrite swaps a word or two of every phrase.
            words += unknown if not rewrite or len(unknown) > max(2, len(phrase) / 2) else []
    if not rewrite:
        before, after = old.senses(), new.senses()
        words += [word for word in before if word in after and not before[word] & after[word]]
    return tuple(dict.fromkeys(words))


def _trigger_difference(old: Sequence[StatedLimit], new: Sequence[StatedLimit]) -> tuple[str, ...]:
    return tuple(
        limit.printed
        for one, other in ((new, old), (old, new))
        for limit in one
        if not any(limit.comparator == o.comparator and _same_value(limit, o) for o in other)
    )
