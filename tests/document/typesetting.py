"""Make PDFs for the tests, in several faces and measures."""

import re
from dataclasses import dataclass

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY, TA_LEFT
from reportlab.lib.pagesizes import A4, A5, letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.document.reader import read_document

for name, file in (("Vera", "Vera"), ("Vera-Bold", "VeraBd"), ("Vera-Italic", "VeraIt")):
    pdfmetrics.registerFont(TTFont(name, f"{file}.ttf"))
pdfmetrics.registerFontFamily("Vera", "Vera", "Vera-Bold", "Vera-Italic", "Vera-Bold")


@dataclass(frozen=True)
class Press:
    font: str = "Helvetica"
    bold: str = "Helvetica-Bold"
    size: float = 10
    leading: float = 1.25
    spacing: float = 5
    margin: float = 60
    columns: int = 1
    gutter: float = 18
    justified: bool = False
    page: tuple = A4

    def __str__(self):
        return f"{self.font}-{self.size}-{self.columns}"

    @property
    def width(self):
        return (self.page[0] - 2 * self.margin - self.gutter * (self.columns - 1)) / self.columns

    def text(self, markup, label=None, depth=0, scale=1, **style):
        hang = 2.6 * self.size if label else 0
        indent = 1.6 * self.size * depth
        settings = {
            "fontName": self.font,
            "fontSize": self.size * scale,
            "leading": self.size * scale * self.leading,
            "spaceAfter": self.spacing,
            "leftIndent": indent + hang,
            "bulletIndent": indent,
            "bulletFontName": self.font,
            "bulletFontSize": self.size * scale,
            "alignment": TA_JUSTIFY if self.justified else TA_LEFT,
        }
        return Paragraph(markup, ParagraphStyle("text", **settings | style), bulletText=label)

    def heading(self, markup, scale=1.0, centred=False):
        alignment = TA_CENTER if centred else TA_LEFT
        return self.text(
            f"<b>{markup}</b>", scale=scale, alignment=alignment, spaceBefore=8, keepWithNext=True
        )

    def table(self, rows, rules, headers=1, spans=(), centred=False, **options):
        def cell(text, row, column):
            alignment = TA_CENTER if centred and column else TA_LEFT
            markup = f"<b>{text}</b>" if row < headers else text
            return self.text(markup, scale=0.88, alignment=alignment)

        cells = [[cell(text, r, c) for c, text in enumerate(row)] for r, row in enumerate(rows)]
        ruling = {
            "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
            "rows": [
                ("LINEBELOW", (0, 0), (-1, -1), 0.5, "black"),
                ("LINEABOVE", (0, 0), (-1, 0), 0.5, "black"),
            ],
            "head": [
                ("LINEABOVE", (0, 0), (-1, 0), 1, "black"),
                ("LINEBELOW", (0, headers - 1), (-1, headers - 1), 0.5, "black"),
                ("LINEBELOW", (0, -1), (-1, -1), 1, "black"),
            ],
            "shaded": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", "white"])],
            "none": [],
        }[rules]
        style = [*ruling, *(("SPAN", *span) for span in spans)]
        style.append(("VALIGN", (0, 0), (-1, -1), "MIDDLE" if centred else "TOP"))
        share = self.width / (len(rows[0]) + 0.6)
        widths = [1.6 * share] + [share] * (len(rows[0]) - 1)
        return Table(cells, widths, style=style, spaceAfter=self.spacing + 3, **options)

    def read(self, path, story, decorate=None):
        """Typeset the story under a running head and foot, and read it back."""
        width, height = self.page

        def furnish(canvas, document):
            canvas.setFont(self.font, self.size * 0.85)
            canvas.drawString(self.margin, height - 36, "Harbour County Code 2040")
            canvas.drawRightString(width - self.margin, height - 36, "MEANS OF ESCAPE")
            canvas.drawCentredString(width / 2, 30, f"10-{document.page + 6}")
            if decorate:
                decorate(canvas)

        frames = [
            Frame(
                self.margin + n * (self.width + self.gutter),
                56,
                self.width,
                height - 116,
                0,
                0,
                0,
                0,
            )
            for n in range(self.columns)
        ]
        template = BaseDocTemplate(str(path), pagesize=self.page)
        template.addPageTemplates(PageTemplate(frames=frames, onPage=furnish))
        template.build(list(story))
        return read_document(path)


PRESSES = [
    Press(),
    Press("Times-Roman", "Times-Bold", 10, 1.1, 4, 54, 2, 14, True, letter),
    Press("Vera", "Vera-Bold", 8.5, 1.4, 3, 45, 2, 24, False, A4),
    Press("Times-Roman", "Times-Bold", 12, 1.2, 0, 50, 1, 0, True, A5),
    Press("Helvetica", "Helvetica-Bold", 9, 1.2, 6, 72, 2, 12, True, letter),
]


def drawn(path, *pages, size=A4, **options):
    """Read a PDF whose pages are drawn by functions of a canvas."""
    canvas = Canvas(str(path), pagesize=size, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 11)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return read_document(path)


def lines(*texts, x=72, y=700, step=15):
    def draw(canvas):
        for number, text in enumerate(texts):
            canvas.drawString(x, y - number * step, text)

    return draw


def said(document, standing=Standing.TEXT):
    return [(p.section, p.text) for p in document.provisions if p.standing is standing]


def find(document, words):
    (provision,) = [p for p in document.provisions if words in p.text]
    return provision


def lead_ins(document, words):
    chain, provision = [], find(document, words)
    while provision.lead_in is not None:
        provision = document.provisions[provision.lead_in]
        chain.append(provision.text)
    return chain


def cells(table):
    return {(*cell.row_headings, "|", *cell.column_headings): cell.text for cell in table.cells}


def bare(markup):
    return re.sub("<[^>]*>", "", markup)
