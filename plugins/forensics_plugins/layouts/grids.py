"""The cells of a file, if it is a table of numbers with names along two of its sides."""

import csv
import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from forensics_core import (
    File,
    decode,
    fold,
)
from forensics_plugins.layouts import workbooks

Grid = list[list[str]]
LABELS = ("author", "corpus", "group")
GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\s]\d{3})+")
NUMBER = re.compile(rf"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?|{GROUPED.pattern}")


def read_grid(file: File, data: bytes, encoding: str | None) -> tuple[Grid, str | None]:
    """The cells, if the file holds such a table. The header is as wide as the rows."""
    if file.suffix in workbooks.SUFFIXES:
        grids = (_filled(_untitled(cells)) for _, cells in workbooks.worksheets(data))
        grid = next(filter(None, grids), [])
        return (grid if _is_numeric(grid) else []), None
    if file.suffix == ".jsonl":  # As a data frame arrives.
        with suppress(ValueError, AttributeError, RecursionError):
            if _is_numeric(_records(islice(io.BytesIO(data), 20))):
                return _records(io.BytesIO(data)), None
        return [], None
    if not re.search(rb"\d|NA", data[-4096:]):
        return [], None
    reading = decode(data, encoding)
    for delimiter in "\t;, ":
        # R leaves out the first heading, and escapes a quotation mark with a backslash.
        escape = "\\" if delimiter == " " else None
        stream = io.StringIO(reading.text, newline="")
        lines = csv.reader(stream, delimiter=delimiter, escapechar=escape, skipinitialspace=True)
        with suppress(csv.Error):
            rows = (row for row in lines if any(map(str.strip, row)))
            top = list(islice(rows, 20))
            if _is_numeric(_filled(top := top if escape else _untitled(top))):
                return _filled([*top, *rows]), reading.encoding
    return [], None


def _records(lines: Iterable[bytes]) -> Grid:
    records = [json.loads(line) for line in lines if line.strip()]
    header = list(records[0].keys()) if records else []
    cells = ([record.get(key) for key in header] for record in records)
    return [header, *(["" if cell is None else str(cell) for cell in row] for row in cells)]


def _untitled(cells: Grid) -> Grid:
    """Without the titles and notes above the header, which fill a cell or two."""
    filled = [sum(map(bool, row)) for row in cells[:20]]
    wide = max(filled, default=0) > 3
    return cells[next(at for at, count in enumerate(filled) if count > 2) :] if wide else cells


def _filled(cells: Grid) -> Grid:
    """Without empty rows, or empty columns at the end."""
    rows = [[cell.strip() for cell in row] for row in cells if any(row)]
    while rows and all(row and not row[-1] for row in rows[:20]):
        rows = [row[:-1] if row and not row[-1] else row for row in rows]
    if len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:
        rows[0] = ["", *rows[0]]
    return rows


def first_number(grid: Grid) -> int:
    """The first column after the texts' names and labels."""
    header, at = grid[0], 1
    while at < len(header) and fold(header[at]) in LABELS:
        # Above numbers, such a heading is a word, except where `features` puts the author.
        if NUMBER.fullmatch(grid[1][at]) and header[at - 1 : at + 1] != ["corpus", "author"]:
            break
        at += 1
    return at


def _is_numeric(grid: Grid) -> bool:
    """A few faulty cells do not make it another kind of file: they are reported later."""
    if len(grid) < 2 or len(grid[0]) != len(grid[1]):
        return False
    first = first_number(grid)
    cells = [cell for row in grid[1:20] for cell in row[first:][:500] if cell]
    numbers = sum(1 for cell in cells if NUMBER.fullmatch(cell) or cell == "NA")
    headed = any(not NUMBER.fullmatch(cell) for cell in grid[0][first:] if cell)
    return numbers >= max(0.9 * len(cells), 3) and (headed or not grid[0][0])
