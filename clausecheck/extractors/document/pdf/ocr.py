"""Read a page that has no usable text layer, with Tesseract."""

import re
import statistics
from functools import cache
from importlib.util import find_spec

import pypdfium2 as pdfium

from clausecheck.extractors.document.pdf.sheets import Piece

CURE = "install the Tesseract program and `pip install clausecheck[ocr]`"
DOTS_PER_POINT = 300 / 72
MOST_DOTS = 6000  # along a side
LEAST_CONFIDENCE = 60  # of 100, the median over a page's words
SAME_SIZE = 0.22  # sizes judged from an image differ by this share from line to line
_LINES = "//*[@class='ocr_line' or @class='ocr_header' or @class='ocr_caption' or @class='ocr_textfloat']"


@cache
def is_available() -> bool:
    if not find_spec("pytesseract"):
        return False
    import pytesseract

    try:
        pytesseract.get_tesseract_version()
    except pytesseract.TesseractNotFoundError:
        return False
    return True


def recognise(page: pdfium.PdfPage) -> tuple[list[Piece], int] | None:
    """The words, and the clockwise quarter turns that made the page upright. None if illegible."""
    import pytesseract

    scale = min(DOTS_PER_POINT, MOST_DOTS / max(page.get_size()))
    image = page.render(scale=scale, grayscale=True).to_pil()
    for turns in (0, 1, 3, 2):
        try:
            found = pytesseract.image_to_pdf_or_hocr(
                image.rotate(-90 * turns, expand=True),
                extension="hocr",
                config=f"--psm 4 --dpi {round(72 * scale)}",
            )
        except pytesseract.TesseractError:
            return None
        pieces, confidence = _words(found, scale)
        if confidence >= LEAST_CONFIDENCE:
            return _with_even_sizes(pieces), turns
    return None


def _words(hocr: bytes, scale: float) -> tuple[list[Piece], float]:
    import lxml.html

    pieces, confidences = [], []
    for line in lxml.html.fromstring(hocr).xpath(_LINES):
        facts = _facts(line.get("title"))
        base = (facts["bbox"][3] + facts.get("baseline", [0, 0])[1]) / scale
        for word in line:
            own, text = _facts(word.get("title")), word.text_content().strip()
            if text.strip("|_"):
                left, _, right, _ = (value / scale for value in own["bbox"])
                pieces.append(Piece(left, right, base, facts["x_size"][0] / scale, text))
                confidences.append(0 if "textangle" in facts else own["x_wconf"][0])
    return pieces, statistics.median(confidences) if confidences else 100


def _facts(title: str) -> dict[str, list[float]]:
    fields = (field.split() for field in title.split(";"))
    return {
        name: [float(v) for v in values if re.fullmatch(r"-?[\d.]+", v)] for name, *values in fields
    }


def _with_even_sizes(pieces: list[Piece]) -> list[Piece]:
    usual = round(statistics.median(piece.size for piece in pieces)) if pieces else 0
    return [
        piece._replace(
            size=usual if abs(piece.size - usual) < SAME_SIZE * usual else round(piece.size)
        )
        for piece in pieces
    ]
