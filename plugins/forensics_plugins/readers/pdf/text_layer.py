"""A page's characters as PDFium gives them, with the place and size of each."""

import ctypes
import math
import re
from typing import Any

from pypdfium2 import raw

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points from the page's lower left corner."""
UNKNOWN = "\ufffd"
_CONTROLS = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\ufffe]")


class TextLayer:
    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self.text = _CONTROLS.sub(self._control, self._characters())
        """One character for each of PDFium's, so that an index means the same to both."""

    def _characters(self) -> str:
        count = max(0, raw.FPDFText_CountChars(self.handle))
        buffer = (ctypes.c_ushort * (count + 1))()
        written = raw.FPDFText_GetText(self.handle, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * written].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
        codes = (raw.FPDFText_GetUnicode(self.handle, index) for index in range(count))
        return "".join(chr(code) if code < 0x110000 else UNKNOWN for code in codes)

    def _control(self, found: re.Match[str]) -> str:
        """PDFium writes a hyphen at the end of a line as a control character."""
        return "-" if raw.FPDFText_IsHyphen(self.handle, found.start()) == 1 else UNKNOWN

    def cell(self, index: int) -> Box:
        """The room that a character takes, as high as its font."""
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self.handle, index, box)
        return box.left, box.bottom, box.right, box.top

    def ink(self, index: int) -> Box:
        left, right, bottom, top = self._numbers
        raw.FPDFText_GetCharBox(self.handle, index, left, right, bottom, top)
        return left.value, bottom.value, right.value, top.value

    def origin(self, index: int) -> tuple[float, float]:
        x, y = self._numbers[:2]
        raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        return x.value, y.value

    def setting(self, index: int) -> tuple[float, float]:
        """A character's size in points, and its line's angle in degrees."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self.handle, index)) * math.hypot(matrix.c, matrix.d)
        return size, math.degrees(math.atan2(matrix.b, matrix.a))


def union(boxes: list[Box]) -> Box:
    left, bottom, right, top = zip(*boxes, strict=True)
    return min(left), min(bottom), max(right), max(top)
