import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausecheck.extractors.building.ifc.fire_ratings import parse_fire_rating
from clausecheck.extractors.building.recognition.uses import uses_of

RATINGS = {
    20: ["20 Minute", "1/3 HR", "E20"],
    30: ["30", "0.5h", "REI30", "FD30S", "T30-RS", "EI2 30-C5", "EI₂30", "CF 1/2h", "½ hr"],
    45: ["45 min", "3/4 HR", "45'"],
    60: [
        "1 HR",
        "1-HR",
        "EI 60",
        "-/60/60",
        "–/60/60",
        "RF-60",
        "hochfeuerhemmend",
        "One hour",
        "1",
    ],
    90: ["1 1/2 hr", "1-1/2 Hours", "1½ h", "1,5 uur", "F90-A", "1h30", "1 hr 30 min", "90.0"],
    120: ["REI 120-M", "120/120/120", "2hr", "120 minuten", "EI120"],
}


@pytest.mark.parametrize(
    ("text", "minutes"), [(text, minutes) for minutes in RATINGS for text in RATINGS[minutes]]
)
def test_each_notation_gives_its_minutes(text, minutes):
    assert parse_fire_rating(text) == (minutes, minutes)


@pytest.mark.parametrize("text", ["-/60/30", "R60/EI30", "EI 30/60", "30-60 min"])
def test_unequal_criteria_give_an_interval(text):
    assert parse_fire_rating(text) == (30, 60)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Fire Rating",
        "n/a",
        "0",
        "0 HR",
        "-/-/-",
        "A2-s1,d0",
        "Class 1",
        "999",
        "60 TBC",
        "1/0 h",
    ],
)
def test_placeholders_and_other_classes_are_no_rating(text):
    assert parse_fire_rating(text) is None


@given(st.text("0123456789 /-.,hrminEIFR½'", max_size=20) | st.text(max_size=200))
def test_any_text_gives_a_possible_rating_or_none(text):
    rating = parse_fire_rating(text)
    assert rating is None or 10 <= rating[0] <= rating[1] <= 360


@pytest.mark.parametrize(
    ("name", "uses"),
    [
        ("Gruppenbüro 3", ["office"]),
        ("BUERO 2.01", ["office"]),
        ("Fluchtflur Nord", ["corridor"]),
        ("Flur 1.OG Treppe", ["corridor"]),
        ("slaapkamer 2", ["bedroom"]),
        ("Salle de bains", ["bathroom"]),
        ("Baño principal", ["bathroom"]),
        ("Kitchen / Dining", ["kitchen", "dining"]),
        ("Lift Lobby", ["lobby"]),
        ("Waschküche", ["laundry"]),
        ("Bedroom 2 Closet", ["storage"]),
        ("MeetingRoom_04", ["meeting"]),
        ("Garden Room", []),
        ("Bedroom Balcony", []),
        ("Studio", ["other"]),
        ("Library Office", ["office"]),
        ("Room 12", []),
    ],
)
def test_a_name_tells_the_use_or_nothing(name, uses):
    assert list(uses_of([name])) == uses


def test_the_first_name_that_tells_a_use_wins():
    assert uses_of(["101", "Kitchen", "Office"]) == ("kitchen",)


@pytest.mark.parametrize("text", ["90/-/-", "-/90/-", "90/90/-", "R 90"])
def test_a_wall_that_lacks_a_criterion_has_no_full_rating(text):
    assert parse_fire_rating(text) == (0, 90)


@pytest.mark.parametrize("text", ["90/-/-", "R 90"])
def test_a_column_need_only_stand_up(text):
    assert parse_fire_rating(text, separating=False) == (90, 90)
