"""Tables of results, and the ways to show them in which users' text stays text."""

import csv
import html
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from forensics_core.errors import InputError

Cell = str | int | float | bool | None
SHOWN_ROWS = 40
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class PValue(float):
    """A probability, which is never shown as zero."""


@dataclass(frozen=True)
class Table:
    """Saved as NAME.csv. The main ones are also printed, and shown in a notebook."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    main: bool = True
    note: str = ""
    brief: Sequence[str] = ()
    """The columns for a terminal, if not all."""

    def records(self) -> list[dict[str, Cell]]:
        """A dict for each row, as `pandas.DataFrame` takes them."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def frame(self) -> Any:
        """A pandas data frame, labelled by the first column if that names each row once."""
        frame = pandas().DataFrame(list(self.rows), columns=list(self.columns))
        names = [row[0] for row in self.rows]
        if names and all(isinstance(n, str) for n in names) and len(set(names)) == len(names):
            # By place, since a word or a text may have the same name as the first column.
            return frame.iloc[:, 1:].set_axis(pandas().Index(names, name=self.columns[0]))
        return frame

    def filled(self, most: int | None) -> list[tuple[int, bool]]:
        """The columns with anything in the first rows, and whether each holds numbers."""
        kinds = [{type(row[at]) for row in self.rows[:most]} for at in range(len(self.columns))]
        return [
            (at, any(issubclass(kind, int | float) for kind in seen - {bool}))
            for at, seen in enumerate(kinds)
            if seen - {type(None)}
        ]

    def csv(self) -> str:
        """With a BOM, by which spreadsheets know UTF-8."""
        stream = io.StringIO("\ufeff")
        stream.seek(1)
        inert = cache(_inert)
        rows = ([inert(c) if isinstance(c, str) else c for c in row] for row in self.rows)
        csv.writer(stream).writerows([map(_inert, self.columns), *rows])
        return stream.getvalue()

    @staticmethod
    def from_csv(name: str, text: str) -> "Table":
        """A table as `csv` saved it, titled by its name."""
        columns, *rows = [*csv.reader(io.StringIO(text, newline=""))] or [[]]
        headings = [str(_restored(heading)) for heading in columns]
        cells = [tuple(map(_restored, row)) for row in rows]
        return Table(name, name, headings, cells, main=len(columns) <= 12)

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[Cell]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(shown(c))}</{tag}>' for c in cells)}</tr>"

        body = "".join(line("td", row) for row in self.rows[:SHOWN_ROWS])
        more = len(self.rows) - SHOWN_ROWS
        note = html.escape(f"{self.note} {f'{more} more rows.' if more > 0 else ''}")
        # Those classes keep MathJax from reading a name such as $x$ as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore"><table>'
            f"<caption>{html.escape(printable(self.title))}</caption>"
            f"{line('th', self.columns)}{body}</table><p>{note}</p></div>"
        )


def pandas() -> Any:
    """Only data frames need it, so it is no dependency."""
    try:
        return import_module("pandas")
    except ImportError:
        raise InputError("Data frames need pandas. Run `pip install pandas`.") from None


def printable(text: str, keep: str = "") -> str:
    """With control characters spelled out, so that a terminal or a page cannot act on them."""
    return _CONTROLS.sub(lambda m: m[0] if m[0] in keep else ascii(m[0])[1:-1], text)


def shown(cell: Cell) -> str:
    """A cell as people read it."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, PValue) and cell < 0.001:
        return "<0.001"
    if isinstance(cell, float):
        return f"{cell:.3f}" if abs(cell) < 100 else f"{cell:.0f}"
    return "" if cell is None else printable(str(cell))


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _restored(text: str) -> Cell:
    """A number only where writing it again gives the same text, so that the name 007 survives."""
    for kind in (int, float):
        with suppress(ValueError):
            if str(number := kind(text)) == text and text[-1].isdigit():
                return number
    if _inert(text[1:]) == text:
        return text[1:] or None
    return {"True": True, "False": False}.get(text, text)
