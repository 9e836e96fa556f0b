"""Wording that says what is forbidden, or only looks like a limit."""

import pytest


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Ramps steeper than 1:12 should not occur.",
            ["ramp require ramp.slope <= 1:12"],
        ),
        (
            "Rooms with ceilings under 2.3 m are unacceptable.",
            ["space require space.ceiling_height >= 2.3 m"],
        ),
        (
            "Nobody should have to travel further than 18 m from a room to an exit.",
            ["space require space.travel_distance <= 18 m"],
        ),
        (
            "No one may install a stair less than 950 mm wide.",
            ["stair require stair.width >= 950 mm"],
        ),
        ("Corridors narrower than 1.1 m shall not be planned.", []),
        ("Rooms with ceilings under 2.3 m must be shunned.", []),
        ("Doors that are less than 750 mm wide shall be replaced.", []),
        ("Guards of 850 mm or less in height shall not be accepted.", []),
        ("Buildings shall have a minimum of two staircases.", []),
        ("No door shall reduce the width of a landing to less than 800 mm.", []),
        ("Riser heights shall not vary by more than 4 mm between adjacent risers.", []),
    ],
)
def test_no_limit_is_turned_round_or_made_up(clauses, sentence, expected):
    assert clauses(f"**1.1** {sentence}") == expected


def test_a_statement_of_what_fails_is_in_the_ledger(rulebook):
    (entry,) = rulebook("**1.1** Windows whose U-value is above 1.8 W/m2K do not comply.").ledger
    assert entry.reason


def test_a_limit_with_its_own_exception_relaxes_no_other(clauses):
    found = clauses(
        "## 1 Rooms",
        "**1.1** Offices shall have a floor area of at least 30 m2.",
        "**1.2** With the exception of toilets, all rooms need 9 m2 of floor area as a minimum.",
    )
    assert found == [
        'space if "offices" require space.floor_area >= 30 m2',
        'space if not "toilets" require space.floor_area >= 9 m2',
    ]


def test_one_quantity_bounds_each_thing_and_side_that_is_named(clauses):
    rated = clauses(
        "**1.1** Flats shall be separated by wall and floor assemblies having not less than "
        "a 2-hour fire-resistance rating."
    )
    assert sorted(clause.split()[0] for clause in rated) == ["floor", "wall"]
    (sides,) = clauses("**1.1** Windows shall have a clear opening with no dimension under 0.4 m.")
    assert "clear_width >= 0.4 m" in sides
    assert "clear_height >= 0.4 m" in sides


def test_a_height_that_may_be_clear_or_nominal_still_bounds_the_door(clauses):
    (clause,) = clauses("**1.1** Doorways shall be not less than 210 cm. in height.")
    assert clause.endswith("height >= 210 cm")


def test_the_proviso_of_a_permission_is_a_requirement(clauses):
    found = clauses("**1.1** A dead-end corridor is permitted provided it is at most 7 m long.")
    assert found == ["corridor require corridor.dead_end_length <= 7 m"]


def test_the_width_of_a_lane_is_not_that_of_its_stair(clauses):
    found = clauses("**1.1** Stairs shall be divided so each lane is not more than 2 m wide.")
    assert not any("stair.width" in clause for clause in found)


def test_an_excepted_place_stays_excepted_when_its_own_limit_follows(clauses):
    found = clauses(
        "**1.1** Stairs shall be at least 1 m wide, except in houses, where 800 mm will do."
    )
    assert found[0] == 'stair if not "in houses" require stair.width >= 1 m'


def test_a_forbidding_word_in_a_condition_turns_no_limit_round(clauses):
    (clause,) = clauses("**1.1** Stairs shall be 1 m wide or more where lighting is inadequate.")
    assert clause.endswith("require stair.width >= 1 m")
