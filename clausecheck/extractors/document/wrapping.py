"""Tell a hard-wrapped line of a sentence from the caption, label or running head it resembles."""

import re

from clausecheck.extractors.document.headings import reads_as_title
from clausecheck.extractors.document.numbering import caption, list_label, opens_item
from clausecheck.extractors.document.sentences import (
    OBLIGATION,
    ends_clause,
    ends_sentence,
    is_cut_short,
)

NARROWEST_WRAP = 25  # characters
WRAP_SLACK = 6  # characters; a proportional typeface leaves a ragged edge
_WIDE_GAP = re.compile(r"\t| {4,}")
_STOP_AFTER_NUMBER = re.compile(r"\S+ \S+\. ")


def is_wrapped_between(before: str, line: str, after: str) -> bool:
    """Whether `line` is filled to the margin and runs on into `after`. All are as typed."""
    if not after.strip() or _WIDE_GAP.search(line.strip()):
        return False
    width = max(len(typed.rstrip()) for typed in (before, line, after))
    # The indent of a centred or right-aligned head does not fill its line.
    indent = min(len(typed) - len(typed.lstrip()) for typed in (line, after))
    if width < NARROWEST_WRAP or not fills_line(width - indent - len(line.strip()), after):
        return False
    if not before.strip() or ends_clause(before.rstrip()):
        return not opens_item(after.strip())
    return fills_line(width - len(before.rstrip()), line)


def fills_line(room: int, following: str) -> bool:
    """Whether `room` characters were too few for the first word of the following line."""
    return room <= len(following.split()[0]) + WRAP_SLACK


def is_wrapped_citation(before: str, line: str) -> bool:
    """Whether a line such as "Table 4.2." ends the sentence of the line before it."""
    cited = caption(line)
    if not cited or not (ends_sentence(line) or _STOP_AFTER_NUMBER.match(line)):
        return False
    # "As shown below" is complete, and announces the table.
    if not before[-1:].islower() or ends_clause(before) or before.endswith((" below", " follows")):
        return False
    return is_cut_short(before) or (not cited.title and bool(OBLIGATION.search(before)))


def is_wrapped_last_word(before: str, line: str, after: str) -> bool:
    """Whether a line such as "m." ends the sentence before it, having no words to label."""
    label = list_label(line)
    if not label or label.end < len(line) or not line.endswith("."):
        return False
    lead = list_label(before)
    is_open = not ends_clause(before) and not reads_as_title(before[lead.end if lead else 0 :])
    return is_open and (not after or opens_item(after))
