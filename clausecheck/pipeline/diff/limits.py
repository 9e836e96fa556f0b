"""Say what became of a figure, and of the comparison round it."""

import re

from clausecheck.extractors.rules.passages import CELL_BREAK
from clausecheck.extractors.rules.quantities.units import heading_unit
from clausecheck.pipeline.diff.change import Change, Kind
from clausecheck.pipeline.diff.edition import Wording, content_in
from clausecheck.pipeline.diff.figures import Figure
from clausecheck.pipeline.diff.tokens import same_amount, values_of
from clausecheck.pipeline.reports.phrases import MEETING, kind_name
from clausecheck.reasoning.measures import MEASURES

_ENDS = {">": "minimum", "<": "maximum"}
_SAYS_WHICH_END = re.compile(r"(?i)\b(?:min|max|largest)")
_ASIDE = re.compile(r" \([^()]+\)|, [^\s,]+(?=,| >|$)")
_OWN_CASE = re.compile(r",? ((?:for|in|where|if|when) .+?)(?:[,;.]| and| or)*$")
_CAPITALISED = re.compile(r"\b[A-Z](?:[a-z]+|[A-Z]{3,})\b")
_EXCEPTED = re.compile(
    r"(?i)\b(?:except|other than|unless|without|not(?! (?:be|less|more|exceed)))\b[^,;]*$"
)
_MOST_QUALIFIERS, _WORDS_BEFORE_A_CONDITION = 3, 8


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
    case, what = _of_cell(figure.wording) if figure.wording.is_cell else _of_sentence(figure)
    if not figure.is_condition and figure.comparator and not _SAYS_WHICH_END.search(what):
        what = f"{_ENDS.get(figure.comparator[0], '')} {what}".strip()
    return ": ".join(filter(None, (case, what))) or figure.wording.section


def _of_cell(cell: Wording) -> tuple[str, str]:
    *rows, column = cell.text[: cell.value_start].rstrip(": ").split(CELL_BREAK)
    unitless = _ASIDE.sub(lambda aside: "" if heading_unit(aside[0]) else aside[0], column)
    what = unitless.replace(" > ", ", ")
    return ", ".join(map(_row_name, rows)), _CAPITALISED.sub(lambda word: word[0].lower(), what)


def _of_sentence(figure: Figure) -> tuple[str, str]:
    """The conditions that its own sentence states; with no measure, its title says more."""
    wording, limit = figure.wording, figure.limit
    measure = MEASURES[limit.measure] if limit and limit.measure else None
    # An item such as "1 in 8 for all other uses" is its own case.
    item = _OWN_CASE.match(wording.text, figure.token.stop) if not figure.token.start else None
    if item or not limit or not measure:
        case = ", ".join(filter(None, (wording.title, item and item[1])))
        return case, measure.label if measure else ""
    sentence = " ".join(each.text for each in reversed(list(wording.chain)))
    phrases = {p for p in (limit.subject, *limit.qualifiers) if p not in wording.excepted}
    places = {
        phrase: sentence.rfind(phrase)
        for phrase in phrases
        if phrase in sentence and content_in([phrase])
    }
    kept = [
        phrase
        for phrase in sorted(places, key=lambda phrase: (places[phrase], phrase))
        if not _EXCEPTED.search(sentence[: places[phrase]])
        and not any(phrase != other and phrase in other for other in places)
    ]
    return ", ".join(kept[:_MOST_QUALIFIERS]) or kind_name(measure.kind), measure.label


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
        before_it = new.wording.text[: new.token.start].split()[-_WORDS_BEFORE_A_CONDITION:]
        words = f"the condition “{' '.join((*before_it, '…'))}” moves from {step}"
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
    shared = (
        unit[:1].isalpha()
        and not re.search(r"f[eo]*t|\ban?$", number)
        and "(" not in old
        and new.endswith(f" {unit}")
    )
    return f"{number if shared else old} to {new}"


def _row_name(row: str) -> str:
    """A number means nothing without its heading."""
    name = row.rpartition(": ")[2]
    return name if name[:1].isalpha() else row.replace(": ", " ")
