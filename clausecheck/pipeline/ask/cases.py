"""Questions on what a code allows, and the code that they are put to."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    FiniteFloat,
    Strict,
    ValidationError,
)

from clausecheck.errors import InputError
from clausecheck.pipeline.project.answers import gather_facts
from clausecheck.pipeline.project.description import described_values, refuse_contradictions
from clausecheck.pipeline.project.edits import corrected, limited_to
from clausecheck.pipeline.project.file import Names, ProjectError, read_project
from clausecheck.pipeline.project.selection import Selector
from clausecheck.reading import read_text
from clausecheck.reasoning.evaluation.bounds import Allowance, allowance, described_building
from clausecheck.reasoning.language.parsing import parse_quantity
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rulebook

_SUGGESTIONS = 3
_Number = Annotated[FiniteFloat, Strict()]


def _known(measure: str) -> str:
    if measure in MEASURES:
        return measure
    names = {name: name for name in MEASURES}
    names |= {f"{m.kind} {words}": m.id for m in MEASURES.values() for words in (m.label, *m.words)}
    near = dict.fromkeys(names[n] for n in get_close_matches(measure.lower(), names, 9, 0.5))
    hint = (
        f"did you mean {' or '.join(list(near)[:_SUGGESTIONS])}?"
        if near
        else "see docs/measures.md"
    )
    raise ValueError(f'"{measure}" is no measure; {hint}')


def _in_si_units(values: object) -> object:
    if not isinstance(values, dict):
        return values
    return {
        _known(name): parse_quantity(value, name).value_in(MEASURES[name].unit)
        if isinstance(value, str) and _known(name)
        else value
        for name, value in values.items()
    }


class Question(BaseModel, frozen=True):
    """Other fields are ignored, so that a line may carry its own notes."""

    measure: Annotated[str, AfterValidator(_known)]
    facts: Names = Field(default=(), alias="is")
    values: Annotated[dict[str, _Number], BeforeValidator(_in_si_units)] = Field(
        default={}, alias="with"
    )
    sections: Names = Field(default=(), alias="within")

    @classmethod
    def of(cls, fields: object, origin: str = "question") -> "Question":
        if not isinstance(fields, dict):
            raise InputError(origin, 'expected an object, such as {"measure": "door.width"}')
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            place = "" if fault["type"] == "value_error" else ".".join(map(str, fault["loc"]))
            raise InputError(origin, f"{place}: {cause}" if place else cause) from None


def typed_question(
    measure: str, facts: Sequence[str], values: Sequence[str], sections: Sequence[str]
) -> Question:
    pairs = [value.partition("=") for value in values]
    if not all(quantity.strip() for _, _, quantity in pairs):
        raise InputError("--with", 'expected MEASURE = QUANTITY, such as "stair.width = 1.2 m"')
    given = {name.strip(): quantity for name, _, quantity in pairs}
    if len(given) < len(pairs):
        raise InputError("--with", "a measure is given twice; keep one")
    return Question.of({"measure": measure, "is": facts, "with": given, "within": sections})


def read_questions(path: Path) -> list[Question]:
    """ "-" is standard input."""
    text = sys.stdin.read().removeprefix("\ufeff") if str(path) == "-" else read_text(path)
    questions = []
    for number, line in enumerate(text.split("\n"), 1):
        origin = f"{path}, line {number}"
        try:
            questions += [Question.of(json.loads(line), origin)] if line.strip() else []
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(origin, f"is not valid JSON: {error}") from None
    return questions


class Reference:
    """A code with a project file's corrections, description and answers on the whole building."""

    def __init__(self, rulebook: Rulebook, project_file: Path | None = None) -> None:
        project = read_project(project_file)
        general = {
            subject: statements
            for subject, statements in project.answers.items()
            if not any(statement.only or statement.except_ for statement in statements)
        }
        project = project.model_copy(update={"answers": general, "vouch": None})
        building = described_building()
        try:
            (self.rulebook,) = corrected([rulebook], project.corrections)
            self._facts = gather_facts(
                project, self.rulebook.rules, building, Selector(building, ())
            )
        except ProjectError as error:
            raise InputError(project_file or "project file", str(error)) from None

    def answer(self, question: Question) -> Allowance:
        book = self.rulebook
        try:
            (book,) = limited_to([book], question.sections, every_one=False)
        except ProjectError as error:
            raise InputError(book.name, str(error)) from None
        try:
            refuse_contradictions((*self._facts.description, *question.facts))
            described = described_values(question.facts)
        except ProjectError as error:
            raise InputError("question", str(error)) from None
        values = {("building", measure): reading for measure, reading in described.items()}
        facts = replace(self._facts, values=self._facts.values | values)
        return allowance(book, question.measure, question.facts, question.values, facts)
