"""Rulebooks as JSON, with each clause in the readable notation."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, PlainSerializer, PlainValidator

from clausecheck.errors import InputError
from clausecheck.pipeline.files import validated
from clausecheck.reading import read_text
from clausecheck.reasoning.language.clauses import Clause
from clausecheck.reasoning.language.notation import format_clause, parse_clause
from clausecheck.reasoning.rules import LedgerEntry, Rule, Rulebook, ScopeLink, Source, StatedLimit

FORMAT = 1


def _as_clause(value: object) -> Clause:
    return value if isinstance(value, Clause) else parse_clause(str(value))


WrittenClause = Annotated[
    Clause, PlainValidator(_as_clause), PlainSerializer(format_clause, return_type=str)
]


class _StoredRule(BaseModel, from_attributes=True):
    id: str
    clause: WrittenClause
    source: Source
    scope: tuple[ScopeLink, ...] = ()
    alternatives: str | None = None
    exhaustive: bool = False


class _StoredCode(BaseModel, from_attributes=True):
    name: str
    sha256: str = ""
    title: str = ""
    rules: tuple[_StoredRule, ...] = ()
    limits: tuple[StatedLimit, ...] = ()
    ledger: tuple[LedgerEntry, ...] = ()
    sections: tuple[str, ...] = ()
    unreadable_pages: tuple[int, ...] = ()
    deletes: tuple[str, ...] = ()
    adds_to: tuple[str, ...] = ()

    def rulebook(self) -> Rulebook:
        book = Rulebook(**dict(self))
        return replace(book, rules=tuple(Rule(**dict(rule)) for rule in self.rules))


class _RulebookFile(BaseModel):
    kind: Literal["clausecheck rulebook"]
    format: Literal[1]
    codes: tuple[_StoredCode, ...]


def dump_rulebooks(rulebooks: Sequence[Rulebook], indent: int | None = 1) -> bytes:
    codes = tuple(map(_StoredCode.model_validate, rulebooks))
    stored = _RulebookFile(kind="clausecheck rulebook", format=1, codes=codes)
    return stored.model_dump_json(indent=indent, exclude_defaults=True).encode() + b"\n"


def load_rulebooks(content: bytes) -> list[Rulebook]:
    """For what `dump_rulebooks` gave; a user's file goes through `read_rulebooks`."""
    return [code.rulebook() for code in _RulebookFile.model_validate_json(content).codes]


def read_rulebooks(path: Path) -> list[Rulebook]:
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"is not a rulebook, nor valid JSON: {error}") from None
    if not isinstance(content, dict) or content.get("kind") != "clausecheck rulebook":
        raise InputError(path, "is not a rulebook; `clausecheck extract` writes those")
    return [code.rulebook() for code in validated(_RulebookFile, content, path, FORMAT).codes]
