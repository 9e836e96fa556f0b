"""Tell a publisher's own matter from the code: title pages, contents and amendment stamps."""

import re
from collections.abc import Container, Sequence

from clausecheck.pipeline.diff.tokens import tokens_of
from clausecheck.reasoning.rules import CodeText

_AMENDING = (
    r"amend(?:ed|ments?)|amdt?|revis(?:ed|ions?)|rev|repealed|revoked|reserved|deleted|renumbered"
    r"|inserted|substituted|added(?= by|,? \d)|errat(?:um|a)|eff|effective(?= date|:|,? \w+ ?\d)"
)
_PUBLISHING = r"history|source(?=:)|editor|updated|edition|printing|page(?= \d)|copyright|supp"
_AMENDS = re.compile(rf"(?i)\b(?:{_AMENDING})\b")
_EDITORIAL = re.compile(rf"(?i)\b(?:{_AMENDING}|{_PUBLISHING})\b|©|\.{{4}}|(?:\. ){{4}}")
_EMPTIED = re.compile(
    r"(?i)\W*(?:repealed|revoked|reserved|deleted|omitted|not used)(?:\W*$|:| by)"
)
_BINDING = re.compile(
    r"\b(?:shall|must|should|may|need|means|appl(?:y|ies)|required|permitted|prohibited|exempt\w*)\b"
)
_BRACKETED = re.compile(r" ?(?:\[[^\[\]]*\]|\{[^{}]*\}|\((?:[^()]|\([^()]*\))*\))")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_SENTENCE_END = re.compile(r"(?:^|[.;:,]|[;,] (?:and|or))$")
_ORDINARY_WORD = re.compile(r"[^\W\d_]{4,}")
_WORDS_BESIDE_A_YEAR = 5


def without_stamps(text: str) -> str:
    """Without such asides as "[Rev. 4]" and "(Amended 3 May 2032.)"."""

    def kept(match: re.Match[str]) -> str:
        aside = match[0]
        apart = _SENTENCE_END.search(text[: match.start()]) and (
            not match.start() or match.end() == len(text)
        )
        stamp = _AMENDS.search(aside) or (
            apart and (_YEAR.search(aside) or _EDITORIAL.search(aside))
        )
        return "" if stamp and not is_binding(aside) else aside

    return _BRACKETED.sub(kept, text).strip()


def editorial_positions(texts: Sequence[CodeText], limiting: Container[str]) -> set[int]:
    """`limiting` are the texts that gave a rule or a limit."""
    first = next((place for place, text in enumerate(texts) if text.section), 0)
    histories = {
        text.lead_in
        for text in texts
        if text.form == "cell" and _EDITORIAL.search(text.text) and _is_dated(text.text)
    }
    lead_ins = {text.lead_in for text in texts}
    found = set()
    for place, text in enumerate(texts):
        words = without_stamps(text.text)
        in_history = place in histories or (text.form == "cell" and text.lead_in in histories)
        if place < first:
            dated = _EDITORIAL.search(words) or _YEAR.search(words)
            is_editorial = bool(dated) or (text.text not in limiting and not is_binding(words))
        elif in_history or text.form in ("cell", "caption"):
            is_editorial = in_history and not is_binding(words)
        else:
            before = texts[place - 1]
            opens_item = text.lead_in is not None and text.path != before.path
            runs_on = any(after.text[:1].islower() for after in texts[place + 1 : place + 2])
            leads = place in lead_ins or (runs_on and not words.endswith((".", ")", "]")))
            is_editorial = _is_stamp(words, opens_item or leads or bool(text.term))
        if is_editorial:
            found.add(place)
    return found


def _is_stamp(words: str, in_a_sentence: bool) -> bool:
    """A list item, or what opens a list, is part of a longer sentence."""
    if not words or _EMPTIED.match(words):
        return True
    if in_a_sentence or is_binding(words):
        return False
    if _EDITORIAL.match(words.lstrip("([ ")):
        return True
    if any(token.sort == "standard" for token in tokens_of(words)):
        return False
    ordinary = len(_ORDINARY_WORD.findall(words))
    marked = _EDITORIAL.search(words) or (_YEAR.search(words) and ordinary <= _WORDS_BESIDE_A_YEAR)
    return bool(marked) or not ordinary


def is_binding(words: str) -> bool:
    return bool(_BINDING.search(words)) or any(token.is_measured for token in tokens_of(words))


def _is_dated(words: str) -> bool:
    return any(token.sort == "date" for token in tokens_of(words))
