"""The drafts that one sentence's limits give: their conditions, alternatives and counts."""

from collections import defaultdict
from dataclasses import replace

from clausecheck.extractors.rules.bindings import Binding
from clausecheck.extractors.rules.comparisons import is_negated
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.existence import counted
from clausecheck.extractors.rules.lexicon import JOINTS, PLAIN
from clausecheck.extractors.rules.outline import Limb, Statement
from clausecheck.extractors.rules.qualifiers import Bind, Qualifiers
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.simplify import conjuncts
from clausecheck.extractors.rules.terms import TermReader
from clausecheck.extractors.rules.words import Words
from clausecheck.reasoning.clauses import Limit, Node, Not, Term, all_of, any_of
from clausecheck.reasoning.measures import kind_of


def limit_drafts(sentence: Sentence, bind: Bind) -> list[Draft]:
    drafts = [
        _draft(sentence, bind, binding, binding.limit)
        for binding in bind(sentence)
        if binding.demanded and binding.limit
    ]
    _tell_rivals_apart(drafts)
    return drafts


def _draft(sentence: Sentence, bind: Bind, binding: Binding, limit: Limit) -> Draft:
    kind = kind_of(limit.measure)
    qualifiers = Qualifiers(sentence, bind, kind, limit.measure)
    relaxing = binding.role == "exception"
    if relaxing:
        qualifiers = replace(qualifiers, also=PLAIN["waiver"])
    draft = Draft(sentence, kind, limit, None, (binding.anchor,), (binding,), relaxing)
    return counted(draft, qualifiers) or replace(draft, own=qualifiers.of(binding.anchor).whole)


def means_the_rest(node: Node) -> bool:
    """ "Other doors", "otherwise", "in all other cases"."""
    if not isinstance(node, Term):
        return False
    words = Words.of(node.phrase)
    return len(words.stems) <= 5 and words.has(JOINTS["remaining"]) and "than" not in words.stems


def complete_cases(rivals: list[Draft]) -> None:
    """Give "other" its meaning: none of the cases that the rivals name."""
    rest = [d for d in rivals if any(map(means_the_rest, conjuncts(d.own)))]
    for draft in rest:
        kept = [part for part in conjuncts(draft.own) if not means_the_rest(part)]
        cases = [
            all_of(part for part in conjuncts(rival.own) if part not in kept)
            for rival in rivals
            if rival not in rest and set(kept) <= set(conjuncts(rival.own))
        ]
        if None in cases or (named := any_of(cases)) is None:
            continue
        kept += filter(
            None, (_besides_other(p, draft) for p in conjuncts(draft.own) if p not in kept)
        )
        draft.own = all_of((*kept, Not(named)))
        for rival in rivals:
            rival.exhaustive = not kept


def _besides_other(node: Node, draft: Draft) -> Node | None:
    """The "habitable rooms" of "other habitable rooms"."""
    words = Words.of(node.phrase if isinstance(node, Term) else "")
    other = words.find(JOINTS["remaining"])[-1]
    reader = TermReader(words, draft.subject_kind, draft.measure, (), set(other), PLAIN["cases"])
    return (
        None
        if reader.is_plain(words.whole)
        else reader.term(words.whole[other.stop :] or words.whole[: other.start])
    )


def rival_groups(drafts: list[Draft]) -> list[list[Draft]]:
    """The drafts that bound one measure from one side, where there are several."""
    groups = defaultdict(list)
    for draft in drafts:
        if isinstance(limit := draft.requirement, Limit):
            groups[limit.measure, limit.comparator[0]].append(draft)
    return [group for group in groups.values() if len(group) > 1]


def _tell_rivals_apart(drafts: list[Draft]) -> None:
    """Two values for one measure cannot both hold everywhere, so something tells them apart."""
    for rivals in rival_groups(drafts):
        sentence = rivals[0].sentence
        limbs = [sentence.outline.limb_at(draft.places[0]) for draft in rivals]
        if len({draft.own for draft in rivals}) == 1 and not any(limb.optional for limb in limbs):
            for draft, limb in zip(rivals, limbs, strict=True):
                draft.own = all_of((draft.own, _limb_term(sentence, limb)))
        complete_cases(rivals)


def _limb_term(sentence: Sentence, limb: Limb) -> Term:
    return Term(sentence.words.printed(sentence.words.trimmed(limb.span)))


def join_options(sentence: Sentence, drafts: list[Draft]) -> list[Draft]:
    """Make one draft of limbs that "or" joins; a limb that gave no draft is a term among them."""
    for options in _option_groups(sentence, drafts):
        held = [
            [d for d in drafts if any(d.places[0] in limb.span for limb in option)]
            for option in options
        ]
        terms = [
            Term(
                sentence.words.printed(
                    sentence.words.trimmed(range(o[0].span.start, o[-1].span.stop))
                )
            )
            for o in options
        ]
        drafts = either_of(drafts, held, terms)
    return drafts


def _option_groups(sentence: Sentence, drafts: list[Draft]) -> list[list[list[Limb]]]:
    """Each group lists its options, and each option its limbs."""
    statements = sentence.outline.statements
    if any(statement.optional for statement in statements):
        return [[[Limb(statement.span)] for statement in statements]]
    groups = []
    for statement in statements:
        limbs = statement.limbs
        negated = _is_prohibition(sentence, statement) and "whichever" not in sentence.words.stems
        if negated or not any(limb.optional for limb in limbs):
            continue
        if _stricter_prevails(sentence, statement, drafts):
            continue
        options: list[list[Limb]] = []
        for limb in limbs:
            listed = sentence.words.at(limb.span.start) == "," and sentence.words.at(
                limb.span.start + 1
            ) not in ("and", "but")
            if limb.optional or listed or not options:
                options.append([])
            options[-1].append(limb)
        groups.append(options)
    return groups


def _is_prohibition(sentence: Sentence, statement: Statement) -> bool:
    """ "Shall not exceed A or B" asks for both; "shall be not less than A or be B" for either."""
    last = statement.limbs[-1].span
    return is_negated(sentence, last.stop - 1 if len(last) < 3 else last.start + 2)


def _stricter_prevails(sentence: Sentence, statement: Statement, drafts: list[Draft]) -> bool:
    """ "At least A or B, whichever is greater" asks for both."""
    stems = sentence.words.stems[statement.span.start : statement.span.stop]
    if "whichever" not in stems or not drafts or not drafts[0].limits:
        return False
    said = stems[stems.index("whichever") :]
    lower = any(word in ("less", "lesser", "smaller", "lower", "least", "shorter") for word in said)
    return (
        "stricter" in said
        or "restrictive" in said
        or lower == (drafts[0].limits[0].comparator[0] == "<")
    )


def either_of(drafts: list[Draft], options: list[list[Draft]], texts: list[Term]) -> list[Draft]:
    """Meeting one option is enough. Options that each name their own case are left as they are."""
    members = [draft for option in options for draft in option]
    if not members:
        return drafts
    cases = {draft.own for draft in members}
    if all(options) and len(cases) > 1 and len({draft.measure for draft in members}) < len(members):
        return drafts
    if len(cases) == 1 and len({draft.kind for draft in members}) == 1:
        parts = [
            all_of(d.requirement for d in o) or text for o, text in zip(options, texts, strict=True)
        ]
        merged = replace(
            members[0],
            requirement=any_of(parts) or members[0].requirement,
            places=tuple(
                place for d in members if d.sentence is members[0].sentence for place in d.places
            ),
            bindings=tuple(binding for draft in members for binding in draft.bindings),
        )
        return [
            merged if draft is members[0] else draft for draft in drafts if draft not in members[1:]
        ]
    for option in options:
        for draft in option:
            draft.exceptions += [
                text for other, text in zip(options, texts, strict=True) if other is not option
            ]
    return drafts
