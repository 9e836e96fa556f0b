import pytest

import clausecheck
from clausecheck.pipeline.diff.changes import demand_changes

DOORS = "Doors shall have a clear width of at least 32 inches."


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (DOORS, "The clear width of a door shall be not less than 815 mm.", ["unchanged"]),
        (DOORS, "Doors shall have a clear width of at least 850 mm.", ["tightened"]),
        (DOORS, "Doors shall have a clear width of at least 31.75 inches.", ["relaxed"]),
        (DOORS, "External doors shall have a clear width of at least 32 inches.", ["rescoped"]),
        (DOORS, "Corridors shall have a clear width of at least 32 inches.", ["added", "removed"]),
        (
            "Ramps shall not be steeper than 1:12.",
            "The slope of a ramp shall not exceed 8.3 percent.",
            ["unchanged"],
        ),
        (
            "Signs shall be at least 1500 mm above the floor.",
            "Signs shall be at least 1400 mm above the floor.",
            ["relaxed"],
        ),
        (
            "In schools, stairs shall be at least 1200 mm wide.",
            "Except in schools, stairs shall be at least 1200 mm wide.",
            ["rescoped"],
        ),
        (
            "Rooms larger than 30 m2 shall have a ceiling height of at least 3 m.",
            "Rooms larger than 50 m2 shall have a ceiling height of at least 3 m.",
            ["rescoped"],
        ),
    ],
)
def test_a_renumbered_limit_is_compared_by_its_meaning(write, old, new, changes):
    before = clausecheck.extract(write("old.md", f"# Code\n\n**1.1** {old}"))
    after = clausecheck.extract(write("new.md", f"# Code\n\n**7.4** {new}"))
    assert [change.change for change in demand_changes(before, after)] == changes


def test_a_rewritten_standard_is_paired_across_its_numbering(data):
    editions = (
        clausecheck.extract(data / f"codes/us-ada-{year}-standards.md") for year in (1991, 2010)
    )
    pairs = {
        (c.old.source.section, c.new.source.section, round(c.old.limit.value, 3), c.change)
        for c in demand_changes(*editions)
        if c.old and c.new and c.old.limit
    }
    assert pairs >= {
        ("4.13.5", "404.2.3", 0.813, "unchanged"),
        ("4.8.2", "405.2", 0.083, "unchanged"),
        ("4.8.2", "405.6", 0.762, "unchanged"),
        ("4.9.4", "505.4", 0.864, "unchanged"),
        ("4.2.6", "308.3.1", 1.372, "tightened"),
    }
