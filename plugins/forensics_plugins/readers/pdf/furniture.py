"""What a page has beside its text: running heads, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from forensics_plugins.readers.pdf.lines import Line, body_size

_EDGE = 2
"""Rows at the top and foot of a page that may be its running head or number."""
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\s\[]*+(?:(?:page )?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?)[-–—\s\]]*+"
)
_ROMAN_NUMBER = re.compile(r"[-–\s]*[ivx]{1,6}[-–\s]*")
_MARGIN = 30
"""Points."""
_APART = 1.3
"""A row stands apart if it is this many times further from the next than lines are."""


@dataclass(eq=False)
class _Row:
    """All that stands at one height on a page."""

    page: int
    lines: list[Line]
    text: str = ""
    shape: str = ""
    """Its text less spaces and the values of numbers."""
    apart: bool = False


def without_heads(pages: list[list[Line]], tops: list[float]) -> list[list[Line]]:
    rows = [_rows(number, page) for number, page in enumerate(pages)]
    size = body_size(pages)
    _mark_apart(rows, size)
    recurring, running = _recurring(rows), _running(rows, size)

    def is_furniture(row: _Row) -> bool:
        return bool(
            row in running
            or row.shape in recurring
            or _is_marginal(row, tops[row.page], size)
            or _PAGE_NUMBER.fullmatch(row.text)
            or (row.apart and _ROMAN_NUMBER.fullmatch(row.text))
        )

    unwanted: set[int] = set()
    for page in rows:
        for side in (-1, 0) * _EDGE:
            if page and is_furniture(page[side]):
                unwanted.update(map(id, page.pop(side).lines))
    kept = [[line for line in page if id(line) not in unwanted] for page in pages]
    return kept if any(kept) else pages


def _is_marginal(row: _Row, top: float, size: float) -> bool:
    """Small type at the very edge of the paper, such as the date that a browser prints."""
    is_small = all(line.size < 0.9 * size for line in row.lines)
    return is_small and 0 < min(row.lines[0].base, top - row.lines[0].base) < _MARGIN


def _rows(number: int, page: list[Line]) -> list[_Row]:
    rows: list[_Row] = []
    for line in sorted(page, key=lambda line: -line.base):
        if not rows or not line.is_level_with(rows[-1].lines[0]):
            rows.append(_Row(number, []))
        rows[-1].lines.append(line)
    for row in rows:
        row.text = " ".join(line.text for line in sorted(row.lines, key=lambda line: line.left))
        row.shape = re.sub(r"\d+", "0", "".join(row.text.split()))
    return rows


def _mark_apart(pages: list[list[_Row]], size: float) -> None:
    """The rows at each edge that a wide space parts from the rest."""
    gaps = [[a.lines[0].base - b.lines[0].base for a, b in pairwise(page)] for page in pages]
    usual = median([gap for page in gaps for gap in page] or [size])
    for page, between in zip(pages, gaps, strict=True):
        for rows, spaces in ((page, between), (page[::-1], between[::-1])):
            wide = [space > _APART * usual for space in spaces[:_EDGE]] or [True]
            for row in rows[: wide.index(True) + 1] if any(wide) else ():
                row.apart = True


def _recurring(pages: list[list[_Row]]) -> set[str]:
    """The shapes that are at the edge of many pages, and never within one."""
    distinct = {tuple(row.text for row in page): [row.shape for row in page] for page in pages}
    at_edge = Counter(s for page in distinct.values() for s in {*page[:_EDGE], *page[-_EDGE:]})
    within = {shape for page in distinct.values() for shape in page[_EDGE:-_EDGE]}
    often = max(3, len(pages) / 3)  # Left and right pages may have different heads.
    return {shape for shape, count in at_edge.items() if count >= often} - within


def _running(pages: list[list[_Row]], size: float) -> set[_Row]:
    """Heads that change with the chapter are known by their place.

    They stand apart, at a height where most rows either come again or count the pages.
    """
    places = defaultdict(list)
    for page in pages:
        for row in page:
            if max(line.size for line in row.lines) < 1.15 * size:  # Larger, it is a heading.
                places[round(row.lines[0].base / 2)].append(row)
    running = set()
    for rows in places.values():
        apart = [row for row in rows if row.apart]
        signs = Counter(sign for row in apart for sign in _signs(row))
        heads = [row for row in apart if any(signs[sign] > 1 for sign in _signs(row))]
        if 2 * len(heads) > len(rows):
            running.update(apart if len(apart) == len(rows) else heads)
    return running


def _signs(row: _Row) -> set[str | int]:
    """Its shape, and how far a number at either end is from the page's own."""
    numbers = re.findall(r"^\d{1,4}\b|\b\d{1,4}$", row.text)
    return {row.shape, *(int(number) - row.page for number in numbers)}


def without_line_numbers(page: list[Line]) -> list[Line]:
    """Less numbers that count the lines, in either margin or at the start of nearly every line."""
    prose = [line for line in page if not _is_number(line.text)]
    if not prose:
        return page
    left, right = min(line.left for line in prose), max(line.right for line in prose)
    unwanted: set[int] = set()
    for margin in ([n for n in page if n.right < left], [n for n in page if n.left > right]):
        counts = [int(number.text) for number in sorted(margin, key=lambda line: -line.base)]
        if _count_lines(counts):
            unwanted.update(map(id, margin))
    page = [line for line in page if id(line) not in unwanted]
    starts = [line.text.partition(" ")[0] for line in page]
    counts = [int(start) for start in starts if _is_number(start)]
    if len(counts) < max(4, 0.9 * len(page)) or counts[0] > 999 or not _count_lines(counts):
        return page
    texts = [re.sub(r"^\d+(?: |$)", "", line.text) for line in page]
    return [replace(line, text=text) for line, text in zip(page, texts, strict=True) if text]


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 6


def _count_lines(counts: list[int]) -> bool:
    if len(counts) == 1:
        return counts[0] % 5 == 0
    steps = Counter(after - before for before, after in pairwise(counts))
    return any(0 < step <= 10 and times >= 0.7 * steps.total() for step, times in steps.items())
