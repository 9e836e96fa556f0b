"""The rules that an exception is addressed to."""

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.passages import heading_texts
from clausecheck.extractors.rules.context.reliefs import Relief
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE
from clausecheck.extractors.rules.syntax.sentences import Sentence


def targets_of(code: Code, provision: Provision, relief: Relief) -> list[Draft]:
    """Those of the sections that it names, or of its own, or else those beside it."""
    speaker = relief.sentence
    if (
        speaker.lead_in
        and provision.lead_in is not None
        and not speaker.words.has(FORCE["waiving"])
    ):
        speaker, provision = speaker.lead_in, code.document.provisions[provision.lead_in]
    sections = _named_sections(code, provision, speaker) or [
        provision.modifies or provision.section
    ]
    found = list(dict.fromkeys(draft for section in sections for draft in code.under(section)))
    alone = sections == [provision.section] and all(draft.relaxing for draft in found)
    replaces = any(binding.limit for binding in relief.limits)
    exempts = speaker.words.has(FORCE["exempting"]) or provision.standing is Standing.EXCEPTION
    if alone and _opens_section(code, provision) and (replaces or exempts):
        return _neighbours(code, provision)
    return found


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
