"""Look up a Word paragraph's or run's properties, through its styles."""

from collections.abc import Iterator
from functools import cache

from docx.oxml.ns import nsmap
from lxml.etree import _Element as Element

W = f"{{{nsmap['w']}}}"


def child(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find(_qualified(path))


def value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    found = child(element, path)
    return None if found is None else found.get(W + attribute, "" if attribute == "val" else None)


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


@cache
def _qualified(path: str) -> str:
    return "/".join(W + tag for tag in path.split("/"))


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}

    def of(self, element: Element) -> Iterator[Element]:
        """The paragraph or run, and then its styles from the nearest."""
        yield element
        name = value(element, "pPr/pStyle") or value(element, "rPr/rStyle")
        seen = set()
        while name in self._by_id and name not in seen:
            seen.add(name)
            yield self._by_id[name]
            name = value(self._by_id[name], "basedOn")

    def lookup(self, path: str, *elements: Element, attribute: str = "val") -> str | None:
        found = (value(own, path, attribute) for element in elements for own in self.of(element))
        return next((text for text in found if text is not None), None)

    def is_on(self, switch: str, *elements: Element) -> bool:
        return self.lookup(f"rPr/{switch}", *elements) not in (None, "0", "false", "off")
