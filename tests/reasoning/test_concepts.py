"""What a user's words settle, and what they must leave alone."""

from dataclasses import replace

import pytest

from clausecheck.pipeline.project.warnings import sweeping, unmatched
from clausecheck.reasoning.concepts.implication import implies
from clausecheck.reasoning.concepts.senses import term_key
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Answer, Facts
from clausecheck.reasoning.language.parsing import parse_node
from tests.reasoning.tiny import answers, building, element, outcomes, rulebook


def holds(condition, facts, kind="stair", given=(), others=(), **fields):
    """True, False, or None while it is open, going by a rule that the element breaks."""
    subject = element("e", kind, {"width": 0.5}, **fields)
    clause = f"for every {kind} if {condition} require {kind}.width >= 1 m"
    found = outcomes(clause, subject, element("b", "building"), *others, facts=facts, given=given)
    return {"fail": True, "review": None, None: False}[found.get("e")]


def described(*phrases, **fields):
    return Facts(description=phrases, **fields)


@pytest.mark.parametrize(
    ("phrase", "term", "expected"),
    [
        ("hospital", "institutional", True),
        ("health care", "hospitals", None),
        ("bungalow", "dwellings", True),
        ("bungalow", "residential buildings", True),
        ("bungalow", "blocks of flats", False),
        ("warehouse", "dwellings", False),
        ("historic", "new buildings", False),
        ("new", "historic buildings", False),
        ("no sprinklers", "protected by an automatic sprinkler system", False),
        ("no sprinklers", "unsprinklered", True),
        ("school", "sprinklered", None),
        ("Group R-2", "Group R occupancies", True),
        ("Group R-2", "Groups R-1 and R-2", True),
        ("Group R-2", "Group R-3", False),
        ("Group R-2", "Group B", False),
        ("Group R-2", "other than Group H", True),
        ("Group R-2", "Type IIA", None),
        ("Group R", "Group R-2", None),
        ("group b", "Group B", True),
        ("purpose group 2(b)", "purpose group 2", True),
        ("Group R-2, sprinklered", "sprinklered Group R buildings", True),
        ("Group R-2, sprinklered", "Group R without sprinklers", False),
        ("hotel or dormitory", "residential", True),
        ("hotel or dormitory", "hotels", None),
    ],
)
def test_a_description_settles_what_follows_from_it_and_no_more(phrase, term, expected):
    assert holds(f'"{term}"', described(phrase)) is expected


@pytest.mark.parametrize(
    "wordings",
    [
        ("Group B", "Group B occupancies", "in buildings classified as Group B"),
        ("exterior stairways", "an outdoor stair", "External staircases"),
        ("no sprinklers", "unsprinklered", "not equipped with an automatic sprinkler system"),
    ],
)
def test_wordings_of_one_concept_are_one_question(wordings):
    book = rulebook(*(f'for every stair if "{w}" require stair.width >= 1 m' for w in wordings))
    model = building(element("s", "stair", {"width": 0.5}))
    assert [q.reviews for q in assess([book], model, Facts()).questions] == [3]
    answered = assess([book], model, answers({wordings[1]: True}))
    assert [finding.outcome for finding in answered.findings] == ["fail"] * 3


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Group A", "Group B"),
        ("Group A-1", "Group A"),
        ("sprinklered", "non-sprinklered"),
        ("serving two flats", "serving three flats"),
        ("serving not more than two flats", "serving at least two flats"),
        ("serving not more than two flats", "serving more than two flats"),
    ],
)
def test_different_things_are_different_questions(one, other):
    assert term_key(one) != term_key(other)


def test_an_answer_settles_its_own_question_whatever_kind_it_names():
    assert holds('"that face a loading ramp"', answers({"that face a loading ramp": True}), "door")


def test_what_an_answer_mentions_in_passing_does_not_override_the_model():
    facts, indoors = answers({"that face an outdoor pool": True}), {"external": False}
    assert holds('"external"', facts, "door", traits=indoors) is False
    assert holds('"pool"', facts, "door") is None
    assert holds('"doors that face outdoor pools"', facts, "door", traits=indoors)
    assert holds('"external"', answers({"external doors to a yard": True}), "door")


def test_two_wordings_with_two_answers_each_settle_only_their_own():
    facts = answers({"Group B": True, "Group B occupancy": False})
    found = [holds(f'"{term}"', facts) for term in ("Group B", "Group B occupancy", "in Group B")]
    assert found == [True, False, None]


@pytest.mark.parametrize("facts", [described("lifts"), answers({"lifts": True})])
@pytest.mark.parametrize("term", ["lifts", "lift doors"])
def test_lifts_do_not_make_room_doors_lift_doors(facts, term):
    assert holds(f'"{term}"', facts, "door") is None
    room = element("r", "space", uses=("office",))
    assert holds(f'"{term}"', facts, "door", others=[room], related={"space": "r"}) is False


@pytest.mark.parametrize("answer", [Answer(True), Answer(False), Answer(False, {"other": True})])
def test_an_answer_on_doors_says_nothing_of_ramps(answer):
    assert holds('"accessible"', Facts({"accessible doors": answer}), "ramp") is None


def test_an_office_building_does_not_make_each_room_an_office():
    room = {"others": [element("r", "space", uses=("toilet",))], "related": {"space": "r"}}
    assert holds('"offices"', described("office"), "door", **room) is False
    assert holds('building "offices"', described("office"), "door", **room) is True


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ('"for bed movement"', False),
        ('not "historic"', True),
        ('"spiral"', False),
        ('usually "in regular use"', True),
        ('possibly "in regular use"', None),
        ('"on an escape route"', None),
        ('"required"', None),
        ('"Group B"', None),
        ('"schools"', None),
        ("stair.riser_count > 3", None),
    ],
)
def test_only_special_cases_are_assumed_away_and_only_when_asked(condition, expected):
    assert holds(condition, Facts(assume="ordinary")) is expected
    assert holds(condition, Facts()) is None


def test_the_model_and_the_user_come_before_an_assumption():
    assert holds('"spiral"', Facts(assume="ordinary"), traits={"spiral": True})
    assert holds('"for bed movement"', described("bed movement", assume="ordinary"))


def test_a_requirement_is_never_assumed_to_be_met():
    clause, ordinary = 'for every stair require not "open risers"', Facts(assume="ordinary")
    assert outcomes(clause, element("s", "stair"), facts=ordinary) == {"s": "unknown"}


def test_a_finding_names_the_assumption_that_it_rests_on():
    book = rulebook('for every stair unless "temporary" require stair.width >= 1 m')
    model = building(element("s", "stair", {"width": 0.5}))
    (finding,) = assess([book], model, Facts(assume="ordinary")).findings
    assert finding.outcome == "fail"
    assert [(ground.subject, ground.holds) for ground in finding.assumed] == [("temporary", False)]


def test_a_defined_term_holds_where_its_meaning_does():
    given = ['define "grand stair" as "spiral" or "curved"']
    assert holds('"grand stairs"', Facts(), given=given, traits={"spiral": True})
    assert holds('"grand stairs"', Facts(), given=given) is None


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ('"bedroom"', '"habitable room"'),
        ('"Group R-2" and "new"', '"Group R"'),
        ('"house" or "hotel"', '"residential"'),
        ("stair.width > 2 m", "stair.width > 1 m"),
    ],
)
def test_a_narrow_case_implies_a_wide_one_and_not_the_reverse(narrow, wide):
    assert implies(parse_node(narrow), parse_node(wide))
    assert not implies(parse_node(wide), parse_node(narrow))


def test_an_alternative_in_doubt_keeps_the_others_from_covering_every_case():
    clauses = (f'for every stair if "{t}" require stair.width >= 1 m' for t in ("wet", "dry"))
    book = rulebook(*clauses, alternatives="rows", exhaustive=True)
    book = replace(book, rules=(book.rules[0], replace(book.rules[1], doubt="half read")))
    model = building(element("s", "stair", {"width": 0.5}))
    assert [f.outcome for f in assess([book], model, answers({"dry": False})).findings] == [
        "review"
    ]


def test_each_match_is_shown_and_a_phrase_that_matches_nothing_draws_a_warning():
    book = rulebook('for every stair if "Group R" and "boat sheds" require stair.width >= 1 m')
    facts = described("Group R-2", "bot shed", "sprinklered")
    matches = assess([book], building(element("s", "stair")), facts).matches
    assert [(g.subject, g.holds) for g in matches["Group R-2"]] == [("Group R", True)]
    assert list(unmatched(matches, book.rules)) == [
        'no rule asks "bot shed"; did you mean "boat sheds"?'
    ]


def test_a_phrase_that_switches_off_most_of_a_chapter_is_reported():
    clauses = [f'for every stair if "dwellings" require stair.width >= {n} m' for n in range(9)]
    book, model = rulebook(*clauses, section="4.1"), building(element("s", "stair"))
    assert list(sweeping(assess([book], model, described("factory")))) == [
        '"factory" switches off 9 of the 9 rules in chapter 4 of code'
    ]
    assert not list(sweeping(assess([book], model, described("house"))))
