"""Join drafts into rules: one for each sentence or row, kind and condition."""

from collections import Counter, defaultdict
from dataclasses import replace

from clausecheck.extractors.rules.conditions.simplify import merge_options, simplified
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.reasoning.language.clauses import Clause, Count, Node, all_of, any_of
from clausecheck.reasoning.rules import Rule, ScopeLink, Source


def assemble(drafts: list[Draft]) -> dict[Draft, Rule]:
    """The rule that each draft became part of, in the order of the drafts."""
    groups = defaultdict(list)
    for draft in drafts:
        row = draft.alternatives or (draft.sentence.source.section, draft.row)
        origin = draft.sentence if draft.row is None else row
        groups[origin, draft.kind, draft.condition, any_of(draft.exceptions)].append(draft)
    firsts = [members[0] for members in groups.values()]
    trees = [simplified(draft.condition, draft.kind) for draft in firsts] + [
        _exception(d) for d in firsts
    ]
    trees = merge_options(trees, 2 * [draft.kind for draft in firsts])
    numbers: Counter[str] = Counter()
    rules = {}
    for members, condition, exception in zip(
        groups.values(), trees, trees[len(firsts) :], strict=False
    ):
        first, source = members[0], _source(members)
        numbers[source.section] += 1
        lead_in = [ScopeLink("lead-in", source.section, source.lead_in)] if source.lead_in else []
        rule = Rule(
            id=f"{source.section}#{numbers[source.section]}",
            clause=Clause(first.kind, _requirement(members), condition, exception),
            source=source,
            scope=tuple(dict.fromkeys([*lead_in, *(link for d in members for link in d.links)])),
            alternatives=first.alternatives,
            exhaustive=first.exhaustive and first.alternatives is not None,
        )
        rules.update(dict.fromkeys(members, rule))
    return {draft: rules[draft] for draft in drafts}


def _exception(draft: Draft) -> Node | None:
    """One that always holds stays as it is, since None would mean that there is none."""
    exception = any_of(draft.exceptions)
    return simplified(exception, draft.kind) or exception


def _requirement(members: list[Draft]) -> Node:
    """All the limits of a row; rows under the same headings are options."""
    rows = defaultdict(list)
    for draft in members:
        rows[draft.row].append(draft.requirement)
    return any_of(all_of(_one_count(parts)) for parts in rows.values()) or members[0].requirement


def _one_count(parts: list[Node]) -> list[Node]:
    """The one door that must be wide enough is the one that must be high enough."""
    counts = [part for part in parts if isinstance(part, Count)]
    if len({(count.kind, count.number) for count in counts}) != 1:
        return parts
    joined = replace(counts[0], part=simplified(all_of(c.part for c in counts), counts[0].kind))
    return [joined, *(part for part in parts if not isinstance(part, Count))]


def _source(members: list[Draft]) -> Source:
    sources = list(dict.fromkeys(draft.sentence.source for draft in members))
    if len(sources) == 1:
        return sources[0]
    row = sources[0].text.partition(" | ")[0]
    cells = (source.text.partition(" | ")[2].replace(" | ", ": ") for source in sources)
    boxes = tuple(dict.fromkeys(box for source in sources for box in source.boxes))
    return replace(sources[0], text=f"{row} | {'; '.join(cells)}", boxes=boxes, elements=())
