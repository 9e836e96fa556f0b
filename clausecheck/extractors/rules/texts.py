"""Keep all of a code's words in its rulebook."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from clausecheck.extractors.rules.code import Excerpt, ReadTable
from clausecheck.reasoning.rules import CodeText, Source


def code_texts(parts: Iterable[Excerpt | ReadTable]) -> tuple[CodeText, ...]:
    texts: list[CodeText] = []
    positions: dict[Excerpt | None, int] = {}
    for part in parts:
        if isinstance(part, ReadTable):
            texts += _table_texts(part, len(texts))
        elif provision := part.provision:
            positions[part] = len(texts)
            text = _text(part.source, provision.standing.value, part.frame.act.value)
            lead_in = positions.get(part.lead_in)
            texts.append(replace(text, path=provision.path, lead_in=lead_in, term=provision.term))
    return tuple(texts)


def _table_texts(table: ReadTable, position: int) -> Iterator[CodeText]:
    yield _text(table.source, "caption", "none")
    for excerpt in table.cells:
        if cell := excerpt.cell:
            text = _text(excerpt.source, "cell", excerpt.frame.act.value)
            yield replace(text, path=cell.marks, lead_in=position, value=cell.text)
    for mark, note in table.notes:
        text = _text(note.source, "note", note.frame.act.value)
        yield replace(text, path=(mark,) if mark else (), lead_in=position)


def _text(source: Source, form: str, act: str) -> CodeText:
    return CodeText(source.section, source.text, form, act, source.headings, page=source.page)
