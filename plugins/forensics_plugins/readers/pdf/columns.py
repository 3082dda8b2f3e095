"""Columns that a file draws row by row, across the page."""

from collections import Counter
from itertools import accumulate, groupby, pairwise
from statistics import median

from forensics_plugins.readers.pdf.direction import runs_right_to_left
from forensics_plugins.readers.pdf.lines import Line

_FEWEST_ROWS = 3
_NARROWEST = 7
"""Letter heights. Narrower columns are a table's, or the names in a dialogue."""
_MOST_CUTS = 4


def in_reading_order(lines: list[Line], cuts: int = _MOST_CUTS) -> list[Line]:
    """The order of drawing is kept, except where it keeps crossing a gutter between columns."""
    gaps = [gap for gap in map(_gap, lines, lines[1:]) if gap]
    if len(gaps) < _FEWEST_ROWS or not cuts:
        return lines
    gutter = _most_crossed(gaps)
    ordered = []
    for across, group in groupby(lines, key=lambda line: line.left < gutter < line.right):
        block = list(group)
        sides = [[n for n in block if n.right <= gutter], [n for n in block if n.right > gutter]]
        if not across and _are_columns(block, sides, gutter):
            backwards = runs_right_to_left("".join(line.text for line in block))
            for side in reversed(sides) if backwards else sides:
                ordered += in_reading_order(side, cuts - 1)
        else:
            ordered += block
    return ordered


def _gap(one: Line, other: Line) -> tuple[float, float] | None:
    """The space between two lines that stand side by side."""
    start, end = min(one.right, other.right), max(one.left, other.left)
    return (start, end) if start < end and abs(one.base - other.base) < one.size else None


def _most_crossed(gaps: list[tuple[float, float]]) -> float:
    edges = sorted([(start, 1) for start, _ in gaps] + [(end, -1) for _, end in gaps])
    depths = list(accumulate(step for _, step in edges))
    deepest = depths.index(max(depths))
    return (edges[deepest][0] + edges[deepest + 1][0]) / 2


def _are_columns(block: list[Line], sides: list[list[Line]], gutter: float) -> bool:
    gaps = filter(None, (_gap(*pair) for pair in pairwise(block)))
    crossing = [gap for gap in gaps if gap[0] < gutter < gap[1]]
    if len(crossing) < max(_FEWEST_ROWS, min(map(len, sides)) / 2):
        return False
    # A gutter has a straight side, unlike wide spaces that happen to lie under each other.
    edges = Counter((side, round(gap[side])) for gap in crossing for side in (0, 1))
    straight = max(times + edges[side, place + 1] for (side, place), times in edges.items())
    return straight >= max(_FEWEST_ROWS, len(crossing) / 2) and all(
        median((line.right - line.left) / (line.size or 1) for line in side) >= _NARROWEST
        for side in sides
    )
