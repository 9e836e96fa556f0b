"""Promises that hold for every clause and building."""

import contextlib
import operator
from dataclasses import replace
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from clausecheck.reasoning.elements import Reading
from clausecheck.reasoning.evaluation import intervals
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.evaluation.bounds import allowance
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.language.clauses import (
    Aggregate,
    All,
    Any,
    Clause,
    ConceptDefinition,
    Count,
    Every,
    Limit,
    Lookup,
    Measured,
    MeasureDefinition,
    Not,
    Operation,
    Row,
    SpecialCase,
    Term,
)
from clausecheck.reasoning.language.parsing import NotationError, parse_clause, parse_definition
from clausecheck.reasoning.language.printing import format_clause, format_definition
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import Rule, Rulebook, Source
from tests.reasoning.tiny import answers, building, element

PHRASES = ("chapel", "temporary", "accessible")
comparators = st.sampled_from([">=", "<=", ">", "<", "="])
measures = st.sampled_from(["door.width", "door.height", "space.ceiling_height"])
few_lengths = st.integers(1, 4).map(lambda metres: Quantity(metres, "m"))
few_factors = st.sampled_from([0.5, 2])
few_terms = st.builds(Term, st.sampled_from(PHRASES))
likelihoods = st.sampled_from(["special", "usual", "possible"])
numbers = st.floats(-1e9, 1e9)
plain_lengths = st.builds(Quantity, numbers, st.sampled_from(["mm", "in", "ft", "m"]))
any_lengths = st.builds(replace, plain_lengths, restated=st.none() | plain_lengths)
any_terms = st.builds(
    Term, st.text(), likelihoods, st.sampled_from(["element", "building", "name"])
)


def several(parts, least=2):
    return st.lists(parts, min_size=least, max_size=3).map(tuple)


def tables(keys, values):
    return st.builds(Lookup, several(st.builds(Row, keys, values | values | st.none()), 1))


def expressions(lengths, factors, keys=None, measured=measures):
    """Lengths, with tables among them where there are `keys`."""
    scalars = st.builds(Quantity, factors, st.just("count"))
    functions = st.sampled_from(["sum", "greatest", "least"])

    def branches(parts):
        return st.one_of(
            st.builds(Operation, st.sampled_from(["+", "-", "min", "max"]), parts, parts),
            st.builds(Operation, st.sampled_from("*/"), parts, scalars),
            st.builds(Operation, st.just("*"), scalars, parts),
            *(
                ()
                if keys is None
                else (tables(keys, parts), st.builds(Aggregate, functions, parts, st.just("door")))
            ),
        )

    return st.recursive(lengths | st.builds(Measured, measured), branches, max_leaves=3)


def trees(terms, lengths, factors):
    keys = terms | st.builds(Limit, measures, comparators, lengths)
    bounds = lengths | tables(keys, lengths) | expressions(lengths, factors, keys)

    def branches(nodes):
        return st.one_of(
            st.builds(All, several(nodes)),
            st.builds(Any, several(nodes)),
            st.builds(Not, nodes),
            st.builds(Every, st.just("door"), nodes),
            st.builds(Count, st.just("door"), comparators, st.integers(0, 2), st.none() | nodes),
        )

    leaves = terms | st.builds(Limit, measures, comparators, bounds)
    return st.recursive(leaves, branches, max_leaves=3)


def clauses(nodes, exceptions):
    kinds = st.sampled_from(["door", "space"])
    return st.builds(Clause, kinds, nodes, st.none() | nodes, st.none() | exceptions)


few_trees = trees(few_terms, few_lengths, few_factors)
any_trees = trees(any_terms, any_lengths, numbers)
checkable = clauses(few_trees, few_trees)
ranges = st.lists(st.integers(1, 4), min_size=2, max_size=2).map(lambda e: Reading(*sorted(e)))
readings = st.lists(ranges | st.integers(1, 4), max_size=2)
doors = st.fixed_dictionaries({"width": readings, "height": readings})
buildings = st.builds(
    lambda heights, first, second: building(
        element("room", "space", {"ceiling_height": heights}, related={"door": ("a", "b")}),
        element("a", "door", first, related={"space": ("room",)}),
        element("b", "door", second, related={"space": ("room",)}),
    ),
    readings,
    doors,
    doors,
)
truths = st.dictionaries(st.sampled_from(PHRASES), st.booleans())


def book_of(*rules, **fields):
    numbered = (Rule(f"1#{n}", clause, Source("1", ""), **fields) for n, clause in enumerate(rules))
    return Rulebook("code", rules=tuple(numbered))


def outcomes(clause, model, facts):
    return {f.element.guid: f.outcome for f in assess([book_of(clause)], model, facts).findings}


def failed(book, model, facts):
    return {f.element.guid for f in assess([book], model, facts).findings if f.outcome == "fail"}


def assert_upheld(loose, exact):
    """Knowing more may show that a rule which was met does not apply, and nothing else."""
    for guid, outcome in loose.items():
        if outcome == "fail":
            assert exact.get(guid) == "fail"
        if outcome == "pass":
            assert exact.get(guid, "pass") == "pass"


@settings(max_examples=300)
@given(checkable, buildings, truths, truths)
def test_an_answer_never_overturns_a_pass_or_a_fail(clause, model, known, more):
    assert_upheld(
        outcomes(clause, model, answers(known)), outcomes(clause, model, answers(more | known))
    )


@settings(max_examples=300)
@given(checkable, buildings, st.sampled_from([0, 0.5, None]), st.sampled_from([0, 1.5, None]))
def test_a_wider_reading_never_makes_a_new_pass_or_fail(clause, model, down, up):
    def wider(reading):
        low = None if down is None else reading.low - down
        return Reading(low, None if up is None else reading.high + up)

    widened = building(
        *(
            replace(e, readings={m: tuple(map(wider, found)) for m, found in e.readings.items()})
            for e in model.elements.values()
        )
    )
    assert_upheld(outcomes(clause, widened, Facts()), outcomes(clause, model, Facts()))


def displacing(case, special, general):
    """The general rule with its special case."""
    exception = SpecialCase(case, special)
    return book_of(Clause("door", general, None, exception), Clause("door", special, case))


@given(few_terms, few_trees, few_trees, buildings, truths, truths)
def test_what_fails_beside_an_open_special_case_fails_whichever_holds(
    case, special, general, model, known, more
):
    book = displacing(case, special, general)
    settled = answers({case.phrase: True} | more | known)
    assert failed(book, model, answers(known)) <= failed(book, model, settled)


@given(checkable, buildings, truths)
def test_assuming_the_ordinary_is_denying_the_special_cases(clause, model, known):
    assumed = outcomes(clause, model, answers(known, assume="ordinary"))
    denied = answers({"chapel": False, "temporary": False} | known)
    assert_upheld(assumed, outcomes(clause, model, denied))


@given(several(checkable, 1), buildings, truths, st.sampled_from(["nothing", "ordinary"]))
def test_a_rule_in_doubt_never_passes_or_fails(rules, model, known, assume):
    book = book_of(*rules, doubt="half read", alternatives="rows", exhaustive=True)
    findings = assess([book], model, answers(known, assume=assume)).findings
    assert {finding.outcome for finding in findings} <= {"review", "unknown"}


_EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_EXACT |= {"min": min, "max": max}
slack = st.sampled_from([0, 0.25, 3, float("inf")])
held = st.builds(lambda x, down, up: (x, (x - down, x + up)), st.integers(-4, 4), slack, slack)


@settings(max_examples=500)
@given(st.sampled_from(list(_EXACT)), held, held)
def test_interval_arithmetic_holds_the_true_value(name, left, right):
    low, high = intervals.apply(name, left[1], right[1])
    if name == "/" and not right[0]:
        assert (low, high) == intervals.UNBOUNDED
    else:
        assert low - 1e-9 <= _EXACT[name](Fraction(left[0]), right[0]) <= high + 1e-9


plain_bounds = expressions(few_lengths, few_factors, measured=st.just("door.height"))
widths = st.builds(
    Limit,
    st.just("door.width"),
    st.sampled_from([">=", "<="]),
    plain_bounds | tables(few_terms, plain_bounds),
)
cases = (
    few_terms
    | st.builds(Not, few_terms)
    | st.builds(Limit, st.just("door.height"), st.sampled_from([">=", "<="]), few_lengths)
)
width_rules = st.builds(
    Clause,
    st.just("door"),
    widths | st.builds(All, several(widths)),
    st.none() | cases,
    st.none() | cases | st.builds(SpecialCase, cases, widths),
)


@settings(max_examples=200)
@given(several(width_rules, 1), st.sets(st.sampled_from(PHRASES)), st.integers(1, 4))
def test_check_fails_exactly_what_lies_outside_the_bounds_that_ask_gives(rules, true, height):
    book = book_of(*rules)
    allowed = allowance(book, "door.width", sorted(true), {"door.height": height})
    samples = {str(n): n / 2 + 0.01 for n in range(10)}
    model = building(
        *(element(g, "door", {"width": w, "height": height}) for g, w in samples.items())
    )
    low, high = allowed.low or 0, float("inf") if allowed.high is None else allowed.high
    outside = {
        g for g, width in samples.items() if not (allowed.permitted and low <= width <= high)
    }
    assert failed(book, model, answers({phrase: phrase in true for phrase in PHRASES})) == outside


@given(clauses(any_trees, any_trees | st.builds(SpecialCase, any_trees, any_trees)))
def test_a_printed_clause_parses_back_to_itself(clause):
    assert parse_clause(format_clause(clause)) == clause


@given(
    st.builds(ConceptDefinition, st.text(), any_trees)
    | st.builds(MeasureDefinition, measures, expressions(any_lengths, numbers, any_terms))
)
def test_a_printed_definition_parses_back_to_itself(definition):
    assert parse_definition(format_definition(definition)) == definition


@given(checkable, st.data())
def test_a_damaged_clause_is_refused_or_read_as_printed(clause, data):
    text = format_clause(clause)
    cut = data.draw(st.integers(0, len(text)))
    damaged = text[:cut] + data.draw(st.text(max_size=3)) + text[cut + 1 :]
    with contextlib.suppress(NotationError):
        parsed = parse_clause(damaged)
        assert parse_clause(format_clause(parsed)) == parsed
