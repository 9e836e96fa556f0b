"""Work out the numbers that Word prints before paragraphs but does not store."""

import re

from clausecheck.extractors.document.numbering import roman
from clausecheck.extractors.document.word.formatting import (
    Element,
    Styles,
    W,
    child,
    value,
    whole_number,
)


class Numbering:
    """Paragraphs must be given in order, since each counts on from the last."""

    def __init__(self, definitions: Element | None, styles: Styles) -> None:
        found = [] if definitions is None else list(definitions)
        self._styles = styles
        self._lists = {e.get(W + "numId"): e for e in found if e.tag == W + "num"}
        self._schemes = {e.get(W + "abstractNumId"): e for e in found if e.tag == W + "abstractNum"}
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Element) -> tuple[str, str | None]:
        """The paragraph's number or bullet, and the indent that its level gives it."""
        name = self._styles.lookup("pPr/numPr/numId", paragraph)
        scheme = self._scheme(name)
        if scheme is None:
            return "", None
        levels = {whole_number(e.get(W + "ilvl"), 0): e for e in scheme.findall(W + "lvl")}
        restarts = {}
        for override in self._lists[name].findall(W + "lvlOverride"):
            depth = whole_number(override.get(W + "ilvl"), 0)
            restarts[depth] = value(override, "startOverride")
            if (own := child(override, "lvl")) is not None:
                levels[depth] = own
        depth = self._depth(paragraph, levels)
        counts = self._counts.setdefault(scheme, {})
        starts = {n: whole_number(value(level, "start"), 1) for n, level in levels.items()}
        counts[depth] = counts[depth] + 1 if depth in counts else starts.get(depth, 1)
        if (name, depth) not in self._begun:
            self._begun.add((name, depth))
            counts[depth] = whole_number(restarts.get(depth), counts[depth])
        for deeper in [
            n for n in counts if n > depth and value(levels.get(n), "lvlRestart") != "0"
        ]:
            del counts[deeper]
        level = levels.get(depth)

        def printed(placeholder: re.Match[str]) -> str:
            n = int(placeholder[1]) - 1
            style = None if child(level, "isLgl") is not None else value(levels.get(n), "numFmt")
            return _formatted(counts.setdefault(n, starts.get(n, 1)), style or "decimal")

        is_bullet = value(level, "numFmt") == "bullet"
        text = "•" if is_bullet else re.sub(r"%([1-9])", printed, value(level, "lvlText") or "")
        return text, value(level, "pPr/ind", "left")

    def _scheme(self, name: str | None) -> Element | None:
        scheme = self._schemes.get(value(self._lists.get(name), "abstractNumId") or "")
        if shared := value(scheme, "numStyleLink"):
            linked = (s for s in self._schemes.values() if value(s, "styleLink") == shared)
            return next(linked, scheme)
        return scheme

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        style = value(paragraph, "pPr/pStyle")
        linked = (n for n, level in levels.items() if style and value(level, "pStyle") == style)
        return whole_number(self._styles.lookup("pPr/numPr/ilvl", paragraph), next(linked, 0))


def _formatted(count: int, style: str) -> str:
    if style.endswith("Letter"):
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman"):
        text = roman(count)
    else:
        text = "" if style == "none" else f"{count:02}" if style == "decimalZero" else str(count)
    return text.upper() if style.startswith("upper") else text
