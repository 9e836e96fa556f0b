"""What the items of one list are to each other: cases, options, or halves of one sentence."""

from clausecheck.extractors.document.provisions import Provision
from clausecheck.extractors.rules.conditions.stretches import listed_cases
from clausecheck.extractors.rules.context.cases import name_cases
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.drafting.demands import complete_cases, rival_groups
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.drafting.options import either_of
from clausecheck.extractors.rules.lexicon import JOINTS
from clausecheck.extractors.rules.syntax.moods import hanging_aside
from clausecheck.reasoning.language.clauses import Term, all_of


def join_lists(code: Code, by_index: dict[int, list[Draft]]) -> list[Draft]:
    """All the provisions' drafts, with those of each list brought together."""
    drafts = [draft for found in by_index.values() for draft in found]
    for lead_in, indexes in code.survey.items.items():
        if not any(by_index.get(index) for index in indexes):
            for draft in by_index.get(lead_in, ()):
                name_cases(code, draft, indexes)
            continue
        provisions = [code.document.provisions[index] for index in indexes]
        items: dict[int, list[Provision]] = {}
        for provision in provisions:
            if not provision.closes_list:
                items.setdefault(provision.paragraph, []).append(provision)
        options = [[d for p in item for d in by_index.get(p.index, ())] for item in items.values()]
        for rivals in rival_groups([draft for option in options for draft in option]):
            complete_cases(rivals)
        for closing in (provision for provision in provisions if provision.closes_list):
            _close(code, closing, by_index.get(closing.index, []), options)
        if _lists_options(code, lead_in, [item[-1].index for item in items.values()]):
            texts = [
                Term(item[0].text.removesuffix(" or").rstrip(" .;,")) for item in items.values()
            ]
            drafts = either_of(drafts, options, texts)
    return _join_offers(code, by_index, drafts)


def _join_offers(code: Code, by_index: dict[int, list[Draft]], drafts: list[Draft]) -> list[Draft]:
    """ "Alternatively, ..." offers another way to meet the sentence before it."""
    for index, excerpt in code.survey.excerpts.items():
        if not excerpt.words.starts(JOINTS["offering"], 0):
            continue
        pair = [code.document.provisions[i] for i in (index - 1, index)]
        options = [[d for d in by_index.get(p.index, ()) if d in drafts] for p in pair]
        measures = [{draft.measure for draft in option} for option in options]
        if options[0] and pair[0].section == pair[1].section and not measures[0] & measures[1]:
            code.offers.add(index)
            for draft in options[1]:
                draft.relaxing = False
            drafts = either_of(drafts, options, [Term(p.text.rstrip(".")) for p in pair])
    return drafts


def _close(code: Code, closing: Provision, own: list[Draft], options: list[list[Draft]]) -> None:
    """The words after the last item speak of the items, or qualify them all."""
    for draft in own:
        draft.own = all_of((listed_cases(closing.section), draft.own))
    words = code.survey.excerpts[closing.index].words
    for draft in (draft for option in options for draft in option):
        if opener := words.starts(JOINTS["exempting"], 0):
            draft.exceptions.append(Term(words.printed(words.trimmed(words.whole[opener:]))))
        elif not own and words.trimmed(words.whole):
            draft.own = all_of((draft.own, Term(words.printed(words.trimmed(words.whole)))))


def _lists_options(code: Code, lead_in: int, items: list[int]) -> bool:
    """ "One of the following", or items that end in "or"."""
    excerpts = code.survey.excerpts
    hanging = hanging_aside(code.sentences[lead_in]) if lead_in in code.sentences else None
    if hanging and hanging.sense == "exempting":
        return False
    ends_in_or = any(excerpts[item].words.stems[-1:] == ("or",) for item in items)
    return len(items) > 1 and (ends_in_or or excerpts[lead_in].words.has(JOINTS["alternative"]))
