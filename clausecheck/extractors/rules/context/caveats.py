"""What is said beside a rule and was not understood, yet may limit it, holds the rule open."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import (
    ANY_KIND,
    ANY_MEASURE,
    ANY_PLAIN_KIND,
    FORCE,
    HEADINGS,
    JOINTS,
    KIND_WORDS,
    MEASURE_WORDS,
    PLAIN,
)
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Term
from clausecheck.reasoning.rules import ScopeLink

_NEAR = 2
"""In sentences: how far after a rule a remark may stand and still be about it."""
_OPENING = 8
"""In words: a section that is cited later is seldom what the remark is about."""
_NAMING_RULE = FORCE["this_rule"] | FORCE["naming_rule"]


def apply_caveats(code: Code) -> None:
    caveats = _Caveats(code)
    for index, excerpt in code.survey.excerpts.items():
        provision = code.document.provisions[index]
        if provision.standing is not Standing.EXCEPTION and index not in code.survey.items:
            caveats.apply(provision, excerpt.words)


class _Caveats:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._indexes = {sentence: index for index, sentence in code.sentences.items()}
        self._stated: dict[int | None, list[Draft]] = defaultdict(list)
        for draft in code.drafts:
            self._stated[self._indexes.get(draft.sentence)].append(draft)

    def apply(self, provision: Provision, words: Words) -> None:
        code, section = self._code, provision.section
        link = ScopeLink("exception", section, provision.text)
        held = self._options(provision, words)
        for draft in held:
            draft.exempt(Term(f"another option of {section} is met"), link)
        if not held and self._is_unaccounted(provision):
            held = self._introduced(provision, words)
            for draft in held:
                draft.narrow(
                    Term(f"the case that {section} describes"), replace(link, origin="scope")
                )
            if not held and provision.lead_in is None:
                held = self._relieved(provision, words)
                for draft in held:
                    draft.exempt(Term(f"relieved by the remark in {section}".strip()), link)
        if held and not self._stated.get(provision.index):
            code.cautioned[provision.index] = held

    def _is_unaccounted(self, provision: Provision) -> bool:
        sentence = self._code.sentences.get(provision.index)
        is_used = sentence is not None and bool(self._code.used.get(sentence))
        return not is_used and not self._stated.get(provision.index)

    def _options(self, provision: Provision, words: Words) -> list[Draft]:
        """ "Shall comply with 8.2 or 8.3", said just before them."""
        code, home = self._code, provision.section
        if not words.has(FORCE["complying"] | FORCE["showing"]):
            return []
        if words.has(JOINTS["alternative"]) and words.has(JOINTS["listing"]):
            return [
                d for d in code.under(home) if d.sentence.source.section != home and d.row is None
            ]
        places = [i for i in words.whole if code.is_section(words.tokens[i].text)]
        cited = [words.tokens[place].text for place in places]
        if len(cited) < 2 or not words.says(range(places[0], places[-1]), "or"):
            return []
        follow = (
            code.sections.next_beside(home) == cited[0] or code.sections.parent(cited[0]) == home
        )
        # One that names its own elements is a case, and no option.
        return [draft for draft in self._under(cited) if follow and draft.own is None]

    def _introduced(self, provision: Provision, words: Words) -> list[Draft]:
        """The rules after "Where there is no lift, the following apply.", or after a definition."""
        code = self._code
        defines = words.has(FORCE["division"], words.whole[:3]) and words.says(
            words.whole[:8], "mean"
        )
        if not (defines or words.has(JOINTS["announcing"])):
            return []
        later = [
            draft
            for draft in code.under(code.nearest_with_rules(provision.section))
            if self._indexes.get(draft.sentence, provision.index + 1) > provision.index
        ]
        if defines:
            term = range(words.stems.index("mean"))
            return [d for d in later if words.has(KIND_WORDS[d.subject_kind].plain, term)]
        if words.starts(JOINTS["conditional"], 0) or words.has(HEADINGS["class"]):
            return [] if words.amounts else later
        framing = FORCE["complying"] | FORCE["division"] | JOINTS["announcing"]
        return [
            draft
            for draft in (later if words.has(FORCE["complying"]) else ())
            if words.has(KIND_WORDS[draft.subject_kind].nouns)
            and not Plainness(words, draft.subject_kind, also=framing).covers(words.whole)
        ]

    def _relieved(self, provision: Provision, words: Words) -> list[Draft]:
        """A demand only adds to the rules."""
        if provision.index in self._code.survey.obliging and not words.has(_NAMING_RULE):
            return []
        found = self._named(provision, words) or self._just_before(provision, words)
        return [d for d in found if may_concern(words, d) and _fits_kind(words, d)]

    def _named(self, provision: Provision, words: Words) -> list[Draft]:
        """Whatever is said of a section may limit it, unless it only tells what is there."""
        code, relieving = self._code, words.has(FORCE["relieving"])
        if words.has(FORCE["informing"]) and not relieving:
            return []
        places = [i for i in words.whole if code.is_section(words.tokens[i].text)]
        governing = [
            i
            for i in places
            if i < 2 or words.starts(FORCE["applying"] | FORCE["bare_applying"], i + 1)
        ]
        hedged = relieving or words.has(FORCE["permitting"])
        if governing or (hedged and places and places[0] < _OPENING):
            return self._under(words.tokens[place].text for place in places)
        own = words.find(FORCE["division"], words.whole[:4])
        is_subject = any(words.at(noun.start - 1) == "this" for noun in own)
        scopes = is_subject and words.has(HEADINGS["class"] | FORCE["confining"])
        if provision.references or not (scopes or (relieving and words.has(FORCE["division"]))):
            return []
        return list(code.under(code.nearest_with_rules(provision.section)))

    def _just_before(self, provision: Provision, words: Words) -> list[Draft]:
        """A sentence with a size of its own has been read for it."""
        speaks_of_rule = words.has(FORCE["division"] | _NAMING_RULE) or words.at(0) == "this"
        confines = speaks_of_rule and words.has(FORCE["confining"])
        tolerates = words.has(FORCE["changing"] | PLAIN["comparative"]) and words.has(
            FORCE["tolerating"]
        )
        sized = any(amount.quantity.unit != BARE for amount in words.amounts)
        if sized or not (confines or tolerates or words.has(FORCE["relieving"])):
            return []
        return [
            draft
            for index in range(provision.index - _NEAR, provision.index)
            for draft in self._stated.get(index, ())
            if draft.sentence.source.section == provision.section
        ]

    def _under(self, sections: Iterable[str]) -> list[Draft]:
        return list(
            dict.fromkeys(draft for number in sections for draft in self._code.under(number))
        )


def may_concern(words: Words, draft: Draft) -> bool:
    """Whether the words speak of the draft's measure, or of no other."""
    topics = [p for p in map(words.phrase, words.find(ANY_MEASURE)) if p not in ANY_KIND]
    own = [MEASURE_WORDS[limit.measure] for limit in draft.limits]
    return not topics or any(t in w.names or t in w.attributes for t in topics for w in own)


def _fits_kind(words: Words, draft: Draft) -> bool:
    """A remark on windows alone is none on doors. Rooms and buildings hold every kind."""
    places = KIND_WORDS["space"].nouns | KIND_WORDS["building"].nouns
    named = [
        p for p in map(words.phrase, words.find(ANY_PLAIN_KIND, words.whole[:4])) if p not in places
    ]
    return not named or words.has(KIND_WORDS[draft.subject_kind].nouns)
