"""What each quantity means. The networks choose, and the wording weighs their choice.

Each decision multiplies the networks' probabilities by how well the words bear each answer out.
An answer that the words rule out gets nothing, and a weak winner leaves the limit unbound.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

from clausecheck.extractors.language.analyses import LimitGuess
from clausecheck.extractors.rules.lexicon import (
    ANY_ATTRIBUTE,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    ANY_TRAILING,
    FORCE,
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    NO_PHRASES,
    PLAIN,
    PRESENCE,
    USUAL_SIDES,
)
from clausecheck.extractors.rules.meaning.comparisons import (
    BY,
    NEGATED,
    Wording,
    is_negated,
    read_comparison,
)
from clausecheck.extractors.rules.meaning.cues import find_cues
from clausecheck.extractors.rules.meaning.roles import Role, role_weights
from clausecheck.extractors.rules.meaning.siblings import RECTANGLES, sibling_measures
from clausecheck.extractors.rules.meaning.support import Support, quantity_for, support
from clausecheck.extractors.rules.syntax.amounts import Amount
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Comparator, Limit
from clausecheck.reasoning.measures import kind_of

_Choice = TypeVar("_Choice")

_FLOOR = 0.01
"""Added to each probability, because small networks are surer than they should be."""
_CONFIDENT, _CONFIDENT_OF_ROLE, _SURE_OF_NEGATION = 0.6, 0.5, 0.9
_MAY_BE_REQUIRED = 0.2
_SUPPORT_WEIGHTS = {
    Support.FOREIGN: 0.1,
    Support.MIXED: 0.6,
    Support.SILENT: 1,
    Support.PARTIAL: 4,
    Support.FULL: 12,
    Support.EXACT: 60,
}
_RULED_OUT_WEIGHT = 0.5
"""How much of the belief in measures that the words rule out counts for "no listed measure"."""
_UNUSUAL_SIDE_WEIGHT = 0.08
_STATED_COMPARATOR_WEIGHT, _IMPLIED_COMPARATOR_WEIGHT = 50, 8
_CLEAR_OR_NOMINAL = {
    f"door.{one}{size}": f"door.{other}{size}"
    for size in ("width", "height")
    for one, other in (("", "clear_"), ("clear_", ""))
}
_NO_MEASURE = "no listed measure fits it"
_UNCLEAR_MEASURE, _UNCLEAR_COMPARATOR = "its measure is unclear", "its comparator is unclear"
UNDECIDED = (_NO_MEASURE, _UNCLEAR_MEASURE, _UNCLEAR_COMPARATOR)
"""The doubts that the sentence's context may yet settle."""
_UNCLEAR_ROLE = "it is unclear whether it is a requirement"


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
        unsure = self.role != "condition" or self.doubt == _UNCLEAR_ROLE
        return not self.demanded and unsure and self.guess.roles["require"] > _MAY_BE_REQUIRED

    @property
    def anchor(self) -> int:
        return self.amount.span.start


Bind: TypeAlias = Callable[[Sentence], list[Binding]]


def bind(sentence: Sentence) -> list[Binding]:
    """A quantity that bounds two measures ("stairs and ramps", "width and length") comes twice."""
    found = []
    for amount, guess in zip(sentence.words.amounts, sentence.guesses, strict=True):
        role, sureness = _best(guess.roles, role_weights(sentence, amount))
        wording = read_comparison(sentence, amount, demanded=role in ("require", "exception"))
        comparator, doubt = _comparator(sentence, guess, wording, role)
        doubt = _UNCLEAR_ROLE if sureness < _CONFIDENT_OF_ROLE else doubt
        doubt = "its two units disagree" if amount.misread else doubt
        if role == "require":
            doubt = _misfit(sentence, amount, comparator) or doubt
        binding = Binding(amount, guess, role, comparator, wording.span, None, doubt)
        is_limit = role not in ("info", "none") and not doubt
        found += _with_measures(sentence, binding, wording) if is_limit else [binding]
    for index in range(len(found) - 1):
        found[index : index + 2] = _as_rectangle(sentence.words, *found[index : index + 2])
    return found


def compared_as(sentence: Sentence, binding: Binding, comparator: Comparator) -> list[Binding]:
    """The binding with a comparator from elsewhere, unless its own words give it one."""
    wording = read_comparison(sentence, binding.amount, demanded=True)
    if wording.comparator or not binding.demanded or binding.doubt not in (None, *UNDECIDED):
        return [binding]
    if binding.limit:
        limit = replace(binding.limit, comparator=comparator)
        return [replace(binding, comparator=comparator, limit=limit)]
    told = replace(binding, comparator=comparator, doubt=None)
    return _with_measures(sentence, told, Wording(comparator, wording.span))


def bind_as_condition(sentence: Sentence) -> list[Binding]:
    """The quantities of a table's row or column heading, which can only say when a cell applies."""
    found = []
    for amount, guess in zip(sentence.words.amounts, sentence.guesses, strict=True):
        wording = read_comparison(sentence, amount, demanded=False)
        if wording.comparator:
            binding = Binding(amount, guess, "condition", wording.comparator, wording.span)
            found += _with_measures(sentence, binding, wording)[:1]
    return found


def _best(beliefs: Mapping[Any, float], weights: Mapping[_Choice, float]) -> tuple[_Choice, float]:
    scores = {key: (beliefs.get(key, 0) + _FLOOR) * weight for key, weight in weights.items()}
    best = max(scores, key=lambda key: scores[key])
    return best, scores[best] / sum(scores.values())


def _comparator(
    sentence: Sentence, guess: LimitGuess, wording: Wording, role: Role
) -> tuple[Comparator, str | None]:
    """The comparator, and the doubt about it if there is one."""
    stated = wording.comparator
    if role == "exception" and stated in ("<=", ">=") and _need_not(sentence.words, wording.span):
        # "Need not exceed 2 m" makes 2 m enough.
        return ">=" if stated == "<=" else "<=", None
    if (
        stated in (">", "<")
        and role == "require"
        and _follows_negation(sentence, wording.span.start)
    ):
        opposite = NEGATED[stated]
        if guess.comparators.get(opposite, 0) > _SURE_OF_NEGATION:
            # The negation stands further off than the wording's own check looks.
            return opposite, None
    weight = _IMPLIED_COMPARATOR_WEIGHT if wording.implied else _STATED_COMPARATOR_WEIGHT
    chosen, sureness = _best(guess.comparators, {c: weight if c == stated else 1 for c in NEGATED})
    if stated and not wording.implied:
        disagreement = "the networks and the wording disagree on its comparator"
        return stated, None if chosen == stated else disagreement
    return chosen, _UNCLEAR_COMPARATOR if sureness < _CONFIDENT else None


def _need_not(words: Words, comparison: range) -> bool:
    return words.phrase(range(comparison.start - 1, comparison.start + 1)) == "need not"


def _misfit(sentence: Sentence, amount: Amount, comparator: Comparator) -> str | None:
    """Why a requirement is no bound on an element's own size."""
    words, anchor = sentence.words, amount.span.start
    statement = sentence.outline.statement_at(anchor)
    verb = statement.predicate[:3]
    if _is_forbidden_range(sentence, amount):
        return "it bounds a range that is forbidden"
    if anchor in statement.subject and _describes_the_unwanted(sentence, amount, comparator):
        return "it may describe what is forbidden"
    if words.has(FORCE["encroaching"], verb) and words.has(ANY_PLAIN_KIND, statement.subject):
        return "it bounds the room that one thing leaves for another"
    return None


def _describes_the_unwanted(sentence: Sentence, amount: Amount, comparator: Comparator) -> bool:
    """ "Doors under 800 mm wide shall be replaced" does not ask for narrow doors."""
    words, anchor = sentence.words, amount.span.start
    statement = sentence.outline.statement_at(anchor)
    is_sphere = words.has(MEASURE_WORDS["guard.opening"].names)
    if statement.verb is None or is_sphere or is_negated(sentence, anchor):
        return False
    is_strict = comparator in (">", "<")
    if words.has(JOINTS["negating"], statement.predicate[:3]):
        return is_strict or words.has(ANY_TRAILING, range(amount.span.stop, statement.subject.stop))
    return is_strict and not words.has(PRESENCE["providing"], statement.predicate)


def _is_forbidden_range(sentence: Sentence, amount: Amount) -> bool:
    words, start = sentence.words, amount.span.start
    openers = (i for i in range(start - 5, start) if words.at(i) == "between")
    return bool(amount.end) and any(
        words.phrase(range(i - 2, i)) == "not be"
        or (words.at(0) == "no" and words.at(i - 1) == "be")
        for i in openers
    )


def _follows_negation(sentence: Sentence, index: int) -> bool:
    outline = sentence.outline
    in_predicate = index in outline.statement_at(index).predicate and not outline.aside_at(index)
    return in_predicate and sentence.words.has(JOINTS["negating"], range(index))


def _with_measures(sentence: Sentence, binding: Binding, wording: Wording) -> list[Binding]:
    amount, chances = binding.amount, binding.guess.measures
    cues = find_cues(sentence, amount, binding.span)
    supports = {measure: support(measure, sentence, amount, cues) for measure in MEASURE_WORDS}
    weights: dict[str | None, float] = {None: 1}
    for candidate, level in supports.items():
        if level is not Support.NONE:
            weights[candidate] = _SUPPORT_WEIGHTS[level] * _side_weight(candidate, binding, wording)
    ruled_out = sum(chance for key, chance in chances.items() if not weights.get(key))
    beliefs = chances | {None: chances.get(None, 0) + _RULED_OUT_WEIGHT * ruled_out}
    measure, sureness = _best(beliefs, weights)
    if _is_rate_or_sum(sentence.words, binding.span, measure):
        return [replace(binding, doubt="it is a rate or a sum")]
    if measure is None:
        return [replace(binding, doubt=_NO_MEASURE)]
    measures = [measure, *sibling_measures(measure, sentence.words, cues, supports)]
    if twin := _CLEAR_OR_NOMINAL.get(measure):
        # Words that leave open which of the two is meant still bound the door.
        sureness = _best(beliefs, {m: w for m, w in weights.items() if m != twin})[1]
    if sureness < _CONFIDENT and len(measures) == 1:
        return [replace(binding, doubt=_UNCLEAR_MEASURE)]
    return [
        replace(binding, limit=Limit(each, binding.comparator, quantity))
        for each in measures
        if (quantity := quantity_for(each, amount, sentence))
    ]


def _side_weight(measure: str, binding: Binding, wording: Wording) -> float:
    """A greatest headroom is probably misread, and certainly if no word says "greatest"."""
    side = USUAL_SIDES.get(measure)
    if side is None or not binding.demanded or binding.comparator[0] in (side, "="):
        return 1
    # "Under 2 m" on that side describes what is forbidden.
    is_strict = binding.role == "require" and binding.comparator in (">", "<")
    return 0 if side == "condition" or wording.implied or is_strict else _UNUSUAL_SIDE_WEIGHT


def _is_rate_or_sum(words: Words, span: range, measure: str | None) -> bool:
    """ "5 mm per person" and "300 mm plus a tread" are no plain bounds; "per flight" is."""
    after = span.stop + words.starts(ANY_ATTRIBUTE, span.stop)
    if opener := words.starts(PLAIN["rating"], after):
        own = KIND_WORDS[kind_of(measure)].plain | PLAIN["each"] if measure else NO_PHRASES
        return not words.starts(own, after + opener)
    return words.at(after) in ("plus", "time") or words.at(span.start - 1) in PLAIN["adding"]


def _as_rectangle(words: Words, first: Binding, second: Binding) -> list[Binding]:
    """ "1500 by 1500 mm" gives two sides, even where the networks name one of them twice."""
    joined = words.at(first.span.stop) in BY and second.span.start == first.span.stop + 1
    measures = {binding.limit.measure for binding in (first, second) if binding.limit}
    sides = next((pair for pair in RECTANGLES if len(measures) == 1 and measures < set(pair)), None)
    lengths = first.amount.quantity.dimension == second.amount.quantity.dimension == "m"
    if not (joined and sides and lengths) or words.starts(ANY_MEASURE, second.amount.span.stop):
        return [first, second]
    order = -1 if first.amount.quantity.value > second.amount.quantity.value else 1
    model = first if first.limit else second
    return [
        replace(
            model,
            amount=b.amount,
            span=b.span,
            limit=Limit(side, model.comparator, b.amount.quantity),
        )
        for b, side in zip((first, second), sides[::order], strict=True)
    ]
