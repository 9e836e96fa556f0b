import json
import random
import re
import subprocess
import sys
import textwrap
from dataclasses import replace

import pytest

import clausecheck
from clausecheck.pipeline.diff.difference import Difference, as_json
from clausecheck.pipeline.diff.entries import compare_rulebooks
from clausecheck.pipeline.diff.run import compare_editions
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.pipeline.rulebook_file import dump_rulebooks
from clausecheck.progress import silent

DOORS = "Doors shall have a clear width of at least 32 inches."
STAIRS = "Stairs shall be at least 1200 mm wide."
GLASS = "Glass in doors shall conform to GS 40:2011."

CODE = """\
# Harbour Town Building Code

Printed in May 2021.

## 1 General

**1.1 Terms.** "Flight" means an unbroken series of steps between two landings.

**1.2 Records.** The owner shall keep the approved drawings for the life of the building.

## 2 Doors

**2.1 Width.** Except as provided in Section 2.3, doors shall have a clear width of at least 800 mm.

**2.2 Glass.** Glass in doors shall conform to GS 40:2011 and shall be marked at eye level.

**2.3 Cupboards.** Doors to cupboards shall have a clear width of at least 600 mm.

## 3 Stairs

**3.1 Risers.** A flight shall have not more than 12 risers.

**3.2 Steps.** Steps shall comply with Table 3.2.

Table 3.2 Steps

| Stair | Maximum rise (mm) | Minimum going (mm) |
| --- | --- | --- |
| Private stair | 220 | 225 |
| Public stair | 175 | 270 |

**3.3 Guards.** Guards shall be at least 1050 mm high, and bear a load of at least 0.9 kN.

**3.4 Places.** A guard shall be provided at:

(a) the edge of a balcony; and

(b) the side of a ramp that is more than 600 mm above the ground.
"""


@pytest.fixture
def read(write):
    return lambda text, name="code.md": clausecheck.extract(write(name, text))


@pytest.fixture
def said(read):
    """The changes between two texts, as (place, kind, words)."""

    def compare(old, new):
        entries = compare_rulebooks(read(old), read(new)).entries
        return [(e.place, change.kind, change.words) for e in entries for change in e.changes]

    return compare


def amended(*pairs):
    text = CODE
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        (DOORS, "Doors shall have a clear width of at least 815 mm.", []),
        (DOORS, "The clear width of a door shall be not less than 815 mm.", ["reworded"]),
        (DOORS, "Doors shall have a clear width of at least 850 mm.", ["tightened"]),
        (DOORS, "Doors shall have a clear width of at least 31.75 inches.", ["relaxed"]),
        (DOORS, "Doors shall have a clear width of at least thirty-four inches.", ["tightened"]),
        (DOORS, "Doors shall have a clear height of at least 32 inches.", ["amended"]),
        (DOORS, "Doors shall have a clear width of at most 32 inches.", ["amended"]),
        (DOORS, f"External {DOORS.lower()}", ["rescoped"]),
        (DOORS, "Signs shall be lit by an emergency supply.", ["removed", "added"]),
        (
            "Ramps shall not be steeper than 1:12.",
            "Ramps shall not be steeper than 8.3 percent.",
            [],
        ),
        (
            "Ramps shall not be steeper than 1:12.",
            "Ramps shall not be steeper than 1:15.",
            ["tightened"],
        ),
        (
            "No sign shall be less than 1500 mm above the floor.",
            "No sign shall be less than 1400 mm above the floor.",
            ["relaxed"],
        ),
        (f"In schools, {STAIRS.lower()}", f"Except in schools, {STAIRS.lower()}", ["rescoped"]),
        (f"In schools, {STAIRS.lower()}", f"In hospitals, {STAIRS.lower()}", ["rescoped"]),
        (f"In Group A, {STAIRS.lower()}", f"In Groups A and E, {STAIRS.lower()}", ["rescoped"]),
        (
            "Rooms larger than 30 m2 shall have a ceiling height of at least 3 m.",
            "Rooms larger than 50 m2 shall have a ceiling height of at least 3 m.",
            ["rescoped"],
        ),
        (GLASS, GLASS.replace("2011", "2019"), ["citation"]),
        (GLASS, GLASS.replace("shall", "may"), ["relaxed"]),
        (GLASS.replace("shall", "should"), GLASS, ["tightened"]),
        (
            "Exit doors shall be locked at night.",
            "Exit doors shall not be locked at night.",
            ["amended"],
        ),
        (
            "Alarms shall be fitted not later than 1 July 2020.",
            "Alarms shall be fitted not later than 1 July 2024.",
            ["amended"],
        ),
        (STAIRS, f"{STAIRS} (Amended by Order 12, 3 May 2024.)", []),
        (STAIRS, f"{STAIRS}\n\nHISTORY: Ord. 77, eff. 1/2/2024.", []),
        (STAIRS, f"{STAIRS[:-1]} and at most 2400 mm wide.", ["added"]),
        (
            "Stairs shall be at least 1200 mm wide and shall have a headroom of at least 2 m.",
            f"{STAIRS} Stairs shall have a headroom of at least 2.1 m.",
            ["tightened"],
        ),
        (
            f"{STAIRS} Stairs shall have a headroom of at least 2 m.",
            "Stairs shall be at least 1200 mm wide and shall have a headroom of at least 2 m.",
            ["reworded"],
        ),
    ],
)
def test_a_renumbered_provision_is_compared_by_its_meaning(said, old, new, kinds):
    changes = said(f"# Code\n\n**1.1** {old}", f"# Code\n\n**7.4** {new}")
    assert [kind for _, kind, _ in changes] == kinds


def test_a_cell_is_said_with_its_case(said):
    assert said(CODE, amended(("| 220 |", "| 200 |"))) == [
        ("Table 3.2", "tightened", "Private stair: maximum rise 220 to 200 mm")
    ]


def test_a_table_restated_in_metres_is_no_change(said):
    metres = ("rise (mm)", "rise (m)"), ("| 220 |", "| 0.22 |"), ("| 175 |", "| 0.175 |")
    assert said(CODE, amended(*metres, ("0.9 kN", "900 N"), ("May 2021", "June 2024"))) == []


def test_a_reference_that_follows_its_target_is_no_change(said):
    new = "**2.3 Handles.** Handles shall be levers.\n\n**2.4 Cupboards"
    followed = amended(("**2.3 Cupboards", new), ("Section 2.3", "Section 2.4"))
    assert said(CODE, followed) == [("2.3", "added", "new provision")]
    assert said(CODE, amended(("Section 2.3", "Section 2.2"))) == [
        ("2.1", "citation", "cross-reference Section 2.3 becomes Section 2.2")
    ]


def test_a_moved_section_is_no_change(said):
    records = "Records.** The owner shall keep the approved drawings for the life of the building."
    moved = amended((f"**1.2 {records}", "")) + f"\n## 4 Owners\n\n**4.1 {records}\n"
    assert said(CODE, moved) == []


def test_a_new_exception_is_said_as_one(said):
    new = amended(
        ("12 risers.", "12 risers.\n\nException: Stairs in historic buildings need not comply.")
    )
    assert said(CODE, new) == [
        ("3.1", "rescoped", "new exception: “Stairs in historic buildings need not comply”")
    ]


def test_a_list_that_becomes_a_choice_is_a_change(said):
    assert said(CODE, amended(("balcony; and", "balcony; or"))) == [
        ("3.4", "amended", "its items are joined by “or”, not “and”")
    ]


def test_a_changed_definition_names_the_rules_that_use_it(read):
    new = read(amended(("series of steps", "series of straight steps")))
    (entry,) = compare_rulebooks(read(CODE), new).entries
    assert entry.kinds == ["redefined"]
    assert [rule.source.section for rule in entry.touches] == ["3.1"]


@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_a_rewrapped_copy_gives_no_change(read, suffix):
    text = CODE if suffix == ".md" else re.sub(r"\*\*|#+ ", "", CODE)
    old = read(text, f"old{suffix}")
    for width in random.Random(1).sample(range(30, 90), 5):
        lines = (ln if ln[:1] in "|#" else textwrap.fill(ln, width) for ln in text.split("\n"))
        assert not compare_rulebooks(old, read("\n".join(lines), f"new{suffix}")).entries


def test_a_copy_wrapped_through_its_table_is_the_same_code(write):
    codes = write("old.md", CODE), write("new.md", textwrap.fill(CODE, 40, break_on_hyphens=False))
    difference = compare_editions(*codes, [], None, [], NetworkChoice(), silent)
    assert (difference.new.name, difference.revision.entries) == ("new.md", [])


def test_a_date_that_opens_a_list_is_no_stamp(said):
    old = "# Code\n\n**1.1** In houses built after 1990:\n\n(a) stairs shall have a handrail."
    assert [kind for _, kind, _ in said(old, old.replace("1990", "1975"))] == ["amended"]


def test_any_changed_length_is_found_alone_and_mirrored(read):
    old, chance = read(CODE), random.Random(2)
    lengths = list(re.finditer(r"(?<=least )\d+(?= mm)|(?<=\| )\d{3}", CODE))
    for length in chance.sample(lengths, 5):
        value = int(length[0]) + chance.choice((-15, 20))
        new = read(f"{CODE[: length.start()]}{value}{CODE[length.end() :]}")
        is_maximum = length[0] in ("220", "175")
        kinds = ["relaxed", "tightened"][:: 1 if (value > int(length[0])) == is_maximum else -1]
        found = [
            e.kinds for pair in ((old, new), (new, old)) for e in compare_rulebooks(*pair).entries
        ]
        assert found == [[kind] for kind in kinds]


def test_identical_text_that_was_read_otherwise_is_no_change(read):
    book = read(CODE)
    assert book.rules
    assert not compare_rulebooks(book, replace(book, rules=(), limits=())).entries


def test_a_rulebook_without_texts_is_compared_by_its_requirements(read):
    old, new = (
        replace(read(CODE), texts=()),
        read(amended(("800 mm", "850 mm"), ("| 220", "| 230"))),
    )
    content = json.loads(as_json(Difference(old, new, compare_rulebooks(old, new), None)))
    assert content["requirements_only"]
    assert [(e["new_section"], e["kinds"]) for e in content["entries"]] == [
        ("2.1", ["tightened"]),
        ("Table 3.2", ["relaxed"]),
    ]


def test_stored_rulebooks_are_compared_without_torch(read, tmp_path):
    for name, text in (("old", CODE), ("new", amended(("800 mm", "850 mm")))):
        (tmp_path / f"{name}.json").write_bytes(dump_rulebooks([read(text)]))
    script = (
        "import sys; sys.modules['torch'] = None; from clausecheck.cli import main;"
        "main(['diff', *sys.argv[1:]])"
    )
    line = [sys.executable, "-c", script, tmp_path / "old.json", tmp_path / "new.json"]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", check=True)
    assert re.match(r"2\.1: tightened: .*800 to 850 mm\n1 provision changed", done.stdout)


def test_a_rewritten_standard_is_paired_across_its_numbering(data, tmp_path):
    editions = []
    for year, kept in ((1991, r"4\.(8|13|20) "), (2010, "(404|405|607|1008) ")):
        text = (data / f"codes/us-ada-{year}-standards.md").read_text(encoding="utf-8")
        sections = [each for each in text.split("\n### ") if re.match(kept, each)]
        excerpt = tmp_path / f"{year}.md"
        excerpt.write_text("".join(f"### {each}\n" for each in sections), encoding="utf-8")
        editions.append(clausecheck.extract(excerpt))
    revision = compare_rulebooks(*editions)
    pairs = {
        (d.old.wording.section, d.new.wording.section, d.old.figure.printed, d.change)
        for d in revision.demands
        if d.old and d.new and d.old.figure
    }
    assert pairs >= {
        ("4.13.5", "404.2.3", "32 in (815 mm)", "unchanged"),
        ("4.8.2", "405.2", "1:12", "unchanged"),
        ("4.8.2", "405.6", "30 in (760 mm)", "unchanged"),
        ("4.20.6", "607.6", "60 in (1525 mm)", "relaxed"),
    }
    assert [e.kinds for e in revision.entries if e.place == "1008.2.5.2"] == [["added"]]
