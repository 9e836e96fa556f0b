"""Demands that "or" joins: meeting one of them is enough."""

from dataclasses import replace

from clausecheck.extractors.rules.conditions.coordination import term_of
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.meaning.comparisons import is_negated
from clausecheck.extractors.rules.syntax.limbs import Limb
from clausecheck.extractors.rules.syntax.outline import Statement
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.reasoning.language.clauses import Term, all_of, any_of


def join_options(sentence: Sentence, drafts: list[Draft]) -> list[Draft]:
    """Make one draft of limbs that "or" joins; a limb that gave no draft is a term among them."""
    for options in _option_groups(sentence, drafts):
        spans = [range(option[0].span.start, option[-1].span.stop) for option in options]
        held = [[draft for draft in drafts if draft.places[0] in span] for span in spans]
        drafts = either_of(drafts, held, [term_of(sentence.words, span) for span in spans])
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
        if negated and len(limbs) == 2 and _forbids_both(sentence, limbs):
            groups.append([[limb] for limb in limbs])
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


def _forbids_both(sentence: Sentence, limbs: tuple[Limb, ...]) -> bool:
    """ "Shall not be both low and large" is met by avoiding either."""
    words, (first, second) = sentence.words, limbs
    both = (i for i in first.span[:5] if words.at(i) == "both")
    return words.at(second.span.start) == "and" and any(not words.is_plural(i + 1) for i in both)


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
