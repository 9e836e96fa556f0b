"""What changed words do to a provision: its force, its scope, or neither."""

import re
from collections.abc import Iterator, Sequence

from clausecheck.pipeline.diff.change import REWRITTEN, Change, Kind
from clausecheck.pipeline.diff.edition import Wording, content_in, content_of
from clausecheck.pipeline.diff.edits import Edit, Placed, edits_of, in_quotes, placed, said
from clausecheck.pipeline.diff.likeness import without_synonyms
from clausecheck.pipeline.diff.matching import Match
from clausecheck.pipeline.diff.tokens import DIMENSIONS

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
_FEW_WORDS, _FEW_EDITS = 4, 2
"""An amendment touches a word or a phrase. With more edits than this, a sentence was recast."""


def meaning_changes(match: Match, rewrite: bool) -> Iterator[Change]:
    """Of a match with both sides, figures and citations apart."""
    yield from _inherited_changes(match.old[0], match.new[0], rewrite)
    edits = [edit for edit in edits_of(match.old, match.new) if _has_words(edit)]
    if not edits:
        return
    if force := _force_change(match, rewrite):
        yield force
    old, new = (
        {a: w for e in side for a, w in e.content.items()} for side in (match.old, match.new)
    )
    lost = _unknown(without_synonyms(old, new), match.new)
    gained = _unknown(without_synonyms(new, old), match.old)
    telling = [e for e in edits if _holds(e.old, lost) or _holds(e.new, gained)]
    words, few = "; ".join(map(said, telling)), len(edits) <= _FEW_EDITS and not rewrite
    scope = [*_in_scope(match.old, lost), *_in_scope(match.new, gained)]
    classes = any(atom[0] == "#" for atom in (*lost, *gained))
    if (term := match.new[0].term or match.old[0].term) and (few or telling) and not rewrite:
        yield Change("redefined", f"{in_quotes(term)}: {words or '; '.join(map(said, edits))}")
    elif scope and not rewrite and (classes or _is_deliberate(telling, len(edits))):
        yield Change("rescoped", words, tuple(dict.fromkeys(scope)))
    elif telling and not rewrite and _is_deliberate(telling, len(edits)):
        yield Change("amended", words)
    elif few and not force and (turned := _turned(match, edits)):
        yield turned
    elif telling and rewrite:
        yield REWRITTEN
    elif not force:
        words = "; ".join(map(said, edits)) if few else "the sentence is recast"
        yield Change("reworded", f"{words}, with no change of limit or scope found")


def _is_deliberate(telling: Sequence[Edit], edits: int) -> bool:
    """Whether words were only put in, only struck out, or swapped in one spot, and not recast."""
    sizes = [
        [sum(bool(content_of(token)) for _, token in side) for side in (edit.old, edit.new)]
        for edit in telling
    ]
    one_sided = any(not any(side) for side in zip(*sizes, strict=True))
    most = max(map(max, sizes), default=0)
    if one_sided:
        return edits - len(telling) < _FEW_EDITS or most >= _FEW_EDITS
    return edits == 1 and min(sizes[0]) <= _FEW_WORDS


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


def _unknown(words: dict[str, str], others: Sequence[Wording]) -> dict[str, str]:
    """A rewording may take a word from its lead-in or title."""
    context = content_in([others[0].title, *(each.text for each in list(others[0].chain)[1:])])
    return {atom: word for atom, word in words.items() if atom not in context}


def _holds(stretch: Sequence[Placed], atoms: dict[str, str]) -> bool:
    return any(content_of(token) in atoms for _, token in stretch)


def _in_scope(wordings: Sequence[Wording], atoms: dict[str, str]) -> Iterator[str]:
    """Those words that say which elements are meant, by the clauses or by where they stand."""
    conditions = content_in([phrase for wording in wordings for phrase in wording.phrases])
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
            yield token.key


def _force_change(match: Match, rewrite: bool) -> Change | None:
    old, new = (_forces(side) for side in (match.old, match.new))
    if not old or not new:
        return None
    pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else [(max(old), max(new))]
    if sorted(force for force, _ in old) == sorted(force for force, _ in new):
        return None
    # "No door may be under 800 mm" and "may be at most" bind as firmly as "shall".
    if len(edits_of(match.old, match.new)) > _FEW_EDITS or rewrite:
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
