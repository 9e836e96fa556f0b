"""What each quantity means. The networks choose, and the wording weighs their choice.

Each decision multiplies the networks' probabilities by how well the words bear each answer out.
An answer that the words rule out gets nothing, and a weak winner leaves the limit unbound.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.language.analyses import LimitGuess
from clausecheck.extractors.rules.amounts import Amount
from clausecheck.extractors.rules.bearers import (
    Cues,
    Support,
    find_cues,
    owner_kinds,
    quantity_for,
    support,
)
from clausecheck.extractors.rules.comparisons import NEGATED, Wording, read_comparison
from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    FORCE,
    MEASURE_WORDS,
)
from clausecheck.extractors.rules.moods import is_obliging, is_relaxing
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.reasoning.clauses import Comparator, Limit
from clausecheck.reasoning.measures import MEASURES, kind_of

_Choice = TypeVar("_Choice")
Role: TypeAlias = Literal["require", "condition", "exception", "info", "none"]

_FLOOR = 0.01
"""Added to each probability, because small networks are surer than they should be."""
_CONFIDENT = 0.6
_CONFIDENT_OF_ROLE = 0.5
_UNCLEAR_ROLE = "it is unclear whether it is a requirement"
_SUPPORT_WEIGHTS = {Support.FOREIGN: 0.1, Support.SILENT: 1, Support.PARTIAL: 4, Support.FULL: 25}
_RULED_OUT_WEIGHT = 0.5
"""How much of the belief in measures that the words rule out counts for "no listed measure"."""
_LIKELY, _UNLIKELY = 12.0, 0.08
_STATED_COMPARATOR_WEIGHT = 40
_PER = ("per", "plus", "time")


@dataclass(frozen=True, slots=True)
class Binding:
    """One quantity with its meaning. `doubt` says why a limit to be met has no measure."""

    amount: Amount
    guess: LimitGuess
    role: Role
    comparator: Comparator
    span: range
    limit: Limit | None = None
    doubt: str | None = None

    @property
    def demanded(self) -> bool:
        return self.role in ("require", "exception")

    @property
    def contested(self) -> bool:
        """Whether it may be a requirement after all."""
        return self.doubt == _UNCLEAR_ROLE

    @property
    def anchor(self) -> int:
        return self.amount.span.start


def bind(sentence: Sentence) -> list[Binding]:
    """A quantity that bounds two measures ("stairs and ramps", "width and length") comes twice."""
    pairs = zip(sentence.words.amounts, sentence.guesses, strict=True)
    return [binding for amount, guess in pairs for binding in _bindings(sentence, amount, guess)]


def bind_as_condition(sentence: Sentence) -> list[Binding]:
    """The quantities of a table's row or column heading, which can only say when a cell applies."""
    found = []
    for amount, guess in zip(sentence.words.amounts, sentence.guesses, strict=True):
        wording = read_comparison(sentence, amount, demanded=False)
        comparator = wording.comparator or "="
        limits = (
            _limits(sentence, amount, guess, wording, comparator)[0] if wording.comparator else []
        )
        found.append(
            Binding(amount, guess, "condition", comparator, wording.span, next(iter(limits), None))
        )
    return found


def _best(
    beliefs: Mapping[_Choice, float], weights: Mapping[_Choice, float]
) -> tuple[_Choice, float]:
    scores = {key: (beliefs.get(key, 0) + _FLOOR) * weight for key, weight in weights.items()}
    best = max(scores, key=lambda key: scores[key])
    return best, scores[best] / sum(scores.values())


def _bindings(sentence: Sentence, amount: Amount, guess: LimitGuess) -> list[Binding]:
    role, sureness = _best(guess.roles, _role_weights(sentence, amount))
    wording = read_comparison(sentence, amount, demanded=role in ("require", "exception"))
    comparator, doubt = _comparator(guess, wording)
    if sureness < _CONFIDENT_OF_ROLE:
        doubt = _UNCLEAR_ROLE
    if amount.misread:
        doubt = "its two units disagree"
    limits: list[Limit] = []
    if role not in ("info", "none") and not doubt:
        limits, doubt = _limits(sentence, amount, guess, wording, comparator)
    if not limits:
        return [Binding(amount, guess, role, comparator, wording.span, None, doubt)]
    return [Binding(amount, guess, role, comparator, wording.span, limit) for limit in limits]


def _role_weights(sentence: Sentence, amount: Amount) -> dict[str, float]:
    """What the quantity's place in its sentence, and the sentence's mood, make likely."""
    weights = dict.fromkeys(("require", "condition", "exception", "info", "none"), 1.0)
    words, anchor = sentence.words, amount.span.start
    aside, statement = sentence.outline.aside_at(anchor), sentence.outline.statement_at(anchor)
    compared = read_comparison(sentence, amount, demanded=True).comparator is not None
    relaxing = is_relaxing(sentence, statement)
    advised = words.has(FORCE["advising"], range(statement.span.start, anchor))
    if aside and aside.sense in ("measuring", "remarking"):
        weights |= {"require": _UNLIKELY, "exception": _UNLIKELY}
    elif aside:
        weights |= {"condition": _LIKELY, "require": _UNLIKELY}
    elif anchor < statement.predicate.start:
        if statement.verb is not None and words.amounts_in(statement.predicate):
            weights |= {"condition": _LIKELY, "require": _UNLIKELY}
    elif advised:
        weights["info"] = _LIKELY
    elif compared and (is_obliging(sentence) or relaxing):
        last_chance = amount is words.amounts_in(statement.predicate)[0] and not _is_attributive(
            sentence, anchor
        )
        weights["exception" if relaxing else "require"] = _LIKELY if last_chance else _LIKELY / 4
    elif not (compared or relaxing or is_obliging(sentence) or sentence.is_cell):
        weights["require"] = _UNLIKELY
    if sentence.standing is Standing.EXCEPTION:
        weights["exception"] = max(weights["exception"], weights["require"])
        weights["require"] *= _UNLIKELY**2
    elif not relaxing:
        weights["exception"] *= _UNLIKELY * 3
    return weights


def _is_attributive(sentence: Sentence, anchor: int) -> bool:
    """In "shall be provided on ramps that rise over 150 mm", the quantity picks out the ramps."""
    limb = sentence.outline.limb_at(anchor).span
    before = sentence.words.stems[limb.start : anchor]
    return any(
        word in ("that", "which", "in", "on", "for", "at", "serving")
        and before[i + 1 : i + 2] != ("least",)
        for i, word in enumerate(before)
    )


def _comparator(guess: LimitGuess, wording: Wording) -> tuple[Comparator, str | None]:
    weights = {c: _STATED_COMPARATOR_WEIGHT if c == wording.comparator else 1 for c in NEGATED}
    beliefs = {c: guess.comparators.get(c, 0) for c in NEGATED}
    chosen, sureness = _best(beliefs, weights)
    if wording.comparator and chosen != wording.comparator:
        return wording.comparator, "the networks and the wording disagree on its comparator"
    unsure = not wording.comparator and sureness < _CONFIDENT
    return chosen, "its comparator is unclear" if unsure else None


def _limits(
    sentence: Sentence, amount: Amount, guess: LimitGuess, wording: Wording, comparator: Comparator
) -> tuple[list[Limit], str | None]:
    cues = find_cues(sentence, amount, wording.span)
    supports = {measure: support(measure, sentence, amount, cues) for measure in MEASURES}
    weights: dict[str | None, float] = {None: 1}
    weights |= {m: _SUPPORT_WEIGHTS[s] for m, s in supports.items() if s is not Support.NONE}
    ruled_out = sum(chance for measure, chance in guess.measures.items() if measure not in weights)
    beliefs = guess.measures | {None: guess.measures.get(None, 0) + _RULED_OUT_WEIGHT * ruled_out}
    measure, sureness = _best(beliefs, weights)
    if measure is None:
        return [], "no listed measure fits it"
    measures = [measure, *_siblings(measure, sentence, cues, supports)]
    if sureness < _CONFIDENT and len(measures) == 1:
        return [], f"it may or may not be on {measure}"
    quantities = [(m, quantity_for(m, amount, sentence)) for m in measures]
    if _depends_on_more(sentence, wording.span):
        return [], "it is a rate or a sum"
    return [Limit(m, comparator, quantity) for m, quantity in quantities if quantity], None


def _siblings(
    measure: str, sentence: Sentence, cues: Cues, supports: dict[str, Support]
) -> list[str]:
    """The same attribute of a coordinated subject, and coordinated attributes of the same one."""
    kind, _, attribute = measure.partition(".")
    kinds = owner_kinds(cues)
    found = [f"{other}.{attribute}" for other in kinds if kind in kinds and other != kind]
    words = sentence.words
    for joint in (i for i in cues.near if words.at(i) == "and" and not cues.adjacent):
        pair = (words.at(joint - 1), words.at(joint + 1 + (words.at(joint + 1) in ("a", "the"))))
        own = [word in MEASURE_WORDS[measure].attributes for word in pair]
        if all(word in ANY_MEASURE for word in pair) and own.count(True) == 1:
            word = pair[own.index(False)]
            fitting = [
                m for m in MEASURES if kind_of(m) == kind and word in MEASURE_WORDS[m].attributes
            ]
            alike = [m for m in fitting if ("clear" in m) == ("clear" in measure)]
            found += [m for m in alike if supports[m] is Support.FULL][:1]
    return [m for m in dict.fromkeys(found) if supports.get(m) in (Support.FULL, Support.PARTIAL)]


def _depends_on_more(sentence: Sentence, span: range) -> bool:
    words = sentence.words
    after = span.stop + words.starts(ANY_MEASURE, span.stop)
    rate = words.phrase(range(after, after + 2)) in ("for each", "for every")
    if words.at(after) == "per" or rate:
        head = range(after + 1, after + 4)
        return words.has(MEASURE_WORDS["space.occupant_load"].names, head) or bool(
            words.amounts_in(head)
        )
    return words.at(after) in _PER or words.at(span.start - 1) in ("plus", "add", "additional")
