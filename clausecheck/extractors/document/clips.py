"""Pictures of quoted passages, as the code prints them."""

import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from clausecheck.extractors.document.pdf.files import load_page, open_pdf
from clausecheck.extractors.document.sheets import Rect, bounds, overlap
from clausecheck.reasoning.rules import Box

SCALE = 1.75  # pixels to a point
WIDEST_PAGE = 3000  # pixels
MARGIN = 3.0  # points
BLANK = 10.0  # points; wider than a space, narrower than a gutter
INK = 160  # of 255
LINE_GAP = 30.0  # points, beyond which the next box gets a picture of its own
TALLEST_MARK = 40.0  # points; a whole table is shown but not tinted
TINT = (255, 243, 176)
COLOURS = 16
_SEAM = 6  # pixels between the parts of a passage


def clip_regions(path: Path, regions: Sequence[Sequence[Box]]) -> list[bytes]:
    """A PNG for each region with its boxes tinted; empty for one that has none on any page."""
    if not any(regions):
        return [b"" for _ in regions]
    on_page: dict[int, list[tuple[int, list[Box]]]] = defaultdict(list)
    for number, boxes in enumerate(regions):
        for stretch in _stretches(boxes):
            on_page[stretch[0].page].append((number, stretch))
    parts: list[list[Image.Image]] = [[] for _ in regions]
    with open_pdf(path) as document:
        for page in sorted(page for page in on_page if 1 <= page <= len(document)):
            image, scale = _render(document, page)
            for number, stretch in on_page[page]:
                parts[number].append(_cut(image, scale, stretch))
    return [_png(images) if images else b"" for images in parts]


def _stretches(boxes: Sequence[Box]) -> list[list[Box]]:
    """Runs of boxes that lie together, split where a passage changes column or page."""
    stretches: list[list[Box]] = []
    for box in boxes:
        if stretches and stretches[-1][0].page == box.page:
            extent = bounds(stretches[-1])
            is_below = extent.top - 1 <= box.top <= extent.bottom + LINE_GAP
            if is_below and (len(stretches[-1]) == 1 or overlap(extent, box) > -LINE_GAP):
                stretches[-1].append(box)
                continue
        stretches.append([box])
    return stretches


def _render(document: pdfium.PdfDocument, number: int) -> tuple[Image.Image, float]:
    page = load_page(document, number)
    try:
        scale = min(SCALE, WIDEST_PAGE / max(page.get_size()))
        return page.render(scale=scale).to_pil().convert("RGB"), scale
    finally:
        page.close()


def _cut(page: Image.Image, scale: float, boxes: Sequence[Box]) -> Image.Image:
    rects = [Rect(*(scale * edge for edge in (b.left, b.top, b.right, b.bottom))) for b in boxes]
    extent = bounds(rects).grown(MARGIN * scale)
    top = min(max(round(extent.top), 0), page.height - 1)
    strip = page.crop((0, top, page.width, max(min(round(extent.bottom), page.height), top + 1)))
    tint = Image.new("RGB", strip.size, "white")
    for rect in rects:
        if rect.height < TALLEST_MARK * scale:
            ImageDraw.Draw(tint).rectangle(
                rect._replace(top=rect.top - top, bottom=rect.bottom - top).grown(2), fill=TINT
            )
    left, right = _whole_lines(strip, extent, round(BLANK * scale))
    return ImageChops.multiply(strip, tint).crop((left, 0, right, strip.height))


def _whole_lines(strip: Image.Image, extent: Rect, blank: int) -> tuple[int, int]:
    """The extent, widened to the nearest blank space, so that no word is cut in half."""
    inked = bytes(strip.convert("L").point(lambda grey: grey < INK).getprojection()[0])
    start = min(max(round(extent.left), 0), strip.width - 1)
    end = min(max(round(extent.right), start + 1), strip.width)
    before = inked.rfind(bytes(blank), 0, start + blank // 2)
    after = inked.find(bytes(blank), end - blank // 2)
    return (
        start if before < 0 else before + blank // 2,
        end if after < 0 else after + blank // 2 + 1,
    )


def _png(parts: Sequence[Image.Image]) -> bytes:
    height = sum(part.height + _SEAM for part in parts) - _SEAM
    whole = Image.new("RGB", (max(part.width for part in parts), height), "white")
    top = 0
    for part in parts:
        whole.paste(part, (0, top))
        top += part.height + _SEAM
    buffer = io.BytesIO()
    whole.quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(buffer, "PNG")
    return buffer.getvalue()
