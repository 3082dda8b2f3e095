"""Dates as spreadsheets write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, time

_DATE = re.compile(
    r"(\d{1,4})([./-])(\d\d?)\2(\d{1,4})(?:,? +(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?)?", re.I
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = re.compile(
    rf"(?:(\d\d?)[ -])?({'|'.join(_MONTHS)})[a-z]*\.?(?(1)| (\d\d?)),?[ -](\d{{4}})", re.I
)


def day_first(cells: Iterable[str]) -> bool | None:
    """Whether a column has 31/03/2021 or 03/31/2021; None if nothing in it settles that."""
    found = set()
    for match in filter(None, (_DATE.fullmatch(cell.strip()) for cell in cells)):
        if len(match[1]) <= 2:
            if int(match[3]) > 12:
                found.add(False)
            elif int(match[1]) > 12 or match[2] == ".":
                found.add(True)
    return found.pop() if len(found) == 1 else None


def iso(cell: str, day_first: bool | None) -> str:
    """In ISO 8601, or unchanged if it is no date or could be either of two."""
    numeric = cell
    if named := _NAMED.match(cell):
        number = _MONTHS.index(named[2].lower()) + 1
        numeric = f"{named[4]}-{number}-{named[1] or named[3]}{cell[named.end() :]}"
    if not (match := _DATE.fullmatch(numeric)):
        return cell
    first, _, second, third, hour, minute, seconds, half = match.groups()
    if len(first) == 4:
        year, month, day = first, second, third
    elif len(third) == 4 and day_first is not None:
        year, month, day = (third, second, first) if day_first else (third, first, second)
    else:
        return cell
    with suppress(ValueError):
        written = date(int(year), int(month), int(day)).isoformat()
        if hour is None:
            return written
        hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
        return f"{written}T{time(hours, int(minute), int(seconds or 0))}"
    return cell
