"""The findings as JUnit XML: a suite for each code, and a test case for each finding."""

from lxml import etree

from clausecheck.pipeline.reports.causes import Cause, Entry
from clausecheck.pipeline.reports.content import Report, quotation
from clausecheck.pipeline.reports.places import name_of
from clausecheck.pipeline.reports.xml_nodes import add, serialised
from clausecheck.reasoning.findings import Outcome
from clausecheck.reasoning.rules import Rulebook

_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> bytes:
    root = etree.Element("testsuites", name="clausecheck")
    errors = {f"input {n} is read whole": part for n, part in enumerate(report.unread, 1)}
    if why := report.assessment.why_nothing_checked:
        errors["something is checked"] = f"Nothing could be checked: {why}"
    if errors:
        suite = add(root, "testsuite", name="clausecheck")
        for name, message in errors.items():
            case = add(suite, "testcase", classname="clausecheck", name=name)
            add(case, "error", message=message)
    books = report.assessment.rulebooks
    suites = {book.name: add(root, "testsuite", name=book.name) for book in books}
    for cause in report.causes:
        for entry in cause.entries:
            _add_finding(suites[entry.finding.code], cause, entry)
    for book in books:
        _add_unchecked(suites[book.name], book)
    for group in (root, *root):
        for total, tag in _TOTALS.items():
            group.set(total, str(sum(1 for _ in group.iter(tag))))
    return serialised(root)


def _add_finding(suite: etree._Element, cause: Cause, entry: Entry) -> None:
    finding, account, place = entry
    name = f"{name_of(finding.element)} [{finding.element.guid}]"
    case = add(suite, "testcase", classname=f"{finding.code} {finding.rule.id}", name=name)
    if finding.accepted:
        add(case, "skipped", message=f"accepted: {finding.accepted}")
    elif finding.outcome is Outcome.UNKNOWN:
        why = f"needed: {'; '.join(account.needs)}" if account.needs else account.note
        add(case, "skipped", message=f"unknown; {why}")
    elif finding.outcome is not Outcome.PASS:
        lines = [quotation(finding.rule.source), str(place), *account.sentences()]
        add(
            case,
            "failure",
            "\n".join(filter(None, lines)),
            type=finding.outcome,
            message=cause.title,
        )


def _add_unchecked(suite: etree._Element, book: Rulebook) -> None:
    for number, entry in enumerate(book.ledger, 1):
        if entry.reason:
            group = f"{book.name} {entry.source.section}"
            case = add(suite, "testcase", classname=group, name=f"requirement {number}")
            add(case, "skipped", quotation(entry.source), message=f"not checked: {entry.reason}")
