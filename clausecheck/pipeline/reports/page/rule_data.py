"""Rules and the ledger of requirements, for the page."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from clausecheck.pipeline.project.warnings import chapter_of
from clausecheck.pipeline.reports.content import Report, page_text, quotation
from clausecheck.pipeline.reports.page.clip_images import clip_images
from clausecheck.pipeline.reports.phrases import kind_name
from clausecheck.reasoning.language.clauses import Limit, Term, walk
from clausecheck.reasoning.language.printing import format_clause
from clausecheck.reasoning.language.quantities import Quantity
from clausecheck.reasoning.rules import Rule, Rulebook, Source

_MOST = 0.9
_UNMARKED = "SU"


def rule_data(report: Report) -> dict[str, object]:
    assessment = report.assessment
    clips = clip_images(report)
    pictures = {url: place for place, url in enumerate(dict.fromkeys(clips.values()))}
    corrections = {
        subject: why for subject, answer, why in assessment.facts if answer == "corrected"
    }
    rules: list[object] = []
    ledger: list[object] = []
    for code, book in enumerate(assessment.rulebooks):
        titles, cases = _chapter_titles(book), _cases(book)
        numbers = {rule.id: len(rules) + place for place, rule in enumerate(book.rules)}
        rules += [
            _rule(rule)
            | {
                "code": code,
                "case": cases[rule.id],
                "clip": pictures.get(clips.get((book.name, rule.id), "")),
                "exempt": assessment.not_applicable.get((book.name, rule.id), 0),
                "corrected": corrections.get(f"rule {rule.id}"),
            }
            for rule in book.rules
        ]
        ledger += [
            (
                *(
                    code,
                    entry.source.section,
                    chapter := chapter_of(entry.source.section),
                    titles[chapter],
                ),
                *(page_text(entry.source), quotation(entry.source), entry.reason),
                [numbers[rule] for rule in entry.rules if rule in numbers],
                assessment.superseded.get((book.name, entry.source.section)),
            )
            for entry in book.ledger
        ]
    codes = [book.name for book in assessment.rulebooks]
    return {"codes": codes, "rules": rules, "ledger": ledger, "clips": list(pictures)}


def _rule(rule: Rule) -> dict[str, object]:
    source = rule.source
    bounds = (node.bound for node in walk(rule.clause) if isinstance(node, Limit))
    return {
        "id": rule.id,
        "section": source.section,
        "chapter": chapter_of(source.section),
        "kind": kind_name(rule.clause.kind),
        "page": page_text(source),
        "headings": source.headings,
        "lead": source.lead_in,
        "words": list(_marked(source)),
        "ocr": source.ocr,
        "scope": [(link.origin, link.section, link.text) for link in rule.scope],
        "clause": format_clause(rule.clause),
        "inches": any(isinstance(b, Quantity) and b.unit in ("in", "ft") for b in bounds),
    }


def _cases(book: Rulebook) -> dict[str, str]:
    """What tells each rule from the others of its section, such as a table's row."""
    terms = {
        rule.id: [node.phrase for node in walk(rule.clause.condition) if isinstance(node, Term)]
        for rule in book.rules
    }
    shared: dict[str, set[str]] = {}
    for rule in book.rules:
        shared.setdefault(rule.source.section, set(terms[rule.id])).intersection_update(
            terms[rule.id]
        )
    return {
        rule.id: ", ".join(
            term for term in terms[rule.id] if term not in shared[rule.source.section]
        )
        for rule in book.rules
    }


def _chapter_titles(book: Rulebook) -> dict[str, str]:
    """The innermost heading that stands over most of a chapter's requirements."""
    chapters = defaultdict(list)
    for entry in book.ledger:
        chapters[chapter_of(entry.source.section)].append(entry.source.headings)
    titles = {}
    for chapter, chains in chapters.items():
        reach = Counter(chain[:depth] for chain in chains for depth in range(1, len(chain) + 1))
        shared = (chain for chain, n in reach.items() if n >= _MOST * len(chains))
        titles[chapter] = max(shared, key=len, default=("",))[-1]
    return titles


def _marked(source: Source) -> Iterator[str | tuple[str, str]]:
    """The sentence in pieces: plain text, or text with the label of its information element."""
    done = 0
    for start, end, label in source.elements:
        if label != _UNMARKED and start >= done:
            yield source.text[done:start]
            yield source.text[start:end], label
            done = end
    yield source.text[done:]
