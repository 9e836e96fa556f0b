from dataclasses import replace

import pytest

import clausecheck
from clausecheck.pipeline.rulebook_file import dump_rulebooks
from clausecheck.reasoning.rules import LedgerEntry, Rulebook, Source
from tests.reasoning.tiny import rulebook


def code(name, sections, **fields):
    """A section holds a clause, a definition, or None for a sentence that gave no rule."""
    books = [rulebook(text, section=number) for number, text in sections.items() if text]
    return Rulebook(
        name,
        # With words of their own, the conditions count as those of the headings above.
        rules=tuple(
            replace(r, source=Source(r.source.section, "")) for b in books for r in b.rules
        ),
        definitions=tuple(each for book in books for each in book.definitions),
        ledger=tuple(LedgerEntry(Source(number, "")) for number in sections),
        **fields,
    )


BASE = code(
    "base.md",
    {
        "1.1": "for every ramp require ramp.slope <= 1:12",
        "1.2": "for every ramp require ramp.width >= 2000 mm",
        "1.3": "for every ramp require ramp.length <= 2 m",
        "2.1": 'for every corridor if "for sanatoria" require corridor.width >= 900 mm',
    },
)
LOCAL = code(
    "local.md",
    {
        "1.1": "for every ramp require ramp.slope <= 1:8",
        "1.3": None,
        "2.1": "for every corridor require corridor.width >= 1700 mm",
    },
    deletes=("1.2",),
    adds_to=("1.3",),
)
AMENDS = '[amends]\n"local.md" = "base.md"'


@pytest.fixture
def check(office, write):
    def checked(books, project=""):
        codes = write("codes.json", dump_rulebooks(books).decode())
        return clausecheck.check(office, codes, project=write("p.toml", project))

    return checked


def test_an_amendment_replaces_deletes_and_keeps_the_scope_above(check):
    assessment = check([BASE, LOCAL], AMENDS)
    assert {(f.code, f.rule.source.section, f.outcome) for f in assessment.findings} == {
        ("local.md", "1.1", "pass"),
        ("base.md", "1.3", "fail"),
        ("local.md", "2.1", "review"),
    }
    assert assessment.superseded == {("base.md", s): "local.md" for s in ("1.1", "1.2", "2.1")}


def test_unmarked_codes_both_govern(check):
    findings = check([BASE, LOCAL]).findings
    slopes = {f.code: f.outcome for f in findings if f.rule.source.section == "1.1"}
    assert slopes == {"base.md": "fail", "local.md": "pass"}


def test_an_amended_definition_governs_the_rules_that_stand(check):
    load = "define space.occupant_load as space.floor_area / {} m2"
    limit = 'for every space if "meeting room" require space.occupant_load <= 5'
    books = (
        code("base.md", {"1": load.format(90), "2": limit}),
        code("local.md", {"1": load.format(1)}),
    )
    assert {finding.outcome for finding in check(books).findings} == {"pass"}
    assert {finding.outcome for finding in check(books, AMENDS).findings} == {"fail"}
