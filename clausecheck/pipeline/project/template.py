"""Lines of a project file, ready for the user to fill in."""

import json
import textwrap
from collections.abc import Iterable

from clausecheck.pipeline.project.file import FORMAT
from clausecheck.pipeline.terminal import harmless
from clausecheck.reasoning.findings import Finding, Question
from clausecheck.reasoning.measures import MEASURES

_SECTIONS_SHOWN = 6
_OPENING = f"""\
# What the model cannot say about this building. Pass this file to `check --project`.
format = {FORMAT}

# units = "second"            # where the code prints two units, the bracketed one governs
# sections = ["4", "5.2"]     # check these sections only

# The questions that settle the most breaches come first. To answer one, remove the "# " before
# it and keep true or false. An unanswered question stays open. An answer may also name elements:
#   "a term" = {{ only = {{ rooms = ["101"], marks = ["D1*"] }}, why = "see the access plan" }}
#   "a term" = {{ except = {{ types = ["Plant*"] }} }}
[answers]
"""


def answer_line(question: Question) -> str:
    """The line that answers the question, to go under [answers]."""
    measure = MEASURES.get(question.phrase)
    value = _quoted(f"? {measure.unit}".removesuffix(" count")) if measure else "true"
    return f"{_quoted(question.phrase)} = {value}"


def decision_lines(finding: Finding) -> str:
    """The lines that accept the finding, once a reason is filled in."""
    ids = f'finding = "{finding.id}"\nfingerprint = "{finding.fingerprint}"'
    return f'[[decisions]]\n{ids}\nwhy = ""'


def project_template(questions: Iterable[Question]) -> str:
    return _OPENING + "".join(f"\n{_remark(q)}\n# {answer_line(q)}\n" for q in questions)


def _remark(question: Question) -> str:
    sections = ", ".join(question.sections[:_SECTIONS_SHOWN])
    sections += ", ..." if len(question.sections) > _SECTIONS_SHOWN else ""
    counts = f"{question.reviews} to review, {question.others} more"
    text = f"{', '.join(question.kinds)}: {counts}; sections {sections}"
    return textwrap.fill(harmless(text), 100, initial_indent="## ", subsequent_indent="## ")


def _quoted(text: str) -> str:
    """TOML's strings are JSON's, except that they may not hold a raw DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
