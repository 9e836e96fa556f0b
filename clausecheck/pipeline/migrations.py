"""Bring the files of earlier formats up to date, once, as they are read."""

import re
from typing import Any

from clausecheck.reasoning.language.dimensions import dimension_of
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
        if isinstance(holder.get("clause"), str):
            holder["clause"] = _SCALED.sub(_with_units, holder["clause"])


def _with_units(match: re.Match[str]) -> str:
    if match["measure"] not in MEASURES or match["base"] not in MEASURES:
        return match[0]
    unit, per = MEASURES[match["measure"]].unit, MEASURES[match["base"]].unit
    if dimension_of(unit) == dimension_of(per):
        return match[0]
    divisor = f" / 1 {per}" if dimension_of(per) else ""
    return f"{match['limit']}{match['factor'] or 1} {unit}{divisor} * {match['base']}"
