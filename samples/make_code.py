"""Typeset both editions of the sample code: python -m samples.make_code"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    KeepTogether,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

EDITIONS = (2025, 2028)
TITLE = "Sample Building Code"
FOLDER = Path(__file__).parent

_MARGIN, _GUTTER = 56, 24
_COLUMN = (A4[0] - 2 * _MARGIN - _GUTTER) / 2
_PAGE = (A4[0], 560)
_BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=12.5, leading=16.5, spaceAfter=10)
_CHAPTER = ParagraphStyle(
    "chapter", fontName="Helvetica-Bold", fontSize=15, leading=19, spaceAfter=12
)
_INDENTED = ParagraphStyle("indented", _BODY, leftIndent=14)
_ITEM = ParagraphStyle(
    "item",
    _BODY,
    leftIndent=32,
    bulletIndent=14,
    bulletFontName="Times-Roman",
    bulletFontSize=12.5,
    spaceAfter=4,
)
_CELL = ParagraphStyle("cell", fontName="Helvetica", fontSize=9, leading=11)
_COVER = ParagraphStyle("cover", _CHAPTER, fontSize=32, leading=40)


def edition_lines(new: bool) -> list[str]:
    """The lines of one edition, with numbered headings and resolved references."""
    lines, numbers, chapter, section = [], {}, 0, 0
    for line in (FOLDER / "code.txt").read_text(encoding="utf-8").splitlines():
        if not line or line[0] in ("%", "<" if new else ">"):
            continue
        line = re.sub(r"\{(.*?)~(.*?)\}", r"\2" if new else r"\1", line.lstrip("<>"))
        if line.startswith("# "):
            chapter, section = chapter + 1, 0
            line = f"# Chapter {chapter} {line[2:]}"
        elif line.startswith("## "):
            section += 1
            numbers[line[3:-1]] = f"{chapter}.{section}"
            line = f"## {chapter}.{section} {line[3:]}"
        lines.append(line)
    return [re.sub("@(.*?)@", lambda title: numbers[title[1]], line) for line in lines]


def _body(lines: list[str]) -> Iterator[Flowable]:
    opening = ""
    for sign, group in groupby(lines, lambda line: re.match(r"(##|[-#!?T|]) |", line)[0]):
        texts = [line.removeprefix(sign) for line in group]
        if sign == "# ":
            yield from (PageBreak(), Paragraph(texts[0], _CHAPTER))
        elif sign in ("## ", "T "):
            opening = f"<b>{texts[0]}</b> "
        elif sign == "- ":
            yield from (Paragraph(t, _ITEM, f"({chr(97 + i)})") for i, t in enumerate(texts))
        elif sign in ("! ", "? "):
            yield Paragraph(
                f"<b>{'Exception' if sign == '! ' else 'Note'}:</b> {texts[0]}", _INDENTED
            )
        elif sign == "| ":
            yield KeepTogether([Paragraph(opening, _BODY), _table(texts), Spacer(0, 10)])
        else:
            yield from (Paragraph(("" if i else opening) + t, _BODY) for i, t in enumerate(texts))


def _table(rows: list[str]) -> Table:
    cells = [
        [Paragraph(cell if place else f"<b>{cell}</b>", _CELL) for cell in row.split(" | ")]
        for place, row in enumerate(rows)
    ]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("BACKGROUND", (0, 0), (-1, 0), "#e8e8e8")]
    return Table(cells, [_COLUMN / len(cells[0])] * len(cells[0]), style=style)


def _front(lines: list[str], year: int) -> Iterator[Flowable]:
    yield from (Spacer(0, 110), Paragraph(TITLE, _COVER), Paragraph(f"{year} edition", _CHAPTER))
    yield Paragraph("An invented code, for demonstration only.", _BODY)
    yield from (PageBreak(), Paragraph("Contents", _CHAPTER))
    chapters = (line[2:] for line in lines if line.startswith("# "))
    for page, chapter in enumerate(chapters, 1):
        room = 380 - stringWidth(chapter, _BODY.fontName, _BODY.fontSize)
        dots = "." * int(room / stringWidth(".", _BODY.fontName, _BODY.fontSize))
        yield Paragraph(f"{chapter} {dots} {page}", _BODY)
    yield NextPageTemplate("columns")


def typeset(year: int, path: Path) -> None:
    def running_text(canvas: Canvas, document: BaseDocTemplate) -> None:
        canvas.setFont("Helvetica", 8.5)
        canvas.drawString(_MARGIN, _PAGE[1] - 34, f"{TITLE}, {year} edition")
        canvas.drawRightString(_PAGE[0] - _MARGIN, 26, str(document.page - 2))

    def frame(left: float, width: float) -> Frame:
        return Frame(left, 48, width, _PAGE[1] - 104, 0, 0, 0, 0)

    columns = [frame(_MARGIN, _COLUMN), frame(_MARGIN + _COLUMN + _GUTTER, _COLUMN)]
    templates = [
        PageTemplate("front", [frame(_MARGIN, _PAGE[0] - 2 * _MARGIN)]),
        PageTemplate("columns", columns, running_text),
    ]
    document = BaseDocTemplate(
        str(path), pagesize=_PAGE, pageTemplates=templates, title=TITLE, author="", invariant=True
    )
    lines = edition_lines(new=year == EDITIONS[1])
    document.build([*_front(lines, year), *_body(lines)])


if __name__ == "__main__":
    for edition in EDITIONS:
        typeset(edition, FOLDER / f"code-{edition}.pdf")
