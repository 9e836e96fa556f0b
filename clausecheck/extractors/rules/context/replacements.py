"""A limit that names no measure takes that of the rule it relaxes, follows or stands beside.

"Toilets may be as small as 3 m2" is about whatever the rule above it was about.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from clausecheck.extractors.document.provisions import Cell
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.reliefs import find_reliefs
from clausecheck.extractors.rules.context.targets import targets_of
from clausecheck.extractors.rules.drafting.demands import limit_draft
from clausecheck.extractors.rules.lexicon import ANY_ATTRIBUTE, ANY_MEASURE, FORCE, JOINTS
from clausecheck.extractors.rules.meaning.bindings import UNDECIDED, Binding, compared_as
from clausecheck.extractors.rules.meaning.comparisons import cited_comparator, read_comparison
from clausecheck.extractors.rules.meaning.cues import find_cues
from clausecheck.extractors.rules.meaning.support import Support, quantity_for, support
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Limit

_PLAUSIBLE = 0.1
"""The least chance that the networks must give the measure."""


def complete_replacements(code: Code) -> None:
    for index, sentence in code.sentences.items():
        for relief in find_reliefs(sentence, code.bind):
            unbound = [b for b in relief.limits if b.role == "exception" and b.doubt in UNDECIDED]
            targets = targets_of(code, code.document.provisions[index], relief) if unbound else []
            limits = [limit for draft in targets if not draft.relaxing for limit in draft.limits]
            for binding in unbound:
                if limit := _borrowed(sentence, binding, limits):
                    _rebind(code, sentence, binding, limit)


def inherit_measures(code: Code) -> None:
    """ "This shall be increased to 1.2 m" bounds what the sentence before it bounded."""
    for sentence in code.sentences.values():
        words, subject = sentence.words, sentence.outline.statements[0].subject
        if sentence.previous is None or words.has(ANY_MEASURE) or not words.has(FORCE["changing"]):
            continue
        earlier = [b.limit for b in code.bind(sentence.previous) if b.demanded and b.limit]
        bindings = code.bind(sentence)
        for place, binding in enumerate(
            bindings if words.has(JOINTS["anaphor"], range(subject.stop)) else ()
        ):
            if binding.demanded and (limit := _borrowed(sentence, binding, earlier)):
                bindings[place] = replace(
                    binding, comparator=limit.comparator, limit=limit, doubt=None
                )


def follow_citations(code: Code, number: str, cells: Iterable[Sentence]) -> None:
    """Where a table does not say which way it bounds, the sentence that cites it may."""
    citing = (
        s for i, s in code.sentences.items() if number in code.document.provisions[i].references
    )
    told = {cited_comparator(s) for s in citing if len(s.outline.statements) == 1} - {None}
    if len(told) == 1 and (comparator := told.pop()) in (">=", "<="):
        for sentence in cells:
            bindings = code.bind(sentence)
            bindings[:] = [new for b in bindings for new in compared_as(sentence, b, comparator)]


def follow_columns(code: Code, cells: dict[Sentence, Cell]) -> None:
    """A bare value that was left undecided bounds what the rest of its column bounds."""
    columns = defaultdict(list)
    for sentence, cell in cells.items():
        if len(code.bind(sentence)) == 1 and not Words.of(" ".join(cell.row_headings)).has(
            ANY_MEASURE
        ):
            columns[cell.column].append(sentence)
    for column in columns.values():
        limits = [b.limit for s in column for b in code.bind(s) if b.demanded and b.limit]
        if 2 * len(limits) <= len(column) or len({(x.measure, x.comparator) for x in limits}) > 1:
            continue
        for sentence in column:
            (binding,) = bindings = code.bind(sentence)
            quantity = quantity_for(limits[0].measure, binding.amount, sentence)
            is_bare = cells[sentence].text == binding.amount.printed
            if quantity and is_bare and binding.doubt in UNDECIDED and binding.demanded:
                limit = replace(limits[0], bound=quantity)
                bindings[0] = replace(binding, comparator=limit.comparator, limit=limit, doubt=None)


def _borrowed(sentence: Sentence, binding: Binding, limits: list[Limit]) -> Limit | None:
    """The quantity as a limit on the one measure, of those above it, that it fits."""
    stated = read_comparison(sentence, binding.amount, demanded=True)
    fitting = {
        Limit(limit.measure, limit.comparator, quantity)
        for limit in limits
        if (stated.implied or stated.comparator in (None, limit.comparator))
        and (quantity := quantity_for(limit.measure, binding.amount, sentence))
        and _may_be_on(limit.measure, sentence, binding)
    }
    return fitting.pop() if len(fitting) == 1 else None


def _may_be_on(measure: str, sentence: Sentence, binding: Binding) -> bool:
    """The networks do not see the rule above, so they have a say only on a named attribute."""
    cues = find_cues(sentence, binding.amount, binding.span)
    if not cues.attributes and not sentence.words.has(ANY_ATTRIBUTE):
        # "Reduced by 100 mm" is no new limit.
        return not sentence.words.says(range(binding.anchor), "by")
    plausible = binding.guess.measures.get(measure, 0) > _PLAUSIBLE
    return plausible and support(measure, sentence, binding.amount, cues) > Support.FOREIGN


def _rebind(code: Code, sentence: Sentence, binding: Binding, limit: Limit) -> None:
    bindings = code.bind(sentence)
    bound = replace(binding, comparator=limit.comparator, limit=limit, doubt=None)
    bindings[bindings.index(binding)] = bound
    code.file(limit_draft(sentence, code.bind, bound, limit), sentence.source.section)
