import tomllib

import pytest

import clausecheck
from clausecheck.pipeline.check import exit_status, start_project
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.pipeline.project.template import decision_lines
from clausecheck.progress import silent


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
        section = "2.7"
        clause = 'for every space if "offices" require some(window)'
        why = "natural ventilation"
        """
    )
    assert outcomes(assessment, "5.1") == {"Entrance ramp": "pass"}
    assert not outcomes(assessment, "5.7")
    assert [room for room, outcome in outcomes(assessment, "2.7").items() if outcome == "fail"] == [
        "103"
    ]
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
        ("format = 2", "upgrade clausecheck"),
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
    assert len(tomllib.loads(answered)["answers"]) == count > 3
    assert not check(answered).questions
    with pytest.raises(clausecheck.InputError, match="may hold your answers"):
        start_project(*arguments)
