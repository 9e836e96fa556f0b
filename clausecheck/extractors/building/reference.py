"""Writes the reference page from the methods that stand beside each measure's code.

python -m clausecheck.extractors.building.reference docs/measures.md
"""

import sys
from importlib.resources import files
from pathlib import Path

from clausecheck.extractors.building.surveyors import SURVEYORS
from clausecheck.reasoning.measures import KINDS, MEASURES


def reference_page() -> str:
    methods = {id_: text for surveyor in SURVEYORS for id_, text in surveyor.methods.items()}
    lines = [files(__package__).joinpath("reference_preface.md").read_text(encoding="utf-8")]
    for kind in KINDS:
        lines += [
            f"## {kind.capitalize()}",
            "",
            "| id | unit | method and limits |",
            "| --- | --- | --- |",
        ]
        lines += [
            f"| `{measure.id}` | {measure.unit} | {methods[measure.id]} |"
            for measure in MEASURES.values()
            if measure.kind == kind
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference_page(), encoding="utf-8", newline="\n")
