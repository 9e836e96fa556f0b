"""The drafts of a table: a row is one alternative, under its headings and notes."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from math import isclose

from clausecheck.extractors.document.provisions import Cell, Footnote
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.terms import TermReader, either
from clausecheck.extractors.rules.context.caveats import may_concern
from clausecheck.extractors.rules.context.cells import TableText, opens_row_with_gradient
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.exceptions import relieve
from clausecheck.extractors.rules.context.reliefs import find_reliefs, overrides
from clausecheck.extractors.rules.context.replacements import follow_citations, follow_columns
from clausecheck.extractors.rules.drafting.demands import complete_cases, limit_drafts, rival_groups
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.drafting.options import join_options
from clausecheck.extractors.rules.lexicon import FORCE, JOINTS, PLAIN
from clausecheck.extractors.rules.meaning.bindings import bind_as_condition
from clausecheck.extractors.rules.meaning.support import quantity_for
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.units import without_unit
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Limit, Node, Term, all_of, any_of
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import ScopeLink

_ROUNDING = 0.05
"""How far a converted value may lie from the first."""
_CODE, _COMMA = r"(?:[A-Z]{1,3}|\d{1,2}[A-Za-z]?)(?:-\d)?", r",? (?:and|or) |, ?"
_NAME = r"(?:[A-Za-z]{4,20} ){0,2}"
_CODES = re.compile(rf"(?P<name>{_NAME})(?P<codes>{_CODE}(?:(?:{_COMMA}){_CODE}){{1,20}})")


def table_drafts(code: Code, text: TableText, sentences: dict[int, Sentence]) -> list[Draft]:
    by_cell: dict[Cell, list[Draft]] = {}
    labels = {label: sentences[key] for label, key in text.labels.items()}
    cells = {sentences[key]: cell for key, cell in text.cells.items()}
    follow_citations(code, text.table.number, cells)
    follow_columns(code, cells)
    for key, cell in text.cells.items():
        by_cell[cell] = join_options(sentences[key], limit_drafts(sentences[key], code.bind))
        for draft in by_cell[cell]:
            cases = [
                _label_condition(label, draft, labels)
                for label in (*cell.row_headings, *cell.column_headings)
            ]
            draft.own = all_of((*cases, draft.own))
            draft.row = cell.row
    _join_conversions(by_cell)
    drafts = [draft for found in by_cell.values() for draft in found]
    for rivals in rival_groups(drafts):
        complete_cases(rivals)
    _mark_alternatives(text, by_cell)
    return drafts + [
        draft
        for key, note in text.notes.items()
        for draft in _note_drafts(code, text, note, sentences[key], labels)
    ]


def _join_conversions(by_cell: dict[Cell, list[Draft]]) -> None:
    """A column that repeats the one before in other units adds no limit."""
    for (left, firsts), (right, seconds) in pairwise(list(by_cell.items())):
        if (
            left.row == right.row
            and len(firsts) == len(seconds) == 1
            and _is_conversion(*firsts, *seconds)
        ):
            firsts[0].bindings += seconds.pop().bindings


def _is_conversion(first: Draft, second: Draft) -> bool:
    one, other = first.requirement, second.requirement
    if not (isinstance(one, Limit) and isinstance(other, Limit)) or first.own != second.own:
        return False
    if not (isinstance(one.bound, Quantity) and isinstance(other.bound, Quantity)):
        return False
    return (
        overrides(one, other)
        and one.bound.unit != other.bound.unit
        and isclose(one.bound.value, other.bound.value, rel_tol=_ROUNDING)
    )


def _label_condition(label: str, draft: Draft, labels: dict[str, Sentence]) -> Node | None:
    if label not in labels:
        return _plain_label_condition(label, draft.subject_kind, draft.measure)
    sentence = labels[label]
    plain = Plainness(sentence.words, draft.subject_kind, draft.measure, also=PLAIN["table"])
    return TermReader(plain, bind_as_condition(sentence)).fragment()


@lru_cache(maxsize=4096)
def _plain_label_condition(label: str, kind: str, measure: str | None) -> Node | None:
    if codes := _CODES.fullmatch(label):
        return any_of(Term(f"{codes['name']}{code}") for code in re.split(_COMMA, codes["codes"]))
    words = Words.of(without_unit(label))
    return TermReader(Plainness(words, kind, measure, also=PLAIN["table"])).fragment()


def _mark_alternatives(text: TableText, by_cell: dict[Cell, list[Draft]]) -> None:
    """Rows that bound the same measures under different headings, or by gradient, are options."""
    options = {cell.row for cell in by_cell if opens_row_with_gradient(text.table, cell)}
    drafts = [d for found in by_cell.values() for d in found if d.own or d.row in options]
    measures = defaultdict(set)
    for draft in drafts:
        measures[draft.row, draft.kind].add(draft.measure or "")
    families: dict[str, str] = {}
    for found in measures.values():
        name = next((families[m] for m in sorted(found) if m in families), min(found))
        families.update({measure: families.get(measure, name) for measure in found})
    for draft in drafts:
        draft.alternatives = (
            f"{text.source.section}@{text.table.position} {families[draft.measure or '']}"
        )


def _note_drafts(
    code: Code, text: TableText, note: Footnote, sentence: Sentence, labels: dict[str, Sentence]
) -> list[Draft]:
    """A note's own limits hold for the rows that carry its mark."""
    drafts = join_options(sentence, limit_drafts(sentence, code.bind))
    rows = {cell.row: cell.row_headings for cell in text.cells.values()}
    marked = [rows[row] for row in note.rows if row in rows]
    for draft in drafts if 0 < len(marked) < len(rows) else ():
        cases = [all_of(_label_condition(label, draft, labels) for label in row) for row in marked]
        draft.own = all_of((either(cases), draft.own))
    return drafts


def apply_notes(code: Code, text: TableText, sentences: dict[int, Sentence]) -> None:
    """A note relaxes the cells that carry its mark; one that is not understood holds them open."""
    cells = {sentences[key]: cell for key, cell in text.cells.items()}
    drafts = [draft for draft in code.under(text.source.section) if draft.sentence in cells]
    for key, note in text.notes.items():
        sentence = sentences[key]
        marked = [d for d in drafts if not note.mark or note.mark in cells[d.sentence].marks]
        found = list(find_reliefs(sentence, code.bind))
        for relief in found:
            relieve(code, relief, marked)
        if code.used.get(sentence) or (found and _is_read(code, sentence)):
            continue
        name = f"note {note.mark}" if note.mark else "a note"
        link = ScopeLink("footnote", text.source.section, note.text)
        for draft in marked:
            if _may_relax(code, sentence, note, draft, bool(found)):
                draft.exempt(Term(f"relieved by {name} to {text.source.section}"), link)


def _is_read(code: Code, sentence: Sentence) -> bool:
    return all(binding.limit for binding in code.bind(sentence))


def _may_relax(code: Code, sentence: Sentence, note: Footnote, draft: Draft, relaxes: bool) -> bool:
    words = sentence.words
    if relaxes:
        return words.has(FORCE["changing"]) and may_concern(words, draft)
    if not note.mark or sentence.previous is not None:
        return False
    if words.has(
        JOINTS["measuring"] | JOINTS["remarking"] | PLAIN["explaining"] | FORCE["advising"]
    ):
        return False
    # A bare "2.2 m under a sloping roof" is another value for the cell.
    loose = [b.amount for b in code.bind(sentence) if not (b.limit and b.demanded)]
    fits = any(quantity_for(limit.measure, a, sentence) for a in loose for limit in draft.limits)
    return not words.amounts or (fits and may_concern(words, draft))
