"""Read labels of real sentences, which are stored as offsets into documents we may not copy.

A file holds one JSON object a line. `text`, `lead_in`, `previous` and each of `headings` are
lists of [start, end] in `source_text` of `document`, a path inside the data folder. `lengths`
cuts the text, less its white space, into words. A `cell` has one span for each of its parts.
"""

import hashlib
import html
import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import pypdfium2

from clausecheck.errors import InputError
from clausecheck.extractors.language.markup import CELL_SEPARATOR, LabelledLimit, LabelledSentence
from clausecheck.extractors.language.tokens import words_of

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_MARKDOWN_BLOCK = re.compile(r"\{%\s*\w+|%\}|</?(?:t[dhr]|p|li|br|caption)\b[^<>]*>|(?m:^#+ )")
_MARKDOWN_INLINE = re.compile(r"</?[a-z][^<>]*>|[*\\]")
_HANDBOOK_MARK = re.compile(r"#(?:DEFINED|TERM|(?:End)?SU[PB]|Li\d+_\d+|Table_\d+)#|#EndTable_\d+")
_BROKEN_HYPHEN = re.compile("[\x02\ufffe]")
_SPACE = re.compile(r"[\s\x00-\x1f]+")


@cache
def source_text(path: Path) -> str:
    """The plain text of a .pdf, .md or handbook .json. Changing it breaks stored offsets."""
    if not path.is_file():
        raise InputError(path, "no such file")
    if path.suffix == ".pdf":
        return " ".join(page_texts(path))
    content = path.read_text(encoding="utf-8")
    if path.suffix == ".json":
        return handbook_text(json.loads(content))
    return markdown_text(content)


def page_texts(path: Path) -> list[str]:
    with pypdfium2.PdfDocument(path) as pdf:
        pages = [page.get_textpage().get_text_range() for page in pdf]
    return [_fold(_BROKEN_HYPHEN.sub("-", page)) for page in pages]


def markdown_text(markdown: str) -> str:
    spaced = _MARKDOWN_BLOCK.sub(" ", _LINK.sub(r"\1", markdown))
    return _fold(html.unescape(_MARKDOWN_INLINE.sub("", spaced)))


def handbook_text(node: object) -> str:
    """The text of a Scottish handbook's JSON, or of any branch of it."""
    marked = " ".join(_strings(node)).replace("#TERM##DEFINED#", " ")
    return _fold(_HANDBOOK_MARK.sub("", marked))


def read_offset_labels(path: Path, data: Path) -> list[LabelledSentence]:
    """Rebuild the sentences from the documents in the data folder."""
    sentences = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        record = json.loads(line)
        sentence = rebuild(record, source_text(data / record["document"]))
        if fingerprint(sentence) != record["hash"]:
            cause = f"line {number}: {record['document']} does not hold the text that was labelled"
            raise InputError(path, cause)
        sentences.append(sentence)
    return sentences


def rebuild(record: dict[str, Any], text: str) -> LabelledSentence:
    def quote(spans: list[list[int]], joiner: str = " ") -> str:
        return joiner.join(text[start:end] for start, end in spans)

    letters = quote(record["text"], CELL_SEPARATOR if record["cell"] else "").replace(" ", "")
    cuts = pairwise(accumulate(record["lengths"], initial=0))
    return LabelledSentence(
        source=Path(record["document"]).stem,
        words=tuple(letters[start:end] for start, end in cuts),
        pos=tuple(record["pos"].split()),
        elements=tuple(record["elements"].split()),
        headings=tuple(quote(heading) for heading in record["headings"]),
        lead_in=quote(record["lead_in"]),
        previous=" ".join(words_of(quote(record["previous"]))),
        limits=tuple(_limit(*fields) for fields in record["limits"]),
    )


def fingerprint(sentence: LabelledSentence) -> str:
    texts = (*sentence.words, *sentence.headings, sentence.lead_in, sentence.previous)
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]


def _limit(
    anchor: int,
    role: str,
    comparator: str | None,
    measure: str | None,
    *stretches: list[list[int]],
) -> LabelledLimit:
    qualifiers, exemptions = (tuple((start, end) for start, end in spans) for spans in stretches)
    return LabelledLimit(anchor, role, comparator, measure, qualifiers, exemptions)


def _strings(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        yield from _strings([[key, value] for key, value in node.items() if key != "url"])
    elif isinstance(node, list):
        for child in node:
            yield from _strings(child)
    elif isinstance(node, str):
        yield node


def _fold(text: str) -> str:
    return _SPACE.sub(" ", text).strip()
