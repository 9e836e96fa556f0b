"""Word files, with their automatic numbers, tables and tracked changes."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from clausecheck.extractors.document.reader import read_document
from tests.document.typesetting import cells, find, lead_ins, said

LEVELS = [("decimal", "%1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]


def element(tag, inner="", attributes=""):
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inner}</w:{tag}>")


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


class Code:
    def __init__(self, path):
        self.path, self.file = path, docx.Document()
        levels = "".join(
            f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
            for n, (style, text) in enumerate(LEVELS)
        )
        numbering = self.file.part.numbering_part.element
        numbering.insert(0, element("abstractNum", levels, 'w:abstractNumId="90"'))
        numbering.append(element("num", '<w:abstractNumId w:val="90"/>', 'w:numId="90"'))
        self.file.styles["Heading 1"].element.pPr.append(element("numPr", '<w:numId w:val="90"/>'))

    def add(self, runs, level=None, mark=""):
        number = (
            f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>' if level else ""
        )
        inner = f"<w:pPr>{number}<w:rPr>{mark}</w:rPr></w:pPr>{runs}"
        self.file.element.body.insert(-1, element("p", inner))

    def read(self):
        self.file.save(self.path)
        return read_document(self.path)


@pytest.fixture
def code(tmp_path):
    return Code(tmp_path / "code.docx")


def test_automatic_numbers_and_headings(code):
    code.file.add_heading("Harbour Code", 0)
    code.file.add_heading("Gates", 1)
    code.add(run("Gates shall latch."), 1)
    code.file.add_heading("Stairs", 1)
    code.file.add_heading("In boathouses", 2)
    code.add(run("Stairs shall be:"), 1)
    code.add(run("lit; and"), 2)
    code.add(run("railed:"), 2)
    code.add(run("on the water side."), 3)
    code.add(run("Landings shall have 2 m") + run("2", '<w:vertAlign w:val="superscript"/>'), 1)
    document = code.read()
    assert document.title == "Harbour Code"
    assert list(document.sections) == ["1", "1.1", "2", "2.1", "2.2"]
    assert find(document, "water").path == ("(b)", "(i)")
    assert lead_ins(document, "water") == ["railed:", "Stairs shall be:"]
    assert [h.text for h in find(document, "2 m²").headings] == ["Stairs", "In boathouses", ""]


def test_tracked_changes_are_accepted_and_hidden_words_left_out(code):
    code.file.add_heading("Gates", 1)
    code.add(f"<w:del>{run('Gates shall be red.')}</w:del>", 1, mark="<w:del/>")
    code.add(
        run("Gates shall be ")
        + "<w:del><w:r><w:delText>600</w:delText></w:r></w:del>"
        + f"<w:ins>{run('900')}</w:ins><w:moveFrom>{run(' or so')}</w:moveFrom>"
        + run(" or 800", "<w:strike/>")
        + run(" (check)", "<w:vanish/>")
        + run(" mm wide.", '<w:strike w:val="0"/>'),
        1,
    )
    assert said(code.read()) == [("1.1", "Gates shall be 900 mm wide.")]


def test_a_table_with_merged_cells_and_a_deleted_row(code):
    code.file.add_paragraph("3.1 Steps shall comply with Table 3.")
    code.file.add_paragraph("Table 3 Steps", "Caption")
    rows = [["Use", "Rise (mm)", ""], ["", "Least", "Most"], ["Huts", "90", "230"]]
    rows += [["Homes", "140", "200*"], ["Shops", "", "170"]]
    table = code.file.add_table(5, 3)
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(3, 1).merge(table.cell(4, 1))
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            if text:
                table.cell(row, column).text = text
    table.rows[2]._tr.insert(0, element("trPr", "<w:del/>"))
    code.file.add_paragraph("* 220 to a loft.")
    (found,) = code.read().tables
    assert cells(found) == {
        ("Homes", "|", "Rise (mm)", "Least"): "140",
        ("Homes", "|", "Rise (mm)", "Most"): "200",
        ("Shops", "|", "Rise (mm)", "Least"): "140",
        ("Shops", "|", "Rise (mm)", "Most"): "170",
    }
    assert (found.number, found.section, found.footnotes[0].rows) == ("Table 3", "3.1", (0,))


def test_a_table_that_only_lays_out_numbered_paragraphs(code):
    rules = [("4.1", "Gates shall latch."), ("4.2", "Rails shall be smooth.")]
    for row, texts in zip(code.file.add_table(2, 2).rows, rules, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    assert said(code.read()) == rules
