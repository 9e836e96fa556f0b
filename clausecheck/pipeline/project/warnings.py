"""What a user should know of their own phrases: that one matched nothing, or switched much off."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import combinations

from clausecheck.pipeline.project.file import Correction
from clausecheck.reasoning.concepts.senses import is_word, kind_term, sense_of, term_key
from clausecheck.reasoning.facts import Answer
from clausecheck.reasoning.findings import Assessment, Ground
from clausecheck.reasoning.language.clauses import Term, walk
from clausecheck.reasoning.measures import KINDS
from clausecheck.reasoning.rules import Rule, Rulebook

_MANY_RULES = 8
_CHAPTER = re.compile(r"\b[A-Za-z]{0,3}\d+")


def unmatched(matches: Mapping[str, Sequence[Ground]], rules: Sequence[Rule]) -> Iterator[str]:
    """A phrase of our vocabulary is understood, even where these codes have no use for it."""
    terms = (node for rule in rules for node in walk(rule.clause) if isinstance(node, Term))
    asked = {term_key(term.phrase): term.phrase for term in terms}
    asked |= {term_key(kind_term(kind)): kind_term(kind) for kind in KINDS}
    for phrase, grounds in matches.items():
        sense = sense_of(phrase)
        foreign = sense.is_empty or any(map(is_word, sense.atoms | sense.denies))
        if foreign and not grounds and term_key(phrase) not in asked:
            near = get_close_matches(phrase, asked.values(), 1)
            yield f'no rule asks "{phrase}"' + "".join(f'; did you mean "{n}"?' for n in near)


def disagreeing(answers: Mapping[str, Answer]) -> Iterator[str]:
    for one, other in combinations(answers, 2):
        if term_key(one) == term_key(other) and answers[one] != answers[other]:
            yield f'"{one}" and "{other}" are one question, with two answers; keep one'


def unused(corrections: Sequence[Correction], codes: Sequence[str]) -> Iterator[str]:
    """A library goes by its code's file name, which another project may spell otherwise."""
    used = {each.library for each in corrections if each.is_for(codes)}
    idle = {each.library: each.code for each in corrections if each.library not in {"", *used}}
    for library, code in idle.items():
        yield f'{library} corrects nothing here: it is for "{code}"'


def sweeping(assessment: Assessment) -> Iterator[str]:
    """One phrase that switches off most of a chapter may have been matched wrongly."""
    for book in assessment.rulebooks:
        sizes = Counter(chapter_of(rule.source.section) for rule in book.rules)
        for (phrase, chapter), count in _switched_off(book, assessment).items():
            if count >= _MANY_RULES and count > sizes[chapter] / 2:
                yield (
                    f'"{phrase}" switches off {count} of the {sizes[chapter]} rules '
                    f"in chapter {chapter} of {book.name}"
                )


def chapter_of(section: str) -> str:
    """The first part of the number: "Table 4.2" is in 4."""
    return match[0] if (match := _CHAPTER.search(section)) else section


def _switched_off(book: Rulebook, assessment: Assessment) -> Counter[tuple[str, str]]:
    applied = {finding.rule.id for finding in assessment.findings if finding.code == book.name}
    return Counter(
        (phrase, chapter_of(rule.source.section))
        for rule in book.rules
        if rule.id not in applied
        for phrase in {g.said for g in assessment.switched_off.get((book.name, rule.id), ())}
        if phrase
    )
