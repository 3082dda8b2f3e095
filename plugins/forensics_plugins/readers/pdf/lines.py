"""A page's characters as lines, which end at any wide gap, such as that between columns."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from forensics_plugins.readers.pdf.text_layer import RIGHT_TO_LEFT, TextLayer
from forensics_plugins.readers.pdf.unseen import GAP, NOTHING

RAISED = "\2"
"""Stands on both sides of a raised number, which may be the mark of a footnote."""
NOTE_MARK = r"\d{1,3}|[*∗†‡§]{1,3}"
_WIDE = 0.7
"""A gap of this share of the line's height is more than a space."""
_WORD = re.compile(r"[^\s-]+-?|-")
"""PDFium puts no line end after a hyphen."""
_NUMBER = re.compile(rf"(?<!\d)(?:{NOTE_MARK})(?!\d)")
_RIGHT_TO_LEFT = re.compile(f"[{RIGHT_TO_LEFT}]")
_ASKEW = 20
"""Degrees from the page's other lines at which a line is a watermark or a stamp."""


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    left: float
    right: float
    base: float
    """The height of its baseline on the page."""
    size: float

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.base - other.base) < min(self.size, other.size) / 2


def lines_of(layer: TextLayer) -> list[Line]:
    """In the order in which they are drawn."""
    lines, angles, weights = [], [], Counter[int]()
    for start, end, left, right in _stretches(layer):
        words = [word.span() for word in _WORD.finditer(layer.text, start, end)]
        # Its first letter may be a large one, and a mark of a note a small one.
        samples = sorted(words, key=lambda word: word[0] - word[1])[:3]
        settings = sorted((*layer.setting(at := (a + b - 1) // 2), at) for a, b in samples)
        size, angle, middle = settings[len(settings) // 2]
        _, bottom, _, top = layer.cell(middle)
        size, base = size if size > (top - bottom) / 3 else top - bottom, layer.origin(middle)[1]
        if text := _text(layer, start, end, base + size / 5):
            lines.append(Line(text, left, right, base, size))
            angles.append(round(angle))
            weights[round(angle)] += len(text)
    usual = max(weights, key=weights.__getitem__, default=0)
    return [
        line
        for line, angle in zip(lines, angles, strict=True)
        if abs((angle - usual + 180) % 360 - 180) < _ASKEW
    ]


def _stretches(layer: TextLayer) -> list[tuple[int, int, float, float]]:
    """The start and end in the text, and the left and right on the page, of each line."""
    found: list[tuple[int, int, float, float]] = []
    text, cell = layer.text, layer.cell
    start = end = 0
    left = right = low = high = 0.0
    for word in _WORD.finditer(text):
        first, last = word.span()
        west, bottom, east, top = cell(first)
        if last - first > 1:
            other, _, another, _ = cell(last - 1)
            west, east = min(west, other), max(east, another)
        height = max(top - bottom, high - low)
        level = min(top, high) - max(bottom, low) > min(top - bottom, high - low) / 3
        near = max(west - right, left - east) < _WIDE * height
        if end and near and (level or not _turns(text, end, first)):
            left, right = min(left, west), max(right, east)
        else:
            if end:
                found.append((start, end, left, right))
            start, left, right = first, west, east
        end, low, high = last, bottom, top
    return [*found, (start, end, left, right)] if end else []


def _turns(text: str, end: int, start: int) -> bool:
    return start == end or "\n" in text[end:start]


def _text(layer: TextLayer, start: int, end: int, raised: float) -> str:
    def marked(number: re.Match[str]) -> str:
        is_raised = layer.origin(start + number.start())[1] > raised
        return f"{RAISED}{number[0]}{RAISED}" if is_raised else number[0]

    text = _NUMBER.sub(marked, layer.text[start:end]).replace(NOTHING, "").replace(GAP, " ")
    if not text.isascii():  # A character past U+FFFF comes as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub("[ \r\n]+", " ", text).strip()


def joined(lines: list[Line]) -> list[Line]:
    """With each line that goes on beside the one before it made part of that."""
    rows: list[list[Line]] = []
    for line in lines:
        if rows and line.is_level_with(rows[-1][-1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [replace(row[0], text=" ".join(line.text for line in row)) for row in rows]


def runs_right_to_left(lines: list[Line]) -> bool:
    text = "".join(line.text for line in lines)
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def body_size(pages: list[list[Line]]) -> float:
    """The largest type in which a good part of the text is set: notes may outweigh the body."""
    amounts = Counter[float]()
    for page in pages:
        for line in page:
            amounts[round(line.size * 2) / 2] += len(line.text)
    most = max(amounts.values(), default=0)
    return max((size for size, amount in amounts.items() if 3 * amount >= most), default=0)
