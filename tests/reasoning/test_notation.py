import pytest

from clausecheck.reasoning.language.clauses import All, Any, Limit, Term
from clausecheck.reasoning.language.parsing import (
    NotationError,
    parse_clause,
    parse_definition,
    parse_quantity,
)
from clausecheck.reasoning.language.printing import format_clause, format_definition
from clausecheck.reasoning.language.quantities import Quantity, format_value


def test_and_binds_tighter_than_or():
    clause = parse_clause('for every door require "a" or "b" and door.width ≥ 900mm')
    wide = Limit("door.width", ">=", Quantity(900, "mm"))
    assert clause.requirement == Any((Term("a"), All((Term("b"), wide))))


@pytest.mark.parametrize(
    ("text", "measure", "value"),
    [
        ("32 in", "door.width", 0.8128),
        ("1:20", "ramp.slope", 0.05),
        ("5 %", "ramp.slope", 0.05),
        ("100 ft2", "space.floor_area", 9.290304),
        ("12 m²", "space.floor_area", 12),
        ("1.5 h", "wall.fire_rating", 90),
        ("3", "building.storey_count", 3),
    ],
)
def test_quantities_convert_to_the_measures_unit(text, measure, value):
    assert parse_quantity(text, measure).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("requirement", "message"),
    [
        ("door.widht >= 1 m", "did you mean door.width"),
        ("door.width >= 900", "its units are m, cm, mm, in, ft"),
        ("door.width >= 1,100 mm", "door.width cannot be 1"),
        ("door.width >= 2 m2", "cannot be 2 m2"),
        ("door.width >= 2 * wall.fire_rating", "needs m, not min"),
        ("door.width >= door.height + 2 m2", "cannot combine m and m2"),
        ("door.width >= 0.005 * door.occupants", "needs m, not a plain number"),
        ('door.width >= table("a" then 1 m; "b" then 2 h)', "cannot combine"),
        ("door.width >= sum(door.width over doors)", "did you mean door"),
        ("door.width over 0.5 >= 1 m", "only a ceiling height"),
        ("door.width >= " + "(" * 50 + "1 m" + (" + 1 m" * 70 + ")") * 50, "nested"),
        ('"open', "closing quote"),
        ("(" * 500 + '"a"', "nested"),
    ],
)
def test_a_faulty_clause_says_what_was_expected(requirement, message):
    with pytest.raises(NotationError, match=message):
        parse_clause(f"for every door require {requirement}")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("door.height-100mm", "door.height - 100 mm"),
        ("door.height -100 mm * 2", "door.height - 100 mm * 2"),
        ("door.height + -1 m", "door.height + -1 m"),
        ("(door.height − 1 m) ÷ 2", "(door.height - 1 m) / 2"),
        ("((5 mm) × door.occupants)", "5 mm * door.occupants"),
        ("3 m - (2 m - 1 m)", "3 m - (2 m - 1 m)"),
    ],
)
def test_an_expression_may_be_typed_loosely(typed, printed):
    opening = "for every door require door.width >= "
    assert format_clause(parse_clause(opening + typed)) == opening + printed


@pytest.mark.parametrize(
    "text",
    [
        'define space.occupant_load as space.floor_area / table("shop" then 3 m2; "a" then 9 m2)',
        'define "big house" as "house" and building.storey_count > 3',
    ],
)
def test_a_definition_is_printed_as_it_was_read(text):
    assert format_definition(parse_definition(text)) == text


def test_values_are_shown_in_the_codes_own_unit():
    assert format_value(0.1778, "m", "in") == "7 in"
    assert format_value(0.19375, "m", "mm") == "193.8 mm"
    assert format_value(0.1, "ratio", "1:n") == "1:10"
