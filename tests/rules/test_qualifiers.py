"""Ordinary wordings whose condition, waiver or option must not be lost or turned round."""

import pytest

from clausecheck.extractors.document.sentences import split_sentences
from clausecheck.reasoning.concepts.vocabulary import Trait, meaning

WIDE = "Doors shall have a clear width of at least 800 mm."
LIMIT = "require door.clear_width >= 800 mm"
HIGH = "space.ceiling_height >= 2.6 m"
SMALL = "space.floor_area <= 30 m2"


def test_a_sentence_may_end_in_metres():
    assert split_sentences("It is 2.6 m. Stores are lower.") == [
        "It is 2.6 m.",
        "Stores are lower.",
    ]


@pytest.mark.parametrize(
    "remark",
    [
        "The inspector may waive this requirement.",
        "Sauna doors can be narrower.",
        "There is no minimum for shower doors.",
        "Deviations are possible in sheds.",
    ],
)
def test_a_remark_that_is_not_understood_holds_the_rule_open(rulebook, remark):
    book = rulebook(f"**1.1** {WIDE} {remark}")
    (rule,) = book.rules
    assert rule.clause.exception is not None
    assert [entry.rules for entry in book.ledger] == [(rule.id,), (rule.id,)]


@pytest.mark.parametrize(
    "remark", ["This helps people with prams.", "Windows can be narrower.", "It is the only way."]
)
def test_a_remark_that_limits_nothing_leaves_the_rule_closed(clauses, remark):
    assert clauses(f"**1.1** {WIDE} {remark}") == [f"door {LIMIT}"]


@pytest.mark.parametrize(
    ("sentence", "part"),
    [
        ("It applies only to sliding doors.", 'if "sliding doors"'),
        ("The rules of this section do not concern sheds.", 'unless "sheds"'),
        ("Sliding doors are excepted.", 'unless "sliding doors"'),
    ],
)
def test_the_sentence_after_a_rule_gives_its_scope(clauses, sentence, part):
    assert clauses(f"**1.1** {WIDE} {sentence}") == [f"door {part} {LIMIT}"]


@pytest.mark.parametrize(
    "waiver",
    ["The requirement of 1.2 is waived in sheds.", "This requirement does not apply in sheds."],
)
def test_a_numbered_waiver_reaches_one_rule(clauses, waiver):
    found = clauses("## 1 Doors", f"**1.1** {WIDE}", f"**1.2** {WIDE}", f"**1.3** {waiver}")
    assert found == [f"door {LIMIT}", f'door unless "in sheds" {LIMIT}']


def test_notwithstanding_relaxes_the_section_that_it_names(clauses):
    first, second = clauses(
        "## 1 Doors",
        f"**1.1** {WIDE}",
        "**1.2** Notwithstanding 1.1, sliding doors shall have a clear width of at least 700 mm.",
    )
    assert first == f'door unless "sliding doors" {LIMIT}'
    assert second == 'door if "sliding doors" require door.clear_width >= 700 mm'


def test_an_opening_case_holds_the_rest_of_its_section_open(clauses):
    (clause,) = clauses(f"**1.1** Where there is no lift, the following apply. {WIDE}")
    assert clause.startswith("door if ")


@pytest.mark.parametrize(
    ("lead_in", "condition"),
    [
        ("The following rooms shall have {}:", '"offices" or "kitchens"'),
        ("Rooms shall have {}, except in the following rooms:", 'not ("offices" or "kitchens")'),
    ],
)
def test_listed_subjects_narrow_their_lead_in(clauses, lead_in, condition):
    opening = lead_in.format("a ceiling height of at least 2.6 m")
    found = clauses(f"**1.1** {opening}", "(a) offices; and", "(b) kitchens.")
    assert found == [f"space if {condition} require {HIGH}"]


def test_listed_conditions_are_evaluated(clauses):
    found = clauses(
        "**1.1** A room shall have a ceiling height of at least 2.6 m where:",
        "(a) its floor area exceeds 30 m2; or",
        "(b) it is a kitchen.",
    )
    assert found == [f'space if space.floor_area > 30 m2 or "a kitchen" require {HIGH}']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Every room shall have a ceiling height of at least 2.6 m. "
            "Alternatively, its floor area shall not exceed 30 m2.",
            [f"space require {HIGH} or {SMALL}"],
        ),
        (
            "No room shall have both a ceiling height of less than 2.6 m "
            "and a floor area of more than 30 m2.",
            [f"space require {HIGH} or {SMALL}"],
        ),
        (
            "Rooms shall have a ceiling height of at least 2.6 m, or as required by Standard 12.",
            [f'space require {HIGH} or "as required by standard 12"'],
        ),
        (
            "Rooms shall have a ceiling height of at least 2.6 m, "
            "provided that a store may be as low as 2.1 m.",
            [
                f'space unless "a store" require {HIGH}',
                'space if "a store" require space.ceiling_height >= 2.1 m',
            ],
        ),
        (
            "Offices shall have a ceiling height of at least 2.6 m, and stores at least 2.1 m.",
            [
                f'space if "offices" require {HIGH}',
                'space if "stores" require space.ceiling_height >= 2.1 m',
            ],
        ),
        (
            "Rooms with a floor area of at least 30 m2 and a ceiling height of less than 3 m "
            "shall have a travel distance of at most 10 m.",
            [
                "space if space.floor_area >= 30 m2 and space.ceiling_height < 3 m "
                "require space.travel_distance <= 10 m"
            ],
        ),
        (
            "Where an office has a floor area of more than 30 m2, "
            "it shall have a ceiling height of at least 2.6 m.",
            [f'space if "office" and space.floor_area > 30 m2 require {HIGH}'],
        ),
        (
            "Rooms that are neither stores nor lobbies shall be at least 2.6 m high.",
            [f'space if not ("stores" or "lobbies") require {HIGH}'],
        ),
        (
            "Toilets in offices shall have a ceiling height of at least 2.6 m.",
            [f'space if "toilets in offices" require {HIGH}'],
        ),
        (
            "Every office shall have at least one door with a nominal width of at least 900 mm.",
            ['space if "every office" require some(door where door.width >= 900 mm)'],
        ),
        (
            "Of the sliding doors, at least one shall have a nominal width of at least 900 mm.",
            ['building require some(door where "the sliding doors" and door.width >= 900 mm)'],
        ),
        ("A ramp with a slope of 1:20 or less is not considered a ramp.", []),
        ("The riser height shall not be between 80 mm and 100 mm.", []),
    ],
)
def test_the_logic_of_a_sentence_is_kept(clauses, text, expected):
    assert clauses(f"**1.1** {text}") == expected


def test_the_thing_that_one_sentence_brings_in_narrows_the_next(clauses):
    (clause,) = clauses(
        "**1.1** Every bedroom shall have an emergency escape opening. "
        "The sill height shall be not more than 1100 mm above the floor."
    )
    assert '"an emergency escape opening"' in clause


def test_a_note_with_a_bare_value_relieves_its_cell(clauses):
    marked, plain, *_ = clauses(
        "**Table 1** Ceiling heights",
        "| Room | Minimum height (m) |\n|---|---|\n| Bedrooms | 2.5* |\n| Kitchens | 2.3 |",
        r"\* 2.2 m under a sloping roof.",
    )
    assert "unless" in marked
    assert "unless" not in plain


def test_a_column_of_converted_values_adds_no_limit(clauses):
    found = clauses(
        "**Table 1** Stairs",
        "| Feature | in. | mm |\n|---|---|---|\n| Minimum tread depth | 11 | 280 |",
    )
    assert found == ["stair require stair.tread_depth >= 11 in"]


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("in buildings protected by an automatic sprinkler system", True),
        ("no sprinkler system is installed", False),
        ("non-sprinklered buildings", False),
        ("a residential sprinkler system", None),
        ("rooms with sprinklers", None),
    ],
)
def test_wordings_for_sprinklers(phrase, value):
    expected = None if value is None else Trait("sprinklered", value, of_building=True)
    assert meaning(phrase, "space") == expected


def test_a_door_may_serve_a_kitchen_but_a_room_that_does_is_none():
    assert meaning("doors opening into a kitchen", "door") == meaning("kitchens", "space")
    assert meaning("serving a kitchen", "door") is not None
    assert meaning("serving a kitchen", "space") is None


def test_only_its_name_confirms_an_archive():
    archive = meaning("Archives", "space")
    assert archive.holds_for(["storage"], "Archive 2") is True
    assert archive.holds_for(["storage"], "Store") is None
    assert archive.holds_for(["office"], "Office") is False


@pytest.mark.parametrize(
    "remark",
    [
        "Section 1.1 is for hospitals.",
        "The width in 1.1 may be halved in sheds.",
        "Where there is no lift, 1.1 applies.",
        "This chapter is intended for schools.",
    ],
)
def test_what_is_said_of_a_section_holds_it_open(clauses, remark):
    (clause,) = clauses("## 1 Doors", f"**1.1** {WIDE}", f"**1.2** {remark}")
    assert clause != f"door {LIMIT}"


def test_a_pointer_to_a_section_leaves_it_closed(clauses):
    found = clauses("## 1 Doors", f"**1.1** {WIDE}", "**1.2** Section 1.1 gives the sizes.")
    assert found == [f"door {LIMIT}"]


def test_sections_that_are_options_do_not_each_fail_alone(clauses):
    found = clauses(
        "## 1 Rooms",
        "**1.1** A building shall comply with either 1.2 or 1.3.",
        "**1.2** Rooms shall have a ceiling height of at least 2.6 m.",
        "**1.3** Rooms shall have a floor area of not more than 30 m2.",
    )
    opening = 'space unless "another option of 1.1 is met" require'
    assert found == [f"{opening} {HIGH}", f"{opening} {SMALL}"]


def test_a_thing_offered_in_place_of_a_size_is_an_option(clauses):
    found = clauses("**1.1** Windows shall have a sill height of at least 800 mm or a guard.")
    assert found == ['window require window.sill_height >= 800 mm or "a guard"']


@pytest.mark.parametrize(
    "heading", ["Boathouse", "Occupant load over 50", "During construction", "Doors to the roof"]
)
def test_a_heading_that_names_a_case_is_a_term(clauses, heading):
    assert clauses(f"## 1 {heading}", f"**1.1** {WIDE}") == [f'door if "{heading.lower()}" {LIMIT}']


@pytest.mark.parametrize(("words", "sign"), [("not exceed", "<="), ("be not less than", ">=")])
def test_a_table_bounds_the_way_its_citing_sentence_says(clauses, words, sign):
    found = clauses(
        f"**1.1** Window sill heights shall {words} the values given in Table 1.",
        "**Table 1** Sill heights",
        "| Room | Sill height (mm) |\n|---|---|\n| Offices | 900 |\n| Kitchens | 1100 |",
    )
    assert found == [
        f'window if "offices" require window.sill_height {sign} 900 mm',
        f'window if "kitchens" require window.sill_height {sign} 1100 mm',
    ]


def test_a_remark_narrows_its_row_and_a_serial_number_does_not(clauses):
    found = clauses(
        "**Table 1** Ceiling heights",
        "| No. | Room | Minimum ceiling height (m) | Remarks |\n|---|---|---|---|\n"
        "| 1 | Offices | 2.6 | New buildings |\n| 2 | Stores | 2.6 | |",
    )
    assert found == [
        f'space if "offices" and "new buildings" require {HIGH}',
        f'space if "stores" require {HIGH}',
    ]


def test_and_or_offers_both(clauses):
    found = clauses(
        "**1.1** Rooms shall have a ceiling height of at least 2.6 m "
        "and/or a floor area of not more than 30 m2."
    )
    assert found == [f"space require {HIGH} or {SMALL}"]


def test_the_size_of_what_a_limit_is_for_is_no_limit(clauses):
    (clause,) = clauses(f"**1.1** {WIDE[:-1]} for an 1100 mm wide platform.")
    assert clause.startswith("door if ")
    assert clause.endswith(LIMIT)


def test_a_stray_number_does_not_undo_a_waiver(clauses):
    waiver = "This section does not apply to homes for people aged between 18 and 25."
    (clause,) = clauses(f"**1.1** {WIDE} {waiver}")
    assert clause.startswith('door unless "')
