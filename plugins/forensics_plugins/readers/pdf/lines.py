"""A page's characters as lines, which end at any wide gap, such as that between columns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from forensics_plugins.readers.pdf import direction
from forensics_plugins.readers.pdf.text_layer import TextLayer
from forensics_plugins.readers.pdf.unseen import GAP, NOTHING

RAISED = "\2"
"""Stands on both sides of a raised number, which may be the mark of a footnote."""
NOTE_MARK = r"\d{1,3}|[*∗†‡§]{1,3}"
_WIDE = 0.7
"""A gap of this share of the line's height is more than a space."""
_WORD = re.compile(r"[^\s-]+-?|-")
"""PDFium puts no line end after a hyphen."""
_TOKEN = re.compile(r"\S+")
_NUMBER = re.compile(rf"(?<!\d)(?:{NOTE_MARK})(?!\d)")
_LETTER = re.compile(r"[^\W\d]")
_CAP = 1.8
"""A first letter so many times the size of the text is a drop cap."""
_SMALLEST_CAP = 15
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
    direction.spell(layer)
    backwards = direction.runs_right_to_left(layer.text)
    lines, angles, weights = [], [], Counter[int]()
    for start, end, left, right in _stretches(layer):
        words = [word.span() for word in _WORD.finditer(layer.text, start, end)]
        # Its first letter may be a large one, and a mark of a note a small one.
        samples = sorted(words, key=lambda word: word[0] - word[1])[:3]
        settings = sorted((*layer.setting(at := (a + b - 1) // 2), at) for a, b in samples)
        size, angle, middle = settings[len(settings) // 2]
        _, bottom, _, top = layer.cell(middle)
        size, base = size if size > (top - bottom) / 3 else top - bottom, layer.origin(middle)[1]
        if text := _text(layer, start, end, base + size / 5, backwards):
            lines.append(Line(text, left, right, base, size))
            angles.append(round(angle))
            weights[round(angle)] += len(text)
    usual = max(weights, key=weights.__getitem__, default=0)
    turns = (abs((angle - usual + 180) % 360 - 180) for angle in angles)
    return _with_drop_caps([line for line, turn in zip(lines, turns, strict=True) if turn < _ASKEW])


def _stretches(layer: TextLayer) -> list[tuple[int, int, float, float]]:
    """The start and end in the text, and the left and right on the page, of each line."""
    found: list[tuple[int, int, float, float]] = []
    text, cell = layer.text, layer.cell
    start = end = 0
    left = right = low = high = 0.0
    after_cap = False
    for first, last, is_cap in _words(layer):
        west, bottom, east, top = cell(first)
        if last - first > 1:
            other, _, another, _ = cell(last - 1)
            west, east = min(west, other), max(east, another)
        height = max(top - bottom, high - low)
        level = min(top, high) - max(bottom, low) > min(top - bottom, high - low) / 3
        near = max(west - right, left - east) < _WIDE * height
        if end and near and not (is_cap or after_cap) and (level or not _turns(text, end, first)):
            left, right = min(left, west), max(right, east)
        else:
            if end:
                found.append((start, end, left, right))
            start, left, right = first, west, east
        end, low, high, after_cap = last, bottom, top, is_cap
    return [*found, (start, end, left, right)] if end else []


def _words(layer: TextLayer) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each, and whether it is a large first letter."""
    text = layer.text
    for word in _WORD.finditer(text):
        first, last = word.span()
        if word[0].isdecimal():
            # PDFium takes digits that stand under each other for one word, written downwards.
            for _, digits in groupby(range(first, last), key=lambda at: round(layer.origin(at)[1])):
                places = list(digits)
                yield places[0], places[-1] + 1, False
        elif text[first].isupper() and _is_drop_cap(layer, first):
            yield first, first + 1, True
            if last > first + 1:
                yield first + 1, last, False
        else:
            yield first, last, False


def _is_drop_cap(layer: TextLayer, at: int) -> bool:
    size = layer.setting(at)[0]
    if size < _SMALLEST_CAP:
        return False
    following = _LETTER.search(layer.text, at + 1, at + 9)
    return bool(following and size > _CAP * layer.setting(following.start())[0])


def _turns(text: str, end: int, start: int) -> bool:
    return start == end or "\n" in text[end:start]


def _text(layer: TextLayer, start: int, end: int, raised: float, backwards: bool) -> str:
    def marked(start: int, end: int) -> str:
        def mark(number: re.Match[str]) -> str:
            is_raised = layer.origin(start + number.start())[1] > raised
            return f"{RAISED}{number[0]}{RAISED}" if is_raised else number[0]

        return _NUMBER.sub(mark, layer.text[start:end])

    if direction.RIGHT_TO_LEFT.search(layer.text, start, end):
        words = _TOKEN.finditer(layer.text, start, end)
        placed = [(layer.ink(word.start())[0], marked(*word.span())) for word in words]
        text = direction.in_order(placed, backwards)
    else:
        text = marked(start, end)
    text = text.replace(NOTHING, "").replace(GAP, " ")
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
    for row in rows:
        if len(row) > 1 and direction.runs_right_to_left("".join(line.text for line in row)):
            row.sort(key=lambda line: -line.right)
    return [replace(row[0], text=" ".join(line.text for line in row)) for row in rows]


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """A large first letter joins the top line of those that stand beside it."""
    lines = list(lines)
    letters = [line for line in lines if len(line.text) <= 2 and line.text[-1].isupper()]
    for cap in sorted(letters, key=lambda line: -line.size)[:10]:
        beside = [
            (line.base, at)
            for at, line in enumerate(lines)
            if cap.size > _CAP * line.size
            and -1 <= line.base - cap.base < cap.size
            and abs(line.left - cap.right) < line.size
        ]
        if beside:
            top = max(beside)[1]
            lines[top] = replace(lines[top], text=cap.text + lines[top].text)
            lines.remove(cap)
    return lines


def body_size(pages: list[list[Line]]) -> float:
    """The largest type in which a good part of the text is set: notes may outweigh the body."""
    amounts = Counter[float]()
    for page in pages:
        for line in page:
            amounts[round(line.size * 2) / 2] += len(line.text)
    most = max(amounts.values(), default=0)
    return max((size for size, amount in amounts.items() if 3 * amount >= most), default=0)
