"""Find the text that a page holds but does not show.

Text is suspect if it is on a layer, clipped, or lies under something drawn later. The page is
then rendered with and without it: words that change no dot are not seen.
"""

import ctypes
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops

from clausecheck.extractors.document.sheets import Rect, overlap

SCALE = 1.5  # dots to a point
MOST_DOTS = 2400
FAINTEST = 12  # of 255: a smaller change is not seen
EDGE = 45.0  # points at the top and bottom, where only running heads stand
_MOST_ROUNDS = 4


class TextObject(NamedTuple):
    """`address` is PDFium's. `is_invisible` text is set to draw nothing, as a scanner's is."""

    address: int
    rect: Rect
    layers: tuple[str, ...]
    is_suspect: bool
    is_invisible: bool


class Visibility:
    """Rectangles run from the top left of the page's box, before /Rotate.

    `shown_layers` are those whose text was seen on earlier pages; it is added to.
    """

    def __init__(
        self,
        textpage: pdfium.PdfTextPage,
        texts: Sequence[TextObject],
        images: Sequence[Rect],
        shown_layers: set[str],
    ) -> None:
        self._textpage = textpage
        self._texts = texts
        self._shown_layers = shown_layers
        self._scale = min(SCALE, MOST_DOTS / max(textpage.page.get_size()))
        drawn = [text.rect for text in texts if not text.is_invisible]
        invisible = [text for text in texts if text.is_invisible]
        # A scanner lays invisible text over its picture; anywhere else it says what is not shown.
        self.hidden = {
            text.address
            for text in invisible
            if not any(image.holds_centre(text.rect) for image in images)
            or any(rect.holds_centre(text.rect) for rect in drawn)
        }
        self.is_transcript = len(invisible) - len(self.hidden) > len(drawn)
        _, low, _, high = textpage.page.get_bbox()
        self.suspects = {
            text.address: text
            for text in texts
            if (text.is_suspect or not shown_layers.issuperset(text.layers))
            and not text.is_invisible
            and text.rect.bottom > EDGE
            and text.rect.top < high - low - EDGE
        }

    def shows(self, address: int, word: Rect) -> bool:
        """Whether a suspect object's word is seen. Its ends are left out, as neighbours touch."""
        core = word._replace(left=word.left + word.width / 8, right=word.right - word.width / 8)
        left, top, right, bottom = (round(edge * self._scale) for edge in core)
        change = self._changes[address].crop((left, top, right + 1, bottom + 1))
        is_seen = any(change.histogram()[FAINTEST:])
        if is_seen and not self._is_overlaid(self.suspects[address]):
            self._shown_layers.update(filter(None, self.suspects[address].layers))
        return is_seen

    def _is_overlaid(self, text: TextObject) -> bool:
        return not self._shown_layers.issuperset(text.layers) and any(
            other.layers != text.layers and other.rect.touches(text.rect) for other in self._texts
        )

    @cached_property
    def _changes(self) -> dict[int, Image.Image]:
        """For each suspect, how the page changes without it."""
        alike = defaultdict(list)
        for text in self._texts:
            alike[_whole_points(text.rect)].append(text)
        # PDFium gives the words of only one of several copies printed in one place.
        copies = {
            text.address: [t for t in others if t is not text and not self._has_words(t)]
            for text in self.suspects.values()
            if len(others := alike[_whole_points(text.rect)]) > 1
        }
        worded = [
            t for t in self.suspects.values() if t.address not in copies or self._has_words(t)
        ]
        page = self._textpage.page
        shown = render_without(page, (), self._scale)
        changes: dict[int, Image.Image] = {}
        for group in _apart(worded):
            left_out = [*group, *(copy for text in group for copy in copies.get(text.address, ()))]
            change = ImageChops.difference(shown, render_without(page, left_out, self._scale))
            changes |= {text.address: change for text in group}
        return changes

    def _has_words(self, text: TextObject) -> bool:
        handle = ctypes.cast(text.address, raw.FPDF_PAGEOBJECT)
        return bool(raw.FPDFTextObj_GetText(handle, self._textpage, None, 0) > len(b"\0\0"))


def _whole_points(rect: Rect) -> tuple[int, ...]:
    return tuple(map(round, rect))


def render_without(page: pdfium.PdfPage, texts: Sequence[TextObject], scale: float) -> Image.Image:
    handles = [ctypes.cast(text.address, raw.FPDF_PAGEOBJECT) for text in texts]
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, False)
    try:
        upright = -page.get_rotation() % 360
        bitmap = page.render(scale=scale, rotation=upright, grayscale=True, draw_annots=False)
        image: Image.Image = bitmap.to_pil().copy()
        return image
    finally:
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, True)


def _apart(texts: Sequence[TextObject]) -> list[list[TextObject]]:
    """Groups in which no text lies over another, so that each change has one cause."""
    groups: list[list[TextObject]] = [[] for _ in range(_MOST_ROUNDS)]
    lines: dict[int, list[tuple[Rect, int]]] = {}
    for text in texts:
        line = round(text.rect.bottom / 10)
        taken = {
            group
            for near in (line - 1, line, line + 1)
            for rect, group in lines.get(near, ())
            if overlap(rect, text.rect) > 2 and abs(rect.bottom - text.rect.bottom) < 7
        }
        group = min(set(range(_MOST_ROUNDS)) - taken, default=0)
        groups[group].append(text)
        lines.setdefault(line, []).append((text.rect, group))
    return [group for group in groups if group]
