"""The section tree, as the questions that scope asks of it."""

from functools import cache

from clausecheck.extractors.document.provisions import Document


class Sections:
    def __init__(self, document: Document) -> None:
        self._tree = document.sections
        self._order = {number: place for place, number in enumerate(self._tree)}
        self.lineage = cache(self._lineage)

    def __contains__(self, number: str) -> bool:
        return number in self._order

    def parent(self, number: str) -> str | None:
        return next(iter(self._tree.predecessors(number)), None) if number in self else None

    def _lineage(self, number: str) -> tuple[str, ...]:
        """The section and those that hold it, from the innermost."""
        found = [number]
        while (parent := self.parent(found[-1])) is not None and parent not in found:
            found.append(parent)
        return tuple(found)

    def follows_beside(self, number: str, other: str) -> bool:
        """Whether `number` comes after `other`, under the same parent."""
        if number not in self or other not in self or self._order[number] <= self._order[other]:
            return False
        parent = self.parent(other)
        return self.parent(number) is None if parent is None else parent in self.lineage(number)
