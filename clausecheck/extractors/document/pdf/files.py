"""Open a PDF, or say why it cannot be opened."""

import mmap
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from clausecheck.errors import InputError

MOST_PAGES = 10_000
MOST_BYTES = 2_000_000_000
_SIGNATURE_REACH = 4096  # bytes
_OBJECT = re.compile(rb"\d+ \d+ obj\b")
_PAGE_SIDES = (300.0, 792.0, 5000.0)  # points: the least, the usual and the most for the longer
_WRITTEN_ON = (
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_WIDGET,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_LINE,
)
_PDFIUM = threading.RLock()  # the library is not thread-safe


@contextmanager
def open_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    _check_ends(path)
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(path)
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            locked = "the PDF is password-protected; save a copy without the password"
            raise InputError(path, locked if is_locked else "the PDF is damaged") from error
        try:
            if len(document) > MOST_PAGES:
                raise InputError(path, f"a code may have at most {MOST_PAGES:,} pages; split it")
            yield document
        finally:
            document.close()


def load_page(document: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    """The page as it is shown: at a page's size, and with what an editor has written on it.

    Only the copy in memory is changed.
    """
    page = document[number - 1]
    is_written_on = any(kind in _WRITTEN_ON for kind in _annotation_kinds(page))
    if is_written_on:
        page.render(scale=0.01)  # gives strike-outs and the like their appearance
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    # PDFium ignores /UserUnit, so a page that has one seems to be a stamp or a hoarding.
    least, usual, most = _PAGE_SIDES
    is_out_of_scale = not least <= max(page.get_size()) <= most
    if is_out_of_scale:
        scale = usual / max(page.get_size())
        box = [edge * scale for edge in page.get_bbox()]
        matrix = pdfium.PdfMatrix().scale(scale, scale).to_raw()
        raw.FPDFPage_TransFormWithClip(page, matrix, None)
        page.set_mediabox(*box)
        page.set_cropbox(*box)
    if is_written_on or is_out_of_scale:
        page.close()
        return document[number - 1]
    return page


def _annotation_kinds(page: pdfium.PdfPage) -> Iterator[int]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        yield kind


def _check_ends(path: Path) -> None:
    """PDFium opens some truncated files without a word, with text missing."""
    size = path.stat().st_size
    if size > MOST_BYTES:
        raise InputError(path, f"a PDF may hold at most {MOST_BYTES // 10**9} GB")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        head = content[:_SIGNATURE_REACH]
        end = content.rfind(b"%%EOF")
        # Padding may follow the end mark, but an object there is the start of a lost part.
        is_whole = end >= 0 and not _OBJECT.search(content[end : end + _SIGNATURE_REACH])
    if b"%PDF-" not in head:
        is_web_page = b"<html" in head.lower() or b"<!doctype" in head.lower()
        hint = " but a web page; download it again, or rename it to .html" if is_web_page else ""
        raise InputError(path, f"the file is not a PDF{hint}")
    if not is_whole:
        raise InputError(path, "the PDF is truncated; download or copy it again")
