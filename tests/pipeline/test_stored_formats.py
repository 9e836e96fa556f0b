"""What users stored with a release opens, whole, in every later one. Never regenerate these."""

import json
from pathlib import Path

import pytest

import clausecheck
from clausecheck.pipeline.project.edits import corrected, decided
from clausecheck.pipeline.project.file import Correction, Decision, ProjectError, read_project
from clausecheck.pipeline.rulebook_file import dump_rulebooks, read_rulebooks
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.language.printing import format_clause
from tests.reasoning.tiny import answers, building, element, rulebook

FORMATS = Path(__file__).with_name("formats")

# What release 0.1 found in `ROOM`, as (clause, outcome, id, fingerprint).
RELEASE_1 = [
    (
        "for every door require door.clear_width >= 32 in (815 mm)",
        "fail",
        "f231e448106e",
        "703ce24f42a5",
    ),
    (
        'for every door if "Doors of the lift" unless "temporary" require door.height >= 2 m',
        "review",
        "4673bca805a1",
        "3741d7a99100",
    ),
    (
        'for every door if "external doors" require door.height >= 2 * door.clear_width + 600 mm',
        "fail",
        "a88515688755",
        "98b62c0b4075",
    ),
    (
        'for every door if "in offices" require door.clear_width >= 0.02 * space.occupant_load',
        "fail",
        "944452319b2b",
        "51f0a9e637ba",
    ),
    (
        "for every space require some(door where door.clear_width >= 1 m)",
        "fail",
        "622019f09dbb",
        "11d4b85b48ae",
    ),
    (
        (
            'for every space if "the triangular openings at a stair" '
            "require space.occupant_load <= 0.1 * space.floor_area"
        ),
        "review",
        "dabf9f20ad66",
        "fa40c4051d65",
    ),
    ("for every space require space.floor_area >= space.occupant_load", "pass", "46dc11fb829a", ""),
]
ROOM = building(
    element(
        "r",
        "space",
        {"occupant_load": 40, "floor_area": 90},
        uses=("office",),
        related={"door": "d"},
    ),
    element(
        "d",
        "door",
        {"clear_width": 0.75, "height": 1.98},
        traits={"external": True},
        related={"space": "r"},
    ),
)


@pytest.fixture
def old_rulebook(write):
    rules = [
        {"id": f"{n}#{n}", "clause": clause, "source": {"section": str(n), "text": ""}}
        for n, (clause, *_) in enumerate(RELEASE_1, 1)
    ]
    stored = {
        "kind": "clausecheck rulebook",
        "format": 1,
        "codes": [{"name": "code", "rules": rules}],
    }
    return read_rulebooks(write("old.json", json.dumps(stored)))


def test_a_rulebook_of_format_1_loses_nothing():
    stored = json.loads((FORMATS / "rulebook-1.json").read_bytes())
    stored["codes"][0]["asked"] = [["door", "Fire doors"], ["ramp", "in historic buildings"]]
    written = dump_rulebooks(read_rulebooks(FORMATS / "rulebook-1.json"))
    assert json.loads(written) == stored | {"format": 2}


def test_a_rulebook_of_format_2_loses_nothing():
    stored = FORMATS / "rulebook-2.json"
    assert json.loads(dump_rulebooks(read_rulebooks(stored))) == json.loads(stored.read_bytes())


def test_a_rulebook_of_format_1_gives_the_findings_that_it_gave(old_rulebook):
    findings = assess(old_rulebook, ROOM, Facts()).findings
    for finding, (clause, outcome, id_, fingerprint) in zip(findings, RELEASE_1, strict=True):
        assert (finding.outcome, finding.id) == (outcome, id_)
        if format_clause(finding.rule.clause) == clause:  # else its factor was given a unit
            assert finding.fingerprint == fingerprint
    assert (
        sum(
            format_clause(f.rule.clause) != old[0]
            for f, old in zip(findings, RELEASE_1, strict=True)
        )
        == 3
    )


@pytest.mark.parametrize("wording", ["Doors of the lift", "elevator doors"])
def test_an_old_answer_still_settles_its_concept(old_rulebook, wording):
    facts = answers({wording: True, "permanent": True})
    assert assess(old_rulebook, ROOM, facts).findings[1].outcome == "fail"


def test_a_rulebook_and_a_project_file_of_format_1_give_their_findings(office):
    found = clausecheck.check(
        office, FORMATS / "rulebook-1.json", project=FORMATS / "project-1.toml"
    )
    assert {(f.rule.id, f.element.mark, f.outcome) for f in found.findings} == {
        ("1.1#1", "", "fail"),
        ("1.2#own1", "", "pass"),
        ("2.1#1", "DG10", "fail"),
        ("2.1#1", "D105", "pass"),
        ("2.1#1", "D109", "pass"),
    }


def test_a_rulebook_and_a_project_file_of_format_2_give_their_findings(office):
    found = clausecheck.check(
        office, FORMATS / "rulebook-2.json", project=FORMATS / "project-2.toml"
    )
    assert {(f.rule.id, f.outcome) for f in found.findings} == {
        ("1#1", "fail"),
        ("2#1", "fail"),
        ("3#1", "pass"),
        ("3#own1", "pass"),
        ("4#1", "fail"),
        ("5#1", "unknown"),
        ("6#1", "pass"),
    }


def test_a_newer_rulebook_is_refused(write):
    newer = json.loads((FORMATS / "rulebook-2.json").read_bytes()) | {"format": 3}
    with pytest.raises(clausecheck.InputError, match=r"has format 3.*upgrade"):
        clausecheck.extract(write("newer.json", json.dumps(newer)))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2 * space.occupant_load", "2 m2 * space.occupant_load"),
        ("space.occupant_load * 2 m2", "space.occupant_load * 2 m2"),
    ],
)
def test_a_project_file_that_states_no_format_may_be_in_either_notation(write, typed, read):
    opening = "for every space require space.floor_area >= "
    text = f'[[corrections]]\nsection = "1"\nwhy = "x"\nclause = "{opening}{typed}"'
    (correction,) = read_project(write("p.toml", text)).corrections
    assert format_clause(correction.clause) == opening + read


WIDE, WIDER, HIGH = (
    f"for every door require door.{limit} m"
    for limit in ("width >= 1", "width >= 2", "height >= 2")
)
NARROW = "for every door require door.width >= 0.5 m"


def after(clauses, **correction):
    book = rulebook(*clauses, section="4")
    (book,) = corrected([book], [Correction(rule="4#1", why="x", **correction)])
    return [format_clause(rule.clause) for rule in book.rules]


def test_a_correction_follows_its_rule_when_the_ids_move(caplog):
    assert after([HIGH, WIDE], clause=NARROW) == [HIGH, NARROW]
    assert after([WIDER, WIDE], was=WIDE, drop=True) == [WIDER]
    assert caplog.text.count('"4#1" is now "4#2"') == 2


@pytest.mark.parametrize("correction", [{"drop": True}, {"clause": NARROW}])
def test_a_correction_that_could_mean_another_rule_says_which_it_fell_on(caplog, correction):
    after([WIDE], **correction)
    after([WIDER, WIDE], was=WIDER, **correction)
    assert not caplog.text
    after([WIDER, WIDE], **correction)
    assert f'add was = "{WIDER}"' in caplog.text


def test_a_correction_that_fits_no_single_rule_is_refused():
    with pytest.raises(ProjectError, match="is not that rule now"):
        after([HIGH, WIDE, WIDER], clause=NARROW)
    with pytest.raises(ProjectError, match="is not that rule now"):
        after([WIDER], was=WIDE, drop=True)


def test_a_decision_lapses_when_another_rule_takes_its_rules_id():
    def findings(clause):
        return assess(
            [rulebook(clause)], building(element("d", "door", {"width": 0.7})), Facts()
        ).findings

    (first,) = findings(WIDE)
    decision = Decision(finding=first.id, fingerprint=first.fingerprint, why="agreed")
    same, other = (decided(findings(clause), [decision])[0] for clause in (WIDE, WIDER))
    assert (same.accepted, other.accepted, other.lapsed) == ("agreed", None, "agreed")
