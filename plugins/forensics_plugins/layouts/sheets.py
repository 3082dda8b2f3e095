"""CSV, TSV, JSON Lines and workbooks, as spreadsheets and scripts save them."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from forensics_core import File, InputError, decode, fold, listing, tidy
from forensics_plugins.layouts import dates, workbooks

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".tab", *JSON_SUFFIXES, *workbooks.SUFFIXES)
HEADINGS = {
    "file": ("file", "filename", "filepath", "path", "document", "documentname", "unknowntext"),
    "id": ("id", "documentid", "docid", "textid", "doc", "name", "title"),
    "author": ("author", "authorname", "trueauthor", "authorid", "writer", "label", "sender"),
    "text": ("text", "content", "body", "message"),
    "group": ("group",),
    "date": ("date", "datetime", "timestamp", "createdat", "sent"),
}
"""The headings of each role, best first, with case, spaces and marks taken out."""
Columns = Mapping[str, str | None]
"""For some roles, the heading that the user chose."""
_DELIMITERS = ",;\t|"
_HEADER_ROWS = 50
_FILE_NAME = re.compile(r"(?i)[^\n]{1,250}\.(txt|md|html?|xml|docx|odt|rtf|pdf|epub|eml)\s*")
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n]) *+"(?>(?:[^"]++|"")*)"')


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]


@dataclass(frozen=True)
class Sheet:
    """A table that a user made: rows by heading, and the heading that plays each role."""

    headings: tuple[str, ...]
    roles: Mapping[str, str]
    rows: Sequence[Row]
    sha256: str = ""
    encoding: str | None = None

    @cached_property
    def naming(self) -> str | None:
        """The role that names a row's document."""
        return next((role for role in ("file", "id") if role in self.roles), None)

    @cached_property
    def _used(self) -> set[str | None]:
        return {self.roles.get(role or "") for role in (self.naming, "author", "text", "group")}

    @cached_property
    def _day_first(self) -> bool | None:
        return dates.day_first(self.cell(row, "date") for row in self.rows)

    def without(self, *roles: str) -> "Sheet":
        return replace(self, roles={r: h for r, h in self.roles.items() if r not in roles})

    def cell(self, row: Row, role: str | None) -> str:
        return row.cells.get(self.roles[role], "") if role in self.roles and role else ""

    def other_cells(self, row: Row) -> dict[str, str]:
        """The date, under whatever heading, is given as "date", in ISO 8601 if it is certain."""
        cells = {h: cell.strip() for h, cell in row.cells.items() if h not in self._used}
        if self.roles.get("date") in cells:
            cells["date"] = dates.iso(cells[self.roles["date"]], self._day_first)
        return cells

    def lacking(self, wanted: str, key: str | None = None) -> str:
        found = f"Its columns are {listing(self.headings, 10)}" if self.headings else "It is empty"
        other = f", or name the column with `{key}`" if key else ""
        return f"It has no column headed {wanted}. {found}. Add or rename the heading{other}."


def read(file: File, encoding: str | None = None, columns: Columns | None = None) -> Sheet:
    data, chosen = file.read(), columns or {}
    if file.suffix in workbooks.SUFFIXES:
        (headings, rows), encoding = _workbook(data, chosen), None
    else:
        reading = decode(data, encoding)
        text, encoding = reading.text, reading.encoding
        headings, rows = _json(text) if file.suffix in JSON_SUFFIXES else _delimited(text, chosen)
    roles = _roles(headings, chosen)
    if "text" in roles and "file" not in roles:
        cells = (row.cells.get(roles["text"], "") for row in rows)
        if rows and all(map(_FILE_NAME.fullmatch, cells)):
            roles["file"] = roles.pop("text")
    return Sheet(tuple(headings), roles, rows, hashlib.sha256(data).hexdigest(), encoding)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading[:100]))


def _roles(headings: Sequence[str], chosen: Columns) -> dict[str, str]:
    """No usual heading stands in for one that the user chose."""
    plain = {_plain(heading): heading for heading in headings}
    roles = {r: plain.pop(_plain(h)) for r, h in chosen.items() if h and _plain(h) in plain}
    for role, names in HEADINGS.items():
        if not chosen.get(role) and (
            found := next((name for name in names if name in plain), None)
        ):
            roles[role] = plain[found]
    return roles


def _merit(cells: Sequence[str], line: int, chosen: Columns) -> tuple[int, bool, int, int]:
    """The header is the first line with two known headings, or else one: a title has none."""
    known = len(_roles(cells, chosen).keys() - {"date"})
    return min(2, known), any(cell.strip() for cell in cells), -line, len(cells)


def _rows(
    header: Sequence[str], records: Iterable[tuple[int, list[str]]], chosen: Columns
) -> tuple[list[str], list[Row]]:
    header = list(map(tidy, header))
    headings = [heading for heading in header if heading]
    plain = list(map(_plain, headings))
    for role, heading in _roles(headings, chosen).items():
        if plain.count(_plain(heading)) > 1 and role != "date":
            raise InputError(f"Two columns are headed '{heading}'. Rename or remove one.")
    headed = max((n for n, heading in enumerate(header, 1) if heading), default=0)
    rows = []
    for line, cells in records:
        if len(cells) > len(header) and any(cell.strip() for cell in cells[headed:]):
            raise InputError(
                f"Line {line} has more cells than the header. Put quotation marks around any "
                "cell that holds the mark that separates cells."
            )
        repeats = cells and cells[0].strip() == header[0] and list(map(tidy, cells)) == header
        if any(map(str.strip, cells)) and not repeats and cells != ["```"]:
            rows.append(Row(line, {h: c for h, c in zip(header, cells, strict=False) if h}))
    return headings, rows


def _workbook(data: bytes, chosen: Columns) -> tuple[list[str], list[Row]]:
    """The sheets that hold texts or, failing those, list files; with several, each row's sheet."""
    found = {}
    for name, cells in workbooks.worksheets(data):
        if filled := [(line, row) for line, row in enumerate(cells, 1) if any(row)]:
            top, header = max(filled[:_HEADER_ROWS], key=lambda r: _merit(r[1], r[0], chosen))
            found[name] = _rows(header, (row for row in filled if row[0] > top), chosen)
    roles = {name: _roles(headings, chosen) for name, (headings, _) in found.items()}
    for role in ("text", "file", "author"):
        if names := [name for name in found if role in roles[name]]:
            break
    if len(names) < 2:
        return found[names[0]] if names else next(iter(found.values()), ([], []))
    headings, rows = dict[str, None](), list[Row]()
    for name in names:
        usual = {heading: roles[names[0]].get(r, heading) for r, heading in roles[name].items()}
        headings |= dict.fromkeys(usual.get(heading, heading) for heading in found[name][0])
        for line, row in found[name][1]:
            rows.append(Row(line, {"sheet": name} | {usual.get(h, h): c for h, c in row.items()}))
    return list(headings | {"sheet": None}), rows


def _delimited(text: str, chosen: Columns) -> tuple[list[str], list[Row]]:
    csv.field_size_limit(2**31 - 1)
    top = list(islice(io.StringIO(text[:100_000], newline=""), _HEADER_ROWS))
    choices = [(line, delimiter) for line in range(len(top)) for delimiter in _DELIMITERS]
    skipped, delimiter = max(
        choices, key=lambda c: _merit(_split(top[c[0]], c[1]), c[0], chosen), default=(0, ",")
    )
    first, *lines = list(io.StringIO(text, newline=""))[skipped:] or [""]
    header = _split(first, delimiter)
    if delimiter == "\t" and _is_unquoted(lines, len(header)):
        cells = (line.rstrip("\r\n").split("\t") for line in lines)
        return _rows(header, enumerate(cells, skipped + 2), chosen)
    return _rows(header, _records(lines, delimiter, skipped + 2), chosen)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _is_unquoted(lines: list[str], width: int) -> bool:
    """Scripts write TSV with no quoting, and a quotation mark is then part of the text.

    A program that quotes leaves no mark outside a quoted cell. It also has no cause to make a
    cell span lines each of which is a whole row.
    """
    if '"' not in (text := "".join(lines)):
        return False
    try:
        spans_lines = sum(1 for _ in _records(lines, "\t", 0)) < len(lines)
    except InputError:
        return True
    if spans_lines:
        return width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
    return '"' in _QUOTED_CELL.sub("", text)


def _records(lines: list[str], delimiter: str, first: int) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            f"A quotation mark in the row on line {line} is not closed at the end of its cell. "
            'Close it, and double ("") any quotation mark inside the cell.'
        ) from None


def _json(text: str) -> tuple[list[str], list[Row]]:
    spellings: dict[str, str] = {}
    rows = []
    for line, record in _json_records(text):
        if not isinstance(record, dict):
            raise InputError(f'Record {line} is not an object. Write {{"text": "..."}}.')
        for key in record:
            if key not in spellings:
                same = (known for known in spellings.values() if fold(known) == fold(key))
                spellings[key] = next(same, tidy(key))
        rows.append(Row(line, {spellings[key]: _cell(value) for key, value in record.items()}))
    return list(dict.fromkeys(spellings.values())), rows


def _json_records(text: str) -> Iterator[tuple[int, object]]:
    # Either suffix is found on either kind of file.
    if text.strip() and not re.match(r"\s*\{.*\}\s*?[\r\n]\s*\S", text):
        whole = load_json(text)
        if isinstance(whole, dict) and len(whole) == 1:  # As PAN's {"ground_truth": [...]}.
            (inner,) = whole.values()
            whole = inner if isinstance(inner, list) else whole
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield number, load_json(line.rstrip(), number)


def load_json(text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"Line {line} is not valid JSON ({error.msg}). Mend it.") from None
    except (RecursionError, ValueError):
        raise InputError(
            "Its JSON is nested too deeply or has too long a number. Simplify it."
        ) from None


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half an emoji, which no later stage could encode.
    return text if text.isascii() else text.encode(errors="replace").decode()
