"""Frames as a labeller writes them, in the notation of `training/frames/GUIDELINE.md`."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args

from clausecheck.extractors.language.frames.frame import (
    UNLISTED,
    Act,
    Condition,
    Constraint,
    Flag,
    Frame,
    Items,
    Mention,
    Role,
    Span,
)
from clausecheck.reasoning.language.clauses import Comparator

_ABOUT: dict[str, Any] = {"e": "element", "p": "place", "b": "building"}
_JOINTS: dict[str, Any] = {"": "and", "/": "or", "|": "case"}
_COMPARATORS: dict[str, Any] = {c: c for c in get_args(Comparator)} | {
    "-": None,
    "yes": ">=",
    "no": "<=",
}
_CONDITION = re.compile(r"(!?)([/|]?)([epb])(~?) (.+?)(?: @([\d, ]+))?")
_CONSTRAINT = re.compile(
    r"= (.+) \| (\w+)(?: (\S+) (\S+)(?: of (\S+))?)?(?: (or|plus|lesser|greater))?"
)
_MENTION = re.compile(r"(?:> (yields|lifts|applies)|t) (.+)")
_OFFSETS = re.compile(r"\{(\d+):(\d+)\}")


def parse_frame(lines: Sequence[str], text: str, measures: Collection[str]) -> Frame:
    """The first line is the act with its flags. Raises ValueError on a line that is wrong."""
    act, *flags = lines[0].split()
    if unknown := set(flags) - {*get_args(Flag), *Items}:
        raise ValueError(f"no such flag: {', '.join(sorted(unknown))}")
    conditions: list[Condition] = []
    constraints: list[Constraint] = []
    mentions: list[Mention] = []
    for line in lines[1:]:
        taken = [part.span for part in constraints] + [part.span for part in mentions]
        if match := _CONSTRAINT.fullmatch(line):
            span = _locate(match[1], text, [part.span for part in constraints], taken)
            constraints.append(_constraint(match, span, measures))
        elif match := _MENTION.fullmatch(line):
            role: Any = match[1] or "term"
            mentions.append(Mention(_locate(match[2], text, [], taken), role))
        elif match := _CONDITION.fullmatch(line):
            before = [part.span for part in conditions]
            conditions.append(_condition(match, _locate(match[5], text, before, before)))
        else:
            raise ValueError(f"cannot read the line {line!r}")
    if any(c.narrows and max(c.narrows) >= len(constraints) for c in conditions):
        raise ValueError("an @ counts more = lines than there are")
    return Frame(
        Act(act),
        next((Items(flag) for flag in flags if flag in set(Items)), Items.ALL),
        frozenset(flag for flag in get_args(Flag) if flag in flags),
        tuple(conditions),
        tuple(constraints),
        tuple(mentions),
    )


def format_frame(frame: Frame, text: str | None = None) -> list[str]:
    """Without the text, each quotation is written as its offsets: {4:17}."""

    def quote(span: Span) -> str:
        return f"{{{span[0]}:{span[1]}}}" if text is None else text[slice(*span)]

    items = [] if frame.items is Items.ALL else [frame.items]
    lines = [" ".join([frame.act, *items, *sorted(frame.flags)])]
    marks = {joint: mark for mark, joint in _JOINTS.items()}
    for part in frame.conditions:
        sign = "!" * part.excepts + marks[part.joint] + part.about[0] + "~" * part.ordinary
        places = ",".join(str(place + 1) for place in sorted(part.narrows or ()))
        lines.append(f"{sign} {quote(part.span)}" + (f" @{places}" if places else ""))
    for value in frame.constraints:
        words = [f"= {quote(value.span)} | {value.role}"]
        if value.role is not Role.INFORMATION:
            words += [value.comparator or "-", "+".join(value.measures) or UNLISTED]
            words += [f"of {value.base}"] * bool(value.base)
            words += [value.joint] * (value.joint != "and")
        lines.append(" ".join(words))
    for mention in frame.mentions:
        sign = "t" if mention.role == "term" else f"> {mention.role}"
        lines.append(f"{sign} {quote(mention.span)}")
    return lines


def _condition(match: re.Match[str], span: Span) -> Condition:
    places = frozenset(int(n) - 1 for n in re.findall(r"\d+", match[6] or "")) or None
    return Condition(
        span, _ABOUT[match[3]], _JOINTS[match[2]], bool(match[1]), bool(match[4]), places
    )


def _constraint(match: re.Match[str], span: Span, measures: Collection[str]) -> Constraint:
    role = Role(match[2])
    if role is Role.INFORMATION:
        return Constraint(span, role)
    if match[3] not in _COMPARATORS:
        raise ValueError(f"expected a comparator and a measure in {match[0]!r}")
    named = tuple(name for name in match[4].split("+") if name != UNLISTED)
    for name in (*named, match[5] or UNLISTED):
        if name not in measures and name != UNLISTED:
            raise ValueError(f"{name!r} is no measure")
    joint: Any = match[6] or "and"
    return Constraint(span, role, _COMPARATORS[match[3]], named, match[5], joint)


def _locate(quotation: str, text: str, before: Sequence[Span], taken: Sequence[Span]) -> Span:
    """The first free place that spells the quotation, after those `before` if there is one."""
    if offsets := _OFFSETS.fullmatch(quotation):
        return int(offsets[1]), int(offsets[2])
    numbered = re.fullmatch(r"(.+) #(\d)", quotation)
    found = list(_occurrences(numbered[1] if numbered else quotation, text))
    if numbered:
        found = found[int(numbered[2]) - 1 : int(numbered[2])]
    free = [span for span in found if not any(a < span[1] and span[0] < b for a, b in taken)]
    if not free:
        cause = "overlaps another line" if found else "is not in the passage as whole words"
        raise ValueError(f"{quotation!r} {cause}")
    return next((span for span in free if before and span[0] >= before[-1][1]), free[0])


def _occurrences(quotation: str, text: str) -> Iterator[Span]:
    pieces = (_whole(piece.strip()) for piece in quotation.split(" .. "))
    for match in re.finditer(f"(?=({'.+?'.join(pieces)}))", text):
        yield match.span(1)


def _whole(piece: str) -> str:
    """A pattern under which "1" is not found in "1.5" or "10", nor "in" in "within"."""
    opening = r"(?<!\d)(?<!\d[.,/])" if piece[0].isdigit() else r"(?<![^\W\d])" * piece[0].isalpha()
    closing = r"(?![.,/]?\d)" if piece[-1].isdigit() else r"(?![^\W\d])" * piece[-1].isalpha()
    return opening + re.escape(piece) + closing
