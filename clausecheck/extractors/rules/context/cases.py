"""Lists whose items say which elements the limit in their lead-in is for."""

from clausecheck.extractors.rules.conditions.plainness import Plainness
from clausecheck.extractors.rules.conditions.simplify import conjuncts, terms_of
from clausecheck.extractors.rules.conditions.stretches import listed_cases
from clausecheck.extractors.rules.conditions.terms import TermReader, either
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE, JOINTS, PLAIN
from clausecheck.extractors.rules.meaning.bindings import bind_as_condition
from clausecheck.extractors.rules.syntax.moods import hanging_aside
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.language.clauses import Node, Not, Term, all_of, any_of

_LONGEST_NAME = 8
"""In words: a longer item is asked about with the whole list."""
_MOST_TERMS = 3
"""Conditions that take more terms than this are asked as one question."""


def name_cases(code: Code, draft: Draft, items: list[int]) -> None:
    """Narrow the lead-in's draft by the items, where it points to them."""
    sentence = draft.sentence
    listed, hanging = listed_cases(sentence.source.section), hanging_aside(sentence)
    if not hanging and not _awaits_cases(sentence):
        return
    texts = [code.survey.excerpts[index].words for index in items]
    named: Node | None = listed
    if hanging and not all(map(_is_name, texts)):
        named = _conditions(code, draft, items) or listed
    elif all(map(_is_name, texts)) and not (hanging and hanging.sense == "conditional"):
        views = (Plainness(words, draft.subject_kind, draft.measure) for words in texts)
        named = either([TermReader(view).fragment() for view in views])
    if hanging:
        swapped = {listed: named, Not(listed): Not(named or listed)}
        draft.own = all_of(swapped.get(part, part) for part in conjuncts(draft.own))
    else:
        kept = (part for part in conjuncts(draft.own) if not _points_to_list(part))
        draft.own = all_of((*kept, named))
    for index in items:
        code.cases[index].append(draft)


def _conditions(code: Code, draft: Draft, items: list[int]) -> Node | None:
    """The clauses under a closing "where:". None unless it is clear how they combine."""
    texts, lead_in = [code.survey.excerpts[index].words for index in items], draft.sentence.words
    joints = {words.stems[-1] for words in texts if words.stems}.intersection(("and", "or"))
    joints |= {"or"} if lead_in.has(JOINTS["alternative"]) else set()
    joints |= {"and"} if lead_in.has(JOINTS["cumulative"]) else set()
    if len(joints) != 1 or any(index in code.survey.items for index in items):
        return None
    parts = []
    for index, words in zip(items, texts, strict=True):
        sentence = code.sentences.get(index)
        said = sentence.words if sentence else words
        reader = TermReader(
            Plainness(said, draft.subject_kind), bind_as_condition(sentence) if sentence else ()
        )
        parts.append(reader.clause(said.whole))
    if None in parts or len(terms_of(all_of(parts))) > _MOST_TERMS:
        return None
    return any_of(parts) if "or" in joints else all_of(parts)


def _is_name(words: Words) -> bool:
    has_verb = words.has(FORCE["modal"] | FORCE["finite"])
    return len(words.stems) <= _LONGEST_NAME and not has_verb and not words.amounts


def _awaits_cases(lead_in: Sentence) -> bool:
    """ "The following rooms shall ...:", "... in these rooms:", "... shall be 2 m high in:"."""
    words, statement = lead_in.words, lead_in.outline.statements[-1]
    last = words.trimmed(words.whole)[-1]
    pointers = words.find(JOINTS["listing"] | JOINTS["pointing"])
    placed = (
        p.start < statement.predicate.start
        or words.has(JOINTS["placing"], range(p.start - 4, p.start))
        for p in pointers
        if not words.has(FORCE["complying"], range(p.start - 4, p.start))
    )
    return words.at(last) in JOINTS["placing"] | JOINTS["datum"] or any(placed)


def _points_to_list(node: Node) -> bool:
    """ "In the following locations" says no more than the items do."""
    if not isinstance(node, Term):
        return False
    words = Words.of(node.phrase)
    also = PLAIN["cases"] | JOINTS["listing"] | JOINTS["pointing"]
    return Plainness(words, None, also=also).covers(words.whole)
