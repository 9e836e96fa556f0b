"""A project file cut into pieces, so that the page can change some and keep the rest as typed."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from clausecheck.pipeline.project.template import toml_value
from clausecheck.reasoning.concepts.senses import term_key

_MAY_END_A_VALUE = re.compile(r"[\]}]|\"{3}|'{3}")
_IN_A_LIST = re.compile(
    r"""(#[^\n]*|,|"{3}(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*')""", re.DOTALL
)


class Piece(NamedTuple):
    """The page adds after the pieces that open the `facts` and the `answers`.

    It drops a `fact` and its comma, turns an `answer` into a comment, and rewrites `assume`.
    """

    text: str
    role: Literal["", "assume", "facts", "fact", "answers", "answer"] = ""
    key: str = ""


class _Statement(NamedTuple):
    """A heading, a key with its value, or with no `path` a comment or blank line."""

    text: str
    path: tuple[str, ...] = ()
    value: object = None
    is_heading: bool = False


def pieces_of(text: str) -> list[Piece]:
    """The text is valid TOML. What the page needs and it lacks is added, empty."""
    statements = list(_statements(_with_headings(text)))
    paths = {statement.path for statement in statements}
    pieces: list[Piece] = []
    for each in statements:
        if each.path == ("building", "is"):
            pieces += _facts(each)
        elif each.path == ("building",) and ("building", "is") not in paths:
            pieces += [Piece(each.text), *_facts(_Statement("is = []\n", value=[]))]
        elif each.path == ("answers",):
            pieces.append(Piece(each.text, "answers"))
        elif each.path[:1] == ("answers",):
            pieces.append(Piece(each.text, "answer", term_key(each.path[1].strip())))
        else:
            pieces.append(Piece(each.text, "assume" if each.path == ("assume",) else ""))
    if ("assume",) not in paths:
        after = next((n + 1 for n, each in enumerate(statements) if each.path == ("format",)), 0)
        pieces.insert(after, Piece("", "assume"))
    return pieces


def _statements(text: str) -> Iterator[_Statement]:
    """A statement is the fewest lines that can be read alone."""
    table: tuple[str, ...] = ()
    lines = ""
    for line in text.removesuffix("\n").split("\n"):
        may_end = not lines or _MAY_END_A_VALUE.search(line)
        lines += f"{line}\n"
        if not may_end:
            continue
        try:
            content = tomllib.loads(lines)
        except tomllib.TOMLDecodeError:
            continue
        if lines.lstrip().startswith("["):
            table = tuple(_keys(content))
            yield _Statement(lines, table, is_heading=True)
        elif content:
            [(key, value)] = content.items()
            yield _Statement(lines, (*table, key), value)
        else:
            yield _Statement(lines)
        lines = ""


def _keys(content: Any) -> Iterator[str]:
    while content and isinstance(content, dict):
        [(key, content)] = content.items()
        yield key


def _with_headings(text: str) -> str:
    """Nothing can be added to `answers = {...}`, so such a line is restated under a heading."""
    kept, inline, headings = "", "", set()
    for each in _statements(text):
        if each.is_heading:
            headings.add(each.path)
        moves = not each.is_heading and each.path in (("building",), ("answers",), ("decisions",))
        kept += _commented(each.text) if moves else each.text
        inline += each.text * moves
    moved = tomllib.loads(inline)
    tables = [
        *((f"[{n}]", moved.get(n, {})) for n in ("building", "answers") if (n,) not in headings),
        *(("[[decisions]]", decision) for decision in moved.get("decisions", ())),
    ]
    for heading, table in tables:
        lines = (f"{toml_value(key)} = {toml_value(value)}\n" for key, value in table.items())
        kept += f"\n{heading}\n{''.join(lines)}"
    return kept


def _facts(statement: _Statement) -> Iterator[Piece]:
    text = statement.text
    if not isinstance(statement.value, list):
        yield Piece(_commented(text))
        text = f"is = {toml_value([statement.value])}\n"
    opening, _, rest = text.partition("[")
    yield Piece(f"{opening}[", "facts", "\n   " if rest.count("\n") > 1 else "")
    phrase = ""
    for token in filter(None, _IN_A_LIST.split(rest)):
        if token[0] in "\"'":
            phrase = tomllib.loads(f"phrase = {token}")["phrase"].strip()
        yield Piece(token, "fact", phrase) if token[0] in "\"'," else Piece(token)


def _commented(text: str) -> str:
    return re.sub(r"(?m)^(?=.)", "# ", text)
