"""A page as a reader would see it."""

import ctypes
from contextlib import closing
from typing import Any

import pypdfium2
from pypdfium2 import raw

from forensics_plugins.readers.pdf.text_layer import Box

_LONGEST_SIDE = 2200


class Rendering:
    def __init__(self, page: pypdfium2.PdfPage, scale: float = 1.5) -> None:
        """`scale` is in pixels to a point."""
        import numpy as np

        self._page = page
        self.scale = min(scale, _LONGEST_SIDE / max(1, *page.get_size()))
        with closing(page.render(self.scale, draw_annots=False, may_draw_forms=False)) as bitmap:
            self.pixels = bitmap.to_numpy()[..., :3].astype(np.int16)

    def within(self, box: Box) -> Any:
        """The pixels of that part of the page."""
        height, width, _ = self.pixels.shape
        x, y, corners = ctypes.c_int(), ctypes.c_int(), []
        for corner in (box[:2], box[2:]):
            raw.FPDF_PageToDevice(self._page, 0, 0, width, height, 0, *corner, x, y)
            corners.append((x.value, y.value))
        (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
        return self.pixels[max(0, top) : max(0, bottom + 1), max(0, left) : max(0, right + 1)]
