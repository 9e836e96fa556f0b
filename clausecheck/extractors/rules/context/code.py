"""A code after the networks have read it: what scope, exceptions and the ledger all consult."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from clausecheck.extractors.document.provisions import Document, Provision
from clausecheck.extractors.rules.context.passages import Survey
from clausecheck.extractors.rules.context.sections import Sections
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE
from clausecheck.extractors.rules.meaning.bindings import bind
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words

_OPENING_SHARE = 0.15
"""A sentence on "this code" speaks for all of it only this near its start."""
_OUTERMOST = ("chapter", "part", "division", "subpart", "schedule")
_INNERMOST = ("subsection", "paragraph", "subclause", "subregulation")

EVERYWHERE = "*"


class Code:
    """`sentences` are those of the provisions, by index. Drafts are filed under their sections."""

    def __init__(self, document: Document, survey: Survey, sentences: dict[int, Sentence]) -> None:
        self.document = document
        self.survey = survey
        self.sentences = sentences
        self.sections = Sections(document)
        self.bind = cache(bind)
        self.drafts: list[Draft] = []
        self.used: dict[Sentence, list[Draft]] = defaultdict(list)
        """The drafts that each scope sentence or exception narrows."""
        self.cautioned: dict[int, list[Draft]] = {}
        """The drafts that each remark which was not understood holds open, by its index."""
        self.cases: dict[int, list[Draft]] = defaultdict(list)
        """The drafts that each list item names a case of, by its index."""
        self.offers: set[int] = set()
        """The provisions that give an option beside the sentence before, and so relax nothing."""
        self._filed: dict[str, dict[Draft, None]] = defaultdict(dict)

    def file(self, draft: Draft, section: str) -> None:
        self.drafts.append(draft)
        for key in dict.fromkeys(
            (EVERYWHERE, draft.sentence.source.section, *self.sections.lineage(section))
        ):
            self._filed[key][draft] = None

    def under(self, section: str) -> Collection[Draft]:
        """The drafts of a section with its subsections, or of a table."""
        return self._filed.get(section, ())

    def cited_in(self, provision: Provision, span: range) -> list[str]:
        """The sections and tables whose numbers stand among these words, with those in a range."""
        words = self.sentences[provision.index].words
        printed = words.printed(span)
        ranged = re.search(r"\d ?(?:through|to|[-–]) ?\w?\d", printed)
        return [
            number
            for number in provision.references
            if _prints(printed, number) or (ranged and not _prints(words.text, number))
        ]

    def meant_by(self, provision: Provision, span: range) -> list[str]:
        """The sections that these words of a provision name: "3.2 and 3.4", "this chapter"."""
        if cited := self.cited_in(provision, span):
            return cited
        words = self.sentences[provision.index].words
        nouns = words.find(FORCE["division"], span)
        # A number such as "G2" may not have been seen as a reference.
        numbers = (words.tokens[noun.stop].text for noun in nouns if noun.stop in span)
        if known := list(filter(self.is_section, numbers)):
            return known
        named = [s for s in nouns if _is_own(words, s.start)]
        if not named:
            return []
        lineage, noun = self.sections.lineage(provision.section), words.phrase(named[-1])
        if noun in FORCE["whole_code"]:
            opening = provision.index <= max(_OPENING_SHARE * len(self.document.provisions), 2)
            return [EVERYWHERE] if opening and not self.under(lineage[-1]) else [provision.section]
        if noun in _OUTERMOST and len(lineage) > 1:
            return [lineage[-1]]
        return [
            provision.section if noun in _INNERMOST else self.nearest_with_rules(provision.section)
        ]

    def is_section(self, word: str) -> bool:
        """A bare "2" is more often a count."""
        return word in self.sections and not word.isdigit()

    def nearest_with_rules(self, section: str) -> str:
        """ "This section", said in a paragraph that has no rules, means the one that holds it."""
        has_rules = any(not draft.relaxing for draft in self.under(section))
        return section if has_rules else self.sections.parent(section) or section


def _prints(text: str, number: str) -> bool:
    return bool(re.search(rf"(?<![\d.]){re.escape(number.split()[-1])}(?!\.?\d)", text))


def _is_own(words: Words, noun: int) -> bool:
    """ "This section", "these rules", "the following provisions"."""
    return any(words.at(noun - n) in ("this", "these", "following") for n in (1, 2))
