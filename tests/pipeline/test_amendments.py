import clausecheck

BASE = """\
# Base code
## 1 Ramps
**1.1** A ramp shall not be steeper than 1:12.

**1.2** Ramps shall be at least 2000 mm wide.

**1.3** The length of a ramp shall not exceed 2 m.

## 2 Corridors
### For dwellings
**2.1** Corridors shall be at least 900 mm wide.
"""
LOCAL = """\
# Local amendments
## 1 Ramps
**1.1** A ramp shall not be steeper than 1:8.

**1.2** Deleted.

**1.3** Add the following sentence. Ramps shall be lit.

## 2 Corridors
**2.1** Corridors shall be at least 1700 mm wide.
"""


def test_an_amendment_replaces_deletes_and_keeps_the_scope_above(office, write):
    codes = write("base.md", BASE), write("local.md", LOCAL)
    project = write("p.toml", '[amends]\n"local.md" = "base.md"')
    assessment = clausecheck.check(office, codes, project=project)
    assert {(f.code, f.rule.source.section, f.outcome) for f in assessment.findings} == {
        ("local.md", "1.1", "pass"),
        ("base.md", "1.3", "fail"),
        ("local.md", "2.1", "review"),
    }
    assert assessment.superseded == {("base.md", s): "local.md" for s in ("1.1", "1.2", "2.1")}


def test_unmarked_codes_both_govern(office, write):
    findings = clausecheck.check(
        office, [write("base.md", BASE), write("local.md", LOCAL)]
    ).findings
    slopes = {f.code: f.outcome for f in findings if f.rule.source.section == "1.1"}
    assert slopes == {"base.md": "fail", "local.md": "pass"}
