import pytest

from clausecheck.reasoning.elements import Reading
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Answer, Facts
from tests.reasoning.tiny import answers, building, element, outcomes, rulebook

WIDE = "for every door require door.clear_width >= 32 in (815 mm)"


def door(width, **fields):
    return element("d", "door", {"clear_width": width}, **fields)


@pytest.mark.parametrize(
    ("width", "outcome"),
    [
        (0.9, "pass"),
        (0.8128, "pass"),
        (0.8127999999999, "pass"),
        (0.8125, "fail"),
        ((None, 0.8), "fail"),
        ((None, 0.9), "unknown"),
        ((0.8, 0.85), "unknown"),
        ((0.82, None), "pass"),
        ([], "unknown"),
        ([0.9, 0.7], "fail"),
        ([0.9, (0.7, 0.9)], "unknown"),
    ],
)
def test_only_readings_that_settle_a_limit_decide_it(width, outcome):
    assert outcomes(WIDE, door(width)) == {"d": outcome}


def test_the_project_may_let_the_second_unit_govern():
    assert outcomes(WIDE, door(0.813)) == {"d": "pass"}
    assert outcomes(WIDE, door(0.813), facts=Facts(second_units=True)) == {"d": "fail"}


@pytest.mark.parametrize(("gap", "outcome"), [(0.099, "pass"), (0.1, "review"), (0.101, "fail")])
def test_exactly_at_a_strict_limit_is_for_review(gap, outcome):
    guard = element("g", "guard", {"opening": gap})
    assert outcomes("for every guard require guard.opening < 100 mm", guard) == {"g": outcome}


def test_a_count_at_a_strict_limit_plainly_breaks_it():
    stair = element("s", "stair", {"riser_count": 3})
    assert outcomes("for every stair require stair.riser_count > 3", stair) == {"s": "fail"}


def test_a_slope_may_be_limited_in_degrees():
    clause = "for every ramp require ramp.slope <= 5 deg"  # 1 in 11.43
    ramps = element("a", "ramp", {"slope": 1 / 12}), element("b", "ramp", {"slope": 1 / 11})
    assert outcomes(clause, *ramps) == {"a": "pass", "b": "fail"}


def test_a_stored_stair_dimension_decides_only_when_vouched_for():
    clause = "for every stair require stair.tread_depth >= 280 mm"
    stair = element("s", "stair", {"tread_depth": Reading(0.3048, 0.3048, "unvouched")})
    assert outcomes(clause, stair) == {"s": "unknown"}
    assert outcomes(clause, stair, facts=Facts(vouched=frozenset("s"))) == {"s": "pass"}


@pytest.mark.parametrize(
    ("truths", "expected"),
    [
        ({}, {"d": "review"}),
        ({"in a school": True}, {"d": "review"}),
        ({"Schools": True, "historic buildings": False}, {"d": "fail"}),
        ({"in a school": False}, {}),
        ({"historic building": True}, {}),
    ],
)
def test_a_breach_fails_only_when_nothing_is_open(truths, expected):
    clause = (
        'for every door if "in schools" unless "historic buildings" require door.clear_width >= 1 m'
    )
    assert outcomes(clause, door(0.7), facts=answers(truths)) == expected


def test_a_condition_on_which_readings_disagree_is_open():
    clause = "for every stair if stair.riser_height > 180 mm require stair.width >= 1 m"
    stair = element("s", "stair", {"riser_height": [0.17, 0.19], "width": 0.9})
    assert outcomes(clause, stair) == {"s": "review"}


def test_a_forbidden_value_is_forbidden_for_every_reading():
    stair = element("s", "stair", {"riser_height": [0.17, 0.19]})
    assert outcomes("for every stair require not stair.riser_height > 180 mm", stair) == {
        "s": "fail"
    }


def test_the_model_answers_a_rooms_use_and_a_doors_place():
    clause = 'for every door if "external doors" and "in offices" require door.clear_width >= 1 m'
    rooms = [
        element(use or "blank", "space", uses=(use,) if use else ())
        for use in ("office", "toilet", "")
    ]
    doors = [
        element(
            f"to {room.guid}",
            "door",
            {"clear_width": 0.8},
            traits={"external": True},
            related={"space": (room.guid,)},
        )
        for room in rooms
    ]
    assert outcomes(clause, *rooms, *doors) == {"to office": "fail", "to blank": "review"}


@pytest.mark.parametrize(
    ("widths", "outcome"),
    [([0.7, 0.9], "pass"), ([0.7, 0.7], "fail"), ([0.7, (None, 0.9)], "unknown"), ([], "unknown")],
)
def test_at_least_one_is_a_rule_on_the_whole(widths, outcome):
    clause = "for every building require some(door where door.clear_width >= 850 mm)"
    doors = [element(str(i), "door", {"clear_width": w}) for i, w in enumerate(widths)]
    assert outcomes(clause, element("b", "building"), *doors) == {"b": outcome}


def test_every_one_of_none_is_no_pass():
    clause = "for every space require every(door has door.clear_width >= 850 mm)"
    room = element("r", "space", related={"door": ()})
    assert outcomes(clause, room, door(0.9)) == {"r": "unknown"}


def test_a_bound_may_follow_a_related_elements_measure():
    clause = "for every handrail require handrail.bottom_extension >= stair.tread_depth"
    stair = element("s", "stair", {"tread_depth": 0.28})
    rails = [
        element(str(length), "handrail", {"bottom_extension": length}, related={"stair": ("s",)})
        for length in (0.275, 0.28)
    ]
    alone = element("alone", "handrail", {"bottom_extension": 0.1})
    assert outcomes(clause, stair, *rails, alone) == {
        "0.275": "fail",
        "0.28": "pass",
        "alone": "unknown",
    }


def test_a_railing_that_may_be_a_guard_is_asked_about_and_nothing_else_becomes_one():
    clause = "for every guard require guard.height >= 1100 mm"
    railing = element("r", "guard", {"height": 0.9}, kinds=(), possible_kinds=("guard",))
    assert outcomes(clause, railing, door(1)) == {"r": "review"}
    assert outcomes(clause, railing, door(1), facts=answers({"counts as guard": True})) == {
        "r": "fail"
    }
    other = Facts({"count as guard": Answer(by_element={"r": False})})
    assert outcomes(clause, railing, facts=other) == {}


def table_outcomes(riser, facts, scope=""):
    rows = [
        f'for every stair if {scope}"{row}" require stair.riser_height <= {rise} mm'
        for row, rise in (("private", 220), ("utility", 190), ("general", 170))
    ]
    book = rulebook(*rows, section="Table 1", alternatives="Table 1")
    stair = element("s", "stair", {"riser_height": riser})
    return [(f.outcome, f.open_terms) for f in assess([book], building(stair), facts).findings]


def test_each_row_of_a_table_is_one_alternative():
    expected = [("pass", ("private",)), ("review", ("utility",)), ("review", ("general",))]
    assert table_outcomes(0.194, Facts()) == expected
    chosen = answers({"utility": True}, choices={"Table 1": "utility"})
    assert table_outcomes(0.194, chosen) == [("fail", ())]


def test_breaking_every_row_is_one_review_unless_the_rows_cover_every_case():
    covering = Facts(exhaustive=frozenset({"Table 1"}))
    assert table_outcomes(0.25, Facts()) == [("review", ("private", "utility", "general"))]
    assert table_outcomes(0.25, covering) == [("fail", ())]
    assert [o for o, _ in table_outcomes(0.25, covering, '"dwellings" and ')] == ["review"]


def test_rules_that_do_not_apply_are_counted_apart_and_questions_are_ranked():
    book = rulebook(
        'for every door if "external" require door.clear_width >= 1 m',
        'for every door if "schools" require door.clear_width >= 0.5 m',
        'for every door if "hospitals" require door.clear_width >= 1.2 m',
    )
    assessment = assess([book], building(door(0.8, traits={"external": False})), Facts())
    counts = {
        "fail": 0,
        "review": 1,
        "unknown": 0,
        "pass": 1,
        "not_applicable": 1,
        "not_checked": 0,
    }
    assert assessment.counts == counts
    assert [question.phrase for question in assessment.questions] == ["hospitals", "schools"]
    assert assessment.findings[1].comparisons[0].margin == pytest.approx(-0.4)


def test_a_question_that_echoes_a_better_one_goes_to_the_back():
    book = rulebook(
        'for every door if "pools" and "transfer walls" require door.clear_width >= 1 m',
        'for every door if "pools" and "transfer walls" require door.clear_width >= 2 m',
        'for every door if "schools" require door.clear_width >= 1 m',
    )
    questions = assess([book], building(door(0.8)), Facts()).questions
    assert [question.phrase for question in questions] == ["pools", "schools", "transfer walls"]
