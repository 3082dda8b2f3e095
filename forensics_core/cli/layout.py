"""Fits a finding to the terminal: its words as lines, and a table as a grid or as records."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from forensics_core.reporting.blocks import Block, Code, Fold, Heading, Points
from forensics_core.tables import Table

Row = Sequence[str]
POINTS = 8
GAP = 2
"""Spaces between columns, and before and between a record's fields."""


def said(finding: Sequence[Block]) -> tuple[list[str], list[Table]]:
    """A finding's lines, and its tables, folded or not. The rest can be seen only on a page."""
    lines, tables = list[str](), list[Table]()
    for block in finding:
        if isinstance(block, str):
            lines += [block, ""] * bool(block)
        elif isinstance(block, Heading | Code):
            lines += block.text.splitlines()
        elif isinstance(block, Points):
            more = len(block.items) - POINTS
            lines += [f"- {item}" for item in block.items[:POINTS]]
            lines += [*[f"... {more:,} more in the report"] * (more > 0), ""]
        elif isinstance(block, Table):
            tables.append(block)
        elif isinstance(block, Fold):
            tables += said(block.blocks)[1]
    return lines, tables


def fitted(
    console: Console, headings: Row, rows: Sequence[Row], numbers: Sequence[bool]
) -> list[RenderableType]:
    """The grid, unless it would break words or take more lines than the records."""
    columns = list(zip(headings, *rows, strict=True))
    natural = [max(map(cell_len, column)) for column in columns]
    widths = _narrowed(columns, natural, console.width - GAP * (len(columns) - 1))
    if widths != natural:
        records = [line for row in rows for line in _record(headings, row, console.width - GAP)]
        lines = sum(_height(console, line.plain, console.width) for line in records)
        if widths is None or lines < sum(
            max(_height(console, cell, width) for cell, width in zip(row, widths, strict=True))
            for row in rows
        ):
            return list(records)
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, GAP - 1, 0, 0))
    for heading, number, width in zip(headings, numbers, widths or natural, strict=True):
        grid.add_column(Text(heading), justify="right" if number else "left", width=width)
    for row in rows:
        grid.add_row(*map(Text, row))
    return [grid]


def _narrowed(columns: Sequence[Row], natural: Sequence[int], room: int) -> list[int] | None:
    """Widths that fit, taken from the widest columns and never less than their longest word."""
    widths = list(natural)
    if sum(widths) <= room:
        return widths
    least = [max(map(cell_len, " ".join(column).split()), default=0) for column in columns]
    if sum(least) > room:
        return None
    widths = [min(width, room) for width in widths]
    while sum(widths) > room:
        loose = (at for at, width in enumerate(widths) if width > least[at])
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _height(console: Console, text: str, width: int) -> int:
    return 1 if cell_len(text) <= width else len(Text(text).wrap(console, width))


def _record(headings: Row, row: Row, width: int) -> Iterator[Text]:
    """The first cell, then "name: value" for the others, as many to a line as fit."""
    line = Text.assemble((row[0], "bold"))
    for field in (f"{h}: {cell}" for h, cell in zip(headings[1:], row[1:], strict=True) if cell):
        if line.cell_len + cell_len(field) > width:
            yield line
            line = Text()
        line.append(" " * GAP + field)
    yield line
