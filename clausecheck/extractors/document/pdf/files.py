"""Open a PDF, or say why it cannot be opened."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from clausecheck.errors import InputError

MOST_PAGES = 10_000
MOST_BYTES = 2_000_000_000
_SIGNATURE_REACH = 4096  # bytes from either end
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


def _check_ends(path: Path) -> None:
    """PDFium opens some truncated files without a word, with text missing."""
    size = path.stat().st_size
    if size > MOST_BYTES:
        raise InputError(path, f"a PDF may hold at most {MOST_BYTES // 10**9} GB")
    with path.open("rb") as file:
        head = file.read(_SIGNATURE_REACH)
        file.seek(max(size - _SIGNATURE_REACH, 0))
        tail = file.read()
    if b"%PDF-" not in head:
        is_web_page = b"<html" in head.lower() or b"<!doctype" in head.lower()
        hint = " but a web page; download it again, or rename it to .html" if is_web_page else ""
        raise InputError(path, f"the file is not a PDF{hint}")
    if b"%%EOF" not in tail:
        raise InputError(path, "the PDF is truncated; download or copy it again")
