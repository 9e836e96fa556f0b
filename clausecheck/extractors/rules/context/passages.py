"""Choose the provisions that the networks read, and say where each came from."""

from collections import defaultdict
from dataclasses import dataclass, replace

from clausecheck.extractors.document.provisions import Document, Heading, Place, Provision, Standing
from clausecheck.extractors.rules.drafting.presence import may_demand_presence
from clausecheck.extractors.rules.lexicon import ANY_KIND, ANY_MEASURE, FORCE
from clausecheck.extractors.rules.syntax.moods import words_oblige
from clausecheck.extractors.rules.syntax.sentences import Excerpt
from clausecheck.extractors.rules.syntax.words import Words
from clausecheck.reasoning.rules import Source

NORMATIVE = (Standing.TEXT, Standing.EXCEPTION, Standing.NOTE)
_LONGEST_PARAGRAPH = 25
MAX_WORDS = 400
"""A longer "sentence" is a misread table or index. It goes to manual review."""


@dataclass(frozen=True)
class Survey:
    """Every normative provision as an excerpt, by index; the networks read the `chosen` ones."""

    excerpts: dict[int, Excerpt]
    obliging: frozenset[int]
    chosen: frozenset[int]
    items: dict[int, list[int]]


def survey(document: Document) -> Survey:
    excerpts: dict[int, Excerpt] = {}
    obliging: set[int] = set()
    items = defaultdict(list)
    for provision in document.provisions:
        if provision.standing not in NORMATIVE:
            continue
        excerpt = excerpts[provision.index] = _excerpt(provision, document, excerpts)
        if excerpt.lead_in is not None:
            items[excerpt.lead_in].append(provision.index)
        if words_oblige(excerpt.words) or excerpt.lead_in in obliging:
            obliging.add(provision.index)
    chosen: set[int] = set()
    for index, excerpt in excerpts.items():
        relaxed = excerpt.lead_in in chosen and _may_scope(excerpts[excerpt.lead_in or 0].words)
        cites = bool(document.provisions[index].references) and index in obliging
        if relaxed or _is_wanted(excerpt, index in obliging, cites):
            _choose(index, excerpts, chosen)
    return Survey(excerpts, frozenset(obliging), frozenset(chosen), dict(items))


def source_at(place: Place, section: str, text: str, headings: tuple[str, ...]) -> Source:
    return Source(
        section,
        text,
        place.page,
        place.printed_page,
        headings=headings,
        boxes=place.boxes,
        ocr=place.ocr,
    )


def heading_texts(headings: tuple[Heading, ...]) -> tuple[str, ...]:
    return tuple(heading.text for heading in headings if heading.text)


def _excerpt(provision: Provision, document: Document, earlier: dict[int, Excerpt]) -> Excerpt:
    lead_in = earlier.get(provision.lead_in) if provision.lead_in is not None else None
    source = source_at(
        provision.place, provision.section, provision.text, heading_texts(provision.headings)
    )
    opening = f"{lead_in.source.lead_in} {lead_in.source.text}".strip() if lead_in else ""
    return Excerpt(
        Words.of(provision.text),
        replace(source, label=provision.label, lead_in=opening),
        provision.standing,
        provision.lead_in if lead_in else None,
        _previous(provision, document, earlier),
    )


def _previous(provision: Provision, document: Document, earlier: dict[int, Excerpt]) -> int | None:
    """The sentence before it in its paragraph; far into a long one, the same as for that."""
    before, far = provision.index - 1, provision.index - _LONGEST_PARAGRAPH
    if before not in earlier or document.provisions[before].paragraph != provision.paragraph:
        return None
    is_long = far >= 0 and document.provisions[far].paragraph == provision.paragraph
    return earlier[before].previous if is_long else before


def _may_scope(words: Words) -> bool:
    governs = words.has(FORCE["applying"]) or (
        words.has(FORCE["complying"]) and words.has(ANY_KIND) and "this" in words.stems
    )
    scopes = confines_rule_before(words) or (governs and words.has(FORCE["division"]))
    return scopes or words.has(FORCE["waiving"])


def confines_rule_before(words: Words) -> bool:
    """ "This applies only to ..."."""
    opens = words.at(0) in ("this", "it") and words.has(FORCE["applying"], range(1, 3))
    return opens and "only" in words.stems


def _is_wanted(excerpt: Excerpt, obliging: bool, cites: bool) -> bool:
    words = excerpt.words
    if words.amounts or excerpt.standing is Standing.EXCEPTION or _may_scope(words):
        return True
    if words.has(FORCE["permitting"]) and words.has(ANY_MEASURE):
        return True
    complying = words.has(FORCE["complying"]) and (cites or words.has(FORCE["division"]))
    tabled = cites and ("table" in words.stems or "diagram" in words.stems)
    return obliging and (
        tabled or (complying and words.has(ANY_KIND | ANY_MEASURE)) or may_demand_presence(words)
    )


def _choose(index: int | None, excerpts: dict[int, Excerpt], chosen: set[int]) -> None:
    """With the sentences that it leans on."""
    waiting = [index]
    while waiting:
        key = waiting.pop()
        if (
            key is not None
            and key not in chosen
            and 0 < len(excerpts[key].words.stems) <= MAX_WORDS
        ):
            chosen.add(key)
            waiting += (excerpts[key].lead_in, excerpts[key].previous)
