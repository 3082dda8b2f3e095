"""Text that is on a page but cannot be seen there.

A text is suspected if it is faint, has the colour of the paper or of a shape, or is drawn over.
The page is then rendered with and without it: if nothing changes, nobody sees it.
"""

import ctypes
import re
from collections import defaultdict
from functools import cache, partial
from typing import Any

import pypdfium2
from pypdfium2 import raw

from forensics_plugins.readers.pdf.objects import Objects, Shape, Text, bounds
from forensics_plugins.readers.pdf.rendering import Rendering
from forensics_plugins.readers.pdf.text_layer import Box, TextLayer, union
from forensics_plugins.readers.visibility import FAINT, TINY, WHITE, Colour, alike

NOTHING, GAP = "\0", "\1"
"""What stands in the text layer for a character that is not seen."""
_TINY_STRETCH = re.compile(f"(?<=[^\\s{NOTHING}]) ?{NOTHING}[ {NOTHING}]*+(?=\\S)")
_LARGEST = 50
"""Of a page's shapes, only so many are tried as a ground or a cover."""


def hide_unseen(page: pypdfium2.PdfPage, layer: TextLayer, objects: Objects) -> list[str]:
    """Blanks the unseen characters in `layer`, and returns each stretch of them."""
    suspects = {_address(text.handle): text for text in _suspects(objects)}
    if not suspects:
        return []
    characters = defaultdict(list)
    for index in range(len(layer.text)):
        if (key := _address(raw.FPDFText_GetTextObject(layer.handle, index))) in suspects:
            characters[key].append(index)
    boxes = {
        key: union(inked)
        for key, indices in characters.items()
        if (inked := [layer.ink(index) for index in indices if not layer.text[index].isspace()])
    }
    # A bitmap font states no true size, so the letters themselves must be tiny too.
    tiny = {
        key
        for key, (left, bottom, right, top) in boxes.items()
        if suspects[key].size < TINY and min(top - bottom, right - left) < TINY
    }
    painted = [key for key in boxes if key not in tiny and suspects[key].painted]
    shown = _shown(page, [suspects[key].handle for key in painted], [boxes[key] for key in painted])
    unseen = boxes.keys() - {key for key, seen in zip(painted, shown, strict=True) if seen}

    # OCR lays its reading unseen over the picture of a page, or under it.
    most = 2 * sum(len(characters[key]) for key in unseen) > len("".join(layer.text.split()))
    pictures = _largest(objects.pictures)
    letters, hidden = list(layer.text), [" " if c.isspace() else "\n" for c in layer.text]
    for key in unseen:
        if (most or not suspects[key].painted) and any(_holds(p.box, boxes[key]) for p in pictures):
            continue
        for index in characters[key]:
            hidden[index] = " " if letters[index].isspace() else letters[index]
            if letters[index] not in "\r\n":
                letters[index] = NOTHING if key in tiny else GAP
    layer.text = _TINY_STRETCH.sub(partial(_room_taken, layer), "".join(letters))
    return [" ".join(piece.split()) for piece in re.findall(r"\S.*", "".join(hidden))]


def _room_taken(layer: TextLayer, stretch: re.Match[str]) -> str:
    """Tiny letters part two words only if they are as wide as a space."""
    before, after = layer.cell(stretch.start() - 1), layer.cell(stretch.end())
    width = max(after[0] - before[2], before[0] - after[2])
    return (GAP if width > layer.setting(stretch.end())[0] / 5 else NOTHING) * len(stretch[0])


def _suspects(objects: Objects) -> list[Text]:
    shapes = _largest(objects.shapes)
    grounds = {WHITE, *(shape.colour for shape in shapes)}
    covers = [shape for shape in shapes + _largest(objects.pictures) if shape.texts_below]
    last_covered = max((cover.texts_below for cover in covers), default=0)

    @cache
    def blends(colour: Colour) -> bool:
        return any(alike(colour, ground) for ground in grounds)

    def is_suspect(number: int, text: Text) -> bool:
        if (
            text.size < TINY
            or not text.painted
            or text.opacity <= FAINT
            or alike(text.colour, WHITE)
        ):
            return True
        if number >= last_covered and not blends(text.colour):
            return False
        box = bounds(text.handle, text.place)
        return any(number < cover.texts_below and _holds(cover.box, box) for cover in covers) or (
            blends(text.colour)
            and any(_holds(s.box, box) and alike(s.colour, text.colour) for s in shapes)
        )

    return [text for number, text in enumerate(objects.texts) if is_suspect(number, text)]


def _shown(page: pypdfium2.PdfPage, handles: list[Any], boxes: list[Box]) -> list[bool]:
    if not handles:
        return []
    before = Rendering(page)
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, False)
    after = Rendering(page)
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, True)
    return [bool((abs(before.within(box) - after.within(box)) > FAINT).any()) for box in boxes]


def _largest(shapes: list[Shape]) -> list[Shape]:
    return sorted(shapes, key=lambda s: (s.box[2] - s.box[0]) * (s.box[1] - s.box[3]))[:_LARGEST]


def _holds(outer: Box, inner: Box) -> bool:
    """Whether the middle of `inner` is within `outer`."""
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0
