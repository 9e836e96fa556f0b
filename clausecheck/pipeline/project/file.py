"""The project file: what the user knows, corrects and decides."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, model_validator

from clausecheck.pipeline.files import read_toml, validated
from clausecheck.pipeline.migrations import migrated_project
from clausecheck.pipeline.rulebook_file import WrittenClause

FORMAT = 2


def _as_names(value: object) -> object:
    """One name needs no brackets and a room number no quotes; 1.10 does, or it would be 1.1."""
    names = (
        [*value] if isinstance(value, Iterable) and not isinstance(value, str | dict) else [value]
    )
    if any(isinstance(name, float) for name in names):
        raise ValueError("put quotes around a number with a point in it")
    return [str(name).strip() if type(name) in (int, str) else name for name in names]


Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]


class Settings(BaseModel):
    """A table of a file that users type: a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Selection(Settings):
    """The elements that any of its patterns find."""

    rooms: Names = ()
    marks: Names = ()
    types: Names = ()
    names: Names = ()
    storeys: Names = ()
    guids: Names = ()
    selector: Names = ()

    @model_validator(mode="after")
    def _selects_something(self) -> "Selection":
        if not any(dict(self).values()):
            raise ValueError(f"name some elements, by {', '.join(Selection.model_fields)}")
        return self


def _as_answer(value: object) -> object:
    if isinstance(value, str) and value.strip().lower() in _SPELT_OUT:
        return _SPELT_OUT[value.strip().lower()]
    return str(value) if type(value) in (int, float) else value


_SPELT_OUT = {"true": True, "yes": True, "false": False, "no": False}


class Statement(Settings):
    answer: Annotated[StrictBool | str, BeforeValidator(_as_answer)] = True
    only: Selection | None = None
    except_: Selection | None = Field(default=None, alias="except")
    overrides: StrictBool = True
    why: str = ""


def _as_statements(value: object) -> object:
    statements = value if isinstance(value, list) else [value]
    return [item if isinstance(item, dict) else {"answer": item} for item in statements]


class Correction(Settings):
    """Replaces a rule's clause, drops the rule, or adds one to a section. The rule `was` so."""

    rule: str | None = None
    section: str | None = None
    code: str | None = None
    was: WrittenClause | None = None
    clause: WrittenClause | None = None
    drop: bool = False
    why: str = Field(min_length=1)
    _library: str = ""

    @property
    def library(self) -> str:
        """The name of the library that it comes from, if any."""
        return self._library

    def shared_by(self, library: str, code: str | None) -> "Correction":
        copy = self.model_copy(update={"code": self.code or code})
        copy._library = library
        return copy

    def is_for(self, codes: Container[str]) -> bool:
        return not self.code or self.code in codes

    @model_validator(mode="after")
    def _does_one_thing(self) -> "Correction":
        if bool(self.rule) == bool(self.section):
            raise ValueError("give either the `rule` to correct or the `section` to add one to")
        if bool(self.clause) == self.drop or (self.drop and self.section):
            raise ValueError("give either a `clause` or, for a rule, `drop = true`")
        if self.was and self.section:
            raise ValueError("`was` goes with a `rule`")
        return self


class Decision(Settings):
    finding: str
    fingerprint: str
    why: str = Field(min_length=1)


class Library(Settings):
    """Corrections that many projects share. `code` is that of those which name none."""

    format: Literal[2] = 2
    code: str | None = None
    corrections: tuple[Correction, ...] = Field(min_length=1)


class Description(Settings):
    """What is true of the whole building, in the user's own words."""

    is_: Names = Field(default=(), alias="is")


class Project(Settings):
    """`amends` maps the file name of an amending code to that of the code that it amends.

    Once it is read, its `corrections` include those of its `libraries`.
    """

    format: Literal[2] = 2
    assume: Literal["nothing", "ordinary"] = "nothing"
    building: Description = Description()
    units: Literal["first", "second"] = "first"
    sections: Names = ()
    exhaustive: Names = ()
    vouch: Selection | None = None
    amends: dict[str, str] = {}
    answers: dict[str, Annotated[tuple[Statement, ...], BeforeValidator(_as_statements)]] = {}
    libraries: Names = ()
    corrections: tuple[Correction, ...] = ()
    decisions: tuple[Decision, ...] = ()

    @property
    def names_rooms(self) -> bool:
        statements = [statement for group in self.answers.values() for statement in group]
        selections = [self.vouch, *(s.only for s in statements), *(s.except_ for s in statements)]
        return any(selection and selection.rooms for selection in selections)


class ProjectError(ValueError):
    """The project file does not fit the model or the code; the caller adds the file's name."""


def read_project(path: Path | None) -> Project:
    if not path:
        return Project()
    project = _read_alone(path)
    corrections = project.corrections
    for library in reversed(libraries_of(path)):
        kept = (c for c in _shared(library) if not any(_overrides(o, c) for o in corrections))
        corrections = (*kept, *corrections)
    return project.model_copy(update={"corrections": corrections})


def libraries_of(path: Path) -> list[Path]:
    """A library's path is relative to the project file that names it."""
    return [path.parent / Path(name).expanduser() for name in _read_alone(path).libraries]


def _read_alone(path: Path) -> Project:
    return validated(Project, migrated_project(read_toml(path)), path, FORMAT)


def _shared(path: Path) -> list[Correction]:
    library = validated(Library, read_toml(path), path, FORMAT)
    return [each.shared_by(path.name, library.code) for each in library.corrections]


def _overrides(later: Correction, earlier: Correction) -> bool:
    same_code = not later.code or not earlier.code or later.code == earlier.code
    return bool(later.rule) and later.rule == earlier.rule and same_code
