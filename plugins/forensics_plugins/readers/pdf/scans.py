"""Pages that are pictures of text, which would otherwise be passed over in silence."""

from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2

from forensics_core import InputError
from forensics_plugins.readers.pdf.lines import Line
from forensics_plugins.readers.pdf.objects import Objects
from forensics_plugins.readers.pdf.rendering import Rendering
from forensics_plugins.readers.pdf.text_layer import union
from forensics_plugins.readers.visibility import WHITE, alike

_LITTLE = 200
"""Characters. A page with fewer has at most a stamp, a title or a caption."""
_LARGE = 0.4
"""The share of a page that a scan covers, at the least."""
_MANY_LINES = 10
_REMEDY = "Run it through OCR first (ocrmypdf --redo-ocr), or take out pages that hold no text."


def refuse(document: pypdfium2.PdfDocument, pages: list[list[Line]], pictured: list[bool]) -> None:
    texts = [" ".join(line.text for line in page) for page in pages]
    times = Counter(texts)
    for number, text in enumerate(texts):
        is_stamp = times[text] > max(1, len(pages) / 2)
        if pictured[number] and (is_stamp or len(text) < _LITTLE):
            own = [] if is_stamp else pages[number]
            with closing(document[number]) as page:
                if _is_scan(page, own, is_cover=number == 0 and len(pages) > 2):
                    stamp = " with no text but a stamp or caption" if text else ""
                    raise InputError(
                        f"Page {number + 1} of {len(pages)} is a picture{stamp}: it is probably "
                        f"a scan. {_REMEDY}"
                    )
    blank = texts.count("")
    if 2 * blank > len(pages) or not pages:
        raise InputError(
            f"{blank} of its {len(pages)} page(s) have no text: it is probably a scan. {_REMEDY}"
        )


def _is_scan(page: pypdfium2.PdfPage, lines: list[Line], is_cover: bool) -> bool:
    import numpy as np

    objects = Objects(page.raw)
    if any(not text.painted for text in objects.texts) and lines:
        return False  # OCR has read it.
    # Letters may also have been turned into shapes.
    shapes = [shape for shape in objects.shapes if not alike(shape.colour, WHITE)]
    if not (boxes := [drawn.box for drawn in objects.pictures or shapes]):
        return False
    rendering = Rendering(page, scale=2.5)
    grey = rendering.within(union(boxes)).mean(axis=2)
    if not grey.size:
        return False
    is_paper = float(np.median(grey)) > 150
    if is_cover and not is_paper:
        return False
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    share = area / max(1, page.get_width() * page.get_height())
    if not lines and share > _LARGE:
        return True
    if len(lines) <= 2 and objects.pictures and share > 2 * _LARGE and not is_cover:
        return True
    upright, sideways = (_printed_lines(side, rendering.scale) for side in (grey, grey.T))
    return upright >= (len(lines) + 3 if lines else 1) or sideways >= len(lines) + _MANY_LINES


def _printed_lines(grey: Any, scale: float) -> int:
    """By its projection profile: print is bands of many strokes, with clear paper between."""
    import numpy as np

    ink = abs(grey - np.median(grey)) > 50
    most = printed = inked = 0
    # In narrow strips, the lines of a crooked scan still keep apart.
    for strip in np.array_split(ink, max(1, int(ink.shape[1] / scale / 80)), axis=1):
        strokes = (strip[:, 1:] & ~strip[:, :-1]).sum(axis=1)
        edges = np.flatnonzero(np.diff(strokes > 2, prepend=False, append=False))
        bands = [
            end - start
            for start, end in edges.reshape(-1, 2)
            if 3 < (end - start) / scale < 30 and strokes[start:end].max() >= 8
        ]
        most = max(most, len(bands) if 2 * sum(bands) > (strokes > 2).sum() else 0)
        printed, inked = printed + sum(bands), inked + strip.any(axis=1).sum()
    # A chart has a few labels, and a photograph a few stripes, among much other ink.
    return most if most >= _MANY_LINES or 2 * printed > inked else 0
