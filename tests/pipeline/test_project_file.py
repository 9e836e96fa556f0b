import tomllib
from pathlib import Path

import pytest

import clausecheck
from clausecheck.pipeline.check import exit_status
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.pipeline.project.answers import declared_exits
from clausecheck.pipeline.project.description import described_values
from clausecheck.pipeline.project.file import Project
from clausecheck.pipeline.project.selection import Selector
from clausecheck.pipeline.project.template import decision_lines
from clausecheck.pipeline.start import start_project
from clausecheck.progress import silent
from tests.reasoning.tiny import building, element


@pytest.fixture
def sample_rulebook():
    """The sample code as release 0.1 read it, so that no test here depends on the networks."""
    return Path(__file__).with_name("formats") / "sample-rulebook-1.json"


@pytest.fixture
def check(office, sample_rulebook, write):
    def checked(project, **options):
        return clausecheck.check(
            office, sample_rulebook, project=write("p.toml", project, **options)
        )

    return checked


def outcomes(assessment, section):
    found = (f for f in assessment.findings if f.rule.source.section == section)
    return {f.element.mark or f.element.name: f.outcome for f in found}


@pytest.mark.parametrize(
    "selection",
    [
        'types = ["fire*"]',
        'marks = ["DG05", "DG10", "D105", "D109"]',
        'rooms = ["Stair *"]',
        'selector = "IfcDoor, Name=\\"Fire door\\""',
    ],
)
def test_an_answer_may_name_its_elements(check, selection):
    assessment = check(f'[answers]\n"fire door" = {{ only = {{ {selection} }} }}')
    assert outcomes(assessment, "6.4") == {
        "DG05": "pass",
        "DG10": "fail",
        "D105": "pass",
        "D109": "unknown",
    }


def test_a_value_settles_an_unknown(check):
    assessment = check(
        '[answers]\n"door.fire_rating" = { answer = "1 h", only = { marks = "D109" } }'
    )
    assert outcomes(assessment, "6.4")["D109"] == "pass"


def test_choosing_a_row_rules_the_others_out(check):
    assert set(
        outcomes(check('[answers]\n"Table 4.1" = "service stair"'), "Table 4.1").values()
    ) == {"pass"}
    assert (
        "fail" in outcomes(check('[answers]\n"Table 4.1" = "public stair"'), "Table 4.1").values()
    )


def test_a_file_from_a_windows_editor_reads_like_any_other(check):
    project = 'sections = 6\r\n[answers]\r\n"Sprinklered" = "No"\r\n"sprinklers" = false\r\n'
    assessment = check(project, encoding="utf-8-sig")
    assert outcomes(assessment, "6.2") == {"G01": "fail", "101": "fail"}
    assert not outcomes(assessment, "2.1")


def test_a_description_settles_terms_by_meaning_and_shows_each_match(check):
    assessment = check('[building]\nis = ["office", "without a sprinkler system", "two storeys"]')
    assert outcomes(assessment, "6.2") == {"G01": "fail", "101": "fail"}
    assert assessment.matches["without a sprinkler system"]
    assert [g.subject for g in assessment.matches["two storeys"]] == ["building.storey_count = 2"]
    assert not assessment.warnings


@pytest.mark.parametrize(
    ("phrase", "values"),
    [
        ("two storeys", {"storey_count": 2}),
        ("Two stories above grade", {"storey_count": 2}),
        ("single-storey", {"storey_count": 1}),
        ("3-storey office building", {"storey_count": 3}),
        ("4 floors", {"storey_count": 4}),
        ("top floor 9 m above ground", {"top_floor_height": 9}),
        ("30 ft tall", {"height": 9.144}),
        ("floor area 1,200 m²", {"floor_area": 1200}),
        ("footprint of 300 m2", {"footprint_area": 300}),
        ("120 occupants", {"occupant_load": 120}),
        ("more than three storeys", {}),
        ("two or more storeys", {}),
        ("not two storeys", {}),
        ("two storeys below ground", {}),
        ("two-storey flats", {}),
        ("storey 3", {}),
        ("floor height 3 m", {}),
        ("top floor under 11 m", {}),
        ("9 m above ground", {}),
        ("single occupancy", {}),
        ("single exit door", {}),
        ("purpose group 3", {}),
        ("two houses", {}),
    ],
)
def test_a_phrase_is_a_value_only_where_it_can_mean_nothing_else(phrase, values):
    found = {measure: reading.low for measure, reading in described_values([phrase]).items()}
    assert found == pytest.approx({f"building.{name}": value for name, value in values.items()})


@pytest.mark.parametrize(
    ("phrase", "is_exit"),
    [
        ("exit", True),
        ("main exit doors", True),
        ("doors leading to an exit", False),
        ("exit signs", False),
        ("exit or entrance", False),
        ("exit access", False),
    ],
)
def test_only_an_answer_that_calls_doors_exits_ends_the_routes_there(phrase, is_exit):
    project = Project(answers={phrase: {"only": {"guids": "d"}}})
    assert bool(declared_exits(project, Selector(building(element("d", "door")), ()))) is is_exit


def test_two_answers_to_wordings_of_one_question_draw_a_warning(check):
    assessment = check('[answers]\n"fire doors" = true\n"fire doorsets" = false')
    assert "one question, with two answers" in assessment.warnings[0]


def test_corrections_replace_add_and_drop_rules(check):
    assessment = check(
        """
        [[corrections]]
        rule = "5.1#1"
        clause = "for every ramp require ramp.slope <= 1:10"
        why = "agreed"
        [[corrections]]
        rule = "5.7#1"
        drop = true
        why = "checked on site"
        [[corrections]]
        section = "2.2"
        clause = 'for every space if "offices" require some(window)'
        why = "natural ventilation"
        """
    )
    assert outcomes(assessment, "5.1") == {"Entrance ramp": "pass"}
    assert not outcomes(assessment, "5.7")
    added = (f for f in assessment.findings if f.rule.id == "2.2#own1")
    assert [f.element.mark for f in added if f.outcome == "fail"] == ["103"]
    reasons = [e.reason for e in assessment.rulebooks[0].ledger if e.source.section == "5.7"]
    assert reasons == ["dropped by the project file: checked on site"]


def test_a_decision_clears_the_status_until_the_reading_changes(check):
    only_ramps = 'sections = ["5.1"]\n'
    before = check(only_ramps)
    decision = decision_lines(before.findings[0]).replace('why = ""', 'why = "It is temporary."')
    accepted = check(only_ramps + decision)
    changed = check(f'{only_ramps}{decision}\n[answers]\n"ramp.slope" = "1:8"')
    assert [exit_status(a, "review") for a in (before, accepted, changed)] == [1, 0, 1]
    assert changed.findings[0].lapsed == "It is temporary."


@pytest.mark.parametrize(
    ("project", "cause"),
    [
        ("format = 3", "upgrade clausecheck"),
        ('assume = "usual"', "assume: .*'ordinary'"),
        ('[building]\nare = ["new"]', "building.are: is no setting"),
        ('[building]\nis = ["sprinklered", "no sprinklers"]', "contradict each other"),
        ('[building]\nis = ["two storeys", "3 storeys"]', "contradict each other"),
        ("[answer]", "answer: is no setting"),
        ("[answers]\n“a” = true", "straight quotes"),
        ("format =\xa01", "no-break space"),
        ('[answers]\n"a" = True', "lower case"),
        ("[answers]\nprivate stair = true", "quotes around a phrase"),
        ("sections = [1.10]", "put quotes around"),
        ('sections = ["99"]', "no code has a requirement"),
        ('[answers]\n"a" = { only = { marks = ["X9"] } }', 'marks = "X9" matches nothing'),
        ('[answers]\n"a" = { only = { selector = "((" } }', "selector"),
        ('[answers]\n"door.width" = 900', "its units are"),
        ('[answers]\n"Table 4.1" = "attic stair"', "expected one of: Private stair"),
        ('[answers]\n"fire doors" = true\n"Fire door" = false', "another answer"),
        ('[[corrections]]\nrule = "9#9"\ndrop = true\nwhy = "x"', "none of the codes"),
        ('[[corrections]]\nrule = "5.1#1"\nclause = "ramps"\nwhy = "x"', "expected 'for'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(check, project, cause):
    with pytest.raises(clausecheck.InputError, match=rf"p\.toml: .*{cause}"):
        check(project)


def test_a_file_in_a_legacy_encoding_is_refused_with_the_cure(check):
    with pytest.raises(clausecheck.InputError, match="save it with the UTF-8"):
        check("# Büro", encoding="cp1252")


def test_a_misspelt_question_is_pointed_out(check, caplog):
    check('[answers]\n"fire dors" = true')
    assert 'did you mean "Fire doors"' in caplog.text


def test_init_answers_nothing_and_overwrites_nothing(office, sample_rulebook, tmp_path, check):
    arguments = [office], [sample_rulebook], tmp_path / "new.toml", NetworkChoice(), silent
    count = start_project(*arguments)
    text = (tmp_path / "new.toml").read_text(encoding="utf-8")
    assert tomllib.loads(text)["answers"] == {}
    answered = text.replace('\n# "', '\n"')
    assert len(tomllib.loads(answered)["answers"]) == count > 0
    assert not check(answered).questions
    with pytest.raises(clausecheck.InputError, match="may hold your answers"):
        start_project(*arguments)
