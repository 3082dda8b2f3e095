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
            width = height = 0
            for cell in _CELL.finditer(archive.read(member)):
                # Letters in base 36 overstate a column's number a little, and keep the order.
                width, height = max(width, int(cell[1], 36) - 9), max(height, int(cell[2]))
            if width * height > MAX_CELLS:
                raise InputError(
                    f"A sheet spans more than the limit of {MAX_CELLS:,} cells. Delete any stray "
                    "cell far from the table, or save the sheet as CSV."
                )


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date | time) else str(value)
