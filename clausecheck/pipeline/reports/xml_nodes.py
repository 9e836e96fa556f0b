"""Build XML from users' text."""

import re

from lxml import etree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def add(
    parent: etree._Element, tag: str, text: object = None, /, **attributes: object
) -> etree._Element:
    """A new child. A bare `tag` takes the document's default namespace."""
    if not tag.startswith("{") and (namespace := parent.nsmap.get(None)):
        tag = f"{{{namespace}}}{tag}"
    child = etree.SubElement(parent, tag, {k: _legal(v) for k, v in attributes.items()})
    child.text = None if text is None else _legal(text)
    return child


def serialised(root: etree._Element) -> bytes:
    content: bytes = etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return content


def _legal(value: object) -> str:
    """A name in a model may hold control characters, which XML cannot spell."""
    return _NOT_XML.sub("\ufffd", str(value))
