"""An edition as a row of wordings, each with the limits and rules that were read from it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from clausecheck.extractors.rules.passages import CELL_BREAK
from clausecheck.extractors.rules.quantities.amounts import BARE
from clausecheck.extractors.rules.quantities.units import heading_unit
from clausecheck.pipeline.diff.editorial import editorial_positions, is_binding, without_stamps
from clausecheck.pipeline.diff.tokens import Token, content_word, figure, tokens_of
from clausecheck.reasoning.language.clauses import Not, Term, walk
from clausecheck.reasoning.rules import CodeText, Rule, Rulebook, StatedLimit

_JOINING = re.compile(r"[,;] (and|or)$")
_RUNS_ON = re.compile(r"\(\w{1,3}\)(?:[,.;(]| [a-z]|$)|[a-z]")
_EXEMPTING = re.compile(
    r"\b(?:need not|not (?:be )?required|not apply|not applicable|(?:is|are|be) exempt)"
)
_DEFINING = re.compile(
    r"(?:[“\"]([^“”\"]+)[”\"]|([\w -]+?)),? (?:shall mean|means(?! of)|refers to)\b"
)
_tokens = lru_cache(maxsize=10_000)(tokens_of)  # headings come again and again


@dataclass(eq=False)
class Wording:
    """One sentence, list item or cell. `text` is as `printed`, less amendment stamps.

    `rules` were read from it, and it narrows or relieves those that it `shapes`.
    """

    position: int
    printed: CodeText
    text: str
    tokens: list[Token]
    lead_in: "Wording | None" = None
    limits: Sequence[StatedLimit] = ()
    rules: Sequence[Rule] = ()
    shapes: Sequence[Rule] = ()
    in_ledger: bool = False
    items: list["Wording"] = field(default_factory=list)
    stamps: list[str] = field(default_factory=list)
    """The editorial matter that follows it."""

    @property
    def section(self) -> str:
        return self.printed.section

    @property
    def title(self) -> str:
        return "".join(self.printed.headings[-1:])

    @property
    def label(self) -> str:
        """Its place in its section, such as "(2)(a)"."""
        return "" if self.in_table else "".join(self.printed.path)

    @cached_property
    def provision(self) -> tuple[str, str, str]:
        """Its section, or with none its title, and its outermost list label or its term."""
        root = list(self.chain)[-1]
        own_label = root.printed.form in ("text", "definition") and not root.in_table
        label = root.printed.term or "".join(root.printed.path[:1] if own_label else ())
        return self.section, "" if self.section else self.title, label

    @property
    def is_cell(self) -> bool:
        return self.printed.form == "cell"

    @property
    def in_table(self) -> bool:
        return any(each.printed.form in ("cell", "caption") for each in self.chain)

    @property
    def value_start(self) -> int:
        """Where a cell's own text starts, after its headings."""
        return len(self.text) - len(without_stamps(self.printed.value)) if self.is_cell else 0

    @property
    def chain(self) -> Iterator["Wording"]:
        """Itself, and then its lead-ins from the innermost."""
        wording: Wording | None = self
        while wording:
            yield wording
            wording = wording.lead_in

    @cached_property
    def key(self) -> str:
        """The same whatever the wrapping, punctuation, capitals and units."""
        return "".join(t.key if t.sort == "word" else f"<{t.key}>" for t in self.tokens)

    @cached_property
    def outline(self) -> str:
        """The key without the figures and numbers that an amendment changes."""
        return "".join(
            t.key if t.sort in ("word", "class") or t.stop <= self.value_start else f"<{t.sort}>"
            for t in self.tokens
        )

    @cached_property
    def content(self) -> dict[str, str]:
        """The words that carry meaning, by their concept or stem."""
        return {atom: token.key for token in self.tokens if (atom := content_of(token))}

    @property
    def junction(self) -> str:
        """Whether its list is joined by "and" or by "or"."""
        found = (_JOINING.search(item.text) for item in reversed(self.items))
        return next((match[1] for match in found if match), "")

    @property
    def says_nothing(self) -> bool:
        """A mere label, such as "Table 4" or "Part of 4.1", or its title said again."""
        telling = any(t.is_measured or t.sort == "standard" for t in self.tokens)
        asks = self.in_ledger and self.printed.form != "caption"
        if asks or self.is_cell or telling or is_binding(self.text) or self.lead_in:
            return False
        return self.content.keys() <= content_in((self.title, self.printed.term)).keys()

    @property
    def points_to_itself(self) -> bool:
        """Such as "Ramps shall comply with 405", at the head of 405."""
        cited = [token.key for token in self.tokens if token.sort == "reference"]
        own = cited and all(f"{self.section}.".startswith(f"{number}.") for number in cited)
        named = self.content.keys() - content_in(self.printed.headings).keys()
        plain = not self.exempts and not any(token.quantity for token in self.tokens)
        return bool(own) and plain and len(named) <= 1

    @property
    def exempts(self) -> bool:
        return any(
            each.printed.form == "exception"
            or each.printed.act == "exempt"
            or _EXEMPTING.search(each.text)
            for each in self.chain
        )

    @property
    def term(self) -> str:
        """What it defines, if anything."""
        for each in self.chain:
            if each.printed.term:
                return each.printed.term
            if match := _DEFINING.search(each.text):
                return (match[1] or match[2]).strip()
        return ""

    @property
    def phrases(self) -> tuple[str, ...]:
        """The conditions and exceptions of its clauses."""
        stated = (phrase for limit in self.limits for phrase in limit.qualifiers)
        trees = (tree for r in self.rules for tree in (r.clause.condition, r.clause.exception))
        terms = (node.phrase for tree in trees for node in walk(tree) if isinstance(node, Term))
        return tuple(dict.fromkeys((*stated, *terms)))

    @property
    def excepted(self) -> set[str]:
        """Those of its phrases that name what it does not apply to."""
        rules = self.rules or self.shapes
        denied = [n.part for r in rules for n in walk(r.clause.condition) if isinstance(n, Not)]
        trees = (*denied, *(rule.clause.exception for rule in rules))
        return {node.phrase for tree in trees for node in walk(tree) if isinstance(node, Term)}

    def quote(self, token: Token) -> str:
        return token.key if token.sort == "class" else self.text[token.start : token.stop]


def content_of(token: Token) -> str:
    if token.sort == "class":
        return f"#{token.key.split()[-1]}"
    return content_word(token.key) if token.sort == "word" else ""


def content_in(texts: Iterable[str]) -> dict[str, str]:
    return {atom: t.key for text in texts for t in _tokens(text) if (atom := content_of(t))}


def wordings_of(book: Rulebook, whole: bool = True) -> list[Wording]:
    """Without editorial matter. Unless `whole`, or where it has no texts, only its requirements."""
    texts = book.texts if whole and book.texts else _requirements(book)
    limits, rules, shapes = defaultdict(list), defaultdict(list), defaultdict(list)
    for limit in book.limits:
        limits[limit.source.section, limit.source.text].append(limit)
    for rule in book.rules:
        for cell in rule.source.text.splitlines():  # a table's rule quotes a cell a line
            rules[rule.source.section, cell].append(rule)
        for link in rule.scope:
            shapes[link.section, link.text].append(rule)
    ledger = {(entry.source.section, entry.source.text) for entry in book.ledger}
    editorial = editorial_positions(texts, {text for _, text in (*limits, *rules)})
    sections = {*book.sections, *(text.section for text in texts)}
    found: dict[int | None, Wording] = {}
    wordings: list[Wording] = []
    for place, printed in enumerate(texts):
        if place in editorial:
            if wordings:
                wordings[-1].stamps.append(printed.text)
            continue
        text, key = without_stamps(printed.text), (printed.section, printed.text)
        lead_in, before = found.get(printed.lead_in), found.get(place - 1)
        if before and _is_cut_off(printed, before.printed):
            before.text += text if text.startswith("(") else f" {text}"
            before.tokens = tokens_of(_JOINING.sub("", before.text), sections)
            before.limits = [*before.limits, *limits[key]]
            before.rules = [*before.rules, *rules[key]]
            before.in_ledger |= key in ledger
            found[place] = before
            continue
        wording = Wording(len(wordings), printed, text, [], lead_in, limits[key], rules[key])
        wording.shapes, wording.in_ledger = shapes[key], key in ledger
        if wording.is_cell:
            wording.tokens = list(_cell_tokens(wording))
        else:
            wording.tokens = tokens_of(_JOINING.sub("", text), sections)
        if lead_in:
            lead_in.items.append(wording)
        found[place] = wording
        wordings.append(wording)
    return wordings


def _is_cut_off(text: CodeText, before: CodeText) -> bool:
    """The rest of a sentence, which the reader took for a new one after a full stop."""
    same_place = (text.section, text.path, text.form) == (before.section, before.path, before.form)
    runs_on = _RUNS_ON.match(text.text) and text.lead_in == before.lead_in
    return same_place and bool(runs_on) and text.form != "cell" and before.text.endswith(".")


def _cell_tokens(cell: Wording) -> Iterator[Token]:
    """A bare number takes the unit of its heading, where the unit is then no word."""
    own = cell.text[: cell.value_start].rpartition(CELL_BREAK)[2]
    headings = (*reversed(re.split(" > |: ", own)), cell.lead_in.text if cell.lead_in else "")
    unit = next(filter(None, map(heading_unit, headings)), None)
    for token in tokens_of(cell.text):
        in_value = token.start >= cell.value_start
        if unit and in_value and token.quantity and token.quantity.unit == BARE:
            yield figure(replace(token.quantity, unit=unit), token.start, token.stop, token.end)
        elif in_value or not unit or heading_unit(f"({cell.quote(token)})") != unit:
            yield token


def _requirements(book: Rulebook) -> list[CodeText]:
    """In the ledger's order, with each table's cells after it."""
    others = defaultdict(list)
    for source in (*(limit.source for limit in book.limits), *(r.source for r in book.rules)):
        others[source.section].append(source)
    texts = {}
    for entry in book.ledger:
        for source in (entry.source, *others.pop(entry.source.section, ())):
            for text in source.text.splitlines():
                value = text.rpartition(": ")[2] if CELL_BREAK in text else ""
                form = "cell" if value else "text"
                texts[source.section, text] = CodeText(
                    source.section,
                    text,
                    form,
                    headings=source.headings,
                    page=source.page,
                    value=value,
                )
    return list(texts.values())
