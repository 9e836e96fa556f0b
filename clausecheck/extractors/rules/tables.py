"""The draft rules of a table: one a cell, under its row, notes and citing sentence."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from clausecheck.extractors.language.frames.frame import Act, Constraint, Role
from clausecheck.extractors.rules.cases import Case, Cases, both, either
from clausecheck.extractors.rules.code import Code, Excerpt, ReadTable
from clausecheck.extractors.rules.demands import passage_drafts
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.limits import OCCUPANT_LOAD
from clausecheck.extractors.rules.reliefs import relieve, relieve_by_limit, relieves
from clausecheck.extractors.rules.thresholds import SURE_LIMIT
from clausecheck.reasoning.language.clauses import Limit, Not, Term, conjuncts

_EXCEEDING = re.compile(r"(?i)\b(?:exceed|(?:more|greater) than)")
_AGREEING = 0.7
"""Where this share of a column's cells is read alike, an unsure cell is read like them."""


def table_drafts(code: Code, table: ReadTable) -> list[Draft]:
    _follow_columns(table)
    governing = _governing_sentence(table)
    by_row: dict[int, list[Excerpt]] = defaultdict(list)
    for excerpt in table.cells:
        excerpt.lead_in = governing
        by_row[excerpt.cell.row if excerpt.cell else 0].append(excerpt)
    drafts = []
    for cells in by_row.values():
        keys = [cell for cell in cells if cell.frame.act is Act.CASE]
        for draft in (draft for cell in cells for draft in passage_drafts(code, cell)):
            for key in keys:
                draft.case &= Cases(code, draft.bound.measure).own(key)
            if governing:
                draft.shape(governing, "reference")
            draft.doubt = table.table.doubt
            drafts.append(draft)
    for cell in table.cells:
        if any(value.role is Role.WAIVED for value in cell.frame.constraints):
            relieve(code, replace(cell, lead_in=None), [d for d in drafts if d.origin is not cell])
    for mark, note in table.notes:
        drafts += _noted(code, table, mark, note, drafts)
    return drafts


def thresholds_of(table: ReadTable, cells: list[Draft], sentences: list[Draft]) -> list[Draft]:
    """ "Two exits where the load exceeds Table 4": the cells say when the sentence's limit binds.

    Such a cell is itself a limit only while the sentence's is not met.
    """
    number = table.table.number.lower()
    limits = [cell for cell in cells if isinstance(cell.bound.node, Limit) and not cell.any_doubt]
    for draft in (d for d in sentences if d.origin in table.citing and d.bound.node and limits):
        parts = conjuncts(draft.case.condition)
        citing = [p for p in parts if isinstance(p, Term) and number in p.phrase.lower()]
        if not citing or not _EXCEEDING.search(citing[0].phrase):
            continue
        beyond = either(
            both((cell.case.tree, Not(cell.bound.node))) for cell in limits if cell.bound.node
        )
        draft.case = replace(
            draft.case, condition=both((*(p for p in parts if p not in citing), beyond))
        )
        for cell in cells:
            cell.exceptions += filter(None, [draft.bound.node])
        return [cell for cell in cells if cell.bound.measure != OCCUPANT_LOAD]
    return cells


def _governing_sentence(table: ReadTable) -> Excerpt | None:
    """The one sentence that makes the table binding. Where several do, none narrows it."""
    binding = [
        excerpt
        for excerpt in table.citing
        if excerpt.frame.act in (Act.REQUIRE, Act.SCOPE, Act.PERMIT)
        and not _only_mentions(excerpt, table.table.number)
    ]
    near = [excerpt for excerpt in binding if excerpt.section == table.table.section]
    plain = [excerpt for excerpt in near or binding if not excerpt.relaxes] or near or binding
    return plain[0] if len(plain) == 1 else None


def _only_mentions(excerpt: Excerpt, number: str) -> bool:
    """As in "rooms listed in Table 4" or "except as Table 4 allows"."""
    asides = [condition.span for condition in excerpt.frame.conditions]
    asides += [mention.span for mention in excerpt.frame.mentions if mention.role != "applies"]
    return bool(number) and any(number.lower() in excerpt.quote(span).lower() for span in asides)


def _follow_columns(table: ReadTable) -> None:
    columns: dict[int, dict[Excerpt, Constraint]] = defaultdict(dict)
    for excerpt in table.cells:
        if excerpt.cell and (value := _own_value(excerpt)):
            columns[excerpt.cell.column][excerpt] = value
    for values in columns.values():
        readings = Counter((v.comparator, v.measures, v.base) for v in values.values())
        (comparator, measures, base), count = readings.most_common(1)[0]
        if count < max(3, _AGREEING * len(values)):
            continue
        for cell, value in values.items():
            if value.confidence < SURE_LIMIT or value.chance_of(measures) < SURE_LIMIT:
                like = Constraint(value.span, value.role, comparator, measures, base, value.joint)
                parts = tuple(like if part is value else part for part in cell.frame.constraints)
                cell.frame = replace(cell.frame, constraints=parts)


def _own_value(excerpt: Excerpt) -> Constraint | None:
    """The first limit in the cell itself, and not in its headings."""
    start = len(excerpt.text) - len(excerpt.cell.text if excerpt.cell else "")
    limits = (v for v in excerpt.frame.constraints if v.role in (Role.LIMIT, Role.REPLACEMENT))
    return next((value for value in limits if value.span[0] >= start), None)


def _noted(
    code: Code, table: ReadTable, mark: str, note: Excerpt, drafts: list[Draft]
) -> list[Draft]:
    """Apply a note to the cells that carry its mark, and give the rules that it adds."""
    marked = [d for d in drafts if d.origin.cell and (not mark or mark in d.origin.cell.marks)]
    if note.frame.act is Act.CASE and mark:
        for draft in marked:
            draft.case &= Cases(code, draft.bound.measure).own(note)
            draft.shape(note, "footnote")
    if relieves(note):
        relieve(code, note, marked)
    added = passage_drafts(code, note, marked)
    for draft in added:
        draft.doubt = table.table.doubt
        rows = [other for other in marked if other.kind == draft.kind]
        unmarked = any(other.opposes(draft) for other in drafts if other not in marked)
        if mark and rows and (unmarked or not draft.case.condition) and draft.value is not None:
            draft.case &= Case(either(other.case.tree for other in rows))
        relieve_by_limit(draft, [d for d in marked if draft.replaces or draft.is_looser_than(d)])
    return added
