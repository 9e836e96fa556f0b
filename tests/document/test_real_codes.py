"""Published codes, against what their pages show."""

from functools import cache

import pytest

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.document.reader import read_document

read = cache(read_document)


@pytest.fixture
def code(data):
    return lambda name: read(next((data / "codes").glob(f"*{name}*")))


def values(document, number):
    (table,) = [table for table in document.tables if table.number == number]
    return table, [cell.text for cell in table.cells]


def test_a_table_with_broken_rules_and_notes_in_its_frame(code):
    table, texts = values(code("k-2013"), "Table 1.1")
    assert texts == "150 220 220 300 150 190 250 400 150 170 250 400".split()
    assert table.cells[3].column_headings == ("Going", "Maximum (mm)")
    assert [(note.mark, note.rows) for note in table.footnotes[:3]] == [
        ("1", (0,)),
        ("2", (0,)),
        ("3", (2,)),
    ]
    assert (table.place.page, table.place.printed_page) == (15, "5")


def test_a_table_captioned_as_a_diagram_with_sketches_in_its_cells(code):
    table, texts = values(code("k-2013"), "Diagram 3.1")
    assert [text.split("mm")[0] for text in texts[:7]] == "900 1100 900 1100 900 800 900".split()
    assert (
        table.cells[0].row_headings[0]
        == table.cells[1].row_headings[0]
        != table.cells[2].row_headings[0]
    )


def test_subheadings_reach_over_pages(code):
    innermost = {
        p.section: p.headings[-2].text
        for p in code("k-2013").provisions
        if p.section.startswith("1.")
    }
    assert innermost["1.9"] == innermost["1.16"] == innermost["1.24"] == "For dwellings"
    assert innermost["1.6"] == innermost["1.8"] == innermost["1.15"] != innermost["1.16"]


def test_a_list_runs_through_columns_pages_and_diagrams(code):
    items = [p for p in code("m-vol2").provisions if p.section == "1.33" and p.lead_in is not None]
    assert "".join(item.label[0] for item in items) == "abcdefghijklmnop"
    assert len({item.lead_in for item in items}) == 1
    assert {item.place.page for item in items} == {22, 23, 24}


def test_a_heading_centred_over_two_columns_heads_both(code):
    table, texts = values(code("l-vol1"), "Table 4.3")
    assert texts == "0.35 0.16 0.70 0.55 0.70 0.30 0.70 0.25".split()
    assert {cell.column_headings[0] for cell in table.cells} == {"U-value W/(m²·K)"}


def test_a_decimal_point_from_the_symbol_font(code):
    table, _ = values(code("victoria"), "Table 82")
    assert table.cells[0].row_headings[0].startswith("3.6 m")


def test_a_decree_has_its_sections_in_order_and_no_broken_sentence(code):
    document = code("fi-decree-accessibility")
    assert list(document.sections) == [str(n) for n in range(1, 15)]
    second = [p for p in document.provisions if p.section == "2" and p.standing is Standing.TEXT]
    assert all(p.text[0].isupper() and p.text.endswith(".") for p in second)


def test_exceptions_advice_and_figures_in_markdown(code):
    document = code("ada-2010-standards")
    standings = [p.standing for p in document.provisions if p.section == "404.2.3"]
    assert standings.count(Standing.EXCEPTION) == 2
    (figure,) = [figure for figure in document.figures if figure.section == "404.2.3"]
    assert (figure.number, len(figure.labels)) == ("Figure 404.2.3", 4)
    assert list(document.sections.predecessors("404.2.3")) == ["404.2"]
    assert document.references.has_edge("405.8", "505")


@pytest.mark.parametrize("name", ["k-2013", "l-vol1", "m-vol2", "f-vol1", "q-2015"])
def test_running_heads_reach_neither_sentences_nor_headings(code, name):
    for provision in code(name).provisions:
        if provision.place.page > 2:
            assert "ONLINE" not in provision.text + str(provision.headings)
