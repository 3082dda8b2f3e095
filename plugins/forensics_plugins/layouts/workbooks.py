"""The cells of Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator
from datetime import date, time

from forensics_core import Archive, InputError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_CELLS = 20_000_000
"""Of one sheet, from its first cell to its last: the empty ones between take memory too."""
_CELL = re.compile(rb"""<(?:\w{1,20}:)?c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,9})(\d{1,12})["']""")
_ROW_OR_CELL = re.compile(rb"<table:(?:covered-)?table(-row|-cell)?(?=[\s/>])[^<>]*")
_REPEATED = re.compile(rb"""-repeated=["'](\d{1,12})""")


def worksheets(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """Each visible sheet's name and rows, from row 1. A formula gives its value."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if data.startswith(b"PK"):
        _check_size(Archive(io.BytesIO(data)))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                above: list[list[str]] = [[]] * (sheet.start[0] if sheet.start else 0)
                yield about.name, above + [list(map(_text, row)) for row in sheet.to_python()]
    except CalamineError as error:
        raise InputError(
            f"It cannot be opened as a workbook ({error}). Save it again as .xlsx or CSV, "
            "with no password."
        ) from None


def _check_size(archive: Archive) -> None:
    for member in archive.members:
        if "worksheets/" in member.filename:
            cells = _excel_cells(archive.read(member))
        elif member.filename == "content.xml":
            cells = _opendocument_cells(archive.read(member))
        else:
            continue
        if cells > MAX_CELLS:
            raise InputError(
                f"A sheet spans more than the limit of {MAX_CELLS:,} cells. Delete any stray "
                "cell far from the table, or save the sheet as CSV."
            )


def _excel_cells(xml: bytes) -> int:
    columns, height = {b"A"}, 0
    for cell in _CELL.finditer(xml):
        columns.add(cell[1].upper())
        height = max(height, int(cell[2]))
    last = max(columns, key=lambda letters: (len(letters), letters))
    return height * sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(last[::-1]))


def _opendocument_cells(xml: bytes) -> int:
    """A row or cell may stand for many. Empty ones at the ends are never made."""
    row = column = width = height = 0
    for tag in _ROW_OR_CELL.finditer(xml):
        times = int(repeated[1]) if (repeated := _REPEATED.search(tag[0])) else 1
        if tag[1] == b"-row":
            row, column = row + times, 0
        elif tag[1]:
            column += times
            if b"value-type" in tag[0]:
                width, height = max(width, column), max(height, row)
        else:
            row = 0
    return width * height


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date | time) else str(value)
