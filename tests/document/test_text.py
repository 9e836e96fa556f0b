"""Codes in plain text, Markdown and HTML."""

import textwrap

import pytest

from clausecheck.extractors.document.provisions import Heading, Standing
from clausecheck.extractors.document.reader import read_document, read_plain_text
from clausecheck.extractors.document.sentences import split_sentences
from tests.document.typesetting import cells, find, lead_ins, said

WIDTH = "Every stairway that serves a hall shall be not less than 44 in. wide, as in Section 811.2."
LOFT = "A loft stairway in a house of one or two storeys shall be not less than 2.5 feet wide."
RISE = "at most 7 3/4 inches high, measured between the nosings of two treads that follow."
CODE = f"""SECTION 811
STAIRWAYS
811.1 Width. {WIDTH} Gates shall open outward.
Exceptions:
1. {LOFT}
2. Ladders that comply with Table 811.9.
811.2 Risers. Risers shall be:
(a) closed; and
(b) {RISE}
"""
READING = [
    ("811.1", "text", WIDTH),
    ("811.1", "text", "Gates shall open outward."),
    ("811.1", "exception", LOFT),
    ("811.1", "exception", "Ladders that comply with Table 811.9."),
    ("811.2", "text", "Risers shall be:"),
    ("811.2", "text", "closed; and"),
    ("811.2", "text", RISE),
]


def read(text):
    return read_plain_text(textwrap.dedent(text), "code.txt")


def saved(path, text):
    path.write_bytes(text.encode())
    return read_document(path)


def wrapped(width):
    return lambda text: "\n".join(textwrap.fill(line, width) for line in text.splitlines())


@pytest.mark.parametrize(
    "spoil",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\nExceptions:\n", " Exceptions: ").replace("\n2.", " 2."),
        lambda text: text.replace("\n(", " ("),
        lambda text: text.replace("1. A", "1.A").replace("1 Width. ", "1Width.\n"),
        lambda text: (
            text.replace("1. A", "1.\tA").replace("(a) ", "(a)\t").replace("(b) ", "(b)\t")
        ),
        lambda text: text.replace("1. A", "A").replace("\n2. ", "\n"),
        lambda text: text.replace("7 3/4", "73/4"),
        lambda text: text.replace("7 3/4", "7¾"),
        *(wrapped(width) for width in range(36, 100, 3)),
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_text_reads_the_same_however_it_was_saved(spoil, suffix, tmp_path):
    document = saved(tmp_path / f"code{suffix}", spoil(CODE))
    assert [(p.section, p.standing, p.text) for p in document.provisions] == READING
    assert document.provisions[0].headings == (
        Heading("811", "STAIRWAYS"),
        Heading("811.1", "Width"),
    )
    assert lead_ins(document, "closed") == ["Risers shall be:"]


@pytest.mark.parametrize(
    ("opening", "section"),
    [
        ("1011.5.2 Risers.", "1011.5.2"),
        ("[BE] R311.7 Stairways.", "R311.7"),
        ("7.2.2.2.1*", "7.2.2.2.1"),
        ("§28-301.1 Duties.", "28-301.1"),
        ("D1.2", "D1.2"),
        ("D3D14 Goings\n(1)", "D3D14"),
        ("9.8.4.1.(2)", "9.8.4.1"),
        ("Section 4\nDoors\n", "4"),
        ("Article 12 (Stairs)\n1.", "12"),
        ("12.—(1)", "12"),
        ("6 §", "6"),
        ("4.4.2 Internal stairs —", "4.4.2"),
    ],
)
def test_numbering_styles(opening, section):
    assert said(read(f"{opening} Stairs shall be lit.")) == [(section, "Stairs shall be lit.")]


@pytest.mark.parametrize(
    "sentence",
    [
        "2.1 m is the least headroom.",
        "1.6 W/m2K shall not be exceeded.",
        "900 mm handrails shall be fitted.",
        "Section 4 applies to ramps.",
        "Table 2 gives the widths.",
        "Exceptions to this rule are rare.",
        "Minimum width 900 mm",
        "Handrails on both sides.",
    ],
)
def test_a_lone_sentence_is_neither_number_nor_heading(sentence):
    assert said(read(sentence)) == [("", sentence)]


def test_a_short_imperative_is_no_title():
    document = read("""
        1.1 Keep each landing clear of doors.
        1.2 For winders, use the same going.
        1.3 Handrails should be smooth.
    """)
    assert [section for section, _ in said(document)] == ["1.1", "1.2", "1.3"]


def test_plain_numbers_are_sections_unless_a_list_claims_them():
    document = read("""
        1. Stairs
        Stairs shall be lit.
        2. Ramps
        Ramps shall have:
        1. a kerb;
        2. a rail; and
        3. a landing.
        3. Doors
        Doors shall open.
    """)
    assert [section for section, _ in said(document)] == ["1", "2", "2", "2", "2", "3"]


def test_the_letter_i_is_told_from_the_numeral():
    items = "\n".join(f"({letter}) item {letter};" for letter in "abcdefg")
    opening = f"1.1 A stair shall have:\n{items}\n(h) a rail that is:\n(i) smooth;\n"
    assert lead_ins(read(opening + "(ii) round."), "smooth")[0] == "a rail that is:"
    assert lead_ins(read(opening + "(j) a gate."), "smooth") == ["A stair shall have:"]


def test_items_that_lost_their_bullets_keep_their_lead_in():
    document = read("1.1 Guards shall have:\nno gap; and\nno foothold.\nGates shall latch.")
    assert lead_ins(document, "foothold") == ["Guards shall have:"]
    assert lead_ins(document, "Gates") == []


def test_a_glossary_hides_no_requirement():
    document = read('2 Definitions\n2.1 "Flight" means a run of steps.\n2.2 A flight shall be lit.')
    assert [(p.standing, p.term) for p in document.provisions] == [
        ("definition", "Flight"),
        ("text", ""),
    ]


def test_references_are_resolved_but_quantities_and_other_documents_are_not():
    document = read("""
        1.1 Stairs shall comply with 1.2 through 1.4.
        1.2 A rise of 1.3 m is allowed, as in Section 1.4 of the Safety Act.
        1.3 See paragraph 1.1.
        1.4 Ramps shall have a width of 1.2m.
    """)
    assert list(document.references.edges) == [
        ("1.1", "1.2"),
        ("1.1", "1.3"),
        ("1.1", "1.4"),
        ("1.3", "1.1"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Use\tWidth (mm)\nShops\t1400a\nHomes\t850",
        "Use      Width (mm)\n-------  ----------\nShops    1400 (a)\nHomes     850",
        "| Use | Width (mm) |\n|---|---|\n| Shops | 1400a |\n| Homes | 850 |",
        "Use\n\nWidth (mm)\n\nShops\n\n1400a\n\nHomes\n\n850",
    ],
)
def test_typed_tables(table):
    document = read(
        "5.1 Stairs shall comply with Table 5.1.\n5.2 Doors shall open.\n"
        f"TABLE 5.1\nSTAIRS\n{table}\n"
        "a. Or 1200 in kiosks.\n5.3 Gates shall latch."
    )
    (found,) = document.tables
    assert (found.number, found.caption, found.section) == ("Table 5.1", "STAIRS", "5.1")
    assert cells(found) == {
        ("Shops", "|", "Width (mm)"): "1400",
        ("Homes", "|", "Width (mm)"): "850",
    }
    assert [(n.mark, n.text, n.rows) for n in found.footnotes] == [
        ("a", "Or 1200 in kiosks.", (0,))
    ]
    assert [section for section, _ in said(document)] == ["5.1", "5.2", "5.3"]


def test_markdown_headings_lists_and_amendments(tmp_path):
    text = """\
        ## 3 Corridors
        ### For schools
        **3.1 Width.** Corridors shall be:
        - lit
          - by day
        - at least ~~900~~ 1200 mm wide

        ### For shops
        3.2 Corridors shall have an area of 4 m<sup>2</sup>.
    """
    document = saved(tmp_path / "code.md", textwrap.dedent(text))
    assert lead_ins(document, "by day") == ["lit", "Corridors shall be:"]
    assert [h.text for h in find(document, "at least 1200 mm").headings] == [
        "Corridors",
        "For schools",
        "Width",
    ]
    assert [h.text for h in find(document, "4 m².").headings] == ["Corridors", "For shops", ""]
    assert list(document.sections.successors("3")) == ["3.1", "3.2"]


def test_a_web_page_gives_what_a_browser_shows(tmp_path):
    page = """<title>Town Code</title><nav>Home</nav><script>var a = 1</script>
        <p><b>2.1 Rails.</b> Rails shall be 1<sup>1</sup>/<sub>2</sub> in. <del>or less</del> thick
        <span style="display:none">sometimes</span>on:<ol type=a><li>ramps;<li>stairs.</ol>
        <aside class=advisory><p>Thicker is better.
        <table><tr><th>Age<th>Size<tr><td>Child<td>1</table></aside>
        <table><caption>Table 2 Risers</caption>
        <tr><th rowspan=2>Use<th colspan=2>Riser (mm)<tr><th>Least<th>Most
        <tr><td colspan=3>Indoors
        <tr><td>Homes<td rowspan=2>150<td>200<sup>1</sup><tr><td>Shops<td>170
        <tfoot><tr><td colspan=3><sup>1</sup> 220 to a loft.</table>"""
    document = saved(tmp_path / "code.html", page)
    assert document.title == "Town Code"
    assert [(p.label, p.standing, p.text) for p in document.provisions] == [
        ("", "text", "Rails shall be 1 1/2 in. thick on:"),
        ("a.", "text", "ramps;"),
        ("b.", "text", "stairs."),
        ("", "advisory", "Thicker is better."),
    ]
    advice, table = document.tables
    assert (advice.standing, table.standing) == (Standing.ADVISORY, Standing.TEXT)
    assert cells(table) == {
        ("Indoors", "Homes", "|", "Riser (mm)", "Least"): "150",
        ("Indoors", "Homes", "|", "Riser (mm)", "Most"): "200",
        ("Indoors", "Shops", "|", "Riser (mm)", "Least"): "150",
        ("Indoors", "Shops", "|", "Riser (mm)", "Most"): "170",
    }
    assert [(n.mark, n.text, n.rows) for n in table.footnotes] == [("1", "220 to a loft.", (0,))]


def test_a_row_without_values_is_kept_but_is_no_value(tmp_path):
    text = "| Depth (m) | Width (mm) |\n|-|-|\n| 1 | 900 |\n| 2 | 950 |\n| 3 | |"
    (table,) = saved(tmp_path / "code.md", text).tables
    assert cells(table) == {
        ("1", "|", "Width (mm)"): "900",
        ("2", "|", "Width (mm)"): "950",
        ("|",): "3",
    }


@pytest.mark.parametrize(
    "sentences",
    [
        ["It shall be 36 in. (915 mm) wide.", "It shall be 7 in.", "See Fig. 4 and No. 5."],
        ["This applies to Group A.", "Doors comply with 404.2.", "Gates, e.g. Type B, need not."],
        ["Use 2 m min. in halls (see Part 2. Also Part 3).", "Stop."],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("cell", "notes"),
    [
        ("250b", "For SI: 1 foot = 304.8 mm.\na.See malls.\nb.With sprinklers."),
        ("250b", "a See malls.\nb With sprinklers."),
        ("250 [2]", "Further details:\n1. See malls.\n2. With sprinklers."),
    ],
)
def test_table_notes_as_they_are_copied(cell, notes):
    (table,) = read(f"Table 3 Routes\nUse\tLength (feet)\nShops\t{cell}\nHalls\t90\n{notes}").tables
    assert [cell.text for cell in table.cells] == ["250", "90"]
    assert (table.footnotes[-1].text, table.footnotes[-1].rows) == ("With sprinklers.", (0,))


def test_lettered_numbers_start_again_in_each_part():
    document = read("Part A Rooms\nA1. Rooms shall be lit.\nPart B Doors\nB1. Doors shall open.")
    assert [section for section, _ in said(document)] == ["A1", "B1"]


def test_a_header_row_may_open_with_an_abbreviation():
    text = "Table 2 Steps\nKind\tRise, mm\t\tRun, mm\n\tMax.\tMin.\tMax.\tMin."
    text += "\nLoft\t210\t130\t350\t240"
    (table,) = read_plain_text(text, "code").tables
    assert table.number == "Table 2"
    assert [(*cell.column_headings, cell.text) for cell in table.cells] == [
        ("Rise, mm", "Max.", "210"),
        ("Rise, mm", "Min.", "130"),
        ("Run, mm", "Max.", "350"),
        ("Run, mm", "Min.", "240"),
    ]
