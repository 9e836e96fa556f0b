"""The section tree, as the questions that scope asks of it."""

from collections import defaultdict
from functools import cache
from itertools import pairwise

from clausecheck.extractors.document.provisions import Document


class Sections:
    def __init__(self, document: Document) -> None:
        self._tree = document.sections

        self.lineage = cache(self._lineage)
        families = defaultdict(list)
        for number in self._tree:
            families[self.parent(number)].append(number)
        self._next = {a: b for family in families.values() for a, b in pairwise(family)}

    def __contains__(self, number: str) -> bool:
        return number in self._tree

    def parent(self, number: str) -> str | None:
        return next(iter(self._tree.predecessors(number)), None) if number in self else None

    def _lineage(self, number: str) -> tuple[str, ...]:
        """The section and those that hold it, from the innermost."""
        found = [number]
        while (parent := self.parent(found[-1])) is not None and parent not in found:
            found.append(parent)
        return tuple(found)

    def next_beside(self, number: str) -> str | None:
        """The section that follows under the same parent."""
        return self._next.get(number)
