"""What is drawn on a page, in the order of drawing."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

import pypdfium2
from pypdfium2 import raw

from forensics_plugins.readers.pdf.text_layer import Box
from forensics_plugins.readers.visibility import Colour

_THINNEST = 3
"""Points. A shape that is thinner is a rule or an underline, and hides nothing."""
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@dataclass(slots=True)
class Text:
    handle: Any
    colour: Colour
    opacity: int
    size: float
    painted: bool
    place: pypdfium2.PdfMatrix
    """From the coordinates of the form that holds it to the page's."""


@dataclass(slots=True)
class Shape:
    box: Box
    colour: Colour
    texts_below: int
    """How many texts were drawn before it."""


class Objects:
    def __init__(self, page: Any) -> None:
        self.texts: list[Text] = []
        self.shapes: list[Shape] = []
        self.pictures: list[Shape] = []
        self._channels = [ctypes.c_uint() for _ in range(4)]
        self._matrix = raw.FS_MATRIX()
        count = raw.FPDFPage_CountObjects(page)
        self._add(
            [raw.FPDFPage_GetObject(page, n) for n in range(count)], pypdfium2.PdfMatrix(), 255
        )

    def _add(self, handles: list[Any], place: pypdfium2.PdfMatrix, opacity: int) -> None:
        scale = math.hypot(place.c, place.d)
        matrix, size, fill = self._matrix, ctypes.c_float(), ctypes.c_int()
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                raw.FPDFPageObj_GetMatrix(handle, matrix)
                raw.FPDFTextObj_GetFontSize(handle, size)
                points = abs(size.value) * math.hypot(matrix.c, matrix.d) * scale
                painted = raw.FPDFTextObj_GetTextRenderMode(handle) not in _UNPAINTED
                colour, own = self._paint(handle)
                self.texts.append(Text(handle, colour, min(own, opacity), points, painted, place))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(handle, matrix)
                count = raw.FPDFFormObj_CountObjects(handle)
                parts = [raw.FPDFFormObj_GetObject(handle, n) for n in range(count)]
                inner = pypdfium2.PdfMatrix.from_raw(matrix).multiply(place)
                self._add(parts, inner, min(opacity, self._paint(handle)[1]))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(Shape(bounds(handle, place), (0, 0, 0), len(self.texts)))
            elif raw.FPDFPath_GetDrawMode(handle, fill, ctypes.c_int()) and fill.value:
                left, bottom, right, top = box = bounds(handle, place)
                if min(right - left, top - bottom) > _THINNEST:
                    self.shapes.append(Shape(box, self._paint(handle)[0], len(self.texts)))

    def _paint(self, handle: Any) -> tuple[Colour, int]:
        red, green, blue, alpha = self._channels
        if not raw.FPDFPageObj_GetFillColor(handle, red, green, blue, alpha):
            return (0, 0, 0), 255
        return (red.value, green.value, blue.value), alpha.value


def bounds(handle: Any, place: pypdfium2.PdfMatrix) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    box: Box = place.on_rect(*(side.value for side in sides))
    return box
