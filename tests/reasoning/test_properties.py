"""Promises that hold for every clause and building."""

import contextlib
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from clausecheck.reasoning.elements import Reading
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.language.clauses import (
    All,
    Any,
    Clause,
    Count,
    Every,
    Limit,
    Not,
    Scaled,
    Term,
)
from clausecheck.reasoning.language.parsing import NotationError, parse_clause
from clausecheck.reasoning.language.printing import format_clause
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import Rule, Rulebook, Source
from tests.reasoning.tiny import answers, building, element

PHRASES = ("school", "historic", "accessible")
comparators = st.sampled_from([">=", "<=", ">", "<", "="])
measures = st.sampled_from(["door.width", "door.height", "space.ceiling_height"])
few_lengths = st.integers(1, 4).map(lambda metres: Quantity(metres, "m"))
numbers = st.floats(-1e9, 1e9)
plain_lengths = st.builds(Quantity, numbers, st.sampled_from(["mm", "in", "ft", "m"]))
any_lengths = st.builds(replace, plain_lengths, restated=st.none() | plain_lengths)


def clauses(phrases, lengths, factors):
    bounds = lengths | st.builds(Scaled, measures, factors, st.none() | lengths)
    leaves = st.builds(Term, phrases) | st.builds(Limit, measures, comparators, bounds)

    def branches(nodes):
        parts = st.lists(nodes, min_size=2, max_size=3).map(tuple)
        return st.one_of(
            st.builds(All, parts),
            st.builds(Any, parts),
            st.builds(Not, nodes),
            st.builds(Every, st.just("door"), nodes),
            st.builds(Count, st.just("door"), comparators, st.integers(0, 2), st.none() | nodes),
        )

    trees = st.recursive(leaves, branches, max_leaves=4)
    kinds = st.sampled_from(["door", "space"])
    return st.builds(Clause, kinds, trees, st.none() | trees, st.none() | trees)


checkable = clauses(st.sampled_from(PHRASES), few_lengths, st.sampled_from([0.5, 1]))
intervals = st.lists(st.integers(1, 4), min_size=2, max_size=2).map(
    lambda ends: Reading(*sorted(ends))
)
readings = st.lists(intervals | st.integers(1, 4), max_size=2)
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


def outcomes(clause, model, facts):
    book = Rulebook("code", rules=(Rule("1#1", clause, Source("1", "")),))
    return {f.element.guid: f.outcome for f in assess([book], model, facts).findings}


@settings(max_examples=300)
@given(checkable, buildings, truths, truths)
def test_an_answer_never_overturns_a_pass_or_a_fail(clause, model, known, more):
    before = outcomes(clause, model, answers(known))
    after = outcomes(clause, model, answers(more | known))
    for guid, outcome in before.items():
        if outcome == "fail":
            assert after[guid] == "fail"
        if outcome == "pass":
            assert after.get(guid, "pass") == "pass"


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
    before = outcomes(clause, model, Facts())
    for guid, outcome in outcomes(clause, widened, Facts()).items():
        if outcome == "fail":
            assert before[guid] == "fail"
        if outcome == "pass":
            assert before.get(guid, "pass") == "pass"


@given(clauses(st.text(), any_lengths, numbers))
def test_a_printed_clause_parses_back_to_itself(clause):
    assert parse_clause(format_clause(clause)) == clause


@given(checkable, st.data())
def test_a_damaged_clause_is_refused_or_read_as_printed(clause, data):
    text = format_clause(clause)
    cut = data.draw(st.integers(0, len(text)))
    damaged = text[:cut] + data.draw(st.text(max_size=3)) + text[cut + 1 :]
    with contextlib.suppress(NotationError):
        parsed = parse_clause(damaged)
        assert parse_clause(format_clause(parsed)) == parsed
