"""Find the elements that a project file names."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from clausecheck.pipeline.measure import select_guids
from clausecheck.pipeline.project.file import ProjectError, Selection
from clausecheck.reasoning.elements import Building, Element
from clausecheck.reasoning.evaluation.shown import HOSTS


class Selector:
    def __init__(self, building: Building, models: Sequence[Path]) -> None:
        self._elements = building.elements
        self._models = models

    def select(self, selection: Selection) -> set[str]:
        """A pattern that finds nothing is an error: it is stale or misspelt."""
        guids: set[str] = set()
        for field, patterns in selection:
            for pattern in patterns:
                found = set(self._find(field, pattern))
                if not found:
                    raise ProjectError(f'{field} = "{pattern}" matches nothing in the model')
                guids |= found
        return guids

    def with_parts(self, selection: Selection) -> set[str]:
        """What is said of a stair or a ramp is said of its handrails, guards and landings."""
        guids = self.select(selection)
        return guids | {
            element.guid
            for element in self._elements.values()
            for kind in (*element.kinds, *element.possible_kinds)
            for host in HOSTS.get(kind, ())
            if guids.intersection(element.related.get(host, ()))
        }

    def _find(self, field: str, pattern: str) -> Iterator[str]:
        if field == "selector":
            return self._by_selector(pattern)
        if field == "guids":
            return (e.guid for e in self._elements.values() if pattern in _labels(e, "guid"))
        matches = _matcher(pattern)
        if field in ("rooms", "storeys"):
            return self._within("space" if field == "rooms" else "storey", matches)
        attribute = {"marks": "mark", "types": "type_name", "names": "name"}[field]
        return (e.guid for e in self._elements.values() if any(map(matches, _labels(e, attribute))))

    def _by_selector(self, selector: str) -> Iterator[str]:
        try:
            return iter(self._elements.keys() & select_guids(self._models, selector))
        except ValueError as error:
            raise ProjectError(f'selector = "{selector}": {error}') from None

    def _within(self, kind: str, matches: Callable[[str], object]) -> Iterator[str]:
        """The rooms or storeys of that name or number, and all that is in or opens into them."""
        places = {
            element.guid
            for element in self._elements.values()
            if kind in element.kinds and (matches(element.name) or matches(element.mark))
        }
        yield from places
        for element in self._elements.values():
            if places.intersection(_places_of(element, kind)):
                yield element.guid


def _labels(element: Element, attribute: str) -> list[str]:
    """Its own, and its whole's: a stair's name finds its flights."""
    owners = filter(None, (element, element.whole))
    return [getattr(each, attribute) for each in owners] + [element.tag] * (attribute == "mark")


def _places_of(element: Element, kind: str) -> Sequence[str | None]:
    if kind == "storey":
        return (element.storey,)
    return () if "space" in element.kinds else element.related.get("space", ())


def _matcher(pattern: str) -> Callable[[str], object]:
    # Not fnmatch: type names hold square brackets and question marks.
    expression = ".*".join(map(re.escape, pattern.split("*")))
    return re.compile(expression, re.IGNORECASE | re.DOTALL).fullmatch
