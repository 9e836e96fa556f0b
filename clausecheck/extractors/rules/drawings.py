"""Limits that stand in a drawing's labels. They give rules in doubt, for a check by eye."""

from collections.abc import Sequence

from clausecheck.extractors.language.frames.frame import Role
from clausecheck.extractors.rules.cases import Cases
from clausecheck.extractors.rules.code import Code
from clausecheck.extractors.rules.drafts import Draft

_DOUBT = "the limit stands in a drawing"


def with_drawings(code: Code, drafts: Sequence[Draft]) -> list[Draft]:
    """A label counts only where a sentence with no figure sends its measure to the drawing."""
    kept = [draft for draft in drafts if draft.origin.passage.form != "figure"]
    worded = {(draft.origin, draft.bound.measure) for draft in kept}
    sent = {
        (number, measure): (excerpt, place)
        for excerpt in code.provisions
        for place, value in enumerate(excerpt.frame.constraints)
        for measure in value.measures
        for number in (excerpt.provision.references if excerpt.provision else ())
        if value.role is Role.LIMIT and number in excerpt.quote(value.span)
        if excerpt.passage.form != "figure" and (excerpt, measure) not in worded
    }
    seen = set()
    for draft in drafts:
        key = (draft.origin.source.section, draft.bound.measure)
        if draft.origin.passage.form == "figure" and key in sent and (key, draft.value) not in seen:
            seen.add((key, draft.value))
            draft.case &= Cases(code, draft.bound.measure).whole(*sent[key])
            draft.doubt = _DOUBT
            draft.shape(sent[key][0], "reference")
            kept.append(draft)
    return kept
