"""One entry for each provision that changed, and what became of every limit."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import Literal, TypeAlias, cast, get_args

from clausecheck.pipeline.diff.alignment import Alignment, align
from clausecheck.pipeline.diff.change import OF_DEMANDS, REWRITTEN, Change, Kind
from clausecheck.pipeline.diff.citations import citation_changes
from clausecheck.pipeline.diff.edition import Wording, wordings_of
from clausecheck.pipeline.diff.edits import edits_of, in_quotes
from clausecheck.pipeline.diff.figures import Figure, figures_of, is_successor, kept_figures, paired
from clausecheck.pipeline.diff.limits import figure_change
from clausecheck.pipeline.diff.matching import Match
from clausecheck.pipeline.diff.meaning import meaning_changes
from clausecheck.reasoning.concepts.vocabulary import lookup_key
from clausecheck.reasoning.rules import Rule, Rulebook

Verdict: TypeAlias = Literal["tightened", "relaxed", "rescoped", "added", "removed", "unchanged"]


@dataclass(frozen=True, slots=True)
class Demand:
    """A limit, a rule with no number, or where it has neither, the provision itself."""

    wording: Wording
    figure: Figure | None = None
    rule: Rule | None = None


@dataclass
class DemandChange:
    change: Verdict
    old: Demand | None
    new: Demand | None
    words: str = ""
    scope_words: tuple[str, ...] = ()


@dataclass(eq=False)
class Part:
    """A match, compared. A lone exception or case `reaches` the wordings of some limits."""

    match: Match
    changes: list[Change] = field(default_factory=list)
    demands: list[DemandChange] = field(default_factory=list)
    reaches: list[Wording] = field(default_factory=list)

    @property
    def wordings(self) -> list[Wording]:
        """The newest that it has."""
        return self.match.new or self.match.old


@dataclass(eq=False)
class Entry:
    """The changed parts of one numbered provision or table.

    It `touches` the rules elsewhere that use a term which it defines, or that it relieves.
    """

    parts: list[Part]
    touches: list[Rule] = field(default_factory=list)

    @property
    def old(self) -> list[Wording]:
        """Where it has several origins, the surest comes first."""
        ranked = sorted(self.parts, key=lambda part: part.match.loose)
        found = dict.fromkeys(wording for part in ranked for wording in part.match.old)
        sections = [wording.section for wording in found]
        return sorted(found, key=lambda w: (sections.index(w.section), w.position))

    @property
    def new(self) -> list[Wording]:
        found = {wording for part in self.parts for wording in part.match.new}
        return sorted(found, key=lambda wording: wording.position)

    @property
    def title(self) -> str:
        wording = (self.new or self.old)[0]
        root = list(wording.chain)[-1]
        return (
            root.text if root.printed.form == "caption" else wording.printed.term or wording.title
        )

    @property
    def place(self) -> str:
        """Its number in the newest edition that has it: "3.2 (1)"."""
        wording = (self.new or self.old)[0]
        label = "" if wording.printed.term else wording.provision[-1]
        number = f"{wording.section} {label}".strip() or self.title
        return number if self.new else f"{number} (old)"

    @cached_property
    def changes(self) -> list[Change]:
        """A change that has a name outweighs a mere rewording beside it."""
        found = list(dict.fromkeys(change for part in self.parts for change in part.changes))
        return [change for change in found if change.kind != "reworded"] or found

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in get_args(Kind) if any(c.kind == kind for c in self.changes)]


@dataclass(frozen=True)
class Revision:
    """`parts` account for both editions whole. Unless `whole`, only requirements were compared."""

    parts: Sequence[Part]
    entries: Sequence[Entry]
    rewrite: bool
    whole: bool

    @property
    def demands(self) -> list[DemandChange]:
        return [demand for part in self.parts for demand in part.demands]


def compare_rulebooks(old: Rulebook, new: Rulebook, whole: bool = True) -> Revision:
    """Unless `whole`, or where either lacks its texts, by their requirements alone."""
    whole = whole and bool(old.texts and new.texts)
    alignment = align(wordings_of(old, whole), wordings_of(new, whole))
    rules = [{rule.id: rule for rule in book.rules} for book in (old, new)]
    kept = kept_figures(alignment.matches if alignment.rewrite else ())
    parts = [_compared(match, alignment, rules, kept) for match in alignment.matches]
    _name_lone_parts(parts, alignment.rewrite)
    _carry_to_demands(parts)
    entries = _entries(parts)
    for entry in entries:
        entry.touches = _touched(entry, new)
    return Revision(parts, entries, alignment.rewrite, whole)


def _compared(
    match: Match,
    alignment: Alignment,
    rules: Sequence[dict[str, Rule]],
    kept: set[tuple[Wording, int]],
) -> Part:
    def demand(figure: Figure | None, side: int) -> Demand | None:
        rule = rules[side].get(figure.limit.rule or "") if figure and figure.limit else None
        return Demand(figure.wording, figure, rule) if figure else None

    part, both = Part(match), bool(match.old and match.new)
    alike = match.recut or [w.key for w in match.old] == [w.key for w in match.new]
    in_place = both and not match.loose and (alike or not edits_of(match.old, match.new))
    for old, new in paired(figures_of(match.old), figures_of(match.new), in_place):
        change = figure_change(old, new) if both and not alike else None
        if change and alignment.rewrite and not (old and new and is_successor(old, new, kept)):
            change = REWRITTEN
        part.changes += [change] if change else []
        verdict: str | None
        if change:
            verdict = change.kind if change.kind in get_args(Verdict) else None
        else:
            verdict = (
                "unchanged" if old and new else None if both else "added" if new else "removed"
            )
        stated = any(each and each.limit and not each.is_condition for each in (old, new))
        if verdict and (stated or verdict in ("tightened", "relaxed")):
            words = change.words if change else ""
            found = DemandChange(cast(Verdict, verdict), demand(old, 0), demand(new, 1), words)
            part.demands.append(found)
    if match.loose:
        part.changes.append(REWRITTEN)
        return part
    part.demands += _rules_without_figures(match)
    if both and not match.recut:
        part.changes += citation_changes(match, alignment.renumbered, alignment.rewrite)
        part.changes += meaning_changes(match, alignment.rewrite)
    return part


def _rules_without_figures(match: Match) -> Iterator[DemandChange]:
    """Where the text is on both sides, a rule that only one reading found is no change."""
    old, new = (
        [Demand(w, None, rule) for w in side if not w.limits and not w.is_cell for rule in w.rules]
        for side in (match.old, match.new)
    )
    if match.old and match.new:
        yield from (DemandChange("unchanged", a, b) for a, b in zip(old, new, strict=False))
    else:
        yield from (
            DemandChange("added" if b else "removed", a, b) for a, b in zip_longest(old, new)
        )


def _name_lone_parts(parts: Sequence[Part], rewrite: bool) -> None:
    """An exception or a case that joins or leaves a standing provision changes its scope."""
    kept = {w for p in parts if p.match.old and p.match.new for w in (*p.match.old, *p.match.new)}
    standing = [
        {w.section for p in parts for w in side(p) if w in kept} for side in (_old_of, _new_of)
    ]
    demanding = [
        {w.section for p in parts for w in side(p) if not w.exempts} for side in (_old_of, _new_of)
    ]
    for part in parts:
        if (part.match.old and part.match.new) or part.match.recut:
            continue
        wording, is_new = part.wordings[0], bool(part.match.new)
        if wording.says_nothing:
            continue
        stands = wording.section in standing[is_new] or wording.section not in demanding[is_new]
        relieves = wording.exempts or (wording.shapes and wording.printed.act == "permit")
        case = wording.printed.act == "case" and wording.lead_in in kept
        narrows = (stands and (relieves or wording.printed.act == "scope")) or case
        noun = "exception" if relieves else "case" if case else _noun(wording)
        words = f"new {noun}" if is_new else f"{noun} removed"
        if narrows and not rewrite:
            scope = tuple(wording.content.values())
            part.changes.append(Change("rescoped", f"{words}: {in_quotes(wording.text)}", scope))
            part.demands.clear()
        elif wording.term and wording.lead_in in kept and list(wording.chain)[1].term:
            words = f"{'adds' if is_new else 'drops'} {in_quotes(wording.text)}"
            part.changes.append(Change("redefined", f"{in_quotes(wording.term)}: {words}"))
        else:
            part.changes.append(Change("added" if is_new else "removed", words))


def _old_of(part: Part) -> list[Wording]:
    return part.match.old


def _new_of(part: Part) -> list[Wording]:
    return part.match.new


def _noun(wording: Wording) -> str:
    if wording.term:
        return f"definition of {in_quotes(wording.term)}"
    forms = {"advisory": "advice", "note": "note", "figure": "figure text"}
    return "table text" if wording.in_table else forms.get(wording.printed.form, "provision")


def _carry_to_demands(parts: Sequence[Part]) -> None:
    """A change of scope or force is one of each limit in its section that it bears on."""
    by_section = defaultdict(list)
    for part in parts:
        for demand in part.demands:
            if demand.old and demand.new:
                for key in ((0, demand.old.wording.section), (1, demand.new.wording.section)):
                    by_section[key].append(demand)
    for part in parts:
        told = {demand.words for demand in part.demands}
        for change in part.changes:
            if change.kind not in OF_DEMANDS or change.words in told:
                continue
            verdict, is_new = cast(Verdict, change.kind), bool(part.match.new)
            near = by_section[is_new, part.wordings[0].section]
            reached = [d for d in near if _bears_on(part, d.new if is_new else d.old)]
            if not reached and len(near) == 1 and part.wordings[0].exempts:
                reached = near
            if not (part.match.old and part.match.new):
                part.reaches = list(dict.fromkeys(d.new.wording for d in reached if d.new))
            for demand in reached:
                demand.scope_words += change.scope_words
            if untold := [demand for demand in reached if demand.change == "unchanged"]:
                for demand in untold:
                    demand.change, demand.words = verdict, change.words
            elif not any(demand.change == verdict for demand in reached):
                old, new = (Demand(s[0]) if s else None for s in (part.match.old, part.match.new))
                part.demands.append(
                    DemandChange(verdict, old, new, change.words, change.scope_words)
                )


def _bears_on(part: Part, demand: Demand | None) -> bool:
    return demand is not None and any(
        wording in demand.wording.chain or demand.rule in wording.shapes
        for wording in part.wordings
    )


def _entries(parts: Sequence[Part]) -> list[Entry]:
    successors = {
        old.provision: (1, *part.match.new[0].provision)
        for part in reversed(parts)
        if part.match.new
        for old in part.match.old
    }
    grouped: dict[object, list[Part]] = defaultdict(list)
    for part in (part for part in parts if part.changes):
        own = part.wordings[0].provision
        grouped[(1, *own) if part.match.new else successors.get(own, (0, *own))].append(part)
    return [Entry(group) for group in grouped.values()]


def _touched(entry: Entry, book: Rulebook) -> list[Rule]:
    own = {wording.section for wording in (*entry.old, *entry.new)}
    found: dict[str, Rule] = {}
    for part in entry.parts:
        kinds = {change.kind for change in part.changes}
        if "rescoped" in kinds:
            shaped = (rule for wording in part.wordings for rule in wording.shapes)
            found |= {rule.id: rule for rule in shaped if rule.source.section not in own}
        if term := part.wordings[0].term:
            found |= {rule.id: rule for rule in book.rules if _uses(rule, term)}
    return list(found.values())


def _uses(rule: Rule, term: str) -> bool:
    source = rule.source
    texts = (source.lead_in, source.text, *(link.text for link in rule.scope))
    name = " ".join(lookup_key(re.sub(r"\(.*?\)", "", term)))
    return bool(name) and f" {name} " in _spelt(" ".join(texts))


@lru_cache(maxsize=10_000)
def _spelt(text: str) -> str:
    return f" {' '.join(lookup_key(text))} "
