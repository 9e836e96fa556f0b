"""What changed words do to a provision: its force, its scope, or neither."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from clausecheck.pipeline.diff.change import REWRITTEN, Change, Kind
from clausecheck.pipeline.diff.edition import Wording, content_in, content_of
from clausecheck.pipeline.diff.edits import Edit, Placed, edits_of, in_quotes, placed, said
from clausecheck.pipeline.diff.likeness import without_synonyms
from clausecheck.pipeline.diff.matching import Match
from clausecheck.pipeline.diff.tokens import DIMENSIONS
from clausecheck.reasoning.concepts.senses import concept_name
from clausecheck.reasoning.concepts.vocabulary import CONCEPTS

Words: TypeAlias = dict[str, str]
"""Concepts and stems, each with the word that stands for it."""

_FORCES = re.compile(
    r"(?P<free>(?:shall|should|is|are) (?:be )?(?:permitted|allowed)|may(?! not| only)|need not"
    r"|(?:shall|is|are) not (?:be )?required)\b"
    r"|(?P<advised>should|(?:is|are) recommended)\b"
    r"|(?P<bound>shall|must|may not|may only|(?:is|are) (?:required to|not permitted))\b"
)
_STRENGTHS = {"free": 0, "advised": 1, "bound": 2}
_BAN = re.compile(r"(?i)\b(?:no|not|never|neither|nor)\b")
_EXCEPTING = re.compile(r"(?i)\b(?:except|unless|other than|excluding|without|non)\b")
_NARROWING = frozenset(
    "where when if unless except excluding other provided serving for in within that which".split()
)
_GRAMMAR_LETTERS, _FEW_WORDS = 3, 4
_FEW_EDITS = 2
"""An amendment touches a word or a phrase. With more edits than this, a sentence was recast."""


def meaning_changes(match: Match, rewrite: bool) -> Iterator[Change]:
    """Of a match with both sides, figures and citations apart."""
    yield from _inherited_changes(match.old[0], match.new[0], rewrite)
    edits = [edit for edit in edits_of(match.old, match.new) if _has_words(edit)]
    if not edits:
        return
    lost, gained = _lost_and_gained(match, edits)
    if rewrite:
        yield REWRITTEN if lost or gained else _reworded(edits)
        return
    force = _force_change(match) if len(edits) <= _FEW_EDITS else None
    found = [change for change in (force, _sense_change(match, edits, lost, gained)) if change]
    yield from found or [_turned(match, edits) or _reworded(edits)]


def _lost_and_gained(match: Match, edits: Sequence[Edit]) -> tuple[Words, Words]:
    """A word that is simply put in or struck out counts, even if it stands elsewhere too."""
    first = edits[0]
    alone = len(edits) == len(match.old) == len(match.new) == 1 and not (first.old and first.new)
    if alone and not any(token.is_measured for _, token in (*first.old, *first.new)):
        lost, gained = (
            {atom: token.key for _, token in side if (atom := content_of(token))}
            for side in (first.old, first.new)
        )
        return lost, gained
    old, new = ({a: w for e in s for a, w in e.content.items()} for s in (match.old, match.new))
    return (
        _unknown(without_synonyms(old, new), match.new),
        _unknown(without_synonyms(new, old), match.old),
    )


def _sense_change(match: Match, edits: Sequence[Edit], lost: Words, gained: Words) -> Change | None:
    telling = [edit for edit in edits if _holds(edit.old, lost) or _holds(edit.new, gained)]
    words = "; ".join(map(said, telling or edits))
    if (term := match.new[0].term or match.old[0].term) and (telling or len(edits) == 1):
        return Change("redefined", f"{in_quotes(term)}: {words}")
    if not telling:
        return None
    narrower, wider = _in_scope(match.new, gained), _in_scope(match.old, lost)
    scope = wider | narrower
    conditions = content_in(phrase for w in (*match.old, *match.new) for phrase in w.phrases)
    # In a recast sentence, only a class, or a concept that one clause alone asks, is telling.
    named = any(atom[0] == "#" for atom in scope) or (
        not (narrower and wider) and any(_is_case(atom) and atom in conditions for atom in scope)
    )
    if named or _is_deliberate(telling, len(edits), both_ways=bool(lost and gained)):
        return Change("rescoped" if scope else "amended", words, tuple(scope.values()))
    return None


def _is_case(atom: str) -> bool:
    name = concept_name(atom)
    return name is not None and not CONCEPTS[name].kind


def _is_deliberate(telling: Sequence[Edit], edits: int, both_ways: bool) -> bool:
    """Whether words were only put in, only struck out, or swapped in one spot, and not recast."""
    sizes = [
        [
            sum(len(t.key) > _GRAMMAR_LETTERS or not t.key.isalpha() for _, t in side)
            for side in (e.old, e.new)
        ]
        for e in telling
    ]
    if not both_ways and any(not any(side) for side in zip(*sizes, strict=True)):
        return edits - len(telling) < _FEW_EDITS or max(map(max, sizes)) >= _FEW_EDITS
    return edits == 1 and min(sizes[0]) <= _FEW_WORDS


def _reworded(edits: Sequence[Edit]) -> Change:
    words = said(edits[0]) if len(edits) == 1 else "the sentence is recast"
    return Change("reworded", f"{words}, with no change of limit or scope found")


def _has_words(edit: Edit) -> bool:
    """Not only a citation or figure, with the "and" that joins it."""
    tokens = [token for _, token in (*edit.old, *edit.new)]
    words = {token.key for token in tokens if token.sort in ("word", "class")}
    return bool(words - {"and", "or"}) or len(words) == len({t.key for t in tokens})


def _inherited_changes(old: Wording, new: Wording, rewrite: bool) -> Iterator[Change]:
    """What its headings and its list do to it."""
    if old.junction and new.junction and old.junction != new.junction:
        yield Change("amended", f"its items are joined by “{new.junction}”, not “{old.junction}”")
    if (
        rewrite
        or old.printed.headings == new.printed.headings
        or (old.title == new.title and (old.section != new.section))
    ):
        return
    lost, gained = _from_headings(old, new), _from_headings(new, old)
    if lost or gained:
        was, now = (
            in_quotes(
                " > ".join(h for h in one.printed.headings if h not in other.printed.headings)
            )
            for one, other in ((old, new), (new, old))
        )
        yield Change("rescoped", f"stands under {now}, not {was}", (*lost, *gained))


def _from_headings(one: Wording, other: Wording) -> list[str]:
    """The words of its clauses' conditions that only its own headings have."""
    headings = content_in(one.printed.headings)
    known = content_in((*other.printed.headings, *(w.text for w in (*one.chain, *other.chain))))
    conditions = content_in(one.phrases)
    return [w for a, w in without_synonyms(headings, known).items() if a in conditions]


def _unknown(words: Words, others: Sequence[Wording]) -> Words:
    """A rewording may take a word from its lead-in or title."""
    context = content_in([others[0].title, *(each.text for each in list(others[0].chain)[1:])])
    return {atom: word for atom, word in words.items() if atom not in context}


def _holds(stretch: Sequence[Placed], atoms: Words) -> bool:
    return any(content_of(token) in atoms for _, token in stretch)


def _in_scope(wordings: Sequence[Wording], atoms: Words) -> Words:
    """Those words that say which elements are meant, by the clauses or by where they stand."""
    conditions = content_in([phrase for wording in wordings for phrase in wording.phrases])
    found = {}
    for wording, token in placed(wordings):
        if (atom := content_of(token)) not in atoms or atom in DIMENSIONS:
            continue
        if wording.is_cell:
            narrows = token.stop <= wording.value_start
        elif wording.exempts or wording.printed.act in ("case", "scope"):
            narrows = True
        else:
            verbs = list(_FORCES.finditer(wording.text))
            start = max((verb.end() for verb in verbs if verb.end() <= token.start), default=0)
            since = {t.key for t in wording.tokens if start <= t.start < token.start}
            narrows = bool(verbs and not start) or not _NARROWING.isdisjoint(since)
        if narrows or atom in conditions:
            found[atom] = token.key
    return found


def _force_change(match: Match) -> Change | None:
    old, new = (_forces(side) for side in (match.old, match.new))
    if not old or not new:
        return None
    pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else [(max(old), max(new))]
    if sorted(force for force, _ in old) == sorted(force for force, _ in new):
        return None
    for (before, was), (after, now) in pairs:
        if before != after:
            kind: Kind = "tightened" if after > before else "relaxed"
            return Change(kind, f"“{was}” becomes “{now}”")
    return None


def _forces(wordings: Sequence[Wording]) -> list[tuple[int, str]]:
    found = []
    for wording in wordings:
        for verb in _FORCES.finditer(wording.text):
            strength = _STRENGTHS[verb.lastgroup or ""]
            # "No door may be locked" binds as firmly as "shall".
            banned = verb[0] == "may" and _BAN.match(wording.text)
            found.append((_STRENGTHS["bound"] if banned else strength, verb[0]))
    return found


def _turned(match: Match, edits: Sequence[Edit]) -> Change | None:
    """A lone "not", "except" or "or" changes the sense and no content word."""
    if len(edits) > 1:
        return None
    edit = edits[0]
    words = [" ".join(token.key for _, token in side) for side in (edit.old, edit.new)]
    if bool(_EXCEPTING.search(words[0])) != bool(_EXCEPTING.search(words[1])):
        return Change("rescoped", said(edit), tuple(filter(None, words)))
    compares = any(token.quantity for _, token in placed(match.new))
    negates = bool(_BAN.search(words[0])) != bool(_BAN.search(words[1]))
    if set(words) == {"and", "or"} or (negates and (not compares or not all(words))):
        return Change("amended", said(edit))
    return None
