"""What each quantity means. The networks choose, and the wording weighs their choice.

Each decision multiplies the networks' probabilities by how well the words bear each answer out.
An answer that the words rule out gets nothing, and a weak winner leaves the limit unbound.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar, get_args

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.language.analyses import LimitGuess
from clausecheck.extractors.rules.amounts import BARE, Amount
from clausecheck.extractors.rules.comparisons import NEGATED, Wording, read_comparison
from clausecheck.extractors.rules.cues import Cues, find_cues
from clausecheck.extractors.rules.lexicon import (
    ANY_MEASURE,
    ANY_NOUN,
    FORCE,
    JOINTS,
    MEASURE_WORDS,
    USUAL_SIDES,
)
from clausecheck.extractors.rules.moods import (
    is_obliging,
    is_relaxing,
    is_waiving,
    lists_conditions,
)
from clausecheck.extractors.rules.outline import Statement
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.support import Support, owner_kinds, quantity_for, support
from clausecheck.reasoning.clauses import Comparator, Limit
from clausecheck.reasoning.measures import MEASURES, kind_of

_Choice = TypeVar("_Choice")
Role: TypeAlias = Literal["require", "condition", "exception", "info", "none"]

_ROLES: tuple[Role, ...] = get_args(Role)
_FLOOR = 0.01
"""Added to each probability, because small networks are surer than they should be."""
_CONFIDENT = 0.6
_CONFIDENT_OF_ROLE = 0.5
_UNCLEAR_ROLE = "it is unclear whether it is a requirement"
_SUPPORT_WEIGHTS = {
    Support.FOREIGN: 0.15,
    Support.MIXED: 0.6,
    Support.SILENT: 1,
    Support.PARTIAL: 4,
    Support.FULL: 12,
    Support.EXACT: 60,
}
_RULED_OUT_WEIGHT = 0.5
"""How much of the belief in measures that the words rule out counts for "no listed measure"."""
_LIKELY, _LESS_LIKELY, _UNLIKELY = 12.0, 0.25, 0.08
_STATED_COMPARATOR_WEIGHT, _IMPLIED_COMPARATOR_WEIGHT = 150, 8
_SURE_OF_NEGATION = 0.9
_RECTANGLES = (
    ("landing.width", "landing.length"),
    ("parking.width", "parking.length"),
    ("lift.car_width", "lift.car_depth"),
)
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
    found = [binding for amount, guess in pairs for binding in _bindings(sentence, amount, guess)]
    for index in range(len(found) - 1):
        found[index : index + 2] = _as_rectangle(sentence, *found[index : index + 2])
    return found


def _as_rectangle(sentence: Sentence, first: Binding, second: Binding) -> list[Binding]:
    """ "1500 by 1500 mm" gives two sides, even where the networks name one of them twice."""
    words, limits = sentence.words, [b.limit for b in (first, second) if b.limit]
    joined = (
        words.at(first.span.stop) in ("by", "x", "×") and second.span.start == first.span.stop + 1
    )
    sides = next((pair for pair in _RECTANGLES if limits and limits[0].measure in pair), None)
    if (
        not joined
        or sides is None
        or {limit.measure for limit in limits} == set(sides)
        or words.starts(ANY_MEASURE, second.amount.span.stop)
    ):
        return [first, second]
    if first.amount.quantity.value > second.amount.quantity.value:
        sides = (sides[1], sides[0])
    model = first if first.limit else second
    return [
        replace(
            b,
            role=model.role,
            comparator=model.comparator,
            limit=Limit(side, model.comparator, b.amount.quantity),
            doubt=None,
        )
        for b, side in zip((first, second), sides, strict=True)
    ]


def bind_as_condition(sentence: Sentence) -> list[Binding]:
    """The quantities of a table's row or column heading, which can only say when a cell applies."""
    found = []
    for amount, guess in zip(sentence.words.amounts, sentence.guesses, strict=True):
        wording = read_comparison(sentence, amount, demanded=False)
        comparator = wording.comparator or "="
        limits = (
            _limits(sentence, amount, guess, wording, comparator, False)[0]
            if wording.comparator
            else []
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
    comparator, doubt = _comparator(sentence, guess, wording, role)
    if sureness < _CONFIDENT_OF_ROLE:
        doubt = _UNCLEAR_ROLE
    if amount.misread:
        doubt = "its two units disagree"
    limits: list[Limit] = []
    if role not in ("info", "none") and not doubt:
        limits, doubt = _limits(sentence, amount, guess, wording, comparator, role != "condition")
    if not limits:
        return [Binding(amount, guess, role, comparator, wording.span, None, doubt)]
    return [Binding(amount, guess, role, comparator, wording.span, limit) for limit in limits]


def _role_weights(sentence: Sentence, amount: Amount) -> dict[Role, float]:
    """What the quantity's place in its sentence, and the sentence's mood, make likely."""
    statement = sentence.outline.statement_at(amount.span.start)
    relaxing = is_relaxing(sentence, statement)
    weights = dict.fromkeys(_ROLES, 1.0) | _by_place(
        sentence, amount, "exception" if relaxing else "require"
    )
    aside = sentence.outline.aside_at(amount.span.start)
    if sentence.standing is Standing.EXCEPTION:
        weights["require"] *= _UNLIKELY**3
    elif not relaxing and not (aside and aside.sense == "exempting"):
        weights["exception"] *= _LESS_LIKELY
    return weights


def _by_place(sentence: Sentence, amount: Amount, demand: Role) -> dict[Role, float]:
    """`demand` is the role of a limit that the statement asks to be met."""
    words, anchor = sentence.words, amount.span.start
    aside, statement = sentence.outline.aside_at(anchor), sentence.outline.statement_at(anchor)
    in_subject = anchor < statement.predicate.start
    if sentence.lead_in and lists_conditions(sentence.lead_in) and not words.has(FORCE["modal"]):
        return {"condition": _LIKELY}
    if aside and aside.sense in ("measuring", "remarking"):
        return {"require": _UNLIKELY, "exception": _UNLIKELY}
    if (aside and aside.sense == "conditional") or _picks_out_exempt(sentence, statement, anchor):
        return {"condition": _LIKELY, "require": _UNLIKELY, "exception": _UNLIKELY}
    if aside or (
        in_subject and statement.verb is not None and _compares(sentence, statement.predicate)
    ):
        return {"condition": _LIKELY, "require": _UNLIKELY}
    if words.has(FORCE["advising"], range(statement.span.start, anchor)):
        return {"info": _LIKELY}
    if in_subject:
        return {"exception": _LIKELY} if demand == "exception" else {}
    compared = read_comparison(sentence, amount, demanded=True).comparator is not None
    if demand == "exception" or (compared and is_obliging(sentence)):
        return {demand: 1 / _LESS_LIKELY if _is_attributive(sentence, anchor) else _LIKELY}
    return {} if compared or is_obliging(sentence) or sentence.is_cell else {"require": _UNLIKELY}


def _compares(sentence: Sentence, span: range) -> bool:
    amounts = sentence.words.amounts_in(span)
    return any(
        not sentence.outline.aside_at(amount.span.start) and amount.quantity.unit != BARE
        for amount in amounts
    )


def _picks_out_exempt(sentence: Sentence, statement: Statement, anchor: int) -> bool:
    """In "rooms under 5 m2 need not comply", or as a bare exception, the size says which rooms."""
    if is_waiving(sentence, statement):
        return anchor < statement.predicate.start
    bare = statement.verb is None and not sentence.is_cell and sentence.lead_in is None
    named = any(sentence.words.at(i) in ANY_NOUN for i in range(statement.span.start, anchor))
    return bare and named and sentence.standing is Standing.EXCEPTION


def _is_attributive(sentence: Sentence, anchor: int) -> bool:
    """In "shall be provided on ramps that rise over 150 mm", the quantity picks out the ramps."""
    limb = sentence.outline.limb_at(anchor).span
    before = sentence.words.stems[limb.start : anchor]
    return any(
        word in ("that", "which", "in", "on", "for", "at", "serving")
        and before[i + 1 : i + 2] != ("least",)
        for i, word in enumerate(before)
    )


def _comparator(
    sentence: Sentence, guess: LimitGuess, wording: Wording, role: str
) -> tuple[Comparator, str | None]:
    stated = wording.comparator
    weight = _IMPLIED_COMPARATOR_WEIGHT if wording.implied else _STATED_COMPARATOR_WEIGHT
    beliefs = {comparator: guess.comparators.get(comparator, 0) for comparator in NEGATED}
    chosen, sureness = _best(beliefs, {c: weight if c == stated else 1 for c in NEGATED})
    if (
        role == "require"
        and stated in (">", "<")
        and beliefs[NEGATED[stated]] > _SURE_OF_NEGATION
        and _negates(sentence, wording)
    ):
        # The negation stands further off than the wording's check looks.
        return NEGATED[stated], None
    if stated and chosen != stated and not wording.implied:
        return stated, "the networks and the wording disagree on its comparator"
    unsure = sureness < _CONFIDENT and (wording.implied or not stated)
    return chosen, "its comparator is unclear" if unsure else None


def _negates(sentence: Sentence, wording: Wording) -> bool:
    anchor, outline = wording.span.start, sentence.outline
    return (
        anchor >= outline.statement_at(anchor).predicate.start
        and not outline.aside_at(anchor)
        and sentence.words.has(JOINTS["negating"], range(anchor))
    )


def _limits(
    sentence: Sentence,
    amount: Amount,
    guess: LimitGuess,
    wording: Wording,
    comparator: Comparator,
    demanded: bool,
) -> tuple[list[Limit], str | None]:
    cues = find_cues(sentence, amount, wording.span)
    supports = {measure: support(measure, sentence, amount, cues) for measure in MEASURES}
    weights: dict[str | None, float] = {None: 1}
    weights |= {m: _SUPPORT_WEIGHTS[s] for m, s in supports.items() if s is not Support.NONE}
    for measure, side in USUAL_SIDES.items():
        if demanded and measure in weights and comparator[0] not in (side, "="):
            weights[measure] *= _UNLIKELY if side in "<>" and not wording.implied else 0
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
    if attribute.endswith("_variation"):
        other = "stair.tread_variation" if "riser" in attribute else "stair.riser_variation"
        alone = sum(a.quantity.dimension == "m" for a in words.amounts) == 1
        return (
            [other]
            if alone and all(words.has(MEASURE_WORDS[m].needs) for m in (measure, other))
            else []
        )
    if "square" in words.stems[cues.near.stop - 3 : cues.near.stop - 1]:
        found += [
            side for pair in _RECTANGLES if measure in pair for side in pair if side != measure
        ]
    for joint in (i for i in cues.near if words.at(i) == "and" and not cues.adjacent):
        pair = (words.at(joint - 1), words.at(joint + 1 + (words.at(joint + 1) in ("a", "the"))))
        own = [word in MEASURE_WORDS[measure].attributes for word in pair]
        if all(word in ANY_MEASURE for word in pair) and own.count(True) == 1:
            word = pair[own.index(False)]
            fitting = [
                m for m in MEASURES if kind_of(m) == kind and word in MEASURE_WORDS[m].attributes
            ]
            alike = [m for m in fitting if ("clear" in m) == ("clear" in measure)]
            found += [m for m in alike if supports[m] >= Support.FULL][:1]
    return [m for m in dict.fromkeys(found) if supports.get(m, Support.NONE) >= Support.PARTIAL]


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
