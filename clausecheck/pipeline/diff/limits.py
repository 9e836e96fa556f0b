"""Say what became of a figure, and of the comparison round it."""

import re

from clausecheck.extractors.rules.passages import CELL_BREAK
from clausecheck.pipeline.diff.change import Change, Kind
from clausecheck.pipeline.diff.figures import Figure
from clausecheck.pipeline.diff.tokens import same_amount, values_of
from clausecheck.pipeline.reports.phrases import MEETING, kind_name
from clausecheck.reasoning.measures import MEASURES

_ENDS = {">": "minimum", "<": "maximum"}
_SAYS_WHICH_END = re.compile(r"(?i)\b(?:min|max)")
_UNIT_OF_A_HEADING = re.compile(r" ?\([^()]*\)$|, \S+$")
_MOST_QUALIFIERS = 3


def figure_change(old: Figure | None, new: Figure | None) -> Change | None:
    """None where it is the same, or where a lone figure is no more than grammar."""
    if old and new:
        return _moved(old, new)
    lone = old or new
    if not lone or not lone.tells:
        return None
    if lone.is_condition:
        verb = "gains" if new else "loses"
        return Change("rescoped", f"{verb} the condition {statement(lone)}", (lone.printed,))
    kind: Kind = "amended" if not lone.comparator else "added" if new else "removed"
    return Change(kind, f"{topic(lone)}: {'now' if new else 'no longer'} {statement(lone)}")


def statement(figure: Figure) -> str:
    return f"{MEETING[figure.comparator]} {figure.printed}" if figure.comparator else figure.printed


def topic(figure: Figure) -> str:
    """The case, and what is limited in it: "private stair: maximum rise"."""
    wording, limit = figure.wording, figure.limit
    end = "" if figure.is_condition else _ENDS.get((figure.comparator or " ")[0], "")
    if wording.is_cell:
        *rows, column = wording.text[: wording.value_start].rstrip(": ").split(CELL_BREAK)
        case = ", ".join(_row_name(row) for row in rows)
        what = _UNIT_OF_A_HEADING.sub("", column).replace(" > ", ", ")
        what = what[:1].lower() + what[1:] if what[1:2].islower() else what
    else:
        measure = MEASURES[limit.measure] if limit and limit.measure else None
        phrases = dict.fromkeys(limit.qualifiers if limit else ())
        excepted = wording.excepted
        case = ", ".join([p for p in phrases if p not in excepted][:_MOST_QUALIFIERS])
        case = (
            case or (limit.subject if limit else "") or (kind_name(measure.kind) if measure else "")
        )
        case, what = case or wording.title, measure.label if measure else ""
    what = what if _SAYS_WHICH_END.search(what) else f"{end} {what}".strip()
    return ": ".join(filter(None, (case, what))) or wording.section


def _moved(old: Figure, new: Figure) -> Change | None:
    named = new if new.limit or not old.limit else old
    values = values_of(old.quantity, new.quantity)
    before, after = old.spelt_comparator, new.spelt_comparator
    if before and after and before != after:
        return Change("amended", f"{topic(named)}: {statement(old)} becomes {statement(new)}")
    if same_amount(old.quantity, new.quantity):
        return None
    step = _from_to(old.printed, new.printed)
    if named.is_condition:
        words = f"a condition moves from {statement(old)} to {new.printed}"
        return Change("rescoped", words, (old.printed, new.printed))
    comparator = after or before or named.comparator or old.comparator
    kind: Kind = "amended"
    if values and comparator == "=":
        kind = "tightened"  # what complied no longer does
    elif values and comparator:
        kind = "tightened" if (values[1] > values[0]) == (comparator[0] == ">") else "relaxed"
    return Change(kind, f"{topic(named)} {step}")


def _from_to(old: str, new: str) -> str:
    """ "220 to 200 mm", where both have the one unit."""
    number, _, unit = old.rpartition(" ")
    shared = unit[:1].isalpha() and "(" not in old and new.endswith(f" {unit}")
    return f"{number if shared else old} to {new}"


def _row_name(row: str) -> str:
    """A number means nothing without its heading."""
    name = row.rpartition(": ")[2]
    return name if name[:1].isalpha() else row.replace(": ", " ")
