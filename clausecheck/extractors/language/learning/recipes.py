"""A recipe is a TOML file that names a network's parts, its corpora and its stages of training."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError, model_validator

from clausecheck.errors import InputError
from clausecheck.extractors.language.conll import LAYERS, Layer
from clausecheck.extractors.language.network.design import Design, Settings
from clausecheck.reading import read_text

Fraction = Annotated[float, Field(ge=0, le=1)]


class Corpus(Settings):
    """Sentences are chosen in the order of these fields; the last two cut a seeded shuffle."""

    files: tuple[str, ...] = Field(min_length=1)
    layers: tuple[Layer, ...] = LAYERS
    teacher: str | None = None
    sources: tuple[str, ...] = ("*",)
    longest: PositiveInt | None = None
    sentences: PositiveInt | None = None
    part: tuple[Fraction, Fraction] = (0, 1)


class Stage(Settings):
    """An epoch is a pass over the first corpus; the others are drawn by their weights."""

    corpora: dict[str, PositiveFloat] = Field(min_length=1)
    epochs: PositiveInt
    rate: PositiveFloat = 0.002
    decay: bool = True
    batch_words: PositiveInt = 750
    stop_below: float = 0
    train: Literal["all", "heads"] = "all"


class Corrections(Settings):
    """A rule must mend `least_gain` errors, and be right in `least_accuracy` of its changes."""

    corpus: str
    layers: tuple[Layer, ...] = ("pos", "elements")
    least_gain: PositiveInt = 3
    least_accuracy: Fraction = 0.9


class Folds(Settings):
    corpus: str
    count: Annotated[int, Field(ge=2, le=100)] = 10


class Search(Settings):
    """The three steps: a grid of cells and epochs, then pretrained encoders, then depth."""

    judge: str
    cells: tuple[Literal["lstm", "gru", "bilstm", "bigru"], ...] = Field(min_length=1)
    epochs: tuple[PositiveInt, ...] = Field(min_length=1)
    encoders: tuple[str, ...] = ()
    most_layers: Annotated[int, Field(gt=0, le=16)] = 3


class Recipe(Settings):
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 1
    bfloat16: bool = False
    start: str | None = None
    tests: tuple[str, ...] = ()
    network: Design
    corpora: dict[str, Corpus]
    stages: tuple[Stage, ...] = Field(min_length=1)
    corrections: Corrections | None = None
    folds: Folds | None = None
    search: Search | None = None

    @property
    def trained_on(self) -> list[str]:
        return list(dict.fromkeys(name for stage in self.stages for name in stage.corpora))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.start) == bool(self.network.embedders):
            raise ValueError("give either `start` or `network.embedders`")
        if self.search and (self.start or self.folds):
            raise ValueError("a search takes neither `start` nor `folds`")
        unseen = [*self.tests, *([self.corrections.corpus] if self.corrections else [])]
        for name in (*self.trained_on, *unseen):
            if name not in self.corpora:
                raise ValueError(f"no corpus is called {name!r}")
            if name in unseen and name in self.trained_on:
                raise ValueError(f"{name!r} is trained on, so it can neither test nor teach rules")
        if self.folds and self.folds.corpus not in self.trained_on:
            raise ValueError("`folds.corpus` must be one that a stage trains on")
        if self.search and self.search.judge not in self.tests:
            raise ValueError("`search.judge` must be one of `tests`")
        return self


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"not TOML: {error}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        place = ".".join(map(str, fault["loc"]))
        raise InputError(path, f"{place}: {cause}" if place else cause) from error
