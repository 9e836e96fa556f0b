"""Lists, their labels and citations, and what websites and printers put around them."""

import textwrap

import pytest

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.document.reader import read_document, read_plain_text
from tests.document.typesetting import find, lead_ins, said


def read(text):
    return read_plain_text(textwrap.dedent(text), "code.txt")


def texts(document, indices):
    return [document.provisions[index].text for index in indices]


def headings(document, words):
    return [heading.text for heading in find(document, words).headings]


def test_items_that_follow_a_citation_without_a_space():
    document = read(
        "3.1 Gates shall latch.Exceptions:\n1.Farm gates under Section 3.4.2.Toll gates under "
        "Section 3.4.1.3.Gates that slide.\n3.4 Farms shall be fenced."
    )
    assert [(p.label, p.text) for p in document.provisions if p.standing == "exception"] == [
        ("1.", "Farm gates under Section 3.4."),
        ("2.", "Toll gates under Section 3.4.1."),
        ("3.", "Gates that slide."),
    ]


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_labels_that_trail_their_items(suffix, tmp_path):
    path = tmp_path / f"code{suffix}"
    path.write_text(
        "2.1 Heights\n\n(1) A ceiling must be at least—\nin a house—\nfor a hall — 2.2 m; and (i)\n"
        "for a den — 2.3 m; and (ii)\n(a)\nin a shop — 2.7 m. (b)\n"
    )
    document = read_document(path)
    assert lead_ins(document, "a den") == ["in a house—", "A ceiling must be at least—"]
    assert find(document, "a den").path == ("(1)", "(a)", "(ii)")
    assert find(document, "a shop").path == ("(1)", "(b)")


def test_an_exception_between_two_items_belongs_to_the_first():
    document = read("""
        5.1 A gate shall have:
        1. A latch.
        Exception: Farm gates.
        2. A hinge.
        3. A stop.
        Exception: Gates to be removed within a year.
    """)
    assert texts(document, find(document, "Farm").modified_items) == ["A latch."]
    assert find(document, "removed").modified_items == ()
    assert find(document, "hinge").standing is Standing.TEXT


def test_an_exception_indented_under_the_last_item_belongs_to_it():
    document = read("5.1 A gate shall have:\n  1. A latch.\n  2. A stop.\n       Exception: Farms.")
    assert texts(document, find(document, "Farms").modified_items) == ["A stop."]


def test_the_title_of_an_item_heads_it_and_its_sub_items_alone():
    document = read("""
        § 7.2 Stairs. Every stair shall be lit.
        (a) Ladders. (1) Rungs shall be round.
        (2) Rails shall be smooth.
        (b) Width. Stairs shall be wide.
    """)
    assert headings(document, "Rails") == ["Stairs", "Ladders"]
    assert headings(document, "wide") == ["Stairs", "Width"]
    assert lead_ins(document, "wide") == []


@pytest.mark.parametrize(
    ("citation", "cited"),
    [
        ("Sentence (2)", ["Ramps shall be:", "dry, and", "lit."]),
        ("Clause 6.1.1.(2)(b)", ["lit."]),
        ("paragraphs (2)(a) and (b) of this section", ["dry, and", "lit."]),
        (
            "Sentences (2) to (4)",
            ["Ramps shall be:", "dry, and", "lit.", "Gates shall shut.", "Go."],
        ),
        ("subsection (3) of section 6.1.1", ["Gates shall shut."]),
        ("subsection (3) of the Roads Act", []),
    ],
)
def test_citations_of_single_items(citation, cited):
    document = read(
        f"6.1.1. Routes\n(1) Except as in {citation}, routes shall be level.\n"
        "(2) Ramps shall be:\n(a) dry, and\n(b) lit.\n(3) Gates shall shut.\n(4) Go."
    )
    assert texts(document, find(document, "level").cited_items) == cited


def test_a_running_head_is_taken_out_of_the_sentence_that_it_breaks():
    pages = (
        f"1.{n} A door of this kind shall be at least as wide as\nFen District Code   Page {n}\n"
        "the corridor.\n"
        for n in range(1, 5)
    )
    sentence = "A door of this kind shall be at least as wide as the corridor."
    assert said(read("".join(pages))) == [(f"1.{n}", sentence) for n in range(1, 5)]


def test_badges_and_menus_are_no_headings_but_a_repeated_subheading_is():
    body = "".join(
        f"90{n}.1 Sizes.\nAMENDED\nFor dwellings\nGate {n} shall latch. AMENDED (2)\n"
        f"For shops\nDoor {n} shall open.\n"
        for n in range(1, 5)
    )
    document = read(f"Appendix C Sheds\nAppendix D Barns\nChapter 9 Gates\n{body}")
    assert headings(document, "Gate 3") == ["Gates", "Sizes", "For dwellings"]
    assert headings(document, "Door 3") == ["Gates", "Sizes", "For shops"]
    assert not any("AMENDED" in provision.text for provision in document.provisions)


def test_histories_captions_and_underlines_are_no_requirements():
    document = read("""
        Article 2 - GATES
        =================
        Section 4-10
        ------------
        § 4-10 Latches. Gates shall latch.
        Figure 3 Latch at 1200 mm
        § 4-11 Hinges. Gates shall swing.
        [Ord. 12, Sept. 3, 1988]
    """)
    assert said(document) == [("4-10", "Gates shall latch."), ("4-11", "Gates shall swing.")]
    assert headings(document, "swing") == ["GATES", "Hinges"]
    assert [figure.number for figure in document.figures] == ["Figure 3"]


@pytest.mark.parametrize(
    "entry",
    [
        "Box room means a room for trunks.",
        "BOX ROOM. A room for trunks.",
        "Box room: a room for trunks.",
        "Box room\nA room for trunks.",
        "(a) The term “box room” shall mean a room for trunks.",
        "Box room means a room for:\n(a) cases; or\n(b) trunks.",
    ],
)
def test_definitions_name_their_term(entry):
    provision = find(read(f"1.1 Definitions\n{entry}\n1.2 Rooms shall be dry."), "trunks")
    assert (provision.standing, provision.term.lower()) == ("definition", "box room")
