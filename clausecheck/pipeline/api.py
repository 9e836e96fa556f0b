"""The Python API. Bad input raises `InputError`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from clausecheck.errors import InputError
from clausecheck.pipeline.ask.cases import Question, Reference
from clausecheck.pipeline.extract import NetworkChoice, extract_one_code
from clausecheck.pipeline.measure import measure_models
from clausecheck.pipeline.reporting import check_and_report
from clausecheck.progress import silent
from clausecheck.reasoning.elements import Building
from clausecheck.reasoning.evaluation.bounds import Allowance
from clausecheck.reasoning.findings import Assessment
from clausecheck.reasoning.rules import Rulebook

File: TypeAlias = str | os.PathLike[str]
Files: TypeAlias = File | Iterable[File]


def extract(code: File, *, tagger: str = "compact", device: str = "auto") -> Rulebook:
    """The rules of one code, with the ledger of all its requirements."""
    return extract_one_code(Path(code), NetworkChoice(tagger, device))


def measure(models: Files) -> Building:
    """Every element and reading of a building, from one IFC file or several."""
    return measure_models(_required(models, "models"))


def check(
    models: Files,
    codes: Files,
    *,
    project: File | None = None,
    reports: Files = (),
    baseline: File | None = None,
    tagger: str = "compact",
    device: str = "auto",
) -> Assessment:
    """Check a building against codes or rulebooks. Each report's suffix picks its format."""
    return check_and_report(
        _required(models, "models"),
        _required(codes, "codes"),
        Path(project) if project else None,
        _paths(reports),
        Path(baseline) if baseline else None,
        NetworkChoice(tagger, device),
        silent,
    )


def ask(
    code: File | Rulebook,
    measure: str,
    *,
    facts: str | Iterable[str] = (),
    values: Mapping[str, float | str] | None = None,
    sections: str | Iterable[str] = (),
    project: File | None = None,
    tagger: str = "compact",
    device: str = "auto",
) -> Allowance:
    """What the code allows for a measure. `values` are in SI units, or text such as "44 in"."""
    question = Question.of(
        {"measure": measure, "is": facts, "with": values or {}, "within": sections}
    )
    rulebook = code if isinstance(code, Rulebook) else extract(code, tagger=tagger, device=device)
    return Reference(rulebook, Path(project) if project else None).answer(question)


def _paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]


def _required(files: Files, name: str) -> list[Path]:
    if paths := _paths(files):
        return paths
    raise InputError(name, "no file was given")
