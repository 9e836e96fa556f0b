"""Two real buildings against two real codes, with the values of an independent review."""

import pytest

import clausecheck


def test_the_duplex_risers_suit_a_private_stair_and_no_other(data):
    model, code = "duplex-revit-ifc2x3.ifc", "uk-approved-document-k-2013.pdf"
    findings = clausecheck.check(data / "models" / model, data / "codes" / code).findings
    rows = [
        finding
        for finding in findings
        if finding.rule.source.section == "Table 1.1"
        and finding.element.guid == "1oKjKg9PD3fP1iIwXLh3lK"
        and finding.comparisons[0].limit.measure == "stair.riser_height"
    ]
    assert [(f.open_terms[0].split()[0], f.outcome, f.rule.source.page) for f in rows] == [
        ("Private", "pass", 15),
        ("Utility", "review", 15),
        ("General", "review", 15),
    ]
    assert {f.rule.source.section for f in findings if f.outcome == "fail"} == {"1.5"}


@pytest.fixture(scope="module")
def office_review(data):
    model, code = "nibs-office-revit-ifc2x3.ifc", "us-ada-2010-standards.md"
    return clausecheck.check(data / "models" / model, data / "codes" / code)


@pytest.mark.parametrize(
    ("section", "guid"),
    [
        ("505.4", "0tDNYxkw5BaA_qcJ8IMlDl"),
        ("505.5", "27dLDsxMX8Sv5rKurGZylL"),
        ("505.10.2", "0tDNYxkw5BaA_qcJ8IMl2m"),
        ("505.10.3", "27dLDsxMX8Sv5rKurGZypo"),
        ("Table 404.2.4.1", "2N3oFtM8X6lO2dN1$77xv3"),
    ],
)
def test_the_offices_breaches_are_flagged(office_review, section, guid):
    found = (f for f in office_review.findings if f.element.guid == guid)
    assert {f.outcome for f in found if f.rule.source.section == section} & {"fail", "review"}


def test_no_door_fails_before_anyone_says_that_it_is_on_an_accessible_route(office_review):
    assert not [
        f for f in office_review.findings if f.outcome == "fail" and "door" in f.element.kinds
    ]
