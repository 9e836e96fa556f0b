"""What a code allows, for a person and for a program."""

import json
import textwrap
from collections.abc import Iterator, Sequence

from clausecheck.pipeline.project.warnings import unmatched
from clausecheck.pipeline.reports import phrases
from clausecheck.reasoning.evaluation.bounds import Allowance, Governing
from clausecheck.reasoning.findings import Ground
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rulebook

_WIDTH = 100
_MOST_SHOWN = 8


def answer_line(answer: Allowance) -> str:
    low, high = (end and float(f"{end:.10g}") for end in (answer.low, answer.high))
    fields = {"low": low, "high": high, "open": answer.open, "sections": answer.sections}
    more = {"permitted": answer.permitted, "depends_on": answer.depends_on}
    return json.dumps({"measure": answer.measure, **fields, **more})


def answer_text(answer: Allowance, rulebook: Rulebook) -> str:
    unit = next((each.unit for each in answer.governing), MEASURES[answer.measure].unit)
    limits = _bounds(answer.measure, answer.low, answer.high, unit, answer.permitted)
    name = phrases.capitalised(phrases.measure_name(answer.measure, ""))
    lines = [f"{name}: {limits}" + ", as far as the code was understood" * answer.open]
    lines += [
        f'It also depends on {each}; add --with "{each} = ...".' for each in answer.depends_on
    ]
    lines += _block("", answer.governing, answer.measure)
    lines += _block("Not understood, and may change this", answer.doubtful, answer.measure)
    lines += _block("Lifted in this case", answer.lifted, answer.measure)
    lines += _special_cases(answer)
    matched = [
        f'"{phrase}": {_settled(found)}' for phrase, found in answer.matches.items() if found
    ]
    matched += unmatched(answer.matches, rulebook.rules)
    lines += ["", "Your phrases:", *(_wrapped(line, 2) for line in matched)] if matched else []
    return "\n".join(lines) + "\n"


def _bounds(measure: str, low: float | None, high: float | None, unit: str, permitted: bool) -> str:
    if not permitted:
        return "this case is not permitted"
    if low is None and high is None:
        return "no limit"
    return phrases.span(low, high, MEASURES[measure].unit, unit)


def _block(title: str, rules: Sequence[Governing], measure: str) -> Iterator[str]:
    yield from ["", *([f"{title}:"] if title else ())] if rules else ()
    for each in rules[:_MOST_SHOWN]:
        source = each.rule.source
        page = f", page {source.printed_page or source.page}" if source.page else ""
        yield f"  {source.section}{page}: {_own_bounds(each, measure)}"
        yield from (_wrapped(text, 4) for text in (source.lead_in, *each.words) if text)
    yield from _more(len(rules))


def _special_cases(answer: Allowance) -> Iterator[str]:
    cases = dict.fromkeys(
        f"{each.rule.source.section}: {_own_bounds(each, answer.measure)} if {_needed(each.needs)}"
        for each in sorted(answer.special_cases, key=lambda each: len(each.needs))
    )
    yield from ["", "Special cases that would change this:"] if cases else ()
    yield from (_wrapped(case, 2) for case in list(cases)[:_MOST_SHOWN])
    yield from _more(len(cases))


def _own_bounds(each: Governing, measure: str) -> str:
    return _bounds(measure, each.low, each.high, each.unit, each.permitted)


def _needed(grounds: Sequence[Ground]) -> str:
    return ", ".join(f'{"not " * ground.holds}"{ground.subject}"' for ground in grounds)


def _settled(grounds: Sequence[Ground]) -> str:
    ranked = sorted(grounds, key=lambda ground: not ground.holds)
    named = [f'{"not " * (not g.holds)}"{g.subject}"' for g in ranked[:_MOST_SHOWN]]
    return ", ".join(named) + ", ..." * (len(ranked) > _MOST_SHOWN)


def _more(count: int) -> list[str]:
    return [f"  and {count - _MOST_SHOWN} more"] if count > _MOST_SHOWN else []


def _wrapped(text: str, indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(text, _WIDTH, initial_indent=margin, subsequent_indent=" " * 4)
