"""Bring the files of earlier formats up to date, once, as they are read."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from clausecheck.reasoning.concepts.vocabulary import lookup_key
from clausecheck.reasoning.language.clauses import Clause, Count, Every, Term, walk
from clausecheck.reasoning.language.dimensions import dimension_of
from clausecheck.reasoning.language.parsing import NotationError, parse_clause
from clausecheck.reasoning.measures import MEASURES

_SCALED = re.compile(
    r'"(?:[^"\\]|\\.)*"'
    r"|(?P<limit>(?P<measure>\w+\.\w+) *(?:[<>]=?|[=≥≤]) *)"
    r"(?:(?P<factor>-?[\d.]+(?:e[-+]?\d+)?) *[*×] *)?(?P<base>[a-z]+\.\w+)"
)


def migrated_rulebook(content: dict[str, Any]) -> dict[str, Any]:
    if content.get("format") != 1:
        return content
    for code in _tables(content, "codes"):
        _give_factors_units(_tables(code, "rules"))
        clauses = (_parsed(str(rule.get("clause"))) for rule in _tables(code, "rules"))
        code["asked"] = sorted({term for clause in clauses if clause for term in _asked(clause)})
    return content | {"format": 2}


def migrated_project(content: dict[str, Any]) -> dict[str, Any]:
    """A project file that states no format has the first."""
    if content.get("format", 1) != 1:
        return content
    _give_factors_units(_tables(content, "corrections"))
    return content | {"format": 2}


def _tables(content: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """Whatever else stands there is left for validation to name."""
    listed = content.get(key)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _give_factors_units(holders: list[dict[str, Any]]) -> None:
    """In format 1, the factor of "4 * space.occupant_load" had the measures' units unspoken."""
    for holder in holders:
        clause = holder.get("clause")
        if isinstance(clause, str):
            migrated = _SCALED.sub(_with_units, clause)
            # A file that states no format may be in today's notation, and must stay as it is.
            if migrated != clause and not _parsed(clause):
                holder["clause"] = migrated


def _parsed(clause: str) -> Clause | None:
    try:
        return parse_clause(clause)
    except NotationError:
        return None


def _asked(clause: Clause) -> Iterator[tuple[str, str]]:
    """Format 1 made a term of any stray words, which a model could settle only by accident."""
    kinds = {clause.kind, *(n.kind for n in walk(clause) if isinstance(n, Count | Every))}
    for phrase in (node.phrase for node in walk(clause) if isinstance(node, Term)):
        yield from ((kind, phrase) for kind in kinds if not _was_modelled(phrase, kind))


def _was_modelled(phrase: str, kind: str) -> bool:
    terms, words = _format_1_terms(), " ".join(lookup_key(phrase))
    openers, sprinklers = _wordings(terms["openers"]), _wordings(terms["sprinklers"])
    allowed = {*openers, *sprinklers, *_wordings(terms["beside_sprinklers"])}
    if set(words.split()) & set(sprinklers) and set(words.split()) <= allowed:
        return True
    listed = (text for kinds, text in terms["phrases"].items() if kind in kinds.split(", "))
    lead = f"(?:(?:{'|'.join(openers)}) )*"
    known = "|".join(re.sub(f"^{lead}", "", each) for text in listed for each in _wordings(text))
    noun = "|".join(_wordings(terms["nouns"].get(kind, kind)))
    link = "|".join(_wordings(terms["links"])) if kind in ("door", "window") else "(?!)"
    pattern = f"{lead}(?:(?:{noun}) {lead})?(?:(?:{link}) {lead})?(?:{known})(?: (?:{noun}))?"
    return bool(re.fullmatch(pattern, words))


@cache
def _format_1_terms() -> dict[str, Any]:
    path = files(__package__).joinpath("data/format-1-terms.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def _wordings(text: str) -> list[str]:
    return [" ".join(words) for each in text.split(",") if (words := lookup_key(each))]


def _with_units(match: re.Match[str]) -> str:
    if match["measure"] not in MEASURES or match["base"] not in MEASURES:
        return match[0]
    unit, per = MEASURES[match["measure"]].unit, MEASURES[match["base"]].unit
    if dimension_of(unit) == dimension_of(per):
        return match[0]
    divisor = f" / 1 {per}" if dimension_of(per) else ""
    return f"{match['limit']}{match['factor'] or 1} {unit}{divisor} * {match['base']}"
