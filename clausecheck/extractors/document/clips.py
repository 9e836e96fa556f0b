"""Pictures of quoted passages, as the code prints them."""

import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from clausecheck.extractors.document.pdf.files import open_pdf
from clausecheck.extractors.document.pdf.sheets import bounds, overlap
from clausecheck.reasoning.rules import Box

SCALE = 1.75  # pixels to a point
WIDEST_PAGE = 3000  # pixels
MARGIN = (30.0, 4.0)  # points across and down; enough for a hanging section number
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
    page = document[number - 1]
    try:
        scale = min(SCALE, WIDEST_PAGE / max(page.get_size()))
        return page.render(scale=scale).to_pil().convert("RGB"), scale
    finally:
        page.close()


def _cut(page: Image.Image, scale: float, boxes: Sequence[Box]) -> Image.Image:
    extent = bounds(boxes)
    left = min(max(round((extent.left - MARGIN[0]) * scale), 0), page.width - 1)
    top = min(max(round((extent.top - MARGIN[1]) * scale), 0), page.height - 1)
    right = min(round((extent.right + MARGIN[1]) * scale), page.width)
    bottom = min(round((extent.bottom + MARGIN[1]) * scale), page.height)
    clip = page.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
    tint = Image.new("RGB", clip.size, "white")
    for box in boxes:
        if box.bottom - box.top < TALLEST_MARK:
            x0, x1 = box.left * scale - left - 2, box.right * scale - left + 2
            y0, y1 = box.top * scale - top - 2, box.bottom * scale - top + 2
            ImageDraw.Draw(tint).rectangle((x0, y0, x1, y1), fill=TINT)
    return ImageChops.multiply(clip, tint)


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
