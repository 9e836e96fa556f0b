"""Follow nested lists by their labels."""

from dataclasses import dataclass

from clausecheck.extractors.document.numbering import Label
from clausecheck.extractors.document.provisions import Standing

# Indents, in ems, that differ by less than this are the same.
INDENT_TOLERANCE = 0.6
DEEPEST = 12  # lists nested further are read as being at this depth
UNLABELLED = Label("", (("", 0),), 0)


@dataclass(slots=True)
class Level:
    """An open list, at its latest item."""

    style: str
    ordinal: int
    lead_in: int | None
    standing: Standing
    indent: float | None = None
    label: str = ""
    title: str = ""
    opens_aside: bool = False


class OpenLists:
    """The lists that a next item could belong to, from the outermost."""

    def __init__(self) -> None:
        self.levels: list[Level] = []
        self._depth = 0
        self._lead_in: int | None = None
        self._standing = Standing.TEXT
        self._announced = False
        self._opens_aside = False

    @property
    def enclosing(self) -> list[Level]:
        """The items that hold the latest paragraph, back to any label such as "Exceptions:"."""
        levels = [] if self._opens_aside else self.levels[: self._depth]
        return levels[max((n for n, level in enumerate(levels) if level.opens_aside), default=0) :]

    def open_aside(self, indent: float | None, standing: Standing) -> int:
        """Take a label such as "Exceptions:", and count the lists that it is indented beneath."""
        self.interrupt(indent, is_aside=True)
        self.expect(None, standing, announced=True)
        self._opens_aside = True
        return sum(
            _is_deeper(indent, level.indent)
            for level in self.levels
            if level.standing is Standing.TEXT
        )

    @property
    def is_unlabelled(self) -> bool:
        """Whether the latest paragraph was an item without a label."""
        return 0 < self._depth == len(self.levels) and not self.levels[-1].style

    def expect(self, lead_in: int | None, standing: Standing, announced: bool) -> None:
        """Say what a list that began now would hang from, and whether a colon announces one."""
        self._lead_in, self._standing, self._announced = lead_in, standing, announced

    def interrupt(self, indent: float | None, is_aside: bool) -> Level | None:
        """Take an unlabelled paragraph, and give the item that it is indented under.

        The lists stay open, since their next item may yet come.
        """
        self._opens_aside = self._opens_aside and is_aside
        inside = [level for level in self.levels if _is_deeper(indent, level.indent)]
        self._depth = len(self.levels) if is_aside else len(inside)
        if not inside and not is_aside and self.levels and _is_subsection(self.levels[0]):
            self._depth = 1
        return inside[-1] if inside else None

    def close(self, indent: float | None, is_main_clause: bool) -> Level:
        """End the list whose lead-in goes on in a paragraph at this indent.

        Where indents say nothing, a main clause ends the outermost list, and others the innermost.
        """
        led = [n for n, level in enumerate(self.levels) if level.lead_in is not None]
        under = [n for n in led if not _is_deeper(indent, self.levels[n].indent)]
        is_shown = indent is not None and len({level.indent for level in self.levels}) > 1
        depth = under[0] if under and (is_shown or is_main_clause) else len(self.levels) - 1
        level = self.levels[depth]
        del self.levels[depth:]
        self._depth = depth
        return level

    def add(self, label: Label, indent: float | None, following: Label | None) -> Level:
        """Take an item. `following` is the next label in the document."""
        readings = _likely(label, following)
        depth = self._continued(readings, indent)
        if depth is None:
            style, ordinal = min(readings, key=lambda reading: reading[1])
            del self.levels[min(self._depth, DEEPEST - 1) :]
            self.levels.append(Level(style, ordinal, self._lead_in, self._standing))
            self.levels[-1].opens_aside = self._opens_aside
        else:
            del self.levels[depth + 1 :]
        level = self.levels[-1]
        level.ordinal = dict(readings).get(level.style, level.ordinal)
        level.indent, level.label, level.title = indent, label.text, ""
        self._depth, self._opens_aside = len(self.levels), False
        return level

    def _continued(self, readings: list[tuple[str, int]], indent: float | None) -> int | None:
        ordinals = dict(readings)
        alike = [n for n, level in enumerate(self.levels) if level.style in ordinals][::-1]
        if 0 in ordinals.values():
            return self._continued_bullets(alike, indent)
        next_in_turn = [
            n for n in alike if ordinals[self.levels[n].style] == self.levels[n].ordinal + 1
        ]
        if next_in_turn:
            level_with = [n for n in next_in_turn if not _is_deeper(self.levels[n].indent, indent)]
            return (level_with or next_in_turn)[0]
        if 1 in ordinals.values():
            restarts = self._depth == len(self.levels) and not self._announced
            return next(
                (n for n in alike if restarts and ordinals[self.levels[n].style] == 1), None
            )
        return next(iter(alike), None)

    def _continued_bullets(self, alike: list[int], indent: float | None) -> int | None:
        for depth in alike:
            level = self.levels[depth]
            if _is_deeper(indent, level.indent) or (depth >= self._depth and self._announced):
                return None
            if not _is_deeper(level.indent, indent) or depth == alike[-1]:
                return depth
        return None


def _likely(label: Label, following: Label | None) -> list[tuple[str, int]]:
    """The next label tells "(i)" before "(ii)" from "(i)" before "(j)"."""
    after = following.readings if following else ()
    confirmed = [(style, n) for style, n in label.readings if (style, n + 1) in after]
    return confirmed or list(label.readings)


def _is_subsection(level: Level) -> bool:
    return level.lead_in is None and level.standing is Standing.TEXT


def _is_deeper(indent: float | None, than: float | None) -> bool:
    return indent is not None and than is not None and indent > than + INDENT_TOLERANCE
