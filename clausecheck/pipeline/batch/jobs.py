"""The jobs file: which codes to read, and which buildings to check against them."""

import glob
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from clausecheck.errors import InputError
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.pipeline.files import read_toml, validated
from clausecheck.pipeline.project.file import Names, Settings
from clausecheck.pipeline.reports.formats import format_of
from clausecheck.reading import legible

FORMAT = 1

_Groups = Annotated[
    tuple[Names, ...], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]


class _BuildingEntry(Settings):
    name: str | None = Field(default=None, pattern=r'^[^./\\:*?"<>|][^/\\:*?"<>|]*$')
    models: Names = Field(min_length=1)
    project: str | None = None
    codes: _Groups = ()


class _JobsFile(Settings):
    format: Literal[1] = 1
    output: str = "reports"
    formats: Names = ("html", "json")
    tagger: str = "compact"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    codes: _Groups = ()
    editions: Names = ()
    models: Names = ()
    project: str | None = None
    buildings: tuple[_BuildingEntry, ...] = ()


@dataclass(frozen=True)
class Site:
    """One building, and the sets of codes to check it against; a set gives one report."""

    name: str
    models: tuple[Path, ...]
    project: Path | None
    code_sets: tuple[tuple[Path, ...], ...]


@dataclass(frozen=True)
class Jobs:
    """Paths are absolute. `codes` gives each code a name of its own.

    `editions` are those of the codes that the file declares to be editions of one, oldest first.
    """

    output: Path
    suffixes: tuple[str, ...]
    choice: NetworkChoice
    codes: dict[Path, str]
    sites: tuple[Site, ...]
    editions: tuple[Path, ...] = ()


def read_jobs(path: Path, output: Path | None = None) -> Jobs:
    file, finder = validated(_JobsFile, read_toml(path), path, FORMAT), _Finder(path)
    editions = finder.files(file.editions)
    if len(editions) == 1:
        raise InputError(path, "`editions` names one file; list two or more, oldest first")
    shared_codes = tuple(
        dict.fromkeys((*((code,) for code in editions), *finder.groups(file.codes)))
    )
    listed = [(finder.files(entry.models), entry) for entry in file.buildings]
    # A model that a pattern finds too is checked once, with its own project file.
    taken = {model for models, _ in listed for model in models}
    lone = (model for model in finder.files(file.models) if model not in taken)
    entries = [*(((model,), _BuildingEntry(models=file.models)) for model in lone), *listed]
    names = _distinct_names([Path(f"{e.name}.ifc") if e.name else m[0] for m, e in entries])
    sites = tuple(
        Site(
            name,
            models,
            finder.path(project) if (project := entry.project or file.project) else None,
            finder.groups(entry.codes) or shared_codes,
        )
        for name, (models, entry) in zip(names, entries, strict=True)
    )
    groups = (*shared_codes, *(group for site in sites for group in site.code_sets))
    codes = list(dict.fromkeys(code for group in groups for code in group))
    if not codes or not all(site.code_sets for site in sites):
        raise InputError(path, 'names no code to check against; add codes = ["codes/*.pdf"]')
    suffixes = tuple(f".{name.lstrip('.').lower()}" for name in file.formats)
    for suffix in suffixes:
        format_of(path.with_suffix(suffix))
    tagger = str(finder.path(file.tagger)) if finder.path(file.tagger).is_dir() else file.tagger
    return Jobs(
        output.resolve() if output else finder.path(file.output),
        suffixes,
        NetworkChoice(tagger, file.device),
        dict(zip(codes, _distinct_names(codes), strict=True)),
        sites,
        editions,
    )


class _Finder:
    """Paths count from the jobs file's folder, with either kind of slash."""

    def __init__(self, jobs_file: Path) -> None:
        self._jobs_file = jobs_file
        self._folder = jobs_file.resolve().parent

    def path(self, written: str) -> Path:
        if not written.isprintable():
            cause = f"{written!r} holds a control character; write a Windows path with /"
            raise InputError(self._jobs_file, cause)
        return (self._folder / written.replace("\\", "/")).resolve()

    def files(self, patterns: Iterable[str]) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(file for pattern in patterns for file in self._matches(pattern)))

    def groups(self, groups: Iterable[Sequence[str]]) -> tuple[tuple[Path, ...], ...]:
        """A lone pattern gives a set for each file; a list of them is one set."""
        found: list[tuple[Path, ...]] = []
        for patterns in groups:
            files = self.files(patterns)
            found += [files] if len(patterns) > 1 else [(file,) for file in files]
        return tuple(dict.fromkeys(found))

    def _matches(self, pattern: str) -> list[Path]:
        if self.path(pattern).exists() or not set("*?") & set(pattern):
            return [self.path(pattern)]
        # Exporters write .ifc and .IFC, and a skipped model would go unnoticed.
        stem, dot, suffix = pattern.replace("\\", "/").replace("[", "[[]").rpartition(".")
        if dot and suffix.isalpha():
            suffix = "".join(f"[{letter.lower()}{letter.upper()}]" for letter in suffix)
        names = glob.glob(stem + dot + suffix, root_dir=self._folder, recursive=True)  # noqa: PTH207
        found = ((self._folder / name).resolve() for name in sorted(names))
        files = [file for file in found if file.is_file()]
        if not files:
            raise InputError(self._jobs_file, f'"{pattern}" matches no file')
        return files


def _distinct_names(paths: Sequence[Path]) -> list[str]:
    """Stems; where two are alike, with their folder's name, and then with a number."""
    stems = Counter(path.stem.casefold() for path in paths)
    names = [
        legible(p.stem if stems[p.stem.casefold()] == 1 else f"{p.parent.name}-{p.stem}")
        for p in paths
    ]
    taken: dict[str, str] = {}
    for name in names:
        numbered = (name if n == 1 else f"{name}-{n}" for n in range(1, len(names) + 2))
        free = next(candidate for candidate in numbered if candidate.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())
