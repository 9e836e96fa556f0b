"""Writes the catalogue of measures and their reference page from the declarations.

python -m clausecheck.extractors.building.reference
"""

from importlib.resources import files
from itertools import groupby
from pathlib import Path

from clausecheck.extractors.building.all_stages import STAGES
from clausecheck.extractors.building.stages import Declaration
from clausecheck.reasoning.measures import kind_of

CATALOGUE = Path("clausecheck/reasoning/data/measures.tsv")
PAGE = Path("docs/measures.md")
_KINDS = (
    "door window stair landing ramp handrail guard edge space corridor wall floor roof column beam "
    "lift parking toilet stall basin fitting dwelling storey building"
).split()


def declarations() -> list[Declaration]:
    """By kind, in the order in which reports list the kinds."""
    found = [each for stage in STAGES for each in stage.measures.values()]
    return sorted(found, key=lambda each: (_KINDS.index(kind_of(each.id)), each.id))


def catalogue() -> str:
    rows: list[tuple[object, ...]] = [
        ("id", "unit", "label", "meaning", "least", "greatest", "words")
    ]
    rows += [(d.id, d.unit, d.label, d.meaning, *d.plausible, d.words) for d in declarations()]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def reference_page() -> str:
    lines = [files(__package__).joinpath("reference_preface.md").read_text(encoding="utf-8")]
    for kind, group in groupby(declarations(), lambda each: kind_of(each.id)):
        lines += [
            f"## {kind.capitalize()}",
            "",
            "| id | unit | meaning | method and limits |",
            "| --- | --- | --- | --- |",
            *(f"| `{each.id}` | {each.unit} | {each.meaning} | {each.method} |" for each in group),
            "",
        ]
    return "\n".join(lines)


if __name__ == "__main__":
    CATALOGUE.write_text(catalogue(), encoding="utf-8", newline="\n")
    PAGE.write_text(reference_page(), encoding="utf-8", newline="\n")
