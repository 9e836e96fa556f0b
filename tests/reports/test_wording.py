from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausecheck.pipeline.reports.content import Report
from clausecheck.pipeline.reports.summary import summary
from clausecheck.reasoning.elements import Reading
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from tests.reasoning import tiny
from tests.reports.flat import assessed, door, entries_of, placed


def account(requirement, value):
    measure = requirement.removeprefix("not ").split()[0]
    kind, name = measure.split(".")
    element = tiny.element("E", kind, {name: value})
    [entry] = entries_of(f"for every {kind} require {requirement}", element)
    return entry.account


@pytest.mark.parametrize(
    ("requirement", "value", "reading", "margin"),
    [
        ("door.clear_width >= 32 in (815 mm)", 0.762, "30 in (762 mm)", "2 in (50.8 mm) short"),
        ("door.clear_width >= 800 mm", (None, 0.75), "at most 750 mm", "at least 50 mm short"),
        ("door.clear_width >= 800 mm", (0.82, 0.9), "820 to 900 mm", "at least 20 mm to spare"),
        ("door.clear_width >= 800 mm", (0.7, 0.9), "700 to 900 mm", ""),
        ("door.clear_width >= 800 mm", 0.8, "800 mm", "at the limit"),
        ("stair.riser_height <= 190 mm", [0.18, 0.2, 0.195], "200 mm", "10 mm over"),
        ("stair.headroom >= 2 m", 1.9997, "2 m", "0.3 mm short"),
        ("stair.pitch <= 42 deg", 45, "45°", "3° over"),
        ("stair.riser_count <= 16", 18, "18", "2 over"),
        ("ramp.slope <= 1:20", 0.1, "1:10", "5% over"),
        ("ramp.slope <= 30 deg", 1, "45°", "15° over"),
        ("space.floor_area >= 9 m2", 8.5, "8.5 m²", "0.5 m² short"),
        ("wall.fire_rating >= 1 h", 30, "0.5 h", "0.5 h short"),
        ("not guard.opening >= 100 mm", 0.12, "120 mm", "20 mm over"),
        ("not guard.opening >= 100 mm", 0.09, "90 mm", "10 mm to spare"),
    ],
)
def test_a_reading_and_its_margin_are_in_the_codes_units(requirement, value, reading, margin):
    check = account(requirement, value).governing
    assert (check.reading, check.margin) == (reading, margin)


@pytest.mark.parametrize(
    ("requirement", "value", "remedy"),
    [
        ("door.width >= 800 mm", 0.75, "Increase the nominal width by 50 mm, to at least 800 mm."),
        ("ramp.rise <= 0.5 m", (0.6, None), "Reduce the rise by at least 0.1 m, to at most 0.5 m."),
        ("ramp.rise < 500 mm", 0.6, "Reduce the rise by more than 100 mm, to under 500 mm."),
        ("not ramp.rise > 500 mm", 0.6, "Reduce the rise by 100 mm, to not over 500 mm."),
        ("ramp.rise < 500 mm", 0.5, "Make the rise under 500 mm."),
        ("ramp.rise >= 1 m and ramp.rise <= 2 m", 3, "Reduce the rise by 1 m, to at most 2 m."),
        (
            "ramp.rise <= 1 m or ramp.rise >= 3 m",
            1.5,
            "Either reduce the rise by 0.5 m, to at most 1 m; "
            "or increase the rise by 1.5 m, to at least 3 m.",
        ),
        ("ramp.rise <= 1 m", 0.5, ""),
    ],
)
def test_the_remedy_says_what_to_change_and_by_how_much(requirement, value, remedy):
    assert account(requirement, value).remedy == remedy


@given(st.integers(1, 2000), st.integers(1, 2000), st.sampled_from([">=", "<="]), st.booleans())
def test_following_the_remedy_reaches_the_limit(width, limit, comparator, negated):
    requirement = f"{'not ' * negated}door.width {comparator} {limit} mm"
    words = account(requirement, width / 1000).remedy.replace("more than ", "").split()
    if words[:1] in (["Increase"], ["Reduce"]):
        change = float(words[words.index("by") + 1])
        assert width + (change if words[0] == "Increase" else -change) == limit
    else:
        assert width == limit or ((width > limit) == (comparator == ">=")) != negated


def test_a_breach_of_every_alternative_has_a_remedy_for_each():
    rows = (
        'for every stair if "private" require stair.riser_height <= 220 mm',
        'for every stair if "public" require stair.riser_height <= 170 mm',
    )
    book = tiny.rulebook(*rows, section="Table 1", alternatives="rows")
    stair = tiny.element("S", "stair", {"riser_height": 0.23})
    [entry] = Report(assess([book], tiny.building(stair), Facts())).entries
    assert entry.account.remedy == (
        "If “private”: reduce the riser height by 10 mm, to at most 220 mm. "
        "If “public”: reduce the riser height by 60 mm, to at most 170 mm."
    )


def test_a_relatives_reading_names_the_relative():
    room = tiny.element("R", "space", related={"door": ("D",)})
    narrow = tiny.element("D", "door", {"width": 0.7}, name="Back door")
    [entry] = entries_of("for every space require some(door where door.width >= 1 m)", room, narrow)
    assert str(entry.account.governing).startswith("door nominal width of Back door: 0.7 m")
    assert (
        entry.account.remedy
        == "Ensure that it has at least 1 door with nominal width at least 1 m."
    )


def test_an_untrusted_stored_value_is_shown_but_gives_no_margin():
    check = account("stair.tread_depth >= 280 mm", Reading(0.3048, 0.3048, "unvouched")).governing
    assert (check.reading, check.source, check.margin) == ("304.8 mm", "stored, unverified", "")


@pytest.mark.parametrize(
    ("requirement", "value", "near"),
    [
        ("door.width >= 1000 mm", 1.029, True),
        ("door.width >= 1000 mm", 1.031, False),
        ("door.width >= 1000 mm", 0.999, False),
        ("wall.fire_rating >= 60 min", 60, False),
    ],
)
def test_a_near_miss_is_a_pass_within_three_percent(requirement, value, near):
    assert account(requirement, value).near_miss is near


def test_one_door_type_used_a_hundred_times_is_one_cause():
    many = [door(f"N{n}x", n, 0.762) for n in range(98)]
    causes = [c for c in Report(assessed(*many)).breaches if c.first.rule.source.section == "1"]
    assert [(cause.type_name, cause.extent) for cause in causes] == [
        ("Narrow", "100 doors"),
        ("Closet", "1 door"),
    ]
    assert causes[0].title == "Door: clear width under 32 in (815 mm)"


def test_a_breach_that_no_type_explains_is_one_cause_with_the_worst_first():
    other = placed("Back", "stair", (0, 0, 1, 1), {"riser_height": 0.25}, type_name="Other")
    [cause] = [c for c in Report(assessed(other)).breaches if c.title.startswith("Stair")]
    assert [entry.finding.element.name for entry in cause.entries] == ["Back", "Stair"]


def test_a_cause_keeps_its_id_as_its_elements_change():
    before, after = (Report(a).breaches[0] for a in (assessed(), assessed(door("D1", 0, 0.9))))
    assert (before.extent, after.extent) == ("2 doors", "1 door")
    assert before.id == after.id


def test_the_summary_lists_breaches_then_counts():
    assert summary(assessed()).splitlines()[:5] == [
        "fail       3  1  Door: clear width under 32 in (815 mm)",
        "fail       1  2  Stair: riser height over 190 mm",
        "review     1  3  Room: floor area under 9 m²",
        "",
        "4 fail, 1 review, 3 unknown, 3 pass, 0 not applicable, 1 not checked",
    ]


def test_the_summary_says_why_nothing_was_checked():
    text = summary(assessed(clauses=["for every ramp require ramp.slope <= 1:12"]))
    assert "Nothing could be checked: no rule applies" in text


def test_the_summary_leaves_out_accepted_breaches_but_counts_them():
    assessment = assessed()
    findings = [
        replace(f, accepted="listed" if f.element.name == "Stair" else None)
        for f in assessment.findings
    ]
    text = summary(replace(assessment, findings=tuple(findings)))
    assert "Stair" not in text
    assert "1 finding accepted" in text
