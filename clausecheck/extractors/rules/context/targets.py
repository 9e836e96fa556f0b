"""The rules that an exception is addressed to."""

import re

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.passages import heading_texts
from clausecheck.extractors.rules.context.reliefs import Relief
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE, JOINTS
from clausecheck.extractors.rules.syntax.sentences import Sentence

_PARAGRAPH = re.compile(r"[A-Za-z]+ \((?P<label>\w{1,3})\)")


def targets_of(code: Code, provision: Provision, relief: Relief) -> list[Draft]:
    """Those of the sections that it names, or of its own, or else those beside it."""
    speaker = relief.sentence
    if (
        speaker.lead_in
        and provision.lead_in is not None
        and not speaker.words.has(FORCE["waiving"])
    ):
        speaker, provision = speaker.lead_in, code.document.provisions[provision.lead_in]
    if before := _rule_before(code, provision, speaker):
        return before
    sections = _named_sections(code, provision, speaker) or [
        provision.modifies or provision.section
    ]
    found = list(dict.fromkeys(draft for section in sections for draft in code.under(section)))
    alone = sections == [provision.section] and all(draft.relaxing for draft in found)
    replaces = any(binding.limit for binding in relief.limits)
    exempts = speaker.words.has(FORCE["exempting"]) or provision.standing is Standing.EXCEPTION
    scoping = speaker.previous is not None and speaker.previous.words.has(FORCE["applying"])
    if alone and (scoping or _opens_section(code, provision)) and (replaces or exempts):
        return _neighbours(code, provision)
    return _in_named_paragraphs(speaker, found) or found


def _rule_before(code: Code, provision: Provision, sentence: Sentence) -> list[Draft]:
    """ "This requirement", under a number of its own, is the one just before and no other."""
    words = sentence.words
    singular = words.starts(FORCE["this_rule"], 0) and not words.is_plural(1)
    if not (singular and provision.index and _opens_section(code, provision)):
        return []
    before = code.document.provisions[provision.index - 1].section
    is_beside = code.sections.next_beside(before) == provision.section
    return list(code.under(before)) if is_beside else []


def _in_named_paragraphs(sentence: Sentence, drafts: list[Draft]) -> list[Draft]:
    """ "Subclause (2) does not apply" leaves the section's other paragraphs alone."""
    words = sentence.words
    subject = words.printed(sentence.outline.statements[0].subject)
    named = _PARAGRAPH.fullmatch(subject)
    if not named:
        return []
    return [
        draft
        for draft in drafts
        for said in (draft.sentence, *draft.sentence.lead_ins)
        if said.source.label.strip("().") == named["label"]
    ]


def _opens_section(code: Code, provision: Provision) -> bool:
    return (
        provision.index == 0
        or code.document.provisions[provision.index - 1].section != provision.section
    )


def _neighbours(code: Code, provision: Provision) -> list[Draft]:
    """An exception with a number of its own relaxes the rules beside it."""
    shared = heading_texts(
        tuple(h for h in provision.headings if h.number and h.number != provision.section)
    )
    drafts = code.under(code.sections.parent(provision.section) or provision.section)
    return [d for d in drafts if set(shared) <= set(d.sentence.source.headings)]


def _named_sections(code: Code, provision: Provision, sentence: Sentence) -> list[str]:
    """What "need not comply with ..." or "... does not apply" names."""
    words, waivers = sentence.words, sentence.words.find(FORCE["waiving"])
    front = sentence.outline.statements[0].front
    if words.has(JOINTS["overriding"], front):
        numbers = (words.tokens[index].text for index in front)
        return code.cited_in(provision, front) or list(filter(code.is_section, numbers))
    # The label has already said which section "this section" is.
    labelled = (
        provision.modifies and not provision.references and not words.has(FORCE["whole_code"])
    )
    if not waivers or labelled:
        return []
    waiver, statement = waivers[0], sentence.outline.statement_at(waivers[0].start)
    asides = [a.span.start for a in sentence.outline.asides if a.span.start > waiver.start]
    after = range(waiver.stop, min(asides, default=statement.span.stop))
    has_object = words.has(FORCE["complying"], after[:3]) or words.at(after.start) == "from"
    return code.meant_by(provision, after if has_object else statement.subject)
