"""One sentence at a time, through the shipped networks."""

import pytest


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        ("Corridors must be 1300 mm wide or more.", "corridor.width >= 1300 mm"),
        ("Make every staircase at least 1.1 m wide.", "stair.width >= 1.1 m"),
        ("No riser shall be higher than 180 mm.", "stair.riser_height <= 180 mm"),
        ("The minimum going of a step is 260 mm.", "stair.tread_depth >= 260 mm"),
        ("A stairway narrower than 950 mm is prohibited.", "stair.width >= 950 mm"),
        ("In no case shall a ramp be steeper than 1:14.", "ramp.slope <= 1:14"),
        ("The gradient of a ramp may not exceed 7 per cent.", "ramp.slope <= 7 %"),
        ("Every wall must resist fire for a minimum of 60 minutes.", "wall.fire_rating >= 60 min"),
        ("Guards shall not allow a 110 mm sphere to pass through.", "guard.opening < 110 mm"),
        (
            "Stair headroom, measured vertically from the nosings, shall be at least 6 ft 8 in.",
            "stair.headroom >= 80 in",
        ),
        (
            "Handrails are to be fixed 880 mm to 980 mm above the nosings.",
            "handrail.height >= 880 mm and handrail.height <= 980 mm",
        ),
        (
            "No ramp run shall be longer than 9 m or rise more than 450 mm.",
            "ramp.length <= 9 m and ramp.rise <= 450 mm",
        ),
        (
            "Rooms shall be at least 2.5 m high or have a floor area of at most 35 m2.",
            "space.ceiling_height >= 2.5 m or space.floor_area <= 35 m2",
        ),
        (
            "Landings shall be at least 1400 mm by 1400 mm.",
            "landing.width >= 1400 mm and landing.length >= 1400 mm",
        ),
        ("Landings shall be at least as wide as the stair.", "landing.width >= stair.width"),
        ("Stairs shall have a handrail on each side.", "stair.handrail_sides >= 2"),
        ("Open risers are not permitted.", 'not "open risers"'),
        ("Doors shall be self-closing.", '"self-closing"'),
        ("Every room shall have at least one window.", "some(window)"),
    ],
)
def test_a_plain_sentence_gives_an_unconditional_rule(clauses, sentence, clause):
    (found,) = clauses(f"**1.1** {sentence}")
    assert found.split(" ", 1)[1] == f"require {clause}"


@pytest.mark.parametrize(
    ("sentence", "condition"),
    [
        ("Spiral stairs shall be at least 700 mm wide.", '"spiral stairs"'),
        ("Steep ramps shall be at least 1200 mm wide.", '"steep ramps"'),
        ("Fire doors shall have a fire rating of at least 30 minutes.", '"fire doors"'),
        ("Walls between buildings shall be at least 200 mm thick.", '"walls between buildings"'),
        ("In hotels, corridors shall be at least 1500 mm wide.", '"in hotels"'),
        ("Corridors shall be at least 1500 mm wide in hotels.", '"in hotels"'),
        ("Rooms on the top floor shall be at least 2.2 m high.", '"on the top floor"'),
        ("Bedrooms and kitchens shall be at least 2.4 m high.", '"bedrooms" or "kitchens"'),
        ("Rooms other than stores shall be at least 2.4 m high.", 'not "stores"'),
        ("Rooms that are not toilets shall be at least 2.4 m high.", 'not "toilets"'),
        ("Rooms larger than 30 m2 shall be at least 3 m high.", "space.floor_area > 30 m2"),
        (
            "Where the rise of a ramp exceeds 200 mm, it shall have handrails on both sides.",
            "ramp.rise > 200 mm",
        ),
        ("Guards shall be provided on balconies and be at least 1100 mm high.", '"on balconies"'),
        (
            "External doors and windows shall have a U-value of at most 1.4 W/m2K.",
            '"external doors and windows"',
        ),
    ],
)
def test_no_qualifier_is_dropped(clauses, sentence, condition):
    assert any(f" if {condition} require " in clause for clause in clauses(f"**1.1** {sentence}"))


@pytest.mark.parametrize(
    "sentence",
    [
        "Door handles shall be at least 850 mm above the floor.",
        "The preferred going is 300 mm.",
        "Doors wider than 1200 mm shall be power operated.",
        "Doors shall have a clear width of at least 24 inches (915 mm).",
        "Stairs shall be at least 5 mm wide per occupant.",
    ],
)
def test_a_number_that_bounds_no_measure_gives_no_rule(clauses, sentence):
    assert clauses(f"**1.1** {sentence}") == []


def test_each_value_keeps_its_own_case(clauses):
    assert clauses(
        "**1.1** Ceilings shall be at least 2.8 m high in offices and 2.3 m elsewhere."
    ) == [
        'space if "in offices" require space.ceiling_height >= 2.8 m',
        'space if not "in offices" require space.ceiling_height >= 2.3 m',
    ]


def test_a_coordinated_subject_gives_a_rule_for_each_kind(clauses):
    assert sorted(clauses("**1.1** Stairs and ramps shall be at least 1100 mm wide.")) == [
        "ramp require ramp.width >= 1100 mm",
        "stair require stair.width >= 1100 mm",
    ]


def test_a_pronoun_carries_the_qualifiers_of_the_sentence_before(clauses):
    found = clauses(
        "**1.1** Loft stairs shall have a handrail. They shall be at least 600 mm wide."
    )
    assert found[-1] == 'stair if "loft stairs" require stair.width >= 600 mm'


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        (
            "At least one exterior door shall have a clear width of 850 mm or more.",
            'building require some(door where "exterior door" and door.clear_width >= 850 mm)',
        ),
        (
            "Bedrooms shall have a window with a sill height of at most 1100 mm.",
            'space if "bedrooms" require some(window where window.sill_height <= 1100 mm)',
        ),
    ],
)
def test_at_least_one_is_not_every(clauses, sentence, clause):
    assert clauses(f"**1.1** {sentence}") == [clause]


def test_an_area_per_person_follows_the_occupant_load(rulebook):
    (rule,) = rulebook("**1.1** Rooms shall have a floor area of at least 4 m2 per person.").rules
    bound = rule.clause.requirement.bound
    assert (bound.measure, bound.factor, rule.clause.condition) == ("space.occupant_load", 4, None)


def test_an_option_that_cannot_be_measured_is_a_term(clauses):
    assert clauses("**1.1** Corridors shall be at least 1800 mm wide or have passing places.") == [
        'corridor require corridor.width >= 1800 mm or "have passing places"'
    ]


def test_uniform_steps_may_differ_by_a_tolerance_only_if_the_user_says_so(clauses):
    assert clauses("**1.1** Riser heights shall be uniform.") == [
        'stair unless stair.riser_variation <= 10 mm and "within construction tolerance" '
        "require stair.riser_variation <= 2 mm"
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Attics excepted, no room shall be lower than 2.3 m.",
        "Any floor or ceiling of a shed shall have a fire resistance of at least 90 minutes.",
        "Beams shall, if made of timber, have a fire resistance of at least 45 minutes.",
        "Public stairs shall have at most 18 risers, and landings shall be at least 1 m long.",
        "At least 25 percent of the guards shall be at least 1200 mm high.",
        "Rooms shall be at least 2.4 m high over at least two-thirds of the floor.",
        "Such stairs shall be at least 800 mm wide.",
        "Guards shall be at least 1150 mm high above the floor of a balcony.",
        "Adjacent risers shall not differ in height by more than 5 mm.",
        "Guards shall be 1 m high where the drop is at most 5 m, and 1.2 m where it is greater.",
    ],
)
def test_wording_that_is_not_understood_never_gives_a_rule_for_all(rulebook, sentence):
    rules = rulebook(f"**1.1** {sentence}").rules
    assert rules and all(rule.clause.condition for rule in rules)
