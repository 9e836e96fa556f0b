"""Take the rules, shaded boxes and artwork of a page from PDFium."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from clausecheck.extractors.document.pdf.glyphs import unchecked
from clausecheck.extractors.document.pdf.visibility import TextObject
from clausecheck.extractors.document.sheets import Rect, bounds

THICKEST_RULE = 3.0  # points
SHORTEST_RULE = 2.5
STRAIGHT = 0.6  # how far a rule's ends may be out of line
MOST_SEGMENTS = 400  # in a path that may be a table's grid
SMALLEST_FRAME = 60.0
_WHITE = 250
_DEEPEST_FORM = 12
_PAGE_SIZED = 0.85

_page_object = unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p)
_form_object = unchecked(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
_type_of = unchecked(raw.FPDFPageObj_GetType)
_bounds_of = unchecked(raw.FPDFPageObj_GetBounds)
_matrix_of = unchecked(raw.FPDFPageObj_GetMatrix)
_count_segments = unchecked(raw.FPDFPath_CountSegments)
_count_members = unchecked(raw.FPDFFormObj_CountObjects)
_segment = unchecked(raw.FPDFPath_GetPathSegment, ctypes.c_void_p)
_segment_point = unchecked(raw.FPDFPathSegment_GetPoint)
_segment_type = unchecked(raw.FPDFPathSegment_GetType)
_draw_mode = unchecked(raw.FPDFPath_GetDrawMode)
_fill_colour = unchecked(raw.FPDFPageObj_GetFillColor)
_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)
_clip_path = unchecked(raw.FPDFPageObj_GetClipPath, ctypes.c_void_p)
_count_clips = unchecked(raw.FPDFClipPath_CountPaths)
_count_marks = unchecked(raw.FPDFPageObj_CountMarks)
_mark = unchecked(raw.FPDFPageObj_GetMark, ctypes.c_void_p)
_mark_name = unchecked(raw.FPDFPageObjMark_GetName)
_mark_value = unchecked(raw.FPDFPageObjMark_GetParamStringValue)
_LONGEST_NAME = ctypes.c_ulong(128)  # bytes
_UNDRAWN = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_LAYER = "OC\0".encode("utf-16-le")


@dataclass(slots=True)
class Drawing:
    """`rules` have no thickness. `art` bounds what is neither a rule nor a box.

    `grounds` bound what is not white, and is broad enough for white text to show on.
    """

    width: float
    height: float
    rules: list[Rect] = field(default_factory=list)
    shades: list[Rect] = field(default_factory=list)
    art: list[Rect] = field(default_factory=list)
    images: list[Rect] = field(default_factory=list)
    grounds: list[Rect] = field(default_factory=list)
    texts: list[TextObject] = field(default_factory=list)

    def turned(self, turns: int) -> "Drawing":
        if not turns:
            return self
        size = (self.height, self.width) if turns % 2 else (self.width, self.height)
        rules, shades, art, images = (
            [rect.turned(turns, self.width, self.height) for rect in kind]
            for kind in (self.rules, self.shades, self.art, self.images)
        )
        return Drawing(*size, rules, shades, art, images)

    def has_ground(self, x: float, y: float) -> bool:
        point = Rect(x, y, x, y).grown(THICKEST_RULE)
        return any(map(point.touches, chain(self.grounds, self.images, self.art)))

    def is_backdrop(self, rect: Rect) -> bool:
        """Whether it fills the page or bleeds off its edge."""
        bleeds = min(rect.left, rect.top, self.width - rect.right, self.height - rect.bottom) < 1
        return bleeds or self.fills_page(rect)

    def fills_page(self, rect: Rect) -> bool:
        return rect.width > _PAGE_SIZED * self.width and rect.height > _PAGE_SIZED * self.height


def read_drawing(page: pdfium.PdfPage, frame: tuple[float, float, float, float]) -> Drawing:
    x0, y0, x1, y1 = frame
    reader = _Reader(Drawing(x1 - x0, y1 - y0))
    objects = (_page_object(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page)))
    reader.read(objects, pdfium.PdfMatrix(1, 0, 0, -1, -x0, y1), 0)
    for left, right, y in _strike_annotations(page):
        reader.drawing.rules.append(Rect(left - x0, y1 - y, right - x0, y1 - y))
    reader.suspect_covered_text()
    return reader.drawing


def _strike_annotations(page: pdfium.PdfPage) -> Iterator[tuple[float, float, float]]:
    """The ends and height of each stroke that a PDF editor has laid over the text."""
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, part, quad)
                yield min(quad.x1, quad.x2), max(quad.x1, quad.x2), (quad.y1 + quad.y3) / 2
        raw.FPDFPage_CloseAnnot(annotation)


class _Reader:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self._covers: list[tuple[int, Rect]] = []  # each with the number of texts drawn before it
        self._name = ctypes.create_string_buffer(_LONGEST_NAME.value)
        self._name_length = ctypes.byref(ctypes.c_ulong())
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._ints = [ctypes.c_int() for _ in range(4)]
        self._floats_at = [ctypes.byref(value) for value in self._floats]
        self._ints_at = [ctypes.byref(value) for value in self._ints]

    def read(self, addresses: Iterable[int], matrix: pdfium.PdfMatrix, depth: int) -> None:
        for address in addresses:
            item = ctypes.c_void_p(address)
            kind = _type_of(item)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._read_text(item, matrix, depth)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._read_path(item, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.drawing.images.append(self._bounds(item, matrix))
                self._covers.append((len(self.drawing.texts), self.drawing.images[-1]))
            elif kind == raw.FPDF_PAGEOBJ_SHADING:
                self.drawing.grounds.append(self._bounds(item, matrix))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                members = (_form_object(item, n) for n in range(_count_members(item)))
                self.read(members, _own_matrix(item).multiply(matrix), depth + 1)

    def _read_text(self, item: Any, matrix: pdfium.PdfMatrix, depth: int) -> None:
        """A form may be clipped or on a layer as a whole, so any text in one is suspect."""
        is_suspect = depth > 0 or _count_clips(ctypes.c_void_p(_clip_path(item))) > 0
        marks = (ctypes.c_void_p(_mark(item, n)) for n in range(_count_marks(item)))
        layers = tuple(self._layer_name(mark) for mark in marks if self._is_layer(mark))
        _fill_colour(item, *self._ints_at)
        mode = _render_mode(item)
        is_clear = mode == raw.FPDF_TEXTRENDERMODE_FILL and not self._ints[3].value
        rect = self._bounds(item, matrix)
        self.drawing.texts.append(
            TextObject(item.value, rect, layers, is_suspect, is_clear or mode in _UNDRAWN)
        )

    def _is_layer(self, mark: Any) -> bool:
        self._name[0] = b"\0"
        _mark_name(mark, self._name, _LONGEST_NAME, self._name_length)
        return self._name.raw.startswith(_LAYER)

    def _layer_name(self, mark: Any) -> str:
        self._name.raw = bytes(len(self._name))
        _mark_value(mark, b"Name", self._name, _LONGEST_NAME, self._name_length)
        return self._name.raw.decode("utf-16-le", "replace").rstrip("\0")

    def suspect_covered_text(self) -> None:
        """Text under the picture of a whole page is a scanner's, and counts as invisible."""
        texts = self.drawing.texts
        if not texts or not any(count for count, _ in self._covers):
            return
        left, top, right, bottom = np.array([text.rect for text in texts]).T
        middle = (top + bottom) / 2
        for count, cover in self._covers:
            is_under = (cover.top < middle) & (middle < cover.bottom)
            is_under &= (cover.left < right - 1) & (left + 1 < cover.right)
            is_scan = cover in self.drawing.images and self.drawing.fills_page(cover)
            for n in np.flatnonzero(is_under[:count]):
                texts[n] = texts[n]._replace(
                    is_suspect=True, is_invisible=texts[n].is_invisible or is_scan
                )

    def _bounds(self, item: Any, matrix: pdfium.PdfMatrix) -> Rect:
        _bounds_of(item, *self._floats_at)
        left, bottom, right, top = self._floats
        x0, y0 = matrix.on_point(left.value, bottom.value)
        x1, y1 = matrix.on_point(right.value, top.value)
        return Rect(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def _read_path(self, item: Any, matrix: pdfium.PdfMatrix) -> None:
        rect, count = self._bounds(item, matrix), _count_segments(item)
        if min(rect.width, rect.height) <= THICKEST_RULE and count <= 5:
            self._add_box(rect)
            return
        _draw_mode(item, *self._ints_at[:2])
        if self._ints[0].value:
            self._covers.append((len(self.drawing.texts), rect))
        if count > MOST_SEGMENTS or (count > 5 and max(rect.width, rect.height) < SMALLEST_FRAME):
            self.drawing.art.append(rect)
            return
        is_stroked = bool(self._ints[1].value)
        if not is_stroked and self._is_white(item):
            return
        self.drawing.grounds.append(rect)
        outlines = list(self._outlines(item, count, _own_matrix(item).multiply(matrix)))
        edges = [edge for outline in outlines for edge in outline]
        straight = [edge for edge in edges if min(edge.width, edge.height) < STRAIGHT]
        # Rounded corners do not stop a frame from being one.
        if _length(straight) <= 0.85 * _length(edges):
            self.drawing.art.append(rect)
        elif is_stroked:
            for edge in straight:
                self._add_box(edge)
        else:
            for outline in outlines:
                self._add_box(bounds(outline))

    def _is_white(self, item: Any) -> bool:
        return bool(_fill_colour(item, *self._ints_at)) and all(
            channel.value >= _WHITE for channel in self._ints[:3]
        )

    def _outlines(self, item: Any, count: int, matrix: pdfium.PdfMatrix) -> Iterator[list[Rect]]:
        """The bounds of each segment, by subpath."""
        outline: list[Rect] = []
        x0 = y0 = 0.0
        for index in range(count):
            segment = ctypes.c_void_p(_segment(item, index))
            _segment_point(segment, *self._floats_at[:2])
            x, y = matrix.on_point(self._floats[0].value, self._floats[1].value)
            if _segment_type(segment) != raw.FPDF_SEGMENT_MOVETO:
                outline.append(Rect(min(x0, x), min(y0, y), max(x0, x), max(y0, y)))
            elif outline:
                yield outline
                outline = []
            x0, y0 = x, y
        if outline:
            yield outline

    def _add_box(self, rect: Rect) -> None:
        width, height = rect.width, rect.height
        if min(width, height) > THICKEST_RULE:
            self.drawing.shades.append(rect)
        elif width > max(height, SHORTEST_RULE):
            middle = rect.top + height / 2
            self.drawing.rules.append(Rect(rect.left, middle, rect.right, middle))
        elif height > SHORTEST_RULE:
            middle = rect.left + width / 2
            self.drawing.rules.append(Rect(middle, rect.top, middle, rect.bottom))


def _own_matrix(item: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    _matrix_of(item, ctypes.byref(matrix))
    return pdfium.PdfMatrix.from_raw(matrix)


def _length(edges: Iterable[Rect]) -> float:
    return sum(edge.width + edge.height for edge in edges)


def connected(rects: Iterable[Rect], reach: float) -> list[Rect]:
    """The bounds of each group of rectangles that come within `reach` of one another."""
    done: list[Rect] = []
    active: list[Rect] = []
    for left, top, right, bottom in sorted(rects, key=lambda rect: rect.top):
        apart = []
        for other in active:
            if other[3] + reach < top:
                done.append(other)
            elif other[0] - reach <= right and left <= other[2] + reach:
                left, right = min(left, other[0]), max(right, other[2])
                top, bottom = min(top, other[1]), max(bottom, other[3])
            else:
                apart.append(other)
        active = [*apart, Rect(left, top, right, bottom)]
    return done + active
