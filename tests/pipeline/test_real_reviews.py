"""Two real buildings against two real codes, with the values of an independent review."""

import shutil

import pytest

import clausecheck

FLIGHTS = {"1oKjKg9PD3fP1iIwXLh3lK", "3KMJUyUe9DfQ2FOCd5ZoiN"}
WALL_RAIL, OPEN_RAIL = "27dLDsxMX8Sv5rKurGZylL", "27dLDsxMX8Sv5rKurGZypo"


def outcomes(assessment, guid, section, measure):
    """The outcomes of one element under a section's limits on one measure."""
    return {
        finding.outcome
        for finding in assessment.findings
        if (finding.element.guid, finding.rule.source.section) == (guid, section)
        and any(each.limit.measure == measure for each in finding.comparisons)
    }


def failures(assessment):
    failed = (finding for finding in assessment.findings if finding.outcome == "fail")
    return {(f.rule.source.section, f.comparisons[0].limit.measure, f.element.guid) for f in failed}


@pytest.fixture
def duplex(data, tmp_path, write):
    """The code has the name that the tutorial gives it, so that both tests share one reading."""
    code = tmp_path / "approved-document-k.pdf"
    shutil.copy(data / "codes/uk-approved-document-k-2013.pdf", code)
    model = data / "models/duplex-revit-ifc2x3.ifc"
    return lambda project="": clausecheck.check(model, code, project=write("p.toml", project))


def test_the_duplex_fails_on_its_uneven_risers_alone(duplex):
    assert failures(duplex()) == {("1.5", "stair.riser_variation", guid) for guid in FLIGHTS}


@pytest.mark.parametrize(
    ("row", "outcome"),
    [("Private stair", "pass"), ("Utility stair", "fail"), ("General access stair", "fail")],
)
def test_the_duplex_risers_suit_a_private_stair_and_no_other(duplex, row, outcome):
    # The tallest is 213 mm; the rows allow 220, 190 and 170 mm. Each row's least rise is met.
    assessment = duplex(f'[answers]\n"Table 1.1" = "{row}"')
    for guid in FLIGHTS:
        assert outcomes(assessment, guid, "Table 1.1", "stair.riser_height") == {"pass", outcome}


@pytest.fixture(scope="module")
def office_review(data, tmp_path_factory):
    """Against the sections on swinging doors and on handrails: the whole code takes minutes."""
    text = (data / "codes/us-ada-2010-standards.md").read_text(encoding="utf-8")
    parts = [("### 404 ", "**404.2.4.2 "), ("### 505 ", "## CHAPTER 6")]
    code = tmp_path_factory.mktemp("code") / "excerpt.md"
    code.write_text("".join(text[text.index(a) : text.index(b)] for a, b in parts), "utf-8")
    return clausecheck.check(data / "models/nibs-office-revit-ifc2x3.ifc", code)


@pytest.mark.parametrize(
    ("guid", "section", "measure", "outcome"),
    [
        (WALL_RAIL, "505.4", "handrail.height", "pass"),  # 35.4 in
        (WALL_RAIL, "505.5", "handrail.clearance", "fail"),  # 0.59 in
        (WALL_RAIL, "505.7.1", "handrail.diameter", "pass"),  # 1.57 in
        (WALL_RAIL, "505.10.3", "handrail.bottom_extension", "pass"),  # 22.6 in
        # Too short, but nobody has said that the work is no alteration.
        (WALL_RAIL, "505.10.2", "handrail.top_extension", "review"),  # 11.6 in
        (OPEN_RAIL, "505.10.3", "handrail.bottom_extension", "review"),  # 10.8 in
        # Too high, but the model does not show that the section covers it.
        ("0tDNYxkw5BaA_qcJ8IMlDl", "505.4", "handrail.height", "review"),
        # 39 in, where no approach needs under 42; it may be off the accessible route.
        ("2N3oFtM8X6lO2dN1$77xv3", "Table 404.2.4.1", "door.push_clearance_depth", "review"),
    ],
)
def test_the_offices_outcomes(office_review, guid, section, measure, outcome):
    assert outcomes(office_review, guid, section, measure) == {outcome}


def test_only_the_wall_rails_fail_before_anyone_describes_the_office(office_review):
    assert {section for section, _, _ in failures(office_review)} == {"505.5"}
