"""No requirement vanishes, and the networks' doubts reach the ledger."""

import re
from collections import Counter
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.document.reader import read_document, read_plain_text
from clausecheck.extractors.rules.builder import build_rulebook
from clausecheck.reasoning.language.parsing import parse_clause
from clausecheck.reasoning.language.printing import format_clause


def test_each_requirement_is_a_rule_or_has_a_reason(rulebook):
    book = rulebook(
        "**1.1** Corridors shall be at least 1200 mm wide.",
        "**1.2** Ramps shall be at least 1200 mm wide and shall have a slip-resistant finish.",
        "**1.3** Provide a lamp over each entrance.",
        "**1.4** Door handles shall need a force of at most 20 N.",
        "**1.5** Many people find long ramps tiring.",
        "**Table 1** Fees",
        "| Work | Fee |\n| --- | --- |\n| Shed | free |\n| House | on request |",
    )
    assert [(entry.source.section, entry.status) for entry in book.ledger] == [
        ("1.1", "rule"),
        ("1.2", "partial"),
        ("1.3", "manual"),
        ("1.4", "manual"),
        ("Table 1", "manual"),
    ]
    assert "slip-resistant" in book.ledger[1].reason
    force = book.limits[-1]
    assert (force.measure, force.comparator, force.value, force.unit) == (None, "<=", 20, "N")


class Contrary:
    """The shipped networks, but sure of one wrong answer."""

    def __init__(self, networks, **answer):
        self.tag, self._guess, self._answer = networks.tag, networks.guess_limits, answer

    def guess_limits(self, passages):
        return [tuple(replace(g, **self._answer) for g in found) for found in self._guess(passages)]


def test_a_measure_that_the_words_rule_out_goes_to_manual_review(document, networks):
    code = document("**1.1** Corridors shall be at least 1200 mm wide.")
    book = build_rulebook(code, Contrary(networks, measures={"guard.height": 1.0}))
    assert (book.rules, book.limits[0].measure, book.ledger[0].status) == ((), None, "manual")


def test_no_rule_is_made_of_a_number_that_the_networks_take_for_advice(document, networks):
    code = document("**1.1** Corridors shall be at least 1200 mm wide.")
    roles = {"require": 0, "condition": 0, "exception": 0, "info": 1.0, "none": 0}
    book = build_rulebook(code, Contrary(networks, roles=roles))
    assert (book.rules, [entry.status for entry in book.ledger]) == ((), ["manual"])


def test_the_counts_add_up_on_a_real_code(data, networks):
    document = read_document(data / "codes/us-ada-2010-standards.md")
    book = build_rulebook(document, networks)
    listed = Counter(entry.source.text for entry in book.ledger)
    demands = Counter(
        provision.text
        for provision in document.provisions
        if provision.standing in (Standing.TEXT, Standing.EXCEPTION)
        and re.search(r"\b(shall|must)\b", provision.text)
    )
    assert demands.total() > 1000 and not demands - listed
    tables = [table for table in document.tables if table.standing is Standing.TEXT]
    assert tables and all(listed[f"{t.number} {t.caption}".strip() or "Table"] for t in tables)
    assert all(entry.rules or entry.reason for entry in book.ledger)
    ids = [rule.id for rule in book.rules]
    assert sorted(ids) == sorted({rule for entry in book.ledger for rule in entry.rules})
    assert all(parse_clause(format_clause(rule.clause)) == rule.clause for rule in book.rules)


PHRASES = st.sampled_from(
    [
        *"doors|stairs|rooms|a window|handrails|shall|shall not|may|need not comply|be|have".split(
            "|"
        ),
        *"at least|more than|900 mm|2 m2|one|wide|high|by|per person|both sides|uniform".split("|"),
        *"where|unless|except|other than|and|or|in|of|the|that|are|not|measured|whichever".split(
            "|"
        ),
        *"this section|applies to|comply with|1.1|Table 1|Exception:|,|;|:|(|)|.".split("|"),
        *("|", "\n\n", "\n\n(a)", "\n\n1.2"),
    ]
)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.lists(PHRASES, min_size=1, max_size=25).map(" ".join))
def test_any_jumble_of_legal_words_gives_a_sound_rulebook(networks, text):
    book = build_rulebook(read_plain_text(f"1.1 {text}", "code.txt"), networks)
    assert {rule.id for rule in book.rules} == {
        rule for entry in book.ledger for rule in entry.rules
    }
    assert all(parse_clause(format_clause(rule.clause)) == rule.clause for rule in book.rules)


def test_a_comparator_on_which_networks_and_wording_disagree_goes_to_review(document, networks):
    code = document("**1.1** Risers shall be at most 180 mm high.")
    book = build_rulebook(code, Contrary(networks, comparators={">=": 1.0}))
    assert (book.rules, book.limits[0].comparator) == ((), "<=")
    assert "disagree" in book.ledger[0].reason
