"""Scope from outside the sentence: headings, lists, scope sentences, exceptions and tables."""

import pytest
from clausecheck.extractors.rules.conditions.headings import heading_condition

from clausecheck.reasoning.language.printing import format_node

WIDE = "Doors shall have a clear width of at least 800 mm."
LIMIT = "require door.clear_width >= 800 mm"


@pytest.mark.parametrize(
    "heading",
    [
        "Doors",
        "Doors and windows",
        "Width of doors",
        "General",
        "For all buildings",
        "Getting about",
    ],
)
def test_a_topical_heading_narrows_nothing(heading):
    assert heading_condition(heading, "door", "door.clear_width") is None


@pytest.mark.parametrize(
    ("heading", "condition"),
    [
        ("Revolving doors", '"Revolving doors"'),
        ("Width of doors in hospitals", '"in hospitals"'),
        ("For buildings other than shops", 'not "shops"'),
        ("Kennels", '"Kennels"'),
        ("All other buildings", '"All other buildings"'),
        ("Tall buildings", '"Tall buildings"'),
        ("Chapter 7 Existing buildings", '"Existing buildings"'),
    ],
)
def test_any_other_heading_is_a_term(heading, condition):
    assert format_node(heading_condition(heading, "door", "door.clear_width")) == condition


def test_an_unnumbered_heading_lasts_until_the_next(clauses):
    found = clauses(
        "## 1 Doors", "### In hotels", f"**1.1** {WIDE}", "### General", f"**1.2** {WIDE}"
    )
    assert found == [f'door if "in hotels" {LIMIT}', f"door {LIMIT}"]


@pytest.mark.parametrize(
    ("sentence", "part"),
    [
        ("The rules of this section apply only to sliding doors.", 'if "sliding doors"'),
        ("Sliding doors shall comply with this section.", 'if "sliding doors"'),
        ("This section does not apply to sliding doors.", 'unless "sliding doors"'),
    ],
)
def test_a_scope_sentence_governs_its_section_and_no_other(clauses, sentence, part):
    found = clauses(
        "## 1 Doors", f"**1.1** {sentence}", f"**1.2** {WIDE}", "## 2 Size", f"**2.1** {WIDE}"
    )
    assert found == [f"door {part} {LIMIT}", f"door {LIMIT}"]


def test_a_chain_passes_on_its_qualifier(clauses):
    found = clauses(
        "## 1 Rooms",
        "**1.1** Kitchens shall comply with 1.2.",
        "**1.2** The floor area shall be at least 6 m2.",
    )
    assert found == ['space if "kitchens" require space.floor_area >= 6 m2']


def test_a_cycle_of_references_ends(clauses):
    (clause,) = clauses(
        "## 1 Doors",
        "**1.1** Doors shall comply with Section 1.",
        "**1.2** Doors in hotels shall comply with Section 2.",
        "## 2 Sizes",
        "**2.1** Doors shall comply with Section 2.",
        "**2.2** Doors in shops shall comply with Section 1.",
        f"**2.3** {WIDE}",
    )
    assert clause.startswith('door if "in hotels"')


@pytest.mark.parametrize(
    ("exception", "part"),
    [
        ("Doors in sheds need not comply.", ' unless "in sheds"'),
        ("Cupboard doors.", ' unless "cupboard doors"'),
        ("Thresholds may be as high as 20 mm.", ""),
        ("The fire rating may be reduced in sheds.", ""),
    ],
)
def test_an_exception_touches_only_the_limits_that_it_can_change(clauses, exception, part):
    assert clauses(f"**1.1** {WIDE}", f"**Exception:** {exception}") == [f"door{part} {LIMIT}"]


def test_an_exception_that_names_a_section_leaves_the_others_alone(clauses):
    found = clauses(
        "## 1 Doors",
        f"**1.1** {WIDE}",
        f"**1.2** {WIDE}",
        "**1.3** Section 1.2 does not apply in sheds.",
    )
    assert found == [f"door {LIMIT}", f'door unless "in sheds" {LIMIT}']


def test_a_replacing_exception_is_a_rule_of_its_own(clauses):
    found = clauses(
        "**1.1** Rooms shall have a ceiling height of at least 2.4 m.",
        "**Exception:** The ceiling height in a kitchen may be reduced to not less than 2.1 m.",
    )
    assert found == [
        'space unless "in a kitchen" require space.ceiling_height >= 2.4 m',
        'space if "in a kitchen" require space.ceiling_height >= 2.1 m',
    ]


def test_an_element_that_breaks_the_replacement_too_is_not_excused(clauses):
    found = clauses(
        f"**1.1** {WIDE}",
        "**Exception:** In sheds, doors may have a clear width of 700 mm minimum.",
    )
    assert found[0] == f'door unless "in sheds" and door.clear_width >= 700 mm {LIMIT}'


def test_a_looser_limit_for_fewer_elements_prevails(clauses):
    found = clauses(f"**1.1** {WIDE} Sauna doors shall have a clear width of at least 600 mm.")
    assert found[0] == f'door unless "sauna doors" {LIMIT}'


def test_items_take_the_subject_and_the_comparator_of_their_lead_in(clauses):
    found = clauses(
        "**1.1** In hotels, the width of a corridor shall be not less than:",
        "(a) 1500 mm on guest floors; and",
        "(b) 1100 mm elsewhere.",
    )
    assert found == [
        'corridor if "in hotels" and "on guest floors" require corridor.width >= 1500 mm',
        'corridor if "in hotels" and not "on guest floors" require corridor.width >= 1100 mm',
    ]


def test_one_of_the_following_is_enough(clauses):
    found = clauses(
        "**1.1** Rooms shall have one of the following:",
        "(a) a ceiling height of at least 3 m; or",
        "(b) a floor area of at most 20 m2.",
    )
    assert found == ["space require space.ceiling_height >= 3 m or space.floor_area <= 20 m2"]


TABLE = """| Use | Maximum riser (mm) | Minimum going (mm) |
| --- | --- | --- |
| Houses | 200 | 230 |
| All other buildings | 170 | 280 |"""


def test_a_row_is_one_alternative_with_all_its_limits(rulebook):
    first, second = rulebook(
        "**1.1** Stairs shall comply with Table 1.", "**Table 1** Steps", TABLE
    ).rules
    assert (
        format_node(first.clause.requirement)
        == "stair.riser_height <= 200 mm and stair.tread_depth >= 230 mm"
    )
    assert [format_node(rule.clause.condition) for rule in (first, second)] == [
        '"Houses"',
        'not "Houses"',
    ]
    assert first.alternatives == second.alternatives is not None
    assert first.source.section == "Table 1"


def test_a_table_takes_the_qualifier_of_the_sentence_that_cites_it(clauses):
    found = clauses("**1.1** Escape stairs shall comply with Table 1.", "**Table 1** Steps", TABLE)
    assert len(found) == 2 and all('if "escape stairs" and' in clause for clause in found)


def test_a_row_of_codes_keeps_every_code(clauses):
    table = (
        "| Occupancy | Maximum travel distance (ft) |\n| --- | --- |\n| A, M | 180 |\n| B | 220 |"
    )
    assert clauses("**Table 1** Travel", table)[0].startswith(
        'space if "occupancy a or occupancy m"'
    )


def test_a_long_chain_of_references_becomes_one_question(clauses):
    links = [f"**1.{n}** Doors in shops shall comply with 1.{n + 1}." for n in range(1, 400)]
    (clause,) = clauses("## 1 Doors", *links, "**1.400** The clear width shall be at least 800 mm.")
    assert clause == f'door if "in shops" and "subject to 1.397" {LIMIT}'


def test_a_heading_that_names_one_host_narrows_its_landings(clauses):
    found = clauses("## 1 Ramps", "**1.1** Landings shall be at least 1500 mm long.")
    assert found == ['landing if "ramps" require landing.length >= 1500 mm']


def test_a_sentence_overrules_the_heading_that_it_contradicts(clauses):
    found = clauses("## 1 Hotels", "**1.1** Doors other than in hotels shall be at least 2 m high.")
    assert [clause.partition(" require")[0] for clause in found] == ['door if not "in hotels"']


def test_a_footnote_letter_that_has_no_note_is_a_term(clauses):
    table = "| Use | Maximum travel distance (ft) |\n| --- | --- |\n| Shops | 180c |\n| Inns | 90 |"
    assert 'and "note c" require' in clauses("**Table 1** Travel", table)[0]


def test_a_replacement_that_names_no_measure_takes_that_of_its_rule(clauses):
    found = clauses(f"**1.1** {WIDE}", "**Exception:** In sheds, 700 mm is enough.")
    assert found[1] == 'door if "in sheds" require door.clear_width >= 700 mm'


def test_a_looser_limit_in_a_neighbouring_section_relieves_those_that_meet_it(clauses):
    general, _ = clauses(
        "## 1 Stairs",
        "**1.1** Stairs shall be at least 1100 mm wide.",
        "**1.2** Stairs in sheds shall be at least 900 mm wide.",
    )
    assert general == (
        'stair unless "in sheds" and stair.width >= 900 mm require stair.width >= 1100 mm'
    )


def test_a_neighbouring_table_is_no_exception(clauses):
    table = "| Use | Minimum ceiling height (m) |\n| --- | --- |\n| Stores | 2.1 |\n| Shops | 3 |"
    rule = "**1.1** Rooms shall have a ceiling height of at least 2.4 m."
    found = clauses("## 1 Rooms", rule, "**1.2** See the table.", table)
    assert found[0] == "space require space.ceiling_height >= 2.4 m"


def test_an_unknown_singular_heading_narrows_unless_it_reads_as_a_topic(clauses):
    assert clauses("## 1 Kiosk", f"**1.1** {WIDE}") == [f'door if "kiosk" {LIMIT}']
    for topic in ("1 Ventilation", "1 Overview", "B Openings"):
        assert clauses(f"## {topic}", f"**1.1** {WIDE}") == [f"door {LIMIT}"]


def test_rows_that_open_with_a_greatest_gradient_are_options(clauses):
    table = "| Maximum gradient | Maximum length |\n| --- | --- |\n| 1:18 | 8 m |\n| 1:14 | 4 m |"
    (clause,) = clauses("## 1 Ramps", table)
    assert clause == (
        "ramp require (ramp.slope <= 1:18 and ramp.length <= 8 m)"
        " or (ramp.slope <= 1:14 and ramp.length <= 4 m)"
    )


def test_a_serial_number_is_no_term(clauses):
    table = "| Sl. No. | Room | Minimum floor area (m2) |\n|---|---|---|\n| 1 | Kitchen | 6 |"
    assert clauses(table) == ['space if "kitchen" require space.floor_area >= 6 m2']
