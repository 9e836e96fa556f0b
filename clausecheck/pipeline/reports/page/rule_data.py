"""Rules and the checklist, for the page."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from clausecheck.pipeline.project.warnings import chapter_of
from clausecheck.pipeline.reports.checklist import Verdict
from clausecheck.pipeline.reports.checks import table_rows
from clausecheck.pipeline.reports.content import Report, page_text, quotation
from clausecheck.pipeline.reports.page.clip_images import clip_images
from clausecheck.pipeline.reports.phrases import demand_text, kind_name, requirement_text
from clausecheck.reasoning.language.clauses import Limit, all_of, conjuncts, walk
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
    results = {(i.code, rule): each for i in report.checklist for rule, each in i.results.items()}
    codes = [book.name for book in assessment.rulebooks]
    numbers: dict[tuple[str, str], int] = {}
    rules: list[object] = []
    for code, book in enumerate(assessment.rulebooks):
        cases = _cases(book)
        for rule in book.rules:
            key = (book.name, rule.id)
            numbers[key] = len(rules)
            rules.append(
                _rule(rule)
                | {
                    "code": code,
                    "case": cases[rule.id],
                    "clip": pictures.get(clips.get(key, "")),
                    "corrected": corrections.get(f"rule {rule.id} of {book.name}")
                    or corrections.get(f"rule {rule.id}"),
                    "verdict": results[key].verdict,
                    "exempt": results[key].exempt,
                    "whyNot": results[key].why_not,
                }
            )
    titles = {book.name: _chapter_titles(book) for book in assessment.rulebooks}
    checklist = [
        {
            "code": codes.index(item.code),
            "section": item.section,
            "chapter": (chapter := chapter_of(item.section)),
            "chapterTitle": titles[item.code].get(chapter, ""),
            "heading": item.heading,
            "verdict": item.verdict,
            "tally": item.tally,
            "why": item.why,
            "requirements": [
                (
                    *(page_text(entry.source), quotation(entry.source), entry.reason),
                    [numbers[item.code, rule] for rule in entry.rules if rule in item.results],
                )
                for entry in item.entries
            ],
        }
        for item in report.checklist
    ]
    lists = {"rules": rules, "checklist": checklist, "clips": list(pictures)}
    return {"codes": codes, "verdicts": list(Verdict), **lists}


def _rule(rule: Rule) -> dict[str, object]:
    source, clause = rule.source, rule.clause
    lines = source.text.splitlines()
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
        "rows": lines if len(lines) == len(table_rows(rule)) > 1 else None,
        "clause": format_clause(clause),
        "demand": demand_text(rule),
        "condition": clause.condition and requirement_text(clause.condition, clause.kind),
        "exception": clause.exception and requirement_text(clause.exception, clause.kind),
        "doubt": rule.doubt,
        "codeSays": rule.code_says,
        "inches": any(isinstance(b, Quantity) and b.unit in ("in", "ft") for b in bounds),
    }


def _cases(book: Rulebook) -> dict[str, str]:
    """The conditions that tell each rule from the others of its section."""
    sections = defaultdict(list)
    for rule in book.rules:
        sections[rule.source.section].append(set(conjuncts(rule.clause.condition)))
    shared = {section: set.intersection(*parts) for section, parts in sections.items()}
    cases = {}
    for rule in book.rules:
        parts = conjuncts(rule.clause.condition)
        own = all_of(part for part in parts if part not in shared[rule.source.section])
        cases[rule.id] = f"if {requirement_text(own, rule.clause.kind)}" if own else ""
    return cases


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
